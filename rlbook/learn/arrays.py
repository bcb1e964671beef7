"""The one-step methods for many runs at once. Each run comes out as the plain loop would play it.

All the tables lie in one array, with a row for each action and a column for each state of each
run: numpy finds the best of 4 long rows far faster than the best of each of many short ones.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rlbook import updates
from rlbook.learn.batch import Batch
from rlbook.learn.results import Records
from rlbook.learn.settings import Settings
from rlbook.policies import choose_many
from rlbook.schedules import Schedule
from rlbook.tables import Floats, Ints

METHODS = ("q_learning", "sarsa", "expected_sarsa", "double_q_learning", "td_prediction")


def table_shape(settings: Settings) -> tuple[int, int]:
    """The rows and columns that one run takes up. Double Q has two columns for each state."""
    rows = 1 if settings.predicts else int(np.diff(settings.world.first_pair).max())
    return rows, len(settings.world.states) * (1 + (settings.method == "double_q_learning"))


def learn_together(settings: Settings, numbers: range, records: Records) -> Iterator[int]:
    """Play these runs and write down their results. Now and then, yield how much is done."""
    batch, tables = LearningBatch(settings, numbers), Tables(settings, len(numbers))
    method, q, first_pair = settings.method, tables.values, settings.world.first_pair
    visits, taken = records.visits.reshape(-1), list[Ints]()
    states = len(settings.world.states)
    while len(batch.run):
        column = here = batch.first_column + batch.state
        if method == "td_prediction":
            pair, entry = batch.follow_policy(), column
        else:
            if method == "double_q_learning":
                batch.action = batch.choose(q.take(column, 1) + q.take(column + states, 1))
            elif method != "sarsa" or not batch.steps:
                batch.action = batch.choose(q.take(column, 1))
            pair = first_pair[batch.state] + batch.action
            entry = batch.action * q.shape[1] + column
        taken.append(batch.first_visit + pair)
        reward, next_state, done = batch.step(pair)

        if method == "sarsa":  # after an ending, it chooses for the next episode's start
            next_state = np.where(done, batch.first_states(), next_state)
        column = batch.first_column + next_state
        if method == "double_q_learning":
            coin = batch.luck("coin")
            heads = (coin < 0.5) * states
            entry += heads
            best_action = choose_many(q.take(column + heads, 1), False, 2 * coin % 1)
            other_value = tables.flat[best_action * q.shape[1] + column + (states - heads)]
            target = updates.double_q_target(reward, other_value, batch.discount)
        elif method == "td_prediction":
            target = updates.td_target(reward, tables.flat[column], batch.discount)
        elif method == "sarsa":
            batch.action = batch.choose(q.take(column, 1))
            chosen = tables.flat[batch.action * q.shape[1] + column]
            target = updates.sarsa_target(reward, chosen, batch.discount)
        elif method == "expected_sarsa":
            values, epsilon = q.take(column, 1), batch.exploration()
            target = updates.expected_sarsa_target(reward, values, batch.discount, epsilon)
        else:
            target = updates.q_learning_target(reward, q.take(column, 1), batch.discount)
        np.putmask(target, done, reward)
        tables.flat[entry] = updates.nudge(tables.flat[entry], target, tables.rate(batch, entry))

        who = batch.over(done)
        batch.write_down(records, tables, reward, done, who)
        if len(who):
            # SARSA's choice stands, unless the episode was cut off or what it rested on changed.
            is_stale = method == "sarsa" and (
                batch.time_was_up
                or callable(batch.epsilon)
                or True in (here == column)[who].tolist()
            )
            who = batch.restart_or_leave(who)
            if is_stale and len(who):
                column = batch.first_column[who] + batch.state[who]
                batch.action[who] = batch.choose(q.take(column, 1), who)
        if batch.steps % 128 == 0 or batch.steps == settings.steps or not len(batch.run):
            np.add.at(visits, np.concatenate(taken), 1)  # far quicker than step by step
            taken.clear()
            yield batch.played()
        if batch.steps == settings.steps:
            break
    records.tables[batch.rows] = tables.estimates(np.arange(len(numbers)))


class Tables:
    """The table of every run in a batch."""

    def __init__(self, settings: Settings, runs: int) -> None:
        world, self.double = settings.world, settings.method == "double_q_learning"
        rows, self.columns = table_shape(settings)
        self.states = len(world.states)
        row: Any = 0
        column = np.arange(self.states)
        if not settings.predicts:
            column = world.pair_state
            row = np.arange(len(column)) - world.first_pair[column]
        table = np.full((rows, self.states), np.nan)
        table[0] = 0  # so that a terminal state has a best value, though no target uses it
        table[row, column] = settings.initial
        self.values = np.tile(table, runs * (1 + self.double))
        self.flat = self.values.reshape(-1)
        self.entries = row * self.values.shape[1] + column
        self.updates = np.zeros(self.flat.shape, np.intp)

    def rate(self, batch: Batch, entry: Ints) -> updates.Numbers:
        """The learning rate for the entries that are being updated."""
        rate = batch.learning_rate
        if not isinstance(rate, Schedule):
            return rate
        if rate.per != "visit":
            return rate(batch.steps - 1) if rate.per == "step" else rate.many(batch.episode)
        earlier = self.updates[entry]
        self.updates[entry] = earlier + 1
        return rate.many(earlier)

    def estimates(self, runs: Ints) -> Floats:
        """The tables of these runs, one to a row. Double Q gives the mean of its two."""
        entries = (runs * self.columns)[:, None] + self.entries
        values: Floats = self.flat[entries]
        return (values + self.flat[entries + self.states]) / 2 if self.double else values


class LearningBatch(Batch):
    """A batch that knows where each run's table and results lie."""

    def __init__(self, settings: Settings, numbers: range) -> None:
        super().__init__(settings, numbers)
        self.number, self.rows = self.run + numbers.start, slice(numbers.start, numbers.stop)
        self.first_slot = self.number * settings.length
        self.first_column = self.run * table_shape(settings)[1]
        self.first_visit = self.number * len(self.world.pair_state)
        self.action = np.zeros(self.size, np.intp)

    def write_down(
        self, records: Records, tables: Tables, reward: Floats, done: Any, who: Ints
    ) -> None:
        """Record this step, or the episodes that it finished."""
        every, by_step = self.settings.record_every, self.settings.steps
        if by_step:
            records.returns[self.rows, self.steps - 1] = reward
            if every and self.steps % every == 0:
                records.history[self.rows, self.steps // every - 1] = tables.estimates(self.run)
        if not len(who):
            return
        slot = self.first_slot[who] + (self.steps - 1 if by_step else self.episode[who])
        records.lengths.put(slot, self.steps - self.began[who])
        if self.time_was_up:
            records.cut_off.put(slot, ~done[who])
        if not by_step:
            records.returns.put(slot, self.total[who])
            if every:
                due = who[(self.episode[who] + 1) % every == 0]
                snapshot = self.episode[due] // every
                records.history[self.number[due], snapshot] = tables.estimates(self.run[due])

    def restart_or_leave(self, who: Ints) -> Ints:
        """Start these runs again, unless they have played every episode. Return those started."""
        self.restart(who)
        if self.settings.steps or self.settings.length not in self.episode[who].tolist():
            return who
        self.keep(self.episode < self.settings.length)
        return np.flatnonzero(self.began == self.steps)

    def played(self) -> int:
        """How many episodes or steps the whole batch has played."""
        if self.settings.steps:
            return self.steps * self.size
        return int(self.episode.sum()) + (self.size - len(self.run)) * self.settings.length
