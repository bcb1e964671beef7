"""markdown-exec's own fences, such as `python exec="on"`, whose output is part of the page."""

import os
import shlex
from contextlib import chdir
from dataclasses import replace
from typing import Any

import markdown_exec

from _builder import links, prose
from _builder.executing import Console, at_line
from _builder.extension import WITH_HEADINGS
from _builder.highlight import with_roles
from _builder.page import Page
from _builder.runner import PAGE_SESSION
from _runtime.fences import Fence, Prose, split

STYLING = ("title", "linenums", "hl_lines", "icons")  # markdown-exec passes these on
HIDDEN_LINE = ">>> # markdown-exec: hide"


def header(fence: Fence) -> tuple[str, dict[str, str]]:
    """The language and the options, which may stand in braces."""
    language, *words = shlex.split(" ".join([fence.language, *fence.options]).strip("{}"))
    return language.lstrip("."), {
        name: value for name, _, value in (w.partition("=") for w in words)
    }


def render(fence: Fence, page: Page) -> str:
    language, given = header(fence)
    if language == "pyodide":
        page.fail(
            fence.line, "a pyodide fence loads from third parties; any python block can be run"
        )
    if language not in markdown_exec.formatters:
        page.fail(fence.line, f"markdown-exec runs {', '.join(markdown_exec.formatters)}")
    options: dict[str, Any] = {}
    markdown = page.converter(lambda text: printed(text, fence.line, page), toc=True)
    if not markdown_exec.validator(language, given, options, {}, markdown):  # exec="off"
        return page.converter().convert(markdown_exec.code_block(language, fence.body, **given))
    if unknown := options["extra"].keys() - STYLING:
        page.fail(fence.line, f"markdown-exec has no option {min(unknown)}")
    session, in_contents = options["session"], options["update_toc"]
    options |= {"md": markdown, "session": session and page.session(session), "update_toc": False}
    code = fence.body
    if language in ("py", "python"):
        options["transform_source"] = lambda code: (at_line(code, fence.line + 1), code)
    elif language == "pycon" and not options["interactive"]:
        lines = [""] * fence.line + code.split("\n")  # to keep the page's line numbers
        code = "\n".join(each if each[:4] in (">>> ", "... ") else HIDDEN_LINE for each in lines)

    def work() -> tuple[str, list[links.Link]]:
        os.environ["MKDOCS_CONFIG_DIR"] = str(page.root)
        outer, page.links = page.links, []
        with chdir(page.root):
            html = Console().format(language, code, **options)
        found, page.links = page.links, outer
        return html, found

    key = fence.language, fence.options, fence.body, page.book.extensions
    if session == PAGE_SESSION and language.startswith("py"):
        prompts = (line[4:] for line in fence.body.split("\n") if line[:4] in (">>> ", "... "))
        python = "\n".join(prompts) if language == "pycon" else fence.body
        html, found = page.block({"code": python, "line": fence.line, "hidden": True}, work, key)
    else:
        html, found = page.computed(key, fence.line, work)
    page.links += [replace(link, line=fence.line) for link in found]
    html = page.figure(links.as_urls(with_roles(html), page.path), fence.caption)
    return html and WITH_HEADINGS * in_contents + html


def printed(text: str, line: int, page: Page) -> str:
    """Markdown that code has printed: its maths is set, and only markdown-exec's fences run."""
    lines = text.split("\n")
    for piece in reversed([*split(text, 0)]):
        if isinstance(piece, Prose):
            end = piece.line + piece.text.count("\n") + 1
            lines[piece.line : end] = [prose.printed(piece.text, line, page)]
        elif piece.is_exec:
            end = piece.line + piece.body.count("\n") + 3
            html = render(replace(piece, line=line, caption=None), page)
            lines[piece.line : end] = [f"\n{piece.indent}{page.fragments.keep(html)}\n"]
    return "\n".join(lines)
