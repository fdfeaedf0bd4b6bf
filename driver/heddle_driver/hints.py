"""After a command has failed: what it lacks, where the compiler's own errors do not say."""

import re
from collections.abc import Iterator
from pathlib import Path

from . import cuda, nvcc, objects, sycl
from .request import Request

INCLUDES_SYCL = re.compile(rb"^\s*#\s*include\s*[<\"](sycl/|CL/)?sycl\.hpp", re.MULTILINE)
HAS_CUDA_KERNELS = re.compile(rb"^\s*__global__|<<<.*,.*>>>", re.MULTILINE)


def for_failed(request: Request) -> Iterator[str]:
    for linked in objects.linked_by(request):
        if linked.is_checked and not request.checked and not request.has("-fsanitize=thread"):
            yield f"{linked.path} was compiled with --check, so link it with --check too"
        elif linked.calls_nvidias_runtime:
            yield f"{linked.path} was compiled with NVIDIA's headers, so compile it again with heddle-c++"
    for path in filter(Path.is_file, map(Path, request.inputs)):
        if cuda.LANGUAGES.get(path.suffix) not in ("c", "c++"):
            continue
        text = path.read_bytes()
        if INCLUDES_SYCL.search(text) and not sycl.claims(request.arguments):
            yield f"{path} includes SYCL's header, which needs -fsycl"
        elif HAS_CUDA_KERNELS.search(text) and not any(nvcc.canonical(word)[0] == "-x" for word in request.arguments):
            yield f"{path} has CUDA's kernels or launches, which need -x cu or the suffix .cu"
