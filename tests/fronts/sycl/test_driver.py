"""test_driver.py HEDDLE-C++: SYCL programs through the driver, as a Makefile for DPC++ would build them."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

DRIVER = sys.argv.pop(1)
PROGRAM = Path(__file__).resolve().with_name("program.cpp")


class Driver(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_in_folder(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.folder, text=True, capture_output=True, check=False)

    def build(self, *arguments: str | Path) -> None:
        done = self.run_in_folder(DRIVER, *arguments)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_takes_the_options_of_dpcpp(self) -> None:
        self.build("-std=c++17", "-Wall", "-fsycl", "--gcc-toolchain=", "-fsycl-targets=nvptx64-nvidia-cuda",
                   "-Xsycl-target-backend", "--cuda-gpu-arch=sm_70", "-DK=1", "-Derror(a,b)=", "-O0", "-c", PROGRAM,
                   "-sycl-std=2020", "-fpreview-breaking-changes", "-fp-model", "precise", "-xHost", "-axAVX",
                   "-qopt-report=3", "-Xsycl-target-backend=spir64_gen", "-device pvc", "-Wno-sycl-strict", "-ipo")
        self.build("program.o", "--acpp-targets=omp", "-lsycl")
        self.assertEqual(self.run_in_folder("./a.out").stdout, "8 7 6 5 4 3 2 1 ")

    def test_a_race_fails_a_checked_program_that_never_asks(self) -> None:
        self.build("-fsycl", "--check", PROGRAM)
        clean, racy = self.run_in_folder("./a.out"), self.run_in_folder("./a.out", "racy")
        self.assertEqual((clean.returncode, clean.stdout, clean.stderr), (0, "8 7 6 5 4 3 2 1 ", ""))
        self.assertEqual(racy.returncode, 66)
        self.assertRegex(racy.stderr, r"(?s)data race in kernel \S*reverse, launched at \S*program\.cpp:10.*program\.cpp:15.*summary")

    def test_names_what_is_left_out(self) -> None:
        (self.folder / "left_out.cpp").write_text("""#include <sycl/sycl.hpp>
            void f(sycl::queue q) {
              sycl::unsampled_image<2> picture;
              sycl::get_native<sycl::backend::opencl>(q);
              q.submit([](sycl::handler& cgh) { cgh.host_task([](sycl::interop_handle) {}); });
            }""")
        errors = self.run_in_folder(DRIVER, "-fsycl", "-fsyntax-only", "left_out.cpp").stderr
        for name in "unsampled_image", "get_native", "interop_handle":
            self.assertIn(f"heddle: {name} is not supported", errors)

    def test_the_header_is_only_for_those_who_ask(self) -> None:
        errors = self.run_in_folder(DRIVER, "-E", PROGRAM).stderr
        self.assertRegex(errors, "(?s)'sycl/sycl.hpp' file not found.*note: .* needs -fsycl")


unittest.main()
