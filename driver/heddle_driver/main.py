"""usage: heddle-c++ [--check] [--verbose] OPTION... FILE...

Builds a program whose kernels run on the CPU. With a .cu file, or an option that only nvcc has, it stands in for nvcc.
Other options go to clang: the one that heddle was built for, or the one that HEDDLE_CLANG names.

  -fsycl      build a SYCL program, and take the options of DPC++ and AdaptiveCpp
  --check     build for the checker, which reports races and other kernel bugs; give it when linking too
  --verbose   print each command before running it
  --version   print heddle's version, and then clang's
"""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from . import cuda, hints, launcher, objects, plain, process, sycl
from .installation import Installation
from .request import Request, expand_response_files


class Front(Protocol):
    def claims(self, arguments: Sequence[str]) -> bool:
        """Whether this command line is in its language."""

    def run(self, heddle: Installation, request: Request) -> None: ...


FRONTS: dict[str, Front] = {"sycl": sycl, "cuda": cuda, "plain": plain}  # the first that claims a command gets it


def refuse_unchecked_kernels(request: Request) -> None:
    """make keeps the objects of a plain build, and a program of those alone would pass with no check."""
    for linked in objects.linked_by(request):
        if linked.has_kernels and not linked.is_checked:
            raise process.UsageError(f"{linked.path} has kernels that were compiled without --check; rebuild it")


def build(heddle: Installation, request: Request) -> None:
    if request.checked and request.links:
        refuse_unchecked_kernels(request)
    front = next(front for front in FRONTS.values() if front.claims(request.arguments))
    try:
        front.run(heddle, request)
    except subprocess.CalledProcessError:
        if hint := next(hints.for_failed(request), None):
            print(f"heddle-c++: note: {hint}", file=sys.stderr)
        raise


def drive(heddle: Installation, arguments: Sequence[str]) -> None:
    if arguments and arguments[0].startswith(launcher.OPTION):
        name, request = launcher.take_over(heddle, arguments)
        FRONTS[name].run(heddle, request)
        return
    request = Request.read(list(expand_response_files(arguments)))
    if "--help" in request.own_options:
        print(__doc__, end="")
    elif "--version" in request.own_options:
        print(f"heddle-c++ {heddle.value('version')}", flush=True)
        process.run([heddle.clang, "--version"])
    elif not request.arguments:
        raise process.UsageError("no input files; see --help")
    else:
        build(heddle, request)


def main(settings: Path, arguments: Sequence[str]) -> int:
    try:
        drive(Installation(settings), arguments)
    except subprocess.CalledProcessError as failure:
        return failure.returncode if failure.returncode > 0 else 128 - failure.returncode
    except (process.UsageError, OSError) as error:
        print(f"heddle-c++: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
