"""mdspan.py CLANG: compiles mdspan.cpp, whose checks are constant expressions. libstdc++ 12 has no <mdspan>."""
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMPILE = [sys.argv[1], "-std=c++23", "-stdlib=libc++", "-fsyntax-only", "-Wall", "-Wextra", "-Werror"]

if subprocess.run([*COMPILE, "-xc++", "-"], input=b"#include <mdspan>", capture_output=True, check=False).returncode:
    print("libc++ is not installed")
    sys.exit(77)
sys.exit(subprocess.call([*COMPILE, f"-I{HERE.parent.parent}/include", HERE / "mdspan.cpp"]))
