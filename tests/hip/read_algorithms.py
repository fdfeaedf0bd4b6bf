"""Checks that the algorithms take rocPRIM's kernels where they should, and need only the portable ones without it.

usage: read_algorithms.py COMPILER_COMMAND... SOURCE
"""
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

# For each call, a part of the mangled name of a kernel of rocPRIM's, and of a portable one.
KERNELS = {
    "reduce": ("transform_iterator", "reduce_columns"),
    "reduce_by_key": ("reduce_by_key", "reduce_runs"),
    "radix_sort": ("radix", "radix_order"),
    "merge_sort": ("returningIb", "merge_sort"),
    "reduce_in_order": (None, "reduce_in_order"),
}
USABLE = """#include <rocprim/rocprim_version.hpp>
#if ROCPRIM_VERSION_MAJOR < 4 && __clang_major__ >= 22
#error
#endif"""


def kernels(*command: str) -> set[str]:
    """The names of the kernel descriptors in the object's GPU code."""
    options = ["-x", "hip", "-std=c++20", "-DHEDDLE_DETAIL_GPU_ONLY", "-Wall", "-Wextra", "-Werror", "-c"]
    with tempfile.TemporaryDirectory() as folder:
        made = Path(folder, "algorithms.o")
        subprocess.run([command[0], *options, *command[1:], "-o", made], check=True)
        return set(re.findall(r"(_Z\w+)\.kd", made.read_bytes().decode("latin-1"), re.ASCII))


def faults(*command: str) -> Iterator[str]:
    # gfx1032 is among the GPUs that rocPRIM 2.10 does not know.
    library = {name for name in kernels(*command, "-O1", "--offload-arch=gfx1032") if name.startswith("_ZN7rocprim")}
    without = kernels(*command, "-DHEDDLE_NO_ROCPRIM", "-O1", "--offload-arch=gfx90a", "--offload-device-only")
    for call, (theirs, ours) in KERNELS.items():
        if theirs and not any(theirs in name for name in library):
            yield f"{call} has no kernel of rocPRIM's"
        if not any(ours in name for name in without):
            yield f"{call} has no portable kernel"
    if any("last_nonzero" in name for name in library):
        yield "rocPRIM got an operator that does not commute"
    if any("rocprim" in name for name in without):
        yield "HEDDLE_NO_ROCPRIM left kernels of rocPRIM's"


def main(*command: str) -> str | int:
    probe = [*command[:-1], "-x", "c++", "-E", "-"]
    if subprocess.run(probe, input=USABLE, check=False, capture_output=True, text=True).returncode != 0:
        print("no rocPRIM for this compiler is installed")
        return 77
    return "\n".join(faults(*command)) or 0


sys.exit(main(*sys.argv[1:]))
