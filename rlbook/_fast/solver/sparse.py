"""Flat arrays cut into runs, and a matrix that stores only its non-zero entries."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlbook.tables import Bools, Floats, Ints


class Runs:
    """A flat array cut into runs of these sizes, one after another. No run is empty."""

    def __init__(self, sizes: Ints) -> None:
        self.sizes = sizes
        self.first: Ints = sizes.cumsum() - sizes
        self.width = int(sizes[0]) if (sizes == sizes[0]).all() else 0  # one size is quicker

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def owner(self) -> Ints:
        """The run that each item belongs to."""
        return np.arange(len(self)).repeat(self.sizes)

    def items(self, runs: Ints) -> Ints:
        """The positions of all the items of these runs."""
        sizes = self.sizes[runs]
        shift: Ints = (self.first[runs] + sizes - sizes.cumsum()).repeat(sizes)
        return shift + np.arange(len(shift))

    def take(self, runs: Ints, *arrays: NDArray[Any]) -> tuple[Any, ...]:
        """These runs alone, and their part of each array."""
        items = self.items(runs)
        return Runs(self.sizes[runs]), *(array.take(items) for array in arrays)

    def sum(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.first)

    def dot(self, values: Floats, weights: Floats | Bools) -> Floats:
        return self.sum(values * weights)

    def max(self, values: Floats) -> Floats:
        if 0 < self.width < 32:  # numpy is slow along a short last axis
            top: Floats = np.maximum.reduce(values.reshape(-1, self.width).T.copy())
            return top
        return np.maximum.reduceat(values, self.first)

    def argmax(self, values: Floats) -> Ints:
        """The position of the first largest item in each run."""
        if self.width:
            offset: Ints = values.reshape(-1, self.width).argmax(axis=1)
            return self.first + offset
        winners: Ints = (values == self.max(values)[self.owner]).nonzero()[0]
        return winners[winners.searchsorted(self.first)]

    def first_marked(self, marks: Bools) -> Ints:
        """The position of the first marked item in each run, or else of its first item."""
        return self.argmax(marks.astype(float))


class Layers(Runs):
    """Runs of one width, interleaved: all their first items, then all their second, and so on.

    In this order numpy sums short runs about ten times as fast.
    """

    def __init__(self, count: int, width: int = 1) -> None:
        self.shape, self.width = (width, count), width

    def __len__(self) -> int:
        return self.shape[1]

    @cached_property
    def owner(self) -> Ints:
        return np.arange(len(self))[None].repeat(self.width, axis=0).ravel()

    def take(self, runs: Ints, *arrays: NDArray[Any]) -> tuple[Any, ...]:
        taken = (array.reshape(self.shape).take(runs, axis=1).ravel() for array in arrays)
        return Layers(len(runs), self.width), *taken

    def sum(self, values: Floats) -> Floats:
        sums: Floats = np.add.reduce(values.reshape(self.shape))
        return sums

    def dot(self, values: Floats, weights: Floats | Bools) -> Floats:
        if self.width == 1:
            return values * weights
        sums: Floats = np.einsum(
            "ij,ij->j", values.reshape(self.shape), weights.reshape(self.shape)
        )
        return sums

    def max(self, values: Floats) -> Floats:
        return values if self.width == 1 else np.maximum.reduce(values.reshape(self.shape))

    def argmax(self, values: Floats) -> Ints:
        layer: Ints = values.reshape(self.shape).argmax(axis=0)
        return layer * len(self) + np.arange(len(self))


def layered(runs: Runs, chosen: Ints) -> tuple[Runs, Ints]:
    """The chosen runs, as layers if that wastes little, and where their items come from.

    In layers, a short run repeats its last item.
    """
    if isinstance(runs, Layers):
        layers = np.arange(runs.width)[:, None]
        return Layers(len(chosen), runs.width), (chosen + len(runs) * layers).ravel()
    if (sizes := runs.sizes[chosen]).max() > 3 * sizes.mean():
        return Runs(sizes), runs.items(chosen)
    depth = np.minimum(np.arange(sizes.max())[:, None], sizes - 1)
    return Layers(len(chosen), len(depth)), (runs.first[chosen] + depth).ravel()


@dataclass
class Sparse:
    """Each row is a run of (column, weight) entries. A column may occur twice in a row."""

    rows: Runs
    column: Ints
    weight: Floats

    def __matmul__(self, v: Floats) -> Floats:
        return self.rows.dot(v.take(self.column), self.weight)

    def take(self, chosen: Ints) -> "Sparse":
        """A copy of the chosen rows."""
        return Sparse(*self.rows.take(chosen, self.column, self.weight))

    def quicker(self) -> "Sparse":
        """The same matrix in layers, padded with zeros."""
        count = len(self.rows)
        rows, items = layered(self.rows, np.arange(count))
        weight = self.weight.take(items)
        weight[count:][items[count:] == items[:-count]] = 0
        return Sparse(rows, self.column.take(items), weight)
