"""Many runs side by side: what `Run` does for one, with an array entry for each run.

A run starts its next episode as soon as one ends, and leaves the arrays when it has played them
all. No run waits for another.
"""

from typing import cast

import numpy as np

from rlbook.policies import choose_many
from rlbook.progress import Progress
from rlbook.runs import streams
from rlbook.runs.plan import Plan
from rlbook.runs.task import WorldTask
from rlbook.sampling import Sampler
from rlbook.schedules import Schedule
from rlbook.tables import Bools, Floats, Ints
from rlbook.updates import Numbers

MOST_ROLLOUTS = 5000  # in one batch


class Batch:
    """The runs that are still playing. `run` says which they are, counted within the batch."""

    def __init__(self, plan: Plan, numbers: range) -> None:
        self.plan, self.task, self.size = plan, cast(WorldTask, plan.task), len(numbers)
        self.world = self.task.world
        self.streams = {p: streams.blocks((plan.seed, 0), p, numbers) for p in plan.streams}
        self.run, self.steps, self.first_deadline = np.arange(self.size), 0, plan.longest
        self.next_block()
        self.discount, self.epsilon, self.learning_rate = (
            value if callable(value) else np.broadcast_to(value, plan.runs)[numbers]
            for value in (plan.discount, plan.epsilon, plan.learning_rate)
        )
        self.episode, self.began, self.state = np.zeros((3, self.size), np.intp)
        self.state[:] = self.first_states()
        self.total, self.discounted, self.weight = *np.zeros((2, self.size)), np.ones(self.size)
        self.discounts = bool((self.discount < 1).any())

    def next_block(self) -> None:
        """Draw more random numbers: for each purpose, steps by runs."""
        self.blocks = {purpose: next(stream).T.copy() for purpose, stream in self.streams.items()}
        self.used, self.in_block = 0, len(self.blocks["pick"])

    def draw(self, purpose: str, who: Ints | None = None) -> Floats:
        """This step's random number for each run, or only for those in `who`."""
        row: Floats = self.blocks[purpose][self.used]
        if who is not None:
            return row[self.run[who]]
        return row if len(self.run) == self.size else row[self.run]

    def first_states(self, who: Ints | None = None) -> Numbers:
        """Where the next episode begins for each run, or only for those in `who`."""
        starts = self.task.starts
        if len(starts) == 1:
            return starts[0]
        return starts[self.task.start.pick_many(self.run, self.draw("start", who))]

    def exploration(self) -> Numbers:
        """Epsilon as it stands, for all runs or for each."""
        epsilon = self.epsilon
        if not isinstance(epsilon, Schedule):
            return epsilon
        return epsilon(self.steps) if epsilon.per == "step" else epsilon.many(self.episode)

    def epsilon_greedy(self, values: Floats, who: Ints | None = None) -> Ints:
        """An action for each run, or only for those in `who`."""
        epsilon = self.exploration()
        if who is not None and isinstance(epsilon, np.ndarray):
            epsilon = epsilon[who]
        return choose_many(values, self.draw("explore", who) < epsilon, self.draw("pick", who))

    def follow_policy(self) -> Ints:
        """The pair that the policy picks for each run."""
        return cast(Sampler, self.task.actions).pick_many(self.state, self.draw("pick"))

    def step(self, pair: Ints) -> tuple[Floats, Bools]:
        """Take one action in each run, move `state` on, and return (reward, terminated)."""
        self.steps, self.used = self.steps + 1, self.used + 1
        if self.used == self.in_block:
            self.next_block()
        world, outcome = self.world, pair
        if "outcome" in self.blocks:
            outcome = world.sampler.pick_many(pair, self.draw("outcome"))
        reward = world.reward[outcome]
        if "noise" in self.blocks:
            reward += world.noise[outcome] * self.draw("noise")
        self.total += reward
        if self.discounts:
            self.discounted += self.weight * reward
            self.weight *= self.discount
        self.state = world.next_state[outcome]
        return reward, world.done[outcome]

    def over(self, terminated: Bools) -> Ints:
        """The runs whose episode has just ended or been cut off."""
        self.time_was_up, over = self.steps >= self.first_deadline, terminated
        if self.time_was_up:
            over = terminated | (self.began == self.steps - self.plan.longest)
            if not self.plan.max_steps and (stuck := self.state[over & ~terminated]).size:
                self.plan.check_cut_off(self.world.states[stuck[0]])
            began = np.where(over, self.steps, self.began)
            self.first_deadline = began.item(began.argmin()) + self.plan.longest
        return over.nonzero()[0]

    def restart(self, who: Ints) -> None:
        """Begin the next episode of these runs."""
        self.began[who], self.total[who] = self.steps, 0
        if self.discounts:
            self.discounted[who], self.weight[who] = 0, 1
        self.state[who] = self.first_states(who)

    def keep(self, staying: Ints | Bools) -> None:
        """Drop the other runs from every array that has an entry for each run."""
        for name, value in list(vars(self).items()):
            if isinstance(value, np.ndarray):
                setattr(self, name, value[staying])


def roll_out(plan: Plan, results: Floats, progress: Progress) -> None:
    """Fill in the total, discounted return, length and ending of every run but the first."""
    for first in range(1, plan.runs, MOST_ROLLOUTS):
        progress.show(first)
        batch = Batch(plan, range(first, min(first + MOST_ROLLOUTS, plan.runs)))
        while len(batch.run):
            _, terminated = batch.step(batch.follow_policy())
            if len(who := batch.over(terminated)):
                run = first + batch.run[who]
                results[0, run], results[2, run] = batch.total[who], batch.steps
                results[1, run] = (batch.discounted if batch.discounts else batch.total)[who]
                results[3, run] = terminated[who]
                batch.keep(np.delete(np.arange(len(batch.run)), who))
    progress.show(plan.runs)
