"""Where solvers are known to go wrong: loops, slow convergence, extreme numbers, bad input."""

from fractions import Fraction
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import spsolve

import rlbook as rl

rows = rl.World.from_rows


def last(method, *arguments, **options):
    return lambda world, discount: [*method(world, *arguments, discount=discount, **options)][-1]


SOLVERS = {
    "solve": rl.solve,
    "value iteration": last(rl.value_iteration),
    "in place": last(rl.value_iteration, in_place=True),
    "policy iteration": last(rl.policy_iteration),
    "modified": last(rl.modified_policy_iteration),
}
EVALUATORS = {
    "evaluate": partial(rl.evaluate, policy="random"),
    "policy evaluation": last(rl.policy_evaluation, "random"),
}
every_solver = pytest.mark.parametrize("method", SOLVERS.values(), ids=SOLVERS)
ALL = SOLVERS | EVALUATORS
every_method = pytest.mark.parametrize("method", ALL.values(), ids=ALL)
TEMPTING = rows([("A", "stay", "A", 1, 0), ("A", "go", "B", 1, 1), ("B", "go", "end", 1, -2, True)])


def lingering(chance):
    return rows([("A", "go", "A", 1 - chance, -1), ("A", "go", "end", chance, -1, True)])


@every_method
@pytest.mark.parametrize(("reward", "word"), [(-1, "below"), (1, "above")])
def test_an_endless_loop_is_an_error_that_names_its_state(method, reward, word):
    world = rows([("fine", "go", "end", 1, 0, True), ("{A}", "go", "{A}", 1, reward)])
    with pytest.raises(ValueError, match=f"value of '{{A}}' is unbounded {word}"):
        method(world, discount=1)


@every_method
def test_nothing_is_earned_after_an_ending(method):
    assert method(rows([("A", "go", "A", 1, 1, True)]), discount=0.9).v["A"] == 1


@every_method
@pytest.mark.parametrize("chance", [0.5, 0.001])
def test_a_small_change_is_not_taken_for_a_small_error(method, chance):
    assert method(lingering(chance), discount=1).v["A"] == pytest.approx(-1 / chance, abs=1e-8)


@every_solver
def test_the_policy_ends_where_staying_ties(method):
    best = method(rows([("A", "stay", "A", 1, 0), ("A", "leave", "end", 1, 1, True)]), discount=1)
    assert (best.v["A"], best.policy["A"], best.best_actions["A"]) == (
        1,
        "leave",
        ("stay", "leave"),
    )


@every_solver
def test_a_free_loop_keeps_no_value_that_it_cannot_earn(method):
    best = method(TEMPTING, discount=1)
    assert (best.v["A"], best.policy["A"]) == (0, "stay")


def test_sweeps_told_to_begin_at_zero_say_when_they_settle_wrongly():
    assert [*rl.value_iteration(TEMPTING, discount=1, sweeps=5)][-1].v["A"] == 1
    with pytest.raises(ValueError, match="a loop keeps whatever value"):
        list(rl.value_iteration(TEMPTING, discount=1, initial=0))


@every_solver
def test_a_loop_whose_rewards_cancel_matters_only_if_it_can_beat_the_exit(method):
    loop = [("A", "on", "B", 1, 0.1), ("B", "on", "C", 1, 0.2), ("C", "on", "A", 1, -0.3)]
    best = method(rows([*loop, ("A", "out", "end", 1, 5, True)]), discount=1)
    assert (best.v["A"], best.policy["A"]) == (pytest.approx(5), "out")
    with pytest.raises(ValueError, match="'A', 'B', 'C' is undefined"):
        method(rows([*loop, ("A", "out", "end", 1, 0, True)]), discount=1)
    with pytest.raises(ValueError, match="'A', 'B', 'C' is unbounded or undefined"):
        method(rows(loop), discount=1)


def test_a_tiny_gain_beside_a_huge_reward_is_still_unbounded():
    loop = [("A", "on", "B", 1, 1.001), ("B", "on", "A", 1, -1)]
    with pytest.raises(ValueError, match="'A', 'B' is unbounded above"):
        rl.solve(rows([*loop, ("A", "out", "end", 1, 1e15, True)]), discount=1)


