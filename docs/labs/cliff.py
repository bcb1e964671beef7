"""Q-learning and SARSA on the cliff, each with its two scores."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

import rlbook as rl
from _runtime.lab import (
    Button,
    Choice,
    Frame,
    Frames,
    Lab,
    Part,
    Seed,
    Settings,
    Slider,
    Switch,
    counted,
    heading,
    table,
    update_working,
)
from rlbook.draw import number

CLIFF = rl.worlds.cliff()
BEST = rl.solve(CLIFF, discount=1)
START = CLIFF.states[CLIFF.start.argmax()]
HEAD_START, STRIDE, FADE_OVER, EPISODES = 70, 10, 250, 300  # in episodes
RECENT, SMOOTH, MOVES_SHOWN, LEARNING_RATE = 50, 20, 30, 0.5
NAMES = {"q_learning": "Q-learning", "sarsa": "SARSA", "expected_sarsa": "Expected SARSA"}
COLOURS = {name: f"series-{i}" for i, name in enumerate(NAMES.values(), 1)}
Runs = dict[str, rl.Live]


def both_learn(settings: Settings, done: int, action: str) -> Frames:
    """Episodes go by in strides, and the last one move by move. The state is how many are done."""
    epsilon = settings.epsilon
    options = {
        "discount": 1,
        "learning_rate": LEARNING_RATE,
        "epsilon": rl.schedules.linear(epsilon, 0, FADE_OVER) if settings.fade else epsilon,
        "seed": settings.seed,
    }
    runs = {NAMES[name]: rl.live(name, CLIFF, **options) for name in ("q_learning", settings.rival)}
    if action == "follow":
        train(runs, done)
        more = [Button("Carry on", "carry on")] if done + 1 < EPISODES else []
        yield from one_episode(runs, epsilon, more, play=True)
        return
    first = {"carry on": done, "change": 1}.get(action, HEAD_START)
    for episodes in [*range(first, EPISODES - 1, STRIDE), EPISODES - 1]:
        train(runs, episodes)
        yield frame(runs, epsilon, episodes, {}, play=action != "start")
    yield from one_episode(runs, epsilon)


def train(runs: Runs, episodes: int) -> None:
    for run in runs.values():
        run.train(episodes - len(run.returns))


def one_episode(
    runs: Runs, epsilon: float, buttons: Sequence[Button] = (), play: bool = False
) -> Frames:
    """Both creatures walk at once. One that arrives waits for the other."""
    episode = len(runs["Q-learning"].returns) + 1
    latest: dict[str, rl.Update] = {}
    for move in count(1):
        walking = [name for name, run in runs.items() if len(run.returns) < episode]
        if not walking or move > MOVES_SHOWN:
            break
        latest |= {name: next(runs[name]) for name in walking}
        news = " and ".join(f"{name} {told(latest[name])}" for name in walking)
        status = f"Episode {episode}, move {move}: {news}."
        shown = frame(runs, epsilon, episode - 1, latest, status, buttons, play)
        yield replace(shown, figures=shown.figures | {"episode": episode, "moves": move})
    train(runs, episode)
    yield frame(runs, epsilon, episode, {}, buttons=buttons)


def told(update: rl.Update) -> str:
    if update.done or update.reward < -1:
        return "arrives" if update.done else "falls off the cliff"
    return "bumps into the edge" if update.next_state == update.state else f"goes {update.action}"


def frame(
    runs: Runs,
    epsilon: float,
    done: int,
    latest: dict[str, rl.Update],
    status: str = "",
    buttons: Sequence[Button] = (),
    play: bool = False,
) -> Frame:
    """With `latest` moves it shows them, and otherwise each greedy policy's route."""
    grids: list[Part] = []
    workings: list[Part] = []
    scores, routes = [], []
    figures: dict[str, Any] = {"episodes": done, "best": BEST.start_value}
    for name, run in runs.items():
        greedy, move = rl.rollout(CLIFF, run.policy, steps=len(CLIFF.states)), latest.get(name)
        lost = greedy.cut_off[0]
        own: dict[str, Any] = {
            "q": run.q,
            "policy": run.policy,
            "move": move,
            "route": [] if move else [START, *(step.next_state for step in greedy.steps)],
            "creature": move.next_state if move else START,
            "mark": move and move.state,
            "while learning": float(np.mean(run.returns[:done][-RECENT:])),
            "lately": float(np.mean(run.returns[:done][-SMOOTH:])),
            "greedy policy": None if lost else greedy.total,
            "greedy moves": None if lost else greedy.lengths[0],
        }
        grid = rl.draw.grid(
            CLIFF,
            arrows=run.q,
            exact=BEST,
            path=own["route"],
            creature=own["creature"],
            mark=own["mark"],
        )
        figures[name] = own
        grids += [heading(name), grid]
        if move:
            workings += [heading(f"{name}'s note"), update_working(move, 1, LEARNING_RATE, 1)]
        earned = number(own["while learning"], 0)
        scores.append([name, earned, "never arrives" if lost else number(greedy.total)])
        routes.append(f"{name} {'never arrives' if lost else f'takes {greedy.lengths[0]} moves'}")
    return Frame(
        status or f"Following the arrows after {counted(done, 'episode')}, {' and '.join(routes)}.",
        grids,
        [table(["score", "while learning", "greedy policy"], scores), curve(runs, done, epsilon)],
        workings,
        buttons=[Button("Follow one episode", "follow"), *buttons],
        state=done,
        play=play,
        figures=figures,
    )


def curve(runs: Runs, done: int, epsilon: float) -> rl.draw.Chart:
    """The scale depends only on how much they explore, so it keeps still in play."""
    lowest = -100 - 800 * epsilon
    return rl.draw.curves(
        {name: run.returns[:done] for name, run in runs.items()},
        exact={"best": BEST.start_value},
        smooth=SMOOTH,
        colours=COLOURS,
        x_range=(0, max(EPISODES, done)),
        y_range=(lowest, -lowest / 8),
        x_label="episode",
        y_label=f"return, mean of the last {SMOOTH}",
        height=200,
    )


learners = Lab(
    "Two learners on the cliff",
    both_learn,
    {
        "epsilon": Slider("Exploration, ε", 0.1, high=0.3, step=0.02),
        "rival": Choice("Second learner", {k: NAMES[k] for k in ("sarsa", "expected_sarsa")}),
        "fade": Switch("Let ε fade to 0"),
        "seed": Seed(),
    },
    layers={"exact": "Show the exact best moves"},
    speed=4,
)
