"""Discount 1. Nothing shrinks later rewards, so all depends on the loops that never end."""

from functools import cached_property
from typing import NoReturn

import numpy as np

from rlbook._fast.solver.graph import chance_of_nearing, distances, end_components
from rlbook._fast.solver.model import Model
from rlbook._fast.solver.sparse import Runs, matrix
from rlbook.tables import Bools, Floats, Ints


class NoFiniteValue(ValueError):
    """Some states have no value. The message has {} for their names, which a model lacks."""

    def __init__(self, cause: str, states: Bools) -> None:
        super().__init__(cause)
        self.states = states


def refuse(states: Bools, value: str, cause: str) -> NoReturn:
    raise NoFiniteValue(f"at discount 1 the value of {{}} is {value}: {cause}", states)


def refuse_gaining(states: Bools) -> NoReturn:
    refuse(states, "unbounded above", "a loop gains more each time round")


class Quotient:
    """A model in which each loop that pays nothing has become one state, which may stop for 0.

    The states of such a loop reach each other for free, so they are all worth the same.

    Attributes:
        idle: The pairs of the `whole` model that make up these loops.
        state: The state of `model` that each of the whole model's states has become.
        original: The whole model's pair behind each pair of `model`: an idle one, for a stop.
    """

    def __init__(self, whole: Model) -> None:
        self.whole = self.model = whole
        self.idle, self.state = end_components(whole, whole.reward == 0)
        self.original = np.arange(len(self.idle))
        if not self.idle.any():
            return
        owner, idle = self.state[whole.pairs.owner], np.flatnonzero(self.idle)
        kept = ~self.idle
        kept[idle[np.unique(owner[idle], return_index=True)[1]]] = True
        self.original = pairs = np.flatnonzero(kept)[owner[kept].argsort(kind="stable")]
        stops, sizes = self.idle[pairs], np.bincount(owner[pairs])
        entries, counts = whole.entries.items(pairs[~stops]), whole.entries.sizes[pairs] * ~stops
        there = self.state[whole.moves.indices[entries]]
        moves = matrix(whole.moves.data[entries], there, counts, len(sizes))
        self.model = Model(Runs(sizes), whole.reward[pairs], moves, whole.ending[pairs] + stops)

    @cached_property
    def may_gain(self) -> bool:
        """Whether some loop holds a positive reward."""
        model = self.model
        gains = (model.reward > 0) & (model.ending == 0)
        return bool(gains.any() and (gains & end_components(model, model.ending == 0)[0]).any())

    def refuse_endless(self) -> None:
        """Refuse states that can neither end nor stop being paid."""
        model = self.model
        trapped = trapped_by(model, np.ones(len(model.reward), bool))
        if not trapped.any():
            return
        rewards, states = model.reward[trapped[model.pairs.owner]], trapped[self.state]
        if rewards.min() >= 0:
            refuse(states, "unbounded above", "the episode never ends and the rewards keep coming")
        if rewards.max() <= 0:
            refuse(states, "unbounded below", "the episode never ends and the costs keep coming")
        cause = "the episode never ends and its total never settles"
        refuse(states, "unbounded or undefined", cause)


def trapped_by(model: Model, usable: Bools) -> Bools:
    """The states from which the usable pairs never lead to an ending."""
    trapped: Bools = np.isinf(distances(model, model.stopping > 0, usable))
    return trapped


def ending_policy(model: Model, usable: Bools | None = None, stops: Bools | bool = False) -> Ints:
    """Usable pairs that head for an ending, or for one of the `stops`."""
    usable = np.ones(len(model.reward), bool) if usable is None else usable
    return model.pairs.argmax(chance_of_nearing(model, model.stopping + stops, usable))


def refuse_swinging(model: Model, v: Floats, error: float) -> None:
    """Refuse loops of best actions whose rewards cancel and whose total keeps passing `v`.

    A best action leaves the total so far plus the next state's value unchanged, so the total
    is above the promised value whenever the loop comes to a state worth less than nothing.
    """
    owner = model.pairs.owner
    doubt = error + 1e-13 * (abs(v[owner]) + abs(model.reward))
    looping, loop = end_components(model, model.residual(v).reward >= -doubt)
    swinging = np.intersect1d(loop[owner[looping & (model.reward > 0)]], loop[v < -error])
    if len(swinging):
        cause = "a loop's rewards cancel, so its total swings for ever"
        refuse(np.isin(loop, swinging), "undefined", cause)
