"""A lab keeps what the reader made, and speaks where they are looking."""

import pytest
from playwright.sync_api import expect

from _runtime.lab import find, link
from labs.your_own_world import LAKE
from tests.browser.labs import BLOCK_STORAGE, PATIENCE, LabPage, lesson_of

SANDBOX, SOLVER = "q.sandbox", "your_own_world.solver"
MEADOW = find(SANDBOX).settings["map"].default
MINE = "state,action,next,probability,reward\nmine,go,mine,1,4\n"
PHONE = {"width": 360, "height": 740}


def versions(lab):
    return lab.element.get_by_label("Your own versions")


def test_a_painted_map_survives_back_a_reload_and_an_experiment(page, base_url):
    lab = LabPage(page, base_url, SANDBOX)
    lab.press("Row 2, column 4, open")
    once = lab.field("map").input_value()
    lab.press("Row 2, column 5, open")
    twice = lab.field("map").input_value()
    assert len({MEADOW, once, twice}) == 3
    lab.set(slip=0.2)
    for button, text, slip in [("Back", twice, "0"), ("Back", once, "0"), ("Step", twice, "0")]:
        lab.press(button)
        expect(lab.field("map")).to_have_value(text)
        expect(lab.field("slip")).to_have_value(slip)
        expect(lab.button("Row 2, column 5, open")).to_have_count(int(text == once))

    page.reload()
    lab.settle()
    expect(lab.field("map")).to_have_value(twice)
    expect(lab.button("Row 2, column 5, open")).to_have_count(0)

    page.get_by_role("link", name="Make the grass slippery").click()
    expect(lab.field("map")).to_have_value(MEADOW)
    lab.settle()
    expect(lab.button("Undo")).to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(lab.button("Undo")).to_be_focused()
    page.keyboard.press("Enter")
    lab.settle()
    expect(lab.field("map")).to_have_value(twice)
    expect(lab.field("slip")).to_have_value("0")

    page.get_by_role("link", name="Make the grass slippery").click()
    expect(lab.field("slip")).to_have_value("0.4")
    lab.settle()
    picture = lab.element.locator(".lab-main")
    top = picture.bounding_box()["y"]
    lab.press("Row 2, column 3, open")  # a second map, which leaves the first alone
    assert picture.bounding_box()["y"] == pytest.approx(top, abs=1), "as the notice above it goes"
    versions(lab).select_option(index=1)
    expect(lab.field("map")).to_have_value(twice)


def test_a_typed_world_survives_and_no_stale_answer_is_shown(new_page, base_url):
    page = new_page(viewport=PHONE)
    lab = LabPage(page, base_url, SOLVER)
    error = lab.element.locator(".lab-error")
    download = lab.element.locator("a[download]")
    lab.set(text=MINE)
    lab.press("Try a map")
    expect(lab.field("text")).to_have_value(LAKE)
    expect(lab.button("Undo")).to_be_in_viewport()
    page.reload()
    lab.settle()
    expect(lab.field("text")).to_have_value(MINE)
    assert lab.readout["value of the start"] == "40"

    picker = lab.element.get_by_label("Or open a file")
    refused = {"name": "<b>.csv", "mimeType": "text/csv", "buffer": b"." * 500_000}
    for control, spoil in [
        (lab.field("text"), lambda box: box.fill("")),
        (lab.field("text"), lambda box: box.fill(MINE + "mine,stay,mine,lots,1")),
        (lab.field("seed"), lambda box: box.fill("-1")),
        (picker, lambda box: box.set_input_files(refused)),
    ]:
        control.scroll_into_view_if_needed()
        spoil(control)
        expect(error).to_be_in_viewport(ratio=0.99, timeout=PATIENCE)
        expect(control).to_be_in_viewport()
        box = control.bounding_box()
        assert 0 <= error.bounding_box()["y"] - box["y"] - box["height"] < 100
        assert (lab.readout, download.count()) == ({}, 0)
        assert "Solved" not in lab.status
        expect(lab.button("Step")).to_be_disabled()
        lab.press("Undo")
        assert (lab.readout["value of the start"], lab.error) == ("40", "")
        expect(download).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    lab.press("Default settings")
    page.reload()
    expect(lab.field("text")).to_have_value(find(SOLVER).settings["text"].default)
    expect(versions(lab)).to_be_visible()


