"""The corridor's values, as the lesson's labs give them."""

import re
from itertools import islice

import numpy as np
import pytest

import rlbook as rl
from _runtime.lab import Settings
from labs.mdp import sweeps, walk
from labs.mdp.corridor import NO_VALUE, ROOMS, Corridor
from labs.mdp.sweeping import EXPERIMENTS, TOLERANCE, USUAL, sweep_until_settled
from labs.mdp.walking import Walk, walk_for

VALUES = {
    "Coin tosses": [-0.699112, 0.890783, 4.900852],
    "Always right in C": [2.483699, 4.617664, 10],
    "Discount 0.5": [-1.295711, -0.212190, 4.446953],
    "No slipping": [-1.424034, 0.481736, 4.716781],
}


def rooms(v):
    return [v[room] for room in ROOMS]


@pytest.mark.parametrize("label", VALUES)
def test_each_experiment_settles_on_its_known_values(label):
    corridor = Corridor(Settings(**EXPERIMENTS[label][0]))
    assert rooms(corridor.exact) == pytest.approx(VALUES[label], abs=5e-7)
    history, _ = sweep_until_settled(corridor)
    assert rooms(history[-1]) == pytest.approx(VALUES[label], abs=TOLERANCE)
    assert 0 > history[1]["A"] > history[2]["A"] < history[-1]["A"]


def test_two_sweeps_from_zero():
    history, _ = sweep_until_settled(Corridor(Settings(**USUAL)))
    assert rooms(history[2]) == pytest.approx([-1.9, 0.575, 4.05])


@pytest.mark.parametrize("settings", [{}, {"a": 0.15, "b": 1, "stay": 0.35, "discount": 0.65}])
def test_the_written_arithmetic_comes_to_its_results(settings):
    frames = list(islice(sweeps.frames(**settings), 1, 6))
    assert len(frames) == 5
    for frame in frames:
        lines = re.findall("<dd>(.*?)</dd>", frame.main[1])
        assert len(lines) == len(ROOMS)
        for line in lines:
            plain = re.sub("<.*?>", "", line).replace("−", "-").replace("×", "*")
            written, result = plain.split(" = ")
            assert eval(written) == pytest.approx(float(result), abs=0.001)


def test_sampled_returns_settle_on_the_exact_value():
    walked = Walk(Settings(**USUAL | {"b": 0.8, "stay": 0.2, "discount": 0.7}, seed=0))
    walked.after(20_000)
    error = np.std(walked.returns) / len(walked.returns) ** 0.5
    assert np.mean(walked.returns) == pytest.approx(walked.corridor.exact["A"], abs=4 * error)


def test_an_episode_has_its_discounted_return_and_the_next_starts_in_a():
    walked = Walk(Settings(**USUAL, seed=0))
    moments = [walked.after(steps) for steps in range(1, 200)]
    length = next(moment.steps for moment in moments if moment.done)
    rewards = [moment.reward for moment in moments[:length]]
    assert walked.returns[0] == pytest.approx(rl.discounted_returns(rewards, discount=0.9)[0])
    assert (moments[length].state, moments[length].episode, moments[length].steps) == ("A", 2, 1)


def test_a_frame_does_not_depend_on_how_far_the_kept_walk_has_gone():
    walk_for.cache_clear()
    fresh = [frame.data() for frame in islice(walk.frames(), 20)]
    next(walk.frames(0, "leap"))
    assert [frame.data() for frame in islice(walk.frames(), 20)] == fresh


def test_no_discount_and_no_way_out_is_explained_in_both_labs():
    assert NO_VALUE in next(walk.frames(0, "leap", c=0, discount=1)).status
    assert NO_VALUE in next(sweeps.frames(None, "change", c=0, discount=1)).status
