"""Draws a chart as SVG text that stretches to any width: quick, and without matplotlib.

The element's padding is the chart's margins, so percentages run along the axes. Strokes and
lettering keep their size.
"""

from html import escape
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from rlbook.draw.chart_layout import Layout
from rlbook.draw.series import Series
from rlbook.draw.strokes import wobbly
from rlbook.draw.style import FONT, HALO, SMALLEST, paint
from rlbook.tables import Floats, Ints

UNITS = 2000  # along each axis: fine enough for whole numbers, which are short and quick to write


def svg(layout: Layout) -> str:
    x, y, (width, height) = layout.x, layout.y, layout.area

    def text(words: str, along: float, down: float, colour: str, more: str = "") -> str:
        place = f'x="{along:.1%}" y="{down + 0.36 * SMALLEST:.1f}"'
        return f'<text {place} fill="{paint(colour)}"{more}>{escape(words)}</text>' * bool(words)

    def stretched(box: str, parts: list[str], more: str = "") -> str:
        return f'<svg viewBox="0 0 {box}" preserveAspectRatio="none"{more}>{"".join(parts)}</svg>'

    places = x.share([value for value, _ in x.ticks]).tolist()
    levels = (height * (1 - y.share([value for value, _ in y.ticks]))).tolist()
    rules = _stroke("".join(f"M0 {level:.1f}h{width}" for level in levels), "rule", 0.7)
    ticks = _stroke("".join(f"M{width * at:.1f} {height}v5" for at in places), "pencil", 1.2)
    spines = wobbly((0, -4), (0, height + 3)) + wobbly((-3, height), (width + 4, height))
    marks = [_series(each, layout) for each in layout.series]
    for line in layout.references:
        ends = (
            (x.share([line.at] * 2), [0, 1])
            if line.axis == "x"
            else ([0, 1], y.share([line.at] * 2))
        )
        marks.append(_stroke(_outline(*ends), line.colour, 1.3, ' stroke-dasharray="4 6"'))

    top, _, _, left = layout.margins
    parts = [
        stretched(
            f"{width} {height}", [rules, ticks, _stroke(spines, "ink", 1.3)], ' overflow="visible"'
        ),
        stretched(f"{UNITS} {UNITS}", marks),
        text(y.label, 0, 10 - top, "ink", f' dx="{1 - left}" text-anchor="start" font-size="13"'),
        text(x.label, 0.5, height + 36, "ink", f' dx="{layout.x_label_shift:.0f}" font-size="13"'),
    ]
    for label in layout.labels:
        if label.leader:
            shift, start, end = label.leader
            leader = f"M{shift} {height * (1 - start):.1f}L0 {height * (1 - end):.1f}"
            stroke = _stroke(leader, label.colour, 0.7)
            parts.append(f'<svg x="{label.x:.1%}" overflow="visible">{stroke}</svg>')
        more = f' dx="{label.shift}" style="{HALO}"'
        parts.append(text(label.text, label.x, height * (1 - label.y), label.colour, more))
    for (_, words), level in zip(y.ticks, levels, strict=True):
        parts.append(text(words, 0, level, "pencil", ' dx="-8" text-anchor="end"'))
    for (_, words), along in zip(x.ticks, places, strict=True):
        parts.append(text(words, along, height + 16, "pencil"))
    padding = " ".join(f"{margin}px" for margin in layout.margins)
    return (
        f'<svg class="chart" role="img" aria-label="{escape(layout.description)}"'
        f' style="box-sizing:border-box;width:100%;height:{layout.height}px;padding:{padding};'
        f'overflow:visible;font-family:{FONT}" font-size="{SMALLEST}" text-anchor="middle"'
        f' fill="none" stroke-linecap="round" stroke-linejoin="round">{"".join(parts)}</svg>'
    )


def _series(series: Series, layout: Layout) -> str:
    x, y, colour = layout.x.share(series.x), layout.y.share(series.y), series.colour
    wash = f' fill="{paint(colour)}" fill-opacity='
    if series.kind == "bars":
        shown = series.y != 0
        sides = np.array([-0.5, -0.5, 0.5, 0.5, -0.5, np.nan]) * series.bar_width
        across = layout.x.share(np.add.outer(series.x[shown], sides))
        up = layout.y.share(np.outer(series.y[shown], [0, 1, 1, 0, 0, 0]))
        return _stroke(_outline(across, up), colour, 1.1, wash + '".3"')
    drawn = ""
    if series.band:
        low, high = map(layout.y.share, series.band)
        around = (
            _outline(np.append(x[part], x[part][::-1]), np.append(low[part], high[part][::-1]))
            for part in _unbroken(x + low)
        )
        drawn += f'<path d="{"".join(around)}"{wash}".15"/>'
    if series.kind != "dots":
        dashes = ' stroke-dasharray="6 6"' * (series.kind == "dashed")
        drawn += _stroke(_outline(x, y), colour, 2, dashes)
    if (dotted := series.dotted).any():  # a dot is a stroke of no length, with round ends
        dots = "".join(f"M{a} {b}h0" for a, b in _points(x[dotted], y[dotted]).tolist())
        drawn += _stroke(dots, colour, series.dot_size)
    return drawn


def _stroke(outline: str, colour: str, width: float, more: str = "") -> str:
    pen = f'stroke="{paint(colour)}" stroke-width="{width}" vector-effect="non-scaling-stroke"'
    return f'<path d="{outline}" {pen}{more}/>'


def _outline(across: ArrayLike, up: ArrayLike) -> str:
    """A path through points given as shares of the axes. The pen lifts at NaN."""
    x, y, outline = np.ravel(across), np.ravel(up), ""
    for part in _unbroken(x + y):
        points = _points(x[part], y[part])
        steps = " ".join(map(str, (points[1:] - points[:-1]).ravel().tolist()))
        outline += f"M{points[0, 0]} {points[0, 1]}l{steps or '0 0'}"
    return outline


def _unbroken(values: Floats) -> list[slice]:
    """The stretches that hold no NaN."""
    gaps = [-1, *np.flatnonzero(np.isnan(values)).tolist(), len(values)]
    return [slice(a + 1, b) for a, b in pairwise(gaps) if b > a + 1]


def _points(x: Floats, y: Floats) -> Ints:
    """Points in whole units. Those very far off the chart come nearer, for the browser's sake."""
    points: Ints = (UNITS * np.array([x, 1 - y]).T.clip(-500, 500)).round().astype(np.intp)
    return points
