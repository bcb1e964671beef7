"""Worlds from and to CSV files: one row for each outcome."""

import csv
import io
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, Any

from rlbook.checks import between
from rlbook.io.cells import FLAGS, NumberReader, read_flag, read_name, write_name
from rlbook.io.doubts import SplitNumbers, UnreadColumns
from rlbook.io.listing import SUM_TOLERANCE, Listing
from rlbook.io.rows import Columns, Row, list_columns
from rlbook.io.sheets import OPTIONAL, REQUIRED, Batch, Sheet
from rlbook.io.text import read_bytes
from rlbook.tables import Labels

File = str | PathLike[str] | IO[str] | IO[bytes]


@contextmanager
def naming(file: File) -> Iterator[None]:
    """Begin any error about a file's content with the file's name, if it has one."""
    if not hasattr(file, "read") and (not isinstance(file, str | PathLike) or "\n" in str(file)):
        raise ValueError("from_csv needs a path or an open file: try io.StringIO or io.BytesIO")
    path = file if isinstance(file, str | PathLike) else getattr(file, "name", None)
    try:
        yield
    except ValueError as error:
        if not isinstance(path, str | PathLike):
            raise
        joint = ", " if str(error).startswith("line ") else ": "
        raise ValueError(f"{Path(path).name}{joint}{error}") from None


def read_csv(file: File, start: Any, encoding: str | None) -> tuple[Listing, Any]:
    """The outcomes in a file, and `start`, or if that is None, the file's own."""
    with open(file, "rb") if isinstance(file, str | PathLike) else nullcontext(file) as source:
        sheet = Sheet(*read_bytes(source, encoding))
    numbers = NumberReader(partial(_numeric_cells, sheet), sheet.delimiter)
    unread, splits = UnreadColumns(sheet), SplitNumbers(sheet, numbers)
    lines, starts = array("i"), _StartColumn(sheet, numbers)

    def read(batch: Batch) -> Columns:
        unread.watch(batch)
        splits.watch(batch)
        lines.extend(batch.lines)
        names = [sheet.read(batch, name, read_name) for name in ("state", "action", "next")]
        if start is None:
            starts.read(batch, names[0])
        return (
            *names,
            sheet.read(batch, "probability", partial(numbers.read, small=True)),
            sheet.read(batch, "reward", numbers.read),
            sheet.read(batch, "done", read_flag),
            sheet.read(batch, "noise", lambda cell: numbers.read(cell or "0")),
        )

    listing = list_columns(map(read, sheet.batches()))
    if not lines:
        raise ValueError(f"line {sheet.header_line}: there are no rows under the header")
    unread.finish()
    listing.lines = lines
    return listing, starts.checked() if start is None else start


def _numeric_cells(sheet: Sheet) -> Iterator[str]:
    for batch in sheet.batches():
        for name in sheet.places.keys() & {"probability", "reward", "noise", "start"}:
            yield from set(batch.columns[sheet.places[name]])


class _StartColumn:
    """It gives a state's chance of being first, on any of that state's rows."""

    def __init__(self, sheet: Sheet, numbers: NumberReader) -> None:
        self.sheet, self.numbers, self.last_line = sheet, numbers, 0
        self.chances: dict[str, float] = {}

    def read(self, batch: Batch, states: list[str]) -> None:
        column = self.sheet.read(batch, "start", self._chance)
        for line, state, chance in zip(batch.lines, states, column, strict=True):
            if chance:
                if self.chances.setdefault(state, chance) != chance:
                    both = f"{chance:g} here and {self.chances[state]:g} above: keep one"
                    raise ValueError(f"line {line}: the start chance of {state!r} is {both}")
                self.last_line = line

    def checked(self) -> dict[str, float] | None:
        if self.chances and abs((total := sum(self.chances.values())) - 1) > SUM_TOLERANCE:
            raise ValueError(
                f"line {self.last_line}: the start column adds up to {total:.8g}, not 1: "
                "mark one state, or give each its chance"
            )
        return self.chances or None

    def _chance(self, cell: str) -> float:
        if cell.lower() in FLAGS:
            return float(read_flag(cell))
        try:
            return between("start", self.numbers.read(cell, small=True), 0, 1)
        except ValueError:
            raise ValueError("write yes, or the chance of starting in this row's state") from None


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
