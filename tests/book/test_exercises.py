"""What the build makes of an exercise, what it refuses, and how a function is marked."""

import json
import re

import pytest

from _builder.errors import PageError
from _builder.exercises.picking import shuffled
from _runtime import grading
from tests.books import page_blocks

SETUP = "# Page\n\n```python\nimport numpy as np\nrate = 0.5\nrewards = [1, 2]\n```\n\n"
HELP = "hint: Look.\nsolution: It is 3.5."
DOUBLE = """
starter:
    def double(x):
        ...
answer:
    def double(x):
        return 2 * x
check: double(2)
check: double(3)
"""


@pytest.fixture(scope="module")
def build(tiny_book):
    book = tiny_book({})

    def build(kind, fields, ending=HELP, after=""):
        body = "\n".join(["Question?", fields.strip("\n"), ending])
        build.source = f"{SETUP}````exercise {kind}\n{body}\n````\n{after}"
        book.write("index.md", build.source)
        built = book.page()
        html = next(each for each in built.fragments if 'class="exercise"' in each)
        return html, json.loads(re.search(r"<script[^>]*>(.*)</script>", html)[1]), built

    return build


# In each case the line marked HERE is the one to blame. With no mark, it is the fence.
REFUSED = [
    ("essay", "answer: 3.5", "say which kind"),
    ("number", "", "needs its `answer:`"),
    ("number", "answer:HERE", "is empty"),
    ("number", "answer: 3.5\nanswer: 4HERE", "only one `answer:`"),
    ("number", "answer: 3.5\nmistak: 4 => No.HERE", "has no `mistak:`"),
    ("number", "answer: 3.5\nitem: OneHERE", "has no `item:`"),
    ("number", "answer: missingHERE", "NameError"),
    ("number", "answer: np.infHERE", "finite number"),
    ("number", "answer: rewardsHERE", "finite number"),
    ("number", "answer: 3.5\ndecimals: 0.5HERE", "whole number"),
    ("number", "answer: 3.5\nmistake: 4HERE", "needs `=>`"),
    ("number", "answer: 3.5\nmistake: 7 * rate => No.HERE", "told from the right answer"),
    ("number", "answer: 3.5\nmistake: 3.52 => No.HERE", "told from the right answer"),
    ("number", "answer: 3.5\nwithin: 1\nmistake: 5 => No.HERE", "told from the right answer"),
    ("number", "answer: 3.5\nmistake: 4 => A.\nmistake: 4 => B.HERE", "the mistake on line"),
    ("number", "answer: 3.5\nmistake: 4 => One\n  two {{ missing }}HERE", "NameError"),
    ("choice", "right: A", "at least two options"),
    ("choice", "right: A\nright: B", "a right option and a wrong one"),
    ("choice", "wrong: A => No.\nwrong: B => No.", "a right option and a wrong one"),
    ("choice", "right: A\nwrong: BHERE", "why it is wrong"),
    ("choice", "right: A\nwrong: A => No.HERE", "read the same"),
    ("choice", "option: AHERE\noption: B", "with an `answer:`"),
    ("choice", "option: Go up\noption: Go down\nanswer: 'go'HERE", "exactly one option"),
    ("choice", "option: 1.5\noption: 12\nanswer: 1HERE", "exactly one option"),
    ("order", "item: A\nitem: B\nitem: C\nanswer: 'a', 'b'HERE", "all 3 items"),
    ("order", "item: A\nitem: B\nanswer: 'a', 'a'HERE", "same item twice"),
    ("order", "item: A\nitem: B\nitem: C\nmistake: 'a', 'c' => No.HERE", "told from the right"),
    ("label", "item: A => x\nitem: BHERE", "its label"),
    ("label", "item: A => x\nitem: B => x", "at least two labels"),
    ("label", "item: A => x\nitem: B => zHERE\nlabel: x\nlabel: y", "exactly one label"),
    ("label", "item: A => x\nitem: B => y\nmistake: 'a' => No.HERE", "an item and a label"),
    ("label", "item: A => x\nitem: B => y\nmistake: 'a', 'x' => No.HERE", "told from the right"),
    ("function", DOUBLE.replace("(x):\n        ...", "(x):HERE\n        return x + x"), "already"),
    ("function", DOUBLE.replace("2 * x", "x / 0HERE"), "ZeroDivisionError"),
    ("function", DOUBLE.replace("2 * x", "2 *HERE"), "SyntaxError"),
    (
        "function",
        DOUBLE.replace("):\n        return", "):HERE\n        return") + "check: double(1) => 3",
        "it gives 2, not 3",
    ),
    ("function", DOUBLE + "check: 1 + 1HERE", "never uses double"),
    ("function", DOUBLE + "check: y = double(1)HERE", "ends with the expression"),
    ("function", DOUBLE + "check: double(missing)HERE", "NameError"),
    ("function", DOUBLE + "mistake: lambda x: x + x => No.HERE", "no check tells this mistake"),
]


