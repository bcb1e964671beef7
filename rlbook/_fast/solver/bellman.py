"""The Bellman backup as the textbook writes it, on arrays of one number per state or per pair."""

import numpy as np

from rlbook.tables import Floats, Ints
from rlbook.world import World


def action_values(world: World, v: Floats, discount: float) -> Floats:
    """Each pair's expected reward plus the discounted value of where it leads."""
    later = np.where(world.done, 0, v[world.next_state])
    return expected(world, world.reward + discount * later)


def expected(world: World, per_outcome: Floats) -> Floats:
    """Average over each pair's outcomes, by their probabilities."""
    return np.add.reduceat(world.probability * per_outcome, world.first_outcome[:-1])


def best_values(world: World, q: Floats) -> Floats:
    """Each state's largest action value. A terminal state is worth 0."""
    v, live = np.zeros(len(world.states)), live_states(world)
    v[live] = np.maximum.reduceat(q, world.first_pair[live])
    return v


def average_values(world: World, q: Floats, chances: Floats) -> Floats:
    """Each state's action values, averaged by the chance that a policy takes each action."""
    return np.asarray(np.bincount(world.pair_state, chances * q, len(world.states)), float)


def sweep_in_place(
    world: World, v: Floats, discount: float, chances: Floats | None = None
) -> Floats:
    """Back up the states one by one, in order, so that each sees the new values before it."""
    v = v.copy()
    for state in live_states(world):
        first, end = world.first_pair[state : state + 2]
        edges = world.first_outcome[first : end + 1]
        own = slice(edges[0], edges[-1])
        targets = world.reward[own] + discount * v[world.next_state[own]] * ~world.done[own]
        q = np.add.reduceat(world.probability[own] * targets, edges[:-1] - edges[0])
        v[state] = q.max() if chances is None else chances[first:end] @ q
    return v


def live_states(world: World) -> Ints:
    """The states that have actions."""
    return (world.first_pair[1:] > world.first_pair[:-1]).nonzero()[0]
