"""Draws a chart with matplotlib: on anyone's axes, or in the book's hand as SVG."""

import io
import re
import warnings
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rlbook.draw.chart_layout import Layout, lay_out
from rlbook.draw.style import COLOURS, FONT, HALO, SMALLEST, paint

if TYPE_CHECKING:
    from rlbook.draw.chart import Chart

THEMED = {code.lower(): paint(name) for name, code in reversed(COLOURS.items())}
THEMED |= {"#000000": paint("ink"), "#ffffff": paint("paper")}


def plot(chart: "Chart", axes: Axes | None) -> Axes:
    """The axes keep their own style and ticks, and go on fitting whatever else is drawn."""
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.subplots(layout="constrained")[1]
    if not isinstance(axes, Axes):
        raise ValueError(
            f"ax must be one matplotlib Axes, as from plt.subplots(), not {axes!r:.60}"
        )
    # The layout's lettering is SMALLEST units high, so measure the axes in those units.
    scale = 72 / axes.figure.dpi * SMALLEST / matplotlib.rcParams["font.size"]
    width, height = (max(100, round(scale * side)) for side in axes.bbox.size)
    layout, empty = lay_out(chart, width + 50, (width, height)), not axes.has_data()
    _draw(layout, axes, COLOURS | {"ink": matplotlib.rcParams["text.color"]})
    if empty or chart.x_range is not None:
        axes.set_xlim(layout.x.low, layout.x.high, auto=chart.x_range is None)
    if empty or chart.y_range is not None:
        axes.set_ylim(layout.y.low, layout.y.high, auto=chart.y_range is None)
    for axis, label in (axes.xaxis, chart.x_label), (axes.yaxis, chart.y_label):
        if label:
            axis.set_label_text(label, parse_math=False)
    if chart.x_names:
        places = [place for place, _ in layout.x.ticks]
        axes.set_xticks(places, [chart.x_names[int(at)] for at in places], parse_math=False)
    if chart.percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return axes


def svg(layout: Layout) -> str:
    """The chart in the book's hand, whatever style the user has set."""
    x, y, (width, height), (top, _, bottom, left) = layout.x, layout.y, layout.area, layout.margins
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"font.size": SMALLEST, "text.parse_math": False})
        figure = Figure((layout.width / 72, layout.height / 72), dpi=72)  # a point is a pixel
        corner = left / layout.width, bottom / layout.height
        axes = figure.add_axes((*corner, width / layout.width, height / layout.height))
        _draw(layout, axes, COLOURS)
        for axis, laid_out in (axes.xaxis, x), (axes.yaxis, y):
            axis.set_ticks([at for at, _ in laid_out.ticks], [text for _, text in laid_out.ticks])
            axis.minorticks_off()
        axes.set(xlim=(x.low, x.high), ylim=(y.low, y.high), axisbelow=True)
        axes.tick_params(colors=COLOURS["pencil"], length=5, width=1.2, pad=5)
        axes.tick_params("y", left=False, pad=3)
        axes.grid(axis="y", color=COLOURS["rule"], linewidth=0.7)
        axes.spines[["top", "right"]].set_visible(False)
        for side in "left", "bottom":
            axes.spines[side].set(color=COLOURS["ink"], linewidth=1.3, capstyle="round")
            axes.spines[side].set_sketch_params(scale=0.8, length=260, randomness=2)
        lettering = {"color": COLOURS["ink"], "size": 13, "va": "baseline"}
        axes.set_xlabel(x.label, lettering)
        axes.set_ylabel(y.label, lettering, rotation=0, ha="left")
        axes.xaxis.set_label_coords(0.5 + layout.x_label_shift / width, -40.5 / height)
        axes.yaxis.set_label_coords((1 - left) / width, 1 + (top - 14.5) / height)
        axes.set_title("", y=1)  # or matplotlib measures every label to find a place for it
        return figure_svg(figure, layout.description, handwritten=True)


