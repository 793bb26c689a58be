"""Draws a chart of lines or bars as a PNG that reads well at a README's width."""

import io
import math
import re
from dataclasses import dataclass
from pathlib import Path

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from PIL import Image

from .looks import Look
from .query import Key
from .results import Value
from .wording import Wording, is_power_of_two

Panel = dict[Key, dict[Value, float]]  # for each series, y at each x

# GitHub shows about 900 pixels, which makes 10-point text here the size of the text around it.
WIDTH_INCHES, DOTS_PER_INCH = 9, 150
MOST_TICKS = 12  # across the whole width


@dataclass
class Chart:
    title: str
    bars: bool
    x: str
    y: str
    x_scale: str  # "log", "linear", or "" to suit the values
    y_scale: str
    positions: list[Value]
    series: list[str]
    looks: dict[Key, Look]
    panels: dict[str, Panel]
    wording: Wording


def label_axis(axis: Axis, column: str, wording: Wording) -> None:
    def tick(value: float, _position: int) -> str:
        return re.sub(r"\.0+\b|(\.\d*[1-9])0+\b", r"\1", wording.value(column, float(value)))

    axis.set_label_text(wording.heading(column))
    axis.set_major_formatter(FuncFormatter(tick))
    axis.set_minor_locator(NullLocator())


def mark_x_axis(axes: Axes, chart: Chart, most_ticks: int) -> dict[Value, float]:
    """Gives the place on the axis of each x. Text is spaced evenly."""
    values = [value for value in chart.positions if value != ""]
    numbers = [value for value in values if isinstance(value, float)]
    if len(numbers) < len(values) or not numbers:
        axes.set_xticks(range(len(values)), [chart.wording.value(chart.x, x) for x in values])
        axes.set_xlabel(chart.wording.heading(chart.x))
        return {value: index for index, value in enumerate(values)}
    is_share = chart.wording.format_of(chart.x) == "share"
    scale = chart.x_scale or ("linear" if is_share or min(numbers) <= 0 else "log")
    axes.set_xscale(scale)
    powers = list(filter(is_power_of_two, numbers))
    ticks = numbers if max(numbers) < 100 * min(numbers) else powers
    if scale == "log" and 2 * len(ticks) > len(numbers):
        axes.set_xticks(ticks[:: math.ceil(len(ticks) / most_ticks)])
    label_axis(axes.xaxis, chart.x, chart.wording)
    return {number: number for number in numbers}


def draw_lines(axes: Axes, chart: Chart, panel: Panel, most_ticks: int) -> None:
    places = mark_x_axis(axes, chart, most_ticks)
    for key, points in panel.items():
        look = chart.looks[key]
        # A row without an x, such as a peer in a study of block sizes, holds all along the axis.
        line = dict.fromkeys(places, points[""]) if "" in points else points
        symbol = "" if "" in points else look.symbol
        axes.plot(
            [places[x] for x in line],
            list(line.values()),
            label=chart.wording.key(chart.series, key),
            color=look.colour,
            linestyle=look.dashes,
            linewidth=look.width,
            marker=symbol or ("x" if len(line) == 1 else ""),
            markersize=3 + look.width,
            zorder=look.layer,
        )
    if chart.y == "peer_ratio":
        axes.axhline(1, color="#222222", linewidth=1, zorder=1)
    is_relative = chart.wording.format_of(chart.y) in ("ratio", "share")
    axes.set_yscale(chart.y_scale or ("linear" if is_relative else "log"))
    low, high = axes.get_ylim()
    if axes.get_yscale() == "linear":
        axes.set_ylim(0, high)
    elif high < 300 * low:
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    label_axis(axes.yaxis, chart.y, chart.wording)
    axes.grid(color="#E4E4E4")


def draw_bars(axes: Axes, chart: Chart, panel: Panel) -> None:
    """Bars lie on their sides, which leaves room for long names."""
    present = {x: [key for key in panel if x in panel[key]] for x in chart.positions}
    present = {x: keys for x, keys in present.items() if keys}
    thickness = 0.8 / max(map(len, present.values()))
    for index, (x, keys) in enumerate(present.items()):
        for slot, key in enumerate(keys):
            bar = axes.barh(
                index + (slot - (len(keys) - 1) / 2) * thickness,
                panel[key][x],
                thickness,
                label=chart.wording.key(chart.series, key),
                color=chart.looks[key].colour,
                hatch=chart.looks[key].hatch,
                edgecolor="white",
            )
            axes.bar_label(bar, [chart.wording.value(chart.y, panel[key][x])], padding=3)
    axes.set_yticks(range(len(present)), [chart.wording.value(chart.x, x) for x in present])
    axes.set_ylabel(chart.wording.heading(chart.x))
    axes.invert_yaxis()
    axes.set_xscale(chart.y_scale or "linear")
    axes.margins(x=0.15, y=0.02)
    label_axis(axes.xaxis, chart.y, chart.wording)


def add_legend(figure: Figure, chart: Chart) -> None:
    handles: dict[str, Artist] = {}
    for axes in figure.axes:
        artists, labels = axes.get_legend_handles_labels()
        handles.update(zip(labels, artists, strict=True))
    labels = [chart.wording.key(chart.series, key) for key in chart.looks]
    labels = [label for label in labels if label in handles]
    figure.legend(
        [handles[label] for label in labels],
        labels,
        title=", ".join(map(chart.wording.heading, chart.series)),
        loc="outside right center",
        alignment="left",
        handlelength=3,
        frameon=False,
    )


def draw(chart: Chart, path: Path) -> None:
    columns = 1 if chart.bars else min(len(chart.panels), 2)
    rows = math.ceil(len(chart.panels) / columns)
    if chart.bars:
        bar_count = sum(len(points) for panel in chart.panels.values() for points in panel.values())
        height = 0.9 * rows + 0.27 * bar_count
    else:
        height = 1.3 + 3.2 * rows
    figure = Figure((WIDTH_INCHES, height), DOTS_PER_INCH, layout="constrained")
    for index, (name, panel) in enumerate(chart.panels.items()):
        axes = figure.add_subplot(rows, columns, index + 1, title=name, axisbelow=True)
        axes.spines[["top", "right"]].set_visible(False)
        if chart.bars:
            draw_bars(axes, chart, panel)
        else:
            draw_lines(axes, chart, panel, MOST_TICKS // columns)
    if chart.title:
        figure.suptitle(chart.title)
    if chart.series not in ([], [chart.x]):
        add_legend(figure, chart)

    # A palette keeps the file small, and saving anew drops matplotlib's version from it.
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.open(picture).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(path)
