"""Play all the runs, by whichever of the two drivers is quicker. The results are the same."""

from collections import deque
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from rlbook.learn import arrays
from rlbook.learn.learned import Learned
from rlbook.learn.results import Records
from rlbook.learn.run import Rules, Run
from rlbook.learn.settings import Settings
from rlbook.learn.stepping import EPISODE
from rlbook.progress import Progress
from rlbook.world import World

FEWEST_TOGETHER = 18  # an array step costs about as much as this many plain ones
MOST_TOGETHER = 2500  # beyond this, the arrays outgrow the processor's cache
MOST_ACTIONS = 100  # the arrays pad every state to the most actions that any state has
MOST_CELLS = 20_000_000  # in the tables of one batch


def learn(method: str, world: World, options: Mapping[str, Any]) -> Learned:
    """Check the options, play the runs and gather their results."""
    settings = Settings(method, world, options)
    settings.check_size()
    records = Records.blank(settings)
    progress = Progress(method, settings.runs * settings.length, options.get("progress", False))
    if batches := plan_batches(settings):
        for numbers in batches:
            for played in arrays.learn_together(settings, numbers, records):
                progress.show(numbers.start * settings.length + played)
    else:
        rules = Rules(settings)
        for number in range(settings.runs):
            learn_alone(Run(rules, number), records, progress)
    progress.show(progress.total)
    if not np.isfinite(records.tables).all():
        raise ValueError(f"{method}'s estimates grew without bound: lower the learning_rate")
    return Learned(settings, records)


def plan_batches(settings: Settings) -> list[range]:
    """The runs in equal batches for the array driver, or none if the plain loop would win."""
    if settings.method not in arrays.METHODS:
        return []
    rows, columns = arrays.table_shape(settings)
    most = min(MOST_TOGETHER, MOST_CELLS // (rows * columns), settings.runs)
    if most < FEWEST_TOGETHER or rows > MOST_ACTIONS:
        return []
    count = -(-settings.runs // most)
    edges = (settings.runs * i // count for i in range(count + 1))
    return [range(start, stop) for start, stop in pairwise(edges)]


def learn_alone(run: Run, records: Records, progress: Progress) -> None:
    """Play one run by its plain loop, and write down its results."""
    settings, i = run.settings, run.number
    every, episode = settings.record_every, EPISODE[settings.method]
    rewards: list[float] = []

    def take_stock(played: int) -> None:
        if every and played and played % every == 0:
            records.history[i, played // every - 1] = run.estimates()
        progress.show(i * settings.length + played)

    def note_step(reward: float) -> None:
        take_stock(len(rewards))  # this step's updates are still to come
        rewards.append(reward)

    watched = every or progress.wanted
    if settings.steps:
        run.after_step = note_step if watched else rewards.append
    while not run.used_up():
        deque(episode(run), maxlen=0)  # make every update, and keep none
        if watched and settings.episodes:
            take_stock(len(run.finished))

    totals, lengths, cut_off = np.array(run.finished).reshape(-1, 3).T
    where: Any = slice(None)
    if settings.steps:
        take_stock(run.steps)
        where = lengths.astype(np.intp).cumsum() - 1
    records.returns[i] = rewards or totals
    records.lengths[i, where], records.cut_off[i, where] = lengths, cut_off
    records.tables[i] = run.estimates()
    records.visits[i] = run.as_array(run.visits, np.zeros(records.visits.shape[1]))
