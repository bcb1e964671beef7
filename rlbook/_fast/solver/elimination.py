"""One policy's values by eliminating its states one at a time, in floats or in decimals.

This is the Grassmann-Taksar-Heyman form of Gaussian elimination. It never subtracts one chance
from another, so it stays accurate however long the episodes are.
"""

from heapq import heapify, heappop, heappush
from typing import Any

from rlbook._fast.solver.model import NotConverged
from rlbook._fast.solver.sparse import Matrix


class Elimination:
    """Factorises x = b + moves @ x, where each row of `moves` adds up to 1 - `stopping`.

    It gives up once its `work`, counted in multiplications, passes `most_work`.
    """

    def __init__(self, moves: Matrix, stopping: list[Any], most_work: float) -> None:
        size, first = len(stopping), moves.indptr.tolist()
        columns, weights = moves.indices.tolist(), moves.data.tolist()
        after: list[dict[int, Any]] = [{} for _ in range(size)]
        before: list[set[int]] = [set() for _ in range(size)]
        for state, row in enumerate(after):
            for entry in range(first[state], first[state + 1]):
                if (there := columns[entry]) != state:
                    row[there] = row.get(there, 0) + weights[entry]
                    before[there].add(state)

        # Markowitz's order: next comes the state whose going adds the fewest new moves.
        queue = [(len(before[state]) * len(after[state]), state) for state in range(size)]
        heapify(queue)
        self.steps, self.work = [], 0
        while queue:
            expected, state = heappop(queue)
            row, sources = after[state], before[state]
            if (work := len(sources) * len(row)) > expected:
                heappush(queue, (work, state))
                continue
            self.work += work + 50
            leaving = stopping[state] + sum(row.values())
            if self.work > most_work or not leaving:
                raise NotConverged
            shares = [(source, after[source].pop(state) / leaving) for source in sources]
            for source, share in shares:
                stopping[source] += share * stopping[state]
                onward = after[source]
                for there, weight in row.items():
                    onward[there] = onward.get(there, 0) + share * weight
                onward.pop(source, None)
            for there in row:
                before[there] |= sources
                before[there] -= {state, there}
            self.steps.append((state, leaving, shares, row))

    def solve(self, b: list[Any]) -> list[Any]:
        x = list(b)
        for state, _, shares, _ in self.steps:
            for source, share in shares:
                x[source] += share * x[state]
        for state, leaving, _, row in reversed(self.steps):
            x[state] = (x[state] + sum(p * x[there] for there, p in row.items())) / leaving
        return x
