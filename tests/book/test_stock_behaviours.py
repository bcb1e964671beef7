"""What MkDocs and its plugins would let through, a plain `mkdocs build` of this book does not.

The rest are with their subjects: test_serving.py and test_notebooks.py.
"""

import json
import re
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from _builder.vendor.wheel import PROJECT_FILES
from tests.books import ROOT, with_short_deadline

pytestmark = pytest.mark.slow  # nearly every test here runs a build


def python(code, options=""):
    return f"```python {options}\n{code}\n```\n\n"


# In each page, line 5 is the one to blame.
BROKEN = {
    "raises": (python("x = 1\nx / 0"), "ZeroDivisionError"),
    "exits": (python("import sys\nsys.exit(0)"), "the code exits, with 0"),
    "warns": (python("import numpy as np\nnp.ones(1) / 0"), "RuntimeWarning: divide by zero"),
    "typo in the header": ("\n\n```pyhton\nprint(1)\n```", "unknown fence `pyhton`"),
    "typo in an option": ("\n\n" + python("1", "hiden"), "unknown option hiden"),
    "wrong doctest": ("```pycon\n>>> x = 1\n>>> x + 1\n3\n```", "but gives\n    2"),
    "unknown name": ("One.\n\nIt is {{ totl }}.", "name 'totl' is not defined"),
    "bad formula": ("One.\n\nSo $\\gama$.", "bad formula \\gama"),
    "broken link": ("One.\n\nSee [this](gone.md).", "the book has no file gone.md"),
    "broken anchor": ("One.\n\nSee [this](index.md#gone).", "index.md has no anchor #gone"),
    "false claim": (python("x = 1\nassert x > 2, 'x is large'", "hidden"), "holds: x is large"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_fault_fails_the_build_with_its_file_and_line(tiny_book, fault):
    text, cause = BROKEN[fault]
    result = tiny_book({"index.md": f"# Home\n\n{text}"}).try_build()
    assert result.returncode != 0
    assert "docs/index.md:5: " in result.stdout
    assert cause in re.sub(r"(?m)^ {11}", "", result.stdout)
    assert "Traceback" not in result.stdout


def test_an_endless_loop_fails_the_build_with_its_line(tiny_book, monkeypatch, tmp_path):
    mark = tmp_path / "mark"
    code = f"x = 0; open({str(mark)!r}, 'w').close()\nwhile True: x += 1"
    book = tiny_book({"index.md": python(code)})
    seconds, result = with_short_deadline(monkeypatch, mark, book.try_build)
    assert result.returncode != 0
    assert f"docs/index.md:3: still running after {seconds} s" in result.stdout


def test_a_page_that_is_missing_from_the_navigation_fails_the_build(tiny_book):
    book = tiny_book({"gone.md": "# Gone"})
    (book.docs / "gone.md").unlink()
    result = book.try_build()
    assert result.returncode != 0
    assert "gone.md" in result.stdout
    book.build(RLBOOK_ONLY="index.md")


FIGURES = """# Figures

```python folded
import rlbook as rl
rl.draw.lines({"zq" + "chart": [1, 2]}), rl.draw.graph(
    rl.World.from_rows([("zq" + "diagram", "go", "end", 1, 0, True)])
)
```

Figure: A findable caption.

```python hidden
zqhidden = 1
```

Findable prose, after {{ len({"a", "b"}) }} figures.

```python
import sys
print("a", "b", sep="+")
sys.stdout.write("<i>straight out</i>\\n")
print({"rest", "study", "tired", "fresh"})
```

```python
import matplotlib.pyplot as plt
figure, axes = plt.subplots()
axes.plot([1, 2], marker="o")
figure
```

Figure: One of our own.
"""


@pytest.fixture(scope="module")
def book(tiny_book):
    book = tiny_book({"index.md": FIGURES, "helper.py": "print('not a page')"})
    book.said = book.try_build().stdout
    return book


@pytest.fixture(scope="module")
def html(book):
    return (book.site / "index.html").read_text(encoding="utf-8")


def test_output_is_as_python_would_show_it(html):
    assert "a+b\n&lt;i&gt;straight out&lt;/i&gt;\n" in html


def test_search_holds_the_prose_but_no_drawing_or_data(book, html):
    index = json.dumps(json.loads((book.site / "search/search_index.json").read_bytes())["docs"])
    assert "A findable caption" in index
    assert "Findable prose" in index
    for word in ("zqchart", "zqdiagram", "zqhidden"):
        assert word in html
        assert word not in index


def test_figures_bring_no_styles_that_would_leak(html):
    assert "<style" not in html.partition("<article")[2]


def test_python_files_are_not_published(book):
    assert not list(book.site.rglob("helper*"))


def test_of_materials_scripts_and_styles_only_the_search_worker_is_published(book):
    assert [each.name for each in (book.site / "assets/javascripts").iterdir()] == ["workers"]
    assert not (book.site / "assets/stylesheets").exists()


def test_the_build_says_which_page_it_is_on(book):
    assert "Page 1 of 1: index.md" in book.said


def contents(folder):
    return {
        file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


def test_two_builds_are_the_same_byte_for_byte(book):
    first = contents(book.site)
    second = contents(book.build(PYTHONHASHSEED="123"))
    assert first.keys() == second.keys()
    assert [path for path in first if first[path] != second[path]] == []


def test_no_page_of_the_book_loads_from_a_third_party(site):
    loading = re.compile(r'<(?:script|link|img|iframe)\b[^>]*(?:src|href)="(?:https?:)?//[^>]*>')
    pages = list(site.rglob("*.html"))
    assert len(pages) > 10
    for page in pages:
        html = page.read_text(encoding="utf-8")
        assert [tag for tag in loading.findall(html) if "canonical" not in tag] == [], page
        assert 'data-md-component="source"' not in html  # this would call GitHub's API


def test_click_is_not_the_version_that_turns_off_live_reload():
    assert '"click>=8.4' in (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    assert tuple(map(int, version("click").split(".")[:2])) >= (8, 4)


def test_without_npm_the_book_builds_and_says_so_but_not_under_ci(tiny_book):
    book = tiny_book({"index.md": "# Home\n\nIt is {{ 6 * 7 }}."})
    # With a builder of its own, this book cannot find the packages that are installed already.
    for package in ("_builder", "_runtime", "labs"):
        shutil.copytree(ROOT / "docs" / package, book.docs / package)
    for name in PROJECT_FILES:
        shutil.copy(ROOT / name, book.root)
    config = book.root / "mkdocs.yml"
    config.write_text(config.read_text().replace(str(ROOT), str(book.root)))
    no_npm = {"PATH": str(Path(sys.executable).parent / "nothing")}

    result = book.try_build(CI="", **no_npm)
    assert result.returncode == 0, result.stdout
    assert len([line for line in result.stdout.splitlines() if "npm" in line.split()]) == 1
    assert "It is 42." in (book.site / "index.html").read_text(encoding="utf-8")

    result = book.try_build(CI="true", **no_npm)
    assert result.returncode != 0
    assert "npm" in result.stdout
