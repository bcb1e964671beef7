"""Under `mkdocs serve`, a page that has not changed is neither converted nor indexed again."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import TableOfContents


@dataclass
class Rendered:
    surroundings: object  # all that the HTML depends on, besides the page's own Markdown
    url: str
    html: str
    toc: TableOfContents
    title: Any
    entries: list[dict[str, str]] = field(default_factory=list)  # in the search index

    def restore(self, page: Page, config: MkDocsConfig) -> str:
        page.toc, page.title = self.toc, self.title
        if self.entries:
            page.meta = {**page.meta, "search": {"exclude": True}}
        autorefs: Any = config.plugins.get("autorefs")
        for anchor in re.findall(r'id="(\w+(?:\.\w+)+)"', self.html) if autorefs else ():
            autorefs.register_anchor(page, anchor)
        return self.html


def complete_index(file: Path, pages: list[Rendered]) -> None:
    """Keep the search entries that are new, and put back those of the pages that were left out."""
    index = json.loads(file.read_bytes())
    for page in pages:
        new = [entry for entry in index["docs"] if entry["location"].split("#")[0] == page.url]
        page.entries = new or page.entries
    index["docs"] = [entry for page in pages for entry in page.entries]
    file.write_text(json.dumps(index), "utf-8")
