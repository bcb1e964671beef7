"""A lab's claims: each sentence that it may say, with what must be so when it does."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from tests.book.sweep.reading import shows


@dataclass(frozen=True)
class Claims:
    """A sentence is a regular expression, but for its full stops. `{name}` stands for a figure or
    a setting, and `{name.part}` for a part of one. Its condition is a function of the frame seen,
    or None.
    """

    sentences: dict[str, Callable | None]
    checks: Sequence[Callable] = ()  # these hold the figures to an independent computation
    cases: Sequence[dict] = ()  # settings worth playing to the end, such as awkward maps
    scripts: Sequence[Sequence] = ()  # presses and changes that chance would seldom make

    def said(self, seen):
        """The sentences that make up the status. Each must be known, and true."""
        rest, found = seen.frame.status + " ", []
        while rest:
            fits = {s: match for s in self.sentences if (match := pattern(s).match(rest))}
            assert fits, f"no claim has the words {rest.strip()!r}"
            true = [s for s, match in fits.items() if self.holds(s, match, seen)]
            assert true, f"this is not so: {max(fits, key=len)}"
            found.append(true[0])
            rest = rest[fits[true[0]].end() :]
        return found

    def holds(self, sentence, match, seen):
        names, condition = re.findall(r"\{(.+?)\}", sentence), self.sentences[sentence]
        quoted = all(shows(match[f"f{i}"], look_up(seen, name)) for i, name in enumerate(names))
        return quoted and (condition is None or condition(seen))


@cache
def pattern(sentence):
    pieces = [piece.replace(".", r"\.") for piece in re.split(r"\{.+?\}", sentence)]
    gaps = [rf"(?P<f{i}>(?:(?!\. ).)+?)" for i in range(len(pieces) - 1)]
    return re.compile("".join(piece + gap for piece, gap in zip(pieces, [*gaps, " "], strict=True)))


def look_up(seen, name):
    first, *parts = name.split(".")
    figure = seen.get(first) if first not in seen.settings else seen[first]
    for part in parts:
        by_index = isinstance(figure, list | tuple) and part.lstrip("-").isdigit()
        if by_index or isinstance(figure, dict):
            figure = figure[int(part) if by_index else part]
        else:
            figure = getattr(figure, part, None)
    return figure