@pytest.mark.parametrize(("kind", "fields", "message"), REFUSED, ids=[r[2] for r in REFUSED])
def test_a_malformed_exercise_is_refused_at_its_line(build, kind, fields, message):
    with pytest.raises(PageError) as refusal:
        build(kind, fields.replace("HERE", ""))
    line = SETUP.count("\n") + 1
    if "HERE" in fields:
        line += 2 + fields.strip("\n").partition("HERE")[0].count("\n")
    assert str(refusal.value).startswith(f"docs/index.md:{line}: ")
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("solution: 3.5", "needs its `hint:`"),
        ("hint: Look.", "needs its `solution:`"),
        ("hint: Look.\nsolution: It is 4.", "never reaches the answer, 3.5"),
    ],
)
def test_a_hint_and_a_solution_that_gets_there_are_required(build, ending, message):
    with pytest.raises(PageError, match=message):
        build("number", "answer: 3.5", ending)


@pytest.mark.parametrize(
    ("answer", "solution"),
    [("-2 / 3", "$x = {{ -2 / 3:.2f }}$"), ("0.85", "It is 85%."), ("2423", "{{ 2423:, }}")],
)
def test_a_solution_may_state_its_answer_as_prose_would(build, answer, solution):
    _, data, _ = build("number", f"answer: {answer}", f"hint: Look.\nsolution: {solution}")
    assert data["answer"]["value"] == pytest.approx(eval(answer))


def test_numbers_come_from_the_page(build):
    _, data, _ = build("number", "answer: 7 * rate\nmistake: sum(rewards) => Not {{ rate }}: *no*.")
    assert data["answer"]["value"] == 3.5
    assert [(m["value"], m["feedback"]) for m in data["mistakes"]] == [(3, "Not 0.5: <em>no</em>.")]


def test_more_decimals_tell_a_near_mistake_apart(build):
    html, data, _ = build("number", "answer: 3.5\ndecimals: 2\nmistake: 3.52 => No.")
    assert "to 2 decimal places" in html
    assert data["answer"]["step"] == pytest.approx(0.01)


@pytest.mark.parametrize(
    ("answer", "right"),
    [("'rest' if rate < 1 else 'study'", [1]), ("-rate", [2]), ("{'study', 'rest'}", [0, 1])],
)
def test_an_expression_can_decide_a_choice(build, answer, right):
    options = "option: Study => A.\noption: *Rest* a week => B.\noption: {{ -rate }} => C."
    html, data, _ = build("choice", f"{options}\nanswer: {answer}")
    assert data["right"] == right
    assert ("checkbox" in html) == (len(right) > 1)


def test_an_expression_can_decide_an_order_and_a_label(build):
    _, data, _ = build("order", "item: 1\nitem: 2\nanswer: sorted(rewards, reverse=True)")
    assert data["right"] == [1, 0]
    _, data, _ = build("label", "item: A => {{ 'low' if rate < 1 else 'high' }}\nitem: B => high")
    assert data["right"] == [1, 0]


@pytest.mark.parametrize("count", range(2, 9))
def test_an_ordering_never_starts_solved(count):
    right = list(range(count))
    for seed in map(str, range(50)):
        start = shuffled(right, seed)
        assert start != right
        assert sorted(start) == right
        assert start == shuffled(right, seed)


def test_code_in_a_question_is_not_taken_for_a_field(build):
    html, data, _ = build("number", "```python\nanswer: float = 3.5\n```\nanswer: answer")
    assert data["answer"]["value"] == 3.5
    assert 'data-block="1"' in html


