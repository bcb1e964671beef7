"""A `[[term]]` is defined once, in the lesson that declares it. Elsewhere it links there."""

import re
from collections import defaultdict
from difflib import get_close_matches
from html import escape
from typing import TYPE_CHECKING

from _builder.book import Term
from _builder.links import page_url
from _builder.maths import mathml
from _runtime.fences import Fence

if TYPE_CHECKING:
    from _builder.page import Page


def mention(text: str, line: int, page: "Page") -> str:
    """`discount`, or `discounted|discount` to show other words."""
    parts = re.split(r"\\?\|", text)
    shown, word = escape(parts[0].strip()), parts[-1].strip()
    term = page.book.term(word)
    if term is None:
        if page.book.partial:
            print(f"{page.path}:{line}: no lesson declares the term [[{word}]]")
            return shown
        close = get_close_matches(word, [each.plain for each in page.book.terms], n=1)
        hint = f"; did you mean [[{close[0]}]]?" if close else " in its front matter"
        page.fail(line, f"no lesson declares the term [[{word}]]{hint}")
    if term.lesson == page.path and not page.ids[term.anchor]:
        page.unique_id(term.anchor)
        return f'<dfn id="{term.anchor}">{shown}</dfn>'
    return link(term, shown, page)


def link(term: Term, shown: str, page: "Page") -> str:
    lesson = "" if term.lesson == page.path else page.url(page_url(term.lesson))
    return f'<a class="term-link" href="{lesson}#{term.anchor}">{shown}</a>'


def table(fence: Fence, page: "Page") -> str:
    """This lesson's terms or, with `all`, the whole book's."""
    if fence.options not in ([], ["all"]) or fence.body.strip():
        page.fail(fence.line, "a terms fence is empty, and its only option is `all`")
    terms = [term for term in page.book.terms if fence.options or term.lesson == page.path]
    headings = ["Plain word", "Textbook word"]
    headings += ["Symbol"] if fence.options or any(term.symbol for term in terms) else []
    headings += ["In rlbook", "Lesson"] if fence.options else []
    rows: defaultdict[str, str] = defaultdict(str)
    for term in terms:
        title = escape(page.book.titles[term.lesson])
        cells = [
            link(term, escape(term.plain), page),
            escape(term.textbook),
            term.symbol and mathml(term.symbol, fence.line, page),
            term.name and f"<code>{escape(term.name)}</code>",
            link(term, title, page),
        ]
        row = "".join(f"<td>{cell}</td>" for cell in cells[: len(headings)])
        rows[title] += f"<tr>{row}</tr>"
    # On paper, each lesson's title heads its terms and takes the place of the last column.
    body = "".join(f'<tbody data-lesson="{title}">{each}</tbody>' for title, each in rows.items())
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    kind = "terms all" if fence.options else "terms"
    return f'<div class="{kind}"><table><thead><tr>{head}</tr></thead>{body}</table></div>'
