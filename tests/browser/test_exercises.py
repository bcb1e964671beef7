"""Every exercise of the book, answered as a reader would; then each kind, more closely."""

import json
import re

import pytest
from playwright.sync_api import expect

from _builder.links import page_url
from tests.books import ROOT
from tests.browser.labs import SCRIPT, becomes

DOCS = ROOT / "docs"
PAGES = [  # test_projects.py does the stages of projects
    path.relative_to(DOCS).as_posix()
    for path in sorted(DOCS.rglob("*.md"))
    if not path.is_relative_to(DOCS / "_builder")
    and re.search(r"(?m)^ *```+exercise (?!stage)", path.read_text(encoding="utf-8"))
]
EXAMPLES = "reference/exercises/"
PATIENCE = 120_000  # milliseconds, for Python to load and replay a page


class Exercise:
    def __init__(self, element):
        self.element = element
        self.kind = element.get_attribute("data-kind")
        self.data = json.loads(element.locator("> script").text_content())
        self.status = element.locator("> [role=status]")
        self.editor = element.locator("> form .cm-content")

    def button(self, name):
        return self.element.locator("> form").get_by_role("button", name=name, exact=True)

    def check(self, verdict, feedback=""):
        self.button("Check").click()
        self.shows(verdict, feedback)

    def shows(self, verdict, feedback=""):
        becomes(self.element, "data-verdict", verdict)
        expect(self.status).to_be_visible()
        text = "html => Object.assign(document.createElement('p'), {innerHTML: html}).textContent"
        assert self.element.page.evaluate(text, feedback) in self.status.text_content()

    def pick(self, options, name="answer"):
        for index, box in enumerate(self.element.locator(f"> form [name={name}]").all()):
            if index in options or box.get_attribute("type") == "checkbox":
                box.set_checked(index in options)

    def order(self):
        rows = self.element.locator("[data-item]")
        return rows.evaluate_all("rows => rows.map(row => Number(row.dataset.item))")

    def sort(self, items):
        for place, item in enumerate(items):
            for _ in range(self.order().index(item) - place):
                self.element.locator(f"[data-item='{item}'] .up").click()

    def write(self, code):
        self.element.locator("> form").scroll_into_view_if_needed()
        self.editor.click()
        self.editor.press("ControlOrMeta+a")
        self.element.page.keyboard.insert_text(code)


def answer_number(exercise):
    box, answer = exercise.element.locator("> form input"), exercise.data["answer"]
    for mistake in exercise.data["mistakes"]:
        box.fill(str(mistake["value"]))
        exercise.check("wrong", mistake["feedback"])
    box.fill(str(3 * abs(answer["value"]) + answer["within"] + 17))
    exercise.check("wrong")
    box.fill(exercise.data["shown"].removeprefix("about "))  # as the worked solution has it
    exercise.check("right")


def answer_choice(exercise):
    for option, reply in enumerate(exercise.data["replies"]):
        if option not in exercise.data["right"]:
            exercise.pick([option])
            exercise.check("wrong", reply)
    exercise.pick(exercise.data["right"])
    exercise.check("right")


def answer_guess(exercise):
    for option, reply in enumerate(exercise.data["replies"]):
        exercise.pick([option])
        exercise.shows("note", reply)


def answer_order(exercise):
    exercise.check("wrong")
    right = exercise.data["right"]
    for mistake in exercise.data["mistakes"][:1]:  # it would hide any later one that also applies
        swapped = iter(mistake["order"])
        exercise.sort([next(swapped) if item in mistake["order"] else item for item in right])
        exercise.check("wrong", mistake["feedback"])
    exercise.sort(right)
    exercise.check("right")


def answer_label(exercise):
    right = exercise.data["right"]
    for item, label in enumerate(right):
        exercise.pick([label], f"item-{item}")
    unnamed = {"item": 0, "label": int(not right[0]), "feedback": "Look again"}
    for mistake in [unnamed, *exercise.data["mistakes"]]:
        exercise.pick([mistake["label"]], f"item-{mistake['item']}")
        exercise.check("wrong", mistake["feedback"])
        exercise.pick([right[mistake["item"]]], f"item-{mistake['item']}")
    exercise.check("right")


def answer_function(exercise):
    exercise.check("wrong")
    exercise.write(exercise.element.locator(".exercise-answer pre").text_content())
    exercise.check("right")


