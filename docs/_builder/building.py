"""Build one page: run its code, and gather what MkDocs and the template need."""

import os
import re
from dataclasses import dataclass, field
from typing import Any

from _builder.book import Book, line_of, read_page
from _builder.extension import Fragments
from _builder.links import Link, page_url
from _builder.outputs import data_script
from _builder.page import Page
from _builder.rendered import Rendered
from _builder.runner import CodeChanged, Results
from _runtime.fences import Prose, split

WORDS_A_MINUTE = 200
DEEPER = re.compile(r"(?m)^\?\?\? deeper .*\n(?:(?: {4}.*)?\n)*")
MINUTES_FOR = {"lab": 3, "exercise": 1}


@dataclass(eq=False)
class Built:
    markdown: str
    fragments: Fragments = field(default_factory=Fragments)
    meta: dict[str, Any] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    results: Results | None = None
    rendered: Rendered | None = None  # what MkDocs last made of it


def build_page(book: Book, path: str, earlier: Results | None = None) -> Built:
    """`earlier` are the results of its last run, if nothing but its own text has changed."""
    page = Page(book, path, earlier)
    os.listdir(page.file.parent)  # Path.exists() cannot be heard, so its neighbours are an input
    try:
        markdown, meta = notebook(page) if path.endswith(".ipynb") else markdown_page(page)
    except CodeChanged:
        return build_page(book, path)
    script = data_script(page.blocks, ' id="page-blocks"')
    markdown += f"\n\n{page.fragments.keep(script)}\n"
    return Built(markdown, page.fragments, meta, page.files, page.links, page.results)


def notebook(page: Page) -> tuple[str, dict[str, Any]]:
    from _builder import notebooks  # Jupyter is slow to import

    return notebooks.expand(page), {"is_notebook": True}


def markdown_page(page: Page) -> tuple[str, dict[str, Any]]:
    front_matter, text = read_page(page.file)
    markdown = page.expand(text)
    if page.path not in page.book.lessons:
        return markdown, {}
    for term in page.book.terms:
        if term.lesson != page.path:
            continue
        first = page.book.term(term.plain) or term
        if first is not term:
            message = f"the term {term.plain} is already declared in {first.lesson}"
            page.fail(line_of("terms:", page.file), message)
        if not page.ids[term.anchor]:
            message = f"this lesson declares the term {term.plain} but has no [[{term.plain}]]"
            page.fail(line_of("terms:", page.file), message)
    return markdown, opening(front_matter, text, page)


def opening(front_matter: dict[str, Any], text: str, page: Page) -> dict[str, Any]:
    """What the template draws at the head of a lesson. It finds these in `page.meta`."""

    def html(key: str, words: object) -> str:
        line = line_of(f"{key}:", page.file)
        if not isinstance(words, str):
            page.fail(line, f"put quotes round this entry of `{key}`: {words}")
        return page.inline_html(words, line)

    def lesson(name: str) -> dict[str, str]:
        if (path := f"lessons/{name}") not in page.book.lessons:
            page.fail(line_of("before:", page.file), f"there is no lesson {name}")
        return {"title": page.book.titles[path], "url": page.url(page_url(path))}

    main_line = DEEPER.sub(lambda section: "\n" * section[0].count("\n"), text)
    lines = main_line.split("\n")
    return {
        "number": page.book.lessons.index(page.path) + 1,
        "course_length": len(page.book.lessons),
        **minutes(main_line),
        "exercises": [key for line, key in page.exercises.items() if lines[line - 1]],
        "idea": html("idea", front_matter.get("idea", "")),
        "goals": [html("goals", goal) for goal in front_matter.get("goals") or []],
        "before": [lesson(name) for name in front_matter.get("before") or []],
    }


def minutes(text: str) -> dict[str, int]:
    """How long a lesson takes to read, and how long a go at its labs and exercises takes."""
    words, practice = 0, 0.0
    for piece in split(text):
        if isinstance(piece, Prose):
            words += len(piece.text.split())
        elif piece.language in MINUTES_FOR:
            practice += MINUTES_FOR[piece.language]
        elif not {"hidden", "folded"} & set(piece.options):
            words += len(piece.body.split())
    return {"minutes": max(1, round(words / WORDS_A_MINUTE)), "practice_minutes": round(practice)}
