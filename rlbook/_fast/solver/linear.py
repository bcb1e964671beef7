"""One policy's linear equations, x = b + moves @ x, by whichever method is cheapest.

Costs are rough times, in units of one entry of a sparse product.
"""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from rlbook._fast.solver.elimination import Elimination
from rlbook._fast.solver.model import Model, NotConverged
from rlbook._fast.solver.sparse import Matrix, Sparse, spans
from rlbook.tables import Bools, Floats, Ints

FEW_STATES = 100  # up to here a dense solve costs less than deciding how to solve
MOST_COST = 2e10  # of one direct solve; more would also take too much memory
PYTHON_COST = 150  # of one multiplication in `Elimination`


class Chain:
    """The equations of the policy that takes these pairs, and each way to solve them."""

    def __init__(self, model: Model, choice: Ints) -> None:
        self.model, self.choice, self.size = model, choice.copy(), len(choice)
        source, rows = self._rows(choice)
        self.moves = source[rows]
        self.is_dense = isinstance(source, np.ndarray)
        self.is_scipy = not (self.is_dense or isinstance(source, Sparse))
        weights = self.moves if self.is_dense else self.moves.data
        weights *= model.discount
        per_entry = 0.25 if self.is_dense else 1 if self.is_scipy else 3
        self.sweep_cost = per_entry * weights.size + self.size + 4000
        self.dense_cost = self.size**3 / 50 + 8 * self.size**2

    def _rows(self, pairs: Ints) -> tuple[Any, Ints]:
        packed = self.model.packed
        return (packed[0], packed[1][pairs]) if packed else (self.model.moves, pairs)

    def stopping(self) -> Floats:
        """What each row of `moves` lacks of adding up to 1."""
        return self.model.stopping[self.choice]

    def switched(self, states: Ints, choice: Ints) -> "Chain":
        """The chain once these states have new pairs: this one, overwritten, if their rows fit."""
        if not self.is_scipy or len(states) > self.size / 4:
            return Chain(self.model, choice)
        (source, rows), moves = self._rows(choice[states]), self.moves
        sizes = source.indptr[rows + 1] - source.indptr[rows]
        if (sizes != moves.indptr[states + 1] - moves.indptr[states]).any():
            return Chain(self.model, choice)
        old, new = spans(moves.indptr[states], sizes), spans(source.indptr[rows], sizes)
        moves.data[old] = self.model.discount * source.data[new]
        moves.indices[old], self.choice[states] = source.indices[new], choice[states]
        return self

    def sweep(
        self, b: Floats, target: float, most: float, *, hopeful: bool = False
    ) -> tuple[Floats, float, int]:
        """Up to `most` sweeps from 0: x, its residual and their number.

        If `hopeful`, it goes on only while `target` looks to be within reach.
        """
        x, term, count, batch, left = np.zeros(self.size), b, 0, 4, math.inf
        while True:
            low, high, before = float(term.min()), float(term.max()), left
            left = max(high, -low)
            if self.model.never_ends:  # what all states share is a geometric series, summed at once
                left, shared = (high - low) / 2, (high + low) / 2
                x += shared * self.model.horizon
                term = term - shared
            if left <= target or count >= most:
                return x + term, left, count
            if count:
                rate = max(math.log(before / left) / batch, 1e-9)
                needed = (math.log(left) - math.log(target or 1e-320)) / rate
                if hopeful and count > 4 and count + needed > most:
                    return x + term, left, count
                batch = math.ceil(min(needed, most - count, 3 * count))
            for _ in range(batch):
                x += term
                term = self.moves @ term
            count += batch

    def bicgstab(self, b: Floats, target: float, most: float) -> Floats | None:
        """A Krylov method. None if `most` of its steps leave much of the residual."""
        from scipy.sparse.linalg import LinearOperator, bicgstab

        equations = LinearOperator(self.moves.shape, lambda x: x - self.moves @ x, dtype=float)
        scale = float(abs(b).max())
        b, share = b / scale, max(target / scale, 1e-10)
        with np.errstate(all="ignore"):  # a breakdown shows in the residual
            x, _ = bicgstab(equations, b, rtol=share / 4, maxiter=int(most) + 1)
            return x * scale if abs(b - equations @ x).max() <= max(share**0.5, 0.01) else None

    def dense(self, b: Floats) -> Floats:
        equations = -(self.moves if self.is_dense else self.moves.toarray())
        diagonal = equations.reshape(-1)[:: self.size + 1]
        diagonal[:] = 0  # 1 minus the chance of staying put would lose digits
        diagonal[:] = self.stopping() - equations.sum(axis=1)
        try:
            return np.asarray(np.linalg.solve(equations, b), float)
        except np.linalg.LinAlgError:
            raise NotConverged from None

    def sparse_lu(self, b: Floats) -> Floats:
        from scipy.sparse import eye_array
        from scipy.sparse.linalg import splu

        # The states that none leads to can be left out, and backed up afterwards.
        reached = np.flatnonzero(np.bincount(self.moves.indices, minlength=self.size))
        moves = self.moves[reached][:, reached] if len(reached) < 0.9 * self.size else self.moves
        kept = slice(None) if moves is self.moves else reached
        equations = (eye_array(moves.shape[0], format="csr") - moves).tocsc()
        order = "COLAMD" if _hubs(moves).any() else "MMD_AT_PLUS_A"  # the better, but for hubs
        try:  # the matrix is diagonally dominant, so it needs no pivoting
            options = {"SymmetricMode": True}
            factors = splu(equations, order, 0, relax=1, panel_size=1, options=options)
        except RuntimeError:
            raise NotConverged from None
        x = np.zeros(self.size)
        x[kept] = factors.solve(b[kept])
        return np.asarray(b + self.moves @ x, float)

    def sparse_lu_cost(self, *, reordered: bool = False) -> float:
        """LU fills in a dense block about as wide as the band that holds the moves, hubs apart."""
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        is_hub, links = _hubs(self.moves), self.moves.copy()
        here, there = np.arange(self.size).repeat(np.diff(links.indptr)), links.indices
        kept = ~(is_hub[here] | is_hub[there]) & (here != there)
        here, there = here[kept], there[kept]
        cycles = len(here) - self.size  # each cut needs a cycle, so a tree has no fill at all
        if reordered:
            links.data = kept.astype(float)
            links = links + links.T
            place = np.argsort(reverse_cuthill_mckee(links, symmetric_mode=True))
            here, there, cycles = place[here], place[there], links.nnz // 2 - self.size
        width = float(min(abs(here - there).max(initial=0), max(cycles, 0)) + is_hub.sum())
        return float(3e5 + 300 * self.size + 30 * self.moves.nnz + 15 * width**3)


