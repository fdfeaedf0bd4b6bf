"""Draws ratios as an SVG chart: panels of bars that grow from 1 on a logarithmic scale."""
from collections.abc import Iterable, Iterator
from html import escape
from math import log2
from statistics import geometric_mean
from typing import NamedTuple

from tables import number


class Panel(NamedTuple):
    title: str
    bars: dict[str, float]  # each row's ratio


MEAN = "Geometric mean"
LEFT, PANEL, ROW = 125, 205, 20
LOWEST, HIGHEST = 1 / 4, 2.5  # longer bars are cut
INK, FAINT, GRID, BAR = "#1f2328", "#656d76", "#e6e8eb", "#2f6fb3"


def with_mean(ratios: dict[str, float]) -> dict[str, float]:
    return {**ratios, MEAN: geometric_mean(ratios.values())}


def text(x: float, y: int, words: str, anchor: str = "start", size: int = 12, fill: str = INK,
         bold: bool = False) -> str:
    return (f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}" font-size="{size}" fill="{fill}" '
            f'font-weight="{"bold" if bold else "normal"}">{escape(words)}</text>')


def box(x: float, y: int, width: float, height: int, fill: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{fill}"/>'


def page(width: int, height: int, title: str, setting: str, parts: Iterable[str]) -> str:
    return "\n".join([
        (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
         'font-family="Helvetica, Arial, sans-serif">'),
        box(0, 0, width, height, "#ffffff"),
        text(16, 28, title, size=16, bold=True),
        text(16, 48, setting, fill=FAINT),
        *parts, "</svg>\n"])


def draw_panel(panel: Panel, rows: list[str], left: int, top: int) -> Iterator[str]:
    def x_of(ratio: float) -> float:
        return left + 8 + (PANEL - 48) * log2(min(max(ratio, LOWEST), HIGHEST) / LOWEST) / log2(HIGHEST / LOWEST)

    height = ROW * len(rows)
    yield text(left + PANEL / 2, top - 24, panel.title, "middle", bold=True)
    for tick, label in ((1 / 4, "1/4"), (1 / 2, "1/2"), (1, "1"), (2, "2")):
        yield box(x_of(tick) - 0.5, top, 1, height, FAINT if tick == 1 else GRID)
        yield text(x_of(tick), top + height + 14, label, "middle", 10, FAINT)
    for name, ratio in with_mean(panel.bars).items():
        y = top + ROW * rows.index(name)
        start, end = sorted((x_of(1), x_of(ratio)))
        yield box(start, y + 4, max(end - start, 1.5), ROW - 8, BAR)
        yield text(end + 5, y + 14, number(ratio), size=11, bold=name == MEAN)


def draw(setting: str, devices: Iterable[list[Panel]]) -> str:
    """`devices` holds a list of panels for each band of the chart."""
    bands = [panels for panels in devices if panels]
    parts, top, width = [], 110, LEFT + max([3, *map(len, bands)]) * PANEL + 16
    for panels in bands:
        rows = [*dict.fromkeys(name for panel in panels for name in panel.bars), MEAN]
        parts += [text(LEFT - 8, top + ROW * i + 14, name, "end", bold=name == MEAN) for i, name in enumerate(rows)]
        parts.append(box(16, top + ROW * (len(rows) - 1), LEFT - 32 + PANEL * len(panels), 1, GRID))
        for i, panel in enumerate(panels):
            parts += draw_panel(panel, rows, LEFT + PANEL * i, top)
        top += ROW * len(rows) + 80
    return page(width, top - 50, "heddle's time over the peer's: lower is faster", setting, parts)
