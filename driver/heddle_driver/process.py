"""Running the compiler, and the two ways in which the driver fails."""

import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence


class UsageError(Exception):
    """Something that the driver cannot do. Its text is the whole message."""


def warn(message: str) -> None:
    print(f"heddle-c++: warning: {message}", file=sys.stderr)


def run(command: Sequence[str], *, verbose: bool = False, causes: Mapping[bytes, str] | None = None) -> None:
    """Raises CalledProcessError if the command fails, which has then said why. `causes` explains some of its errors."""
    if verbose:
        print(shlex.join(command), file=sys.stderr, flush=True)
    done = subprocess.run(command, check=False, stderr=subprocess.PIPE if causes else None)
    if causes:
        sys.stderr.buffer.write(done.stderr)
        sys.stderr.flush()
        for error, cause in causes.items():
            if error in done.stderr:
                raise UsageError(cause)
    done.check_returncode()
