"""Checks that a 16x16x16 product is the matrix instructions of each AMD architecture, on registers alone.

usage: read_matrix_code.py COMPILER_COMMAND...
"""
import re
import subprocess
import sys
from collections import Counter

KERNELS = ("halves", "bfloats", "bytes", "unsigned_bytes", "floats", "doubles")
WMMA = [{"wmma_f32_16x16x16_f16": 1}, {"wmma_f32_16x16x16_bf16": 1}, *2 * [{"wmma_i32_16x16x16_iu8": 1}], {}, {}]
EXPECTED = {
    "gfx90a": [{"mfma_f32_16x16x16f16": 1}, {"mfma_f32_16x16x16bf16_1k": 1}, {"mfma_i32_16x16x16i8": 1},
               {"mfma_i32_16x16x16i8": 4}, {"mfma_f32_16x16x4f32": 4}, {"mfma_f64_16x16x4f64": 4}],
    "gfx942": [{"mfma_f32_16x16x16_f16": 1}, {"mfma_f32_16x16x16_bf16": 1}, {"mfma_i32_16x16x32_i8": 1},
               {"mfma_i32_16x16x32_i8": 4}, {"mfma_f32_16x16x4_f32": 4}, {"mfma_f64_16x16x4_f64": 4}],
    "gfx1100": WMMA,
    "gfx1200": WMMA,
}


def main(*command: str) -> str | int:
    faults = []
    for architecture, expected in EXPECTED.items():
        options = ["-x", "hip", "-std=c++20", "-O2", f"--offload-arch={architecture}", "--offload-device-only"]
        options += ["-nogpulib", "-S", "-w", "-o", "-"]
        code = subprocess.run([command[0], *options, *command[1:]], check=True, stdout=subprocess.PIPE, text=True).stdout
        for kernel, wanted in zip(KERNELS, expected, strict=True):
            body = code.split(f"\n{kernel}:")[1].split(".end_amdhsa_kernel")[0]
            found = Counter(re.findall(r"^\s+v_((?:mfma|wmma)_\w+)", body, re.MULTILINE))
            if found != wanted:
                faults.append(f"{architecture}: {kernel} has {dict(found)}, not {wanted}")
            if wanted and not re.search(r"private_segment_fixed_size 0\n", body):
                faults.append(f"{architecture}: {kernel} uses scratch memory")
    return "\n".join(faults) or 0


sys.exit(main(*sys.argv[1:]))
