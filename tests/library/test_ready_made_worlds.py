"""Each ready-made world against known figures, by plain sweeps that use none of the solvers."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import poisson

from rlbook import worlds
from rlbook.io.policy import pair_probabilities
from tests.library.fixed_exam import fixed_exam


def values(world, discount=1, policy=None):
    v, playing = np.zeros(len(world.states)), np.diff(world.first_pair) > 0
    firsts = world.first_pair[:-1][playing]
    chances = None if policy is None else pair_probabilities(world, policy)
    for _ in range(2000):
        target = world.reward + discount * ~world.done * v[world.next_state]
        q = np.add.reduceat(world.probability * target, world.first_outcome[:-1])
        old = v.copy()
        if chances is None:
            v[playing] = np.maximum.reduceat(q, firsts)
        else:
            v[playing] = np.add.reduceat(chances * q, firsts)
        if np.abs(v - old).max() < 1e-12:
            break
    return world.state_table(v)


def twenty_weeks(choose, seed):
    exam, rng, state, rewards = fixed_exam(), np.random.default_rng(seed), "tired", []
    for _ in range(20):
        reward, state, _ = exam.step(state, choose(state, rng), rng)
        rewards.append(reward)
    return rewards


def test_the_coin_flip_run():
    rewards = twenty_weeks(lambda _, rng: "study" if rng.random() < 0.5 else "rest", seed=7)
    assert round(sum(rewards), 1) == 30.5


def test_the_sensible_run():
    rewards = twenty_weeks(lambda state, _: "rest" if state == "tired" else "study", seed=8)
    assert round(sum(rewards), 2) == 38.34
    assert np.round(rewards[:6], 2).tolist() == [0.74, 0.80, 2.65, 0.86, 3.14, 1.12]


def test_the_first_q_table():
    exam, rng, state = fixed_exam(), np.random.default_rng(7), "tired"
    q = {"tired": np.zeros(2), "fresh": np.zeros(2)}
    for _ in range(400):
        action = rng.integers(0, 2) if rng.random() < 0.2 else q[state].argmax()
        reward, next_state, _ = exam.step(state, exam.actions[action], rng)
        q[state][action] += 0.3 * (reward + 0.9 * q[next_state].max() - q[state][action])
        state = next_state
    assert np.round([q["tired"], q["fresh"]], 2).tolist() == [[18.88, 17.39], [18.15, 20.06]]


def test_rest_and_study_tie_at_five_elevenths():
    exam = fixed_exam(tired_study_reward=1.5)
    rest, study = (values(exam, 5 / 11, {"tired": a, "fresh": "study"}) for a in exam.actions)
    assert rest["tired"] == pytest.approx(study["tired"])


def test_the_exams_options_change_only_what_they_name():
    usual, tempting = worlds.exam(noise=0), worlds.exam(tired_study_reward=1.5, noise=0)
    for state, action in product(["tired", "fresh"], ["rest", "study"]):
        changed = {"reward": 1.5} if (state, action) == ("tired", "study") else {}
        expected = [each._replace(**changed) for each in usual.outcomes(state, action)]
        assert tempting.outcomes(state, action) == expected
    assert tempting.step("tired", "study", np.random.default_rng(0))[0] == 1.5


@pytest.mark.parametrize(
    ("world", "discount", "policy", "state", "value"),
    [
        (worlds.chain(), 0.9, "random", "A", -0.699112),
        (worlds.chain(stay=1), 0.9, "random", "A", -1.424034),
        (worlds.gridworld_5x5(), 0.9, "random", (0, 1), 8.789292),
        (worlds.gridworld_5x5(), 0.9, None, (0, 3), 19.419428),
        (worlds.gridworld_4x4(), 1, "random", (0, 3), -22),
        (worlds.random_walk(), 1, "random", 1, 1 / 6),
        (worlds.random_walk(19, left_reward=-1), 1, "random", 1, -0.9),
        (worlds.cliff(), 1, None, (3, 0), -13),
        (worlds.windy(), 1, None, (3, 0), -15),
        (worlds.windy(king=True), 1, None, (3, 0), -7),
        (worlds.windy(king=True, stay=True), 1, None, (3, 0), -7),
        (worlds.gambler(), 1, None, 64, 0.504303),
        (worlds.maximisation_bias(), 1, "random", "A", -0.05),
        (worlds.dyna_maze(), 0.95, None, (2, 0), 0.513342),
        (worlds.world_4x3(), 1, None, (2, 0), 0.745308),
        (worlds.world_4x3(edition=3), 1, None, (2, 0), 0.705308),
        (worlds.world_4x3(edition=3), 1, None, (1, 3), -1),
        (worlds.short_corridor(), 1, "random", 0, -12),
        (worlds.meadow(), 1, None, (2, 0), 5),
    ],
)
def test_known_values(world, discount, policy, state, value):
    assert values(world, discount, policy)[state] == pytest.approx(value, abs=1e-6)


def test_blackjack():
    world = worlds.blackjack()
    policy = {hand: "hit" if hand[0] < 20 else "stick" for hand in world.states[:200]}
    assert values(world, 1, policy)[13, 2, True] == pytest.approx(-0.2772042, abs=1e-6)


def test_tic_tac_toe():
    world = worlds.tic_tac_toe()
    assert np.count_nonzero(np.diff(world.first_pair)) == 2423
    assert values(world)["........."] == pytest.approx(191 / 192)


def test_car_rental_matches_a_count_of_every_possible_day():
    world = worlds.car_rental(3, max_move=2, requests=(1, 2), returns=(1.5, 0.5), move_cost=3)
    asked_1, asked_2, back_1, back_2 = np.indices((18,) * 4)
    chance = poisson.pmf(asked_1, 1) * poisson.pmf(asked_2, 2)
    chance *= poisson.pmf(back_1, 1.5) * poisson.pmf(back_2, 0.5)
    for first, second in world.states:
        moves = [move for move in range(-2, 3) if first - move >= 0 and second + move >= 0]
        assert list(world.legal_actions((first, second))) == moves
        for move in moves:
            cars_1, cars_2 = min(first - move, 3), min(second + move, 3)
            out_1, out_2 = np.minimum(asked_1, cars_1), np.minimum(asked_2, cars_2)
            after = 4 * (cars_1 - out_1 + back_1).clip(0, 3) + (cars_2 - out_2 + back_2).clip(0, 3)
            paid = 10 * (out_1 + out_2) - 3 * abs(move)
            p, states, rewards, _, _ = zip(*world.outcomes((first, second), move), strict=True)
            assert states == tuple(divmod(i, 4) for i in range(16))
            assert p == pytest.approx(np.bincount(after.ravel(), chance.ravel()), abs=1e-9)
            takings = np.bincount(after.ravel(), (chance * paid).ravel())
            assert np.multiply(p, rewards) == pytest.approx(takings, abs=1e-8)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"capacity": 1000}, "too large"),
        ({"requests": 3}, "a mean for each branch"),
        ({"returns": (1, -1)}, "returns must be at least 0"),
    ],
)
def test_bad_car_rentals(options, message):
    with pytest.raises(ValueError, match=message):
        worlds.car_rental(**options)
