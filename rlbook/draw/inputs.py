"""Whatever people hand to a drawing, as arrays of floats, or a message that says what is wrong."""

from collections.abc import Iterator, Set, ValuesView
from typing import Any

import numpy as np

from rlbook import checks
from rlbook.tables import Floats


def listed(given: Any) -> Any:
    """numpy takes a generator, a set or a dictionary's values only as a list."""
    if hasattr(given, "returns"):  # a live run is an iterator too, and learns for ever
        return given
    return list(given) if isinstance(given, Iterator | Set | ValuesView) else given


def numbers(name: str, given: Any, wanted: str = "a list of numbers") -> Floats:
    """A copy as floats. NaN or None stands for a missing number.

    >>> numbers("y", (n * n for n in range(3))).tolist()
    [0.0, 1.0, 4.0]
    """
    try:
        array = np.array(listed(given), float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be {wanted}, not {given!r:.60}") from None
    if np.isinf(array).any():
        raise ValueError(f"{name} holds an infinite number; NaN leaves a gap")
    return array


def one_number(name: str, given: Any) -> float:
    return checks.finite(name, given[()] if isinstance(given, np.ndarray) else given)


def span(name: str, given: Any, log: bool = False) -> None:
    """Check the two ends of an axis, if they are given."""
    if given is not None:
        wanted = "(low, high), finite, and above 0 on a log axis"
        ends = numbers(name, given, wanted)
        if ends.shape != (2,) or not (0 if log else -np.inf) < ends[0] < ends[1]:
            raise ValueError(f"{name} must be {wanted}, not {given}")
