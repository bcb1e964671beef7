"""Finding the header and the rows of a CSV file, however a spreadsheet or a person saved it."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from itertools import chain, islice, tee, zip_longest
from typing import TypeVar

T = TypeVar("T")

REQUIRED = ("state", "action", "next", "probability", "reward")
OPTIONAL = ("done", "noise", "start")
OTHER_NAMES = {
    "next": "nextstate",
    "probability": "prob chance probabilities",
    "done": "terminal terminated terminate termination end ended ending finished gameover",
    "noise": "std stdev stddev sd sigma standarddeviation rewardstd rewardsd rewardnoise noisestd",
    "start": "initial startprob startprobability startchance",
}
HEADINGS = {
    heading: name
    for name in REQUIRED + OPTIONAL
    for heading in (name, *OTHER_NAMES.get(name, "").split())
}
HEADER_WITHIN = 100  # lines
BATCH = 2000  # cells; larger batches are slower, because the garbage collector sees them


@dataclass
class Batch:
    """Some rows of a sheet, by column."""

    columns: list[Sequence[str]]
    rows: list[list[str]]
    lines: list[int]  # the line on which each row begins
    text: list[str]  # as written, up to the line on which the last row begins

    def written(self, line: int) -> str:
        """A line with its quotes and spaces."""
        return self.text[line - self.lines[-1] - 1]


class Sheet:
    """A CSV file's header, the place of each known column, and its rows a batch at a time."""

    def __init__(self, data: bytes, encoding: str) -> None:
        self._data, self._encoding = data, encoding
        top = [line.lstrip("\ufeff") for line in islice(self._lines(), HEADER_WITHIN)]
        self.header_line, self.delimiter, self.header = _find_header(top)
        self.places = _places(self.header, self.header_line)

    def batches(self) -> Iterator[Batch]:
        """The rows under the header that are not empty. Short ones are filled with empty cells."""
        lines, copy = tee(islice(self._lines(), self.header_line, None))
        numbered, width, last = self._rows(lines), len(self.header), self.header_line
        while batch := list(islice(numbered, 1 + BATCH // width)):
            starts, rows = map(list, zip(*batch, strict=True))
            columns: list[Sequence[str]] = list(zip_longest(*rows, fillvalue=""))
            columns += [[""] * len(rows)] * (width - len(columns))
            yield Batch(columns, rows, starts, list(islice(copy, starts[-1] - last)))
            last = starts[-1]

    def read(self, batch: Batch, name: str, meaning: Callable[[str], T]) -> list[T]:
        """The meaning of each cell in a column. A column that is left out has empty cells."""
        if name not in self.places:
            return [meaning("")] * len(batch.lines)
        column, meanings = batch.columns[self.places[name]], {}
        for cell in dict.fromkeys(column):
            try:
                meanings[cell] = meaning(cell.strip())
            except ValueError as error:
                line, heading = batch.lines[column.index(cell)], self.header[self.places[name]]
                found = f"{cell.strip()!r:.60}" if cell.strip() else "nothing"
                is_guess = name in OPTIONAL and bare(heading) != name
                other = f", or rename the column if it does not mean {name}" if is_guess else ""
                raise ValueError(
                    f"line {line}: the {heading.strip()} column has {found}: {error}{other}"
                ) from None
        return list(map(meanings.__getitem__, column))

    def _lines(self) -> Iterator[str]:
        try:
            yield from TextIOWrapper(BytesIO(self._data), self._encoding, newline="")
        except LookupError:
            raise ValueError(f"unknown encoding {self._encoding!r}: try 'cp1250'") from None
        except UnicodeError:
            raise ValueError(
                f"this is not all {self._encoding} text: save it as UTF-8, or give encoding="
            ) from None

    def _rows(self, lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with the number of its first line."""
        # The added line is an empty row, unless a quote was left open and swallows it.
        reader = csv.reader(chain(lines, ["\n"]), delimiter=self.delimiter, skipinitialspace=True)
        above, width = self.header_line, len(self.header)
        line, following, row = above, above + 1, []
        try:
            for row in reader:
                line, following = following, above + reader.line_num + 1
                if len(row) > width and "".join(row[width:]).strip():
                    raise ValueError(
                        f"line {line}: the row has {len(row)} cells, but the header has {width}: "
                        f"put quotes round any value that contains {self.delimiter!r}"
                    )
                # A table pasted from Markdown ends with a code fence.
                if row and (row[0].strip("` \t") or "".join(row[1:]).strip()):
                    yield line, row
        except csv.Error as error:
            raise ValueError(f"line {following}: is a quote left open? ({error})") from None
        if row:
            raise ValueError(f"line {line}: a quote is opened and never closed")


def bare(heading: str) -> str:
    """A heading without its capitals, spacing, unit in brackets, or words that add nothing.

    >>> bare("Reward (£)"), bare("is_done?"), bare("Episode ends")
    ('reward', 'done', 'ends')
    """
    letters = re.sub(r"\([^()]*\)|\[[^][]*\]|[\W_]", "", heading.lower())
    return re.sub(r"^(is|has|episode)+|(flag|episode)$", "", letters)


def _column_named(heading: str) -> str | None:
    return HEADINGS.get(bare(heading)) or HEADINGS.get(bare(heading).removesuffix("s"))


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
        return len({_column_named(cell) for cell in candidate[2]}.intersection(REQUIRED))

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
        if name := _column_named(cell):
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
