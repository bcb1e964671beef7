import gymnasium as gym
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.utils.env_checker import check_env

from rlbook import World, solve, worlds


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("FrozenLake-v1", {}),
        ("FrozenLake8x8-v1", {"is_slippery": False}),
        ("CliffWalking-v1", {"is_slippery": True}),
        ("Taxi-v4", {}),
        ("Taxi-v4", {"is_rainy": True}),
    ],
)
def test_the_world_is_the_published_table(name, options):
    env = wrappers.RecordEpisodeStatistics(gym.make(name, **options))
    world, table = World.from_gymnasium(env), env.unwrapped.P
    assert world.states == sorted(table)
    assert world.start == pytest.approx(env.unwrapped.initial_state_distrib)
    for state, choices in table.items():
        for action, outcomes in choices.items():
            ours = [(p, n, r, done) for p, n, r, _, done in world.outcomes(state, action)]
            assert ours == [outcome for outcome in outcomes if outcome[0] > 0]


def test_frozen_lakes_bare_table_and_its_map_are_the_same_world_as_the_environment():
    env = gym.make("FrozenLake8x8-v1")
    world, core = World.from_gymnasium(env), env.unwrapped
    as_lists = [list(choices.values()) for choices in core.P.values()]
    for table in core.P, as_lists:
        assert list(World.from_gymnasium(table).rows()) == list(world.rows())
    drawn = solve(World.from_map(core.desc, slip=2 / 3), discount=0.99)
    assert list(drawn.v) == pytest.approx(list(solve(world, discount=0.99).v), abs=1e-6)


def test_reading_leaves_an_episode_undisturbed():
    def play(env, interruption):
        env.reset(seed=1)
        interruption(env)
        return [env.step(3)[0] for _ in range(30)]

    lake = gym.make("FrozenLake-v1")
    assert play(lake, World.from_gymnasium) == play(lake, id)


class TaxedLake(FrozenLakeEnv):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward - 0.1, *rest


class MovedLake(FrozenLakeEnv):
    def reset(self, **options):
        super().reset(**options)
        self.s = 1
        return 1, {}


def lake():
    return gym.make("FrozenLake-v1")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "FrozenLake-v1", "gymnasium.make"),
        (lambda: gym.make("CartPole-v1"), "no transition table"),
        (lambda: gym.make("Blackjack-v1"), "no transition table.*the environment itself"),
        (lambda: gym.make("Taxi-v4", fickle_passenger=True), "fickle_passenger"),
        (lambda: wrappers.TransformReward(lake(), lambda r: 2 * r), "TransformReward wrapper"),
        (lambda: wrappers.FlattenObservation(lake()), "FlattenObservation wrapper"),
        (lambda: wrappers.StickyAction(lake(), 0.5), "StickyAction wrapper"),
        (lambda: wrappers.TimeLimit(wrappers.Autoreset(lake()), 9), "Autoreset wrapper"),
        (TaxedLake, "unlike its table.*reward -0.1"),
        (MovedLake, "unlike its table: it started in 1"),
    ],
)
def test_an_environment_unlike_its_table_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        World.from_gymnasium(make())


@pytest.mark.parametrize("name", worlds.__all__)
def test_gymnasiums_checker_passes(name):
    world = worlds.car_rental(4) if name == "car_rental" else getattr(worlds, name)()
    check_env(world.to_gymnasium(max_steps=20))


def test_out_and_in_again():
    exam = worlds.exam()
    back = World.from_gymnasium(exam.to_gymnasium(max_steps=5))
    for name in ("first_outcome", "probability", "next_state", "reward", "noise", "done", "start"):
        assert np.array_equal(getattr(back, name), getattr(exam, name))


def test_a_time_limit_truncates_and_does_not_terminate():
    env = worlds.exam().to_gymnasium(max_steps=2)
    for _ in range(2):
        env.reset(seed=0)
        assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]


def test_an_illegal_action_is_masked_and_played_as_the_first_legal_one():
    env = worlds.maximisation_bias(bets=1).to_gymnasium()
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [1, 1, 0]
    assert env.world.states[env.step(2)[0]] == "B"
    with pytest.raises(ValueError, match="from 0 to 2"):
        env.step(-1)
    assert env.step(2)[2]
    with pytest.raises(gym.error.ResetNeeded):
        env.step(2)
