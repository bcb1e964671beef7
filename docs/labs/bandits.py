"""Five cafés: choose among them yourself, then race the strategies in the same five."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

import rlbook as rl
from _runtime.lab import (
    Button,
    Choice,
    Frame,
    Frames,
    Html,
    Lab,
    Part,
    Seed,
    Settings,
    Slider,
    heading,
    readout,
    table,
    term,
    working,
)
from rlbook import bandits
from rlbook.bandits.strategies import ArmStats
from rlbook.draw import number
from rlbook.tables import Labels

NAMES = ["Corner", "Station", "Market", "Library", "Harbour"]
TOWN = replace(bandits.testbed(len(NAMES)), arms=Labels(NAMES, "café"))
LUNCHES, DAYS, RUNS = 30, 300, 100
SHOWN_DAYS = [*range(1, LUNCHES), *range(LUNCHES, DAYS + 1, 10)]
SEED = Seed(default=4)


class Diary:
    """One diner's lunches, and the estimates that follow from them."""

    def __init__(self, means: rl.Table, strategy: bandits.Strategy) -> None:
        self.means, self.rate = means.values, strategy.learning_rate
        self.stats = ArmStats(TOWN, 1, strategy.initial)
        self.scores: list[list[float]] = [[] for _ in NAMES]
        self.latest: int | None = None
        self.arithmetic = working([("gap", "", "…"), ("new guess", "", "…")])

    def add(self, cafe: int, score: float) -> None:
        old = self.stats.estimates[cafe, 0]
        self.stats.learn(np.array([cafe]), np.array([score]), self.rate)
        self.scores[cafe].append(score)
        rate = self.rate or f"1/{len(self.scores[cafe])}"
        gap = Html(f'<span class="reward">{number(score)}</span> − {term(old)}')
        nudge = f"{number(old)} + {rate} × {term(score - old)}"
        new = number(self.stats.estimates[cafe, 0])
        self.latest = cafe
        self.arithmetic = working([("gap", gap, number(score - old)), ("new guess", nudge, new)])

    def figures(self) -> dict[str, Any]:
        latest = None if self.latest is None else self.scores[self.latest][-1]
        return {
            "café": None if self.latest is None else NAMES[self.latest],
            "score": latest,
            "scores": dict(zip(NAMES, map(tuple, self.scores), strict=True)),
            "guesses": dict(zip(NAMES, self.stats.estimates[:, 0].tolist(), strict=True)),
            "means": dict(zip(NAMES, self.means.tolist(), strict=True)),
        }

    def parts(self, pressable: bool = False) -> list[Part]:
        picture = rl.draw.arms(
            self.stats.estimates[:, 0],
            counts=self.stats.counts[:, 0],
            means=self.means,
            samples=self.scores,
            names=NAMES,
            mark=self.latest,
            span=(-5, 5),
            press=NAMES.__getitem__ if pressable else None,
        )
        return [picture, self.arithmetic]


def choose_lunches(settings: Settings, chosen: list[str] | None, action: str) -> Frames:
    """The reader's choices so far, and from there on a die's."""
    chosen = [*(chosen or []), action][:LUNCHES] if action in NAMES else []
    rolls = np.random.default_rng([settings.seed, 1]).integers(len(NAMES), size=LUNCHES)
    visits = chosen + [NAMES[roll] for roll in rolls[len(chosen) :]]
    game = bandits.Game(TOWN, settings.seed)
    diary = Diary(game.means, bandits.Strategy())
    if not chosen:
        status = "Press a café to eat there. Step and Play leave the choice to a die."
        yield lunch_frame(status, game, diary, [])
    for day, name in enumerate(visits, 1):
        diary.add(NAMES.index(name), score := game.pull(name))
        if day >= len(chosen):
            who = "You" if day == len(chosen) else "The die"
            status = f"{who} chose the {name} café, and lunch scored {number(score)}."
            yield lunch_frame(status, game, diary, visits[:day])


