"""Ways to choose an arm. Each works on many runs at once: a row per arm, a column per run.

A strategy's numbers may each be a list with one value for each run, to try many in one go.
"""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from rlbook import checks
from rlbook.bandits.arms import Bandit, Floats, Ints
from rlbook.policies import choose_many, pick_many, softmax_weights
from rlbook.updates import Numbers, nudge


class Notes:
    """What each run knows: every arm's estimate, and how often it has been pulled."""

    def __init__(self, bandit: Bandit, runs: int, initial: Numbers = 0) -> None:
        self.bandit, self.runs, self.pulls = bandit, runs, 0
        self.counts = np.zeros((len(bandit.arms), runs))
        self.estimates = self.counts + initial
        # Only `Gradient` uses these three.
        self.preferences, self.chances = np.zeros(self.counts.shape), np.zeros(self.counts.shape)
        self.average_reward = np.zeros(runs)

    def learn(self, entries: Ints, reward: Floats, learning_rate: Numbers = None) -> None:
        """Nudge each pulled arm's estimate. A rate of 1 / count keeps it at the plain average."""
        counts, estimates = self.counts.reshape(-1), self.estimates.reshape(-1)
        counts[entries] = count = counts[entries] + 1
        rate = 1 / count if learning_rate is None else learning_rate
        estimates[entries] = nudge(estimates[entries], reward, rate)
        self.pulls += 1


class Strategy:
    """What the strategies share: checked numbers, and estimates that follow the rewards."""

    learning_rate: Numbers = None
    initial: Numbers = 0

    def __post_init__(self: Any) -> None:
        for name in (field.name for field in fields(self)):
            value = getattr(self, name)
            if np.ndim(value):
                setattr(self, name, np.array([self._checked(name, each) for each in value]))
            elif value is not None or name not in ("learning_rate", "noise"):
                self._checked(name, value)

    def choose(self, notes: Notes, rng: Generator) -> Ints:
        """The arm that each run pulls next."""
        raise NotImplementedError

    def learn(self, notes: Notes, entries: Ints, reward: Floats) -> None:
        """Take in each run's reward."""
        notes.learn(entries, reward, self.learning_rate)

    def _checked(self, name: str, value: object) -> float:
        if name in ("temperature", "prior_spread"):
            return checks.positive(name, value)
        if name in ("initial", "prior_mean"):
            return checks.finite(name, value)
        is_share = name in ("epsilon", "learning_rate") and not isinstance(self, Gradient)
        return checks.between(name, value, 0, 1 if is_share else np.inf)


@dataclass
class EpsilonGreedy(Strategy):
    """With chance `epsilon` pull any arm, and otherwise one with the best estimate.

    Estimates start at `initial`. They are plain averages, unless a `learning_rate` is given.

    >>> EpsilonGreedy(0.1)
    EpsilonGreedy(epsilon=0.1, learning_rate=None, initial=0)
    """

    epsilon: Numbers = 0.1
    learning_rate: Numbers = None
    initial: Numbers = 0

    def choose(self, notes: Notes, rng: Generator) -> Ints:
        explore, luck = rng.random((2, notes.runs))
        return choose_many(notes.estimates, explore < self.epsilon, luck)


@dataclass
class Greedy(Strategy):
    """Always pull an arm with the best estimate.

    >>> Greedy()
    Greedy(learning_rate=None)
    """

    learning_rate: Numbers = None

    def choose(self, notes: Notes, rng: Generator) -> Ints:
        return _best_arm(notes.estimates, rng)


@dataclass
class Optimistic(Strategy):
    """Be greedy, but start every estimate so high that each arm disappoints in its turn.

    >>> Optimistic(5)
    Optimistic(initial=5, learning_rate=0.1)
    """

    initial: Numbers = 5
    learning_rate: Numbers = 0.1

    choose = Greedy.choose


@dataclass
class UCB(Strategy):
    """Pull the arm that could plausibly be best: see `upper_bounds`.

    >>> UCB(c=2)
    UCB(c=2, learning_rate=None)
    """

    c: Numbers = 2
    learning_rate: Numbers = None

    def choose(self, notes: Notes, rng: Generator) -> Ints:
        return _best_arm(_bounds(notes.estimates, notes.counts, notes.pulls, self.c), rng)