@pytest.mark.parametrize(("in_place", "expected"), [(False, [1, 0, 0]), (True, [1, 0.9, 0.81])])
def test_the_two_kinds_of_sweep(in_place, expected):
    world = rows([("A", "go", "end", 1, 1, True), ("B", "go", "A", 1, 0), ("C", "go", "B", 1, 0)])
    for method in (rl.value_iteration, partial(rl.policy_evaluation, policy="random")):
        sweep = next(method(world, discount=0.9, in_place=in_place))
        assert [sweep.v[state] for state in "ABC"] == pytest.approx(expected)
        assert (sweep.number, sweep.change) == (1, 1)


def test_a_backup_is_one_sweep():
    world = rl.worlds.chain()
    first, second = rl.policy_evaluation(world, "random", discount=0.9, sweeps=2)
    step = rl.backup(world, first.v, discount=0.9, policy="random")
    assert list(step.v) == list(second.v) == pytest.approx([-1.9, 0.575, 4.05, 0])
    assert rl.backup(world, first.v, discount=0.9).v["B"] == step.q["B", "right"] == 3.05


@patch("rlbook._fast.solver.stopping.MOST_SWEEPS", 50)
def test_sweeps_that_converge_too_slowly_end_with_an_error():
    with pytest.raises(ValueError, match="not converged in 50 sweeps"):
        list(rl.value_iteration(lingering(0.001), discount=1))


@pytest.mark.parametrize("reward", [1e-200, 1e-12, 1, 1e12, 1e200])
@pytest.mark.parametrize("discount", [0.9, 0.999999, 1 - 1e-12])
def test_any_scale_gets_nearly_all_its_digits(reward, discount):
    pays = {"worse": reward * (1 - 1e-7), "better": reward}
    world = rows([(s, a, 1 - s, 1, r) for s in (0, 1) for a, r in pays.items()])
    best, truth = rl.solve(world, discount=discount), Fraction(reward) / (1 - Fraction(discount))
    assert abs(Fraction(best.v[0]) - truth) <= max(1e-8 * min(reward, 1), 1e-15 * truth)
    if discount < 0.9999999:
        assert best.policy == {0: "better", 1: "better"}


def test_a_huge_reward_does_not_blur_the_small_ones():
    small = [("A", "now", "end", 1, 1, True), ("A", "wait", "B", 1, 0), ("B", "go", "end", 1, 2, 1)]
    best = rl.solve(rows([*small, ("C", "go", "end", 1, -1e30, True)]), discount=0.9)
    assert (best.v["A"], best.best_actions["A"]) == (pytest.approx(1.8), ("wait",))


def test_values_past_the_largest_float_are_refused():
    for steps in (None, 5):
        with pytest.raises(ValueError, match="too large for floats"):
            rl.solve(rows([("A", "go", "A", 1, 1e308)]), discount=0.9, steps=steps)


def test_a_long_walk():
    v = rl.solve(rl.worlds.random_walk(9999), discount=1).v
    np.testing.assert_allclose(np.asarray(v)[:-1], np.arange(10_000) / 10_000, rtol=0, atol=1e-8)


@pytest.mark.parametrize(("height", "width"), [(60, 60), (3, 1500)])
def test_wandering_across_a_field(height, width):
    field = rl.World.from_map(["." * width + "G"] * height, step_reward=-1, rewards={"G": -1})
    v = rl.evaluate(field, "random", discount=1).v.as_grid()
    column = np.arange(width + 1)
    expected = -2 * (width - column) * (width + column + 1)  # half the moves go up or down
    np.testing.assert_allclose(v, [expected] * height, rtol=0, atol=1e-8)


def test_a_shortcut_that_almost_never_works():
    risky = [(s, "leap", to, 0.5, -1, to >= 200) for s in range(200) for to in (0, s + 2)]
    safe = [(s, "walk", s + 1, 1, -1, s == 199) for s in range(200)]
    assert rl.solve(rows(risky + safe), discount=1).v[2] == pytest.approx(-198, abs=1e-8)
    free = [(*row[:4], float(row[5]), row[5]) for row in risky]
    assert rl.solve(rows(free), discount=1).v[0] == pytest.approx(1, abs=1e-8)
    assert rl.solve(rows(risky), discount=1).v[0] == pytest.approx(2 - 2**101, rel=1e-14)


def slow_sure_thing(length, prize=1, chance=1):
    """Trying advances one time in ten, or else starts again. Quitting pays 0.5."""
    table = [
        (length, "take", "end", chance, prize, True),
        (length, "take", "end", 1 - chance, 0, 1),
    ]
    for s in range(length):
        table += [
            (s, "quit", "end", 1, 0.5, True),
            (s, "try", 0, 0.9, 0),
            (s, "try", s + 1, 0.1, 0),
        ]
    return rows(table, start=0)


