"""Runs in a notebook's kernel before its first cell, to make it behave as a page does."""

import warnings
from typing import Any

from _builder import journal


def as_on_a_page(value: object) -> str | None:
    from _builder.outputs import output_html  # once the journal has begun, as it may import rlbook
    from _runtime.blocks import drawings

    return "".join(map(output_html, drawings(value))) or None


def load_ipython_extension(shell: Any) -> None:
    journal.begin()
    formatters = shell.display_formatter.formatters
    formatters["text/html"].for_type(object, as_on_a_page)
    formatters["image/svg+xml"].enabled = False  # the HTML holds the drawing already
    shell.events.register("pre_run_cell", lambda _: warnings.simplefilter("error"))
    shell.events.register("post_run_cell", lambda _: warnings.simplefilter("ignore"))
