"""Mark a function that a reader wrote. The build proves each exercise with this same code."""

import ast
import copy
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import astuple, is_dataclass
from numbers import Real
from typing import Any

import numpy as np

from _runtime import reader
from _runtime.blocks import Namespace, run_block
from _runtime.replay import Block, needed, replay

Exercise = dict[str, Any]  # name, checks [{call, expected, shown}], mistakes [{results, feedback}]
CHANGEABLE = (list, dict, set, tuple, np.ndarray, np.random.Generator)
TOLERANCE = 1e-6
MOST_SHOWN = 600  # characters of one value


def plain(value: Any) -> Any:
    """A value as JSON can hold it, without the differences that do not matter to an answer.

    >>> plain((np.int64(1), np.array([0.5]))), plain({"b": 1, "a": math.inf})
    ([1.0, [0.5]], {"'b'": 1.0, "'a'": 'inf'})
    """
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if value is None:
        return None
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else str(float(value))
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=str)
    if is_dataclass(value) and not isinstance(value, type):
        return plain(astuple(value))
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    return shown(value, most=None)


def same(first: Any, second: Any) -> bool:
    """Whether two plain values agree, give or take the rounding of floats."""
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same, first, second))
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same(first[k], second[k]) for k in first)
    if isinstance(first, int | float) and isinstance(second, int | float):
        return math.isclose(first, second, rel_tol=TOLERANCE, abs_tol=1e-9)
    return bool(first == second)


def shown(value: object, most: int | None = MOST_SHOWN) -> str:
    """A value as the reader would write it.

    >>> shown([np.float64(0.1) + 0.2, np.int64(2)])
    '[0.3, 2]'
    """
    with np.printoptions(legacy="1.25"):
        text = re.sub(r"\d+\.\d{11,}", lambda long: repr(round(float(long[0]), 10)), repr(value))
    return text if most is None or len(text) <= most else f"{text[:most]}…"


def attempt(code: str, name: str, call: str, page: Namespace, printed: reader.Printed) -> Any:
    """Run the code, then one check. Each check has its own copy of the page's data."""
    mentioned = {*re.findall(r"\w+", f"{code} {call}")} - {name}
    data = {key: page[key] for key in mentioned if isinstance(page.get(key), CHANGEABLE)}
    namespace = page | copy.deepcopy(data)
    namespace.pop(name, None)  # the page's own version must not answer for the reader
    run_block(code, namespace, reader.FILENAME, printed=printed)
    if not callable(namespace.get(name)):
        raise NameError(f"the checks need a function called {name}")
    *setup, last = map(ast.unparse, ast.parse(call).body)
    run_block("\n".join([*setup, f"__result__ = ({last})"]), namespace, "<check>", printed=printed)
    result = namespace["__result__"]
    return list(result) if isinstance(result, Iterator) else result


def grade(exercise: Exercise, code: str, page: Namespace) -> dict[str, Any]:
    """How many checks the code passes, and what went wrong in the first that it fails."""
    results, failures = [], []
    for check in exercise["checks"]:
        printed = reader.Printed()
        failure = {"call": check["call"], "expected": check["shown"]}
        try:
            result = attempt(code, exercise["name"], check["call"], page, printed)
            results.append(plain(result))
        except BaseException as error:
            failure |= {"error": reader.explain(error, code), "printed": printed.getvalue()}
            return {"failure": failure}
        if not same(results[-1], check["expected"]):
            failures.append(failure | {"actual": shown(result), "printed": printed.getvalue()})
    made = (each["feedback"] for each in exercise["mistakes"] if same(each["results"], results))
    return {
        "passed": len(results) - len(failures),
        "failure": failures[0] if failures else None,
        "mistake": next(made, None),
    }


def check(exercise: Exercise, code: str, earlier: list[Block]) -> dict[str, Any]:
    """The browser's way in. `earlier` are the page's blocks above the exercise."""
    calls = [each["call"] for each in exercise["checks"]]
    return grade(exercise, code, replay(needed(earlier, "\n".join([code, *calls]))))
