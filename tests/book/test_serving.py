"""A real `mkdocs serve`, with its book edited as an author would."""

import os
import re

import pytest

from tests.book.test_notebooks import notebook
from tests.book.test_page_syntax import python

pytestmark = pytest.mark.slow

PAGE = """# Home

```python
import uuid
from pathlib import Path
from rlbook.extra import REWARD
run = uuid.uuid4().hex
data = Path("data.csv").read_text()
outside = Path("../figures.json").read_text()
```

Reward {{ REWARD }}, data {{ data }}, outside {{ outside }}, run {{ run }}.
"""
LIBRARY = 'REWARD = 1\n\n\ndef act():\n    """First words."""\n'


def edit(file, old, new):
    """It keeps the file's time to the second, which is all that Python's bytecode records."""
    text, status = file.read_text(), file.stat()
    assert old in text
    file.write_text(text.replace(old, new))
    os.utime(file, (status.st_atime, int(status.st_mtime) + 0.5))


def run_of(html):
    return html.partition(", run ")[2][:32]


def article(html):
    return html.partition("<article")[2].partition("</article>")[0]


def new_book(tiny_book, files):
    book = tiny_book({"index.md": PAGE, "data.csv": "a"} | files, own_library=True)
    (book.root / "rlbook/extra.py").write_text(LIBRARY)
    (book.root / "figures.json").write_text("1")
    return book, book.docs / "index.md", book.root / "rlbook/extra.py"


def test_each_kind_of_edit_shows_fresh_numbers(tiny_book):
    lab = "```python hidden\nfrom model import SPEED\n```\nSpeed {{ SPEED }}."
    reader = "Mentions: {{ __import__('pathlib').Path('lab.md').read_text().count('Pace') }}."
    files = {"lab.md": lab, "model.py": "SPEED = 1", "reader.md": reader}
    book, page, library = new_book(tiny_book, files)
    with book.serve() as server:
        first = run_of(server.wait_for("Reward 1,"))
        edit(page, "# Home", "# Home\n\nNew words.")
        assert run_of(server.wait_for("New words.")) == first  # nothing ran again
        edit(library, "= 1", "= 2")
        assert run_of(server.wait_for("Reward 2,")) != first
        edit(page, "run = ", "REWARD *= 10\nrun = ")
        server.wait_for("Reward 20,")
        edit(book.docs / "data.csv", "a", "b")
        server.wait_for("data b,")
        edit(book.docs / "model.py", "1", "2")
        server.wait_for("Speed 2.", "lab/")
        edit(book.docs / "lab.md", "Speed {{", "Pace {{")
        server.wait_for("Mentions: 1.", "reader/")
        edit(book.root / "figures.json", "1", "2")
        server.wait_for("outside 2,")


def test_whatever_was_read_is_watched_wherever_it_is(tiny_book, tmp_path):
    (tmp_path / "folder").mkdir()
    for name in ("page.txt", "cell.txt", "shell.txt"):
        (tmp_path / name).write_text("one")
    (tmp_path / "far.py").write_text("SIZE = 1")
    there = f"import os, pathlib, sys\nthere = pathlib.Path({str(tmp_path)!r})\n"
    files = {
        "index.md": python(there + "sys.path.append(str(there))\nimport far")
        + "File {{ (there / 'page.txt').read_text() }}, size {{ far.SIZE }}, "
        + "{{ len(os.listdir(there / 'folder')) }} listed, beside {{ os.path.exists('new.txt') }}.",
        "work.ipynb": notebook(there + "print('Cell', (there / 'cell.txt').read_text())"),
        "shell.md": f'```sh exec="on"\necho Shell $(cat {tmp_path}/shell.txt)\n```',
    }
    book = tiny_book(files)
    with book.serve() as server:
        server.wait_for("File one, size 1, 0 listed, beside False.")
        edit(tmp_path / "page.txt", "one", "two")
        server.wait_for("File two,")
        edit(tmp_path / "far.py", "1", "2")
        server.wait_for("size 2,")
        (tmp_path / "folder/new").touch()
        server.wait_for("1 listed,")
        edit(tmp_path / "shell.txt", "one", "two")  # seen at the next rebuild
        edit(tmp_path / "cell.txt", "one", "two")
        server.wait_for("Cell two", "work/")
        assert "Shell two" in server.get("shell/")
        book.write("new.txt", "")
        server.wait_for("beside True.")


def test_a_change_in_place_reaches_the_sentence_after_it(tiny_book):
    solve = "import rlbook as rl\nbest = rl.solve(rl.worlds.exam(), discount=0.9)"
    change = "best.policy['tired'] = 'rest'"
    page = python(solve) + python(change) + "When tired, {{ best.policy['tired'] }}."
    book = tiny_book({"index.md": page})
    with book.serve() as server:
        server.wait_for("When tired, rest.")
        edit(book.docs / "index.md", "'rest'", "'study'")
        server.wait_for("When tired, study.")


