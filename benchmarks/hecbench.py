#!/usr/bin/env python3
"""Times programs of HeCBench under both of heddle's fronts, against their SYCL versions under DPC++, on the CPU.

Each program is built by its own Makefile, in a copy. Its time is the sum of the kernel times that it prints, in the best
of the runs. The three builds take turns, and one of heddle's that fails its own check fails the script.
"""
import argparse
import random
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

sys.dont_write_bytecode = True
from tables import number, print_table


@dataclass
class Program:
    arguments: str
    time: str = r"(?i)(?:average|avg)[^\n]*time[^\n]*?[ :](\d+\.\d+(?:e-\d+)?)"  # finds each kernel's time in the output
    shrink: tuple[tuple[str, str], ...] = ()  # patterns and replacements for sizes that the source fixes


TOTAL_TIME = r"(?i)total kernel[^\n]*?[ :](\d+\.\d+)"

# Two random draws from the programs from a to l, sized for a CPU. The plug-in was tuned on the first.
PROGRAMS = {
    "adv": Program("7 15 200 10", r"elapsed time=([\d.e+]+)"),
    "aligned-types": Program("", shrink=(("MEM_SIZE = 50000000", "MEM_SIZE = 8000000"),
                                         ("NUM_ITERATIONS = 1000", "NUM_ITERATIONS = 10"))),
    "atomicCAS": Program("20"),
    "atomicIntrinsics": Program("16 20"),
    "atomicPerf": Program("10", shrink=((r"3 *\* *4 *\* *7 *\* *8 *\* *9 *\* *256", "3*4*7*8*256"),)),
    "bezier-surface": Program("-n 1024", r"kernel execution time: ([\d.]+)"),
    "bgmv": Program("--op bgmv_shrink --tokens 32 --hidden 4096 --rank 16 --loras 4 --repeat 100", r"latency: ([\d.]+)"),
    "ccsd-trpdrv": Program("20 200 10", r"min=([\d.]+)"),
    "channelSum": Program("16 16 10"),
    "damage": Program("2000000 100"),
    "dxtc2": Program("../dxtc2-sycl/data/lena_std.ppm ../dxtc2-sycl/data/lena_ref.dds 1"),
    "epistasis": Program("146 500 100"),
    "fpc": Program("128 100"),
    "hotspot": Program("512 2 400 ../../temperatures ../../powers out", r"kernel execution time ([\d.]+)"),
    "jenkins-hash": Program("256 1000000 50"),

    "amgmk": Program("", TOTAL_TIME),
    "aop": Program("-runs 5", r"each run *: ([\d.]+)"),
    "asmooth": Program("1024 2000 9 5"),
    "attentionMergeState": Program("1024 32 128 10"),
    "bitonic-sort": Program("20 2", TOTAL_TIME),
    "black-scholes": Program("3", shrink=(("50000000", "5000000"),)),
    "burger": Program("2050 2025 20", TOTAL_TIME),
    "cbsfil": Program("2048 2048 10"),
    "complex": Program("1000000 10"),
    "conversion": Program("16777216 5", r"time\(sec\):([\d.]+)"),
    "dpid": Program("640 480 0.5 5"),
    "eikonal": Program("-s 128", r"solver : ([\d.]+)"),
    "filter": Program("10000000 256 10"),
    "groupnorm": Program("32 32 16 16 32 20", r"time ([\d.]+) us"),
    "haccmk": Program("20"),
    "hwt1d": Program("8388608 5"),
    "interleave": Program("3"),
    "laplace3d": Program("256 256 256 10 1"),
    "layout": Program("20"),
    "lud": Program("-s 2048", TOTAL_TIME),
}


