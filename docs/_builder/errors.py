"""Whatever goes wrong on a page becomes one error that names the file and the line."""

import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

BLOCK = "<code block: "  # how markdown-exec's name for a block's code starts


class PageError(Exception):
    """Reads like `docs/lessons/q.md:12: what went wrong`."""


def page_error(file: Path, line: int, message: str) -> PageError:
    return PageError(f"{short(file)}:{line}: {message}")


def short(file: Path) -> str:
    """A path from the book's own folder: docs/lessons/q.md."""
    root = next((folder for folder in file.parents if (folder / "mkdocs.yml").exists()), None)
    return (file.relative_to(root) if root else file).as_posix()


@contextmanager
def blamed_on(file: Path, line: int, *, strict: bool = True) -> Iterator[None]:
    """Turn an exception, an exit or, if `strict`, a warning into a PageError."""
    try:
        with warnings.catch_warnings(action="error" if strict else None):
            yield
    except PageError:
        raise
    except BaseException as error:
        raise page_error(file, *explain(error, file, line)) from error


def is_on_page(filename: str, file: Path) -> bool:
    return filename == str(file) or filename.startswith(BLOCK)


def blamed_line(frames: list[tuple[str, int]], file: Path, start: int) -> int:
    """The page's innermost line in a stack that was begun by the code at `start`."""
    lines = [line for filename, line in frames if is_on_page(filename, file)]
    return lines[-1] if lines and lines[0] >= start else start


def explain(error: BaseException, file: Path, start: int) -> tuple[int, str]:
    """The line to blame, and what to tell its author."""
    if isinstance(error, SyntaxError) and is_on_page(error.filename or "", file):
        return max(error.lineno or 0, start), f"{type(error).__name__}: {error.msg}"
    frames = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
    line, summary = blamed_line(frames, file, start), f"{type(error).__name__}: {error}"
    if isinstance(error, SystemExit):
        summary = f"the code exits, with {error.code!r}"
    if not is_on_page(frames[-1][0], file):
        summary += f"\n  raised at {short(Path(frames[-1][0]))}:{frames[-1][1]}"
    elif isinstance(error, AssertionError):
        claim = str(error) or file.read_text("utf-8").split("\n")[line - 1].strip()
        summary = f"this claim no longer holds: {claim}"
    return line, summary
