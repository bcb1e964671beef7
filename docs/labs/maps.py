"""For the labs that have a map: reading it, painting it, and telling a move on it."""

import rlbook as rl
from rlbook.io.maps import MOVES

MOST_ACROSS = 12


def read_map(text: str, legend: dict[str, str]) -> tuple[str, ...]:
    r"""The rows of a typed map. `legend` names each character that it may hold.

    >>> read_map("s .\n\n. .", {"S": "Start", ".": "Grass"})
    ('S.', '..')
    """
    rows = tuple("".join(line.split()) for line in text.upper().splitlines() if line.strip())
    if unknown := set("".join(rows)) - set(legend):
        marks = ", ".join(f"{mark} for {name.lower()}" for mark, name in legend.items())
        raise ValueError(f"The map cannot hold {min(unknown)!r}. Use {marks}.")
    if not rows or max(len(rows), *map(len, rows)) > MOST_ACROSS:
        raise ValueError(f"A map has 1 to {MOST_ACROSS} rows, of 1 to {MOST_ACROSS} squares.")
    return rows


def paint(rows: tuple[str, ...], row: int, column: int, mark: str) -> tuple[str, ...]:
    """Painting a square with what it already is rubs it out. Painting a start moves it."""
    if row >= len(rows) or column >= len(rows[row]):  # the text has changed since the picture
        return rows
    squares = [list(line.replace("S", ".") if mark == "S" else line) for line in rows]
    squares[row][column] = "." if rows[row][column] == mark else mark
    return tuple(map("".join, squares))


def moved(world: rl.World, move: rl.Update | rl.Step) -> str:
    """Where a move really went, which after a slip is not where it was aimed. It follows "It".

    >>> moved(rl.World.from_map("S.\\n.G"), rl.Step((0, 0), "right", 0, (1, 0), False))
    'tried right but slipped, and went down'
    """
    row, column = move.state
    beside = {way: (row + down, column + right) for way, (down, right) in MOVES.items()}
    way = next((way for way, square in beside.items() if square == move.next_state), None)
    if way == move.action:
        return f"went {way}"
    if not way and beside[move.action] not in world.states:
        return f"tried {move.action} and bumped into something"
    return (
        f"tried {move.action} but slipped, and {f'went {way}' if way else 'bumped into something'}"
    )
