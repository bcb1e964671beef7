"""Follow the policy step by step, and watch the sampled returns settle on the start's value."""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

import rlbook as rl
from _runtime.lab import Button, Frame, Frames, Lab, Seed, Settings, readout, term, working
from labs.mdp.corridor import NO_VALUE, SLIDERS, Corridor
from labs.mdp.picture import picture
from rlbook.draw import number

LEAP, RECENT, MOST_DOTS = 5000, 20, 120


class Moment(NamedTuple):
    """One step, and where it leaves the episode."""

    state: str
    action: str
    reward: float
    next_state: str
    done: bool
    episode: int
    steps: int
    earned: float  # the discounted return so far


class Walk:
    """Episode after episode from one seed. Its steps are made on demand, and kept."""

    def __init__(self, settings: Settings) -> None:
        self.corridor, self.rng = Corridor(settings), np.random.default_rng(settings.seed)
        self.moments = [Moment("", "", 0, "A", False, episode=1, steps=0, earned=0)]
        self.returns: list[float] = []

    def after(self, steps: int) -> Moment:
        while len(self.moments) <= steps:
            self.moments.append(self.step(self.moments[-1]))
        return self.moments[steps]

    def step(self, last: Moment) -> Moment:
        if last.done:
            last = self.moments[0]._replace(episode=last.episode + 1)
        corridor, state = self.corridor, last.next_state
        action = "right" if self.rng.random() < corridor.policy[state]["right"] else "left"
        reward, next_state, done = corridor.world.step(state, action, self.rng)
        earned = last.earned + corridor.discount**last.steps * reward
        if done:
            self.returns.append(earned)
        return Moment(state, action, reward, next_state, done, last.episode, last.steps + 1, earned)


@lru_cache(maxsize=1)
def walk_for(**settings: float) -> Walk:
    """Kept, so that a leap does not have to walk again from the first step."""
    return Walk(Settings(**settings))


def follow(settings: Settings, taken: int | None, action: str) -> Frames:
    """New settings start a new count, since the old returns were samples of something else."""
    walked = walk_for(**vars(settings))
    for steps in count((taken or 0) + LEAP if action == "leap" else 0):
        yield frame(walked, steps)


def frame(walked: Walk, steps: int) -> Frame:
    now, corridor = walked.after(steps), walked.corridor
    returns = walked.returns[: now.episode - 1 + now.done]
    status, sum_, move = "The creature is in A. Press Step to follow the policy.", "", "none"
    if steps:
        move = f"{now.state}, {now.action}, {now.next_state}"
        status = f"Going {now.action} from {now.state} paid {number(now.reward)} and " + (
            "ended the episode. The next step starts in A."
            if now.done
            else f"led to {now.next_state}."
        )
        before = walked.after(steps - 1).earned if now.steps > 1 else 0
        weight = number(corridor.discount ** (now.steps - 1), 3)
        sum_ = f"{number(before)} + {weight} × {term(now.reward)}"
    if corridor.exact is None:
        status += f" {NO_VALUE}"
    samples = {f"average of last {RECENT}": returns[-RECENT:], "average of all": returns}
    averages = {name: sum(each) / len(each) if each else None for name, each in samples.items()}
    counts = {"episode": now.episode, "steps": now.steps, "last move": move}
    return Frame(
        status,
        [
            picture(
                corridor, corridor.exact, now.next_state, (now.state, now.action, now.next_state)
            ),
            readout({"episode": f"{now.episode:,}", "steps": f"{now.steps:,}", "last move": move}),
            working([("return", sum_, number(now.earned))]),
        ],
        [
            settling(returns, corridor.exact),
            readout({name: "none" if a is None else number(a) for name, a in averages.items()}),
        ],
        buttons=[Button(f"Leap {LEAP:,} steps", "leap")],
        state=steps,
        figures={**counts, **averages, "move": now, "returns": returns, "exact v": corridor.exact},
    )


def settling(returns: list[float], exact: rl.Table | None) -> rl.draw.Chart:
    """Each return as a dot (or every so many, in a long walk), and their average so far."""
    episodes = np.arange(1, len(returns) + 1)
    stride = 1 + len(returns) // MOST_DOTS
    shown = slice((len(returns) - 1) % stride, None, stride)  # so that it ends at the latest
    lowest = min([-10, *returns, 0 if exact is None else exact["A"] - 1])
    chart = rl.draw.dots(
        returns[shown],
        x=episodes[shown],
        x_range=(0, 10 * (len(returns) // 10 + 1)),
        y_range=(lowest, 10),
        x_label="episode",
        y_label="return from A",
        colours="pencil",
    )
    average = np.cumsum(returns) / episodes
    chart += rl.draw.lines({"average": average[shown]}, x=episodes[shown], colours="reward")
    return chart if exact is None else chart.mark(y=exact["A"], label="exact V(A)")


walk = Lab(
    "Walk the corridor",
    follow,
    {**SLIDERS, "seed": Seed()},
    speed_control=True,
    endless=True,
    recorded_frames=60,
    recorded_actions=1,
)
