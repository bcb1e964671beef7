"""Policy iteration, for small worlds and for those in which sweeps are too slow."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rlbook._fast.solver import loops
from rlbook._fast.solver.linear import FEW_STATES, policy_values
from rlbook._fast.solver.model import ROUNDING, Model, TooSlow
from rlbook._fast.solver.paths import chance_of_nearing, route
from rlbook.tables import Floats, Ints

MOST_POLICIES = 2000


def improve(
    model: Model, choice: Ints | None, may_gain: bool
) -> Iterator[tuple[Floats, Ints, float]]:
    """Yield ever better policies' values, their pairs and the change that a backup would make.

    At discount 1 each policy is sure to end. A better one that is not has a loop that gains.
    """
    endless = model.leak.min() == 0 and model.pairs.width != 1
    if choice is None and endless:  # just below discount 1, even a poor policy is easy to evaluate
        for _, choice, _ in improve(replace(model, discount=1 - 1e-8), None, may_gain=False):  # noqa: B007
            pass
    if choice is None:
        simple = len(model) <= FEW_STATES or model.pairs.width == 1
        choice = model.pairs.argmax(
            model.reward if simple else chance_of_nearing(model, *route(model))
        )
    if endless and (trapped := loops.trapped_by(model, choice)).any():
        choice = np.where(trapped, loops.ending_policy(model, model.leak >= 0)[0], choice)

    tried = set()  # rounding can make each of two tied policies look better than the other
    while (key := hash(choice.tobytes())) not in tried:
        tried.add(key)
        if len(tried) > MOST_POLICIES:
            raise TooSlow
        v = policy_values(model.only(choice))
        q = model.backup(v)
        yield v, choice, float(abs(model.best(q) - v).max() + abs(q[choice] - v).max())

        margin = abs(v).max() * (1e-10 if may_gain else 8 * ROUNDING)
        if (model.best(q) - q[choice]).max() <= margin:
            return
        for _ in range(0 if endless else 4):  # looking further ahead saves whole evaluations
            q = model.backup(model.best(q))
        greedy = model.pairs.argmax(q)
        better = np.where(q[greedy] - q[choice] > margin, greedy, choice)
        if endless and (trapped := loops.trapped_by(model, better)).any():
            if may_gain:
                loops.refuse(trapped, "unbounded above", "a loop gains more each time round")
            better[trapped] = choice[trapped]  # it was only rounding
        choice = better
