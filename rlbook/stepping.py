"""Start any learner so that it waits for you."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from rlbook import checks, dyna, monte_carlo, off_policy, td, traces
from rlbook.runs.learned import Learned
from rlbook.runs.live import Live


def live(method: str | Callable[..., Learned], world: Any, *arguments: Any, **options: Any) -> Live:
    """Start one run of a learner, to be moved on an update or an episode at a time.

    It takes the learner, or its name, and that learner's arguments, and plays the learner's run 0.
    Without `episodes` or `steps` it goes on for as long as you ask.

    >>> import rlbook as rl
    >>> run = live(rl.q_learning, rl.World.from_map("SG"), discount=0.9, learning_rate=0.5)
    >>> last = run.episode()[-1]
    >>> last.action, last.old, last.target, last.new, run.q[(0, 0), "right"]
    ('right', 0.0, 1.0, 0.5, 0.5)
    """
    if not callable(method):
        learners = _learners()
        if str(method) not in learners:
            raise ValueError(f"unknown learner {method!r}: {checks.did_you_mean(method, learners)}")
        method = learners[method]
    for option in options.keys() & {"runs", "record_every", "progress"}:
        raise ValueError(f"live plays one run while you watch, so it takes no {option}")
    parameters = signature(method).parameters.values()
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        run: object = method(world, *arguments, **options, _live=True)
        if isinstance(run, Live):
            return run
    raise ValueError(
        "live can pause only rlbook's learners, or a function that passes its options on to one. "
        "To record a loop of your own, use rl.experiment"
    )


def _learners() -> dict[str, Callable[..., Learned]]:
    """The functions that take a learner's options, by name."""
    return {
        name: value
        for module in (td, traces, monte_carlo, off_policy, dyna)
        for name, value in vars(module).items()
        if "options" in getattr(value, "__annotations__", ()) and name.islower()
    }
