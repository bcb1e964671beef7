"""A fixed number of steps: work backwards from the last one."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from rlbook._fast.solver.bellman import live_states
from rlbook._fast.solver.model import Model, model_of
from rlbook._fast.solver.results import Solution
from rlbook.checks import count, within_limit
from rlbook.progress import Progress
from rlbook.tables import Floats
from rlbook.world import World

MOST_STEPS = 1_000_000
MOST_WORK = 20_000_000_000  # steps times outcomes
MOST_KEPT = 100_000_000  # steps times states


def work_backwards(
    world: World, model: Model, steps: int, keep: int = 2, progress: bool = False
) -> Floats:
    """A row of values for each number of steps left, up to `steps`: the last `keep` of them."""
    within_limit("steps", count("steps", steps), MOST_STEPS)
    within_limit("steps times outcomes", steps * len(world.done), MOST_WORK)
    rows, v = np.zeros((keep, len(world.states))), np.zeros(len(model))
    live = live_states(world)
    report = Progress("solving", steps, progress)
    for remaining in reversed(range(steps)):
        report.show(steps - remaining)
        v = model.best(model.backup(v))
        if remaining < keep:
            rows[keep - 1 - remaining, live] = v
    return rows


class StepsLeft(Sequence[Solution]):
    """The solution for each number of steps left. They are worked out on first use."""

    def __init__(self, world: World, discount: float, steps: int) -> None:
        self.world, self.discount, self.steps = world, discount, steps

    @cached_property
    def _rows(self) -> Floats:
        within_limit("steps times states", self.steps * len(self.world.states), MOST_KEPT)
        model = model_of(self.world, self.discount)
        return work_backwards(self.world, model, self.steps, keep=len(self))

    def __getitem__(self, steps: Any) -> Any:
        left = range(len(self))[steps]
        if isinstance(left, range):
            return [self[each] for each in left]
        return Solution(self.world, self.discount, self._rows[left], self._rows[max(left - 1, 0)])

    def __len__(self) -> int:
        return self.steps + 1
