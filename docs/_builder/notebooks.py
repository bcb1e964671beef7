"""A notebook as a page of the book. mkdocs-jupyter runs and converts it, with our template.

Its own template comes with 590 kB of CSS and with scripts from third parties. It reads nbconvert's
configuration file, which puts ours, in jupyter/, first on the search path.
"""

import json
import os
import re
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, ClassVar

from jupyter_core.paths import jupyter_path
from mkdocs_jupyter.convert import nb2html
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode

from _builder import journal, links, prose
from _builder.code_fences import folded, outputs_html
from _builder.errors import blamed_on
from _builder.extension import WITH_HEADINGS
from _builder.highlight import code_html
from _builder.outputs import output_html
from _builder.page import Page
from _runtime.fences import CAPTION, Prose, split

TEMPLATES = Path(__file__).with_name("jupyter")
CONFIG = {
    "HTMLExporter": {
        "template_paths": [str(TEMPLATES), *jupyter_path("nbconvert", "templates")],
        "default_preprocessors": [f"{__name__}.Execute"],
    },
    "Execute": {
        "coalesce_streams": True,
        "extra_arguments": [
            "--IPKernelApp.log_level=ERROR",
            "--ext=_builder.notebook_kernel",
            "--IPKernelApp.reraise_ipython_extension_failures=True",
            "--HistoryManager.enabled=False",
        ],
    },
}


@dataclass
class Cell:
    kind: str
    text: str
    line: int  # in the .ipynb file, which has a line for each line of a cell


def read_cells(file: Path) -> list[Cell]:
    text = file.read_text(encoding="utf-8")
    starts = [match.end() for match in re.finditer(r'(?<!\\)"source":\s*\[?\s*', text)]
    return [
        Cell(cell["cell_type"], "".join(cell["source"]), text.count("\n", 0, start) + 1)
        for cell, start in zip(json.loads(text)["cells"], starts, strict=False)
    ]


def expand(page: Page) -> str:
    """It sets this process up for Jupyter, so it is for the page's own process only."""
    home = mkdtemp()
    Path(home, "jupyter_nbconvert_config.json").write_text(json.dumps(CONFIG), "utf-8")
    os.environ.update(JUPYTER_CONFIG_DIR=home, IPYTHONDIR=home, MPLBACKEND="")
    os.environ.update(PYTHONPATH=os.pathsep.join(map(os.path.abspath, sys.path)))
    Execute.page = page
    html = nb2html(str(page.file), execute=True, kernel_name="python3", allow_errors=False)
    page.files[links.page_url(page.path) + page.file.name] = page.file.read_bytes()
    return page.fragments.keep(WITH_HEADINGS + html.strip())


class Execute(ExecutePreprocessor):
    """Runs the cells as a page's code is run, and hands the template what sets them."""

    page: ClassVar[Page]

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Any:
        for cell, written in zip(nb.cells, read_cells(self.page.file), strict=True):
            cell.metadata.line = written.line
        code = [cell for cell in nb.cells if cell.cell_type == "code"]

        def run() -> list[Any]:
            super(Execute, self).preprocess(nb, resources, km)
            return [cell.outputs for cell in code]

        key = [(cell.source, cell.metadata.get("tags")) for cell in code]
        for cell, outputs in zip(code, self.page.computed(key, 1, run), strict=True):
            cell.outputs = outputs
        resources.update(book=Cells(self.page, nb.cells), inlining={"css": ""})
        return nb, resources

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        journal.note("line", line := cell.metadata.line)
        try:
            return super().preprocess_cell(cell, resources, index)  # type: ignore[no-untyped-call]
        except DeadKernelError:
            self.page.fail(line, "Python stopped while running this")
        except CellExecutionError as error:
            starts = {each.get("execution_count"): each.metadata.line for each in self.nb.cells}
            report = re.sub(r"\x1b\[[\d;]*m", "", error.traceback)
            for count, offset in re.findall(r"Cell In\[(\d+)\], line (\d+)", report):
                line = starts[int(count)] + int(offset) - 1  # the last is the innermost
            self.page.fail(line, f"{error.ename}: {error.evalue}")


class Cells:
    """The template's helpers. A cell becomes Markdown, and `html` converts them all at once."""

    def __init__(self, page: Page, cells: list[NotebookNode]) -> None:
        self.page = page
        self.whole = "\n".join(cell.source for cell in cells)
        self.captions = {
            cell.metadata.line: take_caption(following)
            for cell, following in pairwise(cells)
            if cell.cell_type == "code"
        }

    def html(self, markdown: str) -> str:
        return links.as_urls(self.page.converter(toc=True).convert(markdown), self.page.path)

    def prose(self, cell: NotebookNode) -> str:
        """Jupyter does not run a fence in a Markdown cell, so neither does the book."""
        parts = [
            prose.expand(piece, self.page, self.whole)
            if isinstance(piece, Prose)
            else piece.indent + self.keep(code_html(piece.body, piece.language or "text"))
            for piece in split(cell.source, cell.metadata.line)
        ]
        return "\n\n".join(["", *parts, ""])

    def block(self, cell: NotebookNode, outputs: str) -> str:
        caption, code = self.captions.get(cell.metadata.line), code_html(cell.source)
        if re.search("<svg|<img", outputs) and not caption:
            self.fail(cell, f"this cell draws, so the next must start with `{CAPTION}`")
        code = folded(code) if cell.metadata.get("jupyter", {}).get("source_hidden") else code
        html = f'<div class="block">{code}{outputs_html(outputs, caption, self.page)}</div>'
        return f"\n\n{self.keep(html)}\n\n" if cell.source.strip() else ""

    def text(self, cell: NotebookNode, text: str) -> str:
        with blamed_on(self.page.file, cell.metadata.line):
            return output_html(text)

    def markdown(self, cell: NotebookNode, text: str) -> str:
        return self.page.converter().convert(prose.printed(text, cell.metadata.line, self.page))

    def fail(self, cell: NotebookNode, message: str) -> None:
        self.page.fail(cell.metadata.line, message)

    def keep(self, html: str) -> str:
        return self.page.fragments.keep(html)


def take_caption(cell: NotebookNode) -> Prose | None:
    if cell.cell_type != "markdown" or not cell.source.startswith(CAPTION):
        return None
    words, _, cell.source = cell.source.removeprefix(CAPTION).partition("\n\n")
    caption = Prose(words.strip(), cell.metadata.line)
    cell.metadata.line += words.count("\n") + 2
    return caption
