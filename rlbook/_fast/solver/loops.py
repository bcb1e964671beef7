"""Discount 1. Nothing shrinks later rewards, so all depends on the loops that never end."""

from typing import NoReturn

import numpy as np

from rlbook._fast.solver.model import Model
from rlbook._fast.solver.paths import chance_of_nearing, distances, looping, moves_of
from rlbook._fast.solver.sparse import Runs
from rlbook.tables import Bools, Floats, Ints


class NoFiniteValue(ValueError):
    """Some states have no value. The message has {} for their names, which a model lacks."""

    def __init__(self, cause: str, states: Bools) -> None:
        super().__init__(cause)
        self.states = states


def refuse(states: Bools, value: str, cause: str) -> NoReturn:
    raise NoFiniteValue(f"at discount 1 the value of {{}} is {value}: {cause}", states)


def with_stops(model: Model) -> tuple[Model, Ints]:
    """Make a loop that pays nothing an ending, by adding a copy of its pair that stops.

    Also returns the original of each pair.
    """
    idle = looping(model, model.reward == 0)
    if not idle.any():
        return model, np.arange(len(idle))
    copied = model.pairs.first_marked(idle)  # each state's first idle pair, if it has one
    copied = copied[idle[copied]]
    original = np.insert(np.arange(len(idle)), copied, copied)
    model = model.only(original, Runs(np.bincount(model.pairs.owner[original])))
    model.ending[stops(original)] = 1
    model.moves.weight[stops(original)[model.moves.rows.owner]] = 0
    return model, original


def stops(original: Ints) -> Bools:
    """Which pairs `with_stops` added: each comes right after its original."""
    added: Bools = np.diff(original, prepend=-1) == 0
    return added


def steps_to(model: Model, goals: Bools, usable: Bools) -> Ints:
    """The fewest steps in which each state might come to a goal by usable pairs, or -1."""
    return distances(model, goals & usable, moves_of(model, usable))


def ending_policy(model: Model, usable: Bools) -> tuple[Ints, Bools]:
    """Usable pairs that head for an ending, and the states from which none can be reached."""
    distance = steps_to(model, model.leak > 0, usable)
    nearing = chance_of_nearing(model, distance, model.leak > 0)
    return model.pairs.argmax(np.where(usable, nearing, -1)), distance < 0


def trapped_by(model: Model, choice: Ints) -> Bools:
    """The states from which the chosen pairs never reach an ending."""
    return steps_to(model, model.leak > 0, marked(model, choice)) < 0


def marked(model: Model, choice: Ints) -> Bools:
    return np.bincount(choice, minlength=len(model.reward)) > 0


def refuse_endless(model: Model, trapped: Bools) -> NoReturn:
    """Explain why states that can neither end nor stop being paid have no value."""
    rewards = model.reward[trapped[model.pairs.owner]]
    if rewards.min() >= 0:
        refuse(trapped, "unbounded above", "the episode never ends and the rewards keep coming")
    if rewards.max() <= 0:
        refuse(trapped, "unbounded below", "the episode never ends and the costs keep coming")
    refuse(trapped, "unbounded or undefined", "the episode never ends and its total never settles")


def may_gain(model: Model) -> bool:
    """Whether some loop might hold a positive reward."""
    gains = (model.reward > 0) & (model.leak == 0)
    return bool(gains.any() and (gains & looping(model, model.leak == 0)).any())


def refuse_swinging(model: Model, v: Floats, advantage: Floats, error: float) -> None:
    """Refuse loops of best actions whose rewards cancel and whose total keeps passing `v`.

    A best action leaves the total so far plus the next state's value unchanged, so the total
    is above the promised value whenever the loop comes to a state worth less than nothing.
    """
    here = v[model.pairs.owner]
    loop, before = -advantage <= error + 1e-13 * (abs(here) + abs(model.reward)), None
    while loop.sum() != before:
        before = loop.sum()
        loop = looping(model, loop)
        for visited in (here < -error, model.reward > 0):
            loop &= (steps_to(model, visited, loop) >= 0)[model.pairs.owner]
    if loop.any():
        states = model.pairs.max(loop.astype(float)) > 0
        refuse(states, "undefined", "a loop's rewards cancel, so its total swings for ever")
