"""Ragged arrays and sparse matrices. Large matrices are SciPy's, except in the browser."""

from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np

from rlbook.tables import Bools, Floats, Ints

Matrix = Any  # a `Sparse` or a `scipy.sparse.csr_array`
FEW_ENTRIES = 4000  # up to here, SciPy saves less time than importing it takes


def spans(first: Ints, sizes: Ints) -> Ints:
    """The ranges that begin at `first` and have these sizes, end to end."""
    shift: Ints = (first + sizes - sizes.cumsum()).repeat(sizes)
    return shift + np.arange(len(shift))


class Runs:
    """A flat array cut into runs of these sizes, one after another."""

    def __init__(self, sizes: Ints) -> None:
        self.sizes = sizes
        self.first: Ints = sizes.cumsum() - sizes

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def width(self) -> int:
        """The size of every run, or 0 if they differ."""
        return int(self.sizes[0]) if (self.sizes == self.sizes[0]).all() else 0

    @cached_property
    def owner(self) -> Ints:
        """The run that each item belongs to."""
        return np.arange(len(self)).repeat(self.sizes)

    def items(self, runs: Ints) -> Ints:
        """The positions of all the items of these runs."""
        return spans(self.first[runs], self.sizes[runs])

    def sum(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.owner, values, len(self)), float)

    def max(self, values: Floats) -> Floats:
        """The largest item of each run. None may be empty."""
        if not 0 < self.width < 16:
            return np.maximum.reduceat(values, self.first)
        top = values[:: self.width].copy()  # numpy is slow to reduce many short runs
        for offset in range(1, self.width):
            np.maximum(top, values[offset :: self.width], out=top)
        return top

    def argmax(self, values: Any, runs: Ints | None = None) -> Ints:
        """The position of the first largest item in each run, or in each of these `runs`."""
        if self.width:
            table, first = values.reshape(-1, self.width), self.first
            if runs is not None:
                table, first = table.take(runs, axis=0), first.take(runs)
            return first + np.asarray(table.argmax(axis=1), np.intp)
        if runs is not None:
            items = self.items(runs)
            return items[Runs(self.sizes[runs]).argmax(values.take(items))]
        return self.first_marked(values == self.max(values).repeat(self.sizes))

    def first_marked(self, marks: Bools) -> Ints:
        """The position of the first marked item in each run. Every run must have one."""
        if self.width:
            return self.argmax(marks)
        marked = np.flatnonzero(marks)
        return marked[marked.searchsorted(self.first)]

    def marks(self, positions: Ints) -> Bools:
        """True for the items at these positions."""
        marks = np.zeros(self.first[-1] + self.sizes[-1], bool)
        marks[positions] = True
        return marks


@dataclass
class Sparse:
    """The little of `csr_array` that the solver needs, on numpy alone."""

    data: Floats
    indices: Ints
    indptr: Ints
    shape: tuple[int, int]

    @cached_property
    def rows(self) -> Runs:
        return Runs(np.diff(self.indptr))

    @cached_property
    def _layers(self) -> tuple[Floats, Ints] | None:
        """Each row's first entry, then each row's second and so on (ELLPACK), which sums faster."""
        depth = np.arange(self.rows.sizes.max())[:, None]
        if not FEW_ENTRIES < len(depth) * len(self.rows) < 2 * len(self.data):
            return None
        items = np.minimum(self.rows.first + depth, len(self.data) - 1)
        return self.data[items] * (depth < self.rows.sizes), self.indices[items]

    def __matmul__(self, v: Floats) -> Floats:
        if self._layers:
            return np.asarray(np.einsum("ij,ij->j", self._layers[0], v.take(self._layers[1])))
        return self.rows.sum(self.data * v.take(self.indices))

    def __getitem__(self, chosen: Ints) -> "Sparse":
        items, indptr = self.rows.items(chosen), np.append(0, self.rows.sizes[chosen].cumsum())
        return Sparse(self.data[items], self.indices[items], indptr, (len(chosen), self.shape[1]))

    def toarray(self) -> Floats:
        (height, width), rows = self.shape, self.rows.owner
        cells = np.bincount(rows * width + self.indices, self.data, height * width)
        return np.asarray(cells, float).reshape(self.shape)


def matrix(weights: Floats, columns: Ints, sizes: Ints, width: int) -> Matrix:
    """A matrix whose rows have `sizes` entries each. Entries in the same place add up."""
    indptr, shape = np.append(0, sizes.cumsum()), (len(sizes), width)
    if len(weights) <= FEW_ENTRIES or not find_spec("scipy"):
        return Sparse(weights, columns, indptr, shape)
    from scipy.sparse import csr_array

    made = csr_array((weights.copy(), columns.astype(np.int32), indptr.astype(np.int32)), shape)
    made.sum_duplicates()
    return made


def packed(moves: Matrix) -> tuple[Any, Ints] | None:
    """The distinct rows, dense if they are well filled, and which of them each row is.

    Actions that lead to the same afterstate share a row. None if packing saves little.
    """
    height, width = moves.shape
    if len(moves.data) <= max(FEW_ENTRIES, 3 * height):
        return None
    fingerprints = moves @ np.random.default_rng(0).random(width)
    _, first, which = np.unique(fingerprints, return_index=True, return_inverse=True)
    distinct = moves[first]
    is_dense = 4 * len(distinct.data) > len(first) * width
    if not is_dense and 2 * len(first) > height:
        return None
    again = distinct[which]
    if not all(np.array_equal(getattr(again, a), getattr(moves, a)) for a in ("data", "indices")):
        return None
    return distinct.toarray() if is_dense else distinct, which
