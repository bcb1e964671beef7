"""On large maps the policy must reach the goal, also where no value shows the way."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import spsolve

import rlbook as rl

DISCOUNTS = [1e-6, 0.1, 0.5, 0.9, 0.99, 0.9999, 1]
CORRIDOR = ["S" + "." * 250 + "G"]


@pytest.fixture(params=["with SciPy", "numpy alone"])
def either_way(request, monkeypatch):
    if request.param == "numpy alone":
        for name in [name for name in sys.modules if name.partition(".")[0] == "scipy"]:
            monkeypatch.setitem(sys.modules, name, None)


def winding(side):
    gaps = ["#" * (side - 1) + ".", "." + "#" * (side - 1)]
    rows = [gaps[row // 2 % 2] if row % 2 else "." * side for row in range(side)]
    return ["S" + rows[0][1:], *rows[1:-1], rows[-1][:-1] + "G"]


def scattered(seed, height, width, mark="#", share=0.3):
    squares = np.where(np.random.default_rng(seed).random((height, width)) < share, mark, ".")
    squares[:2, :2] = squares[-3:, -3:] = "."
    squares[0, 0], squares[-1, -1] = "S", "G"
    return list(map("".join, squares))


def steps_to_goal(rows):
    """The fewest moves from each square that has a way to the goal, by breadth-first search."""
    steps = {(r, row.index("G")): 0 for r, row in enumerate(rows) if "G" in row}
    for r, c in (queue := list(steps)):
        for to in ((r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)):
            inside = 0 <= to[0] < len(rows) and 0 <= to[1] < len(rows[0])
            if inside and rows[to[0]][to[1]] in ".S" and to not in steps:
                steps[to] = steps[r, c] + 1
                queue.append(to)
    return steps


def assert_shortest(best, rows):
    steps, world = steps_to_goal(rows), best.world
    for state in steps.keys() & best.policy.keys():
        shortest = tuple(
            action
            for action in world.actions
            if steps.get(world.outcomes(state, action)[0].next_state) == steps[state] - 1
        )
        assert best.policy[state] in shortest
        if best.discount < 0.9999:
            assert best.best_actions[state] == shortest


@pytest.mark.parametrize(
    "method", [rl.solve, rl.value_iteration, rl.policy_iteration, rl.modified_policy_iteration]
)
@pytest.mark.parametrize("step_reward", [0, -1])
@pytest.mark.parametrize(
    ("rows", "discount"),
    [(CORRIDOR, 0.9), (winding(21), 0.9), (scattered(0, 20, 20, share=0), 0.5), (CORRIDOR, 0.01)],
    ids=["corridor", "maze", "field", "underflow"],
)
def test_a_goal_too_far_to_show_in_the_values(method, step_reward, rows, discount):
    best = method(rl.World.from_map(rows, step_reward=step_reward), discount)
    assert_shortest(best if method is rl.solve else [*best][-1], rows)


@pytest.mark.parametrize("step_reward", [0, -1])
def test_the_last_sweep_in_place_shows_the_way(step_reward):
    world = rl.World.from_map(rows := winding(11), step_reward=step_reward)
    assert_shortest([*rl.value_iteration(world, 0.5, in_place=True)][-1], rows)


def test_an_early_sweep_shows_no_more_than_its_values():
    first = next(rl.value_iteration(rl.World.from_map(CORRIDOR), 0.9))
    assert len(first.best_actions[0, 0]) == 4


def test_a_plan_for_many_steps_heads_for_the_goal():
    world = rl.World.from_map(CORRIDOR, step_reward=-1)
    assert set(rl.solve(world, 0.5, steps=300).policy.values()) == {"right"}


def test_a_reward_that_repeats_is_a_goal_too():
    world = rl.World.from_map(["S" + "." * 400 + "F"], rewards={"F": 1})
    policy = rl.solve(world, 0.1).policy
    assert {policy[0, column] for column in range(401)} == {"right"}


def test_the_better_of_two_far_goals_is_chosen():
    world = rl.World.from_map("G" + "." * 600 + "F", rewards={"F": 1000}, exits="GF")
    policy = rl.solve(world, 0.5).policy  # 1000 makes up for 9 more steps, but not for 11
    assert [policy[0, column] for column in (295, 296)] == ["left", "right"]


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("discount", DISCOUNTS)
@pytest.mark.parametrize("seed", range(4))
def test_without_slip_the_policy_takes_a_shortest_way(seed, discount):
    mark, step_reward = [("#", 0), ("H", 0), ("#", -1), ("#", -0.04)][seed]
    rows = scattered(seed, *[(12, 200), (50, 50)][seed % 2], mark, share=0.2)
    if discount == 1 and step_reward:  # a square that is walled in has no finite value
        ways = steps_to_goal(rows)
        rows = [
            "".join(m if (r, c) in ways else "#" for c, m in enumerate(row))
            for r, row in enumerate(rows)
        ]
    assert_shortest(rl.solve(rl.World.from_map(rows, step_reward=step_reward), discount), rows)


def mean_steps(best, states):
    """The mean length of an episode from each of these states, which must all be sure to end."""
    world, size = best.world, len(best.world.states)
    taken = np.isin(np.arange(len(world.pair_state)), best.chosen_pairs)
    sizes = np.diff(world.first_outcome)
    here, used = world.pair_state.repeat(sizes), taken.repeat(sizes)
    moves = sparse.csr_array(
        (world.probability[used], (here[used], world.next_state[used])), (size, size)
    )
    inside = [world.states.index(state) for state in states]
    ends = np.unique(world.next_state[world.done])
    assert np.isfinite(dijkstra(moves.T, indices=ends, min_only=True)[inside]).all()
    equations = sparse.eye_array(len(inside)) - moves[inside][:, inside]
    return spsolve(equations.tocsc(), np.ones(len(inside)))


@pytest.mark.parametrize("discount", DISCOUNTS)
@pytest.mark.parametrize("seed", range(4))
def test_with_slip_the_policy_reaches_the_goal_without_dawdling(seed, discount):
    rows = [scattered(seed, 50, 50), winding(31), scattered(seed, 12, 200, share=0.2), CORRIDOR][
        seed
    ]
    step_reward = -(seed % 2)
    world = rl.World.from_map(rows, step_reward=step_reward, slip=[0.2, 0.1, 0.3, 0.5][seed])
    best = rl.solve(world, discount)
    steps = {state: count for state, count in steps_to_goal(rows).items() if count}
    assert max(steps.values()) > 90
    assert (mean_steps(best, steps) < 2.5 * np.array([*steps.values()]) + 10).all()
    np.testing.assert_allclose(
        rl.evaluate(world, best.policy, discount).v, best.v, rtol=0, atol=2e-8
    )


def test_an_ordinary_icy_map_at_discount_1():
    rows = """S.H....... .......... .......... ..H....... .HH.......
              .......... .H........ H......H.. ..H....... .........G"""
    world = rl.World.from_map(rows.split(), slip=0.1)
    for best in (rl.solve(world, 1), [*rl.policy_iteration(world, 1)][-1]):
        assert best.start_value == pytest.approx(1, abs=1e-8)
        assert rl.evaluate(world, best.policy, 1).start_value == pytest.approx(1, abs=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_icy_maps_with_hazards_at_discount_1(seed):
    world = rl.World.from_map(scattered(seed, 30, 30, "H", 0.1), slip=0.02)
    best = rl.solve(world, 1)
    np.testing.assert_allclose(rl.evaluate(world, best.policy, 1).v, best.v, rtol=0, atol=2e-8)
    np.testing.assert_allclose(rl.backup(world, best.v, 1).v, best.v, rtol=0, atol=1e-12)
    hurried = rl.evaluate(world, rl.solve(world, 1 - 1e-10).policy, 1)
    assert (best.v.values >= hurried.v.values - 2e-8).all()


@pytest.mark.slow
@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(
    ("rows", "slip", "discount", "worth"),
    [
        (scattered(0, 315, 315, share=0), 0, 0.99, 0.99**627),
        (scattered(0, 315, 315, "H", 0.01), 0.2, 1, 1),
        (["S" + "." * 99_990 + "G"], 0.9, 1, 1),
        (["S" + "." * 20_000 + "G"], 0, 0.9999, 0.9999**20_000),
        (["S" + "." * 99_990 + "G"], 0.5, 0.99, 0),
    ],
    ids=["field", "hazards", "icy corridor", "patient corridor", "far goal"],
)
def test_the_largest_maps_that_a_lab_takes(rows, slip, discount, worth):
    best = rl.solve(rl.World.from_map(rows, slip=slip), discount)
    assert best.start_value == pytest.approx(worth, abs=1e-8)
    assert best.policy[0, 0] in best.best_actions[0, 0]


@pytest.mark.usefixtures("either_way")
def test_worlds_too_large_for_a_full_matrix():
    board = rl.World.from_rows(rl.worlds.tic_tac_toe().rows())  # a copy, not yet rearranged
    assert rl.solve(board, 1).start_value == pytest.approx(191 / 192)
    assert rl.solve(rl.worlds.random_walk(4999), 1).start_value == pytest.approx(0.5, abs=1e-8)
    field = rl.World.from_map(["." * 50 + "G"] * 50, step_reward=-1, rewards={"G": -1})
    assert rl.evaluate(field, "random", 1).v[0, 0] == pytest.approx(-2 * 50 * 51, abs=1e-8)


def test_a_small_world_does_not_import_scipy():
    code = (
        "import sys, rlbook as rl\n"
        "for discount in 0.9, 1: rl.solve(rl.worlds.cliff(), discount).best_actions\n"
        "assert 'scipy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)
