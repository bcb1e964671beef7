"""Bandits, their strategies, and playing by hand."""

import numpy as np
import pytest

from rlbook import bandits
from rlbook.bandits import (
    UCB,
    EpsilonGreedy,
    Game,
    Gradient,
    Greedy,
    Optimistic,
    Softmax,
    Thompson,
    play,
)

EXPLORERS = [
    EpsilonGreedy(0.05),
    Optimistic(5),
    UCB(0.7),
    Thompson(0, 1),
    Softmax(0.15),
    Gradient(0.3),
]
DEFAULTS = [EpsilonGreedy(), Optimistic(), UCB(), Thompson(), Softmax(), Gradient()]
RELEASED = [
    (Greedy(), 201.975295),
    (EpsilonGreedy(), 387.971557),
    (EpsilonGreedy(0.2, 0.1, 1), 331.468034),
    (Optimistic(5), 250.011791),
    (Optimistic(2, None), 341.211000),
    (UCB(c=2), 345.631366),
    (Thompson(prior_mean=1), 409.120018),
    (Thompson(prior_spread=3, noise=2), 317.489202),
    (Softmax(0.2), 342.417796),
    (Softmax(initial=3), 386.358712),
    (Gradient(0.1), 318.346097),
    (Gradient(0.3, baseline=False), 421.469573),
]
every_strategy = pytest.mark.parametrize("strategy", [Greedy(), *EXPLORERS, *DEFAULTS], ids=repr)
every_default = pytest.mark.parametrize("strategy", DEFAULTS, ids=repr)


@pytest.mark.parametrize("strategy", EXPLORERS + DEFAULTS, ids=repr)
@pytest.mark.parametrize(
    "bandit", [bandits.normal([0.1, 0.8, 0.3], noise=0.3), bandits.bernoulli([0.1, 0.8, 0.3])]
)
def test_strategies_find_the_best_arm(strategy, bandit):
    assert play(bandit, strategy, pulls=400, runs=100).best_share[-50:].mean() > 0.85


@every_default
@pytest.mark.parametrize("power", range(-6, 7))
def test_defaults_find_the_best_arm_of_a_random_bandit_at_any_scale_and_offset(strategy, power):
    rng = np.random.default_rng(power + 6)
    means = rng.normal(size=rng.integers(2, 8))
    means[means.argmax()] += 0.7  # a lead that 600 pulls can show
    offset = (-1) ** power * 10 ** rng.uniform(0, 6)
    bandit = bandits.normal((means + offset) * 10.0**power, rng.uniform(0, 1) * 10.0**power)
    assert play(bandit, strategy, pulls=600, runs=60).best_share[-100:].mean() > 0.85


@pytest.mark.parametrize("strategy", DEFAULTS[1:], ids=repr)
@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e-6, -1), (1, 1e4), (1e6, -1e9)])
def test_a_change_of_units_changes_no_pull(strategy, scale, offset):
    plain, changed = (
        play(bandits.normal(np.array([0, 1, 0.5]) * a + b, a), strategy, pulls=100, runs=10)
        for a, b in ((1, 0), (scale, offset))
    )
    np.testing.assert_array_equal(plain.arms, changed.arms)


@pytest.mark.parametrize("strategy", [*DEFAULTS, Thompson(noise=2)], ids=repr)
def test_no_default_locks_onto_its_first_pull_where_every_arm_pays_well(strategy):
    played = play(bandits.normal([6, 7.5, 7], noise=2), strategy, runs=300)
    assert played.best_share[-100:].mean() > (0.9 if isinstance(strategy, Thompson) else 0.8)


@pytest.mark.parametrize("strategy", [UCB(), Thompson(), Softmax(), Optimistic()], ids=repr)
def test_one_dreadful_arm_does_not_hide_the_gap_between_the_others(strategy):
    played = play(bandits.normal([-1000, 0, 1]), strategy, pulls=300, runs=100)
    assert played.best_share[-50:].mean() > 0.95


def test_the_measured_noise_is_the_pooled_standard_deviation():
    stats = UCB().start(bandits.testbed(2), runs=1)
    for arm, reward in (0, 101), (1, -5), (0, 103), (1, -1), (1, -3):
        stats.learn(np.array([arm]), np.array([reward]))
    assert stats.noise == pytest.approx([((2 + 8) / (5 - 2)) ** 0.5])


@pytest.mark.parametrize(("strategy", "total"), RELEASED, ids=repr)
def test_given_numbers_keep_the_seeded_results_of_the_first_release(strategy, total):
    played = play(bandits.testbed(4), strategy, pulls=200, runs=5, seed=1)
    assert played.rewards.sum() == pytest.approx(total, abs=1e-6)


