"""Where the textbook's sweeps begin, and when they may stop.

No value is wrong by more than the next backup's largest change times the horizon, which is
1 / (1 - discount). At discount 1 the horizon is the longest mean episode under the actions that
look best, and that is worked out whenever the changes are small enough for it to matter.
"""

from dataclasses import replace

import numpy as np

from rlbook._fast.solver import loops
from rlbook._fast.solver.model import ROUNDING, Model, for_all_states, live_states, model_of
from rlbook._fast.solver.optimum import best_values, explained, scaled
from rlbook._fast.solver.undiscounted import longest_episode
from rlbook.checks import count, positive, within_limit
from rlbook.tables import Floats
from rlbook.world import World

MOST_SWEEPS = 100_000


class StoppingRule:
    """Counts the sweeps, and says when they are `done`. `chances` fixes a policy.

    A world with no finite values is refused at once, unless the number of `sweeps` is given.
    """

    def __init__(
        self,
        world: World,
        discount: float,
        tolerance: float,
        sweeps: int | None = None,
        chances: Floats | None = None,
    ) -> None:
        positive("tolerance", tolerance)
        if sweeps is not None:
            within_limit("sweeps", count("sweeps", sweeps), MOST_SWEEPS)
        self.world, self.discount, self.sweeps = world, discount, sweeps
        self.number, self.quiet_sweeps, self.failure = 0, 0, ""
        self.error: float | None = None  # a bound on the values' error, once they have converged
        self.quotient: loops.Quotient | None = None
        if sweeps is not None:
            return
        with explained(world):
            model = model_of(world, discount, chances)
            self.tolerance, self.horizon = scaled(tolerance, model), model.horizon
            if model.horizon == np.inf:
                self.quotient, self.horizon = loops.Quotient(model), 1.0
                self.quotient.refuse_endless()
                if self.quotient.may_gain:  # only policy iteration can tell if a loop really gains
                    best_values(model, self.tolerance)

    def first_values(self, *, from_below: bool = False) -> Floats:
        """Zeros or, where a loop could hold on to a value that is too high, one policy's values."""
        if quotient := self.quotient:
            model = quotient.model
            both_signs = model.reward.min() < 0 < model.reward.max()
            if from_below or (both_signs and (quotient.idle.any() or quotient.may_gain)):
                with explained(self.world):
                    low = best_values(model.only(loops.ending_policy(model)), self.tolerance).v
                low, can_stop = low[quotient.state], quotient.whole.pairs.owner[quotient.idle]
                low[can_stop] = low[can_stop].clip(min=0)
                return for_all_states(self.world, low)
        return np.zeros(len(self.world.states))

    def first_policy(self) -> Floats:
        """The random policy or, if at discount 1 that might never end, one that settles."""
        if quotient := self.quotient:
            model = quotient.whole
            if loops.trapped_by(model, np.ones(len(model.reward), bool)).any():
                choice = loops.ending_policy(model, stops=quotient.idle)
                return model.pairs.marks(choice).astype(float)
        return 1 / np.diff(self.world.first_pair)[self.world.pair_state]

    @property
    def done(self) -> bool:
        """Whether to stop. If the sweeps have failed, this says why."""
        if self.failure:
            raise ValueError(f"{self.failure}: use solve")
        return self.error is not None or self.number == self.sweeps

    def check(self, v: Floats, residual: float, is_stuck: bool | None = None) -> None:
        """Count one more sweep. The next backup would change no value by more than `residual`."""
        self.number += 1
        if self.sweeps is not None:
            return
        size = float(abs(v).max())
        if is_stuck is None:  # changes as small as rounding still add up, so give them a while
            self.quiet_sweeps += residual <= 4 * ROUNDING * size
            is_stuck = residual == 0 or self.quiet_sweeps > self.number / 8
        allowed = max(self.tolerance, 1e-8 * size) if is_stuck else self.tolerance
        if is_stuck or residual <= allowed / self.horizon:
            with explained(self.world):
                if self.quotient:
                    error = self._error(self.quotient, v[live_states(self.world)], allowed)
                else:
                    error = residual * self.horizon
            if error <= allowed:
                self.error = max(error, self.tolerance / 1e4)
                return
        if is_stuck:
            self.failure = (
                "the sweeps have settled on values that may be wrong, because a loop keeps "
                "whatever value it is given, or episodes can last too long"
            )
        elif self.number == MOST_SWEEPS:
            self.failure = f"the values have not converged in {MOST_SWEEPS:,} sweeps"

    def _error(self, quotient: loops.Quotient, v: Floats, allowed: float) -> float:
        """The bound at discount 1."""
        merged = np.full(len(quotient.model), -np.inf)
        np.maximum.at(merged, quotient.state, v)
        rest = quotient.model.residual(merged)
        best = rest.pairs.max(rest.reward)
        residual, spread = float(abs(best).max()), float((merged[quotient.state] - v).max())
        if residual + spread > allowed:
            return np.inf
        self.horizon = _horizon(rest.only(np.flatnonzero(rest.reward >= -allowed)))
        return spread + residual * self.horizon if self.horizon < np.inf else np.inf


def _horizon(tied: Model) -> float:
    """Going round a loop of tied pairs changes nothing, so such a loop counts as one state."""
    if loops.trapped_by(tied, np.ones(len(tied.reward), bool)).any():
        return np.inf
    quotient = loops.Quotient(replace(tied, reward=np.zeros(len(tied.reward))))
    steps = longest_episode(quotient.model)
    if quotient.idle.any():
        steps += longest_episode(tied.only(loops.ending_policy(tied)))
    return steps
