"""The lessons' function exercises accept right code, in any style, and no wrong code."""

import json
import signal
import traceback
from contextlib import chdir

import pytest
from bs4 import BeautifulSoup

from _runtime import grading, reader
from _runtime.fences import fences
from _runtime.needs import needed
from _runtime.replay import replay
from tests.book.mutants import mutants
from tests.books import ROOT

LESSONS = [
    file.stem
    for file in sorted((ROOT / "docs/lessons").glob("*.md"))
    if any(fence.options == ["function"] for fence in fences(file.read_text(encoding="utf-8")))
]

CHANGES = "(abs(new[s] - v[s]) for s in rules)"
# Slips that change nothing, for any input that the question allows.
HARMLESS = {
    ("ppo", "actor_critic_update"): ["preferences -> preferences + 1"],  # softmax ignores a shift
    ("networks", "remember"): [
        "max(0, len(longer) - capacity) -> max(0, max(0, len(longer) - capacity))"
    ],
    ("networks", "minibatch_loss"): ["total -> abs(total)"],  # a sum of squares
    ("networks", "replay_run"): ["i % refresh == 0 -> i % refresh <= 0"],  # it is never negative
    ("policy-gradient", "reinforce_bandit"): ["theta -> theta + 1"],  # softmax ignores a shift
    ("ppo", "clipped_gain"): ["max(ratio, 1 - clip) -> max(0, max(ratio, 1 - clip))"],  # never < 0
    ("reasoning", "judged_group"): [  # the same length, and a reward is 0 or 1
        "rewards -> replies",
        "reward -> abs(reward)",
    ],
    ("reasoning", "grpo_logits"): [  # the same spread, and the same length
        "right -> right + 1",
        "group -> advantages",
        "group -> right",
    ],
    ("search", "pick_move"): [  # the first two raise every sum alike, and a count is not negative
        "value -> value + 1",
        "bonus -> bonus + 1",
        "total -> abs(total)",
    ],
    ("search", "back_up_path"): ["totals -> new"],  # they have the same length
    ("logged-data", "episode_ratio"): ["new -> old"],  # they have the same length
    ("bandits", "ucb_arm"): ["q -> q + 1"],  # it raises every bound alike
    ("bandits", "arm_averages"): ["arms -> arms + 1"],  # a spare count
    ("bandits", "play_bandit"): ["arms -> arms + 1"],  # a spare count
    ("two-tables", "choose"): ["q_value > highest -> q_value >= highest"],  # a tie is left open
    ("loop", "best_action"): [  # the question leaves a tie open
        "table[state, 'rest'] >= table[state, 'study'] -> "
        "table[state, 'rest'] > table[state, 'study']"
    ],
    ("mdp", "merged"): ["policy -> leads_to"],  # they have the same keys
    ("mdp", "policy_values"): [  # they have the same keys
        "rules -> old",
        "rules -> policy",
        "rules -> v",
        "rules -> policy",
    ],
    ("features", "tile_update"): ["tiles -> next_tiles"],  # they have the same length
    ("features", "linear_sarsa"): ["t + 1 < len(steps) -> t + 1 != len(steps)"],  # never more
    ("mdp", "swept"): ["v -> arrows"],  # they have the same keys
    ("value", "improved"): ["policy -> q"],  # they have the same keys
    ("value", "optimal_values"): [  # the same keys, or a stop that is as late or later
        "change > 1e-12 -> change >= 1e-12",
        "v -> new",
        "rules -> v",
        f"max({CHANGES}) -> sum({CHANGES})",
        f"max({CHANGES}) -> max(0, max({CHANGES}))",
        "rules -> new",
        "rules -> v",
    ],
    ("your-own-world", "play_episode"): [  # it was false until now
        "over = terminated or truncated -> over += terminated or truncated"
    ],
    ("cliff", "train_sarsa"): ["True -> 2"],  # `while 2` loops as well
    ("traces", "blend"): ["k + 1 == len(returns) -> k + 1 >= len(returns)"],  # it is never more
    ("traces", "learn_with_traces"): ["t + 1 < len(steps) -> t + 1 != len(steps)"],  # likewise
    ("traces", "target"): ["rewards -> estimates"],  # they have the same length
}

