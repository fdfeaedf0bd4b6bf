"""machine_code.py COMPILER: with no option for fast math, the loops of machine_code.cpp must be vector code, and an
soa_view's must have the arithmetic of separate views."""
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
command = [sys.argv[1], "-std=c++20", "-O3", "-mavx2", "-mfma", "-mf16c", f"-I{HERE.parent.parent}/include", "-S", "-o-"]
assembly = subprocess.run([*command, HERE / "machine_code.cpp"], stdout=subprocess.PIPE, text=True, check=True).stdout
functions = dict(re.findall(r"^((?:vector|by)_\w+):(.*?)\.cfi_endproc", assembly, re.MULTILINE | re.DOTALL))


def vector_instructions(name):
    return sorted(re.findall(r"^\s+(v\w+)\s", functions[name], re.MULTILINE))


wrong = [name for name, code in functions.items() if not re.search(r"v(mul|fmadd\d+)p[sd]", code) or "call" in code]
if vector_instructions("by_fields") != vector_instructions("by_views"):
    wrong.append("by_fields")
if "clang" in sys.argv[1] and "vcvtph2ps" not in functions["vector_product_half"]:
    wrong.append("F16C")
sys.exit(f"these are not the vector code expected: {wrong}" if wrong or len(functions) != 24 else 0)
