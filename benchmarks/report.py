#!/usr/bin/env python3
"""Runs the benchmark suite, prints its ratios beside their targets, and writes results.json and chart.svg."""
import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

sys.dont_write_bytecode = True
import chart

ROOT = Path(__file__).resolve().parent.parent
NO_BARRIER = {"copy", "mul", "add", "triad", "empty"}
COMPUTE_BOUND = "^cpu/(matmul4x4|nbody)/"
# The rows of other programs, in each of which heddle has one peer.
PAIRS = {"flat": ".", "runtime": "/(graph|read|upload|download|copy)", "algorithms": "28/portable|reproducible scan"}

Times = dict[str, float]  # milliseconds, by entrant
Workloads = dict[str, Times]


@dataclass
class Column:
    """One entrant's time over another's. `target` bounds each workload, and `mean_target` their geometric mean."""

    title: str
    ours: str
    theirs: str
    target: float | None = None
    mean_target: float | None = None
    barriers: bool | None = None  # only for workloads with, or without, barriers
    charted: bool = False

    def ratios(self, workloads: Workloads) -> dict[str, float]:
        return {
            name: ms[self.ours] / ms[self.theirs]
            for name, ms in workloads.items()
            if self.ours in ms and self.theirs in ms and self.barriers in (None, name not in NO_BARRIER)
        }


def forms_over(peer: str, title: str, target: float | None = None, mean_target: float | None = None) -> list[Column]:
    fixed = [Column(f"{form.title()} / {title}", form, peer, target, mean_target, charted=True)
             for form in ("flat", "group", "item")]
    return fixed + [Column(f"{form.title()}, run-time size / {title}", f"{form}_rt", peer) for form in ("group", "item")]


# For each device, its reference peer and the table's columns.
TABLES = {
    "cpu": ("openmp", [
        Column("Flat / OpenMP", "flat", "openmp", 1.05),
        Column("Group / OpenMP", "group", "openmp", 1.10, charted=True),
        Column("Group / DPC++", "group", "dpcpp", mean_target=0.5, charted=True),
        Column("Group, run-time size / fixed", "group_rt", "group", 1.25, charted=True),
        Column("Item / OpenMP", "item", "openmp", 1.05, barriers=False),
        Column("Item / bare fibers", "item", "fibers", 1.2, charted=True),
        Column("Item / DPC++", "item", "dpcpp"),
        Column("Item, run-time size / fixed", "item_rt", "item"),
    ]),
    "cuda": ("cuda", forms_over("cuda", "CUDA", 1.03, 1.00)),
    "sycl": ("dpcpp", forms_over("dpcpp", "DPC++")),
}
PEERS = {"openmp": "OpenMP", "dpcpp": "DPC++", "fibers": "bare fibers", "cuda": "CUDA"}


def run_program(program: Path, options: list[str], threads: int | None = None) -> dict[str, Any]:
    """Gives Google Benchmark's report, which is empty if no row ran."""
    # Bound threads would confine DPC++ to one core, and LLVM's OpenMP would spin for 200 ms of its turn.
    environment = {k: v for k, v in os.environ.items() if k not in ("OMP_PROC_BIND", "OMP_PLACES")}
    environment.setdefault("KMP_BLOCKTIME", "5")
    if threads:
        environment["OMP_NUM_THREADS"] = str(threads)
    with tempfile.NamedTemporaryFile() as out:
        command = [str(program), f"--benchmark_out={out.name}", *options]
        status = subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=False).returncode
        if status not in (0, 1):
            sys.exit(f"{program} failed with status {status}")
        return dict(json.loads(out.read() or "{}"))


def run_suite(program: Path, rows: str, entrants: str,
              threads: int | None = None) -> tuple[dict[str, str], dict[str, Workloads], list[str]]:
    """Gives the context, the medians as {device: {workload: {entrant: ms}}}, and the disagreements."""
    if not (raw := run_program(program, [f"--benchmark_filter={rows}", f"--entrants={entrants}"], threads)):
        sys.exit(f"no row matches '{rows}'; their names are like cpu/transpose")
    times: dict[str, Workloads] = {}
    disagreements = []
    names = {name for _, columns in TABLES.values() for c in columns for name in (c.ours, c.theirs)}
    for row in raw["benchmarks"]:
        device, workload = row["name"].split("/")[:2]
        times.setdefault(device, {})[workload] = {k: v for k, v in row.items() if k in names}
        if row.get("label"):
            disagreements.append(f"{device}/{workload}: {row['label']}")
    return raw["context"], times, disagreements


def measure_pairs(build: Path) -> tuple[dict[str, Times], list[str]]:
    """Gives {row: the two times} for `PAIRS`, and the disagreements. A back end may lack a program, or its rows."""
    rows = []
    for name, pattern in PAIRS.items():
        if (program := build / f"bin/heddle-bench-{name}").exists():
            rows += run_program(program, [f"--benchmark_filter={pattern}"]).get("benchmarks", [])
    named = {row["name"].split("/iterations")[0]: row for row in rows}
    return ({name: {"heddle": row["heddle_ms"], "peer": row["peer_ms"]} for name, row in named.items()},
            [f"{name}: {row['label']}" for name, row in named.items() if row.get("label")])


def measure_scaling(program: Path, cores: int) -> tuple[dict[str, dict[int, Times]], list[str]]:
    """Gives {workload: {threads: {entrant: ms}}} and the disagreements."""
    scaling: dict[str, dict[int, Times]] = {}
    disagreements = []
    for threads in [1 << k for k in range(cores.bit_length()) if 1 << k < cores] + [cores]:
        _, times, differing = run_suite(program, COMPUTE_BOUND, "group", threads)
        disagreements += differing
        for workload, ms in times["cpu"].items():
            scaling.setdefault(workload, {})[threads] = ms
    return scaling, disagreements


