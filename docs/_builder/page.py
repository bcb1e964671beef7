"""A page while it is being built: what each fence's renderer is handed."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pkgutil import resolve_name

from markdown import Markdown
from markdown_exec import markdown_config
from mkdocs.utils import get_relative_url

from _builder import links, prose
from _builder.book import Book
from _builder.errors import blamed_on
from _builder.extension import BookExtension, Fragments
from _builder.runner import Results, Runner
from _runtime.fences import Fence, Prose, UnclosedFenceError, split

RENDERERS = {
    "python": "_builder.code_fences:python",
    "pycon": "_builder.code_fences:pycon",
    "source": "_builder.code_fences:source",
    "formula": "_builder.maths:formula",
    "terms": "_builder.terms:table",
    "lab": "_builder.lab_fence:render",
    "exercise": "_builder.exercises:render",
    "project": "_builder.exercises.stage:render",
}
EXEC_RENDERER = "_builder.exec_fences:render"
PLAIN_RENDERER = "_builder.code_fences:plain"
BLANK_ENDS = re.compile(r"\A\s*\n|\n\s*\Z")
OWN_IDS = re.compile(r'( (?:id|for|name|href)="#?)(?=__tabbed_|fn:|fnref\d*:)')


class Page(Runner):
    def __init__(self, book: Book, path: str, earlier: Results | None = None) -> None:
        super().__init__(book.docs / path, book.root, earlier)
        self.book = book
        self.path = path  # from docs/, such as lessons/q.md
        self.fragments = Fragments()
        self.files: dict[str, bytes] = {}  # to publish, by their paths in the site
        self.links: list[links.Link] = []
        self.exercises: dict[int, str] = {}  # by line, the keys of those that can be solved
        self.ids: Counter[str] = Counter()

    def expand(self, text: str, line: int = 1) -> str:
        """Walk the text in order. What comes back is plain Markdown, with HTML set aside."""
        try:
            pieces = list(split(text, line))
        except UnclosedFenceError as error:
            self.fail(error.line, str(error))
        parts = [
            prose.expand(piece, self, text) if isinstance(piece, Prose) else self._fence(piece)
            for piece in pieces
        ]
        # One blank line between them: a second would end a footnote.
        return "\n\n".join(BLANK_ENDS.sub("", part) for part in parts if part.strip())

    def _fence(self, fence: Fence) -> str:
        if fence.caption and fence.language != "python" and not fence.is_exec:
            self.fail(fence.caption.line, "a Figure: caption belongs after a python block")
        html = self.render(fence).strip()
        return html and fence.indent + self.fragments.keep(html)

    def render(self, fence: Fence) -> str:
        name = EXEC_RENDERER if fence.is_exec else RENDERERS.get(fence.language, PLAIN_RENDERER)
        with blamed_on(self.file, fence.line):
            return str(resolve_name(name)(fence, self))

    def converter(self, expand: Callable[[str], str] = str, *, toc: bool = False) -> Markdown:
        """Markdown as mkdocs.yml sets it up. markdown-exec copies the one that was made last."""
        options = {
            name: each for name, each in self.book.extensions.items() if toc or name != "toc"
        }
        extensions = [*options, BookExtension(lambda text: (expand(text), self.fragments))]
        markdown_config.save(extensions, options)  # type: ignore[arg-type]
        return Markdown(extensions=extensions, extension_configs=options)  # type: ignore[arg-type]

    @cached_property
    def _markdown(self) -> Markdown:
        return self.converter()

    def html(self, markdown: str, line: int) -> str:
        """Markdown as HTML, with all that a page may hold."""
        count = len(self.fragments)
        expanded = self.expand(markdown, line)
        html = self._markdown.reset().convert(expanded)
        del self.fragments[count:]  # they are in the HTML now
        if OWN_IDS.search(html):  # each conversion numbers its tabs and footnotes from 1
            html = OWN_IDS.sub(rf"\1{self.unique_id('part')}-", html)
        return links.as_urls(html, self.path)

    def inline_html(self, markdown: str, line: int) -> str:
        """The same for a few words, without a paragraph round them."""
        return re.sub(r"\A<p>((?:(?!<p>).)*)</p>\Z", r"\1", self.html(markdown, line), flags=re.S)

    def figure(self, html: str, caption: Prose | None) -> str:
        if not caption:
            return html
        words = self.inline_html(caption.text, caption.line)
        return f'<figure class="figure">{html}<figcaption>{words}</figcaption></figure>'

    def url(self, site_path: str) -> str:
        """The way from this page to a file of the site, such as assets/labs/q.json."""
        return get_relative_url(site_path, links.page_url(self.path))

    def unique_id(self, prefix: str) -> str:
        """exercise-1, then exercise-2, and so on."""
        self.ids[prefix] += 1
        return f"{prefix}-{self.ids[prefix]}"
