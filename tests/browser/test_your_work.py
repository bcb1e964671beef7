"""What the book keeps in the browser: code, progress, and the file that carries them."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import SUB_PATH
from tests.browser.labs import BLOCK_STORAGE
from tests.browser.test_editor import Block
from tests.browser.test_exercises import Exercise

HOME = """# Home

<a class="button primary continue" hidden></a>

<!-- course -->

<!-- your work -->
"""
STARTER = "def best_action(table, state):\n    ..."
FUNCTION = """
```exercise function
Write it.

starter:
    def best_action(%s):
        ...
answer:
    def best_action(table, state):
        return max(table[state], key=table[state].get)
check: best_action({"tired": {"rest": 1, "study": 0}}, "tired")
hint: Compare them.
solution: Take the largest.
```
"""
BLOCK = "\n```python\na = 1\n```\n"
# As release 0.1.0 wrote them.
RELEASED = {
    f"rlbook-edits-1 {SUB_PATH}lessons/code/": (
        '[{"original":"a = 1","code":"a = 1\\n# my edit","place":"1 ","twinned":false}]'
    ),
    f"rlbook-exercise {SUB_PATH}lessons/code/ {STARTER}": f"{STARTER}\n# café <b>mine</b>",
}
FILL_STORAGE = """() => {
    for (let size = 2 ** 22, n = 0; size >= 1; ) {
        try { localStorage.setItem(n++, "x".repeat(size)) } catch { size /= 2 }
    }
}"""


def doubling(n):
    fields = f"answer: {2 * n}\nhint: Add.\nsolution: It is {2 * n}."
    return f"\n```exercise number\nWhat is twice {n}?\n\n{fields}\n```\n"


def lesson(*parts):
    return "---\nidea: One idea.\n---\n\n# A lesson\n" + "".join(parts)


@pytest.fixture(scope="module")
def editions(browser, tiny_book, tmp_path_factory):
    """A book, and inside it, under next/, a second one: its own later edition."""
    long = "\n## Far down\n" + "\nWords.\n" * 60
    book = tiny_book(
        {
            "index.md": HOME,
            "lessons/sums.md": lesson(doubling(1), doubling(2)),
            "lessons/code.md": lesson(BLOCK, FUNCTION % "table, state", long),
        }
    )
    folder = shutil.copytree(book.build(), tmp_path_factory.mktemp("editions") / "site")
    book.write("lessons/sums.md", lesson(doubling(3), doubling(2)))
    book.write("lessons/code.md", lesson(doubling(1), FUNCTION % "table, state=None"))
    shutil.copytree(book.build(), folder / "next")
    return folder


@pytest.fixture(scope="module")
def url(serve, editions):
    return serve(editions)


@pytest.fixture
def page(new_page):
    page = new_page(save_data=True, viewport={"width": 1440, "height": 900})
    page.context.route("**/assets/vendor/pyodide/**", lambda route: None)  # none of this needs it
    return page


def stored(page):
    return page.evaluate("({...localStorage})")


def store(page, url, values):
    page.goto(url)
    page.evaluate("values => { Object.assign(localStorage, values) }", values)
    page.reload()


def solve(page, index, answer):
    exercise = Exercise(page.locator("[data-kind=number]").nth(index))
    exercise.element.locator("input").fill(str(answer))
    exercise.check("right")
    return exercise


def function(page):
    exercise = Exercise(page.locator("[data-kind=function]"))
    exercise.element.scroll_into_view_if_needed()
    return exercise


def press(page, name):
    page.locator(".your-work").get_by_role("button", name=name, exact=True).click()


def export(page):
    with page.expect_download() as download:
        press(page, "Export")
    return download.value.path().read_bytes()


def import_(page, content, then):
    file = {"name": "<i>work.json", "mimeType": "application/json", "buffer": content}
    with page.expect_file_chooser() as chooser:
        press(page, "Import")
    chooser.value.set_files(file)
    expect(page.locator(".your-work-message")).to_contain_text(then)
    expect(page.locator(".your-work-message i")).to_have_count(0)


def file_of(*items, **changes):
    entries = [dict(zip(["kind", "page", "name", "text"], item, strict=True)) for item in items]
    return json.dumps({"format": "rlbook-work", "version": 1, "items": entries} | changes).encode()


def test_progress_shows_and_continue_leads_on(page, url):
    entry, onward = page.locator(".course li").first, page.locator(".page .continue")
    page.goto(url)
    expect(onward).to_be_hidden()
    page.goto(url + "lessons/sums/")
    solve(page, 0, 2)
    expect(page.locator(".contents [aria-current=page]")).to_contain_text("1 of 2 solved")
    page.goto(url)
    expect(entry).to_contain_text("1 of 2 solved")
    onward.click()
    expect(page.locator(".exercise-solved:visible")).to_have_count(1)
    solve(page, 1, 4)
    expect(page.get_by_label("I have finished this lesson")).to_be_checked()
    page.goto(url)
    expect(entry).to_contain_text("finished")
    expect(onward).to_have_text("Continue: 2. Code")

    onward.click()
    page.locator("#far-down").evaluate("heading => heading.scrollIntoView()")
    page.wait_for_function("Object.values(localStorage).join().includes('far-down')")
    page.goto(url)
    onward.click()
    expect(page.locator("#far-down")).to_be_in_viewport()
    page.get_by_label("I have finished this lesson").check()
    page.goto(url)
    expect(page.locator(".course [data-finished]")).to_have_count(2)
    expect(onward).to_be_hidden()


def test_what_the_first_release_stored_opens_whole(page, url):
    store(page, url + "lessons/code/", RELEASED)
    expect(Block(page, 0).code.locator(".cm-line")).to_have_text(["a = 1", "# my edit"])
    lines = function(page).editor.locator(".cm-line")
    expect(lines).to_have_text([*STARTER.split("\n"), "# café <b>mine</b>"])
    assert stored(page).items() >= RELEASED.items()


def test_work_follows_its_exercise_into_a_later_edition(page, url):
    gone = {f"rlbook-exercise {SUB_PATH}lessons/code/ def gone(): ...": "def gone(): <b>1</b>"}
    store(page, url + "lessons/sums/", RELEASED | gone)
    solve(page, 0, 2)
    page.goto(url)
    work = export(page)
    page.goto(url + "next/")
    import_(page, work, then="Imported 1 solved exercise, 2 exercises with your code")
    page.goto(url + "next/lessons/sums/")
    expect(page.locator(".contents [data-lesson] .progress")).to_have_text(["", "1 of 2 solved"])
    expect(page.locator(".exercise-solved:visible")).to_have_count(0)
    page.goto(url + "next/lessons/code/")
    expect(page.locator(".exercise-solved:visible")).to_have_count(1)
    expect(page.locator(".stray-edit pre", has_text="gone")).to_have_text("def gone(): <b>1</b>")
    expect(function(page).editor).to_contain_text("# café")
    function(page).button("Reset").click()
    page.reload()
    expect(function(page).editor).to_contain_text("state=None")


@pytest.mark.parametrize("hears", [True, False], ids=["awake", "frozen"])
def test_an_older_tab_overwrites_nothing(page, url, hears):
    newer = page.context.new_page()
    if not hears:
        page.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    editors = []
    for tab in page, newer:
        tab.goto(url + "lessons/code/")
        editors.append([Block(tab, 0).open().code, function(tab).editor])
        expect(editors[-1][1]).to_be_visible()
    for old, new in zip(*editors, strict=True):
        new.press_sequentially("#newer")
        if hears:
            expect(old).to_contain_text("#newer")
        old.press("x")
        expect(old).to_contain_text("#newer")
    expect(page.get_by_text("perhaps in another tab")).to_have_count(2)
    newer.reload()
    expect(Block(newer, 0).code).to_contain_text("#newer")
    expect(function(newer).editor).to_contain_text("#newer")


def test_export_clear_and_import_touch_one_book_only(page, url):
    inner = {key.replace(SUB_PATH, SUB_PATH + "next/"): "[]" for key in RELEASED}
    others = {"rlbook-solved-1 /some/else/ abc": "true", "rlbook-dark": "true", "theirs": "1"}
    store(page, url, RELEASED | inner | others)
    work = export(page)
    assert len(json.loads(work)["items"]) == len(RELEASED)
    press(page, "Clear")
    page.keyboard.press("Enter")  # the safe answer has the focus
    assert stored(page) == RELEASED | inner | others
    for step, left in [("Clear", RELEASED), ("Clear it all", {}), ("Undo", RELEASED)] * 2:
        press(page, step)
        assert stored(page) == left | inner | others
    press(page, "Clear")
    press(page, "Clear it all")
    import_(page, work, then="Imported")
    assert stored(page) == RELEASED | inner | others

    page.goto(url + "next/")
    press(page, "Clear")
    press(page, "Clear it all")
    assert stored(page) == RELEASED | others


def test_an_import_asks_before_it_replaces_code(page, url):
    store(page, url, RELEASED)
    work = file_of(("exercise", "lessons/code/", STARTER, "theirs"), ("solved-1", "", "a", "true"))
    import_(page, work, then="differ in 1 exercise with your code")
    press(page, "Use the file's")
    assert "theirs" in stored(page).values()
    press(page, "Undo")
    assert stored(page) == RELEASED
    import_(page, work, then="differ in")
    press(page, "Keep this browser's")
    assert stored(page) == RELEASED | {f"rlbook-solved-1 {SUB_PATH} a": "true"}


def test_a_bad_file_changes_nothing(page, url):
    store(page, url, RELEASED)
    good = ("solved-1", "", "a", "true")
    for content, message in [
        (b"", "not a whole file made by Export"),
        (file_of(good, version=2), "a newer edition of the book made it"),
        (b"\xff\xfe\x00", "not a whole file made by Export"),
        (file_of(good, items=None), "it is damaged"),
        (file_of(good)[:-9], "not a whole file made by Export"),
        (file_of(good, ("edits-1", "", "", "[1]")), "item 2 in it is damaged"),
        (file_of(("place-1", "", "", '{"at": 1e300, "section": ""}')), "item 1 in it is damaged"),
        (b'{"cells": []}', "not a whole file made by Export"),
        (file_of(("dark", "", "", "true")), "item 1 in it is damaged"),
        (file_of(("solved-1", "next/", "a", "true")), "no work from this book"),
    ]:
        import_(page, content, then=message)
        assert stored(page) == RELEASED


def test_full_storage_is_said_and_an_import_is_all_or_nothing(page, url):
    store(page, url, {"room": "x" * 100})
    page.evaluate(FILL_STORAGE)
    page.goto(url + "lessons/sums/")
    expect(solve(page, 0, 2).status).to_contain_text("storage is full")
    page.goto(url)
    page.evaluate("localStorage.removeItem('room')")
    before = page.evaluate("Object.keys(localStorage).sort()")
    work = file_of(("solved-1", "", "a", "true"), ("exercise", "", "f", "x" * 500))
    import_(page, work, then="storage is full. Nothing was changed")
    assert page.evaluate("Object.keys(localStorage).sort()") == before


def test_blocked_storage_is_said_and_the_book_still_works(page, url):
    page.add_init_script(BLOCK_STORAGE)
    page.goto(url)
    expect(page.locator(".your-work")).to_contain_text("blocking storage")
    page.goto(url + "lessons/sums/")
    expect(solve(page, 0, 2).status).to_contain_text("blocking storage")
    page.goto(url + "lessons/code/")
    for editor in Block(page, 0).open().code, function(page).editor:
        editor.press_sequentially("#mine")
        expect(editor).to_contain_text("#mine")
    expect(page.get_by_text("blocking storage")).to_have_count(2)


@pytest.mark.parametrize(("width", "theme"), [(1440, "light"), (360, "dark")])
def test_progress_is_accessible(new_page, url, violations, width, theme):
    page = new_page(save_data=True, viewport={"width": width, "height": 740}, color_scheme=theme)
    page.goto(url + "lessons/sums/")
    solve(page, 0, 2)
    page.get_by_label("I have finished this lesson").check()
    page.evaluate("scrollTo(0, 0)")  # or a button may be half under the masthead
    assert violations(page) == []
    page.goto(url)
    press(page, "Clear")
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
