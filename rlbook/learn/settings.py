"""What a learner is asked to do, checked before any work starts."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from rlbook import checks
from rlbook.io.listing import start_distribution
from rlbook.io.policy import pair_probabilities
from rlbook.learn.dice import Chances
from rlbook.schedules import Schedule, one_over
from rlbook.tables import Floats, Table
from rlbook.world import World

MOST_NUMBERS = 50_000_000  # in any one array of results
LONGEST_EPISODE = 100_000  # unless max_steps says otherwise


class Options(TypedDict, total=False):
    """The options that every learner takes. Give `discount`, and either `episodes` or `steps`.

    `discount`, `learning_rate` and `epsilon` may each be a list with one value for each run.

    Attributes:
        episodes: How many episodes each run plays.
        steps: How many steps each run takes, however many episodes that makes.
        max_steps: Cut an episode off after this many steps. A cut-off is not an ending.
        discount: What a reward one step later is worth now, from 0 to 1.
        learning_rate: A number or a schedule. 0.1, or for Monte Carlo a plain average.
        epsilon: The chance of exploring, for methods that choose: a number or a schedule. 0.1.
        initial_values: A number for every entry, or a table to carry on from. 0.
        start: A state, or `{state: probability}`, in place of the world's own start.
        runs: How many times to learn from scratch, each with its own luck. 1.
        seed: The same seed gives the same runs. 0.
        record_every: Keep the table after every so many episodes or steps, as `history`.
        progress: Show how much is done, on standard error.
    """

    episodes: int | None
    steps: int | None
    max_steps: int | None
    discount: ArrayLike
    learning_rate: ArrayLike | Callable[[int], float]
    epsilon: ArrayLike | Callable[[int], float]
    initial_values: float | Table | Mapping[Any, Any]
    start: Any
    runs: int
    seed: int
    record_every: int | None
    progress: bool


# The options that only some methods take, with their defaults.
EXTRAS: dict[str, dict[str, Any]] = {
    "q_learning": {"epsilon": 0.1},
    "sarsa": {"epsilon": 0.1},
    "expected_sarsa": {"epsilon": 0.1},
    "double_q_learning": {"epsilon": 0.1},
    "dyna_q": {"epsilon": 0.1, "planning_steps": 5, "remember": 1},
    "monte_carlo_control": {"epsilon": 0.1, "first_visit": True},
    "monte_carlo_prediction": {"policy": "random", "first_visit": True},
    "td_prediction": {"policy": "random"},
    "n_step_td": {"policy": "random", "n": 4},
    "td_lambda": {"policy": "random", "trace_decay": 0.8, "replacing": False},
    "rollout": {"policy": "random"},
}
TEXTBOOK_NAMES = {"alpha": "learning_rate", "gamma": "discount", "lam": "trace_decay"}


class Settings:
    """A method, a world and the checked options, shared by all the runs.

    `missing_value` stands in where a table of initial values has none. NaN refuses such a table.
    """

    def __init__(
        self, method: str, world: World, options: Mapping[str, Any], missing_value: float = np.nan
    ) -> None:
        if not isinstance(world, World):
            raise ValueError(f"{method} needs a World, such as rl.World.from_gymnasium(env)")
        known = [*(name for name in Options.__annotations__ if name != "epsilon"), *EXTRAS[method]]
        for name in options.keys() - known:
            hint = checks.did_you_mean(TEXTBOOK_NAMES.get(name, name), known)
            raise ValueError(f"{method} has no option {name!r}: {hint}")
        self.method, self.world = method, world
        self.options = given = EXTRAS[method] | dict(options)

        self.runs = checks.count("runs", given.get("runs", 1))
        self.seed = checks.count("seed", given.get("seed", 0), least=0)
        self.episodes, self.steps, self.max_steps, self.record_every = (
            None if given.get(name) is None else checks.count(name, given[name])
            for name in ("episodes", "steps", "max_steps", "record_every")
        )
        if self.episodes and self.steps:
            raise ValueError("give episodes or steps, not both; max_steps limits one episode")
        self.length = self.episodes or self.steps or 0
        self.snapshots = self.length // self.record_every if self.record_every else 0
        self.longest = self.max_steps or (self.steps + 1 if self.steps else LONGEST_EPISODE)
        self.endless = not (self.max_steps or world.done.any())
        if self.episodes:
            self.check_episodes_end()

        self.n = checks.count("n", given.get("n", 1))
        self.planning_steps = checks.count("planning_steps", given.get("planning_steps", 0), 0)
        self.remember = checks.count("remember", given.get("remember", 1))
        self.trace_decay = checks.between("trace_decay", given.get("trace_decay", 0), 0, 1)
        if "discount" not in given:
            raise ValueError(f"{method} needs a discount from 0 to 1, such as discount=0.9")
        usual_rate = one_over() if "first_visit" in given else 0.1
        self.discount = self._knob("discount", given["discount"])
        self.learning_rate = self._knob("learning_rate", given.get("learning_rate", usual_rate))
        self.epsilon = self._knob("epsilon", given.get("epsilon", 0))

        self.predicts = "policy" in given
        self.entries = len(world.states if self.predicts else world.pair_state)
        self.outcomes = Chances(world.first_outcome, world.probability)
        if self.predicts:
            self.policy = Chances(world.first_pair, pair_probabilities(world, given["policy"]))
        start = world.start
        if given.get("start") is not None:
            start = start_distribution(given["start"], world.states, np.diff(world.first_pair) > 0)
        self.starts = np.flatnonzero(start)
        self.start = Chances(np.array([0, len(self.starts)]), start[self.starts])
        self.missing_value = missing_value
        self.initial = self._initial(given.get("initial_values", 0))

    def check_episodes_end(self) -> None:
        """Refuse to wait for an ending that the world does not have."""
        if self.endless:
            raise ValueError("this world never ends: count steps instead, or set max_steps")

    def check_size(self) -> None:
        """Refuse results that would not fit in memory."""
        if not self.length:
            raise ValueError(f"say how long {self.method} should learn: give episodes or steps")
        table = max(self.entries, len(self.world.pair_state))
        for what, size in {
            "runs times table size": table,
            "runs times episodes" if self.episodes else "runs times steps": self.length,
            "runs times table size times recordings": self.entries * self.snapshots,
        }.items():
            checks.within_limit(what, self.runs * size, MOST_NUMBERS)

    def check_cut_off(self, state: Any) -> None:
        """Cut an episode off only if the caller asked for that."""
        if not self.max_steps:
            option = "steps" if self.method == "rollout" else "max_steps"
            raise ValueError(
                f"an episode has not ended after {self.longest:,} steps (it is in state "
                f"{state!r}), and may never end: set {option} to cut episodes off"
            )

    @cached_property
    def luck_needed(self) -> dict[str, bool]:
        """Which random streams each step reads."""
        return {
            "explore": not self.predicts,
            "pick": True,
            "outcome": self.outcomes.longest > 1,
            "noise": bool(self.world.noise.any()),
            "start": len(self.starts) > 1,
            "coin": self.method == "double_q_learning",
        }

    def _knob(self, name: str, value: Any) -> Any:
        """A number, a schedule that knows what it counts, or an array with a value for each run."""
        if callable(value) and name != "discount":
            schedule = value if isinstance(value, Schedule) else Schedule(value)
            if name == "epsilon" and schedule.per == "visit":
                raise ValueError('a schedule for epsilon needs per="episode" or per="step"')
            usual = "step" if self.steps or self.endless else "episode"
            return Schedule(schedule.function, schedule.per or usual)  # type: ignore[arg-type]
        if not np.ndim(value):
            return checks.between(name, value, 0, 1)
        if len(value) != self.runs:
            raise ValueError(f"{name} has {len(value)} values, one for each run: set runs to match")
        return np.array([checks.between(name, each, 0, 1) for each in value])

    def _initial(self, values: Any) -> Floats:
        """The first value of each state or pair. A terminal state is always worth 0."""
        world = self.world
        acts = np.diff(world.first_pair) > 0
        where = (np.flatnonzero(acts),) if self.predicts else (world.pair_state, world.pair_action)
        columns = None if self.predicts else world.actions
        if not isinstance(values, Table | Mapping):
            found = np.full(len(where[0]), checks.finite("initial_values", values))
        elif isinstance(values, Table) and (values.rows, values.columns) == (world.states, columns):
            found = values.values[where]
        else:
            found = np.array([self._look_up(values, *entry) for entry in zip(*where, strict=True)])
        for position in np.flatnonzero(~np.isfinite(found))[:1]:
            wanted = "a number" if self.predicts else "a number for each legal action"
            state = world.states[where[0][position]]
            raise ValueError(f"initial_values needs {wanted} in state {state!r}")
        if not self.predicts:
            return found
        initial = np.zeros(self.entries)
        initial[acts] = found
        return initial

    def _look_up(self, values: Any, state: int, action: int | None = None) -> float:
        try:
            row = values[self.world.states[state]]
            return checks.finite("", row if action is None else row[self.world.actions[action]])
        except (LookupError, TypeError, ValueError):
            return self.missing_value
