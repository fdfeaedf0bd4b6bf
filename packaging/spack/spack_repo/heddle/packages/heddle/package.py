"""heddle for Spack 1.0 and later. It builds the checkout that holds this file."""

from pathlib import Path

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Heddle(CMakePackage, CudaPackage, ROCmPackage):
    """Cooperative kernels for GPUs and CPU vector units, and a checker for their bugs."""

    git = Path(__file__).resolve().parents[6].as_uri()

    license("Apache-2.0")

    version("main", branch="main")

    variant("driver", default=True, description="heddle-c++, the compiler plug-in and the CUDA front")
    variant("shared", default=False, description="Build libheddle.so")
    variant("tbb", default=False, description="Run the CPU's threads with oneTBB instead of OpenMP")

    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("cuda@12:", when="+cuda")
    depends_on("llvm@19:22 +clang", when="+driver", type=("build", "run"))
    depends_on("python@3.10:", when="+driver", type=("build", "run"))
    depends_on("tbb", when="+tbb")

    conflicts("%gcc@:11", msg="heddle needs g++ 12 or later")
    conflicts("+cuda", when="+rocm", msg="A build has one GPU back end")

    def cmake_args(self) -> list[str]:
        spec = self.spec
        arguments = [
            self.define("BUILD_TESTING", self.run_tests),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_MPI", True),
            self.define("HEDDLE_GPU", "cuda" if "+cuda" in spec else "hip" if "+rocm" in spec else "none"),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("HEDDLE_PASS", "driver"),
            self.define_from_variant("HEDDLE_TBB", "tbb"),
        ]
        if "+driver" in spec:
            arguments.append(self.define("HEDDLE_CLANG", spec["llvm"].prefix.bin.join("clang++")))
        if "+cuda" in spec and "cuda_arch=none" not in spec:
            arguments.append(self.define_from_variant("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"))
        if "+rocm" in spec:
            arguments.append(self.define_from_variant("CMAKE_HIP_ARCHITECTURES", "amdgpu_target"))
        return arguments
