"""Answers worked out again, by the textbook's plainest methods and with none of rlbook's."""

from functools import cache

import numpy as np

STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def close(found, expected, within=1e-6):
    return np.allclose(found, expected, rtol=0, atol=within, equal_nan=True)


class Model:
    """Rows of (state, action, next state, probability, reward, done), as dense arrays."""

    def __init__(self, rows):
        self.rows = [row[:6] for row in rows]
        self.states = list(dict.fromkeys(row[i] for i in (0, 2) for row in self.rows))
        self.actions = list(dict.fromkeys(row[1] for row in self.rows))
        self.index = {state: i for i, state in enumerate(self.states)}
        size = len(self.states), len(self.actions)
        self.onward, self.reward = np.zeros((*size, size[0])), np.zeros(size)
        self.legal = np.zeros(size, bool)
        for state, action, to, chance, reward, done in self.rows:
            pair = self.index[state], self.actions.index(action)
            self.onward[pair][self.index[to]] += chance * (not done)
            self.reward[pair] += chance * reward
            self.legal[pair] = True
        self.acting = [state for state in self.states if self.legal[self.index[state]].any()]
        self.allowed = {(*row[:3], row[4], bool(row[5])) for row in self.rows if row[3]}
        self.best = cache(self.best)

    def allows(self, move):
        return (move.state, move.action, move.next_state, move.reward, move.done) in self.allowed

    def sweep(self, v, discount, chances=None):
        q = self.reward + discount * self.onward @ v
        if chances is not None:
            return (chances * q).sum(axis=1)
        return (
            np.where(self.legal, q, -np.inf)
            .max(axis=1, initial=-np.inf)
            .clip(np.where(self.legal.any(axis=1), -np.inf, 0))
        )

    def values(self, discount, policy=None, sweeps=None):
        """State -> value after so many sweeps from 0, or in the limit: None if there is none."""
        chances = policy and np.array(
            [[policy.get(s, {}).get(a, 0) for a in self.actions] for s in self.states]
        )
        v = np.zeros(len(self.states))
        for _ in range(20_000 if sweeps is None else sweeps):
            v, old = self.sweep(v, discount, chances), v
            if abs(v - old).max() < 1e-13:
                break
        else:
            if sweeps is None:
                return None
        return dict(zip(self.states, v.tolist(), strict=True))

    def best(self, discount):
        return self.values(discount)

    def q(self, v, discount, state):
        here, later = self.index[state], [v[each] for each in self.states]
        row = self.reward[here] + discount * self.onward[here] @ later
        return {action: row[i] for i, action in enumerate(self.actions) if self.legal[here, i]}

    def reached(self, starts):
        found = set(starts)
        while more := {row[2] for row in self.rows if row[0] in found and row[3]} - found:
            found |= more
        return found


def aimed_at(square, action):
    return square[0] + STEPS[action][0], square[1] + STEPS[action][1]


def marks(rows):
    return {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != "#"}


@cache
def grid(rows, slip=0, step=0, **endings):
    """A map on which each character in `endings` pays that much, and ends the episode."""
    squares, moves, listed = marks(rows), list(STEPS), []
    for here in (square for square, mark in squares.items() if mark not in endings):
        for i, action in enumerate(moves):
            for turn, chance in (0, 1 - slip), (1, slip / 2), (3, slip / 2):
                there = aimed_at(here, moves[(i + turn) % 4])
                there = there if there in squares else here
                mark = squares[there]
                listed.append(
                    (here, action, there, chance, endings.get(mark, step), mark in endings)
                )
    return Model(listed)


def evenly(choices):
    """The policy that picks at random among each state's choices."""
    return {state: dict.fromkeys(own, 1 / len(own)) for state, own in choices.items()}


def highest(notes, within=1e-9):
    notes = dict(notes.items())
    return [name for name, note in notes.items() if note >= max(notes.values()) - within]


def is_q_update(move, q, discount, rate):
    """Whether `move` is the Q-learning update that left this table."""
    later = 0
    if not move.done:
        notes = dict(q[move.next_state].items())
        later = max(
            (notes | {move.action: move.old} if move.next_state == move.state else notes).values()
        )
    new = move.old + rate * (move.reward + discount * later - move.old)
    return close([move.new, q[move.state, move.action]], new)
