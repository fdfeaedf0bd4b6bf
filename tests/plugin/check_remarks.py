#!/usr/bin/env python3
"""check_remarks.py SOURCE COMMAND...: compiles SOURCE, compares the remarks with its comments, and runs it."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

source = Path(sys.argv[1])
lines = enumerate(source.read_text().splitlines(), 1)
expected = {number: line.split("// remark: ")[1] for number, line in lines if "// remark: " in line}

with tempfile.TemporaryDirectory() as folder:
    program = Path(folder) / "program"
    built = subprocess.run([*sys.argv[2:], "-Rpass-missed=heddle", source, "-o", program], capture_output=True,
                           text=True, check=False)
    found = {int(number): text for number, text in re.findall(r":(\d+):\d+: remark: (.*)", built.stderr)}
    if built.returncode or found.keys() != expected.keys() or any(expected[n] not in found[n] for n in found):
        sys.exit(f"expected {expected}, but the compiler said:\n{built.stderr}")
    sys.exit(subprocess.run([program], check=False).returncode)
