"""An inline expression, `{{ total:.2f }}`, as the text that stands in its place."""

import ast
import math
import re
from numbers import Integral, Real
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from _builder.page import Page

MOST_DECIMALS = 4  # a float with more of them needs a format


def text(source: str, line: int, page: "Page") -> str:
    expression, spec = split_format(source.strip())
    value = page.evaluate(expression, line)
    try:
        return typeset(value, spec)
    except (TypeError, ValueError) as error:
        page.fail(line, f"{{{{ {source.strip()} }}}}: {error}")


def split_format(source: str) -> tuple[str, str]:
    """Part an expression from its format.

    >>> split_format("total:.2f"), split_format("totals[:2].sum()")
    (('total', '.2f'), ('totals[:2].sum()', ''))
    """
    try:
        ast.parse(f"({source})")
    except SyntaxError:
        if match := re.fullmatch(r"(?s)(.+):([^:()\[\]{}'\"]+)", source):
            return match[1], match[2]
    return source, ""


def typeset(value: object, spec: str = "") -> str:
    """A value as a sentence would have it.

    >>> typeset(-2.5), typeset(0.1 + 0.2), typeset(-0.001, ".1f"), typeset(2423, ",")
    ('−2.5', '0.3', '0.0', '2,423')
    """
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, tuple) and not spec:
        return f"({', '.join(map(typeset, value))})"
    if isinstance(value, str):
        return format(value, spec)
    if not isinstance(value, Real):
        raise TypeError(f"a sentence takes a number or text, not {type(value).__name__}")
    if not math.isfinite(value):
        raise ValueError(f"the value is {value}")
    if isinstance(value, float) and not spec:
        if not math.isclose(value, round(value, MOST_DECIMALS), rel_tol=1e-9):
            raise ValueError(f"say how to round {value}, with a format such as :.2f")
        spec = ".12g"
    written = format(value, spec)
    if not isinstance(value, Integral) and not re.search("[1-9]", written):
        written = written.replace("-", "")
    return written.replace("-", "−")
