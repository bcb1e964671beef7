"""The corridor's policy climbs its exact hill of value, by the lesson's own code."""

from functools import lru_cache
from typing import Any

import numpy as np

import rlbook as rl
from _runtime.lab import (
    Choice,
    Frame,
    Frames,
    Lab,
    Part,
    Seed,
    Settings,
    Slider,
    readout,
    term,
    working,
)
from _runtime.page_code import page_code
from rlbook.draw import Sketch, number

PAGE = page_code("lessons/policy-gradient.md")
JUDGES = {
    "returns": "REINFORCE",
    "with_baseline": "With a baseline",
    "critic": "Actor-critic",
    "critic_in_the_dark": "Critic in the dark",
}
EPISODES, START, FLOOR, MOST_MOVES_SHOWN = 200, 0.9, -60, 25


@lru_cache(maxsize=256)
def value(chance: float) -> float:
    return float(PAGE["value"](chance))


CHANCES = (np.arange(6, 98) / 100).tolist()
BEST = max(CHANCES, key=value)


def climb(settings: Settings, _: None, action: str) -> Frames:
    """The first episode goes by a move at a time, then come single episodes, then fives."""
    rate, chances = settings.learning_rate, [START]
    run = PAGE["climb"](PAGE[settings.method], settings.seed, EPISODES, rate, START)
    for episode, (chance, steps, push) in enumerate(run, 1):
        if episode == 1 and action == "start":
            yield frame("The creature is ready for its first episode.", {"square": 0}, chances)
            for count, (_, move, _, square) in enumerate(steps[:MOST_MOVES_SHOWN], 1):
                now = {"episode": 1, "moves": count, "action": move, "square": square}
                yield frame(f"Episode 1, move {count}: it chooses {move}.", now, chances)
        chances.append(float(chance))
        if episode <= 15 or episode % 5 == 0:
            square = steps[-1][-1]
            ending = "took" if square == PAGE["DOOR"] else "was cut off after"
            status = f"Episode {episode} {ending} {len(steps)} moves. {verdict(chances[-1])}"
            now = {"episode": episode, "moves": len(steps), "push": push, "square": square}
            yield frame(status, now, chances, sums(chances, push, rate), action == "change")


def off_the_hill(chance: float) -> bool:
    return not CHANCES[0] <= chance <= CHANCES[-1]


def verdict(chance: float) -> str:
    if off_the_hill(chance):
        return "The policy has fallen off the hill."
    if value(chance) > value(BEST) - 0.5:
        return "The policy is near the top."
    return f"The top is at a {'lower' if chance > BEST else 'higher'} chance of right."


def sums(chances: list[float], push: float, rate: float) -> Part:
    old, new = (np.log(chance / (1 - chance)) for chance in chances[-2:])
    change = f"{number(old, 3)} + {number(rate, 3)} × {term(push)}"
    clipped = not np.isclose(old + rate * push, new)
    return working(
        [
            ("push", "", number(push)),
            ("new θ", f"clip({change})" if clipped else change, number(new, 3)),
        ]
    )


def frame(
    status: str, now: dict[str, Any], chances: list[float], sums: Part = "", play: bool = False
) -> Frame:
    chance, falls = chances[-1], sum(map(off_the_hill, chances))
    figures = now | {
        "chance of right": chance,
        "chances": chances[:],
        "exact value": value(chance),
        "best chance": BEST,
        "off the hill": falls,
        "episodes": len(chances) - 1,
    }
    shown = {
        "chance of right": f"{chance:.0%}",
        "exact value": number(value(chance), 1),
        "off the hill": f"{falls} of {len(chances) - 1}",
    }
    chart = rl.draw.lines(
        chances,
        x_range=(0, 15 if len(chances) <= 16 else EPISODES),
        y_range=(0, 1),
        percent=True,
        colours="action",
        x_label="episodes",
        y_label="chance of right",
    ).mark(y=BEST, label="best")
    main = [picture(now["square"], chance)]
    return Frame(status, main, [readout(shown), chart, sums], play=play, figures=figures)


def place(chance: float) -> tuple[float, float]:
    """Where a policy stands in the picture. One that is off the hill lies on the floor."""
    return 24 + 290 * chance, 94 + 150 * max(value(chance), FLOOR) / FLOOR


def picture(square: int, chance: float) -> Sketch:
    sketch = Sketch(height=284, description=f"The policy goes right {chance:.0%} of the time")
    PAGE["draw_corridor"](sketch, square)
    outline = "L".join("{:.0f} {:.1f}".format(*place(each)) for each in CHANCES)
    sketch.path(f"M{outline}", fill="value", opacity=0.15)
    sketch.line((24, 104), (24, 244), (314, 244), colour="pencil", width=1)
    sketch.text(30, 108, "value", colour="pencil", anchor="start")
    for tick, words in [(24, "0%"), (169, "50%"), (308, "100%")]:
        sketch.text(tick, 258, words, colour="pencil")
    sketch.text(169, 275, "chance of right", colour="pencil")
    with sketch.group(data_layer="exact"):
        x, y = place(BEST)
        sketch.line((x, y), (x, 244), colour="state", dashed=True)
        sketch.text(x, y - 18, f"{number(value(BEST), 1)} at {BEST:.0%}", colour="state")
    x, y = place(chance)
    with sketch.group(class_="glides", style=f"transform:translate({x:.1f}px,{y:.1f}px)"):
        sketch.circle(0, 0, 7, fill="action", opacity=1)
    return sketch


hill = Lab(
    "Climb the hill",
    climb,
    {
        "method": Choice("Method", JUDGES),
        "learning_rate": Slider("Learning rate", 0.003, low=0.001, high=0.05, step=0.001),
        "seed": Seed(),
    },
    layers={"exact": "Show the exact top"},
    speed=6,
)
