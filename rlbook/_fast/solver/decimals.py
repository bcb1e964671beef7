"""Policy iteration with as many digits as it takes, for episodes too long for floats.

An advantage that floats round away still adds up, if it can be had 1e30 times. So every step is
paid a tiny bonus, larger than any rounding. The best values with that bonus are above the true
ones, and their policy earns them less the bonus times its steps. The truth lies in between.
"""

import math
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np

from rlbook._fast.solver import loops
from rlbook._fast.solver.elimination import Elimination
from rlbook._fast.solver.iteration import Optimum
from rlbook._fast.solver.model import ROUNDING, Model, NotConverged
from rlbook._fast.solver.sparse import Sparse
from rlbook.tables import Ints

DIGITS = (40, 160, 640)  # in the length of the longest mean episode, for each attempt
MOST_WORK = 50_000_000  # multiplications of short decimals

exact: Any = np.frompyfunc(Decimal, 1, 1)


def in_decimals(model: Model, tolerance: float, choice: Ints, may_gain: bool) -> Optimum:
    """Improve a policy that is sure to end, until no other can earn `tolerance` more."""
    pairs, owner, work = model.pairs, model.pairs.owner, 0
    if 20 * len(model.moves.data) > MOST_WORK:
        raise NotConverged
    scale = float(abs(model.reward).max()) or 1
    tolerance = max(min(tolerance, scale * 1e-20), 1e-300)
    spare = 10 + int(math.log10(scale) - math.log10(tolerance))
    for digits in DIGITS:
        weight = max(1, (digits // 80) ** 2)  # long numbers are slower to multiply
        with localcontext(Context(prec=2 * digits + spare)):
            discount, bonus = Decimal(model.discount), Decimal(tolerance).scaleb(-digits)
            indices, indptr = model.moves.indices, model.moves.indptr
            moves = Sparse(exact(model.moves.data) * discount, indices, indptr, model.moves.shape)
            stopping = exact(model.ending) * discount + (1 - discount)
            reward = exact(model.reward)
            if may_gain:  # rewards that cancel but for rounding must not look like a gain
                reward -= abs(reward) * Decimal(ROUNDING) * (model.ending == 0)
            trapped = np.zeros(len(model), bool)
            while not trapped.any():
                most = (MOST_WORK - work) / weight
                chain = Elimination(moves[choice], stopping[choice].tolist(), most)
                work += weight * (chain.work + len(indices))
                v = np.array(chain.solve(reward[choice].tolist()))
                steps = np.array(chain.solve([1] * len(model)))
                if steps.max() > 10**digits:
                    break
                upper = v + 2 * bonus * steps
                advantage = reward + 2 * bonus - stopping * upper[owner]
                rises = upper[indices] - upper[owner[moves.rows.owner]]
                np.add.at(advantage, moves.rows.owner, moves.data * rises)
                if not (is_better := pairs.max(advantage - bonus) > 0).any():
                    return Optimum(v.astype(float), 2 * tolerance, choice)
                better = np.where(is_better, pairs.argmax(advantage), choice)
                trapped = loops.trapped_by(model, pairs.marks(better))
                choice = np.where(trapped, choice, better)
    if may_gain and trapped.any():
        loops.refuse_gaining(trapped)
    raise NotConverged
