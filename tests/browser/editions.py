"""One small book in three editions, for tests that replace a site under its reader."""

import shutil

LAB, LESSON = "loop.weeks", "lessons/loop/"
PAGE = """# Weeks

```python
import rlbook as rl
print("edition", rl.EDITION)
```

This is the {{ rl.EDITION }} edition.

```lab loop.weeks
```

```lab loop.learning
```
"""
EXAM_TIMES = """
def _exam(exam=worlds.exam, **options):
    world = exam(**options)
    rows = [
        (state, action, each.next_state, each.probability, %d * each.reward)
        for state in world.states
        for action in world.actions
        for each in world.outcomes(state, action)
    ]
    return World.from_rows(rows, start="tired")

worlds.exam = _exam
"""


def build_editions(tiny_book, folder):
    """The second has another library, and the third has another editor too."""
    book = tiny_book({"lessons/loop.md": PAGE}, own_library=True)
    library = book.root / "rlbook/__init__.py"
    source, sites = library.read_text("utf-8"), {}
    for times, edition in enumerate(["first", "second", "third"], 1):
        rewards = EXAM_TIMES % times if times > 1 else ""
        library.write_text(f"{source}\nEDITION = {edition!r}\n{rewards}", "utf-8")
        if edition == "third":
            with (book.docs / "assets/js/editor/codemirror.js").open("a") as script:
                script.write("globalThis.changed = true;")
        sites[edition] = shutil.move(book.build(), folder / edition)
    return sites
