"""Finding the columns in a CSV file, however a spreadsheet or a person saved it."""

import csv
import io
import re
import sys
from collections.abc import Callable, Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import TypeVar

from rlbook.io.listing import MOST_OUTCOMES, check_size

T = TypeVar("T")

REQUIRED = ("state", "action", "next", "probability", "reward")
OPTIONAL = ("done", "noise", "start")
HEADINGS = {name: name for name in REQUIRED + OPTIONAL} | {
    "nextstate": "next",
    "prob": "probability",
    "chance": "probability",
    "terminal": "done",
    "terminated": "done",
}
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference, where the bytes allow two
HEADER_WITHIN = 100  # lines


def to_text(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252.

    >>> to_text("café".encode("utf-16"))
    'café'
    """
    from charset_normalizer import from_bytes

    if data[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        raise ValueError("this is a workbook or an archive, not a CSV file: save it as CSV")
    # At the usual threshold, a table full of digits and symbols is rejected as noise.
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=100)
    if not readings:
        raise ValueError("this is not UTF-8, UTF-16 or Windows-1252 text: save it as UTF-8")
    return str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding)))


class Sheet:
    """The known columns of a CSV file as text, and the line on which each row began."""

    def __init__(self, text: str) -> None:
        source = io.StringIO(text.lstrip("\ufeff"), newline="")
        top = list(islice(source, HEADER_WITHIN))
        header_line, self.delimiter, header = _find_header(top)
        places = _places(header, header_line)
        wanted, width = itemgetter(*places.values()), len(header)
        cells: list[str] = []
        self.lines: list[int] = []
        rows = _rows(chain(top[header_line:], source), self.delimiter, header_line)
        for line, row in islice(rows, MOST_OUTCOMES + 1):
            if len(row) != width:
                if "".join(row[width:]).strip():
                    raise ValueError(
                        f"line {line} has {len(row)} cells, but the header has {width}: "
                        f"put quotes round any value that contains {self.delimiter!r}"
                    )
                row += [""] * (width - len(row))
            cells += map(sys.intern, wanted(row))  # repeated cells share their memory
            self.lines.append(line)
        if not self.lines:
            raise ValueError(f"there are no rows under the header on line {header_line}")
        check_size(len(self.lines))
        self.columns = {name: cells[i :: len(places)] for i, name in enumerate(places)}

    def read(self, name: str, meaning: Callable[[str], T]) -> list[T]:
        """The meaning of each cell in a column. A column that is left out has empty cells."""
        if name not in self.columns:
            return [meaning("")] * len(self.lines)
        column, meanings = self.columns[name], {}
        for cell in dict.fromkeys(column):
            try:
                meanings[cell] = meaning(cell.strip())
            except ValueError as error:
                line = self.lines[column.index(cell)]
                found = f"{cell.strip()!r:.60}" if cell.strip() else "nothing"
                raise ValueError(f"line {line}: the {name} column has {found}: {error}") from None
        return list(map(meanings.__getitem__, column))


def _heading(cell: str) -> str | None:
    """The column that a header cell names, whatever its case, spacing or unit in brackets."""
    return HEADINGS.get(re.sub(r"\([^()]*\)|[\W_]", "", cell.lower()))


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The line number, delimiter and cells of the line that names the most required columns."""
    candidates = [
        (number, delimiter, header)
        for number, line in enumerate(lines, 1)
        if "state" in line.lower() or "action" in line.lower()
        for delimiter in ",;\t|"
        for header in csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True)
    ]

    def named(candidate: tuple[int, str, list[str]]) -> int:
        return len({_heading(cell) for cell in candidate[2]}.intersection(REQUIRED))

    best = max(candidates, key=named, default=None)
    if best is None or named(best) < 2:
        raise ValueError(
            f"no header in the first {HEADER_WITHIN} lines: a CSV file needs a line that names "
            f"its columns, such as {','.join(REQUIRED)}"
        )
    return best


def _places(header: list[str], line: int) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, cell in enumerate(header):
        if name := _heading(cell):
            if name in places:
                both = f"{header[places[name]]!r} and {cell!r}"
                raise ValueError(f"line {line}: {both} both name the {name} column: keep one")
            places[name] = place
    if missing := [name for name in REQUIRED if name not in places]:
        raise ValueError(
            f"line {line}: the header has no {' or '.join(missing)} column: "
            f"it needs {', '.join(REQUIRED)}"
        )
    return places


def _rows(lines: Iterator[str], delimiter: str, above: int) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the number of its first line."""
    # The added line is an empty row, unless a quote was left open and swallows it.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)
    line, following, row = above, above + 1, []
    try:
        for row in reader:
            line, following = following, above + reader.line_num + 1
            if row and (row[0].strip() or "".join(row).strip()):
                yield line, row
    except csv.Error as error:
        raise ValueError(f"line {following}: is a quote left open? ({error})") from None
    if row:
        raise ValueError(f"line {line}: a quote is opened and never closed")
