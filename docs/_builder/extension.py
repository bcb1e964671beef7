"""The book's Markdown extension: one preprocessor, which runs ahead of every other."""

import re
from collections.abc import Callable
from html import unescape
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString
from markdown_exec import InsertHeadings
from markupsafe import Markup

from _builder.containers import Containers

AHEAD_OF_FENCES = 29
BEFORE_TOC, AFTER_TOC = 75, 4
WITH_HEADINGS = "<!--in the contents-->"  # starts a fragment whose headings are the page's own
HEADING = re.compile(r'(?s)<(h[1-6])[^>]* id="([^"]+)"[^>]*>(.*?)(?:<a class="headerlink"|</\1>)')


class Fragments(list[str]):
    """Finished HTML, set aside so that Markdown leaves it alone."""

    def keep(self, html: str) -> str:
        """A marker to stand in the text."""
        self.append(html)
        return f"\ue000{len(self) - 1}\ue001"

    def stash(self, text: str, md: Markdown) -> str:
        """Hand the marked fragments to Markdown, which puts them back when it has finished."""
        return re.sub("\ue000(\\d+)\ue001", lambda m: md.htmlStash.store(self[int(m[1])]), text)


class BookExtension(Extension):
    """`expand` turns the book's syntax into plain Markdown and the HTML that it set aside."""

    def __init__(self, expand: Callable[[str], tuple[str, Fragments]]) -> None:
        super().__init__()
        self.expand = expand

    def extendMarkdown(self, md: Markdown) -> None:
        Containers().extendMarkdown(md)
        md.treeprocessors.register(MarkDetails(md), "rlbook-details", AFTER_TOC)
        md.preprocessors.register(Expand(md, self.expand), "rlbook", AHEAD_OF_FENCES)


class Expand(Preprocessor):
    def __init__(self, md: Markdown, expand: Callable[[str], tuple[str, Fragments]]) -> None:
        super().__init__(md)
        self.expand = expand
        self.contents = InsertHeadings(md)
        md.treeprocessors.register(self.contents, InsertHeadings.name, BEFORE_TOC)
        md.treeprocessors.register(RemoveStandIns(md), "rlbook", AFTER_TOC)

    def run(self, lines: list[str]) -> list[str]:
        text, fragments = self.expand("\n".join(lines))
        self.contents.headings = {
            Markup(html): [heading(*found) for found in HEADING.findall(html)]
            for html in fragments
            if html.startswith(WITH_HEADINGS)
        }
        return fragments.stash(text, self.md).split("\n")


class RemoveStandIns(Treeprocessor):
    """The contents have been made from the headings that InsertHeadings put beside a fragment."""

    def run(self, root: Element) -> None:
        for parent in root.findall(".//div[@class='markdown-exec']/.."):
            parent.remove(parent[-1])


class MarkDetails(Treeprocessor):
    """Tells a `???` apart, for the CSS, from the details of labs, exercises and folded code."""

    def run(self, root: Element) -> None:
        for details in root.iter("details"):
            details.set("class", f"folded-note {details.get('class', '')}".strip())


def heading(tag: str, anchor: str, html: str) -> Element:
    element = Element(tag, id=anchor)
    element.text = AtomicString(words(html))
    return element


def words(html: str, gap: str = "") -> str:
    """The text of some HTML, with `gap` where its tags were.

    >>> words("<em>Rest</em>  &amp; see")
    'Rest & see'
    """
    return " ".join(unescape(re.sub(r"<[^>]*>", gap, html)).split())