def _hubs(moves: Matrix) -> Bools:
    """The states with so many neighbours that they are best eliminated last."""
    size = moves.shape[0]
    degree: Ints = np.bincount(moves.indices, minlength=size) + np.diff(moves.indptr)
    return degree > 10 * math.sqrt(size)


class Evaluator:
    """Solves one model's chains in turn, and remembers what suits them."""

    def __init__(self) -> None:
        self.direct_cost = 0.0  # not known yet
        self.spent = 0.0  # on sweeps that fell short, since the last exact solve
        self.is_first, self.krylov_works = True, True

    def roughly(self, chain: Chain, b: Floats, target: float, round_cost: float) -> Floats:
        """A few sweeps, until such rounds have cost about as much as solving would."""
        if chain.size <= FEW_STATES:
            return chain.dense(b)
        if self.spent or not self.is_first:
            sweeps = self._direct_cost(chain) / chain.sweep_cost
            # A first solve that is costly is put off: the sweeps may be nearly there.
            patience = sweeps * min(sweeps / 200, 2) if self.is_first else (sweeps - 100) / 2
            crossing = max(1500, 10 * math.sqrt(chain.size))  # for news to cross a large world
            if self.spent > min(patience, crossing) * chain.sweep_cost:
                return self._solve(chain, b, target / 10)
        x, left, count = chain.sweep(b, target, max(16, 2 * round_cost / chain.sweep_cost))
        if left > abs(b).max() / 8:
            self.spent += round_cost + count * chain.sweep_cost
        return x

    def exactly(self, chain: Chain, b: Floats, target: float) -> Floats:
        """Bring the residual down to `target`, or far down at least."""
        if chain.size <= FEW_STATES:
            return chain.dense(b)
        most = min((self.direct_cost or chain.dense_cost) / chain.sweep_cost, 150)
        x, left, _ = chain.sweep(b, target, most, hopeful=True)
        if left <= target:
            return x
        return x + self._solve(chain, b + chain.moves @ x - x, target)

    def _direct_cost(self, chain: Chain) -> float:
        if not self.direct_cost:
            guess = chain.sparse_lu_cost() if chain.is_scipy else math.inf
            if isinstance(chain.moves, Sparse):
                guess = 100 * PYTHON_COST * chain.size
            self.direct_cost = min(guess, chain.dense_cost)
        return self.direct_cost

    def _solve(self, chain: Chain, b: Floats, target: float) -> Floats:
        """BiCGSTAB if LU is costly; else LU or its stand-in; and sweeps if none is affordable."""
        if abs(b).max() <= target:
            return b
        if self._direct_cost(chain) > 200 * chain.sweep_cost and chain.is_scipy and self.is_first:
            self.direct_cost = min(self.direct_cost, chain.sparse_lu_cost(reordered=True))
        self.is_first, self.spent = False, 0
        sweeps = self.direct_cost / chain.sweep_cost
        if chain.is_scipy and self.krylov_works and sweeps > 200:
            if (x := chain.bicgstab(b, target, min(sweeps / 4, 1000))) is not None:
                return x
            self.krylov_works = False
        if chain.is_scipy and self.direct_cost < min(chain.dense_cost, MOST_COST):
            return chain.sparse_lu(b)
        if isinstance(chain.moves, Sparse) and self.direct_cost < chain.dense_cost:
            sweeps = chain.model.horizon * math.log(float(abs(b).max()) / (target or 1e-320))
            most = min(chain.dense_cost, sweeps * chain.sweep_cost, MOST_COST) / PYTHON_COST
            with suppress(NotConverged):
                factors = Elimination(chain.moves, chain.stopping().tolist(), most)
                self.direct_cost = PYTHON_COST * factors.work
                return np.array(factors.solve(b.tolist()))
            self.direct_cost = chain.dense_cost
        if chain.dense_cost <= MOST_COST:
            return chain.dense(b)
        x, left, _ = chain.sweep(b, target, 5 * MOST_COST / chain.sweep_cost)
        if left > max(target, abs(b).max() / 2):
            raise NotConverged
        return x
