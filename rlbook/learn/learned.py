"""The result of a learner."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from rlbook import checks
from rlbook.learn.results import Estimates, Records
from rlbook.learn.settings import MOST_NUMBERS, Settings
from rlbook.learn.stepping import Live, Update
from rlbook.tables import Floats, Table

LONGEST_TRACE = 2_000_000


class Learned(Estimates):
    """What one or many runs learned (`q`, `v`, `policy`, `best_actions`), and how it went.

    The arrays have a row for each run, and a column for each episode, or with `steps=` each step.

    Attributes:
        runs: How many runs there are.
        returns: Each episode's total reward, not discounted; or each step's reward.
        lengths: Each episode's number of steps; or that of the episode that finished at this
            step, and 0 if none did.
        cut_off: Whether `max_steps` stopped the episode.

    >>> import rlbook as rl
    >>> learned = rl.q_learning(rl.World.from_map("S.G"), episodes=50, discount=0.9, runs=3)
    >>> learned.returns.shape, learned.policy
    ((3, 50), {(0, 0): 'right', (0, 1): 'right'})
    """

    def __init__(self, settings: Settings, records: Records, number: int = 0) -> None:
        self.settings, self.number, self._records = settings, number, records
        self.returns, self.lengths, self.cut_off = records.returns, records.lengths, records.cut_off
        self.runs = len(self.returns)

    def run(self, i: int) -> "Learned":
        """Run `i` alone, counting from 0, with its own table. Its arrays keep their one row."""
        checks.between("the run", checks.count("the run", i, least=0), 0, self.runs - 1)
        one_row = Records._make(array[i : i + 1] for array in self._records)
        return Learned(self.settings, one_row, self.number + int(i))

    @cached_property
    def trace(self) -> list[Update]:
        """Every update of one run, in order. It is made by playing the run again."""
        if self.runs > 1:
            raise ValueError(f"a trace follows one run, not {self.runs}: use .run(0).trace")
        updates = int(self._records.visits.sum()) * (1 + self.settings.planning_steps)
        checks.within_limit("the updates in the trace", updates, LONGEST_TRACE)
        return list(Live(self.settings, self.number))

    @property
    def visits(self) -> Table:
        """How often each action was really taken in each state: the mean over runs."""
        table = self.settings.world.pair_table(self._records.visits.mean(axis=0))
        return table.round(0) if self.runs == 1 else table

    @property
    def tables(self) -> Floats:
        """Every run's table: runs by states, and for `q` by actions."""
        return self._laid_out(self._records.tables)

    @property
    def history(self) -> Floats:
        """The tables kept by `record_every`: runs by recordings by states, and for `q` actions."""
        return self._laid_out(self._recordings())

    def over_time(self, state: Any, action: Any = None) -> Floats:
        """One estimate as `record_every` kept it: runs by recordings.

        Where `q` is learned and no action is named, it is the value of the best action.
        """
        world, history = self.settings.world, self._recordings()
        position = world.states.index(state)
        if action is not None:
            self._action_values()  # refuses if there are none
            return history[:, :, world.pair(state, action)]
        if self.settings.predicts:
            return history[:, :, position]
        values = history[:, :, world.first_pair[position] : world.first_pair[position + 1]]
        return values.max(axis=2) if values.shape[2] else np.zeros(values.shape[:2])

    def __repr__(self) -> str:
        counts = {
            "run": self.runs,
            "step" if self.settings.steps else "episode": self.settings.length,
        }
        sizes = " of ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items())
        cut_off = f", {n:,} cut off" if (n := self.cut_off.sum()) else ""
        return f"<Learned by {self.settings.method}: {sizes}{cut_off}>"

    def _tables(self) -> Floats:
        return self._records.tables

    def _recordings(self) -> Floats:
        if not self.settings.snapshots:
            raise ValueError("no tables were kept along the way: learn with record_every=1")
        return self._records.history

    def _laid_out(self, values: Floats) -> Floats:
        if self.settings.predicts:
            return values
        world = self.settings.world
        shape = (*values.shape[:-1], len(world.states), len(world.actions))
        checks.within_limit("tables times states times actions", math.prod(shape), 2 * MOST_NUMBERS)
        cells = np.full(shape, np.nan)
        cells[..., world.pair_state, world.pair_action] = values
        return cells
