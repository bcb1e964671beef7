"""A policy, in any form that people write one, as a probability for each pair."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rlbook.checks import between, some
from rlbook.io.listing import SUM_TOLERANCE
from rlbook.pairs import Pairs
from rlbook.tables import Floats, Table

Policy = str | Mapping[Any, Any] | Table


def pair_probabilities(world: Pairs, policy: Policy) -> Floats:
    """The chance that `policy` takes each legal action, in the order of the world's pairs.

    A policy is `"random"`, `{state: action}`, `{state: {action: probability}}` or a `Table`
    of probabilities. It must cover every state that has a choice to make.

    >>> from rlbook.worlds import exam
    >>> pair_probabilities(exam(), {"tired": "rest", "fresh": {"rest": 0.1, "study": 0.9}}).tolist()
    [1.0, 0.0, 0.1, 0.9]
    """
    choices = np.diff(world.first_pair)[world.pair_state]
    if isinstance(policy, str) and policy == "random":
        return 1 / choices
    if isinstance(policy, Table) and policy.columns is not None:
        chances = _from_table(world, policy)
    elif isinstance(policy, Mapping):
        chances = _from_mapping(world, policy)
    else:
        raise ValueError(
            'policy must be "random", {state: action}, {state: {action: probability}} '
            f"or a Table of states by actions, not {policy!r:.60}"
        )
    sums = np.bincount(world.pair_state, chances)[world.pair_state]
    if (wrong := np.abs(sums - 1) > SUM_TOLERANCE).any():
        state, total = world.states[world.pair_state[wrong.argmax()]], sums[wrong.argmax()]
        raise ValueError(f"the policy's probabilities in state {state!r} sum to {total:.8g}, not 1")
    return chances / sums


def _from_mapping(world: Pairs, policy: Mapping[Any, Any]) -> Floats:
    chances = np.zeros(len(world.pair_state))
    choices = np.diff(world.first_pair)
    covered = choices == 0
    for state, choice in policy.items():
        position = world.states.index(state)
        if covered[position]:  # nothing is chosen after the end, whatever the policy says
            continue
        covered[position] = True
        if not isinstance(choice, Mapping | Table):
            chances[world.pair(state, choice)] = 1
            continue
        for action, chance in choice.items():
            world.actions.index(action)
            is_blank = isinstance(choice, Table) and np.isnan(chance)
            if chance != 0 and not is_blank:
                name = f"the policy's probability of {action!r} in state {state!r}"
                chances[world.pair(state, action)] = between(name, chance, 0, 1 + SUM_TOLERANCE)
    if (missing := np.flatnonzero(~covered & (choices > 1))).size:
        raise ValueError(f"the policy has no action for {some(world.states[s] for s in missing)}")
    chances[world.first_pair[:-1][~covered]] = 1
    return chances


def _from_table(world: Pairs, policy: Table) -> Floats:
    if policy.rows == world.states and policy.columns == world.actions:
        chances = policy.values[world.pair_state, world.pair_action]
        all_legal = np.count_nonzero(np.nan_to_num(policy.values)) == np.count_nonzero(chances)
        if all_legal and (chances >= 0).all():
            return chances
    return _from_mapping(world, dict(policy.items()))  # slower, but it names what is wrong
