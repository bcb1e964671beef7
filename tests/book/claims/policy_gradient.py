import numpy as np

from labs.policy_gradient import CHANCES, PAGE
from tests.book.sweep.oracle import close
from tests.book.sweep.sentences import Claims

TOP = 2 - np.sqrt(2)


def value(right):
    """The corridor's value in closed form, which is highest at `TOP`."""
    return -2 * (2 - right) / (right * (1 - right))


def the_hill_is_the_closed_form(seen):
    chance = seen["chance of right"]
    assert close(seen["exact value"] / value(chance), 1)
    assert close(seen["best chance"], TOP, 0.005)
    assert seen["off the hill"] == sum(
        not CHANCES[0] <= each <= CHANCES[-1] for each in seen["chances"]
    )
    if seen.get("push") is not None:
        old, new = (np.log(each / (1 - each)) for each in seen["chances"][-2:])
        assert close(new, np.clip(old + seen["learning_rate"] * seen["push"], -10, 10))


hill = Claims(
    {
        "The creature is ready for its first episode.": None,
        "Episode {episode}, move {moves}: it chooses {action}.": None,
        "Episode {episode} took {moves} moves.": lambda s: s["square"] == PAGE["DOOR"],
        "Episode {episode} was cut off after {moves} moves.": lambda s: s["square"] != PAGE["DOOR"],
        "The policy has fallen off the hill.": lambda s: (
            value(s["chance of right"]) < 5 * value(TOP)
        ),
        "The policy is near the top.": lambda s: value(s["chance of right"]) > value(TOP) - 0.51,
        "The top is at a lower chance of right.": lambda s: s["chance of right"] > TOP,
        "The top is at a higher chance of right.": lambda s: s["chance of right"] < TOP,
    },
    [the_hill_is_the_closed_form],
)
