"""What the learners find, what their results hold, and what they refuse."""

import tracemalloc
from collections import defaultdict
from functools import partial

import numpy as np
import pytest

import rlbook as rl
from rlbook.schedules import Schedule, exponential, linear, one_over
from tests.library.fixed_exam import fixed_exam

EXAM, WALK = fixed_exam(), rl.worlds.random_walk()
CORRIDOR, RIGHT = rl.World.from_map("S..G"), {(0, column): "right" for column in range(3)}
SETTLING = {"steps": 8000, "discount": 0.5, "learning_rate": one_over(0.8), "epsilon": 0.4}


@pytest.mark.parametrize("method", [rl.q_learning, rl.double_q_learning])
def test_off_policy_methods_find_the_best_values(method):
    exact = np.asarray(rl.solve(EXAM, discount=0.5).q)
    assert np.asarray(method(EXAM, runs=40, **SETTLING).q) == pytest.approx(exact, abs=0.03)


def test_dyna_finds_the_best_values_of_a_chancy_world_if_it_remembers_enough():
    learned = rl.dyna_q(EXAM, planning_steps=2, remember=10_000, runs=4, **SETTLING)
    assert np.asarray(learned.q) == pytest.approx(rl.solve(EXAM, discount=0.5).q.values, abs=0.05)


@pytest.mark.parametrize("method", [rl.sarsa, rl.expected_sarsa, rl.monte_carlo_control])
def test_on_policy_methods_find_the_values_of_the_exploring_policy(method):
    exploring = rl.policies.epsilon_greedy(rl.solve(EXAM, discount=0.5).q, 0.4)
    exact = np.asarray(rl.evaluate(EXAM, exploring, discount=0.5).q)
    learned = method(EXAM, max_steps=10, runs=30, **SETTLING)
    assert np.asarray(learned.q) == pytest.approx(exact, abs=0.04)


def test_prediction_methods_see_the_same_episodes():
    world = rl.worlds.meadow(slip=0.3)
    options = {"episodes": 10, "max_steps": 20, "discount": 0.9, "runs": 40, "seed": 5}
    first = rl.td_prediction(world, **options)
    for method in rl.monte_carlo_prediction, rl.n_step_td, rl.td_lambda:
        other = method(world, **options)
        np.testing.assert_array_equal(other.returns, first.returns)
        np.testing.assert_array_equal(other.visits, first.visits)


def test_the_methods_meet_at_their_extremes():
    options = {"episodes": 20, "discount": 0.9, "learning_rate": 0.2, "max_steps": 6}
    td = rl.td_prediction(WALK, **options).tables
    np.testing.assert_array_equal(rl.n_step_td(WALK, n=1, **options).tables, td)
    np.testing.assert_array_equal(rl.td_lambda(WALK, trace_decay=0, **options).tables, td)
    q = rl.q_learning(WALK, **options).tables
    np.testing.assert_array_equal(rl.dyna_q(WALK, planning_steps=0, **options).tables, q)
    whole = rl.monte_carlo_prediction(CORRIDOR, RIGHT, **options).tables
    assert rl.n_step_td(CORRIDOR, RIGHT, n=99, **options).tables == pytest.approx(whole)


@pytest.mark.parametrize(("replacing", "trace"), [(False, 1.5), (True, 1)])
def test_traces_accumulate_or_are_replaced(replacing, trace):
    # The first step makes v 0.5. The second has a gap of 0.75, and a trace of 1 + 0.5 * 1, or 1.
    world = rl.World.from_rows([("A", "stay", "A", 1, 1)])
    options = {"steps": 2, "discount": 0.5, "learning_rate": 0.5, "replacing": replacing}
    assert rl.td_lambda(world, trace_decay=1, **options).v["A"] == 0.5 + 0.5 * trace * 0.75


def test_results_by_step_line_up_with_results_by_episode():
    options = {"discount": 1, "max_steps": 6, "seed": 2}
    episodes = rl.q_learning(WALK, episodes=30, **options)
    steps = rl.q_learning(WALK, steps=int(episodes.lengths.sum()), **options)
    last = steps.lengths > 0
    assert steps.lengths[last].tolist() == episodes.lengths[0].tolist()
    assert steps.cut_off[last].tolist() == episodes.cut_off[0].tolist()
    assert 0 < episodes.cut_off.sum() < 30
    assert np.nansum(steps.visits) == steps.returns.size
    np.testing.assert_array_equal(steps.q, episodes.q)


