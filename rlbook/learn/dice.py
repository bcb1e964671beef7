"""Random numbers for each run, and the way that they pick from a list of chances.

Each purpose has a stream of its own, and every step takes one number from each stream in use.
Run `i` reads its own stretch of every block of the stream. So it gets the same numbers however
many runs there are, and whether it is played alone or beside others.
"""

from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from rlbook.tables import Floats, Ints

PURPOSES = ("explore", "pick", "outcome", "noise", "start", "coin", "planning", "ties")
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
    one_run = blocks(seed, purpose, range(run, run + 1))
    return chain.from_iterable(block[0].tolist() for block in one_run)


class Chances:
    """Many lists of chances, end to end: list `i` runs from `first[i]` up to `first[i + 1]`."""

    def __init__(self, first: Ints, chances: Floats) -> None:
        self.first, self.chances = first, chances
        self.longest = int(np.diff(first).max())

    @cached_property
    def bounds(self) -> Floats:
        """The running total within each list, ending on exactly 1."""
        total, sizes = np.append(0, self.chances.cumsum()), np.diff(self.first)
        before, after = total[self.first[:-1]], total[self.first[1:]]
        bounds: Floats = (total[1:] - before.repeat(sizes)) / (after - before).repeat(sizes)
        return bounds

    def bounds_of(self, i: int) -> list[float]:
        """The bounds of one list. `bisect(bounds, luck)` picks from it."""
        bounds: list[float] = self.bounds[self.first[i] : self.first[i + 1]].tolist()
        return bounds

    def pick(self, i: int, luck: float) -> int:
        """Pick from one list, and give the position among all the chances."""
        return bisect(self.bounds, luck, self.first[i], self.first[i + 1])

    def pick_many(self, lists: Ints, luck: Floats) -> Ints:
        """`pick` for many runs at once."""
        position = self.first[lists]
        left = self.longest - 1  # how many bounds the luck may yet pass
        last = self.first[lists + 1] - 1 if left > 3 else None
        while last is not None and left > 3:  # halve long lists
            jump = left // 2
            position += jump * (luck >= self.bounds[np.minimum(position + (jump - 1), last)])
            left -= jump
        for _ in range(left):
            position += luck >= self.bounds[position]
        return position