@pytest.mark.parametrize("length", [5, 13, 17, 30, 400])
@pytest.mark.parametrize(("prize", "chance", "worth"), [(1, 1, 1), (1, 0.7, 0.7), (0.4, 1, 0.5)])
def test_a_slow_sure_thing_is_not_overlooked(length, prize, chance, worth):
    best = rl.solve(slow_sure_thing(length, prize, chance), discount=1)
    assert best.start_value == pytest.approx(worth, abs=1e-8)
    assert rl.evaluate(best.world, best.policy, 1).start_value == pytest.approx(worth, abs=1e-8)


def test_policy_iteration_finds_a_slow_sure_thing():
    *_, final = rl.policy_iteration(slow_sure_thing(30), discount=1)
    assert (final.start_value, final.policy[0]) == (pytest.approx(1, abs=1e-8), "try")


def test_free_loops_that_leave_nothing_but_endings():
    table = [(s, "stay", s, 1, 0) for s in range(150)]
    table += [(s, "go", "end", 1, s - 1, True) for s in range(150)]
    best = rl.solve(rows(table), discount=1)
    assert [(best.v[s], best.policy[s]) for s in (0, 149)] == [(0, "stay"), (148, "go")]


def test_what_is_too_slow_to_pin_down_is_refused():
    with pytest.raises(ValueError, match="episodes last too long"):
        rl.solve(slow_sure_thing(1000), discount=1)
    for method in (rl.value_iteration, rl.modified_policy_iteration):
        with pytest.raises(ValueError, match="episodes can last too long"):
            list(method(slow_sure_thing(30), discount=1))


@pytest.mark.parametrize("discount", [1 - 1e-14, 1 - 2**-53])
def test_a_discount_next_to_1(discount):
    best = rl.solve(rl.worlds.cliff(), discount)
    assert best.start_value == pytest.approx(-13, abs=1e-8)


@every_method
@pytest.mark.parametrize("scale", [1e-9, 1e-100])
def test_small_rewards_get_as_many_digits(method, scale):
    exam = rl.worlds.exam()
    small = rows([(s, a, to, p, reward * scale) for s, a, to, p, reward, *_ in exam.rows()])
    expected = method(exam, discount=0.9).v.values
    assert method(small, discount=0.9).v.values / scale == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("discount", [0.5, 0.9, 0.99])
def test_sweeps_stop_by_the_textbooks_bound(discount):
    *early, final = rl.value_iteration(rl.worlds.exam(), discount, tolerance=1e-3)
    factor = discount / (1 - discount)
    assert final.change * factor <= 1e-3 < early[-1].change * factor


@pytest.mark.parametrize("discount", [0.9, 1])
def test_value_iteration_does_not_look_at_the_answer(discount):
    with patch("rlbook._fast.solver.stopping.best_values", side_effect=AssertionError):
        *_, final = rl.value_iteration(rl.worlds.gambler(goal=20), discount)
    np.testing.assert_allclose(final.v, rl.solve(final.world, discount).v, rtol=0, atol=1e-8)


def test_values_may_be_given_in_any_form():
    world, values = rl.worlds.chain(), [1, 0, 3, 0]
    for given in (np.array(values), values, {"A": 1, "C": 3}, world.state_table(values)):
        assert list(rl.backup(world, given, 0.5).v) == pytest.approx([-0.65, 0.5, 10, 0])
        for method in (rl.value_iteration, partial(rl.modified_policy_iteration, backups=1)):
            first = next(method(world, 0.5, initial=given))
            assert list(first.v) == pytest.approx([-0.65, 0.5, 10, 0])
    with pytest.raises(ValueError, match="unknown state 'tierd': did you mean 'tired'"):
        rl.backup(rl.worlds.exam(), {"tierd": 1}, 0.9)


def test_the_discount_may_be_given_by_position():
    exam = rl.worlds.exam()
    for sweeps in (
        rl.value_iteration(exam, 0.5),
        rl.modified_policy_iteration(exam, 0.5),
        rl.policy_evaluation(exam, "random", 0.5),
        rl.policy_iteration(exam, "random", 0.5),
        rl.policy_iteration(exam, 0.5),
    ):
        assert next(sweeps).discount == 0.5


