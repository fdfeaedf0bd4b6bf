"""A compiler's command line, understood just far enough to add to it."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from .process import UsageError

# The options of clang whose value may be the next argument.
TAKES_VALUE = frozenset([
    "-o", "-x", "-D", "-U", "-I", "-L", "-l", "-u", "-z", "-T", "-MF", "-MT", "-MQ", "-MJ", "-include", "-imacros",
    "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot", "-target", "--param", "-mllvm", "-Xclang",
    "-Xlinker", "-Xassembler", "-Xpreprocessor",
])
STOPS_BEFORE_LINKING = frozenset(["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"])


def expand_response_files(arguments: Iterable[str]) -> Iterator[str]:
    for argument in arguments:
        if not argument.startswith("@"):
            yield argument
            continue
        try:
            yield from expand_response_files(shlex.split(Path(argument[1:]).read_text(encoding="utf-8-sig")))
        except (ValueError, RecursionError) as error:
            raise UsageError(f"cannot read the options in {argument[1:]}: {error}") from None


@dataclass(frozen=True)
class Request:
    """The user's arguments, in order, less those that are the driver's own."""

    arguments: tuple[str, ...]
    checked: bool = False
    verbose: bool = False

    def items(self) -> Iterator[tuple[str, ...]]:
        """Each file, and each option with its value."""
        rest = iter(self.arguments)
        for argument in rest:
            if argument not in TAKES_VALUE:
                yield (argument,)
            elif (value := next(rest, None)) is not None:
                yield (argument, value)
            else:
                raise UsageError(f"{argument} needs a value")

    def has(self, *options: str) -> bool:
        return any(item[0] in options for item in self.items())

    def without(self, *options: str) -> "Request":
        kept = (argument for item in self.items() if item[0] not in options for argument in item)
        return replace(self, arguments=tuple(kept))

    @property
    def inputs(self) -> list[str]:
        return [item[0] for item in self.items() if item[0] == "-" or not item[0].startswith("-")]

    @property
    def links(self) -> bool:
        return bool(self.inputs) and not self.has(*STOPS_BEFORE_LINKING)
