"""Editing and running a block, as a reader would."""

import pytest
from playwright.sync_api import expect

PATIENCE = 120_000  # milliseconds: Python starts slowly on a busy machine
PAGE = """# Editing

```python
import rlbook as rl
exam = rl.worlds.exam()
grades = [3]
```

```python
grades.append(4)
print("so far:", grades)
```

```python
rl.solve(exam, discount=0.9).q
```

```python folded
rl.draw.lines({"rising": [1, 2, 4]})
```

Figure: It rises.

```pycon
>>> 1 + 1
2
>>> int("x")
Traceback (most recent call last):
ValueError: invalid literal for int() with base 10: 'x'
>>> "after"
'after'
```

```source rlbook.updates.nudge
```

```python
from rlbook.updates import nudge
one_step = rl.World.from_map("SG")
learned = rl.q_learning(one_step, 1, episodes=9, learning_rate=0.5)
nudge(2, 5, 0.5), bool(learned.q[(0, 0), "right"] > 0.5)
```

```python
import gymnasium
from autograd import grad
pole = gymnasium.make("CartPole-v1")
pole.reset(seed=0)
pole.step(1)[1], float(grad(lambda x: x**2)(3.0)), gymnasium.make_vec("CartPole-v1", 2).num_envs
```

```python
print(rl.World.from_csv("coin.csv").states[0])
```
"""
COIN = "state,action,next,probability,reward\nheads,toss,heads,1,1\n"
SETUP, TEXT, TABLE, CHART, PROMPT, SOURCE, USE, DEEP, DATA = range(9)


@pytest.fixture(scope="module")
def url(serve_warm, tiny_book):
    return serve_warm(tiny_book({"index.md": PAGE, "coin.csv": COIN}).build())


class Block:
    def __init__(self, page, index):
        self.page = page
        self.element = page.locator(".block").nth(index)
        self.code = self.element.get_by_role("textbox")
        self.output = self.element.locator(".block-output")
        self.error = self.element.get_by_role("alert")

    def button(self, name):
        return self.element.get_by_role("button", name=name, exact=True)

    def open(self):
        if self.element.locator("summary").count():
            self.element.locator("summary").click()
        self.button("Edit and run").click()
        expect(self.code).to_be_focused(timeout=PATIENCE)
        return self

    def select_all(self):
        self.code.focus()  # the editor takes a moment to notice, and then restores its selection
        expect(self.element.locator(".cm-focused")).to_be_visible()
        self.page.keyboard.press("ControlOrMeta+a")

    def write(self, code):
        self.select_all()
        self.page.keyboard.insert_text(code)
        return self

    def run(self, code=None):
        if code is not None:
            self.write(code)
        self.button("Run").click()
        expect(self.element).not_to_have_attribute("data-phase", "running", timeout=PATIENCE)
        return self.output.inner_text().strip()


def test_nothing_heavy_loads_until_a_block_is_opened(page, url):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(url, wait_until="networkidle")
    expect(page.get_by_role("button", name="Edit and run")).to_have_count(8)  # one is folded
    assert not [each for each in requested if "codemirror" in each or "pyodide" in each]


def test_a_run_replays_the_blocks_above_and_reset_restores_the_book(page, url):
    page.goto(url)
    block = Block(page, TEXT).open()
    assert block.run() == "so far: [3, 4]"
    assert block.run("print('<b>', grades, len(exam.states) > 1)") == "<b> [3] True"
    block.button("Reset").click()
    expect(block.code).to_contain_text("grades.append(4)")
    expect(block.output).to_have_text("so far: [3, 4]")
    block.code.press("ControlOrMeta+z")
    expect(block.code).to_contain_text("len(exam.states)")


def test_tables_diagrams_and_charts_are_drawn(page, url):
    page.goto(url)
    block = Block(page, CHART).open()
    block.run(
        "from rlbook.draw import Diagram\n"
        'dot = Diagram(\'<svg viewBox="0 0 9 9" width="9"><circle r="4"/></svg>\')\n'
        "rl.solve(exam, discount=0.9).q, dot, rl.draw.lines({'falling': [4, 2, 1]})"
    )
    expect(block.output.get_by_role("table")).to_contain_text("tired")
    expect(block.output.locator(".output-diagram circle")).to_have_count(1)
    expect(block.output.locator(".output-chart .chart")).to_be_visible()
    expect(block.output.locator(".output-chart")).to_contain_text("falling")


def test_a_doctest_runs_as_at_the_prompt(page, url):
    page.goto(url)
    assert Block(page, PROMPT).open().run().splitlines() == [
        "2",
        "ValueError: invalid literal for int() with base 10: 'x'",
        "'after'",
    ]


def test_data_files_are_at_hand(page, url):
    page.goto(url)
    assert Block(page, DATA).open().run() == "heads"


def test_an_error_in_the_library_shows_the_readers_own_line(page, url):
    page.goto(url)
    block = Block(page, TABLE).open()
    assert block.run("print('before')\n\nrl.solve(exam, discount=7)\nprint('after')") == "before"
    expect(block.error).to_contain_text("Line 3 rl.solve(exam, discount=7)")
    expect(block.error).to_contain_text("ValueError: discount")
    expect(block.element.locator(".cm-blamed")).to_have_text("rl.solve(exam, discount=7)")


def test_stop_ends_a_loop_in_c_and_keeps_what_it_printed(page, url):
    page.goto(url)
    block = Block(page, TEXT).open().write("import itertools\nprint('off')\nsum(itertools.count())")
    block.button("Run").click()
    expect(block.output).to_have_text("off", timeout=PATIENCE)
    block.button("Stop").click()
    expect(block.element).to_contain_text("Stopped.")
    expect(block.output).to_have_text("off")
    assert block.run("6 * 7") == "42"


