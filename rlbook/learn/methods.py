"""The learners. Each takes a world and the shared `Options`, and returns what it `Learned`."""

from collections.abc import Callable
from typing import Any, Unpack

from rlbook import checks
from rlbook.io.policy import Policy
from rlbook.learn.drivers import learn
from rlbook.learn.learned import Learned
from rlbook.learn.settings import Options, Settings
from rlbook.learn.stepping import EPISODE, Live
from rlbook.world import World


def q_learning(world: World, **options: Unpack[Options]) -> Learned:
    """Learn the best policy's action values, while exploring.

    >>> from rlbook.worlds import exam
    >>> q_learning(exam(), steps=2000, discount=0.9, learning_rate=0.1, epsilon=0.2).policy
    {'tired': 'rest', 'fresh': 'study'}
    """
    return learn("q_learning", world, options)


def sarsa(world: World, **options: Unpack[Options]) -> Learned:
    """Learn the action values of the policy that is being followed, its exploring included.

    >>> sarsa(World.from_map("S.G"), episodes=100, discount=0.9).policy
    {(0, 0): 'right', (0, 1): 'right'}
    """
    return learn("sarsa", world, options)


def expected_sarsa(world: World, **options: Unpack[Options]) -> Learned:
    """SARSA that averages over the next action, and so learns with less noise.

    >>> expected_sarsa(World.from_map("S.G"), episodes=100, discount=0.9).policy
    {(0, 0): 'right', (0, 1): 'right'}
    """
    return learn("expected_sarsa", world, options)


def double_q_learning(world: World, **options: Unpack[Options]) -> Learned:
    """Q-learning with two tables, so that a lucky estimate cannot vouch for itself.

    The result's `q` is the mean of the two; its trace shows the one that was updated.

    >>> double_q_learning(World.from_map("S.G"), episodes=100, discount=0.9).policy
    {(0, 0): 'right', (0, 1): 'right'}
    """
    return learn("double_q_learning", world, options)


def dyna_q(
    world: World, *, planning_steps: int = 5, remember: int = 1, **options: Unpack[Options]
) -> Learned:
    """Q-learning that rehearses `planning_steps` remembered steps after each real one.

    It keeps the last `remember` outcomes of each action. The textbook's 1 suits a world without
    chance, and is quick to notice a change; a world with chance needs many more.

    >>> dyna_q(World.from_map("S.G"), planning_steps=20, episodes=5, discount=0.9).policy
    {(0, 0): 'right', (0, 1): 'right'}
    """
    return learn("dyna_q", world, dict(options, planning_steps=planning_steps, remember=remember))


def monte_carlo_control(
    world: World, *, first_visit: bool = True, **options: Unpack[Options]
) -> Learned:
    """Learn action values from whole returns, acting epsilon-greedily on them.

    With `first_visit`, only an episode's first use of each action in each state counts.

    >>> monte_carlo_control(World.from_map("SG"), episodes=20, discount=0.9).q[(0, 0), "right"]
    1.0
    """
    return learn("monte_carlo_control", world, dict(options, first_visit=first_visit))


def monte_carlo_prediction(
    world: World, policy: Policy = "random", *, first_visit: bool = True, **options: Unpack[Options]
) -> Learned:
    """Estimate a policy's state values by averaging whole returns.

    With `first_visit`, only an episode's first visit to each state counts.

    >>> right = {(0, 0): "right", (0, 1): "right"}
    >>> monte_carlo_prediction(World.from_map("S.G"), right, episodes=1, discount=0.9).v
          0     1     2
    0  0.90  1.00  0.00
    """
    extras = {"policy": policy, "first_visit": first_visit}
    return learn("monte_carlo_prediction", world, {**options, **extras})


def td_prediction(world: World, policy: Policy = "random", **options: Unpack[Options]) -> Learned:
    """TD(0): estimate a policy's state values from one reward and the next state's estimate.

    >>> right = {(0, 0): "right", (0, 1): "right"}
    >>> td_prediction(World.from_map("S.G"), right, episodes=2, discount=1, learning_rate=0.5).v
          0     1     2
    0  0.25  0.75  0.00
    """
    return learn("td_prediction", world, dict(options, policy=policy))


def n_step_td(
    world: World, policy: Policy = "random", *, n: int = 4, **options: Unpack[Options]
) -> Learned:
    """Estimate a policy's state values from `n` rewards and the estimate that follows them.

    >>> right = {(0, column): "right" for column in range(3)}
    >>> n_step_td(World.from_map("S..G"), right, n=2, episodes=1, discount=1, learning_rate=0.5).v
          0     1     2     3
    0  0.00  0.50  0.50  0.00
    """
    return learn("n_step_td", world, dict(options, policy=policy, n=n))


def td_lambda(
    world: World,
    policy: Policy = "random",
    *,
    trace_decay: float = 0.8,
    replacing: bool = False,
    **options: Unpack[Options],
) -> Learned:
    """TD(λ): pass each step's gap back to recent states. `trace_decay` is λ; 0 gives TD(0).

    A visit adds 1 to a state's eligibility trace, or with `replacing` sets it to 1.

    >>> world, right = World.from_map("S.G"), {(0, 0): "right", (0, 1): "right"}
    >>> td_lambda(world, right, trace_decay=0.8, episodes=1, discount=1, learning_rate=0.5).v
          0     1     2
    0  0.40  0.50  0.00
    """
    extras = {"policy": policy, "trace_decay": trace_decay, "replacing": replacing}
    return learn("td_lambda", world, {**options, **extras})


def live(method: str | Callable[..., Learned], world: World, **options: Any) -> Live:
    """Start one run of a learner, to be moved on an update or an episode at a time.

    It takes the learner, or its name, and that learner's options, and plays the learner's run 0.
    Without `episodes` or `steps` it goes on for as long as you ask.

    >>> run = live(q_learning, World.from_map("SG"), discount=0.9, learning_rate=0.5)
    >>> last = run.episode()[-1]
    >>> last.action, last.old, last.target, last.new, run.q[(0, 0), "right"]
    ('right', 0.0, 1.0, 0.5, 0.5)
    """
    name = str(getattr(method, "__name__", method))
    if name not in EPISODE:
        raise ValueError(f"unknown learner {name!r}: {checks.did_you_mean(name, EPISODE)}")
    for option in options.keys() & {"runs", "record_every", "progress"}:
        raise ValueError(f"live plays one run while you watch, so it takes no {option}")
    return Live(Settings(name, world, options), 0)
