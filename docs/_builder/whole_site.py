"""The book's MkDocs plugin: it hands pages to the workshop, and what comes back to MkDocs."""

import logging
import os
import re
from concurrent.futures import wait
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler

from _builder import docstrings, links
from _builder.book import Book, Term
from _builder.building import Built
from _builder.errors import PageError, page_error
from _builder.extension import BookExtension, Fragments
from _builder.inputs import Access
from _builder.publication import INDEX, Publication, content
from _builder.rendered import Rendered, complete_index
from _builder.workshop import Workshop

log = logging.getLogger("mkdocs.rlbook")


class Notebook(File):
    def is_documentation_page(self) -> bool:
        return True


class Site(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """It lasts for one `mkdocs build`, or for all the rebuilds of one `mkdocs serve`."""

    def __init__(self, docs: Path, *, is_served: bool) -> None:
        self.docs, self.is_served = docs, is_served
        self.only = [path for path in os.environ.get("RLBOOK_ONLY", "").split(",") if path]
        self.workshop = Workshop(is_served=is_served)
        self.terms: list[Term] = []
        self.scratch = TemporaryDirectory(prefix="rlbook-")

    def join(self, config: MkDocsConfig) -> None:
        """Take part in the build that has these settings."""
        config.plugins["rlbook"] = self
        self.built: dict[str, Built] = {}
        self.current: Fragments | None = None
        config.markdown_extensions.append(BookExtension(self.expand))  # type: ignore[arg-type]
        if self.is_served or self.only:  # a warning does not stop these builds
            mkdocs = logging.getLogger("mkdocs")
            for handler in [each for each in mkdocs.handlers if isinstance(each, CountHandler)]:
                mkdocs.removeHandler(handler)
        if self.only:
            config.validation.nav.not_found = config.validation.links.not_found = logging.DEBUG

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        for file in [each for each in files if each.src_uri.endswith(".ipynb")]:
            places = file.src_dir, file.dest_dir, file.use_directory_urls
            files.remove(file)
            files.append(Notebook(file.src_uri, *places, inclusion=file.inclusion))
        pages = [file.src_uri for file in files.documentation_pages()]
        if unknown := set(self.only) - set(pages):
            raise PluginError(f"RLBOOK_ONLY names {', '.join(sorted(unknown))}: no such page")
        self.paths = [path for path in pages if path in (self.only or pages)]
        # Besides its own text, a page's HTML depends on the settings and on what a link may reach.
        targets = [file.src_uri for file in files if file.inclusion != InclusionLevel.EXCLUDED]
        apis = [re.findall(rb"(?m)^::: .*", f.content_bytes) for f in files.documentation_pages()]
        self.surroundings = Access("file", Path(config.config_file_path)).state(), targets, apis
        try:
            self.book_error = None
            book = Book.read(self.docs.parent, partial=bool(self.only))
            self.terms = book.terms
            self.workshop.start(book, self.paths)
        except PageError as error:
            self.book_error = error
        self.publication = Publication(self.docs)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, **_: Any) -> None:
        """MkDocs watches some folders. For an input elsewhere, we touch a file that it watches."""
        (signal := Path(self.scratch.name, "inputs")).touch()
        server.watch(str(signal))
        watched = [config.docs_dir, *config.watch]
        Thread(target=self.workshop.signal_changes, args=(signal, watched), daemon=True).start()

    def on_page_markdown(self, _: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Plain Markdown for a page whose code has run."""
        path = page.file.src_uri
        built = self.built[path] = self.wait_for(path)
        page.meta = {**page.meta, **built.meta}
        for name, data in built.files.items():
            if name not in files.src_uris:
                kind = InclusionLevel.NOT_IN_NAV
                files.append(File.generated(config, name, content=data, inclusion=kind))
        if built.rendered and built.rendered.surroundings == self.surroundings:
            return ""
        built.rendered, self.current = None, built.fragments
        return built.markdown

    def wait_for(self, path: str) -> Built:
        if path not in self.paths:
            return Built("RLBOOK_ONLY left this page out.")
        if not (answer := self.book_error):
            job = self.workshop.pages[path]
            if not self.is_served or wait([job], timeout=0.1).not_done:
                log.info(f"Page {self.paths.index(path) + 1} of {len(self.paths)}: {path}")
            answer = job.result().answer
        if isinstance(answer, Built):
            return answer
        fragments = Fragments()
        return Built(fragments.keep(self.report(answer)), fragments)

    def report(self, error: PageError) -> str:
        """A failed rebuild would leave every request waiting, so there the error is the page."""
        if not self.is_served:
            raise PluginError(str(error)) from error
        log.error(error)
        return (
            '<div class="build-error" role="alert" data-search-exclude>'
            "<p>This page does not build. Mend it and save.</p>"
            f'<pre class="output-text">{escape(str(error))}</pre></div>'
        )

    def expand(self, text: str) -> tuple[str, Fragments]:
        """Markdown sees the page first. Anything after that is a docstring from mkdocstrings."""
        fragments, self.current = self.current, None
        return docstrings.expand(text) if fragments is None else (text, fragments)

    @event_priority(100)  # before autorefs reads the headings
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, **_: Any) -> str:
        built = self.built[page.file.src_uri]
        if built.rendered:
            return built.rendered.restore(page, config)
        built.rendered = Rendered(self.surroundings, page.url, html, page.toc, page.title)
        return html

    @event_priority(-100)  # after autorefs has resolved its references
    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        env.bytecode_cache = FileSystemBytecodeCache(self.scratch.name)
        for path, built in self.built.items():  # the API's own references are resolved only once
            if built.rendered and re.search(r"(?m)^::: ", built.markdown):
                built.rendered.html = content(files.src_uris[path])
        self.check_links(files)
        self.publication.tell_templates(env, files, config, self.terms)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self.is_served:
            pages = [built.rendered for built in self.built.values() if built.rendered]
            complete_index(Path(config.site_dir, INDEX), pages)
        self.publication.write(config)

    def check_links(self, files: Files) -> None:
        published = [file for file in files if file.inclusion != InclusionLevel.EXCLUDED]
        anchors = {f.src_uri: set(re.findall(r'\bid="([^"]+)"', content(f))) for f in published}
        for path, built in self.built.items():
            for link in built.links:
                if self.only and link.destination(path)[0] != path:
                    continue
                if problem := links.problem(link, path, anchors):
                    shown = self.report(page_error(self.docs / path, link.line, problem))
                    if page := files.src_uris[path].page:
                        page.content = f"{shown}{page.content}"

    def on_shutdown(self) -> None:
        self.workshop.close()
        self.scratch.cleanup()
