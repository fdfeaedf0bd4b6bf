"""The front for SYCL programs, which takes DPC++'s command lines."""

import re
from collections.abc import Sequence
from dataclasses import replace

from . import plain, process
from .installation import Installation
from .request import Request

PREDEFINED = ("-DSYCL_IMPLEMENTATION_HEDDLE=1", "-DSYCL_LANGUAGE_VERSION=202012L")

# These choose devices, or tune their compilers. An empty toolchain is what a Makefile gives when none is set.
IGNORED = re.compile(
    r"-f(no-)?sycl.*|-sycl-std=.*|-fp-model=.*|-fpreview-breaking-changes|-flink-huge-device-code|--offload-.*"
    r"|--gcc-toolchain="
)
IGNORED_WITH_VALUE = re.compile(r"-Xsycl-target-.*|-Xs|-Xarch_device|-fp-model")
RESPELLED = {"-qopenmp": "-fopenmp", "-fiopenmp": "-fopenmp", "-xHost": "-march=native", "-xhost": "-march=native"}
OLD_STANDARD = re.compile(r"-std=(c|gnu)\+\+(11|14|17|1y|1z)")


def claims(arguments: Sequence[str]) -> bool:
    return "-fsycl" in arguments


def for_clang(request: Request) -> Request:
    kept: list[str] = []
    items = request.items()
    for item in items:
        if IGNORED_WITH_VALUE.fullmatch(item[0]):
            next(items, None)
        elif old := OLD_STANDARD.fullmatch(item[0]):
            kept.append(f"-std={old[1]}++20")
        elif item[0] in RESPELLED:
            kept.append(RESPELLED[item[0]])
        elif not IGNORED.fullmatch(item[0]):
            kept += item
    return replace(request, arguments=tuple(kept))


def run(heddle: Installation, request: Request) -> None:
    if "sycl_include" not in heddle:
        raise process.UsageError("-fsycl needs heddle's SYCL front, which this installation lacks")
    level = [] if request.checked else ["-O2"]  # as DPC++ does; the user's own comes later, and wins
    plain.run(heddle, for_clang(request), [*level, "-isystem", heddle.path("sycl_include"), *PREDEFINED])
