"""Searches through a world's outcomes, for labs that say where things lead."""

from collections import defaultdict
from collections.abc import Container, Mapping
from heapq import heappop, heappush
from itertools import count
from typing import Any

import numpy as np

import rlbook as rl


def likeliest_route(
    world: rl.World, policy: Mapping[Any, Any], start: Any, ends: Container[Any]
) -> list[rl.Step]:
    """The most probable steps by which the policy reaches one of `ends`, or none if it cannot.

    This is Dijkstra's search, with chances multiplied in place of lengths added.

    >>> world = rl.World.from_map("S\\nG", slip=0.2)
    >>> likeliest_route(world, {(0, 0): "left"}, (0, 0), [(1, 0)])[0].next_state
    (1, 0)
    """
    order, settled = count(), set()
    queue: list[tuple[float, int, Any, list[rl.Step]]] = [(-1, next(order), start, [])]
    while queue:
        priority, _, state, steps = heappop(queue)
        if state in ends:
            return steps
        if state in policy and state not in settled:
            settled.add(state)
            for chance, there, reward, _, done in world.outcomes(state, policy[state]):
                step = rl.Step(state, policy[state], reward, there, done)
                heappush(queue, (priority * chance, next(order), there, [*steps, step]))
    return []


def unreached(world: rl.World) -> list[Any]:
    """The states that no run of actions leads to from the start.

    >>> unreached(rl.World.from_rows([("a", "go", "a", 1, 0), ("b", "go", "a", 1, 0)]))
    ['b']
    """
    onward = defaultdict(set)
    for state, _, there, *_ in world.rows():
        onward[state].add(there)
    newest = {world.states[i] for i in np.flatnonzero(world.start)}
    reached = set(newest)
    while newest := {there for state in newest for there in onward[state]} - reached:
        reached |= newest
    return [state for state in world.states if state not in reached]