@pytest.mark.parametrize(
    ("method", "options"),
    [
        (rl.value_iteration, {"discount": 2}),
        (rl.value_iteration, {"sweeps": 0}),
        (rl.value_iteration, {"initial": [1, 2, 3]}),
        (rl.modified_policy_iteration, {"backups": 0}),
        (rl.policy_iteration, {"tolerance": -1}),
        (rl.policy_iteration, {"discount": None}),
        (rl.policy_iteration, {"policy": 0.5}),
        (rl.policy_evaluation, {"policy": "greedy"}),
    ],
)
def test_a_generator_checks_its_arguments_at_the_call(method, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        method(rl.worlds.exam(), **{"discount": 0.9} | options)


@pytest.mark.parametrize("discount", [0.9, 0.999, 1])
@pytest.mark.parametrize("step_reward", [0, -1])
def test_a_loose_tolerance_is_still_a_bound(discount, step_reward):
    world = rl.World.from_map(["." * 45] * 44 + ["." * 44 + "G"], step_reward=step_reward, slip=0.2)
    rough = rl.solve(world, discount=discount, tolerance=1e-3)
    truth = rl.solve(world, discount=discount, tolerance=1e-11).v
    np.testing.assert_allclose(rl.backup(world, truth, discount=discount).v, truth, 0, 1e-11)
    for v in (rough.v, rl.evaluate(world, rough.policy, discount=discount).v):
        np.testing.assert_allclose(v, truth, rtol=0, atol=1e-3)


@pytest.mark.parametrize("discount", [0.99, 0.999999])
def test_a_large_world_whose_reward_repeats(discount):
    field = ["." * 50] * 49 + ["." * 49 + "F"]
    v = rl.solve(rl.World.from_map(field, rewards={"F": 1}), discount=discount).v.as_grid()
    d = Fraction(discount)  # walk to the food, then step off and on it for ever
    expected = [float(d ** (97 - column) / (1 - d * d)) for column in range(50)]
    np.testing.assert_allclose(v[0], expected, rtol=0, atol=1e-8)


def test_progress_is_shown_only_when_asked_for(capsys):
    for steps in (None, 5):
        rl.solve(rl.worlds.meadow(), discount=0.9, steps=steps)
        assert capsys.readouterr().err == ""
        rl.solve(rl.worlds.meadow(), discount=0.9, steps=steps, progress=True)
        assert capsys.readouterr().err.endswith("100%\n")


@pytest.mark.parametrize(
    "options",
    [{"discount": 1.1}, {"discount": np.nan}, {"tolerance": 0}, {"steps": 0}, {"steps": 10**9}],
)
def test_bad_arguments_are_refused_by_name(options):
    for method in (rl.solve, EVALUATORS["evaluate"]):
        with pytest.raises(ValueError, match=next(iter(options))):
            method(rl.worlds.exam(), **{"discount": 0.9} | options)


@pytest.mark.parametrize("discount", [0.9999, 1])
def test_a_walk_among_walls_matches_a_sparse_solver(discount):
    squares = np.random.default_rng(0).choice(list("..........#"), (47, 43))
    squares[:, 0], squares[::2, :], squares[0, 0] = ".", ".", "G"
    world = rl.World.from_map(map("".join, squares), step_reward=-1, slip=0.2)
    size, sizes = len(world.states), np.diff(world.first_outcome)
    here, chance = world.pair_state.repeat(sizes), world.probability / 4
    moves = sparse.csc_array((chance * ~world.done, (here, world.next_state)), (size, size))
    rewards = np.bincount(here, chance * world.reward, size)
    expected = spsolve(sparse.eye_array(size, format="csc") - discount * moves, rewards)
    np.testing.assert_allclose(
        rl.evaluate(world, "random", discount=discount).v, expected, rtol=1e-10
    )


@pytest.mark.parametrize(("actions", "outcomes"), [(1, 5), (2, 2), (6, 4)])
def test_a_large_world_that_mixes_quickly_meets_its_tolerance(actions, outcomes):
    rng, size = np.random.default_rng(0), 4000
    here, chances = np.arange(size).repeat(outcomes), np.full(size * outcomes, 1 / outcomes)
    P = [
        sparse.csr_array((chances, (here, rng.integers(size, size=len(here)))), (size, size))
        for _ in range(actions)
    ]
    R = rng.random((size, actions))
    v = np.asarray(rl.solve(rl.World.from_arrays(P, R), discount=0.99, tolerance=1e-6).v)
    backed_up = np.max([R[:, a] + 0.99 * P[a] @ v for a in range(actions)], axis=0)
    assert abs(backed_up - v).max() <= 1e-6 * (1 - 0.99)
