"""An axis: its range, and its ticks with their text."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rlbook.tables import Floats


@dataclass
class Axis:
    """The two ends of an axis, and the (value, text) of each tick."""

    low: float
    high: float
    log: bool
    ticks: list[tuple[float, str]]
    label: str = ""

    def share(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        if self.log:
            ratio = np.maximum(values, 1e-300) / self.low
            return np.asarray(np.log(ratio) / math.log(self.high / self.low))
        return np.asarray(np.subtract(values, self.low) / (self.high - self.low))

    def value(self, share: float) -> float:
        """The value that lies this far along."""
        if self.log:
            return self.low * math.pow(self.high / self.low, share)
        return self.low + share * (self.high - self.low)


def fit_axis(
    arrays: list[Floats],
    fixed: tuple[float, float] | None,
    *,
    padding: float,
    most_ticks: int,
    log: bool = False,
    percent: bool = False,
) -> Axis:
    """An axis that holds these values, or has `fixed` ends, with ticks at round numbers.

    >>> fit_axis([np.array([0, 25_000])], None, padding=0, most_ticks=3).ticks
    [(0.0, '0'), (10000.0, '10k'), (20000.0, '20k')]
    """
    values = np.concatenate([*arrays, []])
    values = np.log10(values[values > 0]) if log else values[~np.isnan(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if high - low > 1e-12 * abs(high):
        spare = padding * (high - low)
    else:
        spare = 0.5 if log or not high else max(abs(high) / 10, min(0.5, abs(high)))
    low, high = low - 0.6 * spare, high + spare
    if fixed is not None:
        low, high = map(math.log10 if log else float, fixed)
    power = 10.0 ** math.floor(math.log10((high - low) / most_ticks))
    step = next(power * m for m in (1, 2, 5, 10) if (high - low) / (power * m) <= most_ticks)
    if log or (len(values) and (values == values.round()).all() and high - low > 2):
        step = max(1.0, step)
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    ticks = [step * k for k in range(first, last + 1)]
    if not log:
        return Axis(low, high, log, [(tick, _text(tick, step, percent)) for tick in ticks])
    multiples = (1, 2, 5) if 3 * (high - low) <= most_ticks else (1,)
    powers = range(math.floor(low), math.ceil(high) + 1) if len(multiples) > 1 else ticks
    low, high = 10.0**low, 10.0**high
    ticks = [m * 10.0**p for p in powers for m in multiples]
    marks = [(t, _text(t, t, percent)) for t in ticks if low * 0.999 <= t <= high * 1.001]
    if len(marks) < 2:  # too short a stretch for powers of ten
        even = fit_axis([], (low, high), padding=0, most_ticks=most_ticks, percent=percent)
        marks = even.ticks
    return Axis(low, high, log, marks)


def _text(value: float, step: float, percent: bool) -> str:
    """A tick's number, with as many figures as tell it from a neighbour `step` away."""
    unit = ""
    if percent:
        value, step, unit = 100 * value, 100 * step, "%"
    elif 1e4 <= abs(value) < 1e9 and step >= 100:
        size, unit = (1e6, "M") if abs(value) >= 1e6 else (1e3, "k")
        value, step = value / size, step / size
    figures = max(7, math.ceil(math.log10(abs(value) / step + 1)) + 1)
    return f"{value:.{figures}g}{unit}".replace("e-0", "e-").replace("-", "−")
