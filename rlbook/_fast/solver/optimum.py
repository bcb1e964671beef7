"""The way into the solver: any model's best values, and its errors in a world's own words."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from rlbook._fast.solver.decimals import in_decimals
from rlbook._fast.solver.iteration import Optimum, discounted
from rlbook._fast.solver.loops import NoFiniteValue
from rlbook._fast.solver.model import (
    LONGEST,
    Model,
    NotConverged,
    for_all_states,
    live_states,
    model_of,
)
from rlbook._fast.solver.undiscounted import undiscounted
from rlbook.checks import some
from rlbook.progress import Progress
from rlbook.tables import Floats
from rlbook.world import World


def best_values(model: Model, tolerance: float, progress: bool = False) -> Optimum:
    """Values within `tolerance` of the best, and a policy that earns them."""
    report = Progress("solving", 100, progress)
    if model.horizon == np.inf:
        best = undiscounted(model, tolerance, report)
    else:
        try:
            if model.horizon > 10 * LONGEST:
                raise NotConverged
            best = discounted(model, tolerance, report)
        except NotConverged:
            best = in_decimals(model, tolerance, model.pairs.first, may_gain=False)
    if not np.isfinite(best.v).all():  # in the browser, an overflow raises nothing
        raise FloatingPointError
    report.show(100)
    return best


def policy_values(
    world: World, chances: Floats, discount: float, tolerance: float, progress: bool = False
) -> Floats:
    """Each state's value under the policy that takes each pair with these chances."""
    with explained(world):
        model = model_of(world, discount, chances)
        return for_all_states(world, best_values(model, scaled(tolerance, model), progress).v)


def scaled(tolerance: float, model: Model) -> float:
    """The tolerance for this model. Tiny rewards deserve as many digits as ordinary ones."""
    return tolerance * min(1.0, max(float(model.reward.max()), -float(model.reward.min())))


@contextmanager
def explained(world: World) -> Iterator[None]:
    """Put the states' names into an error, and make an error of an overflow."""
    try:
        with np.errstate(over="raise", invalid="raise", under="ignore"):
            yield
    except NoFiniteValue as error:
        names = some(world.states[s] for s in live_states(world)[error.states])
        advice = "Use a discount below 1, or set steps="
        raise ValueError(f"{str(error).format(names)}. {advice}") from None
    except FloatingPointError:
        raise ValueError("the values are too large for floats: scale the rewards down") from None
