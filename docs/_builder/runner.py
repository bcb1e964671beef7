"""Runs a page's code in order, in one namespace."""

import os
import pickle
import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, TypeVar, cast
from uuid import uuid4

from _builder import browser_blocks, executing, inputs, journal, processes
from _builder.errors import PageError, blamed_on, page_error
from _runtime.blocks import Namespace, Output
from _runtime.replay import Block

T = TypeVar("T")
Results = list[tuple[object, bytes]]  # all that a page asked of its code, with the pickled answers

PAGE_SESSION = "page"
MAY_CHANGE = re.compile(r"[\w)\]]\s*\(|:=| in |\*")  # any other expression only looks things up


class CodeChanged(PageError):
    """The page asks for something that its last run did not, so all of it must run again."""


class Runner:
    """Wherever a method takes text and a `line`, that is the line on which the text starts.

    Given the `earlier` results of the same page, it runs nothing and answers from those.
    """

    def __init__(self, file: Path, root: Path, earlier: Results | None = None) -> None:
        self.file, self.root = file, root
        self.blocks = browser_blocks.Blocks()
        self.results: Results | None = []  # None if they cannot be used again
        self._earlier = None if earlier is None else iter(earlier)
        self._is_computing = False
        self._id = uuid4().hex

    def session(self, name: str = PAGE_SESSION) -> str:
        """markdown-exec's name for one of this page's sessions."""
        return f"{name} of {self._id}"

    @cached_property
    def namespace(self) -> Namespace:
        return executing.session_namespace(self.session())

    def fail(self, line: int, message: str) -> NoReturn:
        """Stop the build."""
        raise page_error(self.file, line, message)

    @contextmanager
    def running(self, line: int) -> Iterator[None]:
        """Run code in the page's folder. An exception, a warning or an exit stops the build."""

        def listen(access: inputs.Access) -> None:
            if access == ("file", self.file):  # then its prose is an input too
                self.results = None

        journal.note("line", line)
        with blamed_on(self.file, line), chdir(self.file.parent), inputs.listening(listen):
            yield

    def computed(self, key: object, line: int, work: Callable[[], T]) -> T:
        """The result of `work`, which `key` describes. All of a page's code runs through here."""
        if self._earlier is not None:
            asked, answer = next(self._earlier, (None, b""))
            if asked != key:
                raise CodeChanged
            cast(Results, self.results).append((key, answer))
            return cast(T, pickle.loads(answer))
        was_computing, self._is_computing = self._is_computing, True
        with self.running(line):
            result = work()
        self._is_computing = was_computing
        if self.results is not None and not was_computing:
            try:
                self.results.append((key, pickle.dumps(result)))
            except Exception:  # such as a generator that an exercise gives as its answer
                self.results = None
        return result

    def aside(self, key: object, line: int, work: Callable[[], T]) -> T:
        """The same, for work that must leave the page's values as they are."""
        return self.computed(key, line, lambda: processes.in_copy(work, self.file, line))

    def block(self, block: Block, work: Callable[[], T], key: object = None) -> T:
        """Do work that may change the page's values, and list it for the browser to replay."""
        key = key, block | {"line": 0}
        result, files = self.computed(key, block["line"], lambda: self._with_files(work))
        with blamed_on(self.file, block["line"], strict=False):
            self.blocks.add(block | {"files": files} if files else block)
        return result

    def run(self, code: str, line: int, *, echo: bool = False) -> list[Output]:
        """A block's outputs. It is the work for `block`."""
        return executing.run_block(code, line, self.session(), echo=echo)

    def evaluate(self, expression: str, line: int) -> Any:
        """An expression's value at this point of the page."""
        code = f"({expression.strip()})"

        def value() -> Any:
            compiled = compile(executing.at_line(code, line), self.file, "eval", dont_inherit=True)
            return eval(compiled, self.namespace)

        if not MAY_CHANGE.search(code):
            return self.computed(code, line, value)
        return self.block({"code": code, "line": line, "hidden": True, "inline": True}, value)

    def _with_files(self, work: Callable[[], T]) -> tuple[T, dict[str, str]]:
        """The result, and the book's data files that the work read, which the browser will need."""
        heard: set[inputs.Access] = set()
        with inputs.listening(heard.add):
            result = work()
        files = {}
        for kind, path in sorted(heard):
            is_data = kind == "file" and path.suffix not in (".py", ".md") and path.is_file()
            if is_data and inputs.is_own(path, self.root):
                name = Path(os.path.relpath(path, self.file.parent)).as_posix()
                files[name] = b64encode(path.read_bytes()).decode()
        return result, files
