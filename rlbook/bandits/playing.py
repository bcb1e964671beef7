"""Playing a bandit: many runs of a strategy, or one pull at a time by hand."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rlbook import checks
from rlbook.bandits.arms import MOST_NUMBERS, Arms, Bandit
from rlbook.bandits.strategies import ArmStats, Strategy, best_arm
from rlbook.progress import Progress
from rlbook.tables import Bools, Floats, Ints, Table


@dataclass(frozen=True, repr=False, eq=False)
class Played:
    """How a strategy did. Every array has a row for each run.

    Attributes:
        rewards: What each pull paid.
        arms: The arm of each pull, as a position among the bandit's arms.
        shortfall: For each pull, the best arm's mean less the pulled arm's.
        estimates: Each arm's final estimate.
        counts: How often each arm was pulled.
        means: Each arm's true mean, at the end.
    """

    rewards: Floats
    arms: Ints
    shortfall: Floats
    estimates: Floats
    counts: Ints
    means: Floats

    @property
    def best(self) -> Bools:
        """Whether each pull was of a best arm: runs by pulls."""
        best: Bools = self.shortfall == 0
        return best

    @property
    def best_share(self) -> Floats:
        """At each pull, the share of the runs that pulled a best arm."""
        share: Floats = self.best.mean(axis=0)
        return share

    @cached_property
    def regret(self) -> Floats:
        """The shortfall added up so far: runs by pulls."""
        return self.shortfall.cumsum(axis=1)

    def __repr__(self) -> str:
        runs, pulls = self.rewards.shape
        return f"<Played: {runs:,} x {pulls:,} pulls, mean reward {self.rewards.mean():.2f}>"


def play(
    bandit: Bandit,
    strategy: Strategy,
    *,
    pulls: int = 1000,
    runs: int = 1,
    seed: int = 0,
    progress: bool = False,
) -> Played:
    """Let a strategy pull arms, in each of many runs.

    With the same seed and runs, every strategy meets the same arms, drift and noise: a fair race.

    >>> from rlbook.bandits import UCB, normal
    >>> play(normal([0, 5], noise=0), UCB(c=1), pulls=100).counts.tolist()
    [[1, 99]]
    """
    pulls, runs = checks.count("pulls", pulls), checks.count("runs", runs)
    checks.within_limit("runs times pulls", runs * pulls, MOST_NUMBERS)
    if not isinstance(strategy, Strategy):
        raise ValueError(f"expected a strategy, such as EpsilonGreedy(0.1), not {strategy!r:.60}")
    for name, value in vars(strategy).items():
        if np.ndim(value) and len(value) != runs:
            raise ValueError(f"{name} has {len(value)} values, one for each run: set runs to match")
    arms = Arms(bandit, runs, seed)
    stats, rng = strategy.start(bandit, runs), arms.rng.spawn(1)[0]
    rewards, shortfall = np.empty((pulls, runs)), np.empty((pulls, runs))
    pulled, report = np.empty((pulls, runs), np.intp), Progress("play", pulls, progress)

    for pull in range(pulls):
        arm = best_arm(-stats.counts, rng) if stats.warming_up else strategy.choose(stats, rng)
        pulled[pull] = arm
        entries = arms.entries(arm)
        rewards[pull], shortfall[pull] = arms.pull(entries)
        strategy.learn(stats, entries, rewards[pull])
        report.show(pull + 1)

    counts = stats.counts.astype(np.intp)
    return Played(rewards.T, pulled.T, shortfall.T, stats.estimates.T, counts.T, arms.means.T)


class Game:
    """A bandit to pull by hand, with the arms that run 0 of `play` gets from the same seed.

    Attributes:
        rewards: What each pull so far has paid.
        regret: What those pulls have given up, on average, against always pulling the best arm.

    >>> from rlbook.bandits import normal
    >>> game = Game(normal({"corner": 6, "station": 8}, noise=0))
    >>> game.pull("corner"), game.regret, game.counts["corner"]
    (6.0, 2.0, 1.0)
    """

    def __init__(self, bandit: Bandit, seed: int = 0) -> None:
        self._arms, self._stats = Arms(bandit, 1, seed), ArmStats(bandit, 1)
        self._names = bandit.arms
        self.rewards: list[float] = []
        self.regret = 0.0

    def pull(self, arm: Any) -> float:
        """Pull an arm, by its name, and return the reward."""
        entries = np.array([self._names.index(arm)])
        reward, shortfall = self._arms.pull(entries)
        self._stats.learn(entries, reward)
        self.rewards.append(reward.item())
        self.regret += shortfall.item()
        return self.rewards[-1]

    @property
    def estimates(self) -> Table:
        """The average of what each arm has paid; 0 until it is pulled."""
        return Table(self._stats.estimates.flatten(), self._names)

    @property
    def counts(self) -> Table:
        """How often each arm has been pulled."""
        return Table(self._stats.counts.flatten(), self._names, decimals=0)

    @property
    def means(self) -> Table:
        """Each arm's true mean, as it is now."""
        return Table(self._arms.means.flatten(), self._names)
