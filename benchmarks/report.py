#!/usr/bin/env python3
"""Runs the benchmark suite, prints its ratios beside their targets, and writes results.json and chart.svg."""
import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

sys.dont_write_bytecode = True
import chart
import measure
from measure import Workloads
from tables import number, print_table

NO_BARRIER = {"copy", "mul", "add", "triad", "empty"}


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


ITEM_OVER_DPCPP = Column("Item / DPC++", "item", "dpcpp", barriers=True)
# For each device, its reference peer and the table's columns.
TABLES = {
    "cpu": ("openmp", [
        Column("Flat / OpenMP", "flat", "openmp", 1.05),
        Column("Group / OpenMP", "group", "openmp", 1.10, charted=True),
        Column("Group / DPC++", "group", "dpcpp", mean_target=0.5, charted=True),
        Column("Group, run-time size / fixed", "group_rt", "group", 1.25, charted=True),
        Column("Item / OpenMP", "item", "openmp", 1.05, barriers=False),
        Column("Item / bare fibers", "item", "fibers", 1.2, charted=True),
        ITEM_OVER_DPCPP,
        Column("Item, run-time size / fixed", "item_rt", "item"),
    ]),
    "cuda": ("cuda", forms_over("cuda", "CUDA", 1.03, 1.00)),
    "sycl": ("dpcpp", forms_over("dpcpp", "DPC++")),
}
PEERS = {"openmp": "OpenMP", "dpcpp": "DPC++", "fibers": "bare fibers", "cuda": "CUDA"}


def misses(ratio: float, target: float | None) -> bool:
    return target is not None and round(ratio, 2) > target


def cell(ratio: float | None, target: float | None = None) -> str:
    return "" if ratio is None else number(ratio) + ("!" if misses(ratio, target) else "")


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
    return [chart.Panel(c.title, r) for c, r in zip(columns, ratios) if c.charted and r]


def report(results: dict[str, Any]) -> dict[str, list[chart.Panel]]:
    print("heddle's time over the peer's; ! marks a missed target.\n" + results["setting"] + "\n")
    panels = {device: report_device(device, workloads) for device, workloads in results["ms"].items()}
    entered = {name for workloads in results["ms"].values() for ms in workloads.values() for name in ms}
    if absent := [title for name, title in PEERS.items() if name not in entered]:
        print("Absent or left out:", ", ".join(absent), "\n")
    for program, pairs in results.get("pairs_ms", {}).items():
        if pairs:
            print_table([[f"heddle-bench-{program}", "heddle, ms", "Ratio"]]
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
              f"{headers:.2f} s: {cell(first / headers, 2)} times as long, with a target of 2.\n")
    return panels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, which also gets the results")
    parser.add_argument("--rows", default="", help="a regular expression; it leaves out all but the workloads")
    parser.add_argument("--entrants", default="", help="such as group,group_rt,dpcpp; the reference peer always runs")
    options = parser.parse_args()

    run = measure.Run(options.build)
    times = run.workloads(options.rows or ".", options.entrants)
    context = run.context
    devices = [f"{context[d]}, {context[d + '_units']} {'cores' if d == 'cpu' else 'units'}" for d in times]
    setting = "; ".join(devices + [context["compiler"]])
    results: dict[str, Any] = {"setting": setting, "date": context["date"], "ms": times}
    if not options.rows:
        results["pairs_ms"] = run.pairs()
        if (cores := int(context.get("cpu_units", 1))) > 1:
            results["scaling_ms"] = run.scaling(cores)
        results["compile_time"] = measure.compile_time(context["compiler_path"])
    results["disagreements"] = run.disagreements

    panels = report(results)
    (options.build / "results.json").write_text(json.dumps(results, indent=2) + "\n")
    (options.build / "chart.svg").write_text(chart.draw(setting, panels.values()))
    print(f"Wrote results.json and chart.svg in {options.build}.")
    sys.exit("\n".join(run.disagreements) or None)


if __name__ == "__main__":
    main()
