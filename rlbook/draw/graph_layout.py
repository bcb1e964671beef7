"""Finds room for a graph's arrows and labels, by trying a few places for each in turn."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rlbook.draw.strokes import Point, beside
from rlbook.tables import Floats

Box = tuple[float, float, float, float]  # the middle, and half the width and height
Curve = tuple[Point, Point, Point]  # start, control point, end
STEPS = np.linspace(0, 1, 81)


class Crowded(Exception):
    """There is no clear place for something."""


def along(curve: Curve, shares: Floats) -> Floats:
    """Points on a curve, from its start at 0 to its end at 1."""
    t = shares[:, None]
    start, control, end = np.array(curve)
    points: Floats = (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
    return points


def inside(points: Floats, box: Box, margin: float) -> NDArray[np.bool_]:
    """Which points lie within `margin` of a box with well-rounded ends."""
    x, y, half_width, half_height = box
    radius = min(half_width, half_height)
    beyond = np.maximum(abs(points - (x, y)) - (half_width - radius, half_height - radius), 0)
    found: NDArray[np.bool_] = np.hypot(*beyond.T) < radius + margin
    return found


@dataclass
class Paper:
    """What has been placed so far, on a strip of paper from x = 0 to `width`."""

    width: float
    nodes: list[Box]
    labels: list[Box] = field(default_factory=list)
    curves: dict[Curve, Floats] = field(default_factory=dict)

    def ink(self, without: Curve | None = None) -> Floats:
        """Points along all the curves, or all but one."""
        kept = [points for curve, points in self.curves.items() if curve != without]
        return np.concatenate([np.empty((0, 2)), *kept])

    def route(self, source: Box, target: Box, bends: list[float]) -> Curve:
        """The clearest curve from one node to another. Earlier bends are preferred."""
        options, ink = [], self.ink()
        for rank, bend in enumerate(bends):
            start, end = source[:2], target[:2]
            whole = start, beside(start, end, 2 * bend), end
            points = along(whole, STEPS)
            free = STEPS[~inside(points, source, 1) & ~inside(points, target, 3)]
            if len(free) < 8:
                continue
            curve = _part(whole, free[0], free[-1])
            points = along(curve, STEPS[::2])
            others = [node for node in self.nodes if node not in (source, target)]
            if any(inside(points, box, 4).any() for box in others + self.labels):
                continue
            if points[:, 0].min() < 2 or points[:, 0].max() > self.width - 2:
                continue
            near = np.hypot(*(points[:, None] - ink).T).min(axis=0, initial=99) < 8
            options.append((rank + 0.6 * near[4:-8].sum() + 1.5 * near[-1], curve))
            if min(options)[0] <= rank + 1:  # no later bend can do better
                break
        if not options:
            raise Crowded
        curve = min(options)[1]
        self.curves[curve] = along(curve, STEPS[::2])
        return curve

    def label(self, curve: Curve, half_width: float, half_height: float, *, upon: bool) -> Point:
        """A clear place near the middle of a curve: `upon` it if possible, or else beside it."""
        best = 0.4 if upon else 0.5
        shares = np.array(sorted(STEPS[8:-8:3], key=lambda share: abs(share - best)))
        points = along(curve, shares)
        heading = along(curve, shares + 0.01) - points
        normal = heading[:, ::-1] * (1, -1) / np.hypot(*heading.T)[:, None]
        outwards = 1 if normal[0] @ np.subtract(curve[1], beside(curve[0], curve[2])) > 0 else -1
        reach = abs(normal) @ (half_width, half_height) + 2
        spots = np.concatenate(
            [points + side * normal * reach[:, None] for side in (outwards, -outwards)]
        )
        if upon:
            ends = np.minimum(*(np.hypot(*(points - end).T) for end in (curve[0], curve[2])))
            spots = np.concatenate([points[ends > 22], spots])
        return self.claim(spots, half_width, half_height, own=curve)

    def claim(
        self, spots: Floats, half_width: float, half_height: float, own: Curve | None = None
    ) -> Point:
        """Take an early spot that is clear of everything, and not close to another's arrow."""
        size = half_width, half_height
        boxes = np.array(self.nodes + self.labels)
        clear = (abs(spots[:, None] - boxes[:, :2]) >= boxes[:, 2:] + size).any(axis=2).all(axis=1)
        clear &= (spots[:, 0] >= half_width) & (spots[:, 0] <= self.width - half_width)
        theirs = self.ink(without=own)
        gap = (abs(spots[:, None] - theirs) - size).max(axis=2).min(axis=1, initial=7)
        clear &= gap > 0
        if not clear.any():
            raise Crowded
        x, y = spots[np.where(clear, np.arange(len(spots)) - 5 * gap, np.inf).argmin()].tolist()
        self.labels.append((x, y, *size))
        return x, y

    def extent(self) -> tuple[float, float]:
        """The top and the foot of everything."""
        edges = [y + side * half for _, y, _, half in self.nodes + self.labels for side in (-1, 1)]
        heights = [*edges, *self.ink()[:, 1].tolist()]
        return min(heights), max(heights)


def _part(curve: Curve, first: float, last: float) -> Curve:
    """The stretch of a curve between two shares of its length."""
    start, control, end = curve

    def blend(a: float, b: float) -> Point:
        return beside(beside(start, control, along=a), beside(control, end, along=a), along=b)

    first, last = float(first), float(last)
    return blend(first, first), blend(first, last), blend(last, last)
