"""Run a reader's version of a block, after all the blocks that come before it.

The page gives each run an interpreter of its own, so nothing here has to be undone afterwards.
"""

import io
import traceback
from typing import Any

from _runtime import worker
from _runtime.blocks import Namespace, Output, new_namespace, run_block
from _runtime.needs import needed
from _runtime.redefine import redefine
from _runtime.replay import Block, replay, statements, write_files

FILENAME = "<your code>"
FOLLOWING = "<the next block>"
MOST_CHARACTERS = 100_000
MOST_LINES = 2_000
MOST_DRAWINGS = 20
MOST_MARKUP = 5_000_000  # characters, in all of one run's drawings
NOT_HERE = "is not available in the browser, which has rlbook, numpy, autograd and Gymnasium"

prepared: tuple[list[Block], Namespace] = ([], new_namespace())  # what was replayed, and its names


class Flood(BaseException):
    """Too much output. It is no Exception, so that `except Exception` does not swallow it."""


class Printed(io.StringIO):
    """Text up to a limit, which reaches the page line by line."""

    lines = 0
    unsent = ""

    def write(self, text: str) -> int:
        room = text[: MOST_CHARACTERS - self.tell()]
        fits = "".join(room.splitlines(keepends=True)[: MOST_LINES - self.lines])
        super().write(fits)
        self.lines += fits.count("\n")
        self.unsent += fits
        if "\n" in fits:
            self.flush()
        if fits != text:
            raise Flood(
                f"Stopped: a run may print {MOST_LINES:,} lines or {MOST_CHARACTERS:,} characters."
            )
        return len(text)

    def flush(self) -> None:
        if self.unsent:
            worker.show(self.unsent)
        self.unsent = ""


def prepare(blocks: list[Block]) -> None:
    """Replay all but the last of these blocks."""
    global prepared
    if blocks[:-1] != prepared[0]:
        prepared = (blocks[:-1], replay(blocks[:-1]))


def names_before(blocks: list[Block], code: str) -> Namespace:
    """A block of the book's that fails in the browser stops only the code that needs it."""
    global prepared
    try:
        prepare(blocks)
    except Exception:
        if any("edit" in block for block in blocks[:-1]):
            raise
        return replay(needed(blocks[:-1], code))
    namespace, prepared = prepared[1], ([], new_namespace())
    return namespace


def run(blocks: list[Block], code: str, source: str = "") -> dict[str, Any]:
    r"""Run `code` in place of the last of these blocks.

    With `source`, the code replaces the library's function of that name, and that block tries it.

    >>> page = [{"code": "x = 6"}, {"code": "x"}]
    >>> run(page, "x * 7")
    {'outputs': [{'text': '42\n'}], 'error': None}
    >>> run(page, "x\nx / 0")["error"]
    {'message': 'ZeroDivisionError: division by zero', 'line': 2, 'source': 'x / 0'}
    """
    printed = Printed()
    drawings: list[dict[str, Any]] = []
    error = None
    last, filename = (blocks[-1]["code"], FOLLOWING) if source else (code, FILENAME)
    try:
        namespace = names_before(blocks, last)
        write_files(blocks[-1])
        worker.clock(True)
        if source:
            redefine(source, code, FILENAME)
        if blocks[-1].get("echo"):
            error = run_at_prompt(last, filename, namespace, printed)
        else:
            drawings = drawn(run_block(last, namespace, filename, printed=printed))
    except BaseException as raised:
        error = explain(raised, code)
    text = [{"text": printed.getvalue()}] if printed.getvalue() else []
    return {"outputs": text + drawings, "error": error}


def run_at_prompt(
    code: str, filename: str, namespace: Namespace, printed: Printed
) -> dict[str, Any] | None:
    """As at `>>>`, an error does not keep the next statement from running. Returns the first."""
    first = None
    for line, statement in statements(code, filename):
        try:
            run_block(statement, namespace, filename, line, echo=True, printed=printed)
        except Exception as raised:
            error = explain(raised, code, filename)
            print(error["message"], file=printed)
            first = first or error
    return first


def drawn(outputs: list[Output]) -> list[dict[str, Any]]:
    drawings = [output for output in outputs if not isinstance(output, str)]
    if len(drawings) > MOST_DRAWINGS:
        raise Flood(f"That is {len(drawings):,} drawings, and a run may show {MOST_DRAWINGS}.")
    data = [shown(drawing) for drawing in drawings]
    if len(str(data)) > MOST_MARKUP:
        raise Flood("That is too large to draw on this page.")
    return data


def shown(output: Output) -> dict[str, Any]:
    """A chart, a diagram or a table, as editor/output.js takes it."""
    if callable(getattr(output, "svg", None)):
        return {"chart": output.fluid_svg()}
    if hasattr(output, "_repr_svg_"):
        return {"diagram": output._repr_svg_()}
    return {"table": output._repr_html_()}


def explain(error: BaseException, code: str, filename: str = FILENAME) -> dict[str, Any]:
    """What went wrong, and the last line of the reader's own code on the way to it."""
    report = traceback.TracebackException.from_exception(error, lookup_lines=False)
    lines = [frame.lineno for frame in report.stack if frame.filename == filename]
    message = "".join(report.format_exception_only()).strip()
    if isinstance(error, SyntaxError) and error.filename == filename:
        lines, message = [error.lineno], f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, ModuleNotFoundError):
        message = f"ModuleNotFoundError: {error.name} {NOT_HERE}"
    elif isinstance(error, Flood):
        message = str(error)
    elif isinstance(error, KeyboardInterrupt):
        message = worker.overtime()
    line = lines[-1] if lines else None
    source = dict(enumerate(code.split("\n"), 1)).get(line or 0, "")
    found = {"message": message[:2000], "line": line, "source": source.strip()[:200]}
    return found | {"late": True} if isinstance(error, KeyboardInterrupt) else found
