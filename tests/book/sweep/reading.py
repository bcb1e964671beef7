"""Read a frame as a reader does: its numbers, its tables, and what is drawn on its grids."""

import re
from numbers import Real
from xml.etree import ElementTree

import numpy as np

from _runtime.lab.frame import AREAS, part_html
from rlbook.draw import Chart
from rlbook.draw.grid_ground import MARGIN
from rlbook.io.maps import MOVES

NUMBER = r"(?<![\w.])[−+-]?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:e[−+-]?\d+)?%?"


def numbers_in(text):
    return re.findall(NUMBER, text)


def as_number(text):
    return float(text.replace("−", "-").replace(",", "").removesuffix("%"))


def shows(text, figure):
    """Whether the text is this figure. A number may be rounded, but below 10 not to a whole one."""
    if isinstance(figure, bool):
        return text == ("yes" if figure else "no")
    if not isinstance(figure, Real):
        return text == str(figure)
    if not re.fullmatch(NUMBER, text):
        return False
    percent, decimals = text.endswith("%"), len(re.search(r"(?:\.(\d+)|$)", text)[1] or "")
    figure *= 100 if percent else 1
    places = max(decimals, abs(figure) < 9.95 and not percent)
    places -= int(text.replace("−", "-").partition("e")[2] or 0)
    return abs(as_number(text) - figure) <= 0.5001 * 10**-places + 1e-6 * abs(figure)


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def coordinates(outline):
    return np.array(re.findall(r"-?[\d.]+", outline), float).reshape(-1, 2)


class Page:
    """A frame's parts, parsed."""

    def __init__(self, frame):
        parts = [part for area in AREAS for part in getattr(frame, area)]
        self.charts = [part for part in parts if isinstance(part, Chart)]
        markup = "".join(part_html(part) for part in parts if not isinstance(part, Chart))
        markup = re.sub(' xmlns="[^"]*"', "", markup).replace("<br>", " ")
        self.root = ElementTree.fromstring(f"<frame>{markup}</frame>")
        self.pictures = self.root.findall("svg")
        self.grids = [Grid(svg) for svg in self.pictures if "A grid of" in svg.get("aria-label")]
        self.readout = dict(self.pairs("lab-readout"))
        self.working = list(self.pairs("lab-working"))
        self.tables = [
            [[words(cell) for cell in row] for row in table.iterfind("tbody/tr")]
            for table in self.root.iter("table")
        ]

    def pairs(self, kind):
        return (
            map(words, item) if kind == "lab-readout" else tuple(map(words, item))
            for item in self.root.iterfind(f"dl[@class='{kind}']/div")
        )

    def writes(self, *figures, picture=0):
        """Whether each of the figures is written in a picture."""
        texts = [words(text) for text in self.pictures[picture].iter("text")]
        texts += numbers_in(" ".join(texts))
        return all(any(shows(text, figure) for text in texts) for figure in figures)


class Grid:
    """What a grid's drawing shows, worked out from where things are on the paper."""

    def __init__(self, svg):
        self.svg = svg
        self.shape = tuple(map(int, numbers_in(svg.get("aria-label"))[:2]))
        self.side = (coordinates(svg.find("path").get("d"))[3, 0] - MARGIN) / self.shape[1]

    def square(self, point):
        return tuple(int((at - MARGIN) // self.side) for at in point[::-1])

    def outlines(self, key):
        return [path.get("d") for path in self.svg.iterfind(f"g[@data-key='{key}']//path")]

    @property
    def creature(self):
        drawn = self.svg.find(".//g[@class='creature']")
        return (
            None if drawn is None else self.square(coordinates(drawn.get("style").split(")")[0])[0])
        )

    @property
    def mark(self):
        outlines = self.outlines("mark")
        return (
            self.square(coordinates(re.match("M[^hl]+", outlines[0])[0])[0] + 1)
            if outlines
            else None
        )

    @property
    def route(self):
        """The squares of the line. It stops short of the last one's middle, so go on to there."""
        if not (outlines := self.outlines("paths")):
            return []
        points = [*coordinates(" ".join(re.findall(r"[MQ](\S+ [\d.]+)", outlines[0])))]
        tip = coordinates(outlines[0])[-1]
        return [self.square(point) for point in [*points, points[-1] + (tip - points[-1]) / 0.7]]

    @property
    def arrows(self):
        """Square -> the moves whose arrowheads are in it."""
        names, found = {step: name for name, step in MOVES.items()}, {}
        for stroke in "".join(self.outlines("arrows")[:1]).split("M")[1:]:
            if len(points := coordinates(stroke)) == 3:
                way = (points[1] - points[::2].mean(axis=0))[::-1]
                step = tuple(np.rint(way / np.hypot(*way)).astype(int).tolist())
                found.setdefault(self.square(points[1]), set()).add(names[step])
        return found

    @property
    def numbers(self):
        """Square -> the numbers written in it: its value, or the notes of its four moves."""
        found = {}
        for text in self.svg.iterfind("g[@data-key='numbers']//text"):
            found.setdefault(self.square([float(text.get(at)) for at in "xy"]), []).append(
                text.text
            )
        return found

    @property
    def kinds(self):
        """Square -> what a screen reader calls it, for those that can be pressed."""
        labels = (g.get("aria-label") for g in self.svg.iterfind("g[@data-key='buttons']/g"))
        return {tuple(map(int, numbers_in(label))): label.split()[-1] for label in labels}