def test_a_page_follows_the_code_that_another_exports(tiny_book):
    user = python(
        "import pathlib\nfrom _runtime import page_code\npage_code.DOCS = pathlib.Path.cwd()"
    )
    user += "Rate {{ page_code.page_code('maker.md')['rate'] }}, as exported."
    book = tiny_book({"index.md": user, "maker.md": python("rate = 1", "export")})
    with book.serve() as server:
        server.wait_for("Rate 1,")
        edit(book.docs / "maker.md", "rate = 1", "rate = 22")
        server.wait_for("Rate 22,")


def test_search_and_links_follow_edits_to_any_page(tiny_book):
    book = tiny_book({"index.md": "# Home\n\nAardvark.", "other.md": "Zebra. [Next](new.md)"})
    with book.serve() as server:
        server.wait_for("the link to new.md is broken", "other/")
        edit(book.docs / "index.md", "Aardvark", "Badger")
        index = server.wait_for("Badger", "search/search_index.json")
        assert (index.count("Aardvark"), index.count("Zebra")) == (0, 1)
        (book.docs / "new.md").write_text("# New")
        assert "build-error" not in server.wait_for('href="../new/">Next', "other/")
        index = server.get("search/search_index.json")
        assert (index.count("is broken"), index.count("Badger"), index.count("Zebra")) == (0, 1, 1)


def test_an_error_is_reported_and_mending_it_brings_the_page_back(tiny_book):
    book, page, library = new_book(tiny_book, {"other.md": "Fine."})
    faults = [
        (page, "run = ", "1 / 0; run = ", "docs/index.md:7: ZeroDivisionError"),
        (page, "run = ", "raise SystemExit; run = ", "docs/index.md:7: the code exits"),
        (page, "# Home", "# [Home](gone.md)", "docs/index.md:1: the link to gone.md"),
        (library, "= 1", "= = 1", "docs/index.md:6: SyntaxError"),
    ]
    with book.serve() as server:
        server.wait_for("Reward 1,")
        for number, (file, good, bad, message) in enumerate(faults):
            edit(file, good, bad)
            server.wait_for(message)
            assert message in server.log.read_text()
            assert "Fine." in server.get("other/")
            edit(file, bad, good)
            edit(page, ", run", f" mended {number}, run")
            assert "build-error" not in server.wait_for(f"mended {number}")

        endless = "print('looping', flush=True, file=sys.__stdout__)\nwhile True: pass\nrun = "
        edit(page, "run = ", f"import sys\n{endless}")
        server.wait_until_it_says("looping")
        edit(page, endless, "REWARD = 7\nrun = ")
        server.wait_for("Reward 7,")


def test_notebooks_and_the_api_reference_are_kept_until_the_library_changes(tiny_book):
    cell = "import uuid\nfrom rlbook.extra import REWARD\nprint('Notebook', REWARD, uuid.uuid4())"
    api = "# API\n\n::: rlbook.extra\n\nSee [act][rlbook.extra.act]."
    work = notebook("# Old title", cell)
    book, page, library = new_book(tiny_book, {"api.md": api, "work.ipynb": work})
    with book.serve() as server:
        before = [
            article(server.wait_for(*each)) for each in [("Notebook 1", "work/"), ("First", "api/")]
        ]
        edit(page, "# Home", "# Home\n\nSee [act][rlbook.extra.act].")
        server.wait_for('href="api/#rlbook.extra.act"')
        assert [article(server.get(path)) for path in ("work/", "api/")] == before
        edit(book.docs / "work.ipynb", "Old title", "New title")
        ran = re.search(r"Notebook 1 [\w-]+", before[0])[0]
        assert ran in server.wait_for("New title", "work/")

        edit(library, '"""First', '"""First """ = ')
        server.wait_for("build-error", "api/")
        library.write_text(LIBRARY.replace("1", "2").replace("First", "Other"))
        server.wait_for("Notebook 2", "work/")
        assert "Other words." in server.get("api/")


def test_a_kept_api_page_follows_a_name_to_another_page(tiny_book):
    api = "# API\n\n::: rlbook.schedules\n\nSee [act][rlbook.extra.act]."
    book, *_ = new_book(tiny_book, {"api.md": api, "old.md": "::: rlbook.extra", "new.md": ""})
    with book.serve() as server:
        server.wait_for('href="../old/#rlbook.extra.act"', "api/")
        book.write("old.md", "Moved.")
        book.write("new.md", "::: rlbook.extra")
        server.wait_for('href="../new/#rlbook.extra.act"', "api/")
