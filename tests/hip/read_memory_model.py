"""Reads what memory_model.hip's atomics and barriers promise the code generator.

usage: read_memory_model.py COMPILER ARGUMENT...
"""
import re
import subprocess
import sys

ASSUMPTION = r"atomicrmw.*amdgpu\.no\.(fine\.grained|remote)\.memory"  # that the host's memory is not meant
WANTED = {
    "system_or": "atomicrmw or",
    "device_or": ASSUMPTION,
    "device_float_add": "atomicrmw fadd",
    "count_votes": r'(?s)fence syncscope\("workgroup"\) release.*wgred_add.*fence syncscope\("workgroup"\) acquire',
}
UNWANTED = {"system_or": ASSUMPTION, "device_float_add": ASSUMPTION}

# HIP 5's headers need a macro that clang 22 no longer defines.
options = ["-std=c++20", "-O1", "--offload-arch=gfx90a", "--offload-device-only", "-nogpulib", "-S", "-emit-llvm", "-w",
           "-D__AMDGCN_WAVEFRONT_SIZE=64", "-o", "-"]
text = subprocess.run([*sys.argv[1:], *options], check=True, stdout=subprocess.PIPE, text=True).stdout
code = dict(re.findall(r"^define [^\n]*@(\w+)\((.*?)^}", text, re.MULTILINE | re.DOTALL))
faults = [f"{name} lacks {pattern}:\n{code[name]}" for name, pattern in WANTED.items() if not re.search(pattern, code[name])]
faults += [f"{name} has {pattern}:\n{code[name]}" for name, pattern in UNWANTED.items() if re.search(pattern, code[name])]
sys.exit("\n".join(faults) or 0)
