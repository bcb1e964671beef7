"""The whole site: hands pages to the workshop, and what comes back to MkDocs."""

import logging
import os
import re
from functools import partial
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler

from _builder import docstrings, drawings, kept_work, links, serving
from _builder.book import Book, nav_titles
from _builder.building import Built
from _builder.errors import PageError, page_error
from _builder.extension import EXTENSIONS, BookExtension, Fragments
from _builder.publication import Publication
from _builder.sources import signature
from _builder.workshop import Workshop

log = logging.getLogger("mkdocs.rlbook")


class Site:
    """It lasts for one `mkdocs build`, or for all the rebuilds of one `mkdocs serve`."""

    def __init__(self, docs: Path, *, is_served: bool) -> None:
        self.docs, self.is_served = docs, is_served
        self.only = [path for path in os.environ.get("RLBOOK_ONLY", "").split(",") if path]
        self.remember = is_served and not os.environ.get("RLBOOK_NO_CACHE")
        self.workshop = Workshop(docs, remember=self.remember)
        self.rendered = kept_work.RenderedPages()
        self.search_entries = kept_work.SearchEntries()
        self.templates = kept_work.CompiledTemplates() if self.remember else None

    def configure(self, config: MkDocsConfig) -> None:
        self.built: dict[str, Built] = {}
        self.drawings: dict[str, list[str]] = {}
        self.current: Fragments | None = None
        self.book_error: PageError | None = None
        config.markdown_extensions += [*EXTENSIONS, BookExtension(self.expand)]  # type: ignore[list-item]
        if self.is_served or self.only:  # a warning does not stop these builds
            mkdocs = logging.getLogger("mkdocs")
            mkdocs.handlers = [h for h in mkdocs.handlers if not isinstance(h, CountHandler)]
        if self.only:
            config.validation.nav.not_found = config.validation.links.not_found = logging.DEBUG
        try:
            self.book = Book(self.docs, dict(nav_titles(config.nav)), partial=bool(self.only))
        except PageError as error:
            self.book, self.book_error = Book(self.docs, {}), error

    def start(self, files: Files, config: MkDocsConfig) -> None:
        pages = {file.src_uri: file for file in files.documentation_pages()}
        if unknown := set(self.only) - pages.keys():
            raise PluginError(f"RLBOOK_ONLY names {', '.join(sorted(unknown))}: no such page")
        self.paths = [path for path in pages if path in (self.only or pages)]
        self.workshop.start(self.book, self.paths)
        self.publication = Publication(self.docs)
        if self.remember:
            self.search_entries.lend_to(config)

    def markdown(self, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Plain Markdown for a page whose code has run."""
        path = page.file.src_uri
        vars(page).pop("render", None)  # mkdocs-jupyter's own would run the notebook again
        built = self.built[path] = self.wait_for(path)
        drawn = self.drawings[path] = []
        self.current = Fragments(drawings.take_out(each, drawn) for each in built.fragments)
        page.meta = {**page.meta, **built.meta}
        for name, content in built.made.files.items():
            if name not in files.src_uris:
                files.append(generated(config, name, content=content))
        if self.remember:
            # What a link may lead to. Recordings are left out: each edit may rename one.
            published = (f.src_uri for f in files if f.inclusion != InclusionLevel.EXCLUDED)
            targets = {name for name in published if not name.startswith("assets/labs/")}
            settings = signature(Path(config.config_file_path))
            version = settings, targets, built.markdown, self.current
            library = self.workshop.generation
            vars(page)["render"] = partial(self.rendered.render, page, version, library)
        return built.markdown

    def wait_for(self, path: str) -> Built:
        if path not in self.paths:
            return Built(f"# {self.book.titles.get(path, path)}\n\nRLBOOK_ONLY left this page out.")
        if not self.is_served or not self.workshop.is_ready(path):
            log.info(f"Page {self.paths.index(path) + 1} of {len(self.paths)}: {path}")
        try:
            if self.book_error:
                raise self.book_error
            return self.workshop.result(path)
        except PageError as error:
            fragments = Fragments()
            return Built(fragments.keep(self.report(error)), fragments)

    def report(self, error: PageError) -> str:
        if not self.is_served:
            raise PluginError(str(error)) from error
        return serving.report(error)

    def expand(self, text: str) -> tuple[str, Fragments]:
        """Markdown sees the page first. Anything after that is a docstring from mkdocstrings."""
        fragments, self.current = self.current, None
        return docstrings.expand(text) if fragments is None else (text, fragments)

    def with_drawings(self, html: str, page: Page) -> str:
        return drawings.put_back(html, self.drawings[page.file.src_uri])

    def check_links(self, files: Files) -> None:
        anchors = {
            file.src_uri: set(
                re.findall(r'\bid="([^"]+)"', (file.page and file.page.content) or "")
            )
            for file in files
            if file.inclusion != InclusionLevel.EXCLUDED
        }
        for path, built in self.built.items():
            for link in built.made.links:
                if self.only and link.destination(path)[0] != path:
                    continue
                if problem := links.problem(link, path, anchors):
                    shown = self.report(page_error(self.docs / path, link.line, problem))
                    if page := files.src_uris[path].page:
                        page.content = f"{shown}{page.content}"


def generated(config: MkDocsConfig, path: str, **source: str | bytes) -> File:
    file: File = File.generated(config, path, **source)  # type: ignore[call-overload]
    file.inclusion = InclusionLevel.NOT_IN_NAV
    return file
