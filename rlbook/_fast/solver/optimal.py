"""A model's best values, to a guaranteed accuracy.

If one more backup would change no value by more than some *residual*, then no value is wrong by
more than that residual times the model's horizon. Rounding keeps the residual above about 1e-16
of the values. Where that is too much, what the values still lack is solved for, and added.
"""

import math
from dataclasses import replace

import numpy as np

from rlbook._fast.solver import loops
from rlbook._fast.solver.improvement import improve
from rlbook._fast.solver.linear import DENSE_STATES, FEW_STATES, policy_values
from rlbook._fast.solver.model import LONGEST, ROUNDING, Model, TooSlow
from rlbook._fast.solver.paths import distances
from rlbook._fast.solver.relaxation import relax
from rlbook.progress import Progress
from rlbook.tables import Bools, Floats, Ints


class Optimiser:
    """Finds `v`, a `choice` of pair for each state that attains it, and a bound on its `error`."""

    v: Floats
    choice: Ints
    error: float

    def __init__(self, model: Model, tolerance: float, progress: bool = False) -> None:
        self.scale = float(abs(model.reward).max())
        self.tolerance = tolerance * min(1, self.scale)  # tiny rewards deserve as many digits
        self.progress = Progress("solving", 100, progress)
        self.may_sweep, self.may_gain = len(model) > FEW_STATES, False
        if model.leak.min() > 0:
            self._refine(model)
        else:
            self._undiscounted(model)
        self.progress.show(100)

    def _undiscounted(self, model: Model) -> None:
        model, original = loops.with_stops(model)
        if (trapped := distances(model, model.leak > 0, model.moves.weight > 0) < 0).any():
            loops.refuse_endless(model, trapped)
        self.may_gain = loops.may_gain(model)
        while True:
            advantage = self._refine(model)
            tied = self._tied(model, advantage) | loops.marked(model, self.choice)
            choice, trapped = loops.ending_policy(model, tied)
            if not trapped.any():
                break
            self.may_sweep = False  # sweeps can settle on values that no policy earns
        self.error = max(self.error, min(self.tolerance, 1e-13 * abs(self.v).max()))
        if self.may_gain:
            loops.refuse_swinging(model, self.v, advantage, self.error)
        self._check_length(model.only(choice))
        self.choice = original[choice]

    def _refine(self, model: Model) -> Floats:
        """Solve, then solve for what is lacking until that is small. Returns the advantages."""
        self.v = np.zeros(len(model))
        horizon, choice, least_error, setbacks = model.horizon, None, np.inf, 0
        while setbacks < 4:
            # Usually the first answer will do. Others must meet the stricter test below.
            goal = self.tolerance / horizon / (2 if choice is None and model.leak.min() else 4)
            found = self._sweep(model, goal) if self.may_sweep and not setbacks else None
            self.may_sweep = found is not None
            step, choice, residual = found or self._improve(model, choice)
            if abs(step).max() / 1e3 / max(horizon, LONGEST) > abs(model.reward).max():
                break
            self.v += step
            self.choice, self.error = choice, (residual + ROUNDING * abs(step).max()) * horizon
            if found and self.error <= self.tolerance / 2 and model.leak.min() > 0:
                return model.reward

            model = model.beyond(step, caution=ROUNDING * self.may_gain)
            self.error = float(abs(model.best(model.reward)).max()) * horizon
            setbacks += self.error > least_error / 2
            least_error = min(least_error, self.error)
            floats_allow = ROUNDING * (abs(self.v).max() if setbacks else abs(self.v).min())
            if self.error <= max(self.tolerance / 4, floats_allow):
                if model.leak.min() > 0:  # the first of the best, however they were rounded
                    self.choice = model.pairs.first_marked(self._tied(model, model.reward))
                return model.reward
        raise TooSlow

    def _sweep(self, model: Model, goal: float) -> tuple[Floats, Ints, float] | None:
        """Sweep until the residual is down to `goal`, or give up if that is too slow."""
        patience = 30 + math.isqrt(len(model)) // 20
        last_round, to_beat, most = patience, np.inf, 3 * math.isqrt(len(model))
        for number, (v, choice, residual) in enumerate(relax(model, goal * 0.7)):
            self._report(residual * model.horizon)
            if residual <= max(goal * 0.8, 3 * ROUNDING * abs(v).max()):
                return v, choice, residual
            # Policy iteration is costly in a large world, so go on while the residual halves.
            if residual < to_beat and len(model) > DENSE_STATES and model.pairs.width != 1:
                last_round, to_beat = min(number + 3 * patience, most), residual / 2
            if number >= last_round:
                break
        return None

    def _improve(self, model: Model, choice: Ints | None) -> tuple[Floats, Ints, float]:
        for found in improve(model, choice, self.may_gain):
            self._report(found[2] * model.horizon)
        return found

    def _tied(self, model: Model, advantage: Floats) -> Bools:
        """The pairs that only rounding keeps from being best, and that are safe to repeat."""
        slack = np.minimum(4 * ROUNDING * abs(self.v), self.tolerance / min(model.horizon, 1e6) / 4)
        if model.leak.min() == 0:
            slack += 2 * self.error / LONGEST
        return advantage >= (model.best(advantage) - slack)[model.pairs.owner]

    def _check_length(self, chain: Model) -> None:
        """Refuse a policy whose episodes outlast the horizon that the error was bounded with."""
        cost = -chain.reward[chain.leak == 0].max(initial=-np.inf)
        if cost > 0 and abs(self.v).max() / LONGEST / chain.leak[chain.leak > 0].min() < cost / 4:
            return  # a longer episode would have cost more than any value shows
        counting = replace(chain, reward=np.full(len(chain), -1.0))
        found = self._sweep(counting, 0.5) if self.may_sweep else None
        steps = -(found[0] if found else policy_values(counting))
        if not 0 < steps.min() <= steps.max() <= LONGEST:
            raise TooSlow

    def _report(self, error: float) -> None:
        """Progress is the share of the wanted digits that are right so far."""
        if self.progress.wanted and error > self.tolerance > 0:
            wrong = math.log(error) - math.log(self.tolerance)
            wanted = max(math.log(self.scale) - math.log(self.tolerance) + 5, wrong)
            self.progress.show(int(99 * (1 - wrong / wanted)))
