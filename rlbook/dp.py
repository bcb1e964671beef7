"""The textbook methods, one sweep at a time. For the answer alone, `solve` is much quicker."""

from collections.abc import Iterator

from rlbook._fast.solver.answers import Estimates, exact_values
from rlbook._fast.solver.bellman import action_values, average_values, best_values, sweep_in_place
from rlbook._fast.solver.referee import Referee
from rlbook._fast.solver.results import Sweep
from rlbook.checks import count
from rlbook.io.policy import Policy, pair_probabilities
from rlbook.world import World


def policy_evaluation(
    world: World,
    policy: Policy,
    *,
    discount: float,
    in_place: bool = False,
    initial: Estimates | None = None,
    sweeps: int | None = None,
    tolerance: float = 1e-8,
) -> Iterator[Sweep]:
    """Find a policy's values by backing up every state, over and over.

    The arguments after `policy` are those of `value_iteration`.

    >>> import rlbook as rl
    >>> first, second = policy_evaluation(rl.worlds.chain(), "random", discount=0.9, sweeps=2)
    >>> round(first.v["C"], 2), round(second.v["C"], 2)
    (4.5, 4.05)
    """
    chances = pair_probabilities(world, policy)
    referee = Referee(world, discount, tolerance, sweeps, chances)
    v = referee.first_values(initial)
    while not referee.finished:
        if in_place:
            v = sweep_in_place(world, v, discount, chances)
        else:
            v = average_values(world, action_values(world, v, discount), chances)
        yield referee.record(v)


def value_iteration(
    world: World,
    *,
    discount: float,
    in_place: bool = False,
    initial: Estimates | None = None,
    sweeps: int | None = None,
    tolerance: float = 1e-8,
) -> Iterator[Sweep]:
    """Find the best values by giving every state the value of its best action, over and over.

    Args:
        world: The world to solve.
        discount: From 0 to 1.
        in_place: Use each new value at once, in the order of the states. Otherwise a sweep
            reads one array and writes another.
        initial: The values to begin from. Zeros, unless at discount 1 they could mislead.
        sweeps: Make exactly this many sweeps, however near or far the answer is.
        tolerance: Without `sweeps`, stop once every value is this close to the truth.

    >>> import rlbook as rl
    >>> [round(sweep.v["A"], 2) for sweep in value_iteration(rl.worlds.chain(), discount=0.9)]
    [-1.0, -1.9, 6.2, 6.2]
    """
    referee = Referee(world, discount, tolerance, sweeps)
    v = referee.first_values(initial)
    while not referee.finished:
        if in_place:
            v = sweep_in_place(world, v, discount)
        else:
            v = best_values(world, action_values(world, v, discount))
        yield referee.record(v)


def policy_iteration(
    world: World, policy: Policy | None = None, *, discount: float, tolerance: float = 1e-8
) -> Iterator[Sweep]:
    """Evaluate a policy exactly, switch to better actions, and repeat until there are none.

    Each sweep has one policy's values as `v` and the improved policy as `policy`. Unless one is
    given, the first policy is the random one, provided that it has finite values.

    >>> import rlbook as rl
    >>> [round(sweep.v["A"], 2) for sweep in policy_iteration(rl.worlds.chain(), discount=0.9)]
    [-0.7, 6.2]
    """
    referee = Referee(world, discount, tolerance)
    chances = referee.first_policy() if policy is None else pair_probabilities(world, policy)
    while not referee.finished:
        v = exact_values(world, chances, discount, tolerance / 2)
        yield referee.record(v, exact=True)
        chances = referee.greedy(v)


def modified_policy_iteration(
    world: World,
    *,
    discount: float,
    backups: int = 5,
    initial: Estimates | None = None,
    sweeps: int | None = None,
    tolerance: float = 1e-8,
) -> Iterator[Sweep]:
    """Take the best actions so far, evaluate them roughly with a few `backups`, and repeat.

    One backup makes it value iteration, whose other arguments it shares, and very many make it
    policy iteration. At discount 1 it begins from the values of a policy that ends.

    >>> import rlbook as rl
    >>> *_, last = modified_policy_iteration(rl.worlds.exam(), discount=0.9)
    >>> round(last.v["tired"], 2), last.policy["tired"]
    (19.35, 'rest')
    """
    referee = Referee(world, discount, tolerance, sweeps)
    v = referee.first_values(initial, from_below=True)
    while not referee.finished:
        chances = referee.greedy(v)
        for _ in range(count("backups", backups)):
            v = average_values(world, action_values(world, v, discount), chances)
        yield referee.record(v)
