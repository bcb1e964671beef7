"""Which earlier blocks some code needs. Each Check replays them, and all would take seconds."""

import ast
import re
from contextlib import suppress
from copy import copy

from _runtime.names import reads_and_sets
from _runtime.replay import Block, runnable

# Merely using one of these ties no block to another.
STATELESS = {"rlbook", "numpy", "autograd", "gymnasium"}
STATELESS |= {"math", "itertools", "functools", "collections", "dataclasses"}
UNNAMED = re.compile(
    r"\b(eval|exec|globals|locals|vars|setattr|seed|seterr|set_printoptions)\(|import \*|__main__"
)


def needed(earlier: list[Block], *wanting: str) -> list[Block]:
    """Every earlier block, except those that no name ties to any code in `wanting`.

    A block counts if it so much as mentions a wanted name that the page made. It may have changed
    that value, or given it another name, so all of its names are wanted too. Of any other block,
    only the wanted imports are run.

    >>> page = [{"code": "a = []"}, {"code": "b = 2"}, {"code": "f(a)"}]
    >>> [block["code"] for block in needed(page, "a")]
    ['a = []', 'f(a)']
    """
    blocks = runnable(earlier)
    codes = [block["code"] for block in blocks]
    if any(map(UNNAMED.search, [*wanting, *codes])):
        return blocks
    wanted: set[str] = set()
    for code in wanting:
        with suppress(SyntaxError):  # running it will say so
            wanted |= reads_and_sets(code)[0]
    names, imported = [*map(reads_and_sets, codes)], [*map(imports, codes)]
    made = {
        name for (_, sets), lines in zip(names, imported, strict=True) for name in sets - {*lines}
    }
    while True:
        chosen, count = [], len(wanted)
        for block, (reads, sets), lines in zip(blocks, names, imported, strict=True):
            if wanted & made & (reads | sets):
                chosen.append(block)
                wanted |= reads | sets
            elif kept := [line for name, line in lines.items() if name in wanted]:
                chosen.append(block | {"code": "\n".join(kept)})
        if len(wanted) == count:
            return chosen


def imports(code: str) -> dict[str, str]:
    r"""The names that only top-level imports of STATELESS packages set, each with its statements.

    >>> imports("import numpy as np, random\nfrom math import e, pi\npi = 3")
    {'np': 'import numpy as np', 'e': 'from math import e'}
    """
    lines: dict[str, str] = {}
    rest = []
    for node in ast.parse(code).body:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            rest.append(node)
            continue
        for alias in node.names:
            one = copy(node)
            one.names, name = [alias], alias.asname or alias.name.partition(".")[0]
            if getattr(node, "module", alias.name).partition(".")[0] in STATELESS:
                lines[name] = f"{lines.get(name, '')}\n{ast.unparse(one)}".strip()
    assigned = reads_and_sets(ast.unparse(ast.Module(rest, [])))[1]
    return {name: line for name, line in lines.items() if name not in assigned}