def exercises(page, kind=""):
    found = page.locator(f".exercise[data-kind={kind}]" if kind else ".exercise")
    return [Exercise(element) for element in found.all()]


@pytest.mark.parametrize("path", PAGES)
def test_every_exercise_tells_right_from_wrong(new_page, base_url, path):
    page = new_page(save_data=True, reduced_motion="reduce")
    page.goto(base_url + page_url(path))
    found = exercises(page)
    assert found
    for exercise in found:
        exercise.element.evaluate(f"async (element) => {SCRIPT}.reveal(element)")
        globals()[f"answer_{exercise.kind}"](exercise)


@pytest.mark.parametrize("path", sorted(DOCS.glob("lessons/*.md")), ids=lambda path: path.stem)
def test_a_lesson_has_three_exercises_besides_its_guesses(site, path):
    html = (site / "lessons" / path.stem / "index.html").read_text(encoding="utf-8")
    assert len(re.findall(r'class="exercise" id="exercise-', html)) >= 3


@pytest.fixture
def examples(new_page, base_url):
    def open_examples(**options):
        page = new_page(save_data=True, **options)
        page.goto(base_url + EXAMPLES)
        return page

    return open_examples


# The answer, its coarsest rounding, the unit; then what is right, wrong and not a number.
TYPED = [
    (
        (3.5, 0.1, ""),
        ["3,5", "7/2", " 3.50 ", "3 1/2", "3½", "350%", "+3.5", "= 3.5", "35e-1", "３.５", "3·5"],
        ["35", "3", "4", "3.49", "-3.5", "3,500,000"],
        ["", "three", "3.5.1", "3,5,1", "7/0", "7/2/1", "3 5", ".", "3²", "0x10", "<b>"],
    ),
    ((-0.1, 0.01, ""), ["−0.1", "– 0,1", "-.1", "-10%", "-10 %", "−1/10"], ["0.1", "-10"], ["--1"]),
    ((1000, 1, ""), ["1,000", "1 000", "1,000.0", "1.000,0", "1e3"], ["1", "999", "1.000"], []),
    ((1.125, 0.1, ""), ["1,125", "1.13", "1.1"], ["1125", "1", "1.2"], []),
    ((2 / 3, 0.01, ""), ["2/3", "0.67", "0.667", "0.666", "67%"], ["0.7", "0.66", "1", "67"], []),
    ((38.34, 0.1, "weeks"), ["38.3", "38.34 weeks"], ["38", "38.4", "38.35"], ["38 days"]),
    ((85, 0.1, "%"), ["85", "85%"], ["0.85"], []),
    ((0, 1e-10, ""), ["0", "-0", "0,0"], ["0.001"], []),
]


def test_numbers_read_as_people_mean_them(examples):
    page = examples()

    def mark(typed, value, step, unit="", within=0):
        answer = {"value": value, "step": step, "within": within}
        data = {"answer": answer, "mistakes": [], "unit": unit, "shown": str(value)}
        return page.evaluate(f"async (given) => {SCRIPT}.markNumber(...given)", [typed, data])

    for answer, *groups in TYPED:
        for verdict, texts in zip(["right", "wrong", "note"], groups, strict=True):
            got = {typed: mark(typed, *answer)["verdict"] for typed in texts}
            assert got == dict.fromkeys(texts, verdict), answer
    assert "sign" in mark("2", -2, 0.1)["html"]
    assert "%" in mark("85", 0.85, 0.01)["html"]
    assert "close" in mark("38", 38.34, 0.1)["html"]
    assert "close" not in mark("38", 39, 0.1)["html"]
    assert mark("40", 38.34, 0.1, within=2)["verdict"] == "right"


def test_an_unfinished_answer_is_not_marked_right(examples):
    page = examples()
    for kind in ("number", "choice", "label"):
        exercises(page, kind)[0].check("note")
    several = exercises(page, "choice")[0]
    several.pick(several.data["right"][:1])
    expect(several.status).to_be_empty()
    several.check("wrong", "more to tick")


