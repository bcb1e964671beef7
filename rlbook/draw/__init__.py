"""Pictures in the book's hand: diagrams as SVG text, and charts that are data first."""

from rlbook.draw.bandit_arms import arms
from rlbook.draw.chart import Chart
from rlbook.draw.graphs import graph
from rlbook.draw.grids import grid, square
from rlbook.draw.heatmaps import heatmap
from rlbook.draw.pictures import loop, strip
from rlbook.draw.plots import bars, curves, dots, histogram, lines
from rlbook.draw.sketch import Diagram, Sketch
from rlbook.draw.style import number

__all__ = [
    "Chart",
    "Diagram",
    "Sketch",
    "arms",
    "bars",
    "curves",
    "dots",
    "graph",
    "grid",
    "heatmap",
    "histogram",
    "lines",
    "loop",
    "number",
    "square",
    "strip",
]