@pytest.mark.parametrize("unit", ["episodes", "steps"])
def test_history_holds_the_table_as_a_shorter_run_leaves_it(unit):
    world, options = rl.worlds.meadow(), {"discount": 0.9, "runs": 2}
    learned = rl.q_learning(world, record_every=4, **{unit: 13}, **options)
    shorter = rl.q_learning(world, **{unit: 8}, **options)
    assert learned.history.shape == (2, 3, len(world.states), 4)
    np.testing.assert_array_equal(learned.history[:, 1], shorter.tables)
    assert learned.over_time((2, 0), "left")[1, 1] == shorter.run(1).q[(2, 0), "left"]
    assert learned.over_time((2, 0))[1, 1] == shorter.run(1).v[2, 0]


def test_learning_carries_on_from_a_table_and_terminal_states_stay_at_zero():
    first = rl.q_learning(EXAM, steps=50, discount=0.9)
    update = rl.q_learning(EXAM, steps=1, discount=0.9, initial_values=first.q).trace[0]
    assert update.old == first.q[update.state, update.action] != 0
    v = rl.td_prediction(CORRIDOR, steps=1, discount=1, initial_values=7, learning_rate=0).v
    assert list(v) == [7, 7, 7, 0]


def test_a_sweep_gives_each_run_its_own_value():
    options = {"steps": 50, "discount": 0.9, "runs": 40}
    swept = rl.sarsa(EXAM, learning_rate=[0.2, 0.7] * 20, **options).tables
    for first, rate in enumerate([0.2, 0.7]):
        fixed = rl.sarsa(EXAM, learning_rate=rate, **options).tables
        np.testing.assert_array_equal(swept[first::2], fixed[first::2])


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [
        (one_over(), [1, 1, 1, 1 / 2, 1 / 2, 1 / 2]),
        (linear(1, 0, over=4), [1, 1, 1, 0.75, 0.75, 0.75]),
        (lambda episode: 0.5**episode, [1, 1, 1, 0.5, 0.5, 0.5]),
        (exponential(1, 0.5, least=0.1, per="step"), [1, 0.5, 0.25, 0.125, 0.1, 0.1]),
    ],
)
def test_a_schedule_counts_what_it_says(schedule, rates):
    world = rl.World.from_rows([(i, "go", i + 1, 1, 0, i == 2) for i in range(3)], noise=1)
    trace = rl.td_prediction(world, episodes=2, discount=1, learning_rate=schedule).trace
    assert [(update.new - update.old) / update.gap for update in trace] == pytest.approx(rates)


def test_exploration_stops_when_its_schedule_does():
    options = {"discount": 0.9, "learning_rate": 1, "epsilon": linear(1, 0, over=30)}
    lengths = rl.q_learning(CORRIDOR, episodes=40, runs=40, **options).lengths
    assert lengths[:, :5].mean() > 10
    assert (lengths[:, 30:] == 3).all()