def test_the_keyboard_is_enough(examples):
    page = examples(reduced_motion="reduce")
    number, ordering, labelling = (exercises(page, k)[0] for k in ("number", "order", "label"))
    number.element.get_by_label("Your answer").focus()
    page.keyboard.type("11/4\n")
    number.shows("right")

    last = ordering.order()[-1]
    mover = ordering.element.locator(f"[data-item='{last}']").get_by_label("Move up")
    mover.focus()
    for _ in range(5):
        page.keyboard.press("Enter")
    assert page.evaluate("document.getAnimations().length") == 0
    assert ordering.order()[0] == last
    expect(mover).to_be_focused()
    expect(ordering.status).to_contain_text("now 1 of 4")

    labelling.element.get_by_role("radio").first.focus()
    for label in labelling.data["right"]:
        for key in ["Space", *["ArrowRight"] * label, "Tab"]:
            page.keyboard.press(key)
    page.keyboard.press("Enter")
    labelling.shows("right")


def test_a_mouse_can_drag_an_item(examples):
    (ordering,) = exercises(examples(reduced_motion="reduce"), "order")
    first, *others = ordering.order()
    rows = ordering.element.locator("[data-item]")
    rows.first.drag_to(rows.last)
    assert ordering.order() == [*others, first]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_marked_exercises_suit_a_phone_and_pass_axe(examples, node_modules, scheme):
    page = examples(viewport={"width": 360, "height": 740}, has_touch=True, color_scheme=scheme)
    (ordering,) = exercises(page, "order")
    first = ordering.order()[0]
    ordering.element.get_by_label("Move down").first.tap()
    assert ordering.order()[1] == first
    for group in page.locator(".exercise fieldset").all():
        group.locator("label").last.tap()
    for exercise in exercises(page):
        if exercise.kind not in ("guess", "function"):
            exercise.button("Check").tap()
            expect(exercise.status).to_be_visible()
    exercises(page, "function")[0].write("x")
    for summary in page.locator(".exercise summary:visible").all():
        summary.tap()

    targets = page.locator(".exercise :is(button, label, summary):visible")
    sizes = targets.evaluate_all("all => all.map(each => [each.offsetWidth, each.offsetHeight])")
    assert min(map(min, sizes)) >= 44
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.add_script_tag(path=node_modules / "axe-core/axe.min.js")
    violations = page.evaluate("axe.run('.exercise')")["violations"]
    assert not [(each["id"], each["nodes"][0]["html"]) for each in violations]


def test_a_function_is_marked_stopped_and_kept(examples):
    page = examples()
    (exercise,) = exercises(page, "function")
    exercise.write("def total(rewards, discount):\n    return sum(rewards)")
    page.keyboard.press("Shift+Enter")
    exercise.shows("wrong", "That leaves out the discount.")
    expect(exercise.status.locator("dd")).to_have_text(["total([5, 4], 0)", "5", "9"])

    exercise.write("def total(rewards, discount):\n    while True: pass")
    exercise.check("note", "Checking")
    page.wait_for_timeout(1500)  # for the loop to be under way
    exercise.button("Stop").click()
    expect(exercise.status).to_have_text("Stopped.")

    exercise.write("def total(rewards, discount):\n    raise KeyboardInterrupt  # the alarm")
    exercise.check("wrong", "It ran out of time.")
    exercise.write("def total(rewards, discount):\n    raise ValueError('no time limit')")
    exercise.check("wrong", "It stopped before it gave an answer.")

    exercise.write("def total(rewards, discount):\n    print('<b>')\n    return q['run']")
    exercise.check("wrong", "KeyError")  # and not a NameError: the page's names are there
    expect(exercise.status).to_contain_text("Line 3return q['run']")
    expect(exercise.status).to_contain_text("<b>")

    page.reload()
    exercise.element.scroll_into_view_if_needed()
    expect(exercise.editor).to_contain_text("q['run']")
    exercise.button("Reset").click()
    expect(exercise.editor).not_to_contain_text("q[")


def test_exercises_read_without_javascript_and_on_paper(examples):
    page = examples(java_script_enabled=False)
    expect(page.locator(".exercise button:visible")).to_have_count(0)
    expect(page.locator(".exercise-starter")).to_be_visible()
    folds = page.locator(".exercise-help > details").all()
    assert folds
    for fold in folds:
        expect(fold.locator("> :last-child")).to_be_hidden()
        fold.locator("summary").click()
        expect(fold.locator("> :last-child")).to_be_visible()

    page = examples()
    page.emulate_media(media="print")
    expect(page.locator(".exercise button:visible")).to_have_count(0)
    seen = "all => all.map(each => each.checkVisibility())"
    parts = page.locator(".exercise-question, .exercise-starter, .exercise-help > details > *")
    assert set(parts.evaluate_all(seen)) == {True}
