"""Sorts values or a policy into the rows, columns and slices of a heat map."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from rlbook import checks
from rlbook.draw.by_state import chosen, entries, from_result
from rlbook.draw.inputs import span
from rlbook.tables import Table

MOST_ACROSS, MOST_SLICES = 200, 4
TIE = object()  # stands for several best actions
Cells = dict[tuple[Any, Any], Any]  # by (y, x)


def read_states(given: Any) -> dict[tuple[Any, ...], Any]:
    """Each state's number or action. States that are not tuples, such as "end", have no cell."""
    given = from_result(given, "v")
    if isinstance(given, Table | Mapping):
        checks.within_limit("the states in a heat map", len(given), 1_000_000)
        found = {s: _entry(each) for s, each in entries(given).items() if isinstance(s, tuple)}
        if not found and isinstance(given, Table) and given.columns is not None:
            found = {(y, x): value for y, row in given.items() for x, value in row.items()}
    else:
        array = np.asarray(given, None if isinstance(given, np.ndarray) else object)
        checks.within_limit("the states in a heat map", array.size, 1_000_000)
        found = dict(zip(np.ndindex(array.shape), array.ravel().tolist(), strict=True))
    found = {state: e for state, e in found.items() if len(state) > 1 and e is not None and e == e}
    if len({len(state) for state in found}) != 1:
        raise ValueError(
            "a heat map needs a 2-D array, or entries whose states are pairs or longer tuples of "
            f"one length, not {given!r:.60}"
        )
    return found


def _entry(entry: Any) -> Any:
    if isinstance(entry, list) and all(isinstance(each, Real) for each in entry):
        entry = np.array(entry)  # a row of a Q table
    actions = chosen(entry)
    return TIE if len(actions) > 1 else next(iter(actions), None)


def slices(
    found: dict[tuple[Any, ...], Any],
    pattern: Sequence[Any] | None,
    ranges: Mapping[str, tuple[float, float] | None],
) -> dict[tuple[Any, ...], Cells]:
    """The cells of each slice, by the rest of the state, for the states that fit the pattern."""
    size = len(next(iter(found)))
    parts = ["y", "x", *[...] * (size - 2)] if pattern is None else pattern
    example = ("y", "x", *next(iter(found))[2:])
    parts = list(parts) if isinstance(parts, Sequence) else []
    if len(parts) != size or parts.count("y") != 1 or parts.count("x") != 1:
        raise ValueError(
            f'state needs {size} parts, with one "y" and one "x", as in {example}, not {pattern!r}'
        )
    for place, part in enumerate(parts):
        if part in ("x", "y"):
            span(f"{part}_range", ends := ranges[part])
            if ends is None:
                continue
            if not all(isinstance(state[place], Real) for state in found):
                raise ValueError(f"{part}_range needs states whose {part} is a number")
            kept = {s: entry for s, entry in found.items() if ends[0] <= s[place] <= ends[1]}
        else:
            kept = {s: entry for s, entry in found.items() if part is ... or s[place] == part}
        if not kept:
            known = checks.some(dict.fromkeys(state[place] for state in found))
            asked = ranges[part] if part in ("x", "y") else part
            raise ValueError(f"no state has {asked!r} as part {place + 1}; they have {known}")
        found = kept
    y, x, cut = parts.index("y"), parts.index("x"), dict[tuple[Any, ...], Cells]()
    for state, entry in found.items():
        rest = tuple(each for each, part in zip(state, parts, strict=True) if part is ...)
        cut.setdefault(rest, {})[state[y], state[x]] = entry
    if len(cut) > MOST_SLICES:
        raise ValueError(
            f"these states make {len(cut):,} slices, and there is room for {MOST_SLICES}: "
            f"choose one, as in state={example}"
        )
    return {rest: cut[rest] for rest in _in_order(list(cut))}


def steps_along(name: str, seen: list[Any]) -> list[Any]:
    """The rows or the columns. Whole numbers are evenly spaced, even where some were never seen."""
    steps = _in_order(list(dict.fromkeys(seen)))
    if len(steps) > 2 and all(isinstance(step, Integral) for step in steps):
        even = range(steps[0], steps[-1] + 1, math.gcd(*(step - steps[0] for step in steps)))
        steps = list(even) if len(even) <= min(MOST_ACROSS, 4 * len(steps)) else steps
    checks.within_limit(f"the {name} of a heat map", len(steps), MOST_ACROSS)
    return steps


def _in_order(names: list[Any]) -> list[Any]:
    """Numbers rise. Words stay in the order in which they came."""
    return sorted(names) if np.array(names).dtype.kind in "biuf" else names
