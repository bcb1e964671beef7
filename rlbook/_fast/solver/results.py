"""What the exact methods return. Tables and dictionaries are made only when asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rlbook._fast.solver import loops
from rlbook._fast.solver.bellman import action_values, best_values, expected, live_states
from rlbook._fast.solver.model import ROUNDING, model_of
from rlbook.tables import Bools, Floats, Ints, Table
from rlbook.world import World


@dataclass(frozen=True, eq=False, repr=False)
class Values:
    """What each state and each action is worth.

    >>> import rlbook as rl
    >>> rl.evaluate(rl.worlds.exam(), "random", discount=0.9)
    <Values: start_value 9.45055>
    """

    world: World
    discount: float
    _v: Floats
    _later: Floats | None = None  # the values one step on, where they differ from `_v`

    @cached_property
    def v(self) -> Table:
        """The expected return from each state. A terminal state is worth 0."""
        return self.world.state_table(self._v + 0.0)  # a copy, and with no -0.0

    @cached_property
    def q(self) -> Table:
        """The expected return from each action: its reward, then the next state's value."""
        return self.world.pair_table(self._q)

    @property
    def start_value(self) -> float:
        """The expected return from the world's start."""
        return float(self.world.start @ self._v)

    @property
    def _next_v(self) -> Floats:
        return self._v if self._later is None else self._later

    @cached_property
    def _q(self) -> Floats:
        return action_values(self.world, self._next_v, self.discount)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: start_value {self.start_value:z.6g}>"


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Values):
    """The best values, with the actions that earn them.

    Attributes:
        with_steps_left: After `solve(steps=N)`, item `n` is the solution with `n` steps to go,
            from 0 to N. Otherwise it is empty.

    >>> import rlbook as rl
    >>> plan = rl.solve(rl.worlds.exam(tired_study_reward=1.5), discount=1, steps=20)
    >>> plan.policy["tired"], plan.with_steps_left[1].policy["tired"]
    ('rest', 'study')
    """

    _choice: Ints | None = None  # the pair that each live state takes, if that is settled
    _error: float = 0  # how far `_v` may be from the truth
    with_steps_left: Sequence["Solution"] = ()

    @cached_property
    def best_actions(self) -> dict[Any, tuple[Any, ...]]:
        """Every action tied for the largest `q`, in each state that has actions."""
        names, tied = self._names(self._tied.nonzero()[0]), self._tied.cumsum()
        ends = tied[self.world.first_pair[live_states(self.world) + 1] - 1].tolist()
        return self._by_state([tuple(names[a:b]) for a, b in zip([0, *ends], ends, strict=False)])

    @cached_property
    def policy(self) -> dict[Any, Any]:
        """One best action for each state that has actions. With `steps=`, it is the first move."""
        return self._by_state(self._names(self.chosen_pairs))

    @cached_property
    def _tied(self) -> Bools:
        world, later = self.world, self._next_v[self.world.next_state] * ~self.world.done
        doubt = self._error + 4 * ROUNDING * expected(world, abs(world.reward) + abs(later))
        tied = self._q + doubt >= best_values(world, self._q - doubt)[world.pair_state]
        if self._choice is not None:
            tied[self._choice] = True
        return tied

    @cached_property
    def chosen_pairs(self) -> Ints:
        """The policy as an array: the pair that it takes in each state that has actions."""
        if self._choice is not None:
            return self._choice
        model = model_of(self.world, self.discount)
        if self._later is not None or model.leak.min() > 0:
            return model.pairs.first_marked(self._tied)
        # At discount 1 a tie may go round in circles: take one that ends.
        model, original = loops.with_stops(model)
        q = np.where(loops.stops(original), 0, self._q[original])
        tied = q >= model.best(q)[model.pairs.owner] - 4 * ROUNDING * abs(self._v).max()
        return original[loops.ending_policy(model, tied)[0]]

    def _names(self, pairs: Ints) -> list[Any]:
        actions = list(self.world.actions)
        return [actions[action] for action in self.world.pair_action[pairs].tolist()]

    def _by_state(self, values: list[Any]) -> dict[Any, Any]:
        states = list(self.world.states)
        return dict(zip([states[s] for s in live_states(self.world).tolist()], values, strict=True))


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Solution):
    """The estimates after one sweep. `q`, `best_actions` and `policy` look one step ahead of `v`.

    Attributes:
        number: Which sweep this is, from 1.
        change: The largest change that it made to any state's value.

    >>> import rlbook as rl
    >>> next(rl.value_iteration(rl.worlds.exam(), discount=0.9))
    <Sweep 1: change 3>
    """

    number: int = 0
    change: float = 0

    def __repr__(self) -> str:
        return f"<Sweep {self.number}: change {self.change:.3g}>"
