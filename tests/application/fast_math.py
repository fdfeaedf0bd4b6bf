"""fast_math.py COMPILER: fast_math.cpp must get the right values under the options for fast math."""
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMPILE = [sys.argv[1], "-std=c++20", "-O2", f"-I{HERE.parent.parent}/include", HERE / "fast_math.cpp"]

with tempfile.TemporaryDirectory() as folder:
    for options in (["-ffast-math"], ["-ffast-math", "-fno-finite-math-only"]):
        subprocess.run([*COMPILE, *options, "-o", f"{folder}/program"], check=True)
        subprocess.run([f"{folder}/program"], check=True)
