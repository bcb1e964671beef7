"""Sweeps made quick, for worlds too large to solve as linear equations."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from rlbook._fast.solver.model import ROUNDING, Model
from rlbook._fast.solver.paths import route
from rlbook._fast.solver.sparse import Sparse, layered
from rlbook.tables import Floats, Ints

BLOCK = 12_000  # outcomes to back up at once: with fewer, the time goes on calling numpy


def relax(model: Model, goal: float) -> Iterator[tuple[Floats, Ints, float]]:
    """Yield ever better values, with the best pairs and the change that one more backup made.

    No more sweeps are spent than it takes to bring that change down to `goal`.
    """
    never_ends, is_large = model.leak.min() == model.leak.max(), len(model.moves.column) > BLOCK
    # Begin below the answer, so that good news from the goals replaces the guess at once.
    steps = model.horizon if never_ends else min(model.horizon, len(model))
    low = min(model.best(model.reward).min(), 0) * steps
    v, q = np.full(len(model), low), model.reward + (1 - model.leak) * low
    blocks, residuals = None, [np.inf]
    while True:
        greedy = model.pairs.argmax(q)
        old, v = v, q.take(greedy)
        change = v - old
        # Where nothing ends, a change that all states share only adds a constant to the answer.
        shared = (change.min() + change.max()) / 2 if never_ends else 0
        residuals.append(float(abs(change - shared).max()))
        rounding = ROUNDING * float(abs(v).max())
        yield v + shared * (model.horizon - 1), greedy, residuals[-1] + rounding

        if never_ends and not blocks:
            v += change.min() * (model.horizon - 1)  # the answer is at least this
        if blocks and blocks.is_corridor and len(residuals) > 25:
            return  # too long for sweeps, but easy as linear equations
        # Where nothing ends, the first residual is only the rewards' spread, and says little.
        is_slow = len(residuals) > 2 + never_ends and residuals[-1] > residuals[-2] * 0.6
        if is_large and is_slow and not blocks:
            blocks = Blocks(model)
            if blocks.goals_repeat:
                v = np.maximum(v, _by_staying(model))
        elif blocks and residuals[-1] > residuals[-3]:
            blocks.boost = 1  # it has stopped helping
        if blocks:
            if blocks.goals_repeat:  # sweeps would add up a reward that repeats term by term
                v[blocks.nearest] += _lacking(model, v, blocks.nearest, greedy)
            v = blocks.settle(v, goal)
        elif is_large:
            v = _sweep_contenders(model, v, q, greedy, residuals[-1], max(goal / 2, rounding))
        else:
            for _ in range(10):
                v = model.best(model.backup(v))
        q = model.backup(v)


def _sweep_contenders(
    model: Model, v: Floats, q: Floats, greedy: Ints, residual: float, goal: float
) -> Floats:
    """Back up only the greedy pairs and their close rivals, for as long as that works well."""
    owner = model.pairs.owner
    behind = q.take(greedy).take(owner) - q
    rivals = ((behind > 0) & (behind < 0.7 * residual)).nonzero()[0]
    part, whose = model.only(np.concatenate([greedy, rivals])), owner.take(rivals)
    if len(rivals) > len(v) / 20:  # so many choices are in doubt that others may join them
        goal = max(goal, residual / 30)
    never_ends = model.leak.min() == model.leak.max()
    for sweep in range(40):
        old, q = v, part.backup(v)
        v = q[: len(v)]
        np.maximum.at(v, whose, q[len(v) :])
        left = np.ptp(v - old) / 2 if never_ends else abs(v - old).max()
        if not goal < left < 1.1 * residual * 0.9**sweep:
            break
    return v


def _by_staying(model: Model) -> Floats:
    """What each state earns by staying put for ever, or -inf if it cannot."""
    moves = model.moves
    away = moves.column != model.pairs.owner.take(moves.rows.owner)
    stays = moves.rows.dot(moves.weight, away) == 0
    return model.best(np.where(stays, model.reward / model.leak, -np.inf))


def _lacking(model: Model, v: Floats, states: Ints, choice: Ints) -> Floats:
    """What a few states' values lack under these pairs, if all the other values are right."""
    part, position = model.only(choice[states]), np.full(len(v), -1)
    position[states] = np.arange(len(states))
    rows, column, weight = part.moves.rows, position[part.moves.column], part.moves.weight
    inside = Sparse(rows, column.clip(min=0), weight * (column >= 0))
    leaving = part.leak + rows.dot(weight, column < 0)
    residual = part.backup(v) - v[states]
    if abs(residual).max() <= 2 * ROUNDING * abs(v[states]).max():
        residual[:] = 0  # only rounding, which solving would magnify
    return Model(part.pairs, residual, inside, leaving).solved()


class Blocks:
    """Sweeps in place, in blocks ordered by distance from the goals, so that news travels far.

    With 50 blocks, the first has the states at distances 0, 50, 100 and so on.
    """

    def __init__(self, model: Model) -> None:
        distance, goals = route(model)
        self.nearest = (distance % len(model)).argsort(kind="stable")[:100]
        self.goals_repeat = model.leak.min() > 0 and not model.ending[goals].any()
        self.is_corridor = distance.max() > 10 * len(model) ** 0.5
        block = (distance % max(len(model.moves.column) // BLOCK, 2)).astype(np.int16)
        self.order = block.argsort(kind="stable")
        self.position = np.empty_like(self.order)
        self.position[self.order] = np.arange(len(model))
        self.parts = []
        for first, end in pairwise(np.unique([0, *np.bincount(block).cumsum()]).tolist()):
            pairs, chosen = layered(model.pairs, self.order[first:end])
            part = model.only(chosen, pairs)
            part.moves.column = self.position.take(part.moves.column)
            self.parts.append((slice(first, end), part))
        # A slip backwards reads a value that is about to change too, so overshoot a little.
        # Not near discount 1, where a loop would keep the excess almost for ever.
        self.may_overshoot = model.horizon < 2000
        slip = 1 - (model.moves.rows.max(model.moves.weight) + model.ending).mean()
        self.boost = 1 + slip / 3 * self.may_overshoot

    def settle(self, v: Floats, goal: float, sweeps: int = 12) -> Floats:
        v = older = old = v[self.order]
        for _ in range(sweeps):
            older, old, v = old, v, v.copy()
            for states, part in self.parts:
                own = v[states]
                own += self.boost * (step := part.best(part.backup(v)) - own)
            if abs(step).max() <= goal and abs(v - old).max() <= goal:  # the first is quicker
                return v[self.position]
        # If the changes only shrink by a steady ratio, add up the rest of that geometric series.
        before, last = old - older, v - old
        if self.may_overshoot and (size := abs(before).max()) > abs(last).max():
            ratio = abs(last).max() / size
            if abs(last - ratio * before).max() < (1 - ratio) * size / 10:
                v += last * ratio / (1 - ratio)
        return v[self.position]

    def carry(self, extra: Floats) -> Floats:
        """What one policy's values gain in a sweep in place, if each state is paid `extra`."""
        v, extra = np.zeros(len(extra)), extra[self.order]
        for states, part in self.parts:
            v[states] = extra[states] + part.moves @ v
        return v[self.position]
