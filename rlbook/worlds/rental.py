"""Jack's car rental, built as arrays because any day can lead to any state."""

from itertools import product

import numpy as np

from rlbook.checks import between, count, finite
from rlbook.io.listing import Listing, check_size
from rlbook.tables import Floats, Labels
from rlbook.world import World


def car_rental(
    capacity: int = 20,
    *,
    max_move: int = 5,
    requests: tuple[float, float] = (3, 4),
    returns: tuple[float, float] = (3, 2),
    rent: float = 10,
    move_cost: float = 2,
) -> World:
    """Move cars between two branches overnight, to have them where customers will ask.

    A state is (cars at the first branch, cars at the second) in the evening, starting half full.
    An action is the number moved from the first to the second, and is negative for the other way.
    An outcome pays the mean takings of the days that end in it (Sutton and Barto, Example 4.2).

    Args:
        capacity: The most cars that a branch can hold. Any more are lost.
        max_move: The most cars that can be moved in a night.
        requests: Each branch's mean number of customers a day, Poisson distributed.
        returns: Each branch's mean number of cars returned a day, to be rented from the next.
        rent: What renting out a car pays.
        move_cost: What moving a car costs.

    >>> car_rental(4, max_move=2).legal_actions((1, 3))
    (-2, -1, 0, 1)
    """
    size = count("capacity", capacity) + 1
    max_move = min(count("max_move", max_move, least=0), capacity)
    rent, move_cost = finite("rent", rent), finite("move_cost", move_cost)
    n_pairs = size * (size * (2 * max_move + 1) - max_move * (max_move + 1))
    check_size(n_pairs * size**2)
    means = zip(_two_means("requests", requests), _two_means("returns", returns), strict=True)
    (chance_1, rented_1), (chance_2, rented_2) = (_day(size, *each) for each in means)

    first, second, action = np.indices((size, size, 2 * max_move + 1)).reshape(3, -1)
    legal = (-second <= action - max_move) & (action - max_move <= first)
    first, second, action = first[legal], second[legal], action[legal]
    moved = action - max_move
    morning_1, morning_2 = np.minimum([first - moved, second + moved], capacity)

    # The branches are independent. These are indexed by [pair, cars at first, cars at second].
    probability = chance_1[morning_1, :, None] * chance_2[morning_2, None, :]
    rented = rented_1[morning_1, :, None] + rented_2[morning_2, None, :]
    listing = Listing(
        Labels(product(range(size), repeat=2), "state"),
        Labels(range(-max_move, max_move + 1), "action"),
        state=np.repeat(first * size + second, size**2),
        action=np.repeat(action, size**2),
        next_state=np.tile(np.arange(size**2), n_pairs),
        probability=probability.ravel(),
        reward=(rent * rented - move_cost * abs(moved)[:, None, None]).ravel(),
        done=np.zeros(probability.size, bool),
        noise=np.broadcast_to(0.0, probability.size),
    )
    return World(listing, start=(capacity // 2, capacity // 2))


def _two_means(name: str, means: tuple[float, float]) -> list[float]:
    if np.shape(means) != (2,):
        raise ValueError(f"{name} needs a mean for each branch, such as (3, 4), not {means!r}")
    return [between(name, mean, 0) for mean in means]


def _day(size: int, requests: float, returns: float) -> tuple[Floats, Floats]:
    """One branch's chances, and mean cars rented, by [cars in the morning, cars in the evening]."""
    chance, rented = np.zeros((2, size, size))
    for morning in range(size):
        for taken, p in enumerate(_poisson(requests, most=morning)):
            left = morning - taken
            evening = p * _poisson(returns, most=size - 1 - left)
            chance[morning, left:] += evening
            rented[morning, left:] += taken * evening
    return chance, np.divide(rented, chance, out=rented, where=chance > 0)


def _poisson(mean: float, most: int) -> Floats:
    """The Poisson chances of 0 to `most`, where the last takes in the whole tail."""
    chances: Floats = np.append(np.exp(-mean), mean / np.arange(1, most + 1)).cumprod()
    chances[-1] = max(1 - chances[:-1].sum(), 0)
    return chances
