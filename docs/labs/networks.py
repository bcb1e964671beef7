"""Train the lesson's deep Q-network, and watch it play a test game now and then."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

import rlbook as rl
from _runtime.lab import Frame, Frames, Lab, Part, Seed, Settings, Switch, readout, term, working
from _runtime.page_code import page_code
from rlbook.draw import Sketch, number
from rlbook.tables import Floats

PAGE = page_code("lessons/networks.md")
CATCH: rl.World = PAGE["catch"]
DISCOUNT: float = PAGE["DISCOUNT"]
BEST = rl.solve(CATCH, discount=DISCOUNT)
GAMES, BETWEEN_TESTS, EVERY_BALL = 300, 30, 1

Network = list[Floats]
State = tuple[int, int, int]


def train_and_test(settings: Settings, _: None, action: str) -> Frames:
    """Each frame is one move of a test game. The training happens between those games."""
    options = {} if settings.hidden_layer else {"hidden": ()}
    training = PAGE["train"](
        settings.seed,
        replay=settings.replay,
        freeze=settings.target_network,
        games=GAMES,
        **options,
    )
    rng = np.random.default_rng([settings.seed, 1])
    rates: list[float] = []
    for net, memory in islice(training, 0, None, BETWEEN_TESTS):
        games = len(rates) * BETWEEN_TESTS
        rates.append(PAGE["catch_rate"](net))
        figures = {"games": games, "in memory": len(memory), "catches": rates[-1]}
        chart, weights = progress(rates), [layer.copy() for layer in net]
        for words, picture, sums, move in trial_game(net, rng):
            yield Frame(
                f"{f'After {games} games' if games else 'Untrained'}: {words}",
                [picture, sums],
                [readout(figures | {"catches": f"{rates[-1]:.0%}"}), chart],
                play=action == "change",
                figures={**figures, **move, "best": EVERY_BALL, "net": weights},
            )


def trial_game(
    net: Network, rng: np.random.Generator
) -> Iterator[tuple[str, Sketch, Part, dict[str, Any]]]:
    """A greedy game, which teaches the network nothing."""
    state, done = CATCH.reset(rng), False
    while not done:
        q = notes(net, state)
        action = CATCH.actions[int(q.argmax())]
        reward, next_state, done = CATCH.step(state, action, rng)
        # Rounded first, so that the sums on show add up.
        note, later = round(q.max(), 2), 0 if done else round(notes(net, next_state).max(), 2)
        target = round(rl.updates.td_target(reward, later, DISCOUNT), 2)
        rest = "nothing after" if done else f"{DISCOUNT} × {term(later)}"
        sums = working(
            [
                ("target", f"{number(reward)} + {rest}", number(target)),
                ("gap", f"{number(target)} − {term(note)}", number(target - note)),
            ]
        )
        move = {
            "move": rl.Step(state, action, reward, next_state, done),
            "notes": dict(zip(CATCH.actions, q.tolist(), strict=True)),
        }
        yield f"the highest note is {number(note)}, for {action}.", screen(state, q), sums, move
        state = next_state
    result = "caught" if reward > 0 else "missed"
    ending = f"it {result} this ball. Of all balls, it catches {PAGE['catch_rate'](net):.0%}."
    yield ending, screen(state, None, result), sums, move


def notes(net: Network, state: State) -> Floats:
    return np.asarray(PAGE["notes"](net, PAGE["pixels"](state)))


def screen(state: State, q: Floats | None, result: str = "") -> Sketch:
    """The game, and beside it a bar for each note or, at the end, the result."""
    row, ball, paddle = state
    where = f"The ball is in row {row + 1}, column {ball + 1}; the paddle is in column {paddle + 1}"
    sketch = Sketch(height=212, description=where, zoom=1.35)
    PAGE["draw_screen"](sketch, 4, 6, state, size=20)
    if q is None:
        sketch.text(224, 106, result, size=22, colour="reward" if ball == paddle else "loss")
        return sketch
    for i, action in enumerate(CATCH.actions):
        draw_note(sketch, 28 + 66 * i, action, q[i], BEST.q[state, action], i == q.argmax())
    for tick in -1, 0, 1:
        sketch.text(across(tick), 199, number(tick), colour="pencil")
    return sketch


def across(note: float) -> int:
    return round(222 + 88 * float(np.clip(note, -1.15, 1.15)))


def draw_note(sketch: Sketch, y: int, action: str, note: float, exact: float, chosen: bool) -> None:
    """A bar on a track from -1 to 1, with its name and number just above."""
    zero = across(0)
    with sketch.group():
        if chosen:
            sketch.highlight(zero, y - 11, 104)
    sketch.text(zero - 5, y - 11, action, colour="action", anchor="end")
    sketch.text(zero + 5, y - 11, number(note), size=14, anchor="start")
    sketch.path(f"M{across(-1)} {y}H{across(1)}v26H{across(-1)}ZM{zero} {y}v26", "rule", 1)
    bar = f"M{zero} {y}H{across(note)}v26H{zero}Z"
    sketch.path(bar, "ink", 1.2, fill="value" if note > 0 else "loss", opacity=0.5)
    with sketch.group(data_layer="exact"):
        sketch.path(f"M{across(exact)} {y - 2}v30", "state", 2.5)
        x, anchor = (across(-1) + 5, "start") if exact > 0 else (across(1) - 5, "end")
        sketch.text(x, y + 13, f"exact {number(exact)}", colour="state", anchor=anchor)


def progress(rates: list[float]) -> rl.draw.Chart:
    games = BETWEEN_TESTS * np.arange(len(rates))
    chart = rl.draw.lines(
        rates,
        x=games,
        x_range=(0, GAMES),
        y_range=(0, 1.1),
        percent=True,
        x_label="games of training",
        y_label="balls caught",
    )
    return (chart + rl.draw.dots(rates, x=games, colours="series-1")).mark(
        y=EVERY_BALL, label="best"
    )


catching = Lab(
    "Train a network to catch",
    train_and_test,
    {
        "replay": Switch("Replay", True),
        "target_network": Switch("Target network", True),
        "hidden_layer": Switch("Hidden layer", True),
        "seed": Seed(),
    },
    layers={"exact": "Show the exact notes"},
    speed=5,
)
