"""The book's ready-made worlds."""

from rlbook.worlds.games import blackjack, gambler, tic_tac_toe
from rlbook.worlds.grids import (
    cliff,
    dyna_maze,
    gridworld_4x4,
    gridworld_5x5,
    meadow,
    windy,
    world_4x3,
)
from rlbook.worlds.rental import car_rental
from rlbook.worlds.small import chain, exam, maximisation_bias, random_walk, short_corridor

__all__ = [
    "blackjack",
    "car_rental",
    "chain",
    "cliff",
    "dyna_maze",
    "exam",
    "gambler",
    "gridworld_4x4",
    "gridworld_5x5",
    "maximisation_bias",
    "meadow",
    "random_walk",
    "short_corridor",
    "tic_tac_toe",
    "windy",
    "world_4x3",
]
