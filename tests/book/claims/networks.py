import numpy as np

from labs.networks import PAGE
from tests.book.sweep.oracle import close, highest
from tests.book.sweep.sentences import Claims

ROWS, COLUMNS = PAGE["ROWS"], PAGE["COLUMNS"]


def it_catches_that_many(seen):
    """Play out every start, one by one."""
    starts = [
        state
        for state in PAGE["catch"].states
        if PAGE["catch"].start[PAGE["catch"].states.index(state)]
    ]
    moves = (
        PAGE["notes"](seen["net"], PAGE["SCREENS"]).argmax(axis=1).reshape(-1, COLUMNS, COLUMNS) - 1
    )
    _, ball, paddle = np.transpose(starts)
    for row in range(ROWS - 1):
        paddle = np.clip(paddle + moves[row, ball, paddle], 0, COLUMNS - 1)
    assert close(seen["catches"], np.mean(ball == paddle))


def is_highest(seen):
    note = max(seen["notes"].values())
    said = seen.frame.status.partition("note is ")[2].partition(",")[0].replace("−", "-")
    drawn = seen.page.writes(*seen["notes"].values())
    return (
        seen["move"].action in highest(seen["notes"]) and close(float(said), note, 0.0051) and drawn
    )


def caught(seen):
    _, ball, paddle = seen["move"].next_state
    return ball == paddle


WHEN = {"Untrained: ": lambda s: not s["games"], "After {games} games: ": lambda s: True}
WHAT = {
    r"the highest note is \S+, for {move.action}.": is_highest,
    "it (caught|missed) this ball.": lambda s: caught(s) == ("caught" in s.frame.status),
}
catching = Claims(
    {
        **{
            a + b: lambda s, x=x, y=y: x(s) and y(s)
            for a, x in WHEN.items()
            for b, y in WHAT.items()
        },
        "Of all balls, it catches {catches}.": None,
    },
    [it_catches_that_many],
)
