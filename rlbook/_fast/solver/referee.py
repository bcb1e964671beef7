"""Where the textbook methods begin, and when they may stop.

A small change does not prove a small error, least of all at discount 1. So the sweeps are held
against the exact answer, which also refuses a world that has none before they start.
"""

from dataclasses import replace

import numpy as np

from rlbook._fast.solver import loops
from rlbook._fast.solver.answers import (
    Estimates,
    as_array,
    checked,
    exact_values,
    for_all_states,
    solve,
)
from rlbook._fast.solver.linear import policy_values
from rlbook._fast.solver.model import ROUNDING, model_of
from rlbook._fast.solver.results import Sweep
from rlbook.checks import count, within_limit
from rlbook.io.policy import pair_probabilities
from rlbook.tables import Floats
from rlbook.world import World

MOST_SWEEPS = 100_000


class Referee:
    """Counts the sweeps, and says when they have `finished`. `chances` fixes a policy."""

    def __init__(
        self,
        world: World,
        discount: float,
        tolerance: float,
        sweeps: int | None = None,
        chances: Floats | None = None,
    ) -> None:
        self.discount, self.tolerance = checked(world, discount, tolerance)
        self.world, self.sweeps, self.best = world, sweeps, None
        self.number, self.finished, self.error = 0, False, np.inf
        self.v = self.truth = np.zeros(len(world.states))
        if sweeps is not None:
            within_limit("sweeps", count("sweeps", sweeps), MOST_SWEEPS)
        elif chances is not None:
            self.truth = exact_values(world, chances, discount, tolerance / 100)
        else:
            self.best = solve(world, discount=discount, tolerance=tolerance / 100)
            self.truth = self.best.v.values

    def first_values(self, initial: Estimates | None, *, from_below: bool = False) -> Floats:
        """Zeros, unless a loop could hold on to a value that is too high."""
        self.v = as_array(self.world, 0 if initial is None else initial)
        if initial is None and self.best and self.discount == 1:
            model, original = loops.with_stops(model_of(self.world, 1))
            stops = loops.stops(original)
            both_signs = model.reward.min() < 0 < model.reward.max()
            if from_below or (both_signs and (stops.any() or loops.may_gain(model))):
                low = policy_values(model.only(loops.ending_policy(model, model.leak >= 0)[0]))
                can_stop = model.pairs.owner[stops]
                low[can_stop] = low[can_stop].clip(min=0)
                self.v = for_all_states(self.world, low)
        return self.v

    def first_policy(self) -> Floats:
        """The random policy or, if at discount 1 that might never end, one that does."""
        model = model_of(self.world, self.discount)
        if not loops.ending_policy(model, model.leak >= 0)[1].any():
            return pair_probabilities(self.world, "random")
        stopping, original = loops.with_stops(model)
        choice = original[loops.ending_policy(stopping, stopping.leak >= 0)[0]]
        return loops.marked(model, choice).astype(float)

    def greedy(self, v: Floats) -> Floats:
        """The policy that takes a best action by `v`, as a chance for each pair."""
        choice = Sweep(self.world, self.discount, v).chosen_pairs
        return np.bincount(choice, minlength=len(self.world.pair_state)).astype(float)

    def record(self, v: Floats, *, exact: bool = False) -> Sweep:
        """Note one more sweep. Unless it is `exact`, the last must also have changed little."""
        change, self.v, self.number = float(abs(v - self.v).max()), v, self.number + 1
        sweep = Sweep(self.world, self.discount, v, number=self.number, change=change)
        if self.sweeps is not None:
            self.finished = self.number == self.sweeps
            return sweep
        before, self.error, size = self.error, abs(v - self.truth).max(), abs(self.truth).max()
        if self.error <= 0.99 * self.tolerance and (exact or change <= self.tolerance):
            self.finished = True
        elif change <= 4 * ROUNDING * size and self.error >= before:
            if self.error > 1e-8 * size:
                raise ValueError(
                    f"the sweeps have settled {self.error:.3g} away from the true values, because "
                    "a loop keeps whatever value it is given: leave out initial=, or use solve"
                )
            self.finished = True  # as close as floats allow
        elif self.number == MOST_SWEEPS:
            raise ValueError(f"the values have not converged in {MOST_SWEEPS:,} sweeps: use solve")
        if self.finished and self.best:
            return replace(
                sweep, _choice=self.best.chosen_pairs, _error=self.error + self.best._error
            )
        return sweep
