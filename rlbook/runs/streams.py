"""Random numbers for each run.

Each purpose has a stream of its own, and every step takes one number from each stream in use.
Run `i` reads its own stretch of every block of the stream. So it gets the same numbers however
many runs there are, and whether it is played alone or beside others.
"""

from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from rlbook.tables import Floats

EACH_STEP = ("explore", "pick", "outcome", "noise", "start", "coin")
PURPOSES = (*EACH_STEP, "planning", "ties")
BLOCK_GAP = 0x9E3779B97F4A7C15F39CC0605CEDC835  # the jump that numpy's own `PCG64.jumped` makes
Seed = tuple[int, ...]


def blocks(seed: Seed, purpose: str, runs: range) -> Iterator[Floats]:
    """Blocks of numbers, runs by steps: normal ones for noise, and otherwise uniform."""
    bits = np.random.PCG64([PURPOSES.index(purpose), *seed])
    uniform, gap = np.random.Generator(bits).random, 0
    for steps in chain((25, 50, 100), repeat(200)):
        each = 2 * steps if purpose == "noise" else steps
        bits.advance(gap + runs.start * each)
        block = uniform((len(runs), each))
        gap = BLOCK_GAP - runs.stop * each
        if purpose == "noise":  # Box-Muller: unlike numpy's way, it uses a fixed count of numbers
            radius = np.sqrt(-2 * np.log(1 - block[:, :steps]))
            block = radius * np.cos(2 * np.pi * block[:, steps:])
        yield block


def numbers(seed: Seed, purpose: str, run: int) -> Iterator[float]:
    """One run's numbers, one at a time."""
    return chain.from_iterable(_lists(seed, purpose, run))


def step_numbers(seed: Seed, used: set[str], run: int) -> Iterator[tuple[float, ...]]:
    """For each step of one run, a number for each of `EACH_STEP`: 0 if it is not `used`."""
    each = (_lists(seed, p, run) if p in used else repeat(repeat(0.0)) for p in EACH_STEP)
    return chain.from_iterable(map(zip, *each))


def _lists(seed: Seed, purpose: str, run: int) -> Iterator[list[float]]:
    return (block[0].tolist() for block in blocks(seed, purpose, range(run, run + 1)))
