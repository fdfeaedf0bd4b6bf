#!/usr/bin/env python3
"""Prints an SVG chart of the item form's kernels with barriers: on fibers, through the plug-in, and under DPC++."""
import argparse
import json
import sys
from collections.abc import Iterator
from math import log2
from pathlib import Path

sys.dont_write_bytecode = True
from chart import BAR, FAINT, GRID, INK, LEFT, MEAN, box, page, text, with_mean
from report import ITEM_OVER_DPCPP
from tables import number

WIDTH, TOP, ROW = 760, 100, 26
OCTAVES = range(-3, 8)  # the ticks, as powers of two; longer bars are cut
FIBERS = "#c4622d"


def x_of(ratio: float) -> float:
    octave = min(max(log2(ratio), OCTAVES[0]), OCTAVES[-1])
    return LEFT + 30 + (WIDTH - LEFT - 70) * (octave - OCTAVES[0]) / (OCTAVES[-1] - OCTAVES[0])


def read(file: Path) -> tuple[str, dict[str, float]]:
    """Gives a run's setting and its ratios."""
    results = json.loads(file.read_text())
    if not (ratios := ITEM_OVER_DPCPP.ratios(results["ms"]["cpu"])):
        sys.exit(f"{file} has no times of the item form and of DPC++")
    return results["setting"], with_mean(ratios)


def draw(fibers: dict[str, float], widened: dict[str, float]) -> Iterator[str]:
    rows = [name for name in widened if name in fibers]
    bottom = TOP + ROW * len(rows)
    for ratio, label, colour in ((1 / 4, "With the plug-in", BAR), (1, "DPC++", INK), (8, "On fibers", FIBERS)):
        yield text(x_of(ratio), TOP - 14, label, "middle", 13, colour, bold=True)
    for k in OCTAVES:
        yield box(x_of(2 ** k) - 0.5, TOP, 1, bottom - TOP, GRID if k else INK)
        yield text(x_of(2 ** k), bottom + 14, f"1/{2 ** -k}" if k < 0 else str(2 ** k), "middle", 10, FAINT)
    yield box(16, bottom - ROW, WIDTH - 32, 1, GRID)
    for i, name in enumerate(rows):
        y = TOP + ROW * i
        yield text(LEFT - 8, y + 17, name, "end", bold=name == MEAN)
        for ratio, colour, top in ((widened[name], BAR, y + 3), (fibers[name], FIBERS, y + 13)):
            start, end = sorted((x_of(1), x_of(ratio)))
            yield box(start, top, end - start, 9, colour)
            x, anchor = (start - 4, "end") if ratio < 1 else (end + 4, "start")
            yield text(x, top + 8, number(ratio), anchor, 10, bold=name == MEAN)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fibers", type=Path, help="the results.json of a build without the plug-in")
    parser.add_argument("widened", type=Path, help="that of a build with it, on the same machine")
    options = parser.parse_args()
    (setting, fibers), (other, widened) = read(options.fibers), read(options.widened)
    setting = f"{setting} for fibers, and {other.split('; ')[-1]} for the plug-in"
    title = "Kernels with barriers on a CPU: heddle's time over DPC++'s; lower is faster"
    print(page(WIDTH, TOP + ROW * len(widened) + 30, title, setting, draw(fibers, widened)), end="")


if __name__ == "__main__":
    main()
