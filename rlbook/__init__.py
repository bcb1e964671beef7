"""Reinforcement learning, small enough to read.

>>> import rlbook as rl
>>> rl.solve(rl.worlds.exam(), discount=0.9).policy
{'tired': 'rest', 'fresh': 'study'}
"""

from rlbook import bandits, draw, policies, schedules, updates, worlds
from rlbook._fast.solver.answers import backup, evaluate, reward_process, solve
from rlbook._fast.solver.results import Solution, Sweep, Values
from rlbook.dp import (
    modified_policy_iteration,
    policy_evaluation,
    policy_iteration,
    value_iteration,
)
from rlbook.io.listing import Outcome
from rlbook.io.maps import Grid
from rlbook.learn import (
    Learned,
    Live,
    Options,
    Rollout,
    Step,
    Update,
    double_q_learning,
    dyna_q,
    expected_sarsa,
    live,
    monte_carlo_control,
    monte_carlo_prediction,
    n_step_td,
    q_learning,
    rollout,
    sarsa,
    td_lambda,
    td_prediction,
)
from rlbook.tables import Table
from rlbook.updates import discounted_returns
from rlbook.world import World

__all__ = [
    "Grid",
    "Learned",
    "Live",
    "Options",
    "Outcome",
    "Rollout",
    "Solution",
    "Step",
    "Sweep",
    "Table",
    "Update",
    "Values",
    "World",
    "backup",
    "bandits",
    "discounted_returns",
    "double_q_learning",
    "draw",
    "dyna_q",
    "evaluate",
    "expected_sarsa",
    "live",
    "modified_policy_iteration",
    "monte_carlo_control",
    "monte_carlo_prediction",
    "n_step_td",
    "policies",
    "policy_evaluation",
    "policy_iteration",
    "q_learning",
    "reward_process",
    "rollout",
    "sarsa",
    "schedules",
    "solve",
    "td_lambda",
    "td_prediction",
    "updates",
    "value_iteration",
    "worlds",
]