def _draw(layout: Layout, axes: Axes, colours: dict[str, str]) -> None:
    x, y = layout.x, layout.y
    if x.log:
        axes.set_xscale("log")
    if y.log:
        axes.set_yscale("log")
    axes.update_datalim([(x.low, y.low), (x.high, y.high)])
    for series in layout.series:
        colour = colours[series.colour]
        if series.band:
            axes.fill_between(series.x, *series.band, color=colour, alpha=0.15, linewidth=0)
        if series.kind == "bars":
            axes.bar(
                series.x,
                series.y,
                series.bar_width,
                label=series.label,
                facecolor=(colour, 0.3),
                edgecolor=colour,
                linewidth=1.1 * (series.y != 0),
            )
            continue
        style = {"line": "-", "dashed": "--", "dots": "none"}[series.kind]
        (line,) = axes.plot(series.x, series.y, label=series.label, color=colour, linestyle=style)
        line.set(linewidth=2, solid_capstyle="round")
        if (dotted := series.dotted).any():
            line.set(marker="o", markevery=dotted, markersize=series.dot_size, markeredgewidth=0)
    for mark in layout.references:
        draw = axes.axvline if mark.axis == "x" else axes.axhline
        draw(mark.at, label=mark.label, color=colours[mark.colour], linewidth=1.3, dashes=(4, 4))
    for label in layout.labels:
        colour, width = colours[label.colour], layout.area[0]
        place = x.value(label.x + label.shift / width), y.value(label.y)
        centred = {"ha": "center", "va": "center_baseline"}
        axes.text(*place, label.text, centred, color=colour, parse_math=False, gid="label")
        if label.leader:
            shift, start, end = label.leader
            edge = x.value(label.x + shift / width), y.value(start)
            pen = {"arrowstyle": "-", "color": colour, "lw": 0.7, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", (x.value(label.x), y.value(end)), edge, arrowprops=pen)


def figure_svg(figure: Figure, description: str, *, handwritten: bool = False) -> str:
    """Any figure as an `<svg>` fit for a page: light, repeatable, and in the page's colours.

    A `handwritten` one was laid out for the book's font, and in pixels.
    """
    file, crop = io.StringIO(), None if handwritten else "tight"
    settings = matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "rlbook"})
    with settings, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer's fonts draw the text
        figure.savefig(file, format="svg", transparent=True, bbox_inches=crop)
    root = ElementTree.fromstring(file.getvalue())
    if handwritten:
        root.set("width", root.attrib["width"].removesuffix("pt"))
        for text in root.iterfind(".//{*}text"):
            text.set("style", re.sub(r"font-family:[^;]*;?", "", text.attrib["style"]))
        for text in root.iterfind(".//*[@id='label']/{*}text"):
            text.attrib["style"] += f";{HALO}"
    for element in root.iter():
        _tidy(element)
    root.attrib = {
        "xmlns": "http://www.w3.org/2000/svg",
        "class": "chart",
        "role": "img",
        "aria-label": description,
        "viewBox": root.attrib["viewBox"],
        "width": root.attrib["width"],
        "style": f"max-width:100%;font-family:{FONT};fill:{paint('ink')};stroke-linejoin:round",
    }
    return ElementTree.tostring(root, encoding="unicode")


def _tidy(element: ElementTree.Element) -> None:
    """Round to a tenth of a pixel, and turn the book's colours into the theme's variables."""
    # matplotlib's style sheet would apply to the whole page, and its groups' ids would repeat.
    element[:] = [child for child in element if not child.tag.endswith(("}style", "}metadata"))]
    element.tag, element.tail = element.tag.rpartition("}")[2], None
    element.attrib = {name.rpartition("}")[2]: value for name, value in element.items()}
    if element.tag == "g":
        element.attrib.pop("id", None)
    if element.tag not in ("text", "tspan"):
        element.text = None
    for name, value in element.items():
        if name in ("d", "x", "y") or value.startswith("rotate"):
            rounded = re.sub(r"\d+\.\d{3,}", lambda found: f"{float(found[0]):.1f}", value)
            element.set(name, re.sub(r"\s*([MLCQz])\s+", r"\1", rounded).strip())
        elif name == "style":
            element.set(name, re.sub(r"#\w{6}\b", lambda code: THEMED.get(code[0], code[0]), value))
