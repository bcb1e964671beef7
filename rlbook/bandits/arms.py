"""The kinds of bandit, and the arms that each run gets."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlbook import checks
from rlbook.tables import Floats, Ints, Labels

Means = Iterable[float] | Mapping[Any, float]
MOST_NUMBERS = 50_000_000  # in any one array


@dataclass(frozen=True, eq=False)
class Bandit:
    """A row of arms. Make one with `normal`, `bernoulli`, `testbed` or `drifting`.

    Attributes:
        arms: The names of the arms.
        means: What each arm pays on average, before `spread` and `drift`.
        noise: The standard deviation of a reward. None if the arms pay 1 or 0.
        spread: The standard deviation with which each run draws its own means.
        drift: The standard deviation of the step that every mean takes after each pull.
    """

    arms: Labels
    means: Floats
    noise: float | None
    spread: float = 0
    drift: float = 0


def normal(means: Means, noise: float = 1, drift: float = 0) -> Bandit:
    """Arms that pay their mean plus normal noise. Give a list of means, or `{name: mean}`.

    >>> normal({"corner café": 6, "station café": 7.5}, noise=2).arms
    ['corner café', 'station café']
    """
    noise, drift = checks.between("noise", noise, 0), checks.between("drift", drift, 0)
    return Bandit(*_named("mean", means, -np.inf, np.inf), noise, drift=drift)


def bernoulli(chances: Means) -> Bandit:
    """Arms that pay 1 with the given chance, and otherwise 0.

    >>> bernoulli([0.2, 0.5]).means.tolist()
    [0.2, 0.5]
    """
    return Bandit(*_named("chance", chances, 0, 1), noise=None)


def testbed(arms: int = 10, noise: float = 1) -> Bandit:
    """Each run draws its own means from a standard normal (Sutton and Barto, section 2.3).

    >>> len(testbed().arms)
    10
    """
    return drifting(arms, drift=0, noise=noise, spread=1)


def drifting(arms: int = 10, drift: float = 0.01, noise: float = 1, spread: float = 0) -> Bandit:
    """Means that start at 0, or `spread` about it, and each take a random step after every pull.

    >>> drifting(drift=0.05).drift
    0.05
    """
    checks.within_limit("arms", checks.count("arms", arms), MOST_NUMBERS)
    sizes = {"noise": noise, "spread": spread, "drift": drift}
    checked = (checks.between(name, size, 0) for name, size in sizes.items())
    return Bandit(Labels(range(arms), "arm"), np.zeros(arms), *checked)


class Arms:
    """The arms of many runs: `means` has a row for each arm and a column for each run."""

    def __init__(self, bandit: Bandit, runs: int, seed: int) -> None:
        if not isinstance(bandit, Bandit):
            raise ValueError(f"expected a bandit, such as normal([1, 2]), not {bandit!r:.60}")
        checks.within_limit("runs times arms", runs * len(bandit.arms), MOST_NUMBERS)
        self.bandit, self.rng = bandit, np.random.default_rng(checks.count("seed", seed, least=0))
        own = bandit.spread * self.rng.standard_normal((runs, len(bandit.arms)))
        self.means: Floats = (bandit.means + own).T.copy()
        self.best, self.run = self.means.max(axis=0), np.arange(runs)

    def entries(self, arm: Ints) -> Ints:
        """Where each run's arm lies, once an array of arms by runs is flattened."""
        return arm * len(self.run) + self.run

    def pull(self, entries: Ints) -> tuple[Floats, Floats]:
        """Each run's reward, and how far the arm's mean fell short of the best arm's."""
        bandit, mean = self.bandit, self.means.take(entries)
        shortfall = self.best - mean
        if bandit.noise is None:
            reward = (self.rng.random(len(mean)) < mean).astype(float)
        else:
            reward = mean + bandit.noise * self.rng.standard_normal(len(mean))
        if bandit.drift:
            self.means += bandit.drift * self.rng.standard_normal(self.means.shape)
            self.best = self.means.max(axis=0)
        return reward, shortfall


def _named(what: str, means: Any, low: float, high: float) -> tuple[Labels, Floats]:
    if not isinstance(means, Iterable):
        raise ValueError(f"give the {what} of each arm, as a list or by name, not {means!r}")
    named = dict(means.items() if hasattr(means, "items") else enumerate(means))
    if not named:
        raise ValueError("a bandit needs at least one arm")
    checked = [checks.between(f"the {what} of arm {a!r}", m, low, high) for a, m in named.items()]
    return Labels(named, "arm"), np.array(checked)
