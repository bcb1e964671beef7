"""Bring a fresh interpreter to a point of a page, by running the blocks that come before it."""

import ast
from base64 import b64decode
from contextlib import suppress
from pathlib import Path
from typing import Any

from _runtime import worker
from _runtime.blocks import Namespace, new_namespace, run_block
from _runtime.redefine import redefine

# An entry of a page's page-blocks. It has `code` and `line`, and may have:
#   echo     it was written at the >>> prompt
#   hidden   it is not shown; `inline` if it is an expression in a sentence
#   files    the data files that it reads, in base64
#   lacks    why the browser cannot run it
#   source   it shows the library's function of this name, and is run only if it is edited
#   edit     the reader's version of it
Block = dict[str, Any]
EARLIER = "<an earlier block>"


def replay(blocks: list[Block]) -> Namespace:
    """Run these blocks in silence, outside the time limit, and return the names that they make.

    A reader's edit may never end, so from the first of those on each block has the limit.
    """
    namespace = new_namespace()
    worker.clock(False)
    timed = False
    for block in runnable(blocks):
        if timed := timed or "edit" in block:
            worker.clock(True)
        write_files(block)
        try:
            run_quietly(block, namespace)
        except Exception as error:
            error.add_note("(That was in an earlier block, which runs before this one.)")
            raise
    worker.clock(True)
    return namespace


def runnable(blocks: list[Block]) -> list[Block]:
    """All but those that the browser cannot run, and library code that is only shown."""
    return [b for b in blocks if "lacks" not in b and ("source" not in b or "edit" in b)]


def run_quietly(block: Block, namespace: Namespace) -> None:
    """A doctest may show an error on purpose, and a claim need not hold for a reader's edit."""
    code = str(block.get("edit", block["code"]))
    if "source" in block:
        redefine(block["source"], code, EARLIER)
    elif block.get("echo") or block.get("hidden"):
        for _, statement in statements(code, EARLIER):
            with suppress(Exception):
                run_block(statement, namespace, EARLIER)
    else:
        run_block(code, namespace, EARLIER)


def statements(code: str, filename: str) -> list[tuple[int, str]]:
    r"""The code in pieces that end where a statement does, each with its first line's number.

    >>> statements("x = 1; y = 2\nif x:\n    y", "f")
    [(1, 'x = 1; y = 2'), (2, 'if x:\n    y')]
    """
    lines = code.split("\n")
    ends = sorted({node.end_lineno or 0 for node in ast.parse(code, filename).body})
    return [(i + 1, "\n".join(lines[i:j])) for i, j in zip([0, *ends], ends, strict=False)]


def write_files(block: Block) -> None:
    """Put the data files that a block reads where it will look for them."""
    for name, content in block.get("files", {}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(b64decode(content))
