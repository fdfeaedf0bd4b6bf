"""heddle for Spack 1.0 and later. It builds the branch main of the repository that holds this file."""

from pathlib import Path

from spack.package import conflicts, depends_on, license, requires, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Heddle(CMakePackage, CudaPackage, ROCmPackage):
    """Cooperative kernels for GPUs and CPU vector units, and a checker for their bugs."""

    git = Path(__file__).resolve().parents[6].as_uri()

    license("Apache-2.0")

    version("1.1.0", branch="main")

    variant("driver", default=True, description="heddle-c++, the compiler plug-in and the CUDA front")
    variant("shared", default=False, description="Build libheddle.so")
    variant("tbb", default=False, description="Run the CPU's threads with oneTBB instead of OpenMP")

    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("googletest", type="test")
    depends_on("cuda@12:", when="+cuda")
    depends_on("rocprim", when="+rocm")
    depends_on("llvm@19:22 +clang", when="+driver", type=("build", "run"))
    depends_on("python@3.10:", when="+driver", type=("build", "run"))
    depends_on("tbb", when="+tbb")

    requires("platform=linux")
    conflicts("%cxx=gcc@:11", msg="heddle needs g++ 12 or later")
    conflicts("+cuda", when="+rocm", msg="A build has one GPU back end")
    conflicts("+ipo", when="+driver", msg="heddle-c++ cannot link another compiler's intermediate code")

    def cmake_args(self) -> "list[str]":  # in quotes, as Spack runs on Python 3.6
        spec = self.spec
        gpu = "cuda" if spec.satisfies("+cuda") else "hip" if spec.satisfies("+rocm") else "none"
        clang = spec["llvm"].prefix.bin.join("clang++") if spec.satisfies("+driver") else False
        arguments = [
            self.define("BUILD_TESTING", self.run_tests),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_MPI", True),
            self.define("HEDDLE_CLANG", clang),
            self.define("HEDDLE_GPU", gpu),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("HEDDLE_TBB", "tbb"),
        ]
        if gpu == "cuda" and not spec.satisfies("cuda_arch=none"):
            arguments.append(self.define_from_variant("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"))
        if gpu == "hip":
            arguments.append(self.define("CMAKE_HIP_COMPILER", spec["llvm-amdgpu"].prefix.bin.join("clang++")))
            arguments.append(self.define_from_variant("CMAKE_HIP_ARCHITECTURES", "amdgpu_target"))
        return arguments
