"""What CMake knew when it built heddle: the compiler, the options, and where the files are."""

import os
import shutil
import subprocess
from functools import cached_property
from pathlib import Path

from .process import UsageError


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
        for candidate in candidates:
            if found := shutil.which(candidate):
                return found
        raise UsageError(f"{candidates[0]} is not installed; set HEDDLE_CLANG to the path of a {versioned}")

    @cached_property
    def plug_in_mismatch(self) -> str | None:
        """Why this clang must not load heddle's plug-ins, if it must not. One of another version may crash on them."""
        version = subprocess.run([self.clang, "-dumpversion"], check=False, stdout=subprocess.PIPE, text=True).stdout
        if not version:
            raise UsageError(f"{self.clang} does not run as a compiler")
        found, wanted = version.strip().split(".")[0], self.value("clang_major")
        return None if found == wanted else f"heddle was built for clang {wanted}, but {self.clang} is version {found}"
