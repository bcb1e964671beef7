"""Draws a chart's data: matplotlib for the marks, and the sketching kit for axes and lettering."""

import io
import re
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rlbook.draw.chart_layout import Axis
from rlbook.draw.sketch import Sketch
from rlbook.draw.strokes import xy
from rlbook.draw.style import COLOURS, SMALLEST, paint, text_width
from rlbook.tables import Floats

# matplotlib knows no CSS variables, so each colour travels through it as a stand-in.
STAND_INS = {name: f"#abcd{index:02x}" for index, name in enumerate(COLOURS)}


def render(data: dict[str, Any]) -> str:
    """The `<svg>` element for what `Chart.data` gives."""
    x, y = Axis(**data["x"]), Axis(**data["y"])
    top, right, bottom, left = data["margins"]
    width, height = data["width"] - left - right, data["height"] - top - bottom
    floor = top + height
    names = ", ".join(label["text"] for label in data["labels"])
    description = f"Chart of {y.label or 'values'} by {x.label or 'position'}. {names}".strip()
    sketch = Sketch(data["width"], data["height"], description, zoom=1)

    for value, text in y.ticks:
        level = floor - height * float(y.share(np.array(value)))
        sketch.path(f"M{left} {level:.1f}h{width}", "rule", 0.7)
        sketch.text(left - 8, level, text, colour="pencil", size=SMALLEST, anchor="end")
    for value, text in x.ticks:
        place = left + width * float(x.share(np.array(value)))
        sketch.path(f"M{place:.1f} {floor}v5", "pencil", 1.2)
        sketch.text(place, floor + 16, text, colour="pencil", size=SMALLEST)
    sketch.add(  # an inner <svg> clips what it holds
        f'<svg x="{left}" y="{top}" width="{width}" height="{height}">'
        f"{_marks(data, width, height)}</svg>"
    )
    sketch.line((left, top - 4), (left, floor + 3), width=1.3)
    sketch.line((left - 3, floor), (left + width + 4, floor), width=1.3)
    sketch.text(1, 10, y.label, anchor="start")
    middle = min(left + width / 2, data["width"] - text_width(x.label, 13) / 2)
    sketch.text(middle, floor + 36, x.label)
    for label in data["labels"]:
        hook = left + width * label["x"]
        if label["leader"]:
            shift, start, end = label["leader"]
            ends = xy(hook + shift, floor - height * start), xy(hook, floor - height * end)
            sketch.path("M{}L{}".format(*ends), label["colour"], 0.7)
        spot = hook + label["shift"], floor - height * label["y"]
        sketch.text(*spot, label["text"], colour=label["colour"], size=SMALLEST, halo=True)
    return sketch.svg.replace('class="diagram"', 'class="chart"', 1)


def _marks(data: dict[str, Any], width: int, height: int) -> str:
    figure = Figure(figsize=(width / 72, height / 72), frameon=False)  # a point is then a pixel
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    x, y = data["x"], data["y"]
    axes.set(xscale="log" if x["log"] else "linear", yscale="log" if y["log"] else "linear")
    axes.set(xlim=(x["low"], x["high"]), ylim=(y["low"], y["high"]))
    for series in data["series"]:
        _draw_series(axes, series)
    for line in data["references"]:
        draw = axes.axvline if line["axis"] == "x" else axes.axhline
        draw(line["at"], color=STAND_INS[line["colour"]], linewidth=1.3, dashes=(4, 4))
    file = io.StringIO()
    figure.savefig(file, format="svg")
    return _inline(file.getvalue())


def _draw_series(axes: Axes, series: dict[str, Any]) -> None:
    x, y = np.array(series["x"], dtype=float), np.array(series["y"], dtype=float)
    colour = STAND_INS[series["colour"]]
    if series["band"]:
        low, high = np.array(series["band"], dtype=float)
        known = ~np.isnan(x + high)
        low = np.nan_to_num(low, nan=axes.get_ylim()[0])  # on a log axis it may fall off the foot
        around = np.r_[x[known], x[known][::-1]], np.r_[low[known], high[known][::-1]]
        axes.fill(*around, color=colour, alpha=0.15, linewidth=0)
    if series["kind"] == "bars":  # all in one outline, which is far quicker than a shape for each
        shown = np.nan_to_num(y) != 0
        across = np.add.outer(x[shown], np.array([-1, -1, 1, 1, -1]) * series["bar_width"] / 2)
        up = np.outer(y[shown], [0, 1, 1, 0, 0])
        axes.fill(across.ravel(), up.ravel(), color=colour, alpha=0.3, linewidth=0)
        axes.plot(*_strokes(across, up), color=colour, linewidth=1.1)
    elif series["kind"] == "dots" or len(x) == 1:  # a stroke of no length, with round ends
        edges = _strokes(np.c_[x, x], np.c_[y, y])
        size = 7 if len(x) < 60 else 4
        (dots,) = axes.plot(*edges, color=colour, linewidth=size, solid_capstyle="round")
        dots.get_path().should_simplify = False
    else:
        style = "--" if series["kind"] == "dashed" else "-"
        axes.plot(x, y, style, color=colour, linewidth=2, solid_capstyle="round")


def _strokes(x: Floats, y: Floats) -> list[Floats]:
    """Rows of points as one line, with the pen lifted after each row."""
    return [np.c_[rows, np.full(len(rows), np.nan)].ravel() for rows in (x, y)]


def _inline(svg: str) -> str:
    """Only the paths of matplotlib's file, rounded and themed: no ids, styles or metadata."""
    paths = re.findall(r'<path d="([^"]*)"[^>]*?style="([^"]*)"', svg)
    markup = "".join(f'<path d="{outline}" style="{style}"/>' for outline, style in paths)
    markup = re.sub(r"\d+\.\d{3,}", lambda found: f"{round(float(found[0]), 1):g}", markup)
    markup = re.sub(r"\s*([MLz])\s+", r"\1", markup)
    for name, stand_in in STAND_INS.items():
        markup = markup.replace(stand_in, paint(name))
    return markup
