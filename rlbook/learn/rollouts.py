"""Following a policy without learning anything."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlbook import checks
from rlbook.io.policy import Policy
from rlbook.learn.batch import Batch
from rlbook.learn.run import Rules, Run
from rlbook.learn.settings import Settings
from rlbook.progress import Progress
from rlbook.tables import Floats
from rlbook.world import World

MOST_RUNS = 10_000_000
MOST_TOGETHER = 5000


class Step(NamedTuple):
    """One turn of the loop."""

    state: Any
    action: Any
    reward: float
    next_state: Any
    done: bool


class Rollout:
    """One episode for each run. The arrays have an entry for each run.

    Attributes:
        totals: The sum of the rewards.
        discounted: The discounted return.
        lengths: The number of steps.
        cut_off: Whether the episode was stopped by `steps`, and had not ended.
    """

    def __init__(self, settings: Settings, results: Floats, number: int = 0) -> None:
        self._settings, self._results, self._number = settings, results, number
        self.totals, self.discounted = results[0], results[1]
        self.lengths, self.cut_off = results[2].astype(np.intp), results[3] == 0

    @property
    def total(self) -> float:
        """The sum of the rewards: the mean, where there are several runs."""
        return float(self.totals.mean())

    @cached_property
    def steps(self) -> list[Step]:
        """Each (state, action, reward, next state, done) of one run."""
        if len(self.totals) > 1:
            raise ValueError(f"steps follow one run, not {len(self.totals)}: use .run(0).steps")
        return list(_walk(self._settings, self._number))

    @property
    def rewards(self) -> Floats:
        """The reward of each step of one run."""
        return np.array([step.reward for step in self.steps])

    def run(self, i: int) -> "Rollout":
        """Run `i` alone, counting from 0."""
        checks.between("the run", checks.count("the run", i, least=0), 0, len(self.totals) - 1)
        return Rollout(self._settings, self._results[:, i : i + 1], self._number + int(i))

    def __repr__(self) -> str:
        runs = len(self.totals)
        size = f"{runs:,} runs, mean" if runs > 1 else f"length {self.lengths[0]:,},"
        return f"<Rollout: {size} total {self.total:.2f}>"


def rollout(
    world: World,
    policy: Policy = "random",
    *,
    steps: int | None = None,
    discount: float = 1,
    start: Any = None,
    runs: int = 1,
    seed: int = 0,
    progress: bool = False,
) -> Rollout:
    """Follow a policy until the episode ends, or for at most `steps` steps.

    Run 0 is the loop that you would write by hand round `world.step`, with `default_rng(seed)`.
    Further runs are played side by side, each with its own luck.

    >>> from rlbook.worlds import exam
    >>> rollout(exam(), {"tired": "rest", "fresh": "study"}, steps=20, seed=8)
    <Rollout: length 20, total 38.34>
    >>> rollout(exam(), "random", steps=20, runs=1000).totals.shape
    (1000,)
    """
    if steps is not None:
        checks.count("steps", steps)
    discount = checks.between("discount", discount, 0, 1)
    options = {"policy": policy, "max_steps": steps, "discount": discount, "start": start}
    settings = Settings("rollout", world, {**options, "runs": runs, "seed": seed})
    if settings.endless:
        raise ValueError("this world never ends: say how many steps to take, as in steps=20")
    checks.within_limit("runs", runs, MOST_RUNS)
    results, report = np.zeros((4, runs)), Progress("rollout", runs, progress)

    total, discounted, weight, length = 0.0, 0.0, 1.0, 0
    for step in _walk(settings, 0):
        total, discounted = total + step.reward, discounted + weight * step.reward
        weight, length = weight * discount, length + 1
    results[:, 0] = total, discounted, length, step.done
    for first in range(1, runs, MOST_TOGETHER):
        report.show(first)
        numbers = range(first, min(first + MOST_TOGETHER, runs))
        results[:, first : numbers.stop] = _walk_together(settings, numbers)
    report.show(runs)
    return Rollout(settings, results)


def _walk(settings: Settings, number: int) -> Iterator[Step]:
    """The steps of one run."""
    world = settings.world
    if number:
        run = Run(Rules(settings), number)
        state = run.reset()
        while not run.over:
            action = run.follow_policy(state)
            step = Step(state, world.legal_actions(state)[action], *run.step(state, action))
            yield step
            state = step.next_state
        return
    rng = np.random.default_rng(settings.seed)
    start = settings.start.pick(0, rng.random()) if len(settings.starts) > 1 else 0
    state = world.states[settings.starts[start]]
    for _ in range(settings.longest):
        position = world.states.index(state)
        pair = settings.policy.pick(position, 0)
        if settings.policy.bounds[pair] < 1:  # a sure choice draws nothing
            pair = settings.policy.pick(position, rng.random())
        name = world.actions[world.pair_action[pair]]
        step = Step(state, name, *world.step(state, name, rng))
        yield step
        if step.done:
            return
        state = step.next_state
    settings.check_cut_off(state)


def _walk_together(settings: Settings, numbers: range) -> Floats:
    """The total, discounted return, length and ending of each of these runs."""
    batch, results, weight = Batch(settings, numbers), np.zeros((4, len(numbers))), 1.0
    while len(batch.run):
        reward, _, done = batch.step(batch.follow_policy())
        results[1, batch.run] += weight * reward
        weight *= settings.discount
        if len(who := batch.over(done)):
            run = batch.run[who]
            results[0, run], results[2, run] = batch.total[who], batch.steps
            results[3, run] = done[who]
            batch.keep(np.delete(np.arange(len(batch.run)), who))
    return results
