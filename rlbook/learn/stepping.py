"""Learning that waits for you: one update or one episode at a time, through the plain loops."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from rlbook import checks
from rlbook.learn import dyna, monte_carlo, td
from rlbook.learn.results import Estimates
from rlbook.learn.run import Rules, Run, Updates
from rlbook.learn.settings import Settings
from rlbook.tables import Floats, Table
from rlbook.world import World

EPISODE: dict[str, Callable[[Run], Updates]] = {
    "q_learning": td.one_step_episode,
    "sarsa": td.one_step_episode,
    "expected_sarsa": td.one_step_episode,
    "double_q_learning": td.double_q_episode,
    "dyna_q": dyna.dyna_episode,
    "monte_carlo_control": monte_carlo.control_episode,
    "monte_carlo_prediction": monte_carlo.prediction_episode,
    "td_prediction": td.td_episode,
    "n_step_td": td.n_step_episode,
    "td_lambda": td.td_lambda_episode,
}


class Update(NamedTuple):
    """One change to the table: the entry was `old`, `gap` short of `target`, and is now `new`.

    `episode` counts from 0. `done` is true if the step ended the episode, and `planned` if it
    was only rehearsed by Dyna-Q.
    """

    state: Any
    action: Any
    reward: float
    next_state: Any
    old: float
    target: float
    gap: float
    new: float
    episode: int
    done: bool
    planned: bool


class Live(Estimates):
    """One run in progress, made by `rl.live`. `next(run)` makes one update and returns it.

    Its `q`, `v`, `policy`, `best_actions` and `visits` show the table as it stands.
    """

    def __init__(self, settings: Settings, number: int) -> None:
        self.settings, self.number = settings, number
        self._run = Run(Rules(settings), number)
        self._updates: Updates = iter(())
        self._actions: dict[Any, tuple[Any, ...]] = {}  # of each state that has been updated

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Update:
        self._forget()
        while (update := next(self._updates, None)) is None:
            if not self._begin():
                raise StopIteration
        return self._labelled(*update)

    def episode(self) -> list[Update]:
        """Play the rest of this episode, or else the whole of the next, and return its updates."""
        self.settings.check_episodes_end()
        self._forget()
        updates = list(self._updates)
        if not updates and self._begin():
            updates = list(self._updates)
        return [self._labelled(*update) for update in updates]

    def train(self, episodes: int) -> None:
        """Play on until this many more episodes have finished, without keeping their updates."""
        self.settings.check_episodes_end()
        self._forget()
        goal = len(self._run.finished) + checks.count("episodes", episodes, least=0)
        while episodes:
            for _ in self._updates:
                pass
            if len(self._run.finished) >= goal or not self._begin():
                break

    def change_world(self, world: World) -> None:
        """Carry on in another world, from its start. Nobody tells the learner what has changed.

        It keeps its table and its model, even for states that are now walls. An episode that is
        under way is dropped.
        """
        self._forget()
        settings = Settings(self.settings.method, world, self.settings.options, missing_value=0)
        for state in self._run.table:
            actions = self._legal(state)
            if state in world.states and world.legal_actions(state) not in (actions, ()):
                raise ValueError(f"state {state!r} must keep its actions: {checks.some(actions)}")
        self.settings, self._updates = settings, iter(())
        self._run.episode = len(self._run.finished) - 1
        self._run.enter(Rules(settings))

    @property
    def returns(self) -> list[float]:
        """The total reward of each finished episode."""
        return [total for total, _, _ in self._run.finished]

    @property
    def lengths(self) -> list[int]:
        """The number of steps in each finished episode."""
        return [length for _, length, _ in self._run.finished]

    @property
    def cut_off(self) -> list[bool]:
        """For each finished episode, whether `max_steps` stopped it."""
        return [cut_off for _, _, cut_off in self._run.finished]

    @property
    def visits(self) -> Table:
        """How often each action has really been taken in each state."""
        world = self.settings.world
        counts = self._run.as_array(self._run.visits, np.zeros(len(world.pair_state)))
        return world.pair_table(counts).round(0)

    @property
    def model(self) -> dict[tuple[Any, Any], tuple[float, Any, bool]]:
        """Dyna-Q's memory: for each (state, action), the last (reward, next state, done)."""
        outcomes = self._run.model.outcomes if self._run.model else {}
        return {(s, self._legal(s)[a]): steps[-1][2:] for (s, a), steps in outcomes.items()}

    def _tables(self) -> Floats:
        return self._run.estimates()[None]

    def _forget(self) -> None:
        """Drop the readings of the table that were kept, as it is about to change."""
        for reading in ("q", "v", "policy", "best_actions"):
            vars(self).pop(reading, None)

    def _begin(self) -> bool:
        """Line up the next episode, unless the episodes or steps asked for are used up."""
        if self._run.used_up():
            return False
        self._updates = EPISODE[self.settings.method](self._run)
        return True

    def _legal(self, state: Any) -> tuple[Any, ...]:
        if state not in self._actions:
            self._actions[state] = self.settings.world.legal_actions(state)
        return self._actions[state]

    def _labelled(self, state: Any, action: int, *rest: Any) -> Update:
        reward, next_state, done, old, target, new, *planned = rest
        step = (state, self._legal(state)[action], reward, next_state)
        return Update(*step, old, target, target - old, new, self._run.episode, done, any(planned))
