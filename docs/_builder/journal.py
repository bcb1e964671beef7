"""What a page's process, or its kernel, writes down as it goes, since it may be killed."""

import faulthandler
import json
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from _builder import inputs
from _builder.errors import blamed_line
from _builder.inputs import Access, Inputs

SETTING = "RLBOOK_JOURNAL"  # the folder, the book's root and the deadline, as JSON
writing: list[IO[str]] = []


def begin() -> None:
    """From now on, note what is read, and refuse writing in the book, which pages would share."""
    folder, root, deadline = json.loads(os.environ[SETTING])
    writing.append(Path(folder, "notes").open("a", buffering=1))  # noqa: SIM115
    # faulthandler's timer is a thread in C, so it runs whatever Python is stuck in.
    stack = os.open(Path(folder, f"stack-{os.getpid()}"), os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(stack)
    faulthandler.dump_traceback_later(max(deadline - time.time(), 0.01), file=stack)
    seen: set[Access] = set()

    def listen(access: Access) -> None:
        kind, path = access
        if access in seen or Access("write", path) in seen or path.is_relative_to(folder):
            return
        if kind == "write" and inputs.is_own(path, Path(root)):
            advice = "use tempfile.TemporaryDirectory"
            raise PermissionError(f"a page may not write {path.name} in the book; {advice}")
        seen.add(access)
        if kind != "write":
            note(kind, str(path), access.state())

    inputs.listeners.append(listen)


def note(*entry: object) -> None:
    for file in writing:
        file.write(f"{json.dumps(entry)}\n")


@dataclass
class Journal:
    folder: Path

    def entries(self) -> list[list[str]]:
        notes = self.folder / "notes"
        return [*map(json.loads, notes.read_text().split("\n")[:-1])] if notes.exists() else []

    def inputs(self) -> Inputs:
        reads = [entry for entry in reversed(self.entries()) if entry[0] != "line"]
        return {Access(kind, Path(path)): state for kind, path, state in reads}  # type: ignore[arg-type]

    def line(self, file: Path) -> int:
        """Where the page had got to: the block that began last, or better if there is a stack."""
        start = [1, *(int(entry[1]) for entry in self.entries() if entry[0] == "line")][-1]
        stacks = "".join(each.read_text(errors="replace") for each in self.folder.glob("stack-*"))
        frames = [(name, int(n)) for name, n in re.findall(r'File "(.*)", line (\d+)', stacks)]
        if in_cells := [line for name, line in frames if re.search(r"ipykernel_\d", name)]:
            return start + in_cells[-1] - 1
        return blamed_line(frames[::-1], file, start)