def test_a_function_exercise_leaves_the_page_as_it_was(build):
    fields = DOUBLE.replace("2 * x", "x.append(0)").replace("(2)", "(rewards); rewards")
    after = "```python hidden\nassert rewards == [1, 2] and 'double' not in globals()\n```"
    _, data, built = build("function", fields.replace("check: double(3)", ""), after=after)
    assert data["checks"][0]["expected"] == [1, 2, 0]
    assert len(page_blocks(built)) == 2


def test_nor_can_it_change_the_page_through_one_of_its_functions(build_text):
    exercise = (
        "````exercise function\nWrite it.\nstarter:\n    def f(x): ...\nanswer:\n"
        "    def f(x): return note(x)\ncheck: f(1)\nhint: No.\nsolution: So.\n````\n"
    )
    setup = "```python\nseen = []; note = lambda x: seen.append(x) or 1\n```\n"
    assert build_text(setup + exercise + "{{ len(seen) }}").fragments[-2] == "0"


@pytest.fixture(scope="module")
def mark(build):
    mistakes = (
        "mistake: lambda x: x * x => Squared.\nmistake:\n  def double(x):\n    return x\n  => Same."
    )
    exercise = build("function", DOUBLE + mistakes)[1]
    return lambda code, **names: grading.grade(exercise, code, names)


@pytest.mark.parametrize("result", ["x + x", "np.float32(2 * x)", "x * 0.1 * 20", "x * two"])
def test_any_right_function_passes(mark, result):
    assert not mark(f"import numpy as np\ndef double(x): return {result}", two=2)["failure"]


def test_a_wrong_function_gets_its_failing_call_and_its_mistake(mark):
    assert mark("def double(x):\n    print(x)\n    return x**2") == {
        "passed": 1,
        "failure": {"call": "double(3)", "expected": "6", "actual": "9", "printed": "3\n"},
        "mistake": "Squared.",
    }
    assert mark("def double(x): return x")["mistake"] == "Same."
    assert mark("def double(x): return str(2 * x)")["mistake"] is None


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("def double(x):\n    y = x\n    return z", 3, "NameError"),
        ("def double(x)\n    return x", 1, "SyntaxError"),
        ("def double(x):", 1, "IndentationError"),
        ("def double(x):\n    raise SystemExit", 2, "SystemExit"),
        ("def double(x):\n    while True: print(x)", 2, "Stopped"),
        ("def twice(x): return 2 * x", None, "a function called double"),
    ],
)
def test_an_error_points_at_the_readers_line(mark, code, line, message):
    error = mark(code, double=lambda x: 2 * x)["failure"]["error"]
    assert error["line"] == line
    assert message in error["message"]


def test_answers_stay_out_of_the_search_index(tiny_book):
    solution = "hint: secret\nsolution:\n```python folded\n1\n```\n\nsecret 3.5"
    page = (
        "# Page\n\n````exercise number\nfindable\nanswer: 3.5\n"
        f"mistake: 1 => secret\n{solution}\n````"
        "\n\n```exercise guess\nWhich?\noption: A => secret\noption: B => secret\n```\n\nafterwards"
    )
    index = (tiny_book({"index.md": page}).build() / "search/search_index.json").read_text()
    assert "findable" in index
    assert "afterwards" in index
    assert "secret" not in index
    assert "3.5" not in index


def test_the_browsers_check_replays_the_names_that_the_reader_uses(build):
    _, exercise, built = build("function", DOUBLE)
    earlier = page_blocks(built)[: exercise["earlier"]]
    assert not grading.check(exercise, "def double(x): return x / rate", earlier)["failure"]
    assert grading.check(exercise, "def double(x", earlier)["failure"]["error"]["line"] == 1


def test_generated_inputs_catch_what_the_checks_miss_and_the_shortest_is_shown(build):
    fields = DOUBLE + "generate: rng.randint(-(10**size), 10**size)\n"
    exercise = build("function", fields + "mistake: lambda x: x + abs(x) => Sign.")[1]
    assert len(exercise["checks"]) > 100
    assert exercise == build("function", fields + "mistake: lambda x: x + abs(x) => Sign.")[1]
    marked = grading.grade(exercise, "def double(x): return abs(2 * x)", {})
    assert re.fullmatch(r"double\(-\d\)", marked["failure"]["call"])
    assert not grading.grade(exercise, "def double(x): return x + x", {})["failure"]
