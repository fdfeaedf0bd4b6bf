"""Builds and runs this folder's programs. usage: test_front.py CLASS

HEDDLE_BUILD names heddle's build folder, and CMAKE its cmake. The class Reference uses NVCC and a GPU instead.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
DRIVER = Path(os.environ.get("HEDDLE_BUILD", ""), "bin/heddle-c++")
PROGRAMS = ["language", "warps", "numbers", "runtime", "cub", "mma"]
SLOW_CASE = "only_blocks_that_wait_for_later_ones_meet_or_fail"  # on a CPU it takes 5 s, so it runs once
SKIPPED = 77


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="heddle-cuda-"))
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(HERE, self.folder, dirs_exist_ok=True)

    def output(self, *command, fails=False):
        inherited = {name: value for name, value in os.environ.items() if name != "HEDDLE_DEVICE"}
        done = subprocess.run(command, cwd=self.folder, env=inherited, text=True, timeout=500, check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode != 0, fails, done.stdout)
        return done.stdout

    def build(self, name, *options):
        return self.output(DRIVER, "-std=c++17", *options, f"{name}.cu", "-o", name)

    def run_cases(self, name):
        """All of a program's cases: the usual ones together, and the others in a process each."""
        said = {"": self.output(f"./{name}")}
        for case in re.findall(r"TEST\((only_\w+)\)", (HERE / f"{name}.cu").read_text()):
            if case != SLOW_CASE:
                said[case] = self.output(f"./{name}", case)
        if name == "warps":
            self.assertRegex(said["only_lanes_that_data_part_meet_or_fail"], "they met|another branch or turn")
        if name == "language":
            self.assertIn("-1 2.5 three 1099511627776 5\n", said["only_prints"])
        if name == "runtime":
            self.assertRegex(said["only_an_assertion"], r"runtime\.cu:\d+: .*go_wrong.*thread: \[5,0,0\] Assertion `how")

    def make(self, compiler):
        self.output("make", "-C", "make", f"CC={compiler}")
        self.assertEqual(self.output("make/app"), "1069\n")
        self.assertIn("main.cu", (self.folder / "make/main.d").read_text())


class Programs(InFolder):
    def test_optimised(self):
        for name in PROGRAMS:
            with self.subTest(name):
                self.assertEqual(self.build(name, "-O3", "-Xcompiler", "-Wall,-Wextra"), "")
                self.run_cases(name)
        self.assertIn("HEDDLE_CPU_THREADS", self.output("env", "HEDDLE_CPU_THREADS=1", "./warps", SLOW_CASE))

    def test_a_makefile_for_nvcc(self):
        self.make(DRIVER)
        said = self.output(DRIVER, "--check", "make/host.o", "-Lmake", "-lsums", "make/main.o", fails=True)
        self.assertIn("main.o has kernels that were compiled without --check", said)
        self.output(DRIVER, "--check", "make/host.cpp", "make/plain.o", "-Xlinker", "make/main.o,make/sums.o", "-lcudart")
        self.assertIn("was not compiled for the checker", self.output("./a.out"))
        self.assertIn("with -dc or -rdc=true", self.output(DRIVER, "make/main.o", "-lcudart", fails=True))

    def test_a_c_file_is_c_unless_it_is_called_cuda(self):
        (self.folder / "which.c").write_text("#if __CUDACC__\nis_cuda\n#elif !__cplusplus\nis_c\n#endif\n")
        self.assertIn("is_c\n", self.output(DRIVER, "-E", "which.c"))
        self.assertIn("is_cuda\n", self.output(DRIVER, "-E", "--x", "cu", "which.c"))


class Thrust(InFolder):
    def test_between_kernels(self):
        (self.folder / "probe.cu").write_text("#if __has_include(<thrust/version.h>)\nis_installed\n#endif\n")
        if "is_installed" not in self.output(DRIVER, "-E", "probe.cu"):
            self.skipTest("Thrust is not installed")
        self.build("thrust", "-O0")
        self.run_cases("thrust")


class Debugging(InFolder):
    def test_unoptimised(self):
        self.build("warps", "-G")
        self.run_cases("warps")

    @unittest.skipUnless(shutil.which("gdb"), "gdb is not installed")
    def test_gdb_shows_a_threads_ids_and_variables(self):
        self.build("language", "-G")
        lines = (HERE / "language.cu").read_text().splitlines()
        line = 1 + next(i for i, text in enumerate(lines) if "return tile[" in text)
        commands = [f"break language.cu:{line} if threadIdx.x == 3", "run", "print threadIdx", "print blockDim.x",
                    "print value", "print tile[69]"]
        said = self.output("gdb", "-nx", "-batch", *(word for c in commands for word in ("-ex", c)), "./language")
        self.assertRegex(said, r"\$1 = {x = 3, y = 0, z = 0}\n\$2 = 70\n\$3 = 300\n\$4 = 6900\n")


