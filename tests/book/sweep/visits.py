"""Use a lab as readers do: every setting at its extremes, then presses and changes at random."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random

from _builder.lab_recording import offers
from _runtime.lab import Choice, Frame, Seed, Slider, Switch
from tests.book.sweep.reading import Page

WHOLE, GLANCE = 250, 4  # frames of a run that is played to its end, and of one that is not
RANDOM_SETTINGS, ACTIONS = 2, 2


@dataclass
class Seen:
    """One frame, and how the reader came to it. `seen["name"]` is a figure or a setting."""

    frame: Frame
    request: dict
    index: int
    before: "Seen | None"  # the frame that was on show until now
    last: bool = False  # of its run

    @cached_property
    def settings(self):
        return self.request["settings"] | self.frame.settings

    @cached_property
    def page(self):
        return Page(self.frame)

    def __getitem__(self, name):
        return self.frame.figures[name] if name in self.frame.figures else self.settings[name]

    def get(self, name):
        return self.frame.figures.get(name)

    def __str__(self):
        return f"frame {self.index} of {self.request}: {self.frame.status!r}"


def extremes(setting):
    match setting:
        case Slider():
            return [setting.low, setting.high]
        case Switch():
            return [False, True]
        case Choice():
            return list(setting.options)
    return [setting.default]


def any_value(setting, rng):
    if isinstance(setting, Slider):
        notches = round((setting.high - setting.low) / setting.step)
        return round(setting.low + setting.step * rng.randint(0, notches), 9)
    return rng.choice(extremes(setting))


def openings(lab, cases, rng):
    """Settings to start from, each with how many of its frames to play."""
    ends = {name: extremes(setting) for name, setting in lab.settings.items()}
    seeds = [name for name, setting in lab.settings.items() if isinstance(setting, Seed)]
    for case in [{}, *cases]:
        yield case, WHOLE
    corner = {name: rng.sample(values, len(values)) for name, values in ends.items()}
    for side in 0, -1:  # opposite corners, so that each extreme is played to the end
        luck = {name: any_value(lab.settings[name], rng) for name in seeds}
        yield {name: values[side] for name, values in corner.items()} | luck, WHOLE
    for name, values in ends.items():
        yield from (({name: v}, GLANCE) for v in values if v != lab.settings[name].default)
    for _ in range(RANDOM_SETTINGS):
        yield {name: any_value(setting, rng) for name, setting in lab.settings.items()}, GLANCE


def play(lab, request, before, most):
    frames = lab.frames(json.loads(request["state"]), request["action"], **request["settings"])
    run = []
    for index, frame in enumerate(islice(frames, most + 1)):
        run.append(before := Seen(frame, request, index, before))
    run[-1].last = len(run) <= most
    return run[:most]


def next_request(lab, seen, rng):
    """A button, a part of the picture or a moved control, each kind as likely as the others."""
    data, here = seen.frame.data(), {"settings": seen.settings}
    presses, buttons = list(offers(lab, here, seen.frame, data)), len(seen.frame.buttons)
    changes = [
        {"settings": seen.settings | {name: value}, "state": data["state"], "action": "change"}
        for name, setting in lab.settings.items()
        if (value := rng.choice([any_value(setting, rng), *extremes(setting)]))
        != seen.settings[name]
    ]
    kinds = [kind for kind in (presses[:buttons], presses[buttons:], changes) if kind]
    return rng.choice(rng.choice(kinds)) if kinds else None


def ask(seen, step):
    """A script's step is an action, or settings to change, or a function that picks one."""
    step = step(seen) if callable(step) else step
    action, changes = (step, {}) if isinstance(step, str) else ("change", step)
    return {
        "settings": seen.settings | changes,
        "state": json.dumps(seen.frame.state),
        "action": action,
    }


def visit(lab, cases=(), scripts=(), seed=0):
    """Each run that the sweep makes, as a list of frames."""
    rng = Random(seed)

    def start(settings, most):
        return play(
            lab, {"settings": lab.check(settings), "state": "null", "action": "start"}, None, most
        )

    for script in scripts:
        run = start({}, 1)
        for step in script:
            yield (run := play(lab, ask(run[0], step), run[0], GLANCE))
    for settings, most in openings(lab, cases, rng):
        yield (run := start(settings, most))
        for _ in range(ACTIONS):
            seen = rng.choice([run[0], rng.choice(run)])
            if not (request := next_request(lab, seen, rng)):
                break
            try:
                run = play(lab, request, seen, GLANCE)
            except ValueError as refusal:  # the reader keeps the last frame
                assert str(refusal).endswith("."), f"{request} gave a raw error: {refusal}"
            else:
                yield run
