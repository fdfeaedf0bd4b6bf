"""What CMake knew when it built heddle: the compiler, the options, and where the files are."""

import os
import shutil
import subprocess
from functools import cache, cached_property
from pathlib import Path

from .process import UsageError


@cache
def major_version(compiler: str) -> str:
    version = subprocess.run([compiler, "-dumpversion"], check=False, stdout=subprocess.PIPE, text=True).stdout
    if not version:
        raise UsageError(f"{compiler} does not run as a compiler")
    return version.strip().split(".")[0]


class Installation:
    """Reads the lines `name=value;value` that `heddle_driver_setting` writes."""

    def __init__(self, settings: Path) -> None:
        self._folder = settings.resolve().parent
        lines = settings.read_text(encoding="utf-8").splitlines()
        self._settings = {name: values for name, _, values in (line.partition("=") for line in lines)}

    def __contains__(self, name: str) -> bool:
        return name in self._settings

    def values(self, name: str) -> list[str]:
        return [value for value in self._settings.get(name, "").split(";") if value]

    def value(self, name: str) -> str:
        return self._settings[name]

    def path(self, name: str) -> str:
        """One of heddle's own files, which move with the prefix."""
        return os.path.normpath(self._folder / self._settings[name])

    @cached_property
    def clang(self) -> str:
        versioned = f"clang++-{self.value('clang_major')}"
        chosen = os.environ.get("HEDDLE_CLANG")
        candidates = [chosen] if chosen else [self.value("clang"), versioned]
        present = list(filter(None, map(shutil.which, candidates)))
        if not present:
            raise UsageError(f"{candidates[0]} is not installed; set HEDDLE_CLANG to the path of a {versioned}")
        return next((clang for clang in present if major_version(clang) == self.value("clang_major")), present[0])

    @cached_property
    def plug_in_mismatch(self) -> str | None:
        """Why this clang must not load heddle's plug-ins, if it must not. One of another version may crash on them."""
        found, wanted = major_version(self.clang), self.value("clang_major")
        return None if found == wanted else f"heddle was built for clang {wanted}, but {self.clang} is version {found}"