@dataclass
class Thompson(Strategy):
    """Draw one guess at each arm's mean from what is believed about it, and pull the best guess.

    Beliefs about Bernoulli arms are beta distributions that start out flat. Other beliefs are
    normal: they start at `prior_mean`, give or take `prior_spread`, and take rewards to have the
    bandit's noise unless `noise` is given. Set the prior to suit the size of your rewards.

    >>> Thompson(prior_mean=6, prior_spread=2)
    Thompson(prior_mean=6, prior_spread=2, noise=None)
    """

    prior_mean: Numbers = 0
    prior_spread: Numbers = 1
    noise: Numbers = None

    def choose(self, notes: Notes, rng: Generator) -> Ints:
        counts, paid = notes.counts, notes.counts * notes.estimates
        if notes.bandit.noise is None:
            return _best_arm(rng.beta(1 + paid, 1 + counts - paid), rng)
        noise = notes.bandit.noise if self.noise is None else self.noise
        prior_pulls = np.maximum((noise / self.prior_spread) ** 2, 1e-30)  # what the prior is worth
        weight = prior_pulls + counts
        mean = (prior_pulls * self.prior_mean + paid) / weight
        spread = self.prior_spread * np.sqrt(prior_pulls / weight)
        return _best_arm(mean + spread * rng.standard_normal(counts.shape), rng)


@dataclass
class Softmax(Strategy):
    """Pull arms with better estimates more often. The lower the temperature, the greedier.

    >>> Softmax(0.2)
    Softmax(temperature=0.2, learning_rate=None, initial=0)
    """

    temperature: Numbers = 0.2
    learning_rate: Numbers = None
    initial: Numbers = 0

    def choose(self, notes: Notes, rng: Generator) -> Ints:
        return pick_many(softmax_weights(notes.estimates, self.temperature), rng.random(notes.runs))


@dataclass
class Gradient(Strategy):
    """Keep a preference for each arm, and raise it when the arm pays more than the baseline.

    The baseline is the average of the earlier rewards, or with `baseline=False` zero.

    >>> Gradient(0.1)
    Gradient(learning_rate=0.1, baseline=True)
    """

    learning_rate: Numbers = 0.1
    baseline: Numbers = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.learning_rate is None:
            raise ValueError("Gradient needs a learning_rate, such as 0.1")

    def choose(self, notes: Notes, rng: Generator) -> Ints:
        weights = softmax_weights(notes.preferences, 1)
        notes.chances = weights / weights.sum(axis=0)
        return pick_many(weights, rng.random(notes.runs))

    def learn(self, notes: Notes, entries: Ints, reward: Floats) -> None:
        usual = notes.average_reward if notes.pulls else reward
        push = self.learning_rate * (reward - self.baseline * usual)
        notes.preferences -= push * notes.chances
        notes.preferences.reshape(-1)[entries] += push
        notes.learn(entries, reward)
        notes.average_reward = nudge(notes.average_reward, reward, 1 / notes.pulls)


def upper_bounds(estimates: ArrayLike, counts: ArrayLike, c: float = 2) -> Floats:
    """Each estimate plus a bonus, c √(ln t / count), after t pulls. An untried arm gets infinity.

    >>> upper_bounds([0.6, 0.5], counts=[8, 2], c=2**0.5).round(4).tolist()
    [1.3587, 2.0174]
    """
    estimates, counts = np.asarray(estimates, float), np.asarray(counts, float)
    if estimates.shape != counts.shape or not (counts >= 0).all():
        raise ValueError("counts must say, for each estimate, how often its arm was pulled")
    return _bounds(estimates, counts, counts.sum(axis=0), checks.between("c", c, 0))


def _bounds(estimates: Floats, counts: Floats, pulls: Numbers, c: Numbers) -> Floats:
    bonus = c * np.sqrt(np.log(np.maximum(pulls, 1)) / np.maximum(counts, 1))
    return np.where(counts == 0, np.inf, estimates + bonus)


def _best_arm(scores: Floats, rng: Generator) -> Ints:
    return choose_many(scores, False, rng.random(len(scores[0])))
