"""One run: its table, its luck, and the world as a plain loop meets it.

States go by their names. An action is its position among the state's legal actions.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import repeat
from typing import Any, TypeVar

import numpy as np

from rlbook.learn import dice
from rlbook.learn.settings import Settings
from rlbook.policies import choose
from rlbook.schedules import Schedule
from rlbook.tables import Floats, Ints

Updates = Iterator[tuple[Any, ...]]
"""Each is (state, action, reward, next state, done, old, target, new), then True if planned."""

T = TypeVar("T")
Move = tuple[list[float], list[tuple[float, Any, bool, float]]]


class Lazy(dict[Any, T]):
    """A dictionary that makes each entry when it is first asked for, so huge worlds cost little."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self.make = make

    def __missing__(self, key: Hashable) -> T:
        self[key] = value = self.make(key)
        return value


class Rules:
    """The world as Python lists, which a loop reads far faster than arrays. Runs share them."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.world = settings, settings.world
        self.position = Lazy(self.world.states.index)
        self.name = Lazy(self.world.states.__getitem__)
        self.pairs = Lazy(lambda state: _span(self.world.first_pair, self.position[state]))
        self.policy = Lazy(lambda state: settings.policy.bounds_of(self.position[state]))
        self.moves = Lazy[list[Move | None]](lambda state: [None] * len(self.pairs[state]))

    def look_up(self, state: Any, action: int) -> Move:
        """The bounds that pick an outcome, and each (reward, next state, done, noise)."""
        w, pair = self.world, self.pairs[state][action]
        outcomes = [
            (w.reward.item(i), self.name[w.next_state.item(i)], w.done.item(i), w.noise.item(i))
            for i in _span(w.first_outcome, pair)
        ]
        bounds = self.settings.outcomes.bounds_of(pair) if len(outcomes) > 1 else []
        self.moves[state][action] = move = bounds, outcomes
        return move


class Run:
    """What a method's loop works with. `over` turns true when the episode ends or is cut off."""

    def __init__(self, rules: Rules, number: int) -> None:
        self.number, self.steps, self.episode = number, 0, -1
        self.enter(rules)
        self.discount, self.epsilon, learning_rate = (
            knob.item(number) if isinstance(knob, np.ndarray) else knob
            for knob in (self.settings.discount, self.settings.epsilon, self.settings.learning_rate)
        )
        self.rate = self._rate(learning_rate)
        self.table: dict[Any, Any] = {}  # a state gets its row when the run first gets there
        self.other_table: dict[Any, Any] = {}  # Double Q's second opinion
        self.visits: dict[Any, list[int]] = {}
        self.model: Any = None  # Dyna-Q's memory
        self.finished: list[tuple[float, int, bool]] = []  # (return, length, cut off) per episode
        self.after_step: Callable[[float], None] | None = None

    def enter(self, rules: Rules) -> None:
        """Take up a world, at the start or after it has changed."""
        self.rules, self.settings = rules, rules.settings
        self.places: dict[Any, tuple[list[int], list[Move | None]]] = {}
        self.seed = (self.settings.seed, self.steps)
        streams = (
            dice.numbers(self.seed, purpose, self.number) if needed else repeat(0.0)
            for purpose, needed in self.settings.luck_needed.items()
        )
        self.dice = zip(*streams, strict=True)
        self.explore, self.pick, _, _, self.start, self.coin = next(self.dice)
        epsilon = self.settings.epsilon
        self.schedule = epsilon if isinstance(epsilon, Schedule) else None

    def reset(self) -> Any:
        """Begin an episode, and return its first state."""
        settings = self.settings
        self.episode, self.began, self.total, self.over = self.episode + 1, self.steps, 0.0, False
        self.stop_at = self.steps + settings.longest
        if settings.steps:
            self.stop_at = min(self.stop_at, settings.steps)
        if self.schedule:
            self.epsilon = self.schedule(
                self.steps if self.schedule.per == "step" else self.episode
            )
        start = settings.start.pick(0, self.start) if len(settings.starts) > 1 else 0
        state = self.rules.name[settings.starts.item(start)]
        self.place = self.places.get(state) or self._meet(state)
        return state

    def choose(self, values: list[float]) -> int:
        """An epsilon-greedy action."""
        return choose(values, self.explore < self.epsilon, self.pick)

    def follow_policy(self, state: Any) -> int:
        """An action from the policy that is being evaluated."""
        return bisect(self.rules.policy[state], self.pick)

    def step(self, state: Any, action: int) -> tuple[float, Any, bool]:
        """Take an action in the state that the run is in, and return (reward, next state, done)."""
        self.explore, self.pick, luck, wobble, self.start, self.coin = next(self.dice)
        visits, moves = self.place
        bounds, outcomes = moves[action] or self.rules.look_up(state, action)
        reward, next_state, done, noise = outcomes[bisect(bounds, luck) if bounds else 0]
        if noise:
            reward += noise * wobble
        self.place = self.places.get(next_state) or self._meet(next_state)
        visits[action] += 1
        self.total += reward
        self.steps += 1
        if self.schedule and self.schedule.per == "step":
            self.epsilon = self.schedule(self.steps)
        if self.after_step:
            self.after_step(reward)
        if done or self.steps == self.stop_at:
            self._finish(next_state, done)
        return reward, next_state, done

    def used_up(self) -> bool:
        """Whether the run has played all the episodes or steps that were asked for."""
        return len(self.finished) == self.settings.episodes or self.steps == self.settings.steps

    def estimates(self) -> Floats:
        """The table as one array. Double Q gives the mean of its two."""
        values = self.as_array(self.table, self.settings.initial, self.settings.predicts)
        if self.settings.method == "double_q_learning":
            return (values + self.as_array(self.other_table, self.settings.initial)) / 2
        return values

    def as_array(self, rows: dict[Any, Any], blank: Floats, by_state: bool = False) -> Floats:
        """Write the rows that have been made over a copy of `blank`."""
        array, rules = blank.copy(), self.rules
        for state, row in rows.items():
            if state not in rules.position and state not in rules.world.states:
                continue  # the world has changed, and lost this state
            if pairs := rules.pairs[state]:
                array[rules.position[state] if by_state else slice(pairs.start, pairs.stop)] = row
        return array

    def _finish(self, state: Any, done: bool) -> None:
        self.over, length = True, self.steps - self.began
        if done:
            self.finished.append((self.total, length, False))
        elif length == self.settings.longest:
            self.settings.check_cut_off(state)
            self.finished.append((self.total, length, True))

    def _meet(self, state: Any) -> tuple[list[int], list[Move | None]]:
        """Make the rows of a state that is new to the run, and return its visits and moves."""
        settings, pairs = self.settings, self.rules.pairs[state]
        if pairs and state not in self.table:
            row = (
                self.rules.position[state] if settings.predicts else slice(pairs.start, pairs.stop)
            )
            self.table[state] = settings.initial[row].tolist()
            if settings.method == "double_q_learning":
                self.other_table[state] = self.table[state].copy()
            self.visits[state] = [0] * len(pairs)
        self.places[state] = self.visits.get(state, []), self.rules.moves[state]
        return self.places[state]

    def _rate(self, rate: float | Schedule) -> Callable[[Any, Any], float]:
        """A function from the entry that is being updated to the learning rate."""
        if not isinstance(rate, Schedule):
            return lambda state, action: rate
        if rate.per != "visit":
            return lambda *_: rate(self.steps - 1 if rate.per == "step" else self.episode)
        updates: Counter[Any] = Counter()

        def by_visit(*entry: Any) -> float:
            updates[entry] += 1
            return rate(updates[entry] - 1)

        return by_visit


def _span(first: Ints, i: int) -> range:
    return range(first.item(i), first.item(i + 1))
