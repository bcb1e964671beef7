"""Which states lead to which."""

import numpy as np

from rlbook._fast.solver.model import Model
from rlbook._fast.solver.sparse import Runs
from rlbook.tables import Bools, Floats, Ints


def distances(model: Model, goals: Bools, moves: Bools) -> Ints:
    """The fewest of these `moves` that take each state to one with a goal pair, or -1."""
    distance = np.full(len(model), -1, np.intp)
    distance[model.pairs.owner[goals]] = 0
    front, steps, known = (distance == 0).nonzero()[0].tolist(), 0, distance.data
    if not 0 < len(front) < len(model):
        return distance
    first, sources = _arrivals(model, moves, model.pairs.owner)
    all_sources, arrivals = np.asarray(sources), Runs(np.diff(first))
    while front:
        steps, last, front = steps + 1, front, []
        if len(last) < 25:  # a plain loop, as array steps crawl along a corridor
            for there in last:
                for here in sources[first[there] : first[there + 1]]:
                    if known[here] < 0:
                        known[here] = steps
                        front.append(here)
        else:
            new = all_sources.take(arrivals.items(np.array(last)))
            new = new[distance.take(new) < 0]
            distance[new] = ticket = np.arange(len(new))  # a state found twice keeps one ticket
            front = new[distance.take(new) == ticket].tolist()
            distance[new] = steps
    return distance


def moves_of(model: Model, pairs: Bools) -> Bools:
    """The moves that can really follow these pairs."""
    return pairs.take(model.moves.rows.owner) & (model.moves.weight > 0)


def chance_of_nearing(model: Model, distance: Ints, goals: Bools) -> Floats:
    """Each pair's chance of coming closer to a goal pair, plus 1 if it is one."""
    moves = model.moves
    here, there = distance[model.pairs.owner].take(moves.rows.owner), distance.take(moves.column)
    return moves.rows.dot(moves.weight, (there >= 0) & (there < here)) + goals


def route(model: Model) -> tuple[Ints, Bools]:
    """Each state's distance, by likely moves, from the most rewarding pairs; and those pairs."""
    worth = model.reward / np.maximum(model.leak, 1 / len(model))  # if repeated to the end
    goals = worth >= worth.max() - max(worth.max() - worth.mean(), 0) / 4
    moves = model.moves
    likely = moves.weight > (moves.rows.max(moves.weight) / 2).take(moves.rows.owner)
    distance = distances(model, goals, likely)
    if (distance < 0).mean() > 0.5:
        distance = distances(model, goals, model.moves.weight > 0)
    return distance, goals


def looping(model: Model, usable: Bools) -> Bools:
    """Those of the usable pairs with which an episode can be kept going for ever."""
    usable = np.where(model.leak == 0, usable, False)
    options = np.bincount(model.pairs.owner[usable], minlength=len(model))
    queue, left = (options == 0).nonzero()[0].tolist(), options.tolist()
    if 0 < len(queue) < len(model):
        first, pairs = _arrivals(model, moves_of(model, usable), np.arange(len(usable)))
        owner, is_usable = model.pairs.owner.data, usable.data
        for there in queue:  # a state with no options spoils every pair that may lead to it
            for pair in pairs[first[there] : first[there + 1]]:
                if is_usable[pair]:
                    is_usable[pair] = False
                    left[owner[pair]] -= 1
                    if left[owner[pair]] == 0:
                        queue.append(owner[pair])
    return usable


def _arrivals(model: Model, moves: Bools, labels: Ints) -> tuple[memoryview, memoryview]:
    """For each state, a run of the labels of the pairs that lead to it by these moves."""
    chosen = moves.nonzero()[0]
    there = model.moves.column[chosen]
    keys = there.astype(np.int64) << 32 | labels[model.moves.rows.owner[chosen]]
    keys.sort()
    first = np.bincount(there + 1, minlength=len(model) + 1).cumsum()
    return first.data, (keys & 0xFFFFFFFF).data
