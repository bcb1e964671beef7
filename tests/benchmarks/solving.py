"""Solving to 1e-6 at discount 0.99, beside QuantEcon's DiscreteDP with its best method.

Warm: one more solve of a world that is already built, with QuantEcon's code already compiled.
Neither side is timed arranging its arrays, which QuantEcon does when a problem is made and rlbook
on a world's first solve; neither keeps any values. Whole process: start Python, import, load the
same arrays, build and solve, with numba's cache on disk already filled.
"""

import pickle
import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import scipy.sparse
from quantecon.markov import DiscreteDP

import rlbook as rl
from tests.benchmarks.measuring import Row, timed

DISCOUNT, TOLERANCE = 0.99, 1e-6
METHODS = [("policy_iteration", 20), ("value_iteration", 20)]
METHODS += [("modified_policy_iteration", k) for k in (5, 10, 20, 40, 80)]


OURS = f"""
import pickle, sys, rlbook as rl
from rlbook.io.listing import Listing
world = rl.World(Listing(*pickle.load(open(sys.argv[1], "rb"))))
rl.solve(world, discount={DISCOUNT}, tolerance={TOLERANCE}).v
"""
PEER = """
import pickle, sys
from quantecon.markov import DiscreteDP
arrays, method, settings = pickle.load(open(sys.argv[1], "rb"))
DiscreteDP(*arrays).solve(method, **settings)
"""


def slippery_grid(side):
    rows = ["." * side] * (side - 1) + ["." * (side - 1) + "G"]
    return rl.World.from_map(rows, step_reward=-1, slip=0.2)


def random_world(states=10_000, actions=10, outcomes=10):
    rng, here = np.random.default_rng(0), np.arange(states).repeat(outcomes)
    matrices = []
    for _ in range(actions):
        chances = rng.dirichlet(np.ones(outcomes), states).ravel()
        there = rng.integers(states, size=len(here))
        matrices.append(scipy.sparse.coo_array((chances, (here, there)), (states, states)))
    return rl.World.from_arrays(matrices, rng.random((states, actions)))


WORLDS = {
    "FrozenLake 8×8": lambda: rl.World.from_gymnasium(gymnasium.make("FrozenLake8x8-v1")),
    "Taxi": lambda: rl.World.from_gymnasium(gymnasium.make("Taxi-v4")),
    "Slippery 100×100 grid": partial(slippery_grid, 100),
    "Slippery 300×300 grid": partial(slippery_grid, 300),
    "Random, 10,000 states": random_world,
}


def peer_arrays(world, discount=DISCOUNT):
    """DiscreteDP's sparse form. Endings lead to one extra state, as terminal states do."""
    end, pairs = len(world.states), len(world.pair_state)
    idle = np.append(np.flatnonzero(np.diff(world.first_pair) == 0), [end] * int(world.done.any()))
    idle = idle.astype(int)
    pair = np.arange(pairs).repeat(np.diff(world.first_outcome))
    rows = np.append(pair, pairs + np.arange(len(idle)))
    columns = np.append(np.where(world.done, end, world.next_state), np.full(len(idle), end))
    chances = np.append(world.probability, np.ones(len(idle)))
    shape = (pairs + len(idle), end + int(world.done.any()))
    moves = scipy.sparse.csr_matrix((chances, (rows, columns)), shape)
    rewards = np.bincount(pair, world.probability * world.reward, shape[0])
    states, actions = np.append(world.pair_state, idle), np.append(world.pair_action, 0 * idle)
    order = np.lexsort((actions, states))
    return rewards[order], moves[order], discount, states[order], actions[order]


def our_arrays(world):
    """The same outcomes as a Listing's fields, so that both processes start from bare arrays."""
    sizes = np.diff(world.first_outcome)
    pairs = world.pair_state.repeat(sizes), world.pair_action.repeat(sizes)
    outcomes = world.next_state, world.probability, world.reward, world.done, world.noise
    return world.states, world.actions, *pairs, *outcomes


def settings(method, k):
    """QuantEcon promises half its epsilon. Its policy iteration can swap tied actions for ever."""
    most = 20 if method == "policy_iteration" else 100_000
    return {"k": k, "epsilon": 2 * TOLERANCE, "max_iter": most}


def whole_process(script, data, path):
    path.write_bytes(pickle.dumps(data))
    run = partial(subprocess.run, [sys.executable, "-c", script, path], check=True)
    return timed(run, repeats=2, seconds=1)[1]


def best_peer(arrays, answer):
    """QuantEcon's quickest method, as a name, a `k` and a call. Each must agree with `answer`."""
    problem, trials = DiscreteDP(*arrays), []
    for method, k in METHODS:
        if method == "policy_iteration" and len(answer) > 1000:
            continue  # a sparse factorisation for each policy: far behind on the large worlds
        if method == "value_iteration" and len(arrays[0]) > 50_000:
            continue  # several times behind its modified policy iteration there
        work = partial(problem.solve, method, **settings(method, k))
        result, seconds = timed(work, repeats=2, seconds=0.2)
        np.testing.assert_allclose(result.v[: len(answer)], answer, rtol=0, atol=2 * TOLERANCE)
        trials.append((seconds, method, k, work))
    return min(trials)[1:]


def solve(world):
    return np.asarray(rl.solve(world, discount=DISCOUNT, tolerance=TOLERANCE).v)


def measure(scratch):
    path = scratch / "world.pickle"
    for name, make in WORLDS.items():
        world = make()
        arrays = peer_arrays(world)
        method, k, their_solve = best_peer(arrays, solve(world))
        beside = method.replace("_", " ").replace("modified policy iteration", f"MPI, k = {k}")
        ours = whole_process(OURS, our_arrays(world), path)
        peer = whole_process(PEER, (arrays, method, settings(method, k)), path)
        yield Row(f"{name}, whole process", ours, peer, 2, 5, note=f"beside {beside}")
        ours, peer = (timed(work, 3, 1)[1] for work in (partial(solve, world), their_solve))
        yield Row(f"{name}, warm", ours, peer, 1, 2, note=f"beside {beside}")
