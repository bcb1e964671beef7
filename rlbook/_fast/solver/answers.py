"""Exact answers in one call."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from rlbook._fast.solver.bellman import action_values, average_values, best_values, live_states
from rlbook._fast.solver.horizon import StepsLeft, work_backwards
from rlbook._fast.solver.loops import NoFiniteValue
from rlbook._fast.solver.model import model_of
from rlbook._fast.solver.optimal import Optimiser
from rlbook._fast.solver.results import Solution, Values
from rlbook.checks import between, finite, positive, some
from rlbook.io.policy import Policy, pair_probabilities
from rlbook.io.rows import read_rows
from rlbook.tables import Floats, Table
from rlbook.world import World

Estimates = float | Mapping[Any, float] | Table
"""Values for the states: one number for all, `{state: value}` (0 if left out) or a `Table`."""


def solve(
    world: World,
    discount: float,
    *,
    steps: int | None = None,
    tolerance: float = 1e-8,
    progress: bool = False,
) -> Solution:
    """The best values in a world, every best action, and a policy that earns those values.

    Args:
        world: The world to solve.
        discount: From 0 to 1. At 1, a value that is unbounded or undefined is an error.
        steps: Count only this many steps. The best action then depends on the steps left:
            `policy` is the first move, and `with_steps_left[n].policy` the move with `n` to go.
        tolerance: The most by which any value may be wrong, down to what floats allow.
        progress: Show how far a long solve has got.

    >>> import rlbook as rl
    >>> best = solve(rl.worlds.exam(), discount=0.9)
    >>> best.q
            rest  study
    tired  19.35  17.53
    fresh  18.47  20.65
    >>> best.policy
    {'tired': 'rest', 'fresh': 'study'}
    """
    discount, tolerance = checked(world, discount, tolerance)
    with explained(world):
        model = model_of(world, discount)
        if steps is not None:
            later, v = work_backwards(world, model, steps, progress=progress)
            plans = StepsLeft(world, discount, steps)
            return Solution(world, discount, v, later, with_steps_left=plans)
        best = Optimiser(model, tolerance, progress)
    v = for_all_states(world, best.v)
    return Solution(world, discount, v, _choice=best.choice, _error=best.error)


def evaluate(
    world: World,
    policy: Policy,
    discount: float,
    *,
    steps: int | None = None,
    tolerance: float = 1e-8,
    progress: bool = False,
) -> Values:
    """The values of one policy: `"random"`, `{state: action}` or `{state: {action: chance}}`.

    The other arguments are those of `solve`.

    >>> import rlbook as rl
    >>> round(evaluate(rl.worlds.exam(), "random", discount=1, steps=20).start_value, 2)
    19.44
    """
    discount, tolerance = checked(world, discount, tolerance)
    chances = pair_probabilities(world, policy)
    if steps is None:
        return Values(world, discount, exact_values(world, chances, discount, tolerance, progress))
    with explained(world):
        model = model_of(world, discount, chances)
        later, v = work_backwards(world, model, steps, progress=progress)
    return Values(world, discount, v, later)


def backup(world: World, v: Estimates, *, discount: float, policy: Policy | None = None) -> Values:
    """One Bellman backup of every state from the estimates `v`.

    The result's `q` is each action's reward plus the discounted `v` of where it leads. Its `v`
    is the largest of those or, given a policy, their average under that policy.

    >>> import rlbook as rl
    >>> step = backup(rl.worlds.chain(), {"B": -1, "C": 4.5}, discount=0.9, policy="random")
    >>> round(step.q["B", "right"], 3), round(step.v["B"], 3)
    (3.05, 1.025)
    """
    discount, old = checked(world, discount)[0], as_array(world, v)
    with explained(world):
        q = action_values(world, old, discount)
    if policy is None:
        return Values(world, discount, best_values(world, q), old)
    return Values(world, discount, average_values(world, q, pair_probabilities(world, policy)), old)


def reward_process(world: World, policy: Policy) -> World:
    """The Markov reward process left once a policy is fixed: a world whose one action is "follow".

    Outcomes that differ only in the action that led to them are merged.

    >>> import rlbook as rl
    >>> process = reward_process(rl.worlds.chain(), "random")
    >>> [(o.next_state, o.probability, o.reward) for o in process.outcomes("A", "follow")]
    [('A', 0.35, -1.0), ('B', 0.65, -1.0)]
    """
    chances = pair_probabilities(world, policy).repeat(np.diff(world.first_outcome)).tolist()
    merged: dict[tuple[Any, ...], float] = {}
    for chance, (state, _, next_state, p, *rest) in zip(chances, world.rows(), strict=True):
        key = (state, next_state, *rest)
        merged[key] = merged.get(key, 0) + chance * p
    rows = [(state, "follow", to, p, *rest) for (state, to, *rest), p in merged.items()]
    return World(read_rows(rows, states=world.states), world.start)


def exact_values(
    world: World, chances: Floats, discount: float, tolerance: float, progress: bool = False
) -> Floats:
    """Each state's value under the policy that takes each pair with these chances."""
    with explained(world):
        model = model_of(world, discount, chances)
        return for_all_states(world, Optimiser(model, tolerance, progress).v)


def checked(world: World, discount: float, tolerance: float = 1) -> tuple[float, float]:
    """Check the arguments that every method takes."""
    if not isinstance(world, World):
        raise ValueError(
            f"world must be a World, not {world!r:.60}: use one of World's from_ methods"
        )
    return between("discount", discount, 0, 1), positive("tolerance", tolerance)


def as_array(world: World, estimates: Estimates) -> Floats:
    """One number per state, with 0 for the terminal ones."""
    v = np.zeros(len(world.states))
    if (
        isinstance(estimates, Table)
        and (estimates.rows, estimates.columns) == (world.states, None)
        and np.isfinite(estimates.values).all()
    ):
        v = estimates.values
    elif isinstance(estimates, Mapping | Table):
        for state, value in estimates.items():
            v[world.states.index(state)] = finite(f"the value of {state!r}", value)
    else:
        v[:] = finite("values given as neither {state: value} nor a Table", estimates)
    return for_all_states(world, v[live_states(world)])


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


def for_all_states(world: World, live_values: Floats) -> Floats:
    """Put the terminal states, each worth 0, back among a model's values."""
    v = np.zeros(len(world.states))
    v[live_states(world)] = live_values
    return v
