"""Reads nvcc's command line, and says it in clang's words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .process import UsageError, warn
from .request import TAKES_VALUE, expand_response_files

# Each option's short name, by its long one.
SHORT_NAMES = {
    "--compile": "-c", "--preprocess": "-E", "--output-file": "-o", "--include-path": "-I", "--define-macro": "-D",
    "--undefine-macro": "-U", "--library": "-l", "--library-path": "-L", "--system-include": "-isystem",
    "--pre-include": "-include", "--optimize": "-O", "--debug": "-g", "--device-debug": "-G", "--std": "-std",
    "--generate-line-info": "-lineinfo", "--gpu-architecture": "-arch", "--gpu-code": "-code", "--x": "-x",
    "--generate-code": "-gencode", "--compiler-options": "-Xcompiler", "--linker-options": "-Xlinker",
    "--ptxas-options": "-Xptxas", "--nvlink-options": "-Xnvlink", "--compiler-bindir": "-ccbin", "--device-c": "-dc",
    "--device-w": "-dw", "--device-link": "-dlink", "--relocatable-device-code": "-rdc", "--options-file": "-optf",
    "--disable-warnings": "-w", "--machine": "-m", "--threads": "-t", "--generate-dependencies": "-M",
    "--generate-dependencies-with-compile": "-MD", "--generate-nonsystem-dependencies-with-compile": "-MMD",
    "--dependency-output": "-MF", "--dependency-target-name": "-MT", "--resource-usage": "-res-usage",
    "--generate-nonsystem-dependencies": "-MM", "--profile": "-pg",
    "--generate-dependency-targets": "-MP", "--dlink-time-opt": "-dlto", "--source-in-ptx": "-src-in-ptx",
    "--Werror": "-Werror", "--shared": "-shared", "--lib": "-lib", "--run": "-run",
}

# What tunes NVIDIA's compiler or permits what clang permits anyway. Fast math would only loosen the results.
IGNORED_WITH_VALUE = frozenset([
    "-code", "-Xptxas", "-Xnvlink", "-Xcudafe", "-Xcicc", "-Xfatbin", "-ccbin", "-maxrregcount", "-default-stream",
    "-ftz", "-prec-div", "-prec-sqrt", "-cudart", "-cudadevrt", "-diag-suppress", "-diag-error", "-diag-warn", "-t",
    "-m", "-dopt", "-split-compile", "-keep-dir", "-Ofast-compile", "-static-global-template-stub", "-Xarchive",
    "-split-compile-extended", "-compress-mode", "-device-entity-has-hidden-visibility", "-target-dir",
])
IGNORED = frozenset([
    "-use_fast_math", "-extended-lambda", "-expt-extended-lambda", "-expt-relaxed-constexpr", "-m64", "-res-usage",
    "-Wno-deprecated-gpu-targets", "-forward-unknown-to-host-compiler", "-forward-unknown-to-host-linker", "-keep",
    "-forward-unknown-opts", "-allow-unsupported-compiler", "-restrict", "-extra-device-vectorization", "-dlto", "-dw",
    "-src-in-ptx", "-source-in-ptx", "-display-error-number", "-Wext-lambda-captures-this", "-Wdefault-stream-launch",
    "-Wmissing-launch-bounds", "-no-compress", "-no-host-device-move-forward", "-no-host-device-initializer-list",
    "-gen-opt-lto", "-no-display-error-number", "-augment-host-linker-script",
])
WITH_VALUE = IGNORED_WITH_VALUE | {"-arch", "-gencode", "-Xcompiler", "-rdc", "-fmad", "-std", "-optf", "-x"}
GPU_OUTPUTS = frozenset(["-ptx", "-cubin", "-fatbin", "-optix-ir"])
OWN_OPTIONS = (WITH_VALUE | IGNORED | GPU_OUTPUTS | {"-G", "-lineinfo", "-dc", "-dlink", "-lib", "-run"}) - {
    "-std", "-x", "-m", "-m64"
}
WARNING_KINDS = re.compile(r"all-warnings|cross-execution-space-call|reorder|default-stream-launch|ext-lambda.*")

RUNTIME_LIBRARIES = re.compile(r"cuda|cudart|cudart_static|cudadevrt|culibos|nvToolsExt")
LEFT_OUT_LIBRARIES = re.compile(r"(cu(blas|fft|rand|sparse|solver|dnn|tensor)|nccl|npp|nvrtc|nvjpeg|nvidia-ml).*")


def canonical(argument: str) -> tuple[str, str | None]:
    """An option's short name, and the value after its `=`, if it is one that nvcc spells so."""
    name, equals, value = argument.partition("=")
    name = SHORT_NAMES.get(name, name[1:] if name.startswith("--") and name[1:] in OWN_OPTIONS else name)
    if name in OWN_OPTIONS or name in SHORT_NAMES.values():
        return name, value if equals else None
    return argument, None


