"""A world at one discount, as the matrices of its Bellman equation."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from rlbook._fast.solver.sparse import Matrix, Runs, matrix, packed
from rlbook.tables import Floats, Ints
from rlbook.world import World

ROUNDING = 4 * float(np.finfo(float).eps)  # the relative error of a few operations on floats
LONGEST = 1e12  # the longest mean episode whose values can be pinned down in floats


class NotConverged(ValueError):
    """The values cannot be pinned down, and a guess is never returned."""

    def __init__(self) -> None:
        super().__init__(
            "the values did not converge: episodes last too long for a world of this size. "
            "Use a smaller discount, or set steps="
        )


@dataclass(frozen=True)
class Model:
    """v = the best of (reward + discount * moves @ v), over the states that have actions."""

    pairs: Runs  # each state's pairs
    reward: Floats  # each pair's expected reward,
    moves: Matrix  # its chance of going on to each state
    ending: Floats  # and its chance of ending the episode
    discount: float = 1
    packed: tuple[Any, Ints] | None = None  # `moves` in a form that is quicker to multiply

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def stopping(self) -> Floats:
        """Each pair's chance of ending, with the discount counted as one more way to end."""
        return 1 - self.discount + self.discount * self.ending

    @cached_property
    def horizon(self) -> float:
        """A bound on the mean number of steps that count. Infinite at discount 1, as a rule."""
        least = 1 - self.discount + self.discount * float(self.ending.min())
        return 1 / least if self.discount < 1 or least * LONGEST > 1 else np.inf

    @cached_property
    def never_ends(self) -> bool:
        return not self.ending.any()

    @cached_property
    def entries(self) -> Runs:
        """Each pair's entries in `moves`."""
        return Runs(np.diff(self.moves.indptr))

    def q(self, v: Floats) -> Floats:
        """Each pair's value, if the states are worth `v`."""
        later = self.discount * v
        q: Floats = (self.packed[0] @ later)[self.packed[1]] if self.packed else self.moves @ later
        q += self.reward
        return q

    def only(self, chosen: Ints) -> "Model":
        """The model with only these pairs, given in order. Every state must keep one."""
        pairs = Runs(np.bincount(self.pairs.owner[chosen]))
        return Model(
            pairs, self.reward[chosen], self.moves[chosen], self.ending[chosen], self.discount
        )

    def residual(self, v: Floats, caution: float = 0) -> "Model":
        """The model whose values are what `v` still lacks. Its rewards are the advantages, q - v.

        Working with differences of values keeps digits that q - v would round away. `caution`
        lowers each reward by that share of its terms, so that rounding never looks like a gain.
        """
        here = v.repeat(self.pairs.sizes)
        rises = v[self.moves.indices]
        rises -= here.repeat(self.entries.sizes)
        rises *= self.moves.data
        reward = self.reward - self.stopping * here + self.discount * self.entries.sum(rises)
        if caution:
            reward -= caution * (abs(self.reward) + self.entries.sum(abs(rises)))
        return replace(self, reward=reward)


_models: WeakKeyDictionary[World, Model] = WeakKeyDictionary()  # a world never changes


def model_of(world: World, discount: float, chances: Floats | None = None) -> Model:
    """The model of a world or, given a policy's `chances`, of that policy: one pair a state."""
    if chances is not None:
        return replace(_read(world, chances), discount=discount)
    if world not in _models:
        model = _read(world, None)
        _models[world] = replace(model, packed=packed(model.moves))
    return replace(_models[world], discount=discount)


def live_states(world: World) -> Ints:
    """The states that have actions."""
    return np.flatnonzero(world.has_actions)


def for_all_states(world: World, live_values: Floats) -> Floats:
    """Put the terminal states, each worth 0, back among a model's values."""
    v = np.zeros(len(world.states))
    v[live_states(world)] = live_values
    return v


def _read(world: World, chances: Floats | None) -> Model:
    live, p = live_states(world), world.probability
    sizes, first = np.diff(world.first_pair)[live], world.first_outcome[:-1]
    if chances is not None:
        p = p * chances.repeat(np.diff(world.first_outcome))
        sizes, first = np.ones_like(sizes), first[world.first_pair[live]]
    if abs((total := np.add.reduceat(p, first)) - 1).max() > 2 * ROUNDING:
        p = p / total.repeat(np.diff(first, append=len(p)))
    reward, stakes = (np.add.reduceat(p * r, first) for r in (world.reward, abs(world.reward)))
    reward[abs(reward) <= ROUNDING * stakes] = 0  # a fair bet, but for rounding
    position = np.zeros(len(world.states), np.intp)
    position[live] = np.arange(len(live))
    goes_on = (p > 0) & ~world.done
    counts = np.add.reduceat(goes_on, first, dtype=np.intp)
    moves = matrix(p[goes_on], position[world.next_state[goes_on]], counts, len(live))
    return Model(Runs(sizes), reward, moves, np.add.reduceat(p * world.done, first))