def test_a_flood_is_cut_off(page, url):
    page.goto(url)
    block = Block(page, TEXT).open()
    assert len(block.run("while True: print('more')").splitlines()) == 2000
    expect(block.error).to_contain_text("a run may print 2,000 lines")


def test_a_run_cannot_spoil_the_next(page, url):
    page.goto(url)
    block = Block(page, TABLE).open()
    built = block.output.inner_text().strip()
    block.run("import builtins, numpy\nrl.solve = numpy.zeros = builtins.sorted = None")
    block.button("Reset").click()
    assert block.run() == built


def test_edits_to_earlier_blocks_are_used_only_on_request(page, url):
    page.goto(url)
    Block(page, SETUP).open().write("grades = [9]")
    block = Block(page, TEXT).open()
    assert block.run() == "so far: [3, 4]"
    block.element.get_by_label("Use my edits above").check()
    assert block.run() == "so far: [9, 4]"


def test_the_keyboard_runs_indents_and_is_never_trapped(page, url):
    page.goto(url)
    block = Block(page, TEXT).open()
    page.keyboard.press("Tab")
    expect(block.button("Run")).to_be_focused()
    block.select_all()
    for key in ["Delete", *"if 1:", "Enter", "Shift+Tab", "Tab", *"print(5)", "Shift+Enter"]:
        page.keyboard.press(key)
    expect(block.output).to_have_text("5", timeout=PATIENCE)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(block.button("Run")).to_be_focused()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_an_open_editor_suits_a_phone_and_passes_axe(new_page, url, node_modules, theme):
    page = new_page(viewport={"width": 360, "height": 700}, has_touch=True, color_scheme=theme)
    page.goto(url)
    block = Block(page, TEXT)
    block.button("Edit and run").tap()
    block.write(f"state = '{'long ' * 30}'  # a comment\nprint(state)\nstate.missing")
    block.button("Run").tap()
    expect(block.error).to_contain_text("AttributeError", timeout=PATIENCE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    boxes = [button.bounding_box() for button in block.element.get_by_role("button").all()]
    assert min(box[side] for box in boxes for side in ("width", "height")) >= 44
    page.add_script_tag(path=node_modules / "axe-core/axe.min.js")
    found = page.evaluate("axe.run('.block')")["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []


def test_edits_survive_reloads_and_changes_to_the_page(page, serve, tiny_book):
    def page_of(*codes):
        return "# Edits\n" + "".join(f"\n```python\n{code}\n```\n" for code in codes)

    kept, changed, removed, twin = "a = 1", "total = sum(range(10))", "gone = 0", "print(a)"
    book = tiny_book({"index.md": page_of(kept, twin, changed, twin, removed, twin)})
    url = serve(book.build())
    page.goto(url)
    for index, edit in {0: "a = 2", 2: "total = 3", 4: "gone = 4", 5: "print(5)"}.items():
        Block(page, index).open().write(edit)
    page.reload()
    editors = page.locator(".block").get_by_role("textbox")
    expect(editors).to_have_text(["a = 2", "total = 3", "gone = 4", "print(5)"])

    book.write("index.md", page_of("new = 1", kept, twin, "total = sum(range(20))", twin))
    book.build()
    page.goto(f"{url}index.html")
    expect(editors).to_have_text(["a = 2"])
    expect(Block(page, 1).code).to_be_visible()
    expect(page.locator(".stray-edit pre")).to_have_count(3)
    stray = page.locator(".stray-edit", has_text="total = 3")
    stray.locator("summary").click()
    stray.get_by_role("button", name="Use my version").click()
    expect(Block(page, 3).code).to_have_text("total = 3")
    page.reload()
    expect(editors).to_have_text(["a = 2", "total = 3"])
    assert set(page.locator(".stray-edit pre").all_text_contents()) == {"gone = 4", "print(5)"}


def test_an_edit_stored_in_format_1_finds_its_twin_among_expressions(page, serve, tiny_book):
    twin = "```python\nprint(a)\n```\n\n{{ len(a) }}\n\n"
    page.goto(serve(tiny_book({"index.md": f"```python\na = []\n```\n\n{twin * 2}"}).build()))
    edit = {"original": "print(a)", "code": "print(5)", "place": "2 a = []", "twinned": True}
    key = f"rlbook-edits-1 {page.evaluate('location.pathname')}"
    page.evaluate("([key, edit]) => localStorage[key] = JSON.stringify([edit])", [key, edit])
    page.reload()
    expect(Block(page, 2).code).to_have_text("print(5)")


def test_an_edit_to_library_code_is_tried_by_the_next_block_and_by_the_library(page, url):
    page.goto(url)
    source = Block(page, SOURCE).open()
    source.run()
    expect(source.output).to_have_text("(3.5, True)")
    source.run("def nudge(old, target, rate):\n    return old")
    expect(source.output).to_have_text("(2, False)")
    source.run("def nudge(old, target, rate):\n    return old / 0")
    expect(source.error).to_contain_text("Line 2 return old / 0")
    source.run("def renamed(): pass")
    expect(source.error).to_contain_text("calls nudge, so keep that name")

    source.write("def nudge(old, target, rate):\n    return target")
    use = Block(page, USE).open()
    use.run()
    expect(use.output).to_have_text("(3.5, True)")
    use.element.get_by_label("Use my edits above").check()
    use.run()
    expect(use.output).to_have_text("(5, True)")


def test_gymnasium_and_autograd_need_no_more_than_the_first_download(page, url):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto(url)
    deep = Block(page, DEEP).open()
    deep.run()
    expect(deep.output).to_have_text("(1.0, 6.0, 2)")
    assert not [each for each in asked if "rest.zip" in each]
