"""What learning leaves behind: the bare arrays, and the labelled tables made from them."""

from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rlbook.learn import dice
from rlbook.learn.settings import Settings
from rlbook.tables import Floats, Ints, Table


class Records(NamedTuple):
    """The results, each with a row for each run."""

    tables: Floats
    visits: Ints
    returns: Floats
    lengths: Ints
    cut_off: NDArray[np.bool_]
    history: Floats

    @classmethod
    def blank(cls, settings: Settings) -> Self:
        """Room for all the results that `settings` asks for."""
        runs, curves = settings.runs, (settings.runs, settings.length)
        return cls(
            np.zeros((runs, settings.entries)),
            np.zeros((runs, len(settings.world.pair_state)), np.intp),
            np.zeros(curves),
            np.zeros(curves, np.intp),
            np.zeros(curves, bool),
            np.zeros((runs, settings.snapshots, settings.entries)),
        )


class Estimates:
    """A learned table, read in the ways that people ask for it."""

    settings: Settings
    number: int

    def _tables(self) -> Floats:
        """A row of estimates for each run."""
        raise NotImplementedError

    @cached_property
    def q(self) -> Table:
        """The value of each action in each state: the mean, where there are several runs."""
        return self.settings.world.pair_table(self._action_values())

    @cached_property
    def v(self) -> Table:
        """The value of each state. For a method that learns `q`, that of each run's best action."""
        values = self._tables() if self.settings.predicts else self._best(self._tables())
        return self.settings.world.state_table(values.mean(axis=0))

    @cached_property
    def best_actions(self) -> dict[Any, tuple[Any, ...]]:
        """For each state that has actions, all those that tie for best in `q`."""
        world, q = self.settings.world, self._action_values()
        best = q == self._best(q)[world.pair_state]
        states, actions = list(world.states), list(world.actions)
        ties: dict[Any, tuple[Any, ...]] = {}
        for s, a in np.c_[world.pair_state[best], world.pair_action[best]].tolist():
            ties[states[s]] = (*ties.get(states[s], ()), actions[a])
        return ties

    @cached_property
    def policy(self) -> dict[Any, Any]:
        """The greedy policy: one best action for each state, with ties broken by the seed."""
        luck = dice.numbers((self.settings.seed,), "ties", self.number)
        return {
            state: ties[int(next(luck) * len(ties))] for state, ties in self.best_actions.items()
        }

    def _action_values(self) -> Floats:
        if self.settings.predicts:
            raise ValueError(f"{self.settings.method} learns the values of states only: read .v")
        mean: Floats = self._tables().mean(axis=0)
        return mean

    def _best(self, q: Floats) -> Floats:
        first = self.settings.world.first_pair
        best, acts = np.zeros((*q.shape[:-1], len(first) - 1)), np.diff(first) > 0
        best[..., acts] = np.maximum.reduceat(q, first[:-1][acts], axis=-1)
        return best