def listed(name: str, value: str) -> list[str]:
    """nvcc takes lists of folders and macros. A comma that may belong to one path or definition stays."""
    is_list_of_folders = name in ("-I", "-L") and not Path(value).exists()
    is_list_of_macros = name == "-D" and re.fullmatch(r"\w+(,\w+)+|\w+(=\w+)?(,\w+=\w+)+", value)
    return value.split(",") if is_list_of_folders or is_list_of_macros else [value]


def is_nvidias_include_folder(folder: str) -> bool:
    return (Path(folder) / "crt/host_config.h").exists()


@dataclass
class Command:
    """An nvcc command. What it does not know is left for clang to judge."""

    inputs: list[str] = field(default_factory=list)  # with the libraries and linker options among them, in order
    options: list[str] = field(default_factory=list)
    host_options: list[str] = field(default_factory=list)  # those of the options that were meant for g++
    dependency_options: list[str] = field(default_factory=list)
    toolkit_folders: list[str] = field(default_factory=list)  # NVIDIA's headers, which heddle's must come before
    output: str | None = None
    step: str | None = None  # -c, -E, -M, -dlink, -lib and so on; none to link a program
    language: str | None = None
    standard: str = "gnu++17"
    level: str | None = None
    architectures: list[int] = field(default_factory=list)
    relocatable: bool = False
    debugs_device: bool = False
    has_line_info: bool = False
    fuses: bool = True
    runs: bool = False

    def read(self, arguments: Iterator[str]) -> None:
        for argument in arguments:
            name, value = canonical(argument)
            if name[:2] in ("-I", "-L", "-l", "-D") and name not in OWN_OPTIONS and name[2:]:
                name, value = name[:2], name[2:]
            takes_value = name in WITH_VALUE or name in TAKES_VALUE or argument == "--optimize"
            if takes_value and value is None and (value := next(arguments, None)) is None:
                raise UsageError(f"{argument} needs a value")
            if value is None:
                self._read_flag(name)
            else:
                for each in listed(name, value):
                    self._read_option(name, each)

    def _read_flag(self, name: str) -> None:
        if name in GPU_OUTPUTS:
            raise UsageError(f"{name} asks for a GPU's code, but heddle-c++ compiles for the CPU")
        if name in ("-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-dlink", "-lib"):
            self.step = name
        elif name == "-dc":
            self.step, self.relocatable = "-c", True
        elif name in ("-MD", "-MMD", "-MP"):
            self.dependency_options.append(name)
        elif name == "-G":
            self.debugs_device = True
        elif name == "-lineinfo":
            self.has_line_info = True
        elif name == "-run":
            self.runs = True
        elif name.startswith("-O"):
            self.level = name
        elif name in IGNORED or WARNING_KINDS.fullmatch(name):
            pass
        elif name.startswith("-Wl,") or not name.startswith("-"):
            self.inputs.append(name)
        else:
            self.options.append(name)

    def _read_option(self, name: str, value: str) -> None:
        if name in ("-arch", "-gencode"):
            self.architectures += [int(number) for number in re.findall(r"(?:sm|compute)_(\d+)", value)]
        elif name == "-Xcompiler":
            self._read_host_options(value)
        elif name == "-optf":
            self.read(expand_response_files([f"@{value}"]))
        elif name == "-o":
            self.output = value
        elif name == "-x":
            self.language = value
        elif name == "-std":
            self.standard = "gnu++17" if re.search(r"\+\+(03|11|14)", value) else value  # the front's headers need it
        elif name == "-O":
            self.level = f"-O{value}"
        elif name == "-rdc":
            self.relocatable = value == "true"
        elif name == "-fmad":
            self.fuses = value == "true"
        elif name in ("-MF", "-MT", "-MQ"):
            self.dependency_options += [name, value]
        elif name in ("-I", "-isystem") and is_nvidias_include_folder(value):
            self.toolkit_folders.append(value)
        elif name in ("-l", "-Xlinker"):
            self._read_linker_inputs(name, value.split(","))
        elif name == "-Werror":
            self.options += [] if WARNING_KINDS.fullmatch(value) else [f"-Werror={value}"]
        elif name not in IGNORED_WITH_VALUE:
            self.options += [name, value]

    def _read_host_options(self, value: str) -> None:
        """nvcc parts them at commas, unless they are quoted or escaped, and its shell at spaces."""
        words = re.findall(r'"([^"]*)"|((?:\\,|[^\s,])+)', value)
        for option in (part for quoted, plain in words for part in (quoted or plain.replace("\\,", ",")).split()):
            if option.startswith("-O"):
                self.level = self.level or option
            elif not option.startswith("-std=") and option != "-Werror":  # clang has other warnings than g++
                self.options.append(option)
                self.host_options.append(option)

    def _read_linker_inputs(self, name: str, values: list[str]) -> None:
        for value in values:
            if name == "-Xlinker":
                self.inputs.append(f"-Wl,{value}")
            elif LEFT_OUT_LIBRARIES.fullmatch(value):
                warn(f"-l{value} is ignored: heddle's CUDA front leaves out NVIDIA's libraries")  # as it does their headers
            elif not RUNTIME_LIBRARIES.fullmatch(value):
                self.inputs.append(f"-l{value}")
