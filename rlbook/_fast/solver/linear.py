"""The values of one policy, by solving its linear equations: v = reward + moves @ v."""

import math
from dataclasses import replace

import numpy as np

from rlbook._fast.solver.model import ROUNDING, Model, TooSlow, solve_dense
from rlbook._fast.solver.relaxation import Blocks
from rlbook._fast.solver.sparse import Layers, Runs, Sparse
from rlbook.tables import Floats

FEW_STATES = 150  # up to here a full matrix is the quickest way
DENSE_STATES = 1500  # and up to here it is still affordable


def policy_values(chain: Model, growth: int = 0) -> Floats:
    """Solve a model that has one pair in each state and its discount folded in."""
    if len(chain) > DENSE_STATES and not growth and (v := _by_strips(chain)) is not None:
        return v
    if len(chain) > FEW_STATES and (v := _by_elimination(chain, growth)) is not None:
        return v
    if len(chain) <= DENSE_STATES:
        return chain.solved()
    blocks = Blocks(chain)
    if not (blocks.is_corridor and growth == 0) and (v := _by_bicgstab(chain, blocks)) is not None:
        return v
    if growth == 0 and len(chain.moves.column) < 5_000_000:
        return policy_values(chain, growth=400)
    raise TooSlow


def _by_strips(chain: Model) -> Floats | None:
    """Solve a map row by row. None unless each strip of states leads only to the two beside it.

    Each strip's values become an offset plus a matrix times the next strip's values.
    """
    size, moves = len(chain), chain.moves
    row = moves.rows.owner
    column = np.where(moves.weight > 0, moves.column, row)
    width = int(abs(column - row).max())
    if not 10 < width <= min(300, size / 10, 3e7 / size):
        return None
    order = row.argsort(kind="stable")
    edges = row[order].searchsorted(np.arange(0, size + width, width))
    paid = np.ones((-size // width * -width, 2))  # spare states fill the last strip, and just end
    paid[:size, 0], paid[:size, 1] = chain.reward, chain.leak
    strips = [np.zeros((width, width + 2))]  # each: the matrix, the offset, the chance of ending
    for i, own in enumerate(np.split(order, edges[1:-1])):
        cell = row[own] % width * 3 * width + column[own] - (i - 1) * width
        cells = np.bincount(cell, moves.weight[own], 3 * width * width).reshape(width, -1)
        back, within, onward = np.hsplit(cells, 3)
        through = back @ strips[-1]
        right = np.hstack([onward, paid[i * width :][:width] + through[:, width:]])
        leaving = onward.sum(axis=1) + right[:, -1]
        strips.append(solve_dense(-within - through[:, :width], leaving, right))
    v = [np.zeros(width)]
    for strip in reversed(strips[1:]):
        v.append(strip[:, :width] @ v[-1] + strip[:, width])
    return np.concatenate(v[::-1])[:size]


def _by_elimination(chain: Model, growth: int) -> Floats | None:
    """Substitute away states with few neighbours, and solve the rest. None if there are too few.

    A corridor loses a third of its states each time, so its length hardly matters.
    """
    size, moves = len(chain), chain.moves
    real = (moves.weight > 0) & (moves.rows.owner != moves.column)
    cells = moves.rows.owner[real].astype(np.int64) * size + moves.column[real]
    cells, which = np.unique(cells, return_inverse=True)
    row, column = (part.astype(np.intp) for part in np.divmod(cells, size))
    weight = np.bincount(which, moves.weight[real]).astype(float)
    leaving = chain.leak + np.bincount(row, weight, size)
    reward, leak, weight = chain.reward / leaving, chain.leak / leaving, weight / leaving[row]

    # Drop states whose going adds at most `growth` entries. Of two neighbours, one stays, by lot.
    ways_out, ways_in = np.bincount(row, minlength=size), np.bincount(column, minlength=size)
    dropped = ways_in.astype(float) * ways_out <= ways_in + ways_out + growth
    lot = np.random.default_rng(size).permutation(size)
    dropped[np.where(lot[row] < lot[column], row, column)[dropped[row] & dropped[column]]] = False
    if dropped.all():
        return reward
    if dropped.mean() < 0.03:
        return None

    # A move into a dropped state becomes the moves out of it. Each row gets a 0, lest it be empty.
    kept, into = (~dropped).nonzero()[0], dropped[column]
    direct, via = ~into & ~dropped[row], column[into]
    onward, source, share = Runs(ways_out).items(via), row[into], weight[into]
    new_row = np.concatenate([kept, row[direct], source.repeat(ways_out[via])])
    new_column = np.concatenate([kept, column[direct], column[onward]])
    new_weight = [np.zeros(len(kept)), weight[direct], share.repeat(ways_out[via]) * weight[onward]]
    position, order = (~dropped).cumsum() - 1, new_row.argsort(kind="stable")
    rows = Runs(np.bincount(position[new_row]))
    smaller = Model(
        Layers(len(kept)),
        (reward + np.bincount(source, share * reward[via], size))[kept],
        Sparse(rows, position[new_column[order]], np.concatenate(new_weight)[order]).quicker(),
        (leak + np.bincount(source, share * leak[via], size))[kept],
    )
    v = np.zeros(size)
    v[kept] = policy_values(smaller, growth)
    return np.where(dropped, reward + np.bincount(row, weight * v[column], size), v)


def _by_bicgstab(chain: Model, blocks: Blocks) -> Floats | None:
    """Van der Vorst's BiCGSTAB, guided by sweeps in place. None if it does not converge.

    Where a walk wanders, it needs about the square root of the number of sweeps.
    """
    scale = float(abs(chain.reward).max()) or 1
    chain, v = replace(chain, reward=chain.reward / scale), np.zeros(len(chain))
    rng = np.random.default_rng(0)
    for _ in range(8):  # rounding builds up, so start afresh from the true residual
        residual = direction = chain.backup(v) - v
        if (size := abs(residual).max()) <= 2 * ROUNDING * abs(v).max():
            return v * scale
        shadow, best = rng.random(len(v)), (size, v)
        with np.errstate(all="ignore"):  # a breakdown shows as NaN, and ends this attempt
            for _ in range(3 * math.isqrt(len(v))):
                rho, step = shadow @ residual, blocks.carry(direction)
                effect = step - chain.moves @ step
                alpha = rho / (shadow @ effect)
                residual = residual - alpha * effect
                tweak = blocks.carry(residual)
                side_effect = tweak - chain.moves @ tweak
                omega = (side_effect @ residual) / (side_effect @ side_effect or 1)
                v, residual = v + alpha * step + omega * tweak, residual - omega * side_effect
                if (left := abs(residual).max()) < best[0]:
                    best = (left, v)
                if not left > max(1e-12 * size, ROUNDING * abs(best[1]).max() / 2):
                    break
                beta = (shadow @ residual) / rho * alpha / omega
                direction = residual + beta * (direction - omega * effect)
        v = best[1]
    return None
