"""Runs the benchmarks' programs, and gathers their times."""
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ENTRANTS = {"flat", "group", "group_rt", "item", "item_rt", "openmp", "dpcpp", "fibers", "cuda"}
COMPUTE_BOUND = "^cpu/(matmul4x4|nbody)/"
# The programs in whose rows heddle has one peer, each with a filter. Those left out by a minus take minutes.
PAIRS = {"flat": ".", "collectives-cuda": ".", "collectives-cpu": ".", "root-group-cuda": ".", "runtime": "-many_threads",
         "algorithms": r"-cpu/2\^26/.*sort", "math": ".", "matmul-blas": ".", "application": ".", "survey": "."}

Times = dict[str, float]  # milliseconds, by entrant
Workloads = dict[str, Times]


class Run:
    """The programs in one build folder. `disagreements` gathers the rows whose results differed."""

    def __init__(self, build: Path) -> None:
        self.build = build
        self.context: dict[str, str] = {}
        self.disagreements: list[str] = []

    def program(self, name: str) -> Path:
        return self.build / f"bin/heddle-bench-{name}"

    def rows(self, name: str, pattern: str, *options: str, threads: int | None = None) -> dict[str, dict[str, Any]]:
        """Gives the rows of Google Benchmark's report, by name."""
        # Bound threads would confine DPC++ to one core, and LLVM's OpenMP would spin for 200 ms of its turn.
        environment = {k: v for k, v in os.environ.items() if k not in ("OMP_PROC_BIND", "OMP_PLACES")}
        environment.setdefault("KMP_BLOCKTIME", "5")
        if threads:
            environment["OMP_NUM_THREADS"] = str(threads)
        with tempfile.NamedTemporaryFile() as out:
            command = [str(self.program(name)), f"--benchmark_out={out.name}", f"--benchmark_filter={pattern}", *options]
            status = subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=False).returncode
            if status not in (0, 1):
                sys.exit(f"{self.program(name)} failed with status {status}")
            report = json.loads(out.read() or "{}")
        self.context = report.get("context", {}) | self.context
        rows = {row["name"].split("/iterations")[0]: row for row in report.get("benchmarks", [])}
        self.disagreements += [f"{title}: {row['label']}" for title, row in rows.items() if row.get("label")]
        return rows

    def workloads(self, pattern: str, entrants: str, threads: int | None = None) -> dict[str, Workloads]:
        """Gives each device's medians."""
        times: dict[str, Workloads] = {}
        for name, row in self.rows("kernels", pattern, f"--entrants={entrants}", threads=threads).items():
            device, workload = name.split("/")
            times.setdefault(device, {})[workload] = {k: v for k, v in row.items() if k in ENTRANTS}
        if not times:
            sys.exit(f"no row matches '{pattern}'; their names are like cpu/transpose")
        return times

    def pairs(self) -> dict[str, Workloads]:
        """Gives each program's rows, with the times `heddle` and `peer`. A build may lack a program."""
        def both(row: dict[str, Any]) -> Times:
            ours, theirs = ("heddle_ms", "peer_ms") if "heddle_ms" in row else ("heddle", "reference_ms")
            return {"heddle": row[ours], "peer": row[theirs]}

        return {name: {title: both(row) for title, row in self.rows(name, pattern).items()}
                for name, pattern in PAIRS.items() if self.program(name).exists()}

    def scaling(self, cores: int) -> dict[str, dict[int, Times]]:
        """Gives the times of the compute-bound workloads, by the number of threads."""
        scaling: dict[str, dict[int, Times]] = {}
        for threads in [1 << k for k in range(cores.bit_length()) if 1 << k < cores] + [cores]:
            for workload, ms in self.workloads(COMPUTE_BOUND, "group", threads)["cpu"].items():
                scaling.setdefault(workload, {})[threads] = ms
        return scaling


def compile_time(compiler: str) -> dict[str, float]:
    """Gives the least of five CPU times, in seconds, for the first program and for three standard headers."""
    def seconds(source: str) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([compiler, "-std=c++20", "-O2", f"-I{ROOT}/include", "-xc++", "-c", "-", "-o", os.devnull],
                       input=source, text=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    first = (ROOT / "examples/first.cpp").read_text()
    headers = "#include <vector>\n#include <algorithm>\n#include <iostream>\n"
    ours, theirs = zip(*((seconds(first), seconds(headers)) for _ in range(5)))
    return {"first_program_s": min(ours), "standard_headers_s": min(theirs)}