class Checked(InFolder):
    def test_right_programs_are_clean(self):
        for name in ["language", "runtime", "cub", "warps"]:
            with self.subTest(name):
                self.build(name, "--check")
                self.assertNotIn("heddle check", self.output(f"./{name}"))
        self.assertRegex(self.output("./warps", "only_a_warp_in_lock_step", fails=True), r"(?s)data race.*0 failures")
        self.assertRegex(self.output("./warps", "only_one_value_from_all", fails=True), r"(?s)equal values.*0 failures")

    def test_each_bug_is_reported_at_its_line(self):
        self.build("bugs", "--check")
        source = (HERE / "bugs.cu").read_text()
        bugs = list(re.finditer(r"// (only_\w+): (.*)", source))
        self.assertEqual(len(bugs), source.count("TEST("))
        for bug in bugs:
            with self.subTest(bug[1]):
                said = self.output("./bugs", bug[1], fails=True)
                self.assertRegex(said, "(?s)" + bug[2])
                self.assertIn(f"bugs.cu:{1 + source.count(chr(10), 0, bug.start())}", said)


class Refusals(InFolder):
    def test_what_is_left_out_is_named(self):
        for code, cause in [
            ("#include <cublas_v2.h>", "leaves out cuBLAS"),
            ("cudaTextureObject_t image;", "leaves out textures"),
            ("texture<float, 1> image;", "leaves out textures"),
            ('__global__ void k(int* p) { asm("mov.u32 %0, %%laneid;" : "=r"(*p)); }', "in k: .* inline PTX: mov.u32"),
            ("__global__ void k(int n) { if (n) k<<<1, 1>>>(n - 1); }", "leaves out launches from kernels"),
        ]:
            (self.folder / "wrong.cu").write_text(code)
            self.assertRegex(self.output(DRIVER, "-c", "wrong.cu", fails=True), cause)
        for options, cause in [
            (["-ptx"], "-ptx asks for a GPU's code"),
            (["-arch"], "-arch needs a value"),
            (["-c", "absent.cu", "-o", "x.o"], "with -o only one"),
        ]:
            self.assertRegex(self.output(DRIVER, "wrong.cu", *options, fails=True), rf"\Aheddle-c\+\+: error: .*{cause}.*\n\Z")

    def test_kernels_in_a_cpp_file_get_a_note(self):
        (self.folder / "kernel.cpp").write_text("__global__ void k() {}")
        self.assertIn("need -x cu", self.output(DRIVER, "-c", "kernel.cpp", fails=True))

    def test_an_object_for_nvidias_runtime_is_named(self):
        (self.folder / "stale.c").write_text("int cudaFree(void*);\nint main(void) { return cudaFree(0); }")
        self.output(DRIVER, "-c", "stale.c")
        self.output(DRIVER, "-lib", "stale.o", "-o", "libstale.a")
        self.assertIn("libstale.a was compiled with NVIDIA's", self.output(DRIVER, "-L.", "-lstale", "-lcudart", fails=True))

    def test_a_library_that_is_linked_and_not_used_draws_a_warning(self):
        (self.folder / "unused.c").write_text("int main(void) { return 0; }")
        self.assertRegex(self.output(DRIVER, "unused.c", "-lcufft", "-lcudart"), r"\A.*warning: -lcufft .* leaves out.*\n\Z")


class Installed(InFolder):
    def test_a_cmake_project(self):
        cmake = os.environ["CMAKE"]
        self.output(cmake, "--install", os.environ["HEDDLE_BUILD"], "--prefix", "installed")
        (self.folder / "installed").rename(self.folder / "moved prefix")
        self.output(cmake, "-S", "make", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.folder / 'moved prefix'}")
        self.output(cmake, "--build", "build")
        self.assertEqual(self.output("build/app"), "1079\n")


class Reference(InFolder):
    def test_under_nvcc(self):
        has_gpu = shutil.which("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"], check=False).returncode == 0
        if not has_gpu and not os.environ.get("HEDDLE_REQUIRE_DEVICE"):
            self.skipTest("there is no GPU")
        nvcc = [os.environ["NVCC"], "-std=c++17", "--extended-lambda", "-arch=native"]
        with ThreadPoolExecutor() as pool:
            built = {name: pool.submit(self.output, *nvcc, f"{name}.cu", "-o", name) for name in [*PROGRAMS, "thrust"]}
            self.make(nvcc[0])
        for name, build in built.items():
            with self.subTest(name):
                build.result()
                self.run_cases(name)


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else SKIPPED if len(result.skipped) == result.testsRun else 0)
