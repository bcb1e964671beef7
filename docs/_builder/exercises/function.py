"""A function to write. The browser marks it with _runtime/grading.py, as the build does here."""

import ast
import json
import random
import re
from dataclasses import replace
from typing import Any

from _builder.exercises.sheet import Field, Parts, Sheet
from _builder.highlight import code_html
from _runtime import grading, reader

GENERATED = 150  # inputs, of sizes from 1 up
LARGEST_SIZE = 5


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


def results(code: Field, name: str, calls: list[Field], *, may_raise: bool = False) -> list[Any]:
    """What an author's code gives for each check: as plain data, and as it is shown."""
    page = code.page

    def attempt(call: Field) -> tuple[Any, str]:
        try:
            value = grading.attempt(code.text, name, call.text, page.namespace, grading.Printed())
        except Exception as raised:
            if may_raise and call.key == "generate":
                return grading.RAISES, ""
            error = reader.explain(raised, code.text)
            line = code.line + error["line"] - 1 if error["line"] else call.line
            page.fail(line, f"{error['message']}, in the check {call.text}")
        return described(value)

    key = code.text, name, [call.text for call in calls]
    return page.aside(key, code.line, lambda: [attempt(call) for call in calls])


def generated(field: Field, name: str) -> list[Field]:
    """The distinct calls that a `generate:` field makes, from seeded random numbers."""
    page, lines = field.page, "\n" * (field.line - 1)

    def calls() -> list[str]:
        *setup, last = ast.parse(lines + field.text).body
        if not isinstance(last, ast.Expr):
            field.fail("`generate:` ends with the arguments, or with the whole call as text")
        made = []
        for number in range(GENERATED):
            size = 1 + LARGEST_SIZE * number // GENERATED
            names = page.namespace | {"rng": random.Random(number), "size": size}
            exec(compile(ast.Module(setup, []), page.file, "exec"), names)
            value = eval(compile(ast.Expression(last.value), page.file, "eval"), names)
            if not isinstance(value, str):
                arguments = value if isinstance(value, tuple) else (value,)
                value = f"{name}({', '.join(map(repr, arguments))})"
            made.append(value)
        return list(dict.fromkeys(made))

    texts = page.aside((field.text, name), field.line, calls)
    return [code_of(replace(field, text=text)) for text in texts]


def described(value: object) -> tuple[Any, str]:
    return grading.plain(value), grading.shown(value)


def make(sheet: Sheet) -> Parts:
    starter, answer = code_of(sheet.one("starter")), code_of(sheet.one("answer"))
    name = next(reversed(functions(starter)), None) or starter.fail("the starter needs a `def`")
    if name not in functions(answer):
        answer.fail(f"the answer must define {name}, as the starter does")
    halves = [field.halves() for field in sheet.all("check") or [sheet.one("check")]]
    halves = [(code_of(call), stated) for call, stated in halves]
    if generator := sheet.optional("generate"):
        unstated = replace(generator, text="")
        halves += [(call, unstated) for call in generated(code_of(generator), name)]
        halves.sort(key=lambda half: len(half[0].text))  # the reader sees the first that fails
    calls = [call for call, _ in halves]
    for call in calls:
        if not re.search(rf"\b{name}\b", call.text):
            call.fail(f"this check never uses {name}")
        if not isinstance(ast.parse(call.text).body[-1], ast.Expr):
            call.fail("a check ends with the expression whose value is compared")

    checks = []
    for (call, stated), given in zip(halves, results(answer, name, calls), strict=True):
        expected, shown = described(stated.value()) if stated.text else given
        checks.append({"call": call.text, "expected": expected, "shown": shown})

    taken = [("the right answer", [check["expected"] for check in checks])]
    mistakes = []
    for field in sheet.all("mistake"):
        written, feedback = field.both_halves("its feedback")
        code = code_of(written)
        if name not in functions(code):
            code = replace(code, text=f"{name} = {code.text}")
        gives = [value for value, _ in results(code, name, calls, may_raise=True)]
        for other, its_results in taken:
            if grading.same(gives, its_results):
                field.fail(f"no check tells this mistake from {other}; add one that does")
        taken.append((f"the mistake on line {field.line}", gives))
        mistakes.append({"results": gives, "feedback": feedback.inline_html()})

    data = json.loads(json.dumps({"name": name, "checks": checks, "mistakes": mistakes}))
    prove(data, starter, answer)
    data |= {"starter": starter.text, "answer": answer.text, "earlier": len(sheet.page.blocks)}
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
