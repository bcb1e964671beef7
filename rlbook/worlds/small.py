"""Worlds of a few states, written out row by row."""

from rlbook.checks import between, count, finite
from rlbook.io.rows import check_rows
from rlbook.world import World


def exam(*, tired_study_reward: float | None = None, noise: float = 0.15) -> World:
    """Rest or study, week after week, starting tired. It never ends.

    Args:
        tired_study_reward: What a tired week of study pays, in place of the usual reward.
        noise: The standard deviation of each week's reward.

    >>> exam().states, exam().actions
    (['tired', 'fresh'], ['rest', 'study'])
    """
    # Change a number here, and every page of the book follows.
    weeks = {
        # (state, action): (mean reward, chance of being fresh next week)
        ("tired", "rest"): (1.0, 0.8),
        ("tired", "study"): (0.0, 0.1),
        ("fresh", "rest"): (0.0, 0.9),
        ("fresh", "study"): (3.0, 0.2),
    }
    if tired_study_reward is not None:
        reward = finite("tired_study_reward", tired_study_reward)
        weeks["tired", "study"] = (reward, weeks["tired", "study"][1])
    rows = []
    for (state, action), (reward, fresh) in weeks.items():
        rows.append((state, action, "fresh", fresh, reward))
        rows.append((state, action, "tired", _otherwise(fresh), reward))
    return World.from_rows(rows, start="tired", noise=noise)


def chain(stay: float = 0.7) -> World:
    """A, B and C in a row. A move pays -1, but right from C pays 10 and ends the episode.

    Args:
        stay: The chance that left in A stays in A. Otherwise it slips to B.

    >>> [(o.next_state, o.probability) for o in chain().outcomes("A", "left")]
    [('A', 0.7), ('B', 0.3)]
    """
    stay = between("stay", stay, 0, 1)
    return World.from_rows(
        [
            ("A", "left", "A", stay, -1),
            ("A", "left", "B", _otherwise(stay), -1),
            ("A", "right", "B", 1, -1),
            ("B", "left", "A", 1, -1),
            ("B", "right", "C", 1, -1),
            ("C", "left", "B", 1, -1),
            ("C", "right", "end", 1, 10, True),
        ]
    )


def random_walk(n: int = 5, *, left_reward: float = 0) -> World:
    """States 1 to `n` in a row, from the middle. The one action, "step", goes either way.

    Reaching `n + 1` pays 1 and reaching 0 pays `left_reward`; both end the episode. Sutton and
    Barto's Example 6.2 is the default, and their Example 7.1 is `random_walk(19, left_reward=-1)`.

    >>> random_walk().states
    [0, 1, 2, 3, 4, 5, 6]
    """
    check_rows(2 * count("n", n))
    ends = {0: finite("left_reward", left_reward), n + 1: 1}
    rows = [
        (state, "step", next_state, 0.5, ends.get(next_state, 0), next_state in ends)
        for state in range(1, n + 1)
        for next_state in (state - 1, state + 1)
    ]
    return World.from_rows(rows, start=(n + 1) // 2, states=range(n + 2))


def maximisation_bias(bets: int = 10) -> World:
    """From A, right ends with 0. Left leads to B, whose noisy bets each lose 0.1 on average.

    Sutton and Barto, Example 6.7.

    >>> maximisation_bias(bets=2).legal_actions("B")
    ('bet 1', 'bet 2')
    """
    check_rows(count("bets", bets) + 2)
    rows = [("A", "left", "B", 1, 0.0, False, 0), ("A", "right", "end", 1, 0.0, True, 0)]
    rows += [("B", f"bet {bet + 1}", "end", 1, -0.1, True, 1) for bet in range(bets)]
    return World.from_rows(rows)


def short_corridor() -> World:
    """Three squares to the goal at -1 a move, with left and right swapped in the second.

    An agent that cannot tell the squares apart does best to act at random (Sutton and Barto,
    Example 13.1).

    >>> short_corridor().outcomes(1, "right")[0].next_state
    0
    """
    return World.from_rows(
        [
            (0, "left", 0, 1, -1),
            (0, "right", 1, 1, -1),
            (1, "left", 2, 1, -1),
            (1, "right", 0, 1, -1),
            (2, "left", 1, 1, -1),
            (2, "right", 3, 1, -1, True),
        ]
    )


def _otherwise(chance: float) -> float:
    """1 - chance, as a person would write it: 0.2 rather than 0.19999999999999996."""
    return round(1 - chance, 15)
