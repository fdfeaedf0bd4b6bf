"""Reads the AMD machine code in the object of kernels.cpp.

usage: read_machine_code.py OBJECT HIP_COMPILER ARCHITECTURE...
"""
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def code_objects(data):
    """The entries of clang's offload bundle, by architecture."""
    magic = b"__CLANG_OFFLOAD_BUNDLE__"
    start = data.index(magic)
    (count,) = struct.unpack_from("<Q", data, start + len(magic))
    at = start + len(magic) + 8
    for _ in range(count):
        offset, size, length = struct.unpack_from("<3Q", data, at)
        target = data[at + 24 : at + 24 + length].decode()
        at += 24 + length
        if "amdgcn" in target:
            yield target.split("--")[1].split(":")[0], data[start + offset : start + offset + size]


def kernels_in(code_object, tool):
    """Each kernel's symbol, with its metadata and its instructions."""
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(code_object)
        notes = output(tool("llvm-readelf"), "--notes", file.name)
        listing = output(tool("llvm-objdump"), "-d", file.name)
    code = dict(re.findall(r"^\w+ <(\w+)>:\n((?:\t.*\n)*)", listing, re.MULTILINE))
    for entry in re.split(r"^  - ", notes, flags=re.MULTILINE)[1:]:
        metadata = dict(re.findall(r"^    \.(\w+): +(\S+)", entry, re.MULTILINE))
        if "name" in metadata:
            yield metadata["name"], (metadata, code[metadata["name"]], entry.count("by_value"))


def expectations(width):
    """For a part of a kernel's symbol, the patterns that its code must and must not have."""
    wave = "b64" if width == 64 else "b32"
    return {
        # The ballot is the comparison itself, and its count one scalar instruction.
        "11count_votes": ([r"v_cmp_\w+_i32", f"s_bcnt1_i32_{wave}"], ["ds_", "v_cndmask"]),
        "15store_mask_size": ([hex(0xABC00000 | width // 8 << 8 | width)], []),
        f"12demand_widthILj{width}E": (["global_store"], []),
        f"12demand_widthILj{96 - width}E": ([], ["_store"]),  # the launch refuses it on this device
        "9sum_tiles": (["ds_bpermute|_dpp", "s_barrier"], ["flat_"]),
        "9transpose": (["ds_(write|store)", "ds_(read|load)", "s_barrier"], ["flat_"]),
        "9histogram": (["global_atomic_add", "v_ffb[hl]|v_c[lt]z"], ["cmpswap"]),
    }


def faults(kernels, width):
    for part, (wanted, unwanted) in expectations(width).items():
        ((metadata, code, arguments),) = (kernel for name, kernel in kernels.items() if part in name)
        print(f"  {part:24} {metadata['vgpr_count']:>3} VGPRs {len(code.splitlines()):4} instructions")
        if int(metadata["wavefront_size"]) != width:
            yield f"{part} has {metadata['wavefront_size']} lanes"
        if metadata["private_segment_fixed_size"] != "0":
            yield f"{part} uses scratch memory"
        if arguments != 3:
            yield f"{part} takes {arguments} arguments, but the launch passes 3"
        yield from (f"{part} lacks {p}" for p in wanted if not re.search(p, code))
        yield from (f"{part} has {p}" for p in [*unwanted, "s_swappc"] if re.search(p, code))


def main(path, compiler, *architectures):
    def tool(name):
        return output(compiler, f"-print-prog-name={name}").strip()

    held = dict(code_objects(Path(path).read_bytes()))
    if set(held) != {a.split(":")[0] for a in architectures}:
        return f"the object holds {sorted(held)}, not {architectures}"
    found = []
    for architecture, code_object in held.items():
        width = 64 if re.match("gfx[789]", architecture) else 32
        print(f"{architecture}, {width} lanes")
        found += [f"{architecture}: {f}" for f in faults(dict(kernels_in(code_object, tool)), width)]
    return "\n".join(found) or 0


sys.exit(main(*sys.argv[1:]))
