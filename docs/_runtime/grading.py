"""Mark a function that a reader wrote. The build proves each exercise with this same code."""

import ast
import copy
import io
import math
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, is_dataclass
from functools import lru_cache
from numbers import Real
from types import CodeType
from typing import Any, cast

import numpy as np

from _runtime import reader, worker
from _runtime.blocks import Namespace, captured
from _runtime.names import reads_and_sets
from _runtime.needs import needed
from _runtime.replay import Block, replay

# name, answer, checks [{call, expected, shown}], mistakes [{results, feedback}]
Exercise = dict[str, Any]
CHANGEABLE = (list, dict, set, tuple, np.ndarray, np.random.Generator)
TOLERANCE = 1e-6
MOST_SHOWN = 600  # characters of one value
MOST_WRITES = 1_000_000  # in one check
DEEPEST = 10_000  # calls within calls
CHECK = "<check>"
RAISES = "<raises>"  # stands for the result of a check in which the code raises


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


class Printed(io.StringIO):
    """What one check prints. Only its start is kept, so that right code may print freely."""

    writes = 0

    def write(self, text: str) -> int:
        self.writes += 1
        if self.writes > MOST_WRITES:
            raise reader.Flood("Stopped: it prints without end.")
        if (room := MOST_SHOWN - self.tell()) > 0:
            super().write(text if len(text) < room else f"{text[:room]}…")
        return len(text)


def attempt(code: str, name: str, call: str, page: Namespace, printed: Printed) -> Any:
    """Run the code, then one check. Each check has its own copy of the page's data."""
    program, reads = compiled(code)
    used = (reads | {*re.findall(r"\w+", call)}) - {name}
    data = {key: page[key] for key in used if isinstance(page.get(key), CHANGEABLE)}
    namespace = page | copy.deepcopy(data)
    namespace.pop(name, None)  # the page's own version must not answer for the reader
    returned = []

    def watched(*arguments: Any, **keywords: Any) -> Any:
        returned.append(namespace[name](*arguments, **keywords))
        return returned[-1]

    *setup, last = ast.parse(call).body
    with captured(printed), deep_recursion():
        exec(program, namespace)
        if not callable(namespace.get(name)):
            raise NameError(f"the checks need a function called {name}")
        own = namespace | {name: watched}
        try:
            exec(compile(ast.Module(setup, []), CHECK, "exec"), own)
            result = eval(compile(ast.Expression(cast(ast.Expr, last).value), CHECK, "eval"), own)
        except (TypeError, AttributeError) as error:
            if returned and returned[-1] is None and not reader.explain(error, code)["line"]:
                return None  # the check tripped over a missing `return`, so say that instead
            raise
        return list(result) if isinstance(result, Iterator) else result


@lru_cache(maxsize=1)
def compiled(code: str) -> tuple[CodeType, set[str]]:
    """The code ready to run, and the page's names that it may read."""
    return compile(code, reader.FILENAME, "exec"), set(reads_and_sets(code)[0])


@contextmanager
def deep_recursion() -> Iterator[None]:
    """A recursive answer is as right as a loop, and may go thousands of calls deep."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, DEEPEST))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


def grade(exercise: Exercise, code: str, page: Namespace) -> dict[str, Any]:
    """How many checks the code passes, and what went wrong in the first that it fails."""
    results, passed, failure = [], 0, None
    for check in exercise["checks"]:
        printed = Printed()
        asked = {"call": check["call"], "expected": check["shown"]}
        try:
            result = attempt(code, exercise["name"], check["call"], page, printed)
            results.append(plain(result))
        except BaseException as error:
            if failure and isinstance(error, Exception) and not isinstance(error, RecursionError):
                results.append(RAISES)  # go on, as a known mistake may raise here too
                continue
            raised = {"error": reader.explain(error, code), "printed": printed.getvalue()}
            return {"failure": asked | raised}
        if same(results[-1], check["expected"]):
            passed += 1
        elif not failure:
            failure = asked | {"actual": shown(result), "printed": printed.getvalue()}
    made = (each["feedback"] for each in exercise["mistakes"] if same(each["results"], results))
    return {"passed": passed, "failure": failure, "mistake": next(made, None)}


def check(exercise: Exercise, code: str, earlier: list[Block]) -> dict[str, Any]:
    """The browser's way in. `earlier` are the page's blocks above the exercise.

    If the book's own answer fails too, some block mattered in a way that no name showed.
    """
    calls = [each["call"] for each in exercise["checks"]]
    names = replay(needed(earlier, *calls, code, exercise["answer"]))
    marked = grade(exercise, code, names)
    if marked["failure"] and not marked["failure"].get("error", {}).get("late"):
        worker.clock(True)
        if grade(exercise, exercise["answer"], names)["failure"]:
            return grade(exercise, code, replay(earlier))
    return marked
