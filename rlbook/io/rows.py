"""Worlds from rows of (state, action, next state, probability, reward[, done[, noise]])."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from rlbook.checks import between, finite
from rlbook.io.listing import MOST_OUTCOMES, Listing, check_size
from rlbook.tables import Floats, Ints, Labels

Row = Sequence[Any]


def read_rows(
    rows: Iterable[Row],
    noise: float = 0,
    states: Labels | None = None,
    actions: Labels | None = None,
) -> Listing:
    """List the outcomes in `rows`. `noise` goes to each row that has none of its own."""
    defaults = (False, between("noise", noise, 0))
    if isinstance(rows, Sequence):
        check_size(len(rows))
    whole = []
    for number, row in enumerate(islice(rows, MOST_OUTCOMES + 1), 1):
        if not isinstance(row, tuple | list | np.ndarray) or not 5 <= len(row) <= 7:
            raise ValueError(
                f"row {number} is {row!r}, but a row is "
                "(state, action, next state, probability, reward[, done[, noise]])"
            )
        whole.append((*row, *defaults[len(row) - 5 :]))
    state, action, next_state, probability, reward, done, noises = (
        [row[column] for row in whole] for column in range(7)
    )
    for number, flag in enumerate(done, 1):
        if flag not in (True, False):
            raise ValueError(f"row {number}: done must be True or False, not {flag!r}")
    return Listing(
        *number_labels(state, action, next_state, states, actions),
        probability=_numbers("probability", probability),
        reward=_numbers("reward", reward),
        done=np.array(done, bool),
        noise=_numbers("noise", noises),
    )


def number_labels(
    state: Row,
    action: Row,
    next_state: Row,
    states: Labels | None = None,
    actions: Labels | None = None,
) -> tuple[Labels, Labels, Ints, Ints, Ints]:
    """The states and actions in order of appearance, and the three columns as positions."""
    if states is None:
        states = _distinct(chain(state, next_state), "state")
    if actions is None:
        actions = _distinct(action, "action")
    here, there = np.split(_positions([*state, *next_state], states), [len(state)])
    return states, actions, here, _positions(action, actions), there


def _distinct(names: Iterable[Any], kind: str) -> Labels:
    try:
        distinct = dict.fromkeys(names)
    except TypeError as error:
        raise ValueError(f"each {kind} must be text, a number or a tuple ({error})") from None
    if any(name != name for name in distinct):
        raise ValueError(f"NaN cannot name any {kind}: is a cell empty?")
    return Labels(
        (name.item() if isinstance(name, np.generic) else name for name in distinct), kind
    )


def _positions(names: Row, labels: Labels) -> Ints:
    position = {name: i for i, name in enumerate(labels)}
    try:
        return np.fromiter(map(position.__getitem__, names), np.intp, len(names))
    except (KeyError, TypeError):
        return np.array([labels.index(name) for name in names])  # this names the unknown one


def _numbers(name: str, values: Row) -> Floats:
    for number, value in enumerate(values, 1):
        if not isinstance(value, float | int):  # `Listing` checks these, by state and action
            finite(f"row {number}: the {name}", value)
    return np.array(values, float)
