"""Where each term is taught, so that a search can put that section first (assets/js/search.js)."""

import re

from _builder.book import Term

LANDMARKS = re.compile(r'<(h[23]|dfn)\b[^>]*?\bid="([^"]*)"')
ONE_LETTER = re.compile(r"\\(?:var)?([A-Za-z]+)")  # such as \gamma or \varepsilon


def taught(terms: list[Term], html: str) -> list[dict[str, object]]:
    r"""The names of each term that this HTML defines, and the id of the heading above it.

    >>> term = Term("q.md", "discount", symbol=r"\gamma")
    >>> taught([term], '<h2 id="later">Later</h2> <dfn id="term-discount">discount</dfn>')
    [{'names': ['discount', 'gamma'], 'section': 'later'}]
    """
    by_anchor = {term.anchor: term for term in terms}
    found: list[dict[str, object]] = []
    section = ""
    for tag, name in LANDMARKS.findall(html):
        if tag != "dfn":
            section = name
        elif term := by_anchor.get(name):
            letter = ONE_LETTER.fullmatch(term.symbol)
            names = [term.plain, term.textbook, letter and letter[1]]
            found.append({"names": list(dict.fromkeys(filter(None, names))), "section": section})
    return found