@every_strategy
def test_the_first_pull_favours_no_arm(strategy):
    counts = play(bandits.normal([0, 1, 2]), strategy, pulls=1, runs=6000).counts
    assert counts.mean(axis=0) == pytest.approx([1 / 3] * 3, abs=0.025)


@every_strategy
def test_huge_rewards_and_no_noise_break_nothing(strategy):
    played = play(bandits.normal([1e6, 1e6 + 1], noise=0), strategy, pulls=50, runs=5)
    assert np.isfinite(played.estimates).all()


def test_the_results_agree_with_each_other():
    means = np.array([6, 7.5, 7.5])
    played = play(bandits.normal(means), EpsilonGreedy(0.5), pulls=60, runs=4)
    assert played.regret == pytest.approx((7.5 - means[played.arms]).cumsum(axis=1))
    assert played.best_share == pytest.approx((played.arms > 0).mean(axis=0))
    for arm in range(3):
        pulled = played.arms == arm
        assert played.counts[:, arm].tolist() == pulled.sum(axis=1).tolist()
        assert played.estimates[:, arm] == pytest.approx(played.rewards.mean(axis=1, where=pulled))


def test_ucb_tries_every_arm_first_and_keeps_its_counts_straight():
    assert bandits.upper_bounds([9, 0], [1, 0]).tolist() == [9, np.inf]
    assert (play(bandits.testbed(), UCB(0), pulls=10, runs=50).counts == 1).all()
    bounds = bandits.upper_bounds([0.6, 0.5], [8, 2], c=2**0.5)
    assert bounds == pytest.approx([1.3587, 2.0174], abs=1e-4)


@pytest.mark.parametrize(
    ("bandit", "chance"),
    [
        (bandits.bernoulli([1, 1]), 2 / 3),  # beta(2, 1) beats a flat belief
        (bandits.normal([3, 3], noise=0), 0.8897),  # N(1.5, 0.5) beats N(0, 1)
    ],
)
def test_thompson_repeats_an_arm_as_often_as_it_believes_it_best(bandit, chance):
    arms = play(bandit, Thompson(0, 1, noise=1), pulls=2, runs=20_000).arms
    assert (arms[:, 0] == arms[:, 1]).mean() == pytest.approx(chance, abs=0.012)


def test_a_baseline_helps_when_every_reward_is_high():
    bandit = bandits.normal(np.linspace(3, 5, 5))
    best = play(bandit, Gradient(0.2, baseline=[True, False] * 200), pulls=400, runs=400).best
    assert best[0::2, -50:].mean() > best[1::2, -50:].mean() + 0.2


def test_a_constant_rate_wins_when_the_arms_drift():
    bandit = bandits.drifting(drift=0.05)
    average, constant = (
        play(bandit, EpsilonGreedy(0.1, rate), pulls=1500, runs=200) for rate in (None, 0.1)
    )
    np.testing.assert_array_equal(average.means, constant.means)  # the same arms, drifting alike
    assert average.means.std() == pytest.approx(0.05 * 1500**0.5, rel=0.06)
    assert constant.regret[:, -1].mean() < 0.8 * average.regret[:, -1].mean()


def test_a_game_by_hand_meets_the_arms_that_a_strategy_does():
    bandit = bandits.testbed(4)
    played, game = play(bandit, UCB(), pulls=30, seed=3), Game(bandit, seed=3)
    assert [game.pull(arm) for arm in played.arms[0]] == played.rewards[0].tolist()
    assert list(game.estimates) == played.estimates[0].tolist()
    assert list(game.means) == play(bandit, Greedy(), pulls=1, runs=9, seed=3).means[0].tolist()
    assert game.regret == pytest.approx(played.regret[0, -1])


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: bandits.normal([]), "at least one arm"),
        (lambda: bandits.normal(3), "the mean of each arm"),
        (lambda: bandits.normal({"corner": np.inf}), "arm 'corner' must be a finite"),
        (lambda: bandits.bernoulli([0.5, 1.2]), "arm 1 must be from 0 to 1"),
        (lambda: bandits.drifting(drift=-1), "drift must be at least 0"),
        (lambda: EpsilonGreedy(1.5), "epsilon must be from 0 to 1"),
        (lambda: Softmax(0), "temperature must be above 0"),
        (lambda: UCB([1, None]), "c must be a finite"),
        (lambda: EpsilonGreedy(None), "epsilon must be a finite"),
        (lambda: play([1, 2], UCB()), "expected a bandit"),
        (lambda: play(bandits.testbed(), UCB), "expected a strategy"),
        (lambda: play(bandits.testbed(), UCB([1, 2]), runs=3), "one for each run"),
        (lambda: Game(bandits.normal({"corner": 1})).pull("coner"), "did you mean 'corner'"),
    ],
)
def test_bad_input_is_named(ask, message):
    with pytest.raises(ValueError, match=message):
        ask()
