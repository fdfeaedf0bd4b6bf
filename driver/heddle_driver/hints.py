"""After a command has failed: the option that it lacks, where the compiler's own errors do not say."""

import re
from collections.abc import Iterator
from pathlib import Path

from . import sycl
from .request import Request

INCLUDES_SYCL = re.compile(rb"^\s*#\s*include\s*[<\"](sycl/|CL/)?sycl\.hpp", re.MULTILINE)
CALLS_THE_CHECKER = b"__tsan_init"


def for_failed(request: Request) -> Iterator[str]:
    for path in filter(Path.is_file, map(Path, request.inputs)):
        if path.suffix in (".o", ".a"):
            if not request.checked and not request.has("-fsanitize=thread") and CALLS_THE_CHECKER in path.read_bytes():
                yield f"{path} was compiled with --check, so link it with --check too"
        elif not sycl.claims(request.arguments) and INCLUDES_SYCL.search(path.read_bytes()):
            yield f"{path} includes SYCL's header, which needs -fsycl"