def measure_compile_time(compiler: str) -> dict[str, float]:
    """Gives the least of three CPU times, in seconds, for the first program and for three standard headers."""
    def seconds(source: str) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([compiler, "-std=c++20", "-O2", f"-I{ROOT}/include", "-xc++", "-c", "-", "-o", os.devnull],
                       input=source, text=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    first = (ROOT / "examples/first.cpp").read_text()
    headers = "#include <vector>\n#include <algorithm>\n#include <iostream>\n"
    ours, theirs = zip(*((seconds(first), seconds(headers)) for _ in range(3)))
    return {"first_program_s": min(ours), "standard_headers_s": min(theirs)}


def misses(ratio: float, target: float | None) -> bool:
    return target is not None and round(ratio, 2) > target


def cell(ratio: float | None, target: float | None = None) -> str:
    return "" if ratio is None else chart.number(ratio) + ("!" if misses(ratio, target) else "")


def print_table(rows: list[list[str]]) -> None:
    """In Markdown, with the columns aligned for a terminal."""
    widths = [max(len(row[i]) for row in rows) for i in range(len(rows[0]))]
    rows.insert(1, ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]])
    for row in rows:
        print("|", " | ".join([row[0].ljust(widths[0])] + [c.rjust(w) for c, w in zip(row[1:], widths[1:])]), "|")
    print()


def report_device(device: str, workloads: Workloads) -> list[chart.Panel]:
    """Prints its table, and gives the chart's panels."""
    reference, columns = TABLES[device]
    entered = {name for ms in workloads.values() for name in ms}
    columns = [c for c in columns if c.ours in entered and (c.ratios(workloads) or c.theirs not in entered)]
    ratios = [c.ratios(workloads) for c in columns]
    means = [geometric_mean(r.values()) if r else None for r in ratios]
    print_table(
        [[device, f"{PEERS[reference]}, ms"] + [c.title for c in columns]]
        + [[name, f"{ms[reference]:.3g}"] + [cell(r.get(name), c.target) for c, r in zip(columns, ratios)]
           for name, ms in workloads.items()]
        + [["Geometric mean", ""] + [cell(m, c.mean_target) or "absent" for c, m in zip(columns, means)],
           ["Target, each", ""] + [cell(c.target) for c in columns],
           ["Target, mean", ""] + [cell(c.mean_target) for c in columns]])
    return [chart.Panel(c.title, {**r, chart.MEAN: mean})
            for c, r, mean in zip(columns, ratios, means) if c.charted and mean is not None]


def report(results: dict[str, Any]) -> dict[str, list[chart.Panel]]:
    print("heddle's time over the peer's; ! marks a missed target.\n" + results["setting"] + "\n")
    panels = {device: report_device(device, workloads) for device, workloads in results["ms"].items()}
    entered = {name for workloads in results["ms"].values() for ms in workloads.values() for name in ms}
    if absent := [title for name, title in PEERS.items() if name not in entered]:
        print("Absent or left out:", ", ".join(absent), "\n")
    if pairs := results.get("pairs_ms"):
        print_table([["Work : peer", "heddle, ms", "Ratio"]]
                    + [[name, f"{ms['heddle']:.3g}", cell(ms["heddle"] / ms["peer"])] for name, ms in pairs.items()])
    if scaling := results.get("scaling_ms"):
        rows = [["Speed-up over one core", "Cores", "Group form", "OpenMP", "Target"]]
        for workload, runs in scaling.items():
            for threads, ms in list(runs.items())[1:]:
                ours, theirs = (runs[1][name] / ms[name] for name in ("group", "openmp"))
                target = threads * 14 / 16
                rows.append([workload, str(threads), cell(ours) + "!" * (ours < target), cell(theirs), cell(target)])
        print_table(rows)
    if seconds := results.get("compile_time"):
        first, headers = seconds.values()
        print(f"At -O2 examples/first.cpp compiles in {first:.2f} s, and <vector>, <algorithm> and <iostream> in "
              f"{headers:.2f} s: {cell(first / headers, 3)} times as long, with a target of 3.\n")
    return panels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, which also gets the results")
    parser.add_argument("--rows", default="", help="a regular expression; it leaves out all but the workloads")
    parser.add_argument("--entrants", default="", help="such as group,group_rt,dpcpp; the reference peer always runs")
    options = parser.parse_args()

    program = options.build / "bin/heddle-bench-kernels"
    context, times, disagreements = run_suite(program, options.rows or ".", options.entrants)
    devices = [f"{context[d]}, {context[d + '_units']} {'cores' if d == 'cpu' else 'units'}" for d in times]
    setting = "; ".join(devices + [context["compiler"]])
    results: dict[str, Any] = {"setting": setting, "date": context["date"], "ms": times}
    if not options.rows:
        results["pairs_ms"], differing = measure_pairs(options.build)
        disagreements += differing
        if (cores := int(context.get("cpu_units", 1))) > 1:
            results["scaling_ms"], differing = measure_scaling(program, cores)
            disagreements += differing
        results["compile_time"] = measure_compile_time(context["compiler_path"])
    results["disagreements"] = disagreements

    panels = report(results)
    (options.build / "results.json").write_text(json.dumps(results, indent=2) + "\n")
    (options.build / "chart.svg").write_text(chart.draw(setting, panels.values()))
    print(f"Wrote results.json and chart.svg in {options.build}.")
    sys.exit("\n".join(disagreements) or None)


if __name__ == "__main__":
    main()
