"""A world at one discount, reduced to the arrays of its Bellman equation."""

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from rlbook._fast.solver.bellman import live_states
from rlbook._fast.solver.sparse import Layers, Runs, Sparse
from rlbook.tables import Floats, Ints
from rlbook.world import World

ROUNDING = 4 * float(np.finfo(float).eps)  # the relative error of a few operations on floats
LONGEST = 1e12  # at discount 1, the most steps that an episode may last on average


class TooSlow(ValueError):
    """The values cannot be pinned down, and a guess is never returned."""

    def __init__(self) -> None:
        super().__init__(
            f"the values did not converge: episodes last too long (the limit is {LONGEST:.0e} "
            "steps on average, and less in a huge world). Use a smaller discount, or set steps="
        )


def solve_dense(minus_moves: Floats, leak: Floats, reward: Floats) -> Floats:
    """Solve v = reward + moves @ v, where each row of moves adds up to 1 - leak."""
    # 1 minus the chance of staying put, found without a subtraction that would lose digits.
    diagonal = minus_moves.reshape(-1)[:: len(leak) + 1]
    diagonal[:] = 0
    diagonal[:] = leak - minus_moves.sum(axis=1)
    try:
        v = np.asarray(np.linalg.solve(minus_moves, reward), float)
    except np.linalg.LinAlgError:
        raise TooSlow from None
    if not np.isfinite(v).all():
        raise FloatingPointError
    return v


@dataclass(frozen=True)
class Model:
    """v = the best of (reward + discount * moves @ v), over the states that have actions."""

    pairs: Runs  # each state's pairs
    reward: Floats  # each pair's expected reward,
    moves: Sparse  # its chance of going on to each state
    ending: Floats  # and its chance of ending the episode
    discount: float = 1

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def leak(self) -> Floats:
        """The share of the future that each pair loses, to an ending or to the discount."""
        return 1 - self.discount + self.discount * self.ending

    @cached_property
    def horizon(self) -> float:
        """The most steps that count, on average: 1 / (1 - discount), or fewer if all may end."""
        least = float(self.leak.min())
        return 1 / max(least, 1e-20) if least else LONGEST

    def backup(self, v: Floats) -> Floats:
        """Each pair's value, if the states are worth `v`."""
        q = self.moves @ (v if self.discount == 1 else self.discount * v)
        q += self.reward
        return q

    def best(self, q: Floats) -> Floats:
        """The value of each state's best pair."""
        return self.pairs.max(q)

    def only(self, chosen: Ints, pairs: Runs | None = None) -> "Model":
        """The model with only the chosen pairs: one a state, unless `pairs` groups them.

        In this copy the discount has become a chance of ending.
        """
        moves = self.moves.take(chosen)
        moves.weight *= self.discount
        return Model(pairs or Layers(len(chosen)), self.reward[chosen], moves, self.leak[chosen])

    def solved(self) -> Floats:
        """The values of a small model made by `only`, from its full matrix."""
        size, moves = len(self), self.moves
        cells = np.bincount(moves.rows.owner * size + moves.column, -moves.weight, size * size)
        return solve_dense(np.asarray(cells, float).reshape(size, size), self.leak, self.reward)

    def beyond(self, v: Floats, caution: float = 0) -> "Model":
        """The model whose values are what `v` still lacks. Its rewards are the advantages, q - v.

        Working with differences of values keeps digits that q - v would round away. `caution`
        lowers each reward by that share of its terms, so that rounding never looks like a gain.
        """
        here, moves = v[self.pairs.owner], self.moves
        rises = v.take(moves.column) - here.take(moves.rows.owner)
        reward = (
            self.reward - self.leak * here + self.discount * moves.rows.dot(rises, moves.weight)
        )
        if caution:
            reward -= caution * (abs(self.reward) + moves.rows.dot(abs(rises), moves.weight))
        return replace(self, reward=reward)


_undiscounted: WeakKeyDictionary[World, Model] = WeakKeyDictionary()  # a world never changes


def model_of(world: World, discount: float, chances: Floats | None = None) -> Model:
    """The model of a world or, given a policy's `chances`, of that policy: one pair a state."""
    if chances is not None:
        return replace(_read(world, chances), discount=discount)
    if world not in _undiscounted:
        _undiscounted[world] = _read(world, None)
    return replace(_undiscounted[world], discount=discount)


def _read(world: World, chances: Floats | None) -> Model:
    live = live_states(world)
    pairs, outcomes = Runs(np.diff(world.first_pair)[live]), Runs(np.diff(world.first_outcome))
    p, next_state, reward, done = world.probability, world.next_state, world.reward, world.done
    if chances is not None:
        p = p * chances.repeat(outcomes.sizes)
        used = p > 0
        p, next_state, reward, done = p[used], next_state[used], reward[used], done[used]
        pairs, outcomes = (
            Layers(len(live)),
            Runs(np.add.reduceat(used, world.first_outcome[world.first_pair[live]], dtype=np.intp)),
        )
    if abs((total := outcomes.sum(p)) - 1).max() > 2 * ROUNDING:
        p = p / total.repeat(outcomes.sizes)
    position = np.zeros(len(world.states), np.intp)
    position[live] = np.arange(len(live))
    mean = outcomes.dot(p, reward)
    mean[abs(mean) <= ROUNDING * outcomes.dot(p, abs(reward))] = 0  # a fair bet, but for rounding
    moves = Sparse(outcomes, position.take(next_state), p * ~done)
    return Model(pairs, mean, moves.quicker(), outcomes.dot(p, done))