def lunch_frame(status: str, game: bandits.Game, diary: Diary, visits: list[str]) -> Frame:
    """The true means and the regret stay hidden until the last lunch."""
    totals, best = np.cumsum([0, *game.rewards]), diary.means.max()
    given_up = {name: (visits.count(name), best - mean) for name, mean in game.means.items()}
    figures = diary.figures() | {
        "lunches": len(visits),
        "limit": LUNCHES,
        "total score": totals[-1],
        "best café": NAMES[diary.means.argmax()],
        "regret": game.regret,
        "given up": given_up,
    }
    shown = {"lunches": f"{len(visits)} of {LUNCHES}", "total score": number(totals[-1])}
    side: list[Part] = [
        rl.draw.lines(
            totals,
            x_range=(0, LUNCHES),
            y_range=(min(-20, totals.min()), max(60, totals.max())),
            x_label="lunch",
            y_label="total score",
            colours="reward",
        )
    ]
    if finished := len(visits) == LUNCHES:
        status = (
            f"The {figures['best café']} café was best. Eating there every day would have"
            f" earned {number(game.regret, 1)} more than these choices, on average: your regret."
        )
        shown["regret"] = number(game.regret, 1)
        rows = [
            [name, number(game.means[name]), f"{times} × {number(gap)}"]
            for name, (times, gap) in given_up.items()
        ]
        side = [table(["café", "true mean", "given up"], rows, [(int(diary.means.argmax()), 1)])]
    buttons = [Button("Start again")] if finished else []
    main = diary.parts(pressable=not finished)
    return Frame(
        status, main, [readout(shown), *side], buttons=buttons, state=visits, figures=figures
    )


def strategies(epsilon: float = 0.1, c: float = 1) -> dict[str, bandits.Strategy]:
    return {
        "greedy": bandits.EpsilonGreedy(0),  # the same draws, so the two lines meet at ε = 0
        "ε-greedy": bandits.EpsilonGreedy(epsilon),
        "softmax": bandits.Softmax(0.2),
        "optimistic": bandits.Optimistic(5),
        "UCB": bandits.UCB(c),
        "Thompson": bandits.Thompson(prior_mean=0, prior_spread=1),
    }


@lru_cache(maxsize=24)
def raced(name: str, seed: int, **dials: float) -> bandits.Played:
    """Many diners with one strategy, all in the cafés that the reader gets from this seed."""
    cafes = bandits.normal(bandits.Game(TOWN, seed).means.values)
    return bandits.play(cafes, strategies(**dials)[name], pulls=DAYS, runs=RUNS, seed=seed)


def run_race(settings: Settings, day: int | None, action: str) -> Frames:
    """It opens where the reader's own lunches stopped, and a new setting keeps the day."""
    first = 1 if action == "rewind" else day or LUNCHES
    dials = {"ε-greedy": {"epsilon": settings.epsilon}, "UCB": {"c": settings.c}}
    results = {name: raced(name, settings.seed, **dials.get(name, {})) for name in strategies()}
    regret = {name: played.regret.mean(axis=0) for name, played in results.items()}
    watched = results[settings.watch]
    diary = Diary(bandits.Game(TOWN, settings.seed).means, strategies()[settings.watch])
    for day, (cafe, score) in enumerate(zip(watched.arms[0], watched.rewards[0], strict=True), 1):
        diary.add(cafe, score)
        if day < first or day not in SHOWN_DAYS:
            continue
        so_far = {name: curve[day - 1] for name, curve in regret.items()}
        days = [0, *SHOWN_DAYS[: SHOWN_DAYS.index(day) + 1]]
        last = LUNCHES if day <= LUNCHES else DAYS
        chart = rl.draw.lines(
            {name: np.append(0, curve)[days] for name, curve in regret.items()},
            x=days,
            x_range=(0, last),
            y_range=(0, 1.05 * max(curve[last - 1] for curve in regret.values())),
            x_label="day",
            y_label=f"mean regret of {RUNS} diners",
        )
        yield Frame(
            f"Day {day}: {leaders(so_far)} the least regret."
            f" The {settings.watch} diner on show chose the {NAMES[cafe]} café.",
            [chart, readout({name: number(total, 1) for name, total in so_far.items()})],
            [heading(f"One {settings.watch} diner"), *diary.parts()],
            buttons=[Button("Go to day 1", "rewind")],
            state=day,
            figures={"day": day, **so_far, **diary.figures()},
        )


def leaders(regret: dict[str, float]) -> str:
    """Who has the least, with the verb. Some strategies begin alike, so they may be level."""
    *others, last = (name for name, own in regret.items() if own < min(regret.values()) + 1e-9)
    return f"{', '.join(others)} and {last} share" if others else f"{last} has"


LAYERS = {"exact": "Show the true means"}
cafes = Lab("Thirty lunches", choose_lunches, {"seed": SEED}, LAYERS, speed=2, recorded_actions=5)
race = Lab(
    "Race the strategies",
    run_race,
    {
        "epsilon": Slider("Exploration, ε", 0.1, high=0.5),
        "c": Slider("UCB's bonus, c", 1, high=5, step=0.1),
        "watch": Choice("Diner to watch", {name: name for name in strategies()}),
        "seed": SEED,
    },
    LAYERS,
    speed=4,
    recorded_actions=1,
)