UCB = """
from math import log, sqrt
def ucb_arm(estimates, counts, c):
    if 0 in counts:
        return counts.index(0)
    t = sum(counts)
    bounds = [q + {} for q, n in zip(estimates, counts)]
    return bounds.index(max(bounds))
"""
WRONG = [
    *(
        ("bandits", UCB.format(bonus))
        for bonus in (
            "c * log(t) / n",
            "c / n",
            "c / sqrt(n)",
            "c * sqrt(t / n)",
            "c * sqrt(2 * log(t) / n)",
            "sqrt(c * log(t) / n)",
            "c * sqrt(log(t, 10) / n)",
        )
    ),
    ("policy-gradient", "def directions(c, taken): return [-p for p in c[:-1]] + [1 - c[-1]]"),
    (
        "two-tables",
        "def choose(rows):\n best, top = rows[0][0], 0\n for action, _, value in rows:\n"
        "  if value >= top: best, top = action, value\n return best",
    ),
]
RIGHT = [
    (
        "bandits",
        "def play_bandit(pull, arms, epsilon, luck):\n import numpy as np\n"
        " paid = [[] for _ in range(arms)]\n"
        " q = lambda: np.array([sum(p) / max(len(p), 1) for p in paid])\n for u, a in luck:\n"
        "  a = a if u < epsilon else q().argmax()\n  paid[a].append(pull(a))\n return q()",
    ),
    (
        "q",
        "def train_q(q, step, choose, n, g, rate):\n for _ in range(n):\n  s = 0\n"
        "  while s is not None:\n   a = choose(q[s])\n   r, after, end = step(s, a)\n"
        "   q[s][a] = (1 - rate) * q[s][a] + rate * (r + g * max(q[after]) * (not end))\n"
        "   s = None if end else after\n return q",
    ),
    (
        "bandits",
        "import numpy as np\ndef ucb_arm(q, n, c):\n n = np.array(n)\n"
        " bonus = c * np.sqrt(np.log(n.sum()) / n.clip(1))\n"
        " return np.where(n == 0, np.inf, q + bonus).argmax()",
    ),
    ("loop", "def best_action(t, s): return 'rest' if t[s]['rest'] > t[s]['study'] else 'study'"),
    ("loop", "def best_action(t, s): return max(['study', 'rest'], key=lambda a: t[s, a])"),
    (
        "value",
        "def sweeps_needed(e, d, t): return 0 if e <= t else 1 + sweeps_needed(e * d, d, t)",
    ),
    (
        "value",
        "def sweeps_needed(e, d, t):\n n = 0\n while e > t:\n"
        "  e, n = e * d, n + 1\n  print('sweep', n, 'error', e)\n return n",
    ),
    (
        "value",
        "def optimal_values(m, g):\n v = dict.fromkeys(m, 0)\n for _ in range(300):\n"
        "  for s in filter(m.get, m):\n"
        "   v[s] = max(sum(p * (r + g * v[t]) for p, r, t in o) for o in m[s].values())\n return v",
    ),
    (
        "value",
        "from math import ceil, log\n"
        "def sweeps_needed(e, d, t): return max(0, ceil(log(t / e) / log(d)))",
    ),
    ("gradients", "def slope(f, w, h=1e-4): return (f(w + h / 2) - f(w - h / 2)) / h"),
]


def stop_the_readers_code(number, frame):
    """Raised anywhere else, as while a long traceback is freed, this would end the whole run."""
    if any(each.f_code.co_filename == reader.FILENAME for each, _ in traceback.walk_stack(frame)):
        raise KeyboardInterrupt


class Marked:
    """One exercise, as the built page hands it to the browser."""

    def __init__(self, element, blocks):
        self.data = json.loads(element.find("script", recursive=False).text)
        self.answer = element.select_one(".exercise-answer code").text
        code = "\n".join([self.answer, *(check["call"] for check in self.data["checks"])])
        with chdir(ROOT / "docs/lessons"):
            self.names = replay(needed(blocks[: self.data["earlier"]], code))

    def failure(self, code):
        """The first check that the code fails. An endless loop is stopped, as in the browser."""
        before = signal.signal(signal.SIGVTALRM, stop_the_readers_code)
        try:
            for check in self.data["checks"]:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.25, 0.05)
                one = self.data | {"checks": [check], "mistakes": []}
                if failure := grading.grade(one, code, self.names)["failure"]:
                    return failure
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, before)
        return None


@pytest.fixture(scope="module")
def exercises(site):
    found = {}

    def of(lesson):
        if lesson not in found:
            html = (site / "lessons" / lesson / "index.html").read_text(encoding="utf-8")
            page = BeautifulSoup(html, "html.parser")
            blocks = json.loads(page.select_one("#page-blocks").text)
            found[lesson] = [Marked(each, blocks) for each in page.select("[data-kind=function]")]
        return found[lesson]

    return of


def answered_by(code, exercises):
    (exercise,) = [each for each in exercises if f"def {each.data['name']}(" in code]
    return exercise


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_slip_in_an_answer_is_accepted(exercises, lesson):
    assert exercises(lesson)
    for exercise in exercises(lesson):
        assert exercise.failure(exercise.answer) is None
        slipped = list(mutants(exercise.answer))
        assert len(slipped) > 10
        accepted = [slip for slip, code in slipped if not exercise.failure(code)]
        assert accepted == HARMLESS.get((lesson, exercise.data["name"]), [])


@pytest.mark.parametrize(("lesson", "code"), WRONG)
def test_a_likely_mistake_is_refused(exercises, lesson, code):
    exercise = answered_by(code, exercises(lesson))
    assert "actual" in exercise.failure(code)


@pytest.mark.parametrize(("lesson", "code"), RIGHT)
def test_right_code_in_another_style_is_accepted(exercises, lesson, code):
    exercise = answered_by(code, exercises(lesson))
    assert grading.grade(exercise.data, code, exercise.names)["failure"] is None


def test_a_missing_return_is_named_though_the_check_rounds_the_result(exercises):
    exercise = answered_by("def slope(", exercises("gradients"))
    assert exercise.failure("def slope(loss, w, tiny=1e-5):\n    loss(w)")["actual"] == "None"
