"""Dyna-Q: Q-learning that also rehearses steps that it remembers."""

from collections import Counter, deque
from functools import partial
from typing import Any, Unpack

from rlbook import checks
from rlbook.runs import streams
from rlbook.runs.learned import Learned
from rlbook.runs.learning import learn
from rlbook.runs.plan import Options, PerRun, Plan, Rate
from rlbook.runs.run import Run, Updates
from rlbook.td import q_learning_episode
from rlbook.updates import nudge, q_learning_target

MOST_REMEMBERED = 10_000  # outcomes of one action, unless `remember` says otherwise


def dyna_q(
    world: Any,
    discount: PerRun = None,
    *,
    planning_steps: int = 5,
    remember: int | None = None,
    learning_rate: Rate = 0.1,
    epsilon: Rate = 0.1,
    **options: Unpack[Options],
) -> Learned:
    """Q-learning that rehearses `planning_steps` remembered steps after each real one.

    Where there is chance, it draws among the outcomes that an action has had. Where there is
    none it takes the latest, and so notices a change at once. `remember` makes it draw among the
    last so many in any world: 1 is the textbook's model.

    >>> from rlbook import World
    >>> dyna_q(World.from_map("S.G"), discount=0.9, planning_steps=20, episodes=5).policy
    {(0, 0): 'right', (0, 1): 'right'}
    """
    each = 1 + checks.count("planning_steps", planning_steps, least=0)
    if remember is not None:
        remember = checks.count("remember", remember)
    plan = Plan(dyna_q, world, options, discount, learning_rate, epsilon, updates_per_step=each)
    return learn(plan, partial(dyna_episode, planning_steps=planning_steps, remember=remember))


def dyna_episode(run: Run, planning_steps: int, remember: int | None) -> Updates:
    q = run.table
    model = run.memory = run.memory or Model(run, remember)
    for update in q_learning_episode(run):
        model.add(update[:2], update[2:5])
        yield update
        for _ in range(planning_steps):
            state, action, (reward, next_state, terminated) = model.sample()
            target = reward
            if not terminated:
                target = q_learning_target(reward, q[next_state], run.discount)
            old = q[state][action]
            q[state][action] = new = nudge(old, target, run.learning_rate(state, action))
            yield state, action, reward, next_state, terminated, old, target, new, True


class Model:
    """The (reward, next state, terminated) that each (state, action) has led to."""

    def __init__(self, run: Run, remember: int | None) -> None:
        self.run, self.remember = run, remember
        self.uniform = streams.numbers(run.seed, "planning", run.number)
        self.states: list[Any] = []
        self.tried: dict[Any, list[int]] = {}
        self.outcomes: dict[tuple[Any, int], deque[tuple[Any, ...]]] = {}
        self.surprises: Counter[tuple[Any, int]] = Counter()

    def add(self, pair: tuple[Any, int], outcome: tuple[Any, ...]) -> None:
        """Note a real step."""
        state, action = pair
        if pair not in self.outcomes:
            if state not in self.tried:
                self.states.append(state)
            self.tried.setdefault(state, []).append(action)
            self.outcomes[pair] = deque(maxlen=self.remember or MOST_REMEMBERED)
        elif outcome != self.outcomes[pair][-1]:
            self.surprises[pair] += 1
        self.outcomes[pair].append(outcome)

    def sample(self) -> tuple[Any, int, tuple[Any, ...]]:
        """A state that has been seen, an action that was tried there, and what came of it."""
        state = self.states[int(next(self.uniform) * len(self.states))]
        tried = self.tried[state]
        action = tried[int(next(self.uniform) * len(tried))]
        outcomes = self.outcomes[state, action]
        if len(outcomes) > 1 and (self.remember or self.has_chance(state, action)):
            return state, action, outcomes[int(next(self.uniform) * len(outcomes))]
        return state, action, outcomes[-1]

    def has_chance(self, state: Any, action: int) -> bool:
        """A `World` says so. In an environment one surprise may be a change, but two are chance."""
        known = self.run.task.has_chance
        return self.surprises[state, action] > 1 if known is None else known
