"""Questions about a CSV file that can be read in two ways, where a guess could be wrong unseen."""

import re
from collections.abc import Container
from difflib import get_close_matches
from typing import NoReturn

from rlbook.io.cells import FLAGS, GROUPED, NumberReader, unformat
from rlbook.io.sheets import REQUIRED, Batch, Sheet, bare

NUMBER = re.compile(r"[+-]?[\d.,]*\d[\d.,]*([eE][+-]?\d+|/\d+| ?%)?")
DECIMAL = re.compile(r"[+-]?\d+,\d+ ?%?")
NOTES = re.compile(r"(note|comment|remark|description).*|")
ASIDES = re.compile(r"(note|comment|unnamed|truncat).*|id|index|row|line|n[or]?|number")
HINTS = {
    "noise": re.compile(r"nois|std|sigma|deviation|varia|spread|^var$|^sd|sd$"),
    "start": re.compile(r"start|init|first|begin"),
    "done": re.compile(""),  # whatever its name or language, a column of yes and no may be this
}
ENDINGS = {"done", "end", "terminal", "terminated", "finished"}  # as cells, in a column of kinds
MEANINGS = {
    "noise": "the standard deviation of the reward",
    "start": "where episodes start",
    "done": "whether the episode ends",
}


class UnreadColumns:
    """Watches for an ignored column whose heading and cells fit one that the file lacks."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.rows = sheet, 0
        self.suspects = [
            (place, name)
            for name, hint in HINTS.items()
            if name not in sheet.places
            for place, heading in enumerate(map(bare, sheet.header))
            if place not in sheet.places.values()
            if sheet.header[place].strip() or place > 0  # pandas leaves its row numbers unnamed
            if not ASIDES.fullmatch(heading)
            if hint.search(heading) or get_close_matches(heading, [name], cutoff=0.75)
        ]
        self.used: set[tuple[int, str]] = set()

    def watch(self, batch: Batch) -> None:
        """Drop the suspects that these rows rule out."""
        self.rows += len(batch.rows)
        for place, name in list(self.suspects):
            cells = {cell.strip().rstrip("-–").lower() for cell in set(batch.columns[place])}
            is_weight = name == "done" and cells <= {"1", "1.0"} and self.rows > 1
            if name == "done" and cells & ENDINGS:
                self._ask(place, name)
            if not all(cell in FLAGS or (name != "done" and _is_number(cell)) for cell in cells):
                self.suspects.remove((place, name))
            elif any(FLAGS.get(cell, True) for cell in cells) and not is_weight:
                self.used.add((place, name))

    def finish(self) -> None:
        """Ask about a suspect that no row has ruled out, unless it says nothing."""
        for suspect in self.suspects:
            if suspect in self.used:
                self._ask(*suspect)

    def _ask(self, place: int, name: str) -> NoReturn:
        heading = self.sheet.header[place].strip()
        column = f"the column {heading!r}" if heading else f"column {place + 1}"
        raise ValueError(
            f"line {self.sheet.header_line}: does {column} say {MEANINGS[name]}? "
            f"If so, name it {name}. If not, name it {f'note {heading}'.strip()!r}"
        )


class SplitNumbers:
    """Watches for a number such as 1,500 or 2,5 that a comma has split between two columns.

    Only a column that may be left empty can take in the second half unnoticed.
    """

    def __init__(self, sheet: Sheet, numbers: NumberReader) -> None:
        self.sheet, self.numbers = sheet, numbers
        self.names = {place: name for name, place in sheet.places.items()}
        self.places = [
            place
            for place, name in self.names.items()
            if sheet.delimiter == "," and name in ("reward", "noise", "start")
            if place + 1 < len(sheet.header) and self.names.get(place + 1) not in REQUIRED
        ]
        self.filled: set[int] = set()  # where the next column has numbers of its own

    def watch(self, batch: Batch) -> None:
        """Refuse a row that can be read both ways, unless the other rows settle it."""
        # A spare comma on every row is only a habit. On some, it is the sign of a split.
        width = max(len(self.sheet.header), min(map(len, batch.rows)))
        for place in self.places:
            if place in self.filled and len(batch.columns) == width:
                continue
            if not any(cell[:1].isdigit() for cell in set(batch.columns[place + 1])):
                continue
            doubtful = {
                line: (row, joined)
                for line, row in zip(batch.lines, batch.rows, strict=True)
                if len(row) > place + 1 and row[place + 1][:1].isdigit()
                if (joined := self._joined(row, place)) and joined in batch.written(line)
            }
            if self._is_filled(batch, place + 1, doubtful):
                self.filled.add(place)
            for line, (row, joined) in doubtful.items():
                if len(row) > width or not self._is_settled(row, place, joined):
                    first, second = (self.sheet.header[i].strip() for i in (place, place + 1))
                    raise ValueError(
                        f"line {line}: is {joined} one number, or the {first} and then the "
                        f'{second or "next column"}? If it is one, write "{joined}" in quotes. '
                        "If not, put a space after the comma"
                    )

    def _joined(self, row: list[str], place: int) -> str | None:
        """The cell at `place` and the next as one number, if the row makes sense that way too."""
        joined = f"{row[place]},{row[place + 1].strip()}"
        number = unformat(joined)[0]
        if number.endswith(",0") or not (GROUPED.fullmatch(number) or DECIMAL.fullmatch(number)):
            return None
        for i, cell in enumerate(row[place + 2 :], place + 2):  # each would move one to the left
            if cell.strip() and not _is_number(cell) and (i in self.names or i - 1 in self.names):
                return None
        return joined

    def _is_filled(self, batch: Batch, place: int, doubtful: Container[int]) -> bool:
        """Whether the rows show that this column holds numbers of its own."""
        if min(map(len, batch.rows)) <= place or NOTES.fullmatch(bare(self.sheet.header[place])):
            return False
        column = batch.columns[place]
        if place not in self.names and len(column) > 1 and all(map(_is_number, set(column))):
            return True
        sure = {
            cell for line, cell in zip(batch.lines, column, strict=True) if line not in doubtful
        }
        return any(map(_is_number, sure))

    def _is_settled(self, row: list[str], place: int, joined: str) -> bool:
        is_yes = self.names.get(place + 1) in ("done", "start") and row[place + 1].strip() == "1"
        if is_yes or place in self.filled:
            return True
        is_thousands = GROUPED.fullmatch(unformat(joined)[0])
        return not is_thousands and self.numbers.decimal_marks == {"."}


def _is_number(cell: str) -> bool:
    return NUMBER.fullmatch(unformat(cell.strip())[0]) is not None
