"""Running the compiler, and the two ways in which the driver fails."""

import shlex
import subprocess
import sys
from collections.abc import Sequence


class UsageError(Exception):
    """Something that the driver cannot do. Its text is the whole message."""


def warn(message: str) -> None:
    print(f"heddle-c++: warning: {message}", file=sys.stderr)


def run(command: Sequence[str], *, verbose: bool = False) -> None:
    """Raises CalledProcessError if the command fails, which has then said why."""
    if verbose:
        print(shlex.join(command), file=sys.stderr, flush=True)
    subprocess.run(command, check=True)
