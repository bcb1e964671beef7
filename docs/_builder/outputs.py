"""A block's outputs as HTML."""

import json
import re
import sys
import zlib
from html import escape
from typing import Any

from _runtime.blocks import Output

CHART_WIDTHS = {"wide": 640, "narrow": 328}
NUMPY_REPR = re.compile(r"\bnp\.(?:[a-z]+\d+|str_)\(.*?\)|\bnp\.(?:True|False)_")


def output_html(output: Output) -> str:
    if isinstance(output, str):
        if found := NUMPY_REPR.search(output):
            raise ValueError(f"the output holds {found[0]}; format the number, or use .tolist()")
        return f'<pre class="output-text">\n{escape(output.rstrip(), quote=False)}</pre>'
    if not is_drawing(output):
        return f'<div class="output-table">{output._repr_html_()}</div>'
    if callable(getattr(output, "svg", None)):
        drawings = "".join(
            f'<div class="chart-{size}" data-search-exclude>{inline(output.svg(width))}</div>'
            for size, width in CHART_WIDTHS.items()
        )
        return f'<div class="output-chart">{drawings}</div>'
    svg = own_figure(output) if hasattr(output, "savefig") else output._repr_svg_()
    return f'<div class="output-diagram" data-search-exclude>{inline(svg)}</div>'


def data_script(data: object, attributes: str = "") -> str:
    """Data for the page's JavaScript. No text in it can close the tag."""
    text = json.dumps(data, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json"{attributes}>{text}</script>'


def is_drawing(output: Output) -> bool:
    return hasattr(output, "_repr_svg_") or hasattr(output, "savefig")


def own_figure(figure: Any) -> str:
    """A page's own matplotlib figure, in the page's ink."""
    from rlbook.draw.chart_matplotlib import figure_svg

    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)
    return figure_svg(figure, "Chart")


def inline(svg: str) -> str:
    """An SVG fit to stand in a page, where its ids must differ from every other figure's.

    >>> inline('<?xml?><svg><use href="#a"/></svg>')
    '<svg><use href="#svg-a5c63351-a"/></svg>'
    """
    svg = svg[svg.index("<svg") :].strip()
    prefix = f"svg-{zlib.crc32(svg.encode()):x}-"

    def rename(tag: re.Match[str]) -> str:
        return re.sub(r' id="|href="#|url\(#', rf"\g<0>{prefix}", tag[0])

    return re.sub(r"<[^<>]+>", rename, svg) if re.search(r' id="|href="#', svg) else svg
