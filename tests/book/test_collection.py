"""Every block is a test, and a changed number reaches its author."""

import re
import shutil
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from tests.books import ROOT
from tests.page_tests import RECORDED, shift_seeds


def run_pytest(root, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8").stdout


def test_every_python_block_is_collected():
    """Another parser finds the blocks, and pytest is asked what it would run by default."""
    expected = set()
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        # With indented code turned off, a fence counts however far it is indented.
        tokens = MarkdownIt().disable(["code", "html_block"]).parse(page.read_text("utf-8"))
        expected |= {
            f"{page.relative_to(ROOT).as_posix()}::line-{token.map[0] + 1}"
            for token in tokens
            if token.type == "fence" and re.match(r"(?i)\W*i?py", token.info)
        }
    collected = set(run_pytest(ROOT, "--collect-only", "-q", "--ignore=tests").splitlines())
    assert len(expected) > 20
    assert expected - collected == set()
    assert "rlbook/updates.py::rlbook.updates.nudge" in collected


def test_every_recording_has_its_page():
    recordings = list((ROOT / RECORDED).rglob("*.txt"))
    assert recordings
    for recording in recordings:
        page = recording.relative_to(ROOT / RECORDED).with_suffix(".md")
        assert (ROOT / "docs" / page).exists() or (ROOT / page).exists(), recording


LESSON = """```python
import numpy as np
draw = np.random.default_rng(0).random()
print(f"{draw:.3f}")
```

```pycon
>>> 1 + 1
2
```

```python hidden one-run
assert round(draw, 3) == 0.637
```
"""


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "conftest.py", tmp_path)
    paths = f'"{ROOT.as_posix()}" "{(ROOT / "docs").as_posix()}"'
    (tmp_path / "pytest.ini").write_text(f"[pytest]\npythonpath = {paths}\n")
    (tmp_path / "docs/lessons").mkdir(parents=True)
    (tmp_path / "docs/other.md").write_text("```python\n1 / 0\n```")
    return tmp_path


def test_recording_then_changing_a_page(project):
    page = "docs/lessons/one.md"
    (project / page).write_text(LESSON)
    assert f"FAILED {page}::line-1" in run_pytest(project, page)
    assert " 6 passed" in run_pytest(project, page, "--record")
    assert "0.637" in (project / RECORDED / "lessons/one.txt").read_text("utf-8")

    (project / page).write_text("New prose.\n\n" + LESSON)
    assert " 6 passed" in run_pytest(project, page)

    changed = LESSON.replace("{draw:", "{draw + 0.001:").replace(" one-run", "")
    (project / page).write_text(changed)
    report = run_pytest(project, page)
    assert "-0.637\n+0.638" in report
    assert "With 1000 added to each seed, " in report
    assert "4 failed, 2 passed" in report


@pytest.mark.parametrize(
    ("code", "shifted"),
    [
        ("def train(seed: int = 1): ...", "def train(seed: int = 11): ..."),
        ("SEED = 3", "SEED = 13"),
        (
            "[f(seed) for seed in range(3)]",
            "[f(seed) for seed in [each + 10 for each in range(3)]]",
        ),
        ("if seed == 3: f(seed=seed, runs=2)", "if seed == 3: f(seed=seed, runs=2)"),
    ],
)
def test_shifting_seeds(code, shifted):
    assert shift_seeds(code, 10) == shifted


SOME_SLOW = """import pytest
@pytest.fixture
def browser(): ...
def test_quick(): ...
def test_by_fixture(browser): ...
@pytest.mark.slow
def test_by_marker(): ...
"""


@pytest.mark.parametrize(
    ("arguments", "summary"),
    [
        ([], "1 passed, 2 deselected"),
        (["--slow"], "3 passed"),
        (["-n", "auto", "test_some.py"], "3 passed"),
        (["-k", "test_by"], "2 passed, 1 deselected"),
    ],
)
def test_slow_tests_run_when_they_are_asked_for(project, arguments, summary):
    (project / "test_some.py").write_text(SOME_SLOW)
    report = run_pytest(project, "--ignore=docs", *arguments)
    assert f" {summary} in " in report
    assert "workers" not in report
