"""The book in Firefox and in WebKit, which is Safari's engine.

A browser's first Python takes most of the time, so each test goes a long way with one.
"""

import gc
import re
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from selenium.webdriver.common.keys import Keys

from _runtime.lab import find
from tests.browser import engines

LAB = '[data-lab="loop.learning"]'
BLOCK = ".block[data-block]"
READY = ".lab-python [data-phase=ready]"

# The drivers' own: Marionette leaves sockets open, and Selenium calls what it has deprecated.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore:setting remote_server_addr:DeprecationWarning"
)


@pytest.fixture(params=["firefox", "webkit"])
def reader(request, node_modules, tmp_path):
    with getattr(engines, request.param)(tmp_path) as reader:
        yield reader
    gc.collect()  # while the filters above still hold


def slide_to(reader, epsilon):
    """Move a slider up a notch. The lab must then end as it does under this machine's Python."""
    reader.find(f"{LAB} [name=epsilon]").send_keys(Keys.ARROW_RIGHT)
    reader.find(f"{LAB}:not([data-phase=busy])")
    reader.press(f"{LAB} [data-do=skip]")
    *_, last = find("loop.learning").frames(epsilon=epsilon)
    assert last.main[-1] != list(find("loop.learning").frames())[-1].main[-1]
    reader.read(f"{LAB} .lab-stage", re.sub("<.*?>", "", last.main[-1]))


def run(reader, code, printed):
    if code:
        reader.press(f"{BLOCK} .editor-open")
        reader.write(BLOCK, code)
    reader.press(f"{BLOCK} .editor-buttons .primary")
    reader.read(f"{BLOCK} .block-output.live", printed)


def test_a_slider_and_an_edit_run_python_and_the_edit_outlasts_a_restart(reader, host):
    reader.visit(host.lesson)
    reader.find(READY)
    slide_to(reader, 0.25)
    run(reader, "import statistics; statistics.mean([40, 44])", "42")  # it is in rest.zip

    reader.visit(host.url)
    reader.back()
    reader.find(READY)
    epsilon = float(reader.ask(f"document.querySelector('{LAB} [name=epsilon]').value"))
    slide_to(reader, round(epsilon + 0.05, 2))

    reader.restart()
    reader.visit(host.lesson)
    reader.read(f"{BLOCK} .cm-content", "statistics.mean([40, 44])")
    run(reader, None, "42")


def test_a_republish_behind_a_ten_minute_cache_never_mixes_editions(reader, host):
    reader.visit(host.lesson)
    run(reader, "import rlbook; print('mine', rlbook.EDITION)", "mine first")

    host.publish("second")
    reader.visit("about:blank")
    reader.visit(host.lesson)  # from the browser's cache
    assert "the first edition" in reader.text("article")
    run(reader, None, "mine first")

    reader.driver.refresh()
    reader.read("article", "the second edition")
    run(reader, None, "mine second")
    assert reader.ask("document.documentElement.dataset.trouble") == ""


def workers(reader):
    """WebKit gives each worker a thread, and names it."""
    family = psutil.Process(reader.driver.service.process.pid).children(recursive=True)
    count = 0
    for process in family:
        for name in Path(f"/proc/{process.pid}").glob("task/*/comm"):
            with suppress(OSError):  # the thread has just ended
                count += name.read_text().strip().endswith("WebCore: Worker")
    return count


@pytest.mark.parametrize("reader", ["webkit"], indirect=True)
def test_a_page_that_is_left_keeps_no_worker(reader, host):
    reader.visit(host.lesson)
    reader.find(READY)
    reader.ask("void (window.isTheSamePage = true)")
    assert workers(reader) == 1
    reader.visit(host.url)
    reader.wait("the worker to end", lambda: workers(reader) == 0)
    reader.back()
    assert reader.ask("window.isTheSamePage")  # or leaving would have ended the worker anyway
    reader.wait("a new worker", lambda: workers(reader) == 1)
