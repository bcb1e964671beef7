"""Worlds from and to CSV files: one row for each outcome."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np

from rlbook.checks import between
from rlbook.io.cells import NO, YES, NumberReader, read_flag, read_name, write_name
from rlbook.io.listing import SUM_TOLERANCE, Listing
from rlbook.io.rows import Row, number_labels
from rlbook.io.sheets import OPTIONAL, REQUIRED, Sheet, to_text
from rlbook.tables import Labels

File = str | PathLike[str] | IO[str] | IO[bytes]


def read_csv(file: File, start: Any) -> tuple[Listing, Any]:
    """The outcomes in a file, and `start`, or if that is None, the file's own."""
    if isinstance(file, bytes) or (isinstance(file, str) and "\n" in file):
        raise ValueError("from_csv needs a path or an open file: try io.StringIO or io.BytesIO")
    data = Path(file).read_bytes() if isinstance(file, str | PathLike) else file.read()
    sheet = Sheet(to_text(data) if isinstance(data, bytes) else data)
    numeric = (sheet.columns.get(name, ()) for name in ("probability", "reward", "noise", "start"))
    numbers = NumberReader(chain.from_iterable(numeric), sheet.delimiter)

    state, action = sheet.read("state", read_name), sheet.read("action", read_name)
    listing = Listing(
        *number_labels(state, action, sheet.read("next", read_name)),
        probability=np.array(sheet.read("probability", partial(numbers.read, small=True))),
        reward=np.array(sheet.read("reward", numbers.read)),
        done=np.array(sheet.read("done", read_flag)),
        noise=np.array(sheet.read("noise", lambda cell: numbers.read(cell or "0"))),
        lines=sheet.lines,
    )
    if start is None and "start" in sheet.columns:
        start = _read_start(sheet, state, numbers)
    return listing, start


def _read_start(sheet: Sheet, states: list[str], numbers: NumberReader) -> dict[str, float] | None:
    """The start column gives a state's chance of being first, on any of that state's rows."""

    def read_chance(cell: str) -> float:
        if cell.lower() in YES | NO:
            return read_flag(cell)
        try:
            return between("start", numbers.read(cell, small=True), 0, 1)
        except ValueError:
            raise ValueError("write yes, or the chance of starting in this row's state") from None

    start: dict[str, float] = {}
    last = 0
    for line, state, chance in zip(
        sheet.lines, states, sheet.read("start", read_chance), strict=True
    ):
        if chance:
            if start.setdefault(state, float(chance)) != chance:
                both = f"{chance:g} here and {start[state]:g} above"
                raise ValueError(f"line {line}: the start chance of {state!r} is {both}: keep one")
            last = line
    if start and abs((total := sum(start.values())) - 1) > SUM_TOLERANCE:
        raise ValueError(
            f"line {last}: the start column sums to {total:.8g}, not 1: "
            "mark one state, or give each its chance"
        )
    return start or None


def write_csv(rows: Iterable[Row], states: Labels, actions: Labels, start: list[float]) -> str:
    """The text of a CSV file. A state's start chance goes on the first of its rows."""
    state_cells, action_cells = _name_cells(states), _name_cells(actions)
    unwritten = {state: chance for state, chance in zip(states, start, strict=True) if chance}
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(REQUIRED + OPTIONAL)
    for state, action, next_state, probability, reward, done, noise in rows:
        names = state_cells[state], action_cells[action], state_cells[next_state]
        ending = "yes" if done else "no"
        writer.writerow((*names, probability, reward, ending, noise, unwritten.pop(state, "")))
    return text.getvalue()


def _name_cells(labels: Labels) -> dict[Any, str]:
    cells = {name: write_name(str(name)) for name in labels}
    cell, uses = Counter(cells.values()).most_common(1)[0]
    if uses > 1:
        raise ValueError(f"{uses} {labels.kind}s would all be written as {cell!r}: rename them")
    return cells
