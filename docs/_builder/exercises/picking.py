"""The kinds that are answered by picking: a choice, a guess, an ordering and a labelling."""

import random
import re
from collections.abc import Iterable
from itertools import pairwise

from _builder.exercises.sheet import Field, Parts, Sheet
from _builder.expressions import typeset
from _builder.extension import words


def plain(text: str) -> str:
    return text.casefold().replace("−", "-").rstrip(".")


class Entries:
    """Options, items or labels. An expression names one by its words, or by its opening words."""

    def __init__(self, sheet: Sheet, noun: str, fields: list[Field], html: list[str] | None = None):
        self.noun = noun
        self.html = html or [field.inline_html() for field in fields]
        self.names = [
            {plain(words(html)), plain(field.text)}
            for field, html in zip(fields, self.html, strict=True)
        ]
        if len(fields) < 2:
            sheet.fail(f"this exercise needs at least two {noun}s")
        for index, field in enumerate(fields):
            if self.html[index] in self.html[:index]:
                field.fail(f"two {noun}s read the same: {words(self.html[index])}")

    def find(self, value: object, field: Field) -> int:
        try:
            name = plain(typeset(value))
        except (TypeError, ValueError):
            field.fail(f"name each {self.noun} by its words, not by {value!r}")
        opening = re.compile(re.escape(name) + r"(?!\w|[.,]\d)")
        found = [i for i, names in enumerate(self.names) if name in names] or [
            i for i, names in enumerate(self.names) if any(map(opening.match, names))
        ]
        if len(found) != 1:
            listed = "; ".join(map(words, self.html))
            field.fail(f"{name!r} must be the start of exactly one {self.noun}: {listed}")
        return found[0]

    def find_all(self, field: Field) -> list[int]:
        value = field.value()
        several = isinstance(value, Iterable) and not isinstance(value, str)
        found = [self.find(each, field) for each in (value if several else [value])]
        if len(set(found)) < len(found):
            field.fail(f"this names the same {self.noun} twice")
        return found


def boxes(name: str, options: list[str], shape: str = "radio") -> str:
    return "".join(
        f'<label><input type="{shape}" name="{name}" value="{index}"><span>{html}</span></label>'
        for index, html in enumerate(options)
    )


def option_list(sheet: Sheet, options: list[str], several: bool = False) -> str:
    legend = "<legend>Tick all that are right.</legend>" * several
    return (
        f'<fieldset class="exercise-options" aria-labelledby="{sheet.id}-question">{legend}'
        f"{boxes('answer', options, 'checkbox' if several else 'radio')}</fieldset>"
    )


def listing(tag: str, items: Iterable[str]) -> str:
    return f"<{tag}>{''.join(f'<li>{item}</li>' for item in items)}</{tag}>"


def choice(sheet: Sheet) -> Parts:
    fields, answer = sheet.all("right", "wrong", "option"), sheet.optional("answer")
    for field in fields:
        if (field.key == "option") != bool(answer):
            field.fail("use `right:` and `wrong:`, or else `option:` with an `answer:`")
    options = Entries(sheet, "option", [field.halves()[0] for field in fields])
    marked = [index for index, field in enumerate(fields) if field.key == "right"]
    right = sorted(options.find_all(answer)) if answer else marked
    if not 0 < len(right) < len(fields):
        sheet.fail("a choice needs a right option and a wrong one")
    replies = [
        (field.halves() if index in right else field.both_halves("why it is wrong"))[1]
        for index, field in enumerate(fields)
    ]
    return Parts(
        option_list(sheet, options.html, several=len(right) > 1),
        f"<p>Answer: {'; '.join(options.html[index] for index in right)}</p>",
        {"right": right, "replies": [reply.inline_html() for reply in replies]},
    )


def guess(sheet: Sheet) -> Parts:
    halves = [field.both_halves("a reply") for field in sheet.all("option")]
    options = Entries(sheet, "option", [option for option, _ in halves]).html
    replies = [reply.inline_html() for _, reply in halves]
    pairs = "".join(f"<dt>{a}</dt><dd>{b}</dd>" for a, b in zip(options, replies, strict=True))
    return Parts(option_list(sheet, options), f"<dl>{pairs}</dl>", {"replies": replies})


def order(sheet: Sheet) -> Parts:
    items = Entries(sheet, "item", sheet.all("item"))
    right = list(range(len(items.html)))
    if answer := sheet.optional("answer"):
        right = items.find_all(answer)
        if len(right) != len(items.html):
            answer.fail(f"the answer must put all {len(items.html)} items in order")
    start = shuffled(right, seed=sheet.question.text)
    mistakes = []
    for field in sheet.all("mistake"):
        expression, feedback = field.both_halves("its feedback")
        wrong = items.find_all(expression)
        if wrong == [item for item in right if item in wrong]:
            field.fail("this mistake cannot be told from the right answer; list items out of order")
        mistakes.append({"order": wrong, "feedback": feedback.inline_html()})
    rows = "".join(f'<li data-item="{i}"><span>{items.html[i]}</span></li>' for i in start)
    return Parts(
        f'<ol class="exercise-order">{rows}</ol>',
        listing("ol", (items.html[index] for index in right)),
        {"right": right, "mistakes": mistakes},
    )


def shuffled(right: list[int], seed: str) -> list[int]:
    """An order that is never the right one, and is the same at every build.

    It keeps no two neighbours as they were, so it gives nothing away.

    >>> shuffled([0, 1], "any")
    [1, 0]
    """
    rng = random.Random(seed)
    start = right
    while set(pairwise(start)) & set(pairwise(right)):
        start = rng.sample(right, len(right))
    return start


def label(sheet: Sheet) -> Parts:
    halves = [field.both_halves("its label") for field in sheet.all("item")]
    items = Entries(sheet, "item", [item for item, _ in halves])
    given = [(label.inline_html(), label) for _, label in halves]
    if declared := sheet.all("label"):
        labels = Entries(sheet, "label", declared)
    else:
        used = dict(sorted(given, key=lambda pair: plain(words(pair[0]))))
        labels = Entries(sheet, "label", list(used.values()), list(used))
    right = [labels.find(words(html), field) for html, field in given]
    mistakes = []
    for field in sheet.all("mistake"):
        expression, feedback = field.both_halves("its feedback")
        pair = expression.value()
        if not isinstance(pair, tuple) or len(pair) != 2:
            field.fail('a labelling\'s mistake is an item and a label: "The score", "state"')
        item, wrong = items.find(pair[0], field), labels.find(pair[1], field)
        if wrong == right[item]:
            field.fail("this mistake cannot be told from the right answer: it is the item's label")
        mistakes.append({"item": item, "label": wrong, "feedback": feedback.inline_html()})
    rows = "".join(
        f'<fieldset class="exercise-labels"><legend>{html}</legend>'
        f"{boxes(f'item-{index}', labels.html)}</fieldset>"
        for index, html in enumerate(items.html)
    )
    pairs = zip(items.html, right, strict=True)
    answer = listing("ul", (f"{html} → <b>{labels.html[index]}</b>" for html, index in pairs))
    return Parts(rows, answer, {"right": right, "mistakes": mistakes})
