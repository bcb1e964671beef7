"""A function to write. The browser marks it with _runtime/grading.py, as the build does here."""

import ast
import json
import re
from dataclasses import replace
from typing import Any

from _builder.exercises.sheet import Field, Parts, Sheet
from _builder.highlight import code_html
from _runtime import grading, reader


def code_of(field: Field) -> Field:
    """A field's Python, which stands after its key or is indented under it."""
    if field.text.startswith("\n"):
        field = replace(field, text=field.text[1:], line=field.line + 1)
    try:
        ast.parse(field.text)
    except SyntaxError as error:
        advice = f"a `def` is indented on the lines under `{field.key}:`, with no fence"
        field.page.fail(field.line + (error.lineno or 1) - 1, f"SyntaxError: {error.msg}; {advice}")
    return field


def functions(code: Field) -> list[str]:
    return [node.name for node in ast.parse(code.text).body if isinstance(node, ast.FunctionDef)]


def result(code: Field, name: str, call: Field) -> tuple[Any, str]:
    """What an author's code gives for one check: as plain data, and as it is shown."""
    page = code.page

    def attempt() -> tuple[Any, str]:
        try:
            value = grading.attempt(code.text, name, call.text, page.namespace, reader.Printed())
        except Exception as raised:
            error = reader.explain(raised, code.text)
            line = code.line + error["line"] - 1 if error["line"] else call.line
            page.fail(line, f"{error['message']}, in the check {call.text}")
        return described(value)

    return page.aside((code.text, name, call.text), code.line, attempt)


def described(value: object) -> tuple[Any, str]:
    return grading.plain(value), grading.shown(value)


def make(sheet: Sheet) -> Parts:
    starter, answer = code_of(sheet.one("starter")), code_of(sheet.one("answer"))
    name = next(reversed(functions(starter)), None) or starter.fail("the starter needs a `def`")
    if name not in functions(answer):
        answer.fail(f"the answer must define {name}, as the starter does")
    halves = [field.halves() for field in sheet.all("check") or [sheet.one("check")]]
    calls = [code_of(call) for call, _ in halves]

    checks = []
    for call, (_, stated) in zip(calls, halves, strict=True):
        if not re.search(rf"\b{name}\b", call.text):
            call.fail(f"this check never uses {name}")
        if not isinstance(ast.parse(call.text).body[-1], ast.Expr):
            call.fail("a check ends with the expression whose value is compared")
        expected, shown = described(stated.value()) if stated.text else result(answer, name, call)
        checks.append({"call": call.text, "expected": expected, "shown": shown})

    taken = [("the right answer", [check["expected"] for check in checks])]
    mistakes = []
    for field in sheet.all("mistake"):
        written, feedback = field.both_halves("its feedback")
        code = code_of(written)
        if name not in functions(code):
            code = replace(code, text=f"{name} = {code.text}")
        results = [result(code, name, call)[0] for call in calls]
        for other, its_results in taken:
            if grading.same(results, its_results):
                field.fail(f"no check tells this mistake from {other}; add one that does")
        taken.append((f"the mistake on line {field.line}", results))
        mistakes.append({"results": results, "feedback": feedback.inline_html()})

    data = json.loads(json.dumps({"name": name, "checks": checks, "mistakes": mistakes}))
    prove(data, starter, answer)
    data |= {"starter": starter.text, "earlier": len(sheet.page.blocks)}
    controls = f'<div class="exercise-starter">{code_html(starter.text)}</div>'
    return Parts(controls, code_html(answer.text), data)


def prove(exercise: grading.Exercise, starter: Field, answer: Field) -> None:
    def failure(code: Field) -> Any:
        page, key = code.page, (code.text, exercise["checks"])
        return page.aside(
            key, code.line, lambda: grading.grade(exercise, code.text, page.namespace)["failure"]
        )

    if failed := failure(answer):
        got = failed["error"]["message"] if "error" in failed else failed["actual"]
        answer.fail(f"the answer fails {failed['call']}: it gives {got}, not {failed['expected']}")
    if not failure(starter):
        starter.fail("the starter already passes every check")
