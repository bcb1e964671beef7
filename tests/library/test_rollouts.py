"""Following a policy, once and many times."""

import numpy as np
import pytest

import rlbook as rl
from tests.library.fixed_exam import fixed_exam

EXAM, GOOD = fixed_exam(), {"tired": "rest", "fresh": "study"}


def test_one_run_is_the_loop_written_by_hand():
    rng, state, by_hand = np.random.default_rng(8), "tired", []
    for _ in range(20):
        reward, next_state, done = EXAM.step(state, GOOD[state], rng)
        by_hand.append((state, GOOD[state], reward, next_state, done))
        state = next_state
    played = rl.rollout(EXAM, GOOD, steps=20, seed=8)
    assert played.steps == by_hand
    assert round(played.total, 2) == 38.34
    assert played.rewards[:6].round(2).tolist() == [0.74, 0.80, 2.65, 0.86, 3.14, 1.12]


def test_many_runs_settle_on_the_exact_means():
    coin = rl.rollout(EXAM, "random", steps=20, runs=40_000).totals
    assert coin.mean() == pytest.approx(19.44, abs=0.1)
    assert (coin >= 30.5).mean() == pytest.approx(0.012, abs=0.003)
    assert rl.rollout(EXAM, GOOD, steps=20, runs=40_000).total == pytest.approx(39.38, abs=0.1)


def test_discounted_returns_settle_on_the_value_of_the_start():
    played = rl.rollout(rl.worlds.chain(), discount=0.9, start="B", runs=40_000)
    assert played.discounted.mean() == pytest.approx(0.890783, abs=0.15)
    assert not played.cut_off.any()


def test_a_policy_that_never_arrives_is_cut_off_or_refused(monkeypatch):
    monkeypatch.setattr(rl.runs.plan, "LONGEST_EPISODE", 300)
    world, policy = rl.World.from_map("SG"), {(0, 0): "left"}
    assert rl.rollout(world, policy, steps=5, runs=3).cut_off.all()
    with pytest.raises(ValueError, match=r"\(0, 0\).*set max_steps"):
        rl.rollout(world, policy)
    with pytest.raises(ValueError, match="never ends"):
        rl.rollout(EXAM)
