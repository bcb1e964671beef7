import numpy as np

from labs.bandits import NAMES, strategies
from tests.book.sweep.oracle import close, highest
from tests.book.sweep.sentences import Claims


def the_guesses_follow_from_the_scores(seen):
    strategy = strategies()[seen.settings.get("watch", "greedy")]
    for name, scores in seen["scores"].items():
        guess = strategy.initial
        for count, score in enumerate(scores, 1):
            guess += (strategy.learning_rate or 1 / count) * (score - guess)
        assert close(seen["guesses"][name], guess)
        assert not scores or seen.page.writes(guess)


def the_totals_add_up(seen):
    scores, means = seen["scores"], seen["means"]
    assert seen["lunches"] == sum(map(len, scores.values())) <= seen["limit"]
    assert close(seen["total score"], sum(map(sum, scores.values())))
    assert close(
        seen["regret"], sum(len(scores[n]) * (max(means.values()) - means[n]) for n in NAMES)
    )


def leaders(seen):
    return highest({name: -seen[name] for name in strategies()})


def names_the_leaders(seen):
    named = seen.frame.status.partition(": ")[2].partition(" the least")[0]
    return named.replace(" and ", ", ").rpartition(" ")[0].split(", ") == leaders(seen)


def regret_is_possible(seen):
    worst = seen["day"] * np.ptp(list(seen["means"].values()))
    assert all(0 <= seen[name] <= worst for name in strategies())
    assert seen["day"] == sum(map(len, seen["scores"].values()))


CHOSE = " chose the {café} café, and lunch scored {score}."
cafes = Claims(
    {
        "Press a café to eat there. Step and Play leave the choice to a die.": lambda s: (
            not s["lunches"]
        ),
        "You" + CHOSE: lambda s: s.index == 0 and s.request["action"] == s["café"],
        "The die" + CHOSE: lambda s: s.index > 0,
        "The {best café} café was best.": lambda s: [s["best café"]] == highest(s["means"]),
        "Eating there every day would have earned {regret} more than these choices, on average:"
        " your regret.": lambda s: s["lunches"] == s["limit"],
    },
    [the_guesses_follow_from_the_scores, the_totals_add_up],
)
race = Claims(
    {
        "Day {day}: [^.]+ (has|share) the least regret.": names_the_leaders,
        "The {watch} diner on show chose the {café} café.": None,
    },
    [the_guesses_follow_from_the_scores, regret_is_possible],
)
