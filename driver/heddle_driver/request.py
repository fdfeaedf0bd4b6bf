"""A compiler's command line, understood just far enough to add to it."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from .process import UsageError

OWN_OPTIONS = ("--check", "--verbose", "--version", "--help")

# The options of clang whose value may be the next argument, and nvcc's long name for -o.
TAKES_VALUE = frozenset([
    "-o", "-x", "-D", "-U", "-I", "-L", "-l", "-u", "-z", "-T", "-MF", "-MT", "-MQ", "-MJ", "-include", "-imacros",
    "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot", "-target", "--param", "-mllvm", "-Xclang",
    "-Xlinker", "-Xassembler", "-Xpreprocessor", "--output-file",
])
STOPS_BEFORE_LINKING = frozenset(["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--precompile"])
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx")


def expand_response_files(arguments: Iterable[str]) -> Iterator[str]:
    for argument in arguments:
        if not argument.startswith("@"):
            yield argument
            continue
        try:
            yield from expand_response_files(shlex.split(Path(argument[1:]).read_text(encoding="utf-8-sig")))
        except OSError as error:
            raise UsageError(f"cannot read the options in '{argument[1:]}': {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise UsageError(f"cannot read the options in '{argument[1:]}': {error}") from None


@dataclass(frozen=True)
class Request:
    """The user's arguments, in order, less those that are the driver's own."""

    arguments: tuple[str, ...]
    own_options: frozenset[str]

    @classmethod
    def read(cls, arguments: Sequence[str]) -> "Request":
        """`-Xptxas --verbose` and its like are another tool's."""
        own: list[str] = []
        rest: list[str] = []
        for previous, argument in pairwise(["", *arguments]):
            is_passed_on = re.fullmatch(r"-X[\w-]+|--\w+-options", previous)
            (own if argument in OWN_OPTIONS and not is_passed_on else rest).append(argument)
        return cls(tuple(rest), frozenset(own))

    @property
    def checked(self) -> bool:
        return "--check" in self.own_options

    @property
    def verbose(self) -> bool:
        return "--verbose" in self.own_options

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
    def language(self) -> str | None:
        """What the last -x names."""
        named = ["".join(item)[2:] for item in self.items() if item[0].startswith("-x")]
        return named[-1] if named else None

    @property
    def links(self) -> bool:
        """Whether it makes a program or a shared library. Headers alone make a precompiled header."""
        is_header = self.language == "c++-header"
        has_code = not is_header and any(not name.endswith(HEADER_SUFFIXES) for name in self.inputs)
        return has_code and not self.has("-r", *STOPS_BEFORE_LINKING)
