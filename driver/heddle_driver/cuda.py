"""The front for CUDA: it stands in for nvcc.

clang compiles a CUDA file twice. The first run gives the device half as unoptimised bitcode for a GPU. The second
compiles the host half, into which the plug-in of fronts/cuda/lowering brings the device half.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, starmap
from pathlib import Path

from . import nvcc, plain, process, respelling
from .installation import Installation
from .request import Request

LANGUAGES = {".cu": "cu", ".c": "c", ".cc": "c++", ".cpp": "c++", ".cxx": "c++", ".C": "c++"}
DEFAULT_ARCHITECTURE = 75

AS_CUDA = [
    "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent", "--no-offload-new-driver", "--cuda-gpu-arch=sm_70",
    "--cuda-feature=+ptx60",  # clang 22 refuses that architecture with its default
    "-Xclang", "-target-sdk-version=12.0", "-Xclang", "-fcuda-allow-variadic-functions",
    "-Xclang", "-no-enable-noundef-analysis",  # the lanes that are not a shuffle's source often pass it an unset variable
    "-include", "cuda_runtime.h", "-U_FORTIFY_SOURCE",
    "-D__CUDACC__", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=12", "-D__CUDACC_VER_MINOR__=4", "-D__CUDACC_VER_BUILD__=0",
    "-D__CUDACC_EXTENDED_LAMBDA__", "-D__CUDACC_RELAXED_CONSTEXPR__", "-D__HEDDLE_CUDA__",
]

# What nvcc and g++ let pass, and programs therefore contain.
LENIENT = [
    "-fno-strict-aliasing", "-fno-strict-return", "-Wno-c++11-narrowing", "-Wno-register", "-Wno-pass-failed",
    "-Wno-reserved-user-defined-literal", "-Wno-vla-cxx-extension", "-Wno-unknown-warning-option",
    "-Wno-missing-template-arg-list-after-template-kw", "-Wno-deprecated-declarations", "-Wno-non-pod-varargs",
    "-Wno-enum-constexpr-conversion", "-Wno-invalid-constexpr", "-Wno-dynamic-exception-spec",
]

# Unless told to, nvcc does not optimise host code, so its signed integers wrap. Kernels are faster without this.
LENIENT_ON_HOST = ["-fwrapv"]

# The errors that clang gives for what the front leaves out, without saying so.
CAUSES = {
    b"reference to __global__ function": "heddle's CUDA front leaves out launches from kernels",
    b"no template named 'texture'": "heddle's CUDA front leaves out textures",
    b"no template named 'surface'": "heddle's CUDA front leaves out surfaces",
    b"' in namespace 'cub'": "heddle's CUDA front has only CUB's common calls, which cuda-front.md lists",
}
CAUSES_IN_LINKING = {
    b"[clone .device]'": "a device function is missing. If another file defines it, compile both with -dc or -rdc=true",
}

# Thrust runs on the host. A file that hands it a __device__ function is compiled again, with those on both sides.
THRUST_CALLS_DEVICE_CODE = re.compile(rb"/thrust/.*(?:to __device__ function|viable: call to __device__)", re.DOTALL)
CURABLE = re.compile(b"(?s:%b)|%b" % (THRUST_CALLS_DEVICE_CODE.pattern, respelling.ERROR.pattern), re.MULTILINE)


def is_for_nvcc(argument: str, following: str) -> bool:
    name, value = nvcc.canonical(argument)
    if name == "-x":
        return (value or following) == "cu"
    if name.startswith("-I"):
        return nvcc.is_nvidias_include_folder(name[2:] or value or following)
    if name.startswith("-l") and nvcc.RUNTIME_LIBRARIES.fullmatch(name[2:]):
        return True
    return name in nvcc.OWN_OPTIONS


def wants_c(arguments: Sequence[str]) -> bool:
    """nvcc compiles a .c file as C, and clang++ as C++. Where no option tells them apart, CUDA files nearby do."""
    if any(re.fullmatch(r"-std=(c|gnu)\d\w", argument) for argument in arguments):
        return True
    sources = [Path(argument) for argument in arguments if argument.endswith(".c")]
    folders = [Path(), Path(".."), *(folder for source in sources for folder in source.parents[:2])]
    return any(any(folder.glob("*.cu")) for folder in folders) or any(Path().glob("*/*.cu"))


def claims(arguments: Sequence[str]) -> bool:
    languages = {LANGUAGES.get(Path(argument).suffix) for argument in arguments} - {None}
    if "cu" in languages or any(starmap(is_for_nvcc, pairwise([*arguments, ""]))):
        return True
    return languages == {"c"} and wants_c(arguments)


def thrust_folders(command: nvcc.Command) -> list[str]:
    """Where NVIDIA's Thrust is, if it is in a toolkit."""
    homes = [os.environ.get("CUDA_PATH"), os.environ.get("CUDA_HOME"), "/usr/local/cuda"]
    if compiler := shutil.which("nvcc"):
        homes.insert(2, str(Path(compiler).resolve().parent.parent))
    includes = [*map(Path, command.toolkit_folders), *(Path(home, "include") for home in homes if home)]
    folders = (folder for include in includes for folder in (include / "cccl", include))
    return [str(folder) for folder in folders if (folder / "thrust/version.h").exists()][:1]


