"""A number to work out. The browser reads and marks what is typed (exercises/number.js)."""

import math
import re
from dataclasses import asdict, dataclass
from html import escape
from numbers import Real

from _builder.exercises.sheet import Field, Parts, Sheet
from _builder.expressions import typeset
from _builder.extension import words

FLOAT_NOISE = 1e-9


@dataclass
class Target:
    """A right answer, or the answer that a mistake gives."""

    value: float
    step: float  # the coarsest rounding that counts: 0.1 is one decimal place
    within: float  # anything this near counts too

    def clashes(self, other: "Target") -> bool:
        gap = abs(self.value - other.value)
        return gap < self.step * (1 - FLOAT_NOISE) or gap <= 2 * self.within + FLOAT_NOISE

    def is_stated_in(self, text: str) -> bool:
        """Whether a text has this number. Signs are ignored: maths sets them apart."""
        found = re.findall(r"(\d+(?:\.\d+)?)\s*(%?)", re.sub(r"(?<=\d) ?, ?(?=\d{3})", "", text))
        numbers = [float(digits) for digits, _ in found]
        numbers += [float(digits) / 100 for digits, percent in found if percent]
        slack = max(self.step / 2, self.within) + FLOAT_NOISE
        return any(abs(number - abs(self.value)) <= slack for number in numbers)


def sensible_step(value: float) -> float:
    """Two significant figures, and at least one decimal place below 100.

    >>> sensible_step(0.0523), sensible_step(2 / 3), sensible_step(38.34), sensible_step(-999.9)
    (0.001, 0.01, 0.1, 1.0)
    """
    if abs(value) >= 100:
        return 1.0
    figure = math.floor(math.log10(max(abs(value), FLOAT_NOISE)))
    return 10.0 ** min(figure - 1, -1)


def finite(field: Field) -> float:
    value = field.value()
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        field.fail(f"this `{field.key}:` must give a finite number, not {value!r}")
    return round(float(value), 12)


def setting(sheet: Sheet, key: str) -> float | None:
    if not (field := sheet.optional(key)):
        return None
    value = finite(field)
    if value < 0 or (key == "decimals" and value not in range(9)):
        field.fail("`decimals:` is a whole number from 0 to 8, and `within:` is 0 or more")
    return value


def make(sheet: Sheet) -> Parts:
    decimals, within = setting(sheet, "decimals"), setting(sheet, "within") or 0.0

    def target(field: Field) -> Target:
        value = finite(field)
        return Target(value, sensible_step(value) if decimals is None else 10**-decimals, within)

    answer = target(sheet.one("answer"))
    taken, mistakes = [("the right answer", answer)], []
    for field in sheet.all("mistake"):
        expression, feedback = field.both_halves("its feedback")
        mistake = target(expression)
        for name, other in taken:
            if other.clashes(mistake):
                field.fail(
                    f"this mistake gives {mistake.value:g}, which cannot be told from {name}, "
                    f"{other.value:g}; change the question's numbers, or ask for more `decimals:`"
                )
        taken.append((f"the mistake on line {field.line}", mistake))
        mistakes.append(asdict(mistake) | {"feedback": feedback.inline_html()})

    rounded = round(answer.value, 2 - round(math.log10(answer.step)))
    shown = ("" if rounded == answer.value else "about ") + typeset(rounded, ".12g")
    if not answer.is_stated_in(words(sheet.html("solution"), " ")):
        sheet.one("solution").fail(
            f"the worked solution never reaches the answer, {shown}; end it with {{{{ the sum }}}}"
        )
    unit = written.text if (written := sheet.optional("unit")) else ""
    shown += unit if unit in ("", "%") else f" {unit}"
    data = {"answer": asdict(answer), "mistakes": mistakes, "unit": unit, "shown": shown}
    return Parts(box(sheet.id, unit, decimals), f"<p>Answer: {escape(shown)}</p>", data)


def box(name: str, unit: str, decimals: float | None) -> str:
    """A text field: a phone's number pad may lack the minus sign and the slash."""
    places = f", to {decimals:.0f} decimal place{'s' * (decimals != 1)}" if decimals else ""
    return (
        f'<label class="exercise-number needs-js"><span>Your answer{places}</span>'
        f'<input name="answer" maxlength="40" spellcheck="false" autocapitalize="off"'
        f' aria-describedby="{name}-question">{escape(unit)}</label>'
    )
