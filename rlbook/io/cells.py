"""What the cells of a spreadsheet mean: numbers, yes or no, and names that must stay text."""

import re
from collections.abc import Iterable
from functools import cached_property
from unicodedata import normalize

YES = {"yes", "y", "true", "t", "1", "1.0", "1,0", "x"}
NO = {"no", "n", "false", "f", "0", "0.0", "0,0", ""}

TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # is 1,250 above a thousand, or below 2?
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
TYPESET = str.maketrans({"−": "-", "–": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " "})


def read_flag(cell: str) -> bool:
    """Yes or no, in the usual spellings. An empty cell is no."""
    if cell.lower() in YES | NO:
        return cell.lower() in YES
    raise ValueError("write yes or no")


class NumberReader:
    """Reads numbers with either decimal mark. Where one is in doubt, the file's others decide."""

    def __init__(self, cells: Iterable[str], delimiter: str) -> None:
        self._cells, self._delimiter = cells, delimiter

    def read(self, cell: str, *, small: bool = False) -> float:
        """A decimal, a percentage or a fraction. A `small` number cannot be in the thousands."""
        cell = cell if cell.isascii() else cell.translate(TYPESET)
        if cell.endswith("%"):
            return float(f"{self._decimal(cell[:-1].rstrip(), small) / 100:.15g}")
        if "/" in cell:
            above, below = (self._decimal(part.strip(), False) for part in cell.split("/", 1))
            if below == 0:
                raise ValueError("a fraction cannot divide by 0")
            return above / below
        return self._decimal(cell, small)

    def _decimal(self, text: str, small: bool) -> float:
        if not small and (grouped := GROUPED.fullmatch(text)):
            mark = grouped[1]
            if TWO_READINGS.fullmatch(text) is None or not self._is_decimal_mark(mark, text):
                text = text.replace(mark, "")
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise ValueError("write a number, such as 0.8, 80% or 1/3") from None

    def _is_decimal_mark(self, mark: str, text: str) -> bool:
        if mark == "." and self._delimiter == "," and "," not in self._decimal_marks:
            return True
        if len(self._decimal_marks) == 1:
            return mark in self._decimal_marks
        raise ValueError(
            f"the {mark!r} could mark thousands or decimals, "
            f"so write {text.replace(mark, '')} or {text}0"
        )

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that the file uses where they can only be decimal."""
        marks = set()
        for cell in set(self._cells):
            text = cell.translate(TYPESET).strip(" %\t")
            if grouped := GROUPED.fullmatch(text):
                marks.add(grouped[2])
            elif "/" not in text:
                marks.update(mark for mark in ".," if mark in text)
        return marks - {None}


def write_name(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would run, or a reader would tidy.

    >>> write_name("=1+1"), write_name("tired")
    ("'=1+1", 'tired')
    """
    if name and name == normalize("NFC", name.strip()) and name[0] not in "=+-@'＝＋－＠":
        return name
    return f"'{name}'" if name[-1:].strip() in ("", "'") else f"'{name}"


def read_name(cell: str) -> str:
    """Undo `write_name`, and leave any other apostrophe alone."""
    if not cell:
        raise ValueError("every row needs one")
    if cell[0] == "'" and write_name(name := cell[1:].removesuffix("'")) == cell:
        return name
    return normalize("NFC", cell)  # an accent can be typed in two ways that look the same
