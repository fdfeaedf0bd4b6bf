"""The driver as CMake's compiler launcher, which takes over the files named in `heddle_driver_sources` and its kin.

CMake runs `heddle-c++ --launch=N COMMAND...`, where the first N words of the command are the project's compiler, after
any launcher of its own. Such a file carries a definition that names its front.
"""

import os
from collections.abc import Sequence
from dataclasses import replace

from .installation import Installation
from .request import Request

OPTION = "--launch="
MARK = "-DHEDDLE_DETAIL_FRONT="

# A project's options were chosen for its own compiler.
TOLERANT = ("-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument")


def take_over(heddle: Installation, arguments: Sequence[str]) -> tuple[str, Request]:
    """The front and the request for a marked file. For any other, this process becomes the project's compiler."""
    command = list(arguments[1:])
    mark = next((argument for argument in command if argument.startswith(MARK)), None)
    if mark is None:
        os.execvp(command[0], command)
    options = command[int(arguments[0].removeprefix(OPTION)) :]
    own_options = frozenset(["--check"] if "-DHEDDLE_DETAIL_CHECKED" in options else [])
    request = Request((*TOLERANT, *options), own_options).without(mark)
    if request.checked:
        request = request.without(*heddle.values("gnu_check_options"))
    front = mark.removeprefix(MARK)
    if front == "cuda":  # which CMake takes for C++
        request = replace(request, arguments=(*request.without("-x").arguments, "-x", "cu"))
    return front, request
