"""MkDocs's way in to the builder. The work is in whole_site.py and the modules that it uses."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

if TYPE_CHECKING:
    from _builder.whole_site import Site

is_served = False
sites: list["Site"] = []  # the one in use, from its first build until MkDocs shuts down


def on_startup(command: str, dirty: bool) -> None:
    global is_served
    is_served = command == "serve"


def on_config(config: MkDocsConfig) -> None:
    if not sites:
        docs = Path(config.docs_dir)
        # The rlbook beside this book comes before any that is installed.
        sys.path[:0] = [str(docs.parent), str(docs), str(Path(__file__).parents[1])]
        from _builder.whole_site import Site

        sites.append(Site(docs, is_served=is_served))
    sites[0].configure(config)


def on_files(files: Files, config: MkDocsConfig) -> None:
    sites[0].start(files, config)


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    return sites[0].markdown(page, config, files)


@event_priority(100)  # before autorefs reads the headings
def on_page_content(html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    return sites[0].rendered.content(html, page, config)


@event_priority(-100)  # after autorefs has resolved its references
def on_env(env: Environment, config: MkDocsConfig, files: Files) -> None:
    env.bytecode_cache = FileSystemBytecodeCache(sites[0].scratch.name)
    sites[0].rendered.keep_api_pages()
    sites[0].check_links(files)
    sites[0].publication.tell_templates(env, files, config, sites[0].terms)


def on_post_page(output: str, page: Page, config: MkDocsConfig) -> str:
    return sites[0].with_drawings(output, page)


def on_post_build(config: MkDocsConfig) -> None:
    sites[0].publication.write(config)


def on_serve(server: LiveReloadServer, config: MkDocsConfig, builder: object) -> None:
    sites[0].watch(server, config)


def on_shutdown() -> None:
    while sites:
        sites.pop().close()
