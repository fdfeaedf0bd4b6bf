"""The front for SYCL programs, which takes the command lines of DPC++ and AdaptiveCpp."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from . import plain, process
from .installation import Installation
from .request import Request

PREDEFINED = ("-DSYCL_IMPLEMENTATION_HEDDLE=1", "-DSYCL_LANGUAGE_VERSION=202012L")

OWN_OPTIONS = re.compile(r"-fsycl.*|-sycl-std=.*|-lsycl|--(acpp|hipsycl|opensycl)-.*")
IGNORED = re.compile(
    OWN_OPTIONS.pattern
    + r"""
    # What chooses devices, or tunes their compilers
    | -fno-sycl.* | -fintelfpga | -Xs.+ | -fpreview-breaking-changes | -flink-huge-device-code | -fopenmp-targets=.*
    | --(offload|cuda|rocm)-.* | -f(no-)?(offload|target|cuda|gpu)-.* | -no(cuda|gpu)lib | -lOpenCL
    # What tunes Intel's compiler for the host. Kernels choose their vectors at run time.
    | -q.* | -a?x(?!c$|c\+\+|c-|none|assembler).+ | -fp-model=.* | -fimf-.* | -diag-.* | -(static|shared)-intel
    | -(no-)?(ipo|ftz|fma|vec|prec-div|prec-sqrt)
    # What a Makefile gives when no toolchain is set
    | --gcc-toolchain=
    """,
    re.VERBOSE,
)
IGNORED_WITH_VALUE = re.compile(r"-Xsycl-target-.*|-Xs|-Xarch_device|-Xcuda-ptxas|-fp-model|-diag-disable")
RESPELLED = {
    "-qopenmp": "-fopenmp", "-fiopenmp": "-fopenmp", "-qopenmp-simd": "-fopenmp-simd",
    "-xHost": "-march=native", "-xhost": "-march=native",
}
OLD_STANDARD = re.compile(r"-?-std=(c|gnu)\+\+(11|14|17|0x|1y|1z)")

# The program was written for C++17, and its warnings were chosen for another compiler.
LENIENT = (
    "-Wno-unknown-warning-option", "-Wno-deprecated-this-capture", "-Wno-deprecated-volatile",
    "-Wno-deprecated-enum-enum-conversion", "-Wno-deprecated-enum-float-conversion",
    "-Wno-deprecated-anon-enum-enum-conversion", "-Wno-ambiguous-reversed-operator",
)


def claims(arguments: Sequence[str]) -> bool:
    return any(map(OWN_OPTIONS.fullmatch, arguments))


def in_clangs_words(request: Request) -> Iterator[str]:
    items = request.items()
    for item in items:
        name = item[1] if item[0] == "-Xclang" and OWN_OPTIONS.fullmatch(item[1]) else item[0]
        if name == "-fsycl-device-only":
            raise process.UsageError(f"{name} asks for a device's code alone, but heddle-c++ compiles a file once")
        if IGNORED_WITH_VALUE.fullmatch(name):
            next(items, None)
        elif old := OLD_STANDARD.fullmatch(name):
            yield f"-std={old[1]}++20"
        elif name in RESPELLED:
            yield RESPELLED[name]
        elif not IGNORED.fullmatch(name):
            yield from item


def run(heddle: Installation, request: Request) -> None:
    if "sycl_include" not in heddle:
        raise process.UsageError("-fsycl needs heddle's SYCL front, which this installation lacks")
    level = [] if request.checked else ["-O2"]  # as DPC++ does; the user's own comes later, and wins
    options = [*level, "-isystem", heddle.path("sycl_include"), *PREDEFINED, *LENIENT]
    plain.run(heddle, replace(request, arguments=tuple(in_clangs_words(request))), options)
