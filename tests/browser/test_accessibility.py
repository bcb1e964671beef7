"""axe-core finds no WCAG 2.2 AA violation on any page, in either theme."""

import pytest
from playwright.sync_api import expect

VIEWS = pytest.mark.parametrize(("width", "theme"), [(1440, "light"), (360, "dark")])


@VIEWS
def test_every_page(open_whole, page_address, violations, width, theme):
    page = open_whole(page_address, width, theme)
    scheme = {"light": "default", "dark": "slate"}[theme]
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", scheme)
    assert not (found := violations(page)), "\n".join(found)


@VIEWS
def test_the_page_for_a_wrong_address(open_whole, base_url, violations, width, theme):
    assert violations(open_whole(base_url + "404.html", width, theme)) == []


@VIEWS
def test_search_results(open_whole, base_url, violations, width, theme):
    page = open_whole(base_url, width, theme)
    page.get_by_role("button", name="Search").click()
    page.get_by_label("Search the book").fill("discount")
    expect(page.locator(".search mark").first).to_be_visible()
    assert violations(page) == []


def test_the_contents_on_a_phone(open_whole, base_url, violations):
    page = open_whole(base_url + "lessons/q/", 360)
    page.get_by_role("button", name="Contents", exact=True).click()
    expect(page.get_by_role("navigation", name="Contents")).to_be_visible()
    assert violations(page) == []


def test_a_violation_would_be_reported(open_whole, base_url, violations):
    page = open_whole(base_url, 1440)
    page.locator("h1").evaluate("heading => heading.style.color = '#eee'")
    assert any(found.startswith("color-contrast") for found in violations(page))


def test_the_first_tab_stop_skips_to_the_text(open_whole, base_url):
    page = open_whole(base_url + "lessons/loop/", 1440)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to content")).to_be_in_viewport()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("main :focus")).to_have_count(1)
