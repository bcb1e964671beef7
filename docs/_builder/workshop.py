"""Builds pages side by side and, under `mkdocs serve`, keeps each until what it read changes."""

import os
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from pathlib import Path

from _builder import processes
from _builder.book import Book
from _builder.inputs import COMMAND, Access, Inputs, changed
from _builder.processes import Job, Outcome

MOST_AT_ONCE = 4
MOST_RESTARTS = 5  # of a page whose inputs change while it runs


class Workshop:
    def __init__(self, *, is_served: bool) -> None:
        self.is_served, self.remember = is_served, not os.environ.get("RLBOOK_NO_CACHE")
        self.pages: dict[str, Future[Outcome]] = {}
        self._kept: dict[str, tuple[Book, Outcome]] = {}
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_AT_ONCE))
        self._closed = threading.Event()

    def start(self, book: Book, paths: list[str]) -> None:
        self._kept = {path: kept for path, kept in self._kept.items() if path in paths}
        self.pages = {path: self._threads.submit(self._build, book, path) for path in paths}

    def _build(self, book: Book, path: str) -> Outcome:
        file = book.docs / path
        for restarts in range(MOST_RESTARTS + 1):
            results, inputs = None, Inputs()
            last_book, last = self._kept.get(path, (None, None))
            if self.remember and last and COMMAND not in last.inputs:
                stale = changed(last.inputs).keys()
                if not stale and book == last_book:
                    return last
                if stale <= {Access("file", file)}:  # perhaps only its prose has changed
                    results = getattr(last.answer, "results", None)
                    inputs = {each: then for each, then in last.inputs.items() if each not in stale}

            def give_up(so_far: Inputs, may: bool = restarts < MOST_RESTARTS) -> bool:
                # The author may have mended an endless loop, and the next build waits for this one.
                return self._closed.is_set() or (self.is_served and may and bool(changed(so_far)))

            job = Job("_builder.building:build_page", (book, path, results), file, book.root)
            if outcome := processes.run(job, give_up):
                outcome.inputs |= {} if results is None else inputs  # those results came from these
                self._kept[path] = book, outcome
                return outcome
            if self._closed.is_set():
                break
        raise CancelledError

    def signal_changes(self, signal: Path, watched: Iterable[str]) -> None:
        """Until closed, touch `signal` whenever an input changes outside the `watched` folders."""
        folders, last = tuple(os.path.join(each, "") for each in watched), Inputs()
        while not self._closed.wait(processes.TICK):
            outside = {
                (access, state)
                for _, outcome in [*self._kept.values()]
                for access, state in outcome.inputs.items()
                if not os.path.join(access.path, "").startswith(folders)
            }
            now: Inputs = {each: new for each, old in outside if (new := each.state()) != old}
            if now.items() - last.items():
                signal.touch()
            last = now

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(cancel_futures=True)