@dataclass
class Build:
    heddle: Installation
    request: Request
    command: nvcc.Command
    scratch: Path

    def clang(
        self, *arguments: str, causes: dict[bytes, str] | None = None, curable: re.Pattern[bytes] | None = None
    ) -> None:
        command = [self.heddle.clang, "-Qunused-arguments", *arguments]
        process.run(command, verbose=self.request.verbose, causes=causes, curable=curable)

    def common_options(self) -> list[str]:
        options = [*LENIENT, *self.command.options]
        for name in ("cuda_include", "cuda_generated_include"):
            options += ["-isystem", self.heddle.path(name)]
        return options + [f"-idirafter{folder}" for folder in thrust_folders(self.command)]

    def compile_host_file(self, source: str, language: str, outputs: Sequence[str]) -> None:
        options = plain.kernel_options(self.heddle, self.request) if self.request.checked else []
        if self.command.level and not (self.request.checked and self.command.level in plain.ABOVE_CHECKED_LEVEL):
            options.append(self.command.level)
        if language == "c++":
            options.append(f"-std={self.command.standard}")
        self.clang(*options, *LENIENT_ON_HOST, *self.common_options(), *outputs, "-x", language, source)

    def compile_cuda_file(self, source: str, outputs: Sequence[str]) -> None:
        """Tries again as long as there is a cure for the errors, and a last time to show them."""
        files = respelling.Respelling(source, self.scratch)
        options: list[str] = []
        while True:
            try:
                return self.compile_halves(source, outputs, [*files.options(), *options], CURABLE)
            except process.Retry as failure:
                if files.mend(errors := failure.args[0]):
                    continue
                if options or not THRUST_CALLS_DEVICE_CODE.search(errors):
                    break
                options.append("-DHEDDLE_CUDA_HOST_RUNS_DEVICE_CODE")
        self.compile_halves(source, outputs, [*files.options(), *options], None)

    def compile_halves(
        self, source: str, outputs: Sequence[str], options: Sequence[str], curable: re.Pattern[bytes] | None
    ) -> None:
        command, checked = self.command, self.request.checked
        if self.heddle.plug_in_mismatch:
            raise process.UsageError(self.heddle.plug_in_mismatch)
        # nvcc optimises device code unless it is to be debugged, and here the host's is in the same module.
        level = "-O0" if command.debugs_device else "-O1" if checked else command.level or "-O2"
        both = [*AS_CUDA, f"-std={command.standard}", level, *options, *self.common_options()]
        if command.relocatable:
            both.append("-D__CUDACC_RDC__")
        if command.debugs_device:
            both.append("-g")
        elif command.has_line_info:
            both.insert(0, "-gline-tables-only")

        widens = level != "-O0" and not checked
        host = plain.kernel_options(self.heddle, self.request) if widens or checked else []
        host += [*LENIENT_ON_HOST, *both, "--cuda-host-only", "-ffp-contract=on"]
        if command.step not in ("-E", "-M", "-MM"):
            device = self.scratch / "device.bc"
            if self.compile_device_half(source, both, device, curable):
                host.append("-fopenmp")
            else:
                curable = None
            lowering = self.heddle.path("cuda_lowering")
            library = self.heddle.path("cuda_checked" if checked else "cuda_widened" if widens else "cuda_fibers")
            host = [f"-fplugin={lowering}", f"-fpass-plugin={lowering}", *host]  # ahead of heddle's own plug-in
            host += ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", os.devnull]  # or clang lists no kernels
            for option in (f"device={device}", f"library={library}", f"relocatable={int(command.relocatable)}"):
                host += ["-mllvm", f"-heddle-cuda-{option}"]
        self.clang(*host, *outputs, "-x", "cuda", source, curable=curable)

    def compile_device_half(
        self, source: str, options: Sequence[str], output: Path, curable: re.Pattern[bytes] | None
    ) -> bool:
        """Says whether the file uses Thrust, whose algorithms then need OpenMP."""
        command, headers = self.command, self.scratch / "headers"
        own = [f"-D__CUDA_ARCH__={10 * max(command.architectures, default=DEFAULT_ARCHITECTURE)}", "-w"]
        if not command.fuses:
            own.append("-ffp-contract=off")
        if not command.debugs_device and "-O0" not in options:  # clang would give an optimised GPU's code no lines
            has_lines = self.request.checked or any(option.startswith(("-g", "-Rpass")) for option in options)
            own += ["-g0", *(["-Xclang", "-debug-info-kind=line-tables-only"] if has_lines else [])]
        self.clang(
            *options, "--cuda-device-only", "-U__CUDA_ARCH__", *own, "-Xclang", "-disable-llvm-passes", "-emit-llvm",
            "-MD", "-MF", str(headers), "-c", "-o", str(output), "-x", "cuda", source, causes=CAUSES, curable=curable,
        )
        return b"/thrust/detail/config.h" in headers.read_bytes()

    def language_of(self, name: str) -> str | None:
        """None for what goes to the linker."""
        if name.startswith("-") or Path(name).suffix in (".o", ".a", ".so"):
            return None
        return self.command.language or LANGUAGES.get(Path(name).suffix)

    def compile(self, source: str, language: str, outputs: Sequence[str]) -> None:
        if not Path(source).exists():
            raise process.UsageError(f"no such file: {source}")
        outputs = [*outputs, *self.command.dependency_options]
        if language == "cu":
            self.compile_cuda_file(source, outputs)
        else:
            self.compile_host_file(source, language, outputs)

    def compile_each(self, step: str) -> None:
        output = self.command.output
        sources = {name: language for name in self.command.inputs if (language := self.language_of(name))}
        if not sources or (output and len(sources) > 1):
            raise process.UsageError(f"{step} needs a source file, and with -o only one")
        for source, language in sources.items():
            self.compile(source, language, [step, "-o", output] if output else [step])

    def objects(self) -> list[str]:
        """The inputs, with each source compiled."""
        inputs = list(self.command.inputs)
        for index, name in enumerate(inputs):
            if language := self.language_of(name):
                inputs[index] = str(self.scratch / f"{index}-{Path(name).stem}.o")
                self.compile(name, language, ["-c", "-o", inputs[index]])
        return inputs

    def run(self) -> None:
        command = self.command
        if not command.inputs:
            raise process.UsageError("no input files")
        if command.step == "-dlink":  # the host's linker joins device code too, so this object is empty
            self.clang("-c", "-x", "c", os.devnull, "-o", command.output or "a_dlink.o")
        elif command.step == "-lib":
            objects, archive = self.objects(), Path(command.output or "a.a").absolute()
            archive.unlink(missing_ok=True)
            process.run(["ar", "qcs", str(archive), *objects], verbose=self.request.verbose)
        elif command.step:
            self.compile_each(command.step)
        else:
            program = command.output or "a.out"
            libraries = plain.link_options(self.heddle, replace(self.request, arguments=tuple(command.options)))
            self.clang(*command.options, *self.objects(), *libraries, "-o", program, causes=CAUSES_IN_LINKING)
            if command.runs:
                process.run([os.path.abspath(program)])


def drop_options_of_gcc(heddle: Installation, command: nvcc.Command) -> None:
    doubtful = [option for option in command.host_options if option.startswith(("-f", "-m"))]
    if not doubtful:
        return
    said = subprocess.run([heddle.clang, "-###", *doubtful], check=False, capture_output=True, text=True).stderr
    for option in re.findall(r"unknown argument:? '([^']*)'", said):
        process.warn(f"-Xcompiler {option} is ignored: clang does not know it")
        command.options.remove(option)


def run(heddle: Installation, request: Request) -> None:
    if "cuda_lowering" not in heddle:
        raise process.UsageError("this heddle has no CUDA front: it is built with the plug-in, which needs LLVM")
    command = nvcc.Command()
    command.read(iter(request.arguments))
    drop_options_of_gcc(heddle, command)
    with tempfile.TemporaryDirectory(prefix="heddle-c++-") as scratch:
        Build(heddle, request, command, Path(scratch)).run()
