"""The exact methods against independent answers, on random worlds."""

from contextlib import contextmanager, nullcontext
from fractions import Fraction
from functools import partial
from random import Random
from unittest.mock import Mock, patch

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
from hypothesis import example, given, settings
from hypothesis import strategies as st

import rlbook as rl
from rlbook._fast.solver.model import NotConverged
from tests.library import exact_oracle as oracle

seeded = partial(settings, derandomize=True, deadline=None, database=None)
tiny_worlds = st.integers(0, 2**32).map(lambda seed: oracle.random_rules(Random(seed)))
discounts = st.sampled_from([0, 0.5, 0.9, 0.999, 0.999999, 1, 1, 1, 1])

METHODS = [
    rl.value_iteration,
    partial(rl.value_iteration, in_place=True),
    rl.policy_iteration,
    rl.modified_policy_iteration,
]


def assert_close(values, truth, tolerance=1e-8):
    for state, value in enumerate(truth):
        assert abs(Fraction(values[state]) - value) <= tolerance


def check_solution(rules, discount, solve):
    truth, world = oracle.best_values(rules, discount), oracle.make_world(rules)
    if isinstance(truth, str):
        with pytest.raises(ValueError, match=truth):
            solve(world, discount=discount)
        return
    best = solve(world, discount=discount)
    assert_close(best.v, truth)
    followed = oracle.chain_values({s: rules[s][best.policy[s]] for s in rules}, discount)
    assert_close(followed, truth)
    for state, actions in rules.items():
        assert best.policy[state] in best.best_actions[state]
        for action, outcomes in actions.items():
            gap = truth[state] - oracle.action_value(outcomes, truth, discount)
            assert gap <= 4e-8 if action in best.best_actions[state] else gap > 0


@contextmanager
def as_if_large():
    """Send tiny worlds down the paths that large ones take."""
    with (
        patch("rlbook._fast.solver.sparse.FEW_ENTRIES", 0),
        patch("rlbook._fast.solver.linear.FEW_STATES", 0),
        patch("rlbook._fast.solver.iteration.FEW_STATES", 0),
        patch("rlbook._fast.solver.undiscounted.FEW_STATES", 0),
    ):
        yield


def in_decimals():
    """Send them down the path that is taken when floats do not suffice."""
    refusal = Mock(side_effect=NotConverged)
    return patch.multiple("rlbook._fast.solver.undiscounted", refine=refusal)


@seeded(max_examples=600)
@given(tiny_worlds, discounts, st.sampled_from([nullcontext, as_if_large, in_decimals]))
@example(
    oracle.random_rules(Random(891)), 0.999999, as_if_large
)  # sweeps begin far from values near 0
@example(oracle.random_rules(Random(300520)), 1, as_if_large)  # they stall on a loop that cancels
def test_solve_matches_the_best_of_all_policies(rules, discount, path):
    with path():
        check_solution(rules, discount, rl.solve)


@seeded(max_examples=200)
@given(tiny_worlds, st.sampled_from([0, 0.5, 0.9, 1, 1, 1]), st.sampled_from(METHODS))
def test_the_last_sweep_matches_the_best_of_all_policies(rules, discount, method):
    check_solution(rules, discount, lambda world, discount: [*method(world, discount=discount)][-1])


@seeded(max_examples=200)
@given(tiny_worlds, discounts)
def test_evaluate_matches_the_policys_equations(rules, discount):
    chain = {
        state: [(p / len(actions), *rest) for each in actions.values() for p, *rest in each]
        for state, actions in rules.items()
    }
    truth = oracle.chain_values(chain, discount)
    evaluate = partial(rl.evaluate, oracle.make_world(rules), "random", discount=discount)
    if truth is None:
        with pytest.raises(ValueError, match="unbounded"):
            evaluate()
    else:
        assert_close(evaluate().v, truth)


@seeded(max_examples=100)
@given(tiny_worlds, discounts, st.integers(1, 5))
def test_a_fixed_horizon_matches_working_backwards(rules, discount, steps):
    plan = rl.solve(oracle.make_world(rules), discount=discount, steps=steps)
    v = [0] * len(rules)
    for left in range(1, steps + 1):
        q = [{a: oracle.action_value(o, v, discount) for a, o in rules[s].items()} for s in rules]
        v = [max(row.values()) for row in q]
        policy = plan.with_steps_left[left].policy
        assert_close([q[s][policy[s]] for s in rules], v, 1e-12)
    assert_close(plan.v, v, 1e-12)
    assert plan.policy == policy


def larger_world(seed, size, reach):
    """Uneven actions and outcomes, each at most `reach` states away. Every loop costs something."""
    rng, rows = np.random.default_rng(seed), []
    for state in range(size):
        for action in range(rng.integers(1, 5)):
            for p in rng.dirichlet(np.ones(rng.integers(1, 5))):
                to = (state + rng.integers(-reach, reach + 1)) % size
                rows.append((state, action, int(to), p, -rng.integers(1, 4), False))
        if state % 20 == 0:
            rows.append((state, 4, state, 1, rng.integers(-5, 20), True))
        else:
            rows.append((state, 4, state - 1, 1, -5, False))
    return rl.World.from_rows(rows, states=range(size))


def linear_programme(world, discount):
    """The smallest v that no backup can raise."""
    pairs, size = len(world.pair_state), len(world.states)
    pair = np.arange(pairs).repeat(np.diff(world.first_outcome))
    weights = discount * world.probability * ~world.done
    moves = scipy.sparse.coo_array((weights, (pair, world.next_state)), (pairs, size))
    own = scipy.sparse.coo_array((np.ones(pairs), (range(pairs), world.pair_state)), (pairs, size))
    rewards = np.bincount(pair, world.probability * world.reward)
    return scipy.optimize.linprog(np.ones(size), moves - own, -rewards, bounds=(None, None)).x


@seeded(max_examples=8)
@given(
    st.integers(0, 999), st.sampled_from([200, 700, 1700]), st.sampled_from([1, 3, 12]), discounts
)
def test_larger_worlds_match_a_linear_programme(seed, size, reach, discount):
    world = larger_world(seed, size, reach)
    best = rl.solve(world, discount=discount)
    np.testing.assert_allclose(best.v, linear_programme(world, discount), rtol=0, atol=1e-5)
    followed = rl.evaluate(world, best.policy, discount=discount)
    np.testing.assert_allclose(followed.v, best.v, rtol=0, atol=2e-8)
