"""A world as a Gymnasium environment. Importing this needs Gymnasium."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from rlbook.checks import count
from rlbook.io.listing import Outcome

if TYPE_CHECKING:
    from rlbook.world import World


class WorldEnv(gymnasium.Env[int, int]):
    """Observations and actions are positions in `world.states` and `world.actions`.

    Gymnasium lets an agent try any action anywhere. Here an illegal action is played as the
    state's first legal one, which leaves the best values as they were. `info["action_mask"]`
    marks the legal ones.
    """

    def __init__(self, world: "World", max_steps: int | None = None) -> None:
        self.world = world
        self.max_steps = None if max_steps is None else count("max_steps", max_steps)
        self.observation_space: Any = gymnasium.spaces.Discrete(len(world.states))
        self.action_space: Any = gymnasium.spaces.Discrete(len(world.actions))
        self.initial_state_distrib = world.start
        arguments = {"world": world, "max_steps": max_steps}
        self.spec = EnvSpec("rlbook/World-v0", f"{__name__}:WorldEnv", kwargs=arguments)
        self._state: Any = None
        self._steps, self._playing = 0, False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._state, self._steps, self._playing = self.world.reset(self.np_random), 0, True
        return self.world.states.index(self._state), self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset first")
        if not self.action_space.contains(action):
            last = len(self.world.actions) - 1
            raise ValueError(f"action must be a whole number from 0 to {last}, not {action!r}")
        played = self._played(self._state, int(action))
        reward, self._state, done = self.world.step(self._state, played, self.np_random)
        self._steps, self._playing = self._steps + 1, not done
        out_of_time = self.max_steps is not None and self._steps >= self.max_steps
        return self.world.states.index(self._state), reward, done, out_of_time, self._info()

    @cached_property
    def P(self) -> dict[int, dict[int, list[Any]]]:
        """The transition table, in the form of Gymnasium's own small environments."""
        position = self.world.states.index
        return self._table(lambda o: (o.probability, position(o.next_state), o.reward, o.done))

    @cached_property
    def P_noise(self) -> dict[int, dict[int, list[Any]]]:
        """The standard deviation of each reward in `P`."""
        return self._table(lambda outcome: outcome.noise)

    def _table(self, entry: Callable[[Outcome], Any]) -> dict[int, dict[int, list[Any]]]:
        def outcomes(state: Any, action: int) -> list[Outcome]:
            if not self.world.legal_actions(state):
                return [Outcome(1.0, state, 0.0, 0.0, True)]
            return self.world.outcomes(state, self._played(state, action))

        actions = range(len(self.world.actions))
        return {
            position: {action: list(map(entry, outcomes(state, action))) for action in actions}
            for position, state in enumerate(self.world.states)
        }

    def _played(self, state: Any, action: int) -> Any:
        legal, chosen = self.world.legal_actions(state), self.world.actions[action]
        return chosen if chosen in legal else legal[0]

    def _info(self) -> dict[str, Any]:
        legal = set(self.world.legal_actions(self._state))
        return {"action_mask": np.array([name in legal for name in self.world.actions], np.int8)}
