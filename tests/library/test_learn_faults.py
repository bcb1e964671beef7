"""The faults that reinforcement learning code is known for, ruled out in every method."""

import numpy as np
import pytest

import rlbook as rl

CONTROL = [rl.q_learning, rl.sarsa, rl.expected_sarsa, rl.double_q_learning]
CONTROL += [rl.dyna_q, rl.monte_carlo_control, rl.n_step_sarsa, rl.sarsa_lambda]
PREDICTION = [rl.monte_carlo_prediction, rl.td_prediction, rl.n_step_td, rl.td_lambda]
every_method = pytest.mark.parametrize("method", CONTROL + PREDICTION)
every_chooser = pytest.mark.parametrize("method", CONTROL)
either_driver = pytest.mark.parametrize("runs", [1, 40])


def shares_of_first_choices(method, values, epsilon, runs):
    world = rl.World.from_rows([("A", a, "end", 1, 0, True) for a in range(len(values))])
    frozen = {"learning_rate": 0, "initial_values": {"A": dict(enumerate(values))}}
    learned = method(world, episodes=6000 // runs, discount=1, epsilon=epsilon, runs=runs, **frozen)
    return np.asarray(learned.visits["A"]) / (6000 // runs)


@every_chooser
@either_driver
def test_ties_are_shared(method, runs):
    shares = shares_of_first_choices(method, [2, 5, 5], 0, runs)
    assert shares[0] == 0
    assert shares == pytest.approx([0, 0.5, 0.5], abs=0.025)


@every_chooser
@either_driver
def test_exploring_includes_the_greedy_action(method, runs):
    shares = shares_of_first_choices(method, [0, 0, 1, 0], 0.2, runs)
    assert shares == pytest.approx([0.05, 0.05, 0.85, 0.05], abs=0.02)


@every_method
@either_driver
def test_a_time_limit_is_not_an_ending(method, runs):
    world = rl.World.from_rows([("A", "stay", "A", 1, 1)])
    learned = method(world, episodes=120, max_steps=5, discount=0.9, learning_rate=0.5, runs=runs)
    assert learned.v["A"] == pytest.approx(10, abs=1e-3)
    assert learned.cut_off.all()
    assert (learned.returns == 5).all()


@every_method
def test_running_out_of_steps_is_not_an_ending(method):
    world = rl.World.from_rows([("A", "stay", "A", 1, 1)])
    learned = method(world, steps=3, max_steps=9, discount=0.9, learning_rate=0.5, initial=10)
    assert learned.v["A"] == pytest.approx(10)


@every_method
@either_driver
def test_no_value_leaks_across_a_reset(method, runs):
    world = rl.World.from_rows([("A", "go", "A", 1, 1, True)])  # it ends, in a state with actions
    learned = method(world, episodes=80, max_steps=1, discount=0.9, learning_rate=0.5, runs=runs)
    assert learned.v["A"] == pytest.approx(1, abs=1e-6)
    assert not learned.cut_off.any()


@every_method
def test_episodes_in_a_world_without_endings_are_refused(method):
    with pytest.raises(ValueError, match=r"never ends.*max_steps"):
        method(rl.worlds.exam(), episodes=1, discount=1)


@every_method
@either_driver
def test_an_episode_that_cannot_reach_its_ending_is_an_error(method, runs, monkeypatch):
    monkeypatch.setattr(rl.runs.plan, "LONGEST_EPISODE", 300)
    world = rl.World.from_rows([("trap", "stay", "trap", 1, -1), ("B", "go", "end", 1, 0, True)])
    with pytest.raises(ValueError, match=r"300 steps.*'trap'.*max_steps"):
        method(world, episodes=1, discount=1, runs=runs)


@every_chooser
@either_driver
def test_an_illegal_action_is_neither_taken_nor_counted_on(method, runs):
    rows = [("A", "go", "B", 1, 0), ("A", "quit", "end", 1, -9, True)]
    world = rl.World.from_rows([*rows, ("B", "pay", "end", 1, -3, True)])
    learned = method(world, episodes=200, discount=1, learning_rate=0.5, epsilon=0.5, runs=runs)
    assert learned.q["A", "go"] == pytest.approx(-3)
    assert np.isnan(learned.q["B", "go"])
    assert learned.policy == {"A": "go", "B": "pay"}


@either_driver
def test_a_repeated_next_state_keeps_both_of_its_chances(runs):
    world = rl.World.from_rows([("A", "go", end, 1 / 3, end, True) for end in (0, 0, 4)])
    learned = rl.td_prediction(world, episodes=8000 // runs, discount=1, runs=runs)
    assert (learned.returns == 0).mean() == pytest.approx(2 / 3, abs=0.02)


def test_integer_rewards_do_not_truncate_returns():
    assert rl.discounted_returns(np.array([0, 0, 1]), 0.9) == pytest.approx([0.81, 0.9, 1])


@pytest.mark.parametrize("method", [rl.monte_carlo_prediction, rl.monte_carlo_control])
@pytest.mark.parametrize(("first_visit", "value"), [(True, 7), (False, 5.5)])
def test_first_visit_differs_from_every_visit(method, first_visit, value):
    rows = [("A", "go", "B", 0.5, 1), ("A", "go", "end", 0.5, 4, True), ("B", "go", "A", 1, 2)]
    world = rl.World.from_rows(rows)
    learned = method(world, first_visit=first_visit, episodes=1, discount=1, runs=50)
    went_a_b_a = np.flatnonzero(learned.lengths == 3)
    assert {learned.run(i).v["A"] for i in went_a_b_a} == {value}


def test_the_nudge_goes_towards_its_target():
    assert rl.updates.nudge(2, rl.updates.q_learning_target(-1, [6, 0], discount=1), 0.5) == 3.5


def test_double_q_gives_no_tie_to_the_first_action():
    # After one episode, one table of B is still all ties and the other has one entry of -1.
    rows = [("A", "go", "B", 1, 0), ("B", "x", "end", 1, -1, True), ("B", "y", "end", 1, -1, True)]
    options = {"episodes": 2, "discount": 1, "learning_rate": 1, "runs": 600}
    learned = rl.double_q_learning(rl.World.from_rows(rows), **options)
    traces = [learned.run(i).trace for i in range(600)]
    for first in "xy":
        targets = [trace[2].target for trace in traces if trace[1].action == first]
        assert np.mean(targets) == pytest.approx(-0.25, abs=0.1)


def test_a_learned_policy_gives_no_tie_to_the_first_action():
    learned = rl.q_learning(rl.worlds.dyna_maze(), steps=1, discount=0.9)
    assert set(learned.policy.values()) == {"up", "right", "down", "left"}
    assert learned.best_actions[0, 0] == ("up", "right", "down", "left")


def test_estimates_that_overflow_are_an_error():
    world = rl.World.from_rows([("A", "stay", "A", 0.99, 1), ("A", "stay", "end", 0.01, 0, True)])
    with pytest.raises(ValueError, match="lower the learning_rate"):
        rl.td_lambda(
            world, trace_decay=1, learning_rate=1, discount=1, episodes=20, initial_values=1e300
        )
