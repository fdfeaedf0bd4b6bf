"""The front for heddle's own programs, and the options that the other fronts build on."""

import os
from collections.abc import Sequence

from . import process
from .installation import Installation
from .request import Request

# The checked build brings its own level, at which each access stays as it was written.
ABOVE_CHECKED_LEVEL = ("-O", "-O2", "-O3", "-O4", "-Os", "-Oz", "-Ofast")


def claims(arguments: Sequence[str]) -> bool:
    return True


def quietly(options: Sequence[str]) -> list[str]:
    """The options, with no warning from a step that has no use for them."""
    return ["--start-no-unused-arguments", *options, "--end-no-unused-arguments"]


def kernel_options(heddle: Installation, request: Request) -> list[str]:
    """What a file of kernels is compiled with. The user's options follow these, and so win."""
    options = heddle.values("kernel_options")
    if request.checked:
        if "check_library" not in heddle:
            raise process.UsageError("--check needs heddle's checker, which this installation lacks")
        return [*options, *heddle.values("check_options"), "-fno-sanitize-link-runtime"]
    if "pass" not in heddle:
        return options
    if heddle.plug_in_mismatch:
        process.warn(f"{heddle.plug_in_mismatch}: kernels with barriers will run on fibers")
        return options
    return [*options, f"-fpass-plugin={heddle.path('pass')}", "-DHEDDLE_DETAIL_PASS"]


def header_options(heddle: Installation) -> list[str]:
    """Under /usr, heddle's folder is also the C library's, which must stay behind the C++ library's in the search."""
    folder = heddle.path("include")
    return ["-idirafter" if os.path.exists(f"{folder}/stdlib.h") else "-isystem", folder]


def whole(archive: str) -> list[str]:
    return ["-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"]


def as_needed(libraries: Sequence[str]) -> list[str]:
    return ["-Wl,--push-state,--as-needed", *libraries, "-Wl,--pop-state"]


def link_options(heddle: Installation, request: Request) -> list[str]:
    """What follows the user's objects. A front's runtime is an archive, which adds only what the program uses."""
    built = filter(os.path.exists, map(heddle.path, heddle.values("front_libraries")))
    options = ["-x", "none", *built]
    # If the program's own code needs LLVM's OpenMP runtime, that serves heddle too: two would not agree on thread ids.
    if not request.has("-static", "-static-pie"):
        options += as_needed([library for library in heddle.values("llvm_openmp") if os.path.exists(library)])
    if request.checked:
        options += [heddle.path("check_library"), *heddle.values("check_link_options")]
    if "cpu_only_library" in heddle and not request.has("-shared"):
        options += whole(heddle.path("cpu_only_library"))
    options += [heddle.path("library"), *heddle.values("dependencies")]
    if request.has("-shared"):  # the program that loads it may use a GPU
        options += heddle.values("gpu_runtime")
    if not request.has("-fopenmp", "-fopenmp=libomp"):
        options += as_needed(heddle.values("openmp"))
    if ".so" in heddle.value("library").rpartition("/")[2]:
        options += ["-Xlinker", "-rpath", "-Xlinker", heddle.path("library").rpartition("/")[0]]
    return options


def run(heddle: Installation, request: Request, compile_options: Sequence[str] = ()) -> None:
    if request.checked:
        request = request.without(*ABOVE_CHECKED_LEVEL)
    standard = [] if request.language == "c" else ["-std=c++20"]
    own = [*standard, *header_options(heddle), *kernel_options(heddle, request), *compile_options]
    for name in heddle.values("front_includes"):
        own += ["-idirafter", heddle.path(name)]
    linking = link_options(heddle, request) if request.links else []
    process.run([heddle.clang, *quietly(own), *request.arguments, *linking], verbose=request.verbose)