@pytest.fixture
def no_python(new_page):
    """A page whose Python never starts: keeping work does not wait for it."""
    page = new_page(save_data=True)
    page.context.route("**/assets/vendor/pyodide/**", lambda route: None)
    return page


def test_an_older_tab_adds_a_version_and_overwrites_none(no_python, base_url):
    def opened():
        page = no_python.context.new_page()
        page.goto(base_url + lesson_of(SOLVER))
        expect(page.locator(".lab[data-phase]")).to_be_attached()
        return page.locator(".lab textarea")

    opened().fill("S.G")
    older, newer = opened(), opened()
    for box, key in [(newer, "H"), (older, "#")]:
        box.press("ControlOrMeta+End")
        box.press(key)
    box = opened()
    expect(box).to_have_value("S.G#")
    box.page.get_by_label("Your own versions").select_option(index=1)
    expect(box).to_have_value("S.GH")


def test_without_storage_a_world_lasts_as_long_as_the_page(no_python, base_url, violations):
    no_python.add_init_script(BLOCK_STORAGE)
    lab = LabPage(no_python, base_url, SOLVER)
    lab.field("text").fill(MINE)
    expect(lab.element.get_by_text("blocking storage")).to_be_in_viewport()
    lab.button("Try a map").click()
    lab.field("text").fill("")
    expect(lab.element.locator(".lab-error")).to_contain_text("is empty")
    no_python.evaluate("scrollTo(0, 0)")  # or a button may be half under the masthead
    assert violations(no_python) == []
    versions(lab).select_option(index=1)
    expect(lab.field("text")).to_have_value(MINE)


def test_an_experiment_link_works_every_time(no_python, base_url):
    page = no_python
    lab = LabPage(page, base_url, SANDBOX)
    for slip in [None, "0.1", None]:
        page.get_by_role("link", name="Make the grass slippery").click()
        expect(lab.element).to_be_focused()
        expect(lab.element.locator(".lab-title")).to_be_in_viewport()
        expect(lab.field("slip")).to_have_value("0.4")
        if slip:
            lab.field("slip").fill(slip)


def test_a_link_that_the_first_release_copied_opens_whole(no_python, base_url):
    copied = (
        "lessons/q/#lab=q.sandbox&v=1&learning_rate=0.5&discount=0.95&epsilon=0.1&slip=0.15"
        "&seed=0&map=S..H%0A.%23.F%0A"
    )
    no_python.goto(base_url + copied)
    lab = no_python.locator(f'[data-lab="{SANDBOX}"]')
    expect(lab.locator("[name=map]")).to_have_value("S..H\n.#.F\n")
    expect(lab.locator("[name=slip]")).to_have_value("0.15")
    expect(lab).not_to_contain_text("Left out")


@pytest.mark.parametrize("opened_at", ["", link(SANDBOX)])
def test_back_returns_to_the_same_part_of_a_lesson(no_python, base_url, opened_at):
    page = no_python
    page.goto(base_url + lesson_of(SANDBOX) + opened_at)
    third = page.get_by_role("tab", name="Step 3")
    third.click()
    page.locator("a.wordmark").dispatch_event("click")  # click() would scroll first
    expect(page.locator(".hero")).to_be_visible()
    page.go_back()
    expect(page.locator(f'[data-lab="{SANDBOX}"][data-phase]')).to_be_attached()
    expect(third).to_have_attribute("aria-selected", "true")
    expect(third).to_be_in_viewport()
