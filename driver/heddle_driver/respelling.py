"""What nvcc reads and clang refuses, put in other words. clang reads the copies under the originals' names and lines."""

import os
import re
from collections import defaultdict
from pathlib import Path

# `<< <grid, block >> >` is what some editors make of a launch.
SPACED_LAUNCH = re.compile(rb"(?<!operator)(?<!operator )<<( +)<([^;]*?)>>( *)>")
BRACED_EXTENTS = re.compile(rb"<<<\s*(\{[^;{}]*\}|[^;{}<>,]*),\s*(\{[^;{}]*\})?")

# The rest are mended where clang's errors point.
SHARED_OBJECT = b"initialization is not supported for __shared__"
STRAY_UNROLL = b"expected a for, while, or do-while loop to follow '#pragma unroll'"
ERROR = re.compile(rb"^([^\n:]+):(\d+):(\d+): error: (%b|%b)" % (SHARED_OBJECT, STRAY_UNROLL), re.MULTILINE)


def with_typed_extents(launch: re.Match[bytes]) -> bytes:
    """`<<<{1, 2}, {3, 4}` with `dim3` before each brace."""
    return launch[0].replace(b"{", b"dim3{")


def without_constructors(line: bytes, columns: set[int]) -> bytes:
    """Makes each shared variable that is named at `columns` a reference to bare memory. nvcc constructs none either."""
    declaration = re.search(rb"(?:static\s+)?__shared__(?:\s+static\b)?([^;]*;)", line)
    if declaration is None:
        return line
    start, types, references = declaration.start(1), declaration[1], b""
    for column in sorted(columns, reverse=True):
        if (name := re.match(rb"\w+", line[column - 1 : declaration.end()])) and column > start:
            types = types[: column - 1 - start] + b"heddle_type_of_" + types[column - 1 - start :]
            references += b" HEDDLE_CUDA_UNCONSTRUCTED(%b)" % name[0]
    if not references:
        return line
    return line[: declaration.start()] + b"typedef" + types + references + line[declaration.end() :]


def drop_unroll_before(lines: list[bytes], index: int) -> None:
    for earlier in reversed(range(index)):
        if re.match(rb"\s*#\s*pragma\s+unroll", lines[earlier]):
            lines[earlier] = b""
            return


class Respelling:
    """Of one source and its headers."""

    def __init__(self, source: str, scratch: Path) -> None:
        self.scratch = scratch
        self.texts: dict[str, bytes] = {}
        text = SPACED_LAUNCH.sub(rb"\1<<<\2>>>\3", self.text_of(source))
        self.change(source, BRACED_EXTENTS.sub(with_typed_extents, text))

    def text_of(self, path: str) -> bytes:
        return self.texts.get(os.path.abspath(path)) or Path(path).read_bytes()

    def change(self, path: str, text: bytes) -> bool:
        differs = text != self.text_of(path)
        if differs:
            self.texts[os.path.abspath(path)] = text
        return differs

    def mend(self, errors: bytes) -> bool:
        """Says whether it changed anything."""
        places: dict[tuple[str, int, bytes], set[int]] = defaultdict(set)
        for file, line, column, error in ERROR.findall(errors):
            places[os.fsdecode(file), int(line) - 1, error].add(int(column))
        changed = False
        for (path, index, error), columns in places.items():
            lines = self.text_of(path).split(b"\n") if os.path.isfile(path) else []
            if index >= len(lines):  # a #line directive has renamed the place
                continue
            if error == SHARED_OBJECT:
                lines[index] = without_constructors(lines[index], columns)
            else:
                drop_unroll_before(lines, index)
            changed |= self.change(path, b"\n".join(lines))
        return changed

    def options(self) -> list[str]:
        options = []
        for number, (path, text) in enumerate(self.texts.items()):
            copy = self.scratch / f"respelt-{number}"
            copy.write_bytes(text)
            options += ["-Xclang", "-remap-file", "-Xclang", f"{path};{copy}"]
        return options
