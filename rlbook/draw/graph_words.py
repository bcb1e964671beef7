"""What a graph says: each state's choices, their outcomes, and the words on each."""

from dataclasses import dataclass, field, replace
from typing import Any

from rlbook.draw.style import number, reward_colour, shorten_all, text_width
from rlbook.world import World

LINE = 16
Words = tuple[tuple[str, str], ...]  # lines of (text, colour)


@dataclass(frozen=True)
class Branch:
    """One outcome: the state that it leads to, and its label."""

    target: int
    words: Words


@dataclass(frozen=True)
class Choice:
    """One action in one state, or several that do just the same."""

    state: int
    action: int
    words: Words
    branches: tuple[Branch, ...]
    pairs: list[int] = field(compare=False)


def list_choices(world: World) -> tuple[Choice, ...]:
    alike: dict[tuple[Any, ...], list[int]] = {}
    columns = world.next_state, world.probability, world.reward, world.done
    for pair, state in enumerate(world.pair_state.tolist()):
        span = slice(*world.first_outcome[pair : pair + 2])
        listed = zip(*(column[span].tolist() for column in columns), strict=True)
        alike.setdefault((state, *listed), []).append(pair)
    choices, actions = [], shorten_all(world.actions, 72)
    for (state, *outcomes), pairs in alike.items():
        names = [actions[a] for a in world.pair_action[pairs]]
        if len(names) > 1:
            names = [f"{names[0]} {'or' if len(names) == 2 else 'to'}", names[-1]]
        words = [(name, "action") for name in names if len(world.actions) > 1]
        shared = len({reward for _, _, reward, _ in outcomes}) == 1 and bool(words)
        branches = []
        for target, chance, reward, done in outcomes:
            label = [(number(chance, 2 if 0.01 <= chance <= 0.99 else 4), "ink")] * (
                len(outcomes) > 1
            )
            label += [_reward(reward)] * (not shared and reward != 0)
            label += [("ends", "pencil")] * (done and target in world.pair_state)
            branches.append(Branch(target, tuple(label)))
        words += [_reward(outcomes[0][2])] * shared
        choices.append(
            Choice(state, int(world.pair_action[pairs[0]]), tuple(words), tuple(branches), pairs)
        )
    return tuple(choices)


def blanked(choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
    """The choices with their probabilities blanked, so that a slider does not move the layout."""

    def blank(branch: Branch) -> Branch:
        words = [("0.55".ljust(len(t), "5") if c == "ink" else t, c) for t, c in branch.words]
        return Branch(branch.target, tuple(words))

    return tuple(replace(c, branches=tuple(map(blank, c.branches))) for c in choices)


def _reward(reward: float) -> tuple[str, str]:
    return number(reward, signed=True), reward_colour(reward)


def half_size(words: Words) -> tuple[float, float]:
    widths = [text_width(text) for text, _ in words]
    return max(widths, default=0) / 2 + 1, LINE * len(words) / 2


def arrow_words(choice: Choice, branch: int, has_hub: bool) -> Words:
    return (() if has_hub else choice.words) + choice.branches[branch].words
