"""Runs a page in a process of its own, under a parent that holds the deadline.

That parent, the guard, runs none of the page's code. It can therefore always end the page and
all that the page started: when it has answered, when time is up, or when the caller has gone.
"""

import json
import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

import psutil

from _builder import journal
from _builder.errors import PageError, blamed_on, page_error
from _builder.inputs import Inputs

T = TypeVar("T")

SECONDS_A_PAGE = 300
TICK = 0.5  # seconds between looks at a running page, and for its stack to be written
CAN_FORK = sys.platform != "win32"
WARM: Any = multiprocessing.get_context("forkserver" if CAN_FORK else "spawn")
COPY: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
# Installed packages only: the book's own code is imported afresh for each page.
PRELOADED = [
    *("numpy.random", "matplotlib.figure", "matplotlib.backends.backend_svg", "markdown_exec"),
    *("pymdownx.superfences", "pygments.lexers.python", "charset_normalizer", "doctest", "psutil"),
]
# The same order of sets in every build, one thread for each page, and no windows.
SETTINGS = {
    "PYTHONHASHSEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
}


@dataclass(frozen=True)
class Job:
    function: str  # by name, so that importing it is part of the job
    arguments: tuple[Any, ...]
    file: Path  # the page
    root: Path


@dataclass
class Outcome:
    answer: Any  # what the function returned, or a PageError
    inputs: Inputs


def run(job: Job, give_up: Callable[[Inputs], bool] = lambda _: False) -> Outcome | None:
    """Wait for a job, unless `give_up` says otherwise. It is shown what has been read so far."""
    os.environ.update(SETTINGS)
    WARM.set_forkserver_preload(PRELOADED)
    seconds = float(os.environ.get("RLBOOK_SECONDS_A_PAGE", SECONDS_A_PAGE))
    ours, theirs = WARM.Pipe()
    process = WARM.Process(target=guard, args=(theirs, job, seconds))
    process.start()
    theirs.close()
    with ours:
        while isinstance(message := ours.recv(), dict) and not give_up(message):
            pass
    process.join()
    return None if isinstance(message, dict) else Outcome(pickle.loads(message[0]), message[1])


def guard(caller: Connection, job: Job, seconds: float) -> None:
    if CAN_FORK:
        os.setsid()  # Ctrl-C and a closed terminal end the caller, and this then tidies up
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, suppress(OSError):
        notes, deadline = journal.Journal(Path(folder)), time.time() + seconds
        os.environ[journal.SETTING] = json.dumps([folder, str(job.root), deadline])
        os.environ["TMPDIR"] = tempfile.tempdir = folder
        answers, sender = COPY.Pipe(duplex=False)
        page = COPY.Process(target=work, args=(sender, job))
        page.start()
        sender.close()
        try:
            while page.is_alive() and time.time() < deadline + TICK:
                if wait([answers, caller], TICK):
                    break
                caller.send(notes.inputs())
            answer = None
            with suppress(EOFError):
                answer = answers.poll() and answers.recv_bytes()
            if not answer:
                late = f"still running after {seconds:g} s"
                message = late if time.time() > deadline else "Python stopped while running this"
                answer = pickle.dumps(page_error(job.file, notes.line(job.file), message))
        finally:
            kill_family(page.pid)
            page.join()
        caller.send((answer, notes.inputs()))


def kill_family(page: int) -> None:
    """Every descendant, and the orphans in their process groups, such as a kernel's."""
    family = psutil.Process().children(recursive=True)
    if CAN_FORK:
        for leader in {page, *(process.pid for process in family)}:
            with suppress(OSError):  # it leads no group
                os.killpg(leader, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()


def work(sender: Connection, job: Job) -> None:
    if CAN_FORK:
        os.setpgid(0, 0)
    journal.begin()
    send_answer(sender, lambda: resolve_name(job.function)(*job.arguments), job.file, 1)
    threading.Event().wait()  # so that its children are still its own when the guard looks


def send_answer(sender: Connection, function: Callable[[], object], file: Path, line: int) -> None:
    try:
        with blamed_on(file, line, strict=False):
            sender.send(function())
    except PageError as error:
        sender.send(error)


def in_copy(function: Callable[[], T], file: Path, line: int) -> T:
    """Call a function in a copy of this process, so that whatever it changes is thrown away."""
    if not CAN_FORK:
        return function()
    answers, sender = COPY.Pipe(duplex=False)
    copy = COPY.Process(target=send_answer, args=(sender, function, file, line))
    copy.start()
    sender.close()
    with answers:
        answer: T = answers.recv()
    copy.join()
    if isinstance(answer, PageError):
        raise answer
    return answer
