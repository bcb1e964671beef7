"""After a prose edit no code runs, and after any other all does. Both match a fresh build."""

import sys
from types import ModuleType

import pytest

PAGE = """# Title

```python
import numpy as np
import counter
rng = np.random.default_rng(0)
rate = 0.5
```

The rate is {{ rate }}.

```python
counter.ran("slow")
slow = rng.random(3)
print(slow.round(2))
```

Figure: The first is {{ slow[0]:.2f }}.

````exercise number
What is twice {{ rate }}? See [the top](#title).
answer: 2 * rate
hint: Double it.
solution: It is {{ 2 * rate }}.
````

```pycon
>>> rate = 2 * rate
```

```python
counter.ran("last")
print(rate, round(rng.random(), 2))
```

At the end it is {{ rate }}.

```python exec="on" idprefix=""
print("[Top](#title)")
```

````exercise function
Write it.
starter:
    def f(): ...
answer:
    def f(): return rate
check: f()
hint: Look up.
solution: So.
````
"""

# An edit, and the counted blocks that must run again after it.
EDITS = {
    "prose": ("The rate is", "New\n\nlines. The rate is", []),
    "a caption": ("The first is", "It starts with", []),
    "an exercise's words": ("Double it.", "Add $x$ to itself.", []),
    "a format": ("slow[0]:.2f", "slow[0]:.3f", []),
    "a block folded": ("```python\nimport", "```python folded\nimport", []),
    "an expression": ("slow[0]", "slow[1]", ["slow", "last"]),
    "an exercise's answer": ("return rate", "return -rate", ["slow", "last"]),
    "an option of markdown-exec": ('exec="on"', 'exec="on" result="text"', ["slow", "last"]),
    "the last block": ("print(rate, ", "print(-rate, ", ["slow", "last"]),
    "the first block": ("default_rng(0)", "default_rng(1)", ["slow", "last"]),
    "a new draw in a sentence": ("The rate is", "{{ rng.random():.2f }}", ["slow", "last"]),
    "a change in a sentence": ("What is twice", "{{ (rate := 3) }}", ["slow", "last"]),
    "a block removed": ("```pycon\n>>> rate = 2 * rate\n```", "", ["slow", "last"]),
}


@pytest.fixture
def runs(monkeypatch):
    counter, runs = ModuleType("counter"), []
    counter.ran = runs.append
    monkeypatch.setitem(sys.modules, "counter", counter)
    return runs


@pytest.mark.parametrize("edit", EDITS)
def test_after_an_edit(build_text, runs, edit):
    old, new, expected = EDITS[edit]
    edited = PAGE.replace(old, new)
    assert edited != PAGE
    earlier = build_text(PAGE).results
    runs.clear()
    remembered = build_text(edited, earlier=earlier)
    assert runs == expected
    fresh = build_text(edited)
    for part in ("markdown", "fragments", "links", "files"):
        assert getattr(remembered, part) == getattr(fresh, part)


def test_a_page_that_reads_its_own_prose_always_runs(build_text):
    page = "Words: {{ len(__import__('pathlib').Path('index.md').read_text()) }}"
    assert build_text(page).results is None
