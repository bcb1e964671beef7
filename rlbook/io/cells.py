"""What the cells of a spreadsheet mean: numbers, yes or no, and names that must stay text."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from unicodedata import normalize

# Spreadsheets write TRUE and FALSE in their own language.
YES = """yes y true t x ✓ ✔ wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda
    pravda igaz doğru истина ja oui sí sì si sim да"""
NO = """no n false f falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis
    yanliş yanlış ложь nein non não nee nej nei нет"""
FLAGS = dict.fromkeys([*YES.split(), "1", "1.0", "1,0", "1.00", "1,00"], True) | dict.fromkeys(
    [*NO.split(), "0", "0.0", "0,0", "0.00", "0,00", ""], False
)

TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # is 1,250 above a thousand, or below 2?
GROUPED = re.compile(  # in threes, or in twos and then a three as in India
    r"[+-]?[1-9]\d{0,2}([., '’])(?:(?:\d\d\1)+\d{3}|\d{3}(?:\1\d{3})*)(?:(?!\1)([.,])\d+)?"
)
CURRENCY = re.compile(
    r"(?:[A-Z]{0,2}\$|[¢£¤¥฿\u20a0-\u20c0￥円元]|kr\.?|Fr\.|zł|Kč|Ft|lei|руб\.?|р\.|грн\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RUB|BRL|MXN|ZAR)"
)
TYPESET = str.maketrans("−–－．，％\u00a0\u202f\u2009０１２３４５６７８９", "---.,%   0123456789")


def read_flag(cell: str) -> bool:
    """Yes or no, in the usual spellings. An empty cell is no."""
    if (flag := FLAGS.get(cell.lower())) is None:
        raise ValueError("write yes or no")
    return flag


def unformat(cell: str) -> tuple[str, str]:
    """A number without its currency and with a plain minus sign, and the currency.

    >>> unformat("($1,250.50)"), unformat("5- €"), unformat("£ -")
    (('-1,250.50', '$'), ('-5', '€'), ('0', '£'))
    """
    text, currency = cell.translate(TYPESET), ""
    if found := CURRENCY.search(text):
        before, after = text[: found.start()].strip(), text[found.end() :].strip()
        if before.strip("+-(") and after.strip("-)"):  # it stands within the number
            return cell, ""
        text, currency = before + after, found[0]
        if text == "-":  # the accounting format's zero
            return "0", currency
    if text.startswith("(") and text.endswith(")"):
        return f"-{text[1:-1].strip()}", currency
    return (f"-{text[:-1].strip()}" if text.endswith("-") else text.replace("- ", "-")), currency


class NumberReader:
    """Reads numbers with either decimal mark. Where one is in doubt, the file's others decide."""

    def __init__(self, cells: Callable[[], Iterable[str]], delimiter: str) -> None:
        self._cells, self._delimiter, self._currency = cells, delimiter, ""

    def read(self, cell: str, *, small: bool = False) -> float:
        """A decimal, an amount, a percentage or a fraction. A `small` one is not in thousands."""
        if cell[-4:-3] != ".":  # the quick way, for a plain number that cannot be thousands
            try:
                return float(cell)
            except ValueError:
                pass
        text, currency = unformat(cell)
        if currency and self._currency not in ("", currency):
            raise ValueError(f"other amounts are in {self._currency}, so use that throughout")
        self._currency = currency or self._currency
        if text.endswith("%"):
            return float(f"{self._decimal(text[:-1].rstrip(), small) / 100:.15g}")
        if "/" in text:
            above, below = (self._decimal(part.strip(), False) for part in text.split("/", 1))
            if below == 0:
                raise ValueError("a fraction cannot divide by 0")
            return above / below
        return self._decimal(text, small, currency)

    def _decimal(self, text: str, small: bool, currency: str = "") -> float:
        if not small and (grouped := GROUPED.fullmatch(text)):
            mark = grouped[1]
            if not (TWO_READINGS.fullmatch(text) and self._is_decimal_mark(mark, text, currency)):
                text = text.replace(mark, "")
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise ValueError("write a number, such as 0.8, 80% or 1/3") from None

    def _is_decimal_mark(self, mark: str, text: str, currency: str) -> bool:
        if len(self.decimal_marks) == 1:
            return mark in self.decimal_marks
        if not self.decimal_marks:
            if mark == "," and currency in ("$", "£", "¥", "￥", "₹"):
                return False
            if mark == "." and self._delimiter == "," and currency in ("", "$", "£"):
                return True
        raise ValueError(
            f"the {mark!r} could mark thousands or decimals, "
            f"so write {text.replace(mark, '')} or {text}0"
        )

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that the file uses where they can only be decimal."""
        marks = set()
        for cell in self._cells():
            text = unformat(cell.strip())[0].strip(" %")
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
