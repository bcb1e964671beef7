"""From a file to its text."""

import re
from io import BytesIO
from typing import IO

from rlbook.io.rows import MOST_ROWS

MOST_BYTES = 1_000_000_000
BLOCK = 2**22  # bytes
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "cp932"]  # in order of preference
LINE_END = re.compile(rb"[\r\n]|\Z")


def read_bytes(file: IO[str] | IO[bytes], encoding: str | None) -> tuple[bytes, str]:
    """A file's content and its encoding. One past the limits is refused before it is parsed."""
    content, feeds, returns = BytesIO(), 0, 0
    while block := file.read(BLOCK):
        if isinstance(block, str):
            block, encoding = block.encode(), "utf_8"
        content.write(block)
        feeds, returns = feeds + block.count(b"\n"), returns + block.count(b"\r")
        if max(feeds, returns) > MOST_ROWS + 1 or content.tell() > MOST_BYTES:
            raise ValueError(
                f"too large: the limit for a file is {MOST_ROWS:,} rows and {MOST_BYTES:,} bytes. "
                "World.from_arrays takes larger worlds"
            )
    data = content.getvalue()
    if data[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        raise ValueError("this is a workbook or an archive, not a CSV file: save it as CSV")
    return data, encoding or _find_encoding(data)


def to_text(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16, Windows-1252, Windows-1251 or Shift-JIS.

    >>> to_text("café".encode("utf-16"))
    'café'
    """
    return str(*read_bytes(BytesIO(data), None)).lstrip("\ufeff")


def _find_encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    end = next(LINE_END.finditer(data, 4 * BLOCK)).start()  # of a huge file, judge only the top
    # At the usual threshold, a table full of digits and symbols is rejected as noise.
    readings = from_bytes(data[: end + end % 2], cp_isolation=ENCODINGS, threshold=100)
    if not readings:
        raise ValueError(
            "this is not text in a known encoding: save it as UTF-8, or give encoding="
        )
    # The library's own ranking takes short Western names, such as "Créé", for Cyrillic or Japanese.
    return min(
        readings,
        key=lambda r: (r.encoding != "utf_8", r.chaos - r.coherence, ENCODINGS.index(r.encoding)),
    ).encoding
