"""A page's blocks as the browser gets them. It cannot run those that need a library it lacks."""

import ast

from _runtime.names import reads_and_sets
from _runtime.replay import Block

NOT_IN_BROWSER = {"matplotlib": "matplotlib", "scipy": "SciPy"}


class Blocks(list[Block]):
    def __init__(self) -> None:
        # For each name that the browser cannot make: the block at fault, and what it imports.
        self._lacking: dict[str, tuple[int, str]] = {}

    def add(self, block: Block) -> None:
        reads, sets = reads_and_sets(block["code"])
        causes = [(block["line"] - 1, library) for library in missing_from_browser(block["code"])]
        causes += [self._lacking[name] for name in sorted(reads) if name in self._lacking]
        self._lacking = {name: why for name, why in self._lacking.items() if name not in sets}
        self._lacking |= dict.fromkeys(sets, causes[0]) if causes else {}
        self.append(block | {"lacks": causes[0]} if causes else block)


def missing_from_browser(code: str) -> list[str]:
    """The libraries that this code imports and the browser lacks.

    >>> missing_from_browser("import numpy, matplotlib.pyplot as plt; from scipy import stats")
    ['matplotlib', 'SciPy']
    """
    nodes = [n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Import | ast.ImportFrom)]
    modules = [getattr(node, "module", alias.name) for node in nodes for alias in node.names]
    return [NOT_IN_BROWSER[top] for m in modules if (top := m.partition(".")[0]) in NOT_IN_BROWSER]
