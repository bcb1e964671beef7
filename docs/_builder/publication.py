"""What one build publishes beside its pages, and how a page finds it.

A browser keeps files for a while, and a reader keeps a page open. So that a page never meets the
files of another build, each has a digest in its name, and the page itself holds those names.
The wheel alone keeps its address, because notebooks that readers have downloaded install from it.
"""

import json
import re
import shutil
from pathlib import Path

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from _builder import packages
from _builder.book import Term
from _builder.fonts import font_files
from _builder.search import taught
from _builder.vendor.bundle import OLDEST_BROWSERS
from _builder.vendor.store import copy_files, digest
from _builder.vendor.wheel import library_wheel

CURRENT = "assets/build.txt"  # a page that misses a file asks this whether it is out of date
INDEX = "search/search_index.json"
MKDOCSTRINGS_CSS = "assets/_mkdocstrings.css"  # css/reference.css does its work
LAB = re.compile(r' data-lab="([\w.]+)"')
NO_WHEEL = r"WHEEL = \"\""  # as a notebook's file spells it


class Publication:
    def __init__(self, docs: Path) -> None:
        bundle = packages.scripts_and_styles(docs)
        python = packages.python_archives(docs)
        fonts = font_files(packages.node_modules())
        wheel = library_wheel()
        archives = {name: f"assets/vendor/pyodide/{file.name}" for name, file in python.items()}
        self.files = bundle.files | fonts | {wheel.name: wheel}
        self.files |= {archives[name]: file for name, file in python.items()}
        # What the templates and assets/js/build.js know as `build`. Paths start at the site's root.
        self.build = {
            "script": bundle.entries["js/main.js"],
            "worker": bundle.entries["js/worker.js"],
            "editor": bundle.entries["js/editor/codemirror.js"],
            "styles": [*(p for p in fonts if p.endswith(".css")), bundle.entries["css/main.css"]],
            "standIns": bundle.stand_ins,
            "python": [
                {"name": name, "path": archives[name], "size": file.stat().st_size}
                for name, file in python.items()
            ],
            "wheel": wheel.name,
            "current": CURRENT,
        }

    def tell_templates(
        self, env: Environment, files: Files, config: MkDocsConfig, terms: list[Term]
    ) -> None:
        """Call this once the pages' Markdown has been rendered.

        The search index is written after the pages that name it, so it is named by its sources.
        """
        pages = files.documentation_pages()
        said = [(file.page.title, file.page.meta, content(file)) for file in pages if file.page]
        sources = json.dumps([self.build, list(files.src_uris), said], default=str)
        self.id = digest(sources.encode(), Path(config.config_file_path))
        self.index = f"search/index.{self.id}.json"
        labs = {name: file.url for file in pages for name in LAB.findall(content(file))}
        env.globals["build"] = self.build | {"id": self.id, "index": self.index, "labs": labs}
        env.globals["taught"] = {file.src_uri: taught(terms, content(file)) for file in pages}
        *others, last = (f"{name} {version}" for name, version in OLDEST_BROWSERS.items())
        env.globals["oldest_browsers"] = f"{', '.join(others)} or {last}"
        config.extra_css = [path for path in config.extra_css if path != MKDOCSTRINGS_CSS]

    def write(self, config: MkDocsConfig) -> None:
        """Call this once MkDocs and its plugins have written the site."""
        site = Path(config.site_dir)
        copy_files(self.files, site)
        shutil.copyfile(site / INDEX, site / self.index)
        (site / CURRENT).write_text(self.id, "utf-8")
        (site / MKDOCSTRINGS_CSS).unlink(missing_ok=True)
        if config.site_url:
            filled = json.dumps(f'WHEEL = "{config.site_url}{self.build["wheel"]}"')[1:-1]
            for notebook in site.rglob("*.ipynb"):
                notebook.write_text(notebook.read_text("utf-8").replace(NO_WHEEL, filled), "utf-8")


def content(file: File) -> str:
    """A page's HTML, and nothing for any other file."""
    return (file.page and file.page.content) or ""
