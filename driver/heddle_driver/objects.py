"""How the objects of a link were compiled, going by the symbols that they name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .request import Request

REGISTERS_OR_LAUNCHES_KERNELS = re.compile(rb"heddle_cuda_register_kernel|_ZN6heddle6detail18throw_not_compiled")


@dataclass(frozen=True)
class Object:
    """An object file, or an archive of them."""

    path: Path
    contents: bytes

    @property
    def is_checked(self) -> bool:
        return b"__tsan_init" in self.contents

    @property
    def has_kernels(self) -> bool:
        return REGISTERS_OR_LAUNCHES_KERNELS.search(self.contents) is not None

    @property
    def calls_nvidias_runtime(self) -> bool:
        return b"heddle_cuda" not in self.contents and re.search(rb"\0cuda[A-Z]\w+\0", self.contents) is not None


def libraries(request: Request) -> Iterator[Path]:
    """What each -l finds in the folders of -L."""
    options = ["".join(item) for item in request.items()]
    folders = [Path(option[2:]) for option in options if option.startswith("-L")]
    for name in (option[2:] for option in options if option.startswith("-l")):
        candidates = (folder / f"lib{name}{suffix}" for folder in folders for suffix in (".so", ".a"))
        if found := next(filter(Path.is_file, candidates), None):
            yield found


def linked_by(request: Request) -> Iterator[Object]:
    """Those of the program itself, and so none of heddle's or of NVIDIA's runtime."""
    for path in [*map(Path, request.inputs), *libraries(request)]:
        if path.suffix in (".o", ".a") and not path.name.startswith(("libheddle", "libcuda")) and path.is_file():
            yield Object(path, path.read_bytes())
