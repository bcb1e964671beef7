"""Worlds on a grid. States are (row, column), counted from the top left."""

from collections.abc import Callable

from rlbook.io.maps import MOVES, Grid
from rlbook.io.rows import read_rows
from rlbook.world import World

Square = tuple[int, int]

MEADOW = """\
.......
.##.#..
S.....F
..HHH#.
.......
"""
MEADOW_REWARDS = {"F": 10.0, "H": -10.0}  # food and a hazard; each ends the episode

DYNA_MAZE = """\
.......#G
..#....#.
S.#....#.
..#......
.....#...
.........
"""

WIND = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)  # how far each column of the windy grid pushes you up
DIAGONALS = {"up-right": (-1, 1), "down-right": (1, 1), "down-left": (1, -1), "up-left": (-1, -1)}


def meadow(text: str = MEADOW, *, slip: float = 0) -> World:
    """Find the food, `F`, past the hazards, `H`. They pay 10 and -10, and any other move -1.

    Args:
        text: A map of your own, with the same legend.
        slip: The chance that a move goes sideways.

    >>> meadow().grid.shape
    (5, 7)
    """
    rewards = MEADOW_REWARDS | {"G": MEADOW_REWARDS["F"]}  # a goal, too, is food here
    return World.from_map(text, step_reward=-1, rewards=rewards, exits="FGH", slip=slip)


def cliff(*, slip: float = 0) -> World:
    """Walk to the goal at -1 a move. The cliff, `C`, pays -100 and puts you back at the start.

    Sutton and Barto, Example 6.6.

    >>> cliff().outcomes((2, 5), "down")
    [Outcome(probability=1.0, next_state=(3, 0), reward=-100.0, noise=0.0, done=False)]
    """
    text = """
        ............
        ............
        ............
        SCCCCCCCCCCG
    """
    rewards = {"C": -100, "G": -1}
    return World.from_map(text, step_reward=-1, rewards=rewards, restarts="C", slip=slip)


def dyna_maze(text: str = DYNA_MAZE) -> World:
    """A maze in which only reaching the goal pays (Sutton and Barto, Example 8.1).

    >>> len(dyna_maze().states)
    47
    """
    return World.from_map(text)


def gridworld_4x4() -> World:
    """Reach either of two corners, at -1 a move (Sutton and Barto, Example 4.1).

    >>> gridworld_4x4().legal_actions((3, 3))
    ()
    """
    return World.from_map(["G...", "....", "....", "...G"], step_reward=-1, rewards={"G": -1})


def gridworld_5x5() -> World:
    """Any move from `A` pays 10 and lands on `a`; from `B`, 5 and `b`. Hitting the edge pays -1.

    It never ends, and starts anywhere (Sutton and Barto, Example 3.5).

    >>> gridworld_5x5().outcomes((0, 1), "up")[0].next_state
    (4, 1)
    """
    grid = Grid((".A.B.", ".....", "...b.", ".....", ".a..."))
    jumps = {(0, 1): ((4, 1), 10), (0, 3): ((2, 3), 5)}

    def rule(here: Square, there: Square) -> tuple[Square, float]:
        return jumps.get(here) or ((there, 0) if there in grid.squares else (here, -1))

    return _by_rule(grid, rule, start=dict.fromkeys(grid.squares, 1 / 25))


def windy(*, king: bool = False, stay: bool = False) -> World:
    """Cross to the goal at -1 a move, pushed up by the `WIND` of the column that you leave.

    Sutton and Barto, Example 6.5.

    Args:
        king: Add the four diagonal moves.
        stay: Add standing still.

    >>> windy().outcomes((3, 6), "right")[0].next_state
    (1, 7)
    """
    moves = MOVES | (DIAGONALS if king else {}) | ({"stay": (0, 0)} if stay else {})
    field = ["." * 10] * 3
    grid = Grid((*field, "S......G..", *field), rewards={"G": -1}, exits="G", moves=moves)

    def rule(here: Square, there: Square) -> tuple[Square, float]:
        row, column = there[0] - WIND[here[1]], there[1]
        return (min(max(row, 0), 6), min(max(column, 0), 9)), -1

    return _by_rule(grid, rule, start=(3, 0))


def world_4x3(*, edition: int = 4, step_reward: float = -0.04, slip: float = 0.2) -> World:
    """Russell and Norvig's slippery grid, with exits that pay 1 and -1 (their chapter 17).

    Args:
        edition: In the 4th, the move into an exit pays its reward. In the 3rd, that move pays
            like any other, and the exit pays as you leave it, by any action.
        step_reward: What an ordinary move pays.
        slip: The chance that a move goes sideways.

    >>> world_4x3().grid.rows
    ('...G', '.#.H', 'S...')
    """
    if edition not in (3, 4):
        raise ValueError(f"edition must be 3 or 4, not {edition!r}")
    world = World.from_map(["...G", ".#.H", "S..."], step_reward=step_reward, slip=slip)
    if edition == 4:
        return world
    rows = [(*row[:4], step_reward, False) for row in world.rows()]
    for square, reward in ((0, 3), 1), ((1, 3), -1):
        rows += [(square, action, square, 1, reward, True) for action in MOVES]
    return World(read_rows(rows, states=world.states), world.start, world.grid)


def _by_rule(
    grid: Grid, rule: Callable[[Square, Square], tuple[Square, float]], start: object
) -> World:
    """A grid world in which `rule(square, square aimed at)` gives the landing and the reward."""
    exits = {square for square in grid.squares if grid.cells[square] in grid.exits}
    rows = []
    for here in grid.squares:
        for action, (down, across) in () if here in exits else grid.moves.items():
            landing, reward = rule(here, (here[0] + down, here[1] + across))
            rows.append((here, action, landing, 1, reward, landing in exits))
    return World(read_rows(rows, states=grid.squares), start, grid)