@dataclass
class Build:
    """One way to build the programs. It has a copy of HeCBench's folders under `root`."""

    root: Path
    model: str  # cuda or sycl
    variables: list[str]  # for make

    def folder(self, name: str) -> Path:
        return self.root / f"{name}-{self.model}"

    def make(self, sources: Path, name: str, afresh: bool) -> None:
        if not self.folder(name).exists():
            makefile = (sources / self.folder(name).name / "Makefile").read_text()
            borrowed = re.findall(r"\.\./([\w-]+-(?:cuda|sycl))", makefile)
            for part in {f"{name}-cuda", f"{name}-sycl", "include", *borrowed}:  # a version may read another's files
                shutil.copytree(sources / part, self.root / part, dirs_exist_ok=True)
            for pattern, replacement in PROGRAMS[name].shrink:
                for file in self.root.glob(f"{name}-*/*"):
                    if file.suffix in (".cu", ".cpp", ".h"):
                        file.write_text(re.sub(pattern, replacement, file.read_text()))
        made = subprocess.run(["make", *["-B"] * afresh, *self.variables], cwd=self.folder(name), capture_output=True,
                              text=True, errors="replace", check=False)
        if made.returncode != 0:
            sys.exit(f"{made.stderr}\nmake failed in {self.folder(name)}")

    def run(self, name: str) -> tuple[float, bool]:
        """Gives the time, in the program's own unit, and whether the program's check passed."""
        folder, program = self.folder(name), PROGRAMS[name]
        binary = re.findall(r"^program *= *(\S+)", (folder / "Makefile").read_text(), re.MULTILINE)[0]
        ran = subprocess.run([f"./{binary}", *program.arguments.split()], cwd=folder, capture_output=True, text=True,
                             errors="replace", check=False)
        if not (times := re.findall(program.time, ran.stdout)):
            sys.exit(f"{ran.stderr}\n{folder / binary} printed no time, and ended with status {ran.returncode}")
        return sum(map(float, times)), ran.returncode == 0 and "FAIL" not in ran.stdout


def write_hotspot_input(work: Path) -> None:
    draw = random.Random(1).uniform
    for name, low, high in (("temperatures", 323, 343), ("powers", 0, 0.001)):
        (work / name).write_text("".join(f"{draw(low, high):f}\n" for _ in range(512 * 512)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hecbench", type=Path, help="a checkout of HeCBench")
    parser.add_argument("driver", type=Path, help="heddle-c++")
    parser.add_argument("dpcpp", type=Path, help="the prefix of DPC++")
    parser.add_argument("--work", type=Path, default=Path("build/hecbench"), help="the folder for the copies")
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS), metavar="NAME")
    parser.add_argument("--runs", type=int, default=2)
    options = parser.parse_args()

    driver, dpcpp = f"CC={shlex.quote(str(options.driver.resolve()))}", shlex.quote(str(options.dpcpp.resolve()))
    on_cpu = ["GPU=no", "GCC_TOOLCHAIN=/usr"]
    ahead_of_time = f"EXTRA_CFLAGS=-fp-model=precise -fsycl-targets=spir64_x86_64 -Wl,-rpath,{dpcpp}/lib"
    peer = Build(options.work / "dpcpp", "sycl", [f"CC={dpcpp}/bin/icpx", *on_cpu, ahead_of_time])
    fronts = {"CUDA front / DPC++": Build(options.work / "cuda", "cuda", [driver]),
              "SYCL front / DPC++": Build(options.work / "sycl", "sycl", [driver, *on_cpu])}
    builds = [peer, *fronts.values()]
    for name in options.programs:
        for build in builds:
            build.make(options.hecbench / "src", name, afresh=build is not peer)
    write_hotspot_input(options.work)

    ratios: dict[str, list[float]] = {}
    failed: list[Path] = []
    for name in options.programs:
        turns = [[build.run(name) for build in builds] for _ in range(options.runs)]
        theirs, *ours = (min(time for time, _ in runs) for runs in zip(*turns))
        ratios[name] = [time / theirs for time in ours]
        failed += [build.folder(name) for build, runs in zip(builds, zip(*turns)) if not all(ok for _, ok in runs)]
    ratios["Geometric mean"] = [geometric_mean(column) for column in zip(*ratios.values())]
    print_table([["Program", *fronts]] + [[name, *map(number, row)] for name, row in ratios.items()])
    for folder in failed:
        print(folder, "fails its own check")
    sys.exit(any(folder.parent != peer.root for folder in failed))


if __name__ == "__main__":
    main()
