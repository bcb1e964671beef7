"""Admonitions, folded details, tabs and footnotes, as a reader meets them."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_editor import Block

LESSON = """---
terms: [{plain: discount}]
---
# Asides

!!! note "Worth {{ 1 + 1 }}, or $x^2$"
    A claim.[^why]

    ```python
    rate = 0.5
    ```

    /// margin
    A note in a note.
    ///

??? warning "Folded, with $\\gamma$"
    The rate is {{ rate }}.

    ```python
    import rlbook as rl
    rl.draw.lines({"rising": [1, 2]})
    ```

    Figure: It rises.

=== "First"
    ```python
    print(2 * rate)
    ```

=== "Second"
    The [[discount]] is ${{ rate }}$.

```python exec="on" source="tabbed-right" title="sum.py" linenums="1" hl_lines="2"
total = 6 * 7
print(f"It is **{total}**.")
```

```sh exec="on" source="above" result="ansi"
printf '\\033[31mred\\033[0m plain'
```

```exercise number
=== "Words"
    Twice {{ rate }}?

=== "Maths"
    $2 r$?

answer: 2 * rate
hint: Double it.
solution: It is 1.
```

[^why]: Because $r = {{ rate }}$, by the [[discount]].

    ```python
    print(3 * rate)
    ```
"""


@pytest.fixture(scope="module")
def url(browser, serve, tiny_book):
    return serve(tiny_book({"lessons/asides.md": LESSON}).build()) + "lessons/asides/"


def test_the_keyboard_works_folds_tabs_and_footnotes(new_page, url):
    page = new_page(save_data=True, java_script_enabled=False)
    page.goto(url)
    expect(page.locator(".admonition-title math")).to_be_visible()
    expect(page.locator(".admonition-title")).to_contain_text("Worth 2")
    expect(page.get_by_text("The rate is 0.5.")).to_be_hidden()
    page.locator(".folded-note > summary").press("Enter")
    expect(page.get_by_text("The rate is 0.5.")).to_be_visible()
    expect(page.locator(".folded-note .chart-narrow svg")).to_have_count(1)

    page.get_by_label("Words").press("ArrowRight")
    expect(page.get_by_text("Twice 0.5?")).to_be_hidden()
    expect(page.get_by_label("First")).to_be_checked()  # each set of tabs is its own
    expect(page.locator("dfn")).to_be_hidden()
    page.get_by_label("First").press("ArrowRight")
    expect(page.locator("dfn")).to_be_visible()

    page.locator(".footnote-ref").press("Enter")
    expect(page.locator(".footnote li:target .output-text")).to_have_text("1.5")


def test_a_link_opens_the_tab_that_it_leads_to(new_page, url):
    page = new_page(save_data=True)
    page.goto(url)
    page.locator(".footnote .term-link").click()
    expect(page.locator("dfn")).to_be_visible()


def test_a_block_in_a_tab_runs_after_one_in_an_admonition(page, url):
    page.goto(url)
    assert Block(page, 2).open().run("4 * rate") == "2.0"


def test_on_paper_everything_is_shown(new_page, url):
    page = new_page(save_data=True)
    page.goto(url)
    page.emulate_media(media="print")
    for selector in ("dfn", ".folded-note figcaption", ".tabbed-content .filename"):
        assert page.locator(selector).evaluate("each => each.checkVisibility()"), selector


@pytest.mark.parametrize(("width", "theme"), [(360, "dark"), (1440, "light")])
def test_they_fit_the_screen_and_pass_axe(open_whole, url, node_modules, width, theme):
    page = open_whole(url, width, theme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for control in page.locator(".tabbed-set > label, .folded-note > summary").all():
        assert control.bounding_box()["height"] > 43.9
    expect(page.locator(".-Color-Red")).to_have_text("red")
    page.add_script_tag(path=node_modules / "axe-core/axe.min.js")
    found = page.evaluate("axe.run('article')")["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
