"""Running the compiler, and the ways in which that fails."""

import re
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence


class UsageError(Exception):
    """Something that the driver cannot do. Its text is the whole message."""


class Retry(Exception):
    """A command has failed in a way that its caller has a cure for, and nothing was printed. It holds the errors."""


def warn(message: str) -> None:
    print(f"heddle-c++: warning: {message}", file=sys.stderr)


def run(
    command: Sequence[str],
    *,
    verbose: bool = False,
    causes: Mapping[bytes, str] | None = None,
    curable: re.Pattern[bytes] | None = None,
) -> None:
    """Raises CalledProcessError if the command fails, which has then said why. `causes` explains some of its errors."""
    if verbose:
        print(shlex.join(command), file=sys.stderr, flush=True)
    done = subprocess.run(command, check=False, stderr=subprocess.PIPE if causes or curable else None)
    if curable and done.returncode != 0 and curable.search(done.stderr):
        raise Retry(done.stderr)
    if done.stderr:
        sys.stderr.buffer.write(done.stderr)
        sys.stderr.flush()
        for error, cause in (causes or {}).items():
            if error in done.stderr:
                raise UsageError(cause)
    done.check_returncode()
