"""Worlds from rows of (state, action, next state, probability, reward[, done[, noise]])."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import count, islice
from typing import Any

import numpy as np

from rlbook.checks import between, finite, within_limit
from rlbook.io.listing import Listing
from rlbook.tables import Floats, Ints, Labels

Row = Sequence[Any]
Columns = Sequence[Any]  # the seven columns of a batch of rows

MOST_ROWS, MOST_NAMES = 15_000_000, 4_000_000  # a world within both is read in 4 GB
BATCH = 500  # rows; so few that they are gone before the garbage collector looks at them
ROW = "(state, action, next state, probability, reward[, done[, noise]])"


def check_rows(rows: int) -> None:
    """Refuse more rows than would fit in memory."""
    within_limit("the number of rows", rows, MOST_ROWS)


def read_rows(
    rows: Iterable[Row],
    noise: float = 0,
    states: Labels | None = None,
    actions: Labels | None = None,
) -> Listing:
    """List the outcomes in `rows`. `noise` goes to each row that has none of its own."""
    if not isinstance(rows, Iterable):
        raise ValueError(f"expected a list of rows, each {ROW}, not {rows!r:.60}")
    if isinstance(rows, Sized):
        check_rows(len(rows))
    return list_columns(_batches(iter(rows), between("noise", noise, 0)), states, actions)


def list_columns(
    batches: Iterable[Columns], states: Labels | None = None, actions: Labels | None = None
) -> Listing:
    """Pack each batch into arrays as it comes, so that the rows are never all held as objects."""
    state_names, action_names = _Names("state", states), _Names("action", actions)
    packed, size = [bytearray() for _ in range(7)], 0
    types = (np.intp, np.intp, np.intp, float, float, bool, float)
    for state, action, next_state, *numbers in batches:
        check_rows(size := size + len(state))
        places = state_names.add(state), action_names.add(action), state_names.add(next_state)
        within_limit(
            "the number of states and actions", len(state_names) + len(action_names), MOST_NAMES
        )
        for store, column, dtype in zip(packed, (*places, *numbers), types, strict=True):
            store += np.asarray(column, dtype).tobytes()
    state, action, next_state, *numbers = map(np.frombuffer, packed, types)
    if states is None:  # states in the order of their own rows, and those that have none last
        first_row = np.full(len(state_names), size)
        np.minimum.at(first_row, state, np.arange(size))
        order = first_row.argsort(kind="stable")
        states, position = state_names.labels(order), order.argsort()
        state[:], next_state[:] = position[state], position[next_state]
    if actions is None:
        actions = action_names.labels(range(len(action_names)))
    return Listing(states, actions, state, action, next_state, *numbers)


class _Names:
    """Numbers names in the order that they are met, unless their labels are given."""

    def __init__(self, kind: str, given: Labels | None) -> None:
        self.kind, self.given = kind, given
        self.numbers: dict[Any, int] = (
            defaultdict(count().__next__) if given is None else dict(zip(given, count()))
        )

    def __len__(self) -> int:
        return len(self.numbers)

    def add(self, names: Row) -> Ints:
        try:
            return np.fromiter(map(self.numbers.__getitem__, names), np.intp, len(names))
        except (KeyError, TypeError) as error:
            if self.given is not None:  # this names the unknown one
                return np.array([self.given.index(name) for name in names])
            rule = f"each {self.kind} must be text, a number or a tuple"
            raise ValueError(f"{rule} ({error})") from None

    def labels(self, order: Iterable[Any]) -> Labels:
        names = [name.item() if isinstance(name, np.generic) else name for name in self.numbers]
        if any(name != name for name in names):
            raise ValueError(f"NaN cannot name any {self.kind}: is a cell empty?")
        return Labels(map(names.__getitem__, order), self.kind)


def _batches(rows: Iterator[Row], noise: float) -> Iterator[Columns]:
    defaults = (False, noise)
    for first in count(1, BATCH):
        batch = []
        for number, row in enumerate(islice(rows, BATCH), first):
            if not isinstance(row, (tuple, list, np.ndarray)) or not 5 <= len(row) <= 7:
                raise ValueError(f"row {number} is {row!r:.200}, but a row is {ROW}")
            batch.append((*row, *defaults[len(row) - 5 :]))
        if not batch:
            return
        *names, probability, reward, done, noises = zip(*batch, strict=True)
        for number, flag in enumerate(done, first):
            if flag not in (False, True):
                raise ValueError(f"row {number}: done must be True or False, not {flag!r}")
        yield (
            *names,
            _numbers("probability", probability, first),
            _numbers("reward", reward, first),
            done,
            _numbers("noise", noises, first),
        )


def _numbers(name: str, values: Row, first: int) -> Floats:
    if not {float, int}.issuperset(map(type, values)):
        for number, value in enumerate(values, first):
            if not isinstance(value, float | int):  # `Listing` checks these, by state and action
                finite(f"row {number}: the {name}", value)
    return np.array(values, float)
