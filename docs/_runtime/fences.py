"""Cut Markdown into prose and fenced blocks, keeping count of the lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

OPENING = re.compile(r"(?P<indent> *)(?P<marks>`{3,}(?!.*`)|~{3,})(?P<header>.*)")
CAPTION = "Figure:"


@dataclass(frozen=True)
class Prose:
    text: str
    line: int


@dataclass(frozen=True)
class Fence:
    """A fenced block. It opens on `line`, so its body starts on `line + 1`."""

    language: str
    options: list[str]
    body: str
    line: int
    indent: str = ""
    caption: Prose | None = None  # the "Figure:" paragraph that follows it

    @property
    def is_exec(self) -> bool:
        """Whether it is written in markdown-exec's syntax, and not in the book's."""
        is_asked = any(option.startswith("exec=") for option in self.options)
        return is_asked or self.language in ("tree", "pyodide")


class UnclosedFenceError(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__("this fence is never closed")
        self.line = line


def split(text: str, line: int = 1) -> Iterator[Prose | Fence]:
    r"""The pieces of a text that starts on `line`. A fence inside a longer one is left in its body.

    >>> prose, fence = split("Add up:\n~~~python hidden\n1 + 1\n~~~")
    >>> fence.language, fence.options, fence.body, fence.line
    ('python', ['hidden'], '1 + 1', 2)
    """
    lines = text.split("\n")
    start = at = 0
    while at < len(lines):
        if not (opening := OPENING.fullmatch(lines[at])):
            at += 1
            continue
        if start < at:
            yield Prose("\n".join(lines[start:at]), line + start)
        indent, marks, header = opening.groups()
        closing = re.compile(rf" {{0,{len(indent) + 3}}}{marks}{marks[0]}*\s*")
        end = next((i for i in range(at + 1, len(lines)) if closing.fullmatch(lines[i])), None)
        if end is None:
            raise UnclosedFenceError(line + at)
        language, *options = header.split() or [""]
        body = "\n".join(each.removeprefix(indent) for each in lines[at + 1 : end])
        first, start = _caption(lines, end + 1)
        words = "\n".join(each.strip() for each in lines[first:start]).removeprefix(CAPTION)
        caption = Prose(words.lstrip(" "), line + first) if words else None
        yield Fence(language, options, body, line + at, indent, caption)
        at = start
    if start < len(lines):
        yield Prose("\n".join(lines[start:]), line + start)


def fences(text: str, line: int = 1) -> list[Fence]:
    """Only the fences of a text."""
    return [piece for piece in split(text, line) if isinstance(piece, Fence)]


def _caption(lines: list[str], after: int) -> tuple[int, int]:
    """Where the caption starts and ends: an empty stretch if there is none."""
    first = next((i for i in range(after, len(lines)) if lines[i].strip()), None)
    if first is None or not lines[first].lstrip().startswith(CAPTION):
        return after, after
    end = first
    while end < len(lines) and not re.match(r"\s*($|///|```|~~~)", lines[end]):
        end += 1
    return first, end
