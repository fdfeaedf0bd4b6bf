"""Runs heddle-c++. HEDDLE_BUILD names heddle's build folder, CXX its compiler, and CMAKE its cmake."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["HEDDLE_BUILD"])
OUTSIDE = Path(__file__).resolve().parent / "outside"


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="heddle driver "))
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(OUTSIDE, self.folder, dirs_exist_ok=True)

    def output(self, *command: str | Path, status: int = 0, **environment: str) -> str:
        inherited = {name: value for name, value in os.environ.items() if name != "HEDDLE_DEVICE"}
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=inherited | environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout


class BuildTree(InFolder):
    driver = BUILD / "bin/heddle-c++"

    def test_builds_a_program_with_no_warning(self) -> None:
        (self.folder / "options").write_text("-D FIRST=100 -o 'my app'\n")
        self.assertEqual(self.output(self.driver, "-O2", "-Werror", "main.cpp", "reverse.cpp", "@options"), "")
        self.assertEqual(self.output("./my app"), "139 by clang\n")

    def test_the_checked_build_finds_a_race(self) -> None:
        self.assertEqual(self.output(self.driver, "--check", "-O3", "-c", "main.cpp", "reverse.cpp"), "")
        self.assertIn("note: main.o was compiled with --check", self.output(self.driver, "main.o", status=1))
        self.assertEqual(self.output(self.driver, "--check", "main.o", "reverse.o"), "")
        self.assertEqual(self.output("./a.out"), "39 by clang\n")
        self.assertRegex(self.output("./a.out", "racy", status=3), r"(?s)heddle check: .*reverse\.cpp:14")

    def test_the_checked_build_does_not_warn_of_a_loop_that_it_leaves_as_written(self) -> None:
        (self.folder / "loop.cpp").write_text("""[[clang::noduplicate]] void barrier();
            void f(int n) {
              _Pragma("unroll 16") for (int i = 0; i < n; ++i) barrier();
            }""")
        self.assertEqual(self.output(self.driver, "--check", "-c", "loop.cpp"), "")

    def test_passes_on_the_compilers_failure(self) -> None:
        (self.folder / "wrong.cpp").write_text("int x = y;\n")
        self.assertIn("wrong.cpp:1:9: error", self.output(self.driver, "-c", "wrong.cpp", status=1))

    def test_says_what_is_wrong_in_one_line(self) -> None:
        for arguments, cause in [([], "no input files"), (["main.cpp", "-o"], "-o needs a value"), (["@no"], "'no'")]:
            self.assertRegex(self.output(self.driver, *arguments, status=1), rf"\Aheddle-c\+\+: error: .*{cause}.*\n\Z")
        self.assertIn("absent is not installed", self.output(self.driver, "main.cpp", status=1, HEDDLE_CLANG="absent"))

    def test_a_c_file_is_cpp_unless_an_option_or_a_cuda_file_says_otherwise(self) -> None:
        (self.folder / "lib").mkdir()
        (self.folder / "lib/which.c").write_text("#ifdef __cplusplus\nis_cpp\n#else\nis_c\n#endif\n")
        command = ["env", "-C", "lib", str(self.driver), "-E"]
        self.assertIn("is_cpp\n", self.output(*command, "which.c"))
        self.assertIn("is_c\n", self.output(*command, "-xc", "which.c"))
        if "cuda_lowering" in (BUILD / "driver/driver.conf").read_text():
            self.assertIn("is_c\n", self.output(*command, "-std=c99", "which.c"))
            (self.folder / "kernel.cu").touch()
            self.assertIn("is_c\n", self.output(*command, "which.c"))

    def test_leaves_another_tools_options_and_a_header_alone(self) -> None:
        said = self.output(self.driver, "--verbose", "-###", "-Xlinker", "--verbose", "main.cpp")
        self.assertIn("-Xlinker --verbose", said)
        (self.folder / "common.hpp").write_text("int f();\n")
        self.assertEqual(self.output(self.driver, "common.hpp", "-o", "common.pch"), "")

    def test_gives_no_plug_in_to_another_clang_or_the_checker(self) -> None:
        other = self.folder / "clang++"
        other.write_text('#!/bin/sh\nif [ "$1" = -dumpversion ]; then echo 7.0.1; else echo "$@"; fi\n')
        other.chmod(0o755)
        said = self.output(self.driver, "-c", "main.cpp", HEDDLE_CLANG=str(other))
        self.assertNotIn("-fpass-plugin", said)
        if "-fpass-plugin" in self.output(self.driver, "--verbose", "-fsyntax-only", "main.cpp"):
            self.assertIn("is version 7: kernels with barriers will run on fibers", said)
        self.assertNotIn("-fpass-plugin", self.output(self.driver, "--verbose", "--check", "-fsyntax-only", "main.cpp"))


class Installed(InFolder):
    def test_serves_a_project_of_another_compiler_from_a_moved_prefix(self) -> None:
        cmake, prefix = os.environ["CMAKE"], self.folder / "moved"
        self.output(cmake, "--install", BUILD, "--prefix", "installed")
        (self.folder / "installed").rename(prefix)
        settings = next(prefix.glob("**/driver.conf")).read_text()
        self.assertNotIn(f"{BUILD}/", settings)
        self.assertNotIn(f"{OUTSIDE.parents[2]}/", settings)

        self.output(cmake, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER_LAUNCHER=env")
        self.output(cmake, "--build", "build")
        self.assertEqual(self.output("build/app", HEDDLE_DEVICE="cpu"), "49 by clang\n")
        self.assertIn("reverse.cpp:14", self.output("build/checked", "racy", status=3))

        command = [prefix / "bin/heddle-c++", "main.cpp", "build/CMakeFiles/app.dir/reverse.cpp.o"]
        self.output(*command)
        self.assertEqual(self.output("./a.out"), "49 by clang\n")
        self.assertIn("reverse.cpp.o has kernels that were compiled without", self.output(*command, "--check", status=1))


if __name__ == "__main__":
    unittest.main()
