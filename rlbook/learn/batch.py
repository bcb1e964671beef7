"""Many runs side by side: what `Run` does for one, with an array entry for each run.

A run starts its next episode as soon as one ends, and leaves the arrays when it has played them
all. No run waits for another.
"""

from typing import Any

import numpy as np

from rlbook.learn import dice
from rlbook.learn.settings import Settings
from rlbook.policies import choose_many
from rlbook.schedules import Schedule
from rlbook.tables import Floats, Ints
from rlbook.updates import Numbers


class Batch:
    """The runs that are still playing. `run` says which they are, counted within the batch."""

    def __init__(self, settings: Settings, numbers: range) -> None:
        self.settings, self.world, self.size = settings, settings.world, len(numbers)
        seed, needed = (settings.seed, 0), settings.luck_needed
        self.streams = {p: dice.blocks(seed, p, numbers) for p in needed if needed[p]}
        self.run, self.steps, self.rolled, self.in_block = np.arange(self.size), 0, 0, 0
        self.next_block()
        self.discount, self.epsilon, self.learning_rate = (
            knob if callable(knob) else np.broadcast_to(knob, settings.runs)[numbers]
            for knob in (settings.discount, settings.epsilon, settings.learning_rate)
        )
        self.episode, self.began = np.zeros(self.size, np.intp), np.zeros(self.size, np.intp)
        self.total = np.zeros(self.size)
        self.state = np.zeros(self.size, np.intp)
        self.state[:] = self.first_states()
        self.first_deadline = settings.longest

    def next_block(self) -> None:
        """Draw more random numbers: for each purpose, steps by runs."""
        self.blocks = {purpose: next(stream).T.copy() for purpose, stream in self.streams.items()}
        self.rolled, self.in_block = 0, len(self.blocks["pick"])

    def luck(self, purpose: str, who: Ints | None = None) -> Floats:
        """This step's random number for each run, or only for those in `who`."""
        row: Floats = self.blocks[purpose][self.rolled]
        if who is not None:
            return row[self.run[who]]
        return row if len(self.run) == self.size else row[self.run]

    def first_states(self, who: Ints | None = None) -> Numbers:
        """Where the next episode begins for each run, or only for those in `who`."""
        starts = self.settings.starts
        if len(starts) == 1:
            return starts[0]
        return starts[self.settings.start.bounds.searchsorted(self.luck("start", who), "right")]

    def exploration(self) -> Numbers:
        """Epsilon as it stands, for all runs or for each."""
        epsilon = self.epsilon
        if not isinstance(epsilon, Schedule):
            return epsilon
        return epsilon(self.steps) if epsilon.per == "step" else epsilon.many(self.episode)

    def choose(self, values: Floats, who: Ints | None = None) -> Ints:
        """An epsilon-greedy action for each run, or only for those in `who`."""
        epsilon = self.exploration()
        if who is not None and isinstance(epsilon, np.ndarray):
            epsilon = epsilon[who]
        return choose_many(values, self.luck("explore", who) < epsilon, self.luck("pick", who))

    def follow_policy(self) -> Ints:
        """The pair that the policy picks for each run."""
        return self.settings.policy.pick_many(self.state, self.luck("pick"))

    def step(self, pair: Ints) -> tuple[Floats, Ints, Any]:
        """Take one action in each run, and return (reward, next state, done)."""
        self.steps, self.rolled = self.steps + 1, self.rolled + 1
        if self.rolled == self.in_block:
            self.next_block()
        world, outcome = self.world, pair
        if "outcome" in self.blocks:
            outcome = self.settings.outcomes.pick_many(pair, self.luck("outcome"))
        reward = world.reward[outcome]
        if "noise" in self.blocks:
            reward += world.noise[outcome] * self.luck("noise")
        self.total += reward
        self.state = world.next_state[outcome]
        return reward, self.state, world.done[outcome]

    def over(self, done: Any) -> Ints:
        """The runs whose episode has just ended or been cut off."""
        self.time_was_up = self.steps >= self.first_deadline
        if self.time_was_up:
            cut_off = (self.began == self.steps - self.settings.longest) & ~done
            if not self.settings.max_steps and cut_off.any():
                self.settings.check_cut_off(self.world.states[self.state[cut_off][0]])
            done = done | cut_off
            self.first_deadline = self.began[~done].min(initial=self.steps) + self.settings.longest
        who: Ints = done.nonzero()[0]
        return who

    def restart(self, who: Ints) -> None:
        """Begin the next episode of these runs."""
        self.episode[who] += 1
        self.began[who], self.total[who] = self.steps, 0
        self.state[who] = self.first_states(who)

    def keep(self, staying: Any) -> None:
        """Drop the other runs from every array that has an entry for each run."""
        for name, value in list(vars(self).items()):
            if isinstance(value, np.ndarray):
                setattr(self, name, value[staying])
