"""Worlds from Gymnasium's transition tables, bare or published by an environment."""

import copy
import math
from collections.abc import Iterator, Mapping
from itertools import chain, repeat
from typing import Any

import numpy as np

from rlbook.io.listing import Listing
from rlbook.io.rows import Row, read_rows
from rlbook.tables import Labels

# Gymnasium's own wrappers that only watch. A time limit belongs to the question, not the world.
WATCHERS = {
    "HumanRendering",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "TimeLimit",
}
TRIAL_EPISODES, TRIAL_STEPS = 50, 20


def read_gymnasium(env: Any, start: Any) -> tuple[Listing, Any]:
    """The outcomes in `env.unwrapped.P`, and `start`, or if that is None, the environment's."""
    if isinstance(env, Mapping | list):
        return read_table(env), start

    import gymnasium

    if not isinstance(env, gymnasium.Env):
        raise ValueError(
            f"expected one environment, as gymnasium.make gives, or its table, not {env!r:.60}"
        )
    core: Any = env.unwrapped
    name = type(core).__name__
    spaces = (core.observation_space, core.action_space)
    if not hasattr(core, "P") or not all(isinstance(s, gymnasium.spaces.Discrete) for s in spaces):
        raise ValueError(
            f"{name} publishes no transition table, env.unwrapped.P[state][action] with Discrete "
            "states and actions, so it cannot be made a World or solved. The learners and "
            "rl.rollout need no table: give them the environment itself"
        )
    while isinstance(env, gymnasium.Wrapper):
        for method in (type(env).step, type(env).reset):
            if method.__qualname__.split(".")[0] not in {"Wrapper", *WATCHERS}:
                raise ValueError(
                    f"the {type(env).__name__} wrapper can make {name} behave unlike its table: "
                    "pass env.unwrapped if you want the world without it"
                )
        env = env.env
    if getattr(core, "fickle_passenger", False) and getattr(core, "fickle_probability", 1) > 0:
        raise ValueError(
            f"with fickle_passenger=True, {name} behaves unlike its table, which leaves out the "
            "passenger's change of mind: turn that option off"
        )

    states, actions = (range(int(space.start), int(space.start + space.n)) for space in spaces)
    rows = _rows(core.P, getattr(core, "P_noise", None))
    listing = read_rows(rows, 0, Labels(states, "state"), Labels(actions, "action"))
    first_states = _try_out(core)
    if start is None:
        start = getattr(core, "initial_state_distrib", None)
        if start is None and len(first_states) != 1:
            raise ValueError(f"{name} publishes no initial_state_distrib: say where with start=")
        start = first_states.pop() if start is None else np.asarray(start)
        if strays := [s for s in first_states if s not in states or not start[states.index(s)]]:
            raise ValueError(
                f"{name} behaves unlike its table: it started in {strays[0]}, which its "
                "initial_state_distrib rules out. Say where with start="
            )
    return listing, start


def read_table(table: Any, noise: float = 0, states: Labels | None = None) -> Listing:
    """The outcomes in a bare table. Its states keep their order, even those with no actions."""
    if states is None:
        listed = (state for state, _ in _entries(table))
        states = Labels(dict.fromkeys(chain(listed, read_rows(_rows(table)).states)), "state")
    return read_rows(_rows(table), noise, states)


def _rows(table: Any, noise: Any = None) -> Iterator[Row]:
    """The rows of `table[state][action]`, which lists (probability, next state, reward, done).

    Such a table has no place for noise, so `to_gymnasium` publishes one of the same shape for it.
    """
    place = "P"
    try:
        for state, choices in _entries(table):
            place = f"P[{state!r}]"
            for action, outcomes in _entries(choices):
                for i, (probability, next_state, reward, done) in enumerate(outcomes):
                    row = state, action, next_state, probability, reward, done
                    yield row if noise is None else (*row, noise[state][action][i])
    except (TypeError, ValueError):
        raise ValueError(
            f"{place} must give each action a list of (probability, next state, reward, terminated)"
        ) from None


def _entries(table: Any) -> Any:
    return table.items() if isinstance(table, Mapping) else enumerate(table)


def _try_out(core: Any) -> set[int]:
    """Play a copy, refusing any step that the table rules out. Returns the first states seen."""
    try:
        trial = copy.deepcopy(core, {id(core.P): core.P})
    except TypeError:  # an open window cannot be copied
        return set()
    trial.render_mode = None
    rng, first_states = np.random.default_rng(0), set()
    for episode in range(TRIAL_EPISODES):
        state = int(trial.reset(seed=episode)[0])
        first_states.add(state)
        for _ in range(TRIAL_STEPS):
            legal = [action for action, outcomes in _entries(core.P[state]) if outcomes]
            if not legal:
                break
            action = legal[rng.integers(len(legal))]
            after, paid, ended, cut, _ = trial.step(action)
            noises = core.P_noise[state][action] if hasattr(core, "P_noise") else repeat(0)
            listed = zip(core.P[state][action], noises, strict=False)
            if not any(
                chance > 0
                and (next_state, done) == (after, ended)
                and (noise or math.isclose(reward, paid, rel_tol=1e-6))
                for (chance, next_state, reward, done), noise in listed
            ):
                raise ValueError(
                    f"{type(core).__name__} behaves unlike its table, which does not list this: "
                    f"action {action} in state {state} led to {after} with reward {paid} "
                    f"and terminated={ended}"
                )
            if ended or cut:
                break
            state = int(after)
    return first_states
