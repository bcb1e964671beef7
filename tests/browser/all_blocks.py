"""Runs in the browser: many presses of Run in one interpreter, for test_editor_book.py."""

from _runtime import reader, replay
from _runtime.blocks import new_namespace


def run_all(presses):
    """Each block runs after all those before it, carrying on from the last press's names."""
    ran, names, results = 0, new_namespace(), []
    for blocks, code, source in presses:
        if source:  # it is pressed alone
            results.append(reader.run(blocks, code, source))
            continue
        replay.new_namespace = lambda: names
        reader.prepared = (blocks[:-1], replay.replay(blocks[ran:-1]))
        results.append(reader.run(blocks, code, source))
        ran = len(blocks)
    return results