@pytest.mark.parametrize("runs", [2, 40])
def test_progress_goes_to_standard_error_and_changes_nothing(runs, capsys):
    quiet = rl.sarsa(EXAM, steps=600, discount=0.9, runs=runs)
    assert capsys.readouterr() == ("", "")
    shown = rl.sarsa(EXAM, steps=600, discount=0.9, runs=runs, progress=True)
    report = capsys.readouterr().err
    assert report.count("%") > 2
    assert report.endswith("sarsa: 100%\n")
    np.testing.assert_array_equal(quiet.tables, shown.tables)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"steps": None}, "give episodes or steps"),
        ({"episodes": 5}, "not both"),
        ({"steps": 0}, "steps must be a whole number"),
        ({"runs": 2.5}, "runs must be a whole number"),
        ({"seed": -1}, "seed must be"),
        ({"discount": 1.1}, "discount must be from 0 to 1"),
        ({"learning_rate": float("nan")}, "learning_rate must be a finite"),
        ({"epsilon": "0.1"}, "epsilon must be a finite"),
        ({"epsilon": [0.1, 0.2]}, "2 values, one for each run"),
        ({"epsilon": one_over()}, 'per="episode"'),
        ({"epsilon": Schedule(lambda n: 1 - n / 2)}, "count 3 must be from 0 to 1"),
        ({"alpha": 0.1}, "did you mean 'learning_rate'"),
        ({"start": "tierd"}, "did you mean 'tired'"),
        ({"initial_values": float("inf")}, "initial_values must be a finite"),
        ({"initial_values": {"tired": {"rest": 0, "study": 0}}}, "in state 'fresh'"),
        ({"initial_values": EXAM.state_table([1, 2])}, "each legal action"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        rl.q_learning(EXAM, **{"steps": 9, "discount": 0.9} | options)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda learned: learned.q, r"read \.v"),
        (lambda learned: learned.trace, r"\.run\(0\)\.trace"),
        (lambda learned: learned.run(2), "from 0 to 1"),
        (lambda learned: learned.history, "record_every"),
    ],
)
def test_a_result_says_what_it_does_not_have(ask, message):
    with pytest.raises(ValueError, match=message):
        ask(rl.td_prediction(EXAM, steps=2, discount=0.9, runs=2))


@pytest.mark.parametrize(
    "ask",
    [
        lambda: rl.q_learning(EXAM, steps=1, discount=1, runs=20_000_000),
        lambda: rl.sarsa(EXAM, steps=10**6, discount=1, runs=100),
        lambda: rl.td_lambda(WALK, episodes=10**7, discount=1, record_every=1),
        lambda: rl.rollout(EXAM, steps=1, runs=10**9),
        lambda: rl.bandits.play(rl.bandits.testbed(), rl.bandits.UCB(), pulls=10**5, runs=10**4),
        lambda: rl.bandits.play(rl.bandits.testbed(1000), rl.bandits.UCB(), pulls=1, runs=10**6),
        lambda: rl.bandits.testbed(10**10),
    ],
)
def test_too_much_is_refused_before_it_is_allocated(ask):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=r"the limit is [\d,]+"):
            ask()
        assert tracemalloc.get_traced_memory()[1] < 1e6
    finally:
        tracemalloc.stop()


def test_v_is_the_mean_of_each_runs_own_best_value():
    """Each run settles on one of two equal routes, so the mean table undervalues both."""
    world = rl.World.from_map("S.#\n..G", step_reward=-0.1)
    learned = rl.q_learning(world, episodes=300, discount=0.9, runs=20)
    assert learned.v[0, 0] == pytest.approx(np.mean([learned.run(i).v[0, 0] for i in range(20)]))
    assert learned.v[0, 0] == pytest.approx(rl.solve(world, discount=0.9).start_value, abs=0.005)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        (rl.td_prediction, {"policy": None}, "policy must be"),
        (rl.td_prediction, {"epsilon": 0.1}, "no option 'epsilon'"),
        (rl.dyna_q, {"planing_steps": 3}, "did you mean 'planning_steps'"),
        (rl.n_step_sarsa, {"n": 0}, "n must be"),
        (rl.sarsa_lambda, {"trace_decay": 2}, "trace_decay must be"),
        (rl.monte_carlo_control, {"first_visit": "no"}, "first_visit must be True or False"),
        (rl.q_learning, {"initial": np.zeros(3)}, r"needs \(7, 1\)"),
    ],
)
def test_a_methods_own_options_are_checked_at_the_call(method, options, message):
    for start in method, partial(rl.live, method):
        with pytest.raises(ValueError, match=message):
            start(WALK, discount=1, episodes=1, **options)


def test_first_values_come_in_any_form():
    frozen, sevens = {"steps": 1, "discount": 1, "learning_rate": 0}, [7, 7, 7, 0]
    for initial in np.full(4, 7), [[7] * 4], defaultdict(lambda: 7):
        assert list(rl.td_prediction(CORRIDOR, initial=initial, **frozen).v) == sevens
    for initial in np.full((4, 4), 7), defaultdict(lambda: defaultdict(lambda: 7)):
        assert list(rl.sarsa(CORRIDOR, initial=initial, **frozen).v) == sevens
