"""What the browser replays: every earlier block or, to mark an exercise, all that could matter."""

import random
from base64 import b64decode

import numpy as np
import pytest

from _builder.errors import PageError
from _runtime import grading, reader
from _runtime.blocks import new_namespace, run_block
from _runtime.needs import needed
from _runtime.replay import replay
from tests.books import page_blocks

NUMPY = "import numpy as np"
RNG = f"{NUMPY}\nrng = np.random.default_rng(0)"
RL = "import rlbook as rl\nexam = rl.worlds.exam()"
LEARN = "learned = rl.q_learning(exam, steps=50, discount=0.9, seed=0)"
SOLVE = "best = rl.solve(exam, discount=0.9)"
CHANGE = "best.policy['tired'] = 'study'"

# The blocks of a page, and earlier ones that the last has no need of.
PAGES = {
    "unused": (["a = 1", "slow = 2", "a"], [1]),
    "through another": (["a = 1", "b = a + 1", "c = a", "d = 1", "b"], [3]),
    "set before it is read": (["a = 1", "a = 2\na"], [0]),
    "added to": (["a = 1", "a += 1", "a"], []),
    "set only sometimes": (["a = 1", "if a < 5:\n    a = 2", "a"], []),
    "a loop's own names": (["i = x = 9", "for i in range(2):\n    x = i\n    print(x)"], [0]),
    "a shared generator": ([RNG, "rng.random()", "other = 1", "rng.random()"], [2]),
    "a generator in a function": ([RNG, "def f():\n    return rng.random()", "f()", "f()"], []),
    "a bound method": ([RNG, "draw = rng.random", "draw()", "rng.random()"], []),
    "in place": ([NUMPY, "q = np.zeros(2)", "q[0] = 1", "print(q)", "q"], []),
    "a policy changed in place": ([RL, SOLVE, CHANGE, "best.policy['tired']"], []),
    "through a view": ([NUMPY, "q = np.zeros((2, 2))", "row = q[:, 0]", "row += 1", "q"], []),
    "as an argument": (["def f(x):\n    x.append(1)", "a = []", "f(a)", "a"], []),
    "a default argument": (["def f(x=[]):\n    x.append(1)\n    return x", "f()", "f()"], []),
    "two names at once": (["a = b = []", "b.append(1)\nb = None", "a"], []),
    "inside a container": (["a = []", "box = ({'a': a},)", "a.append(1)", "box"], []),
    "a later global": (["def f():\n    return rate", "rate = 1", "rate = 2", "f()"], []),
    "a later list": (["def f():\n    seen.append(1)", "seen = []", "f()", "seen"], []),
    "a global statement": (["def f():\n    global a\n    a = 5", "a = 1", "f()", "a"], []),
    "a method's global": (
        [
            "class A:\n    def f(self):\n        seen.append(1)",
            "a = A()",
            "seen = []",
            "a.f()",
            "seen",
        ],
        [],
    ),
    "a class attribute": (["class A:\n    n = 0", "A.n += 1", "A.n"], []),
    "a cached function": (
        [
            "import functools\n@functools.cache\ndef f():\n    return n",
            "n = 3; f()",
            "n = 4",
            "f()",
        ],
        [],
    ),
    "a closure": (
        ["f = (lambda seen: lambda: seen.append(1) or len(seen))([])", "f()", "f()"],
        [],
    ),
    "an iterator": (["it = (i for i in range(9))", "next(it)", "b = 1", "next(it)"], [2]),
    "numpy's settings": ([NUMPY, "np.set_printoptions(precision=1)", "np.ones(1) / 3"], []),
    "the global generator": (
        ["from random import seed; seed(1)", "import random; random.random()"],
        [],
    ),
    "a name in a string": (["a = 1", "globals()['a'] = 2", "a"], []),
    "an attribute of a world": ([RL, "same = exam; same.note = 1", "exam.note"], []),
    "a world that was only used": ([RL, LEARN, SOLVE, "exam.legal_actions('tired')"], []),
    "a function that changes nothing": (["f = lambda n: 2 * n", "slow = [f(1)]", "f(2)"], []),
    "an import over a name": (["np = 1", f"{NUMPY}\nslow = np.ones(9)", "np.pi"], []),
    "another module's list": (["import sys; sys.a = []", "sys.a.append(1)", "sys.a"], []),
    "a library that was only used": (
        ["import rlbook as rl", "rl.worlds.exam()", "rl.nn is None"],
        [1],
    ),
    "autograd's grad": (["from autograd import grad", "slow = [grad]", "grad is None"], [1]),
    "a learner stepped by hand": (
        [
            RL,
            "live = rl.live(rl.q_learning, exam, discount=0.9, seed=0)",
            "next(live)",
            "next(live)",
        ],
        [],
    ),
}


def page(blocks):
    return "".join(f"```python\n{code}\n```\n\n" for code in blocks)


def last_output(codes):
    namespace = new_namespace()
    random.seed()
    with np.printoptions():
        return [run_block(code, namespace) for code in codes][-1]


@pytest.mark.parametrize("case", PAGES)
def test_a_replay_gives_what_running_every_block_does(build_text, case):
    codes, needless = PAGES[case]
    with np.printoptions():
        *earlier, last = build_text(page(codes)).blocks
    chosen = needed(earlier, last["code"])
    assert last_output([block["code"] for block in [*chosen, last]]) == last_output(codes)
    assert [index for index, block in enumerate(earlier) if block not in chosen] == needless


def test_a_slow_block_that_imports_a_wanted_name_gives_only_that_import(build_text):
    slow = "import numpy as np\nfrom math import e, pi\nslow = np.ones(9)"
    blocks = build_text(page([slow, "from math import tau\ntau = 6"])).blocks
    chosen = needed(blocks, "np, pi, tau")
    assert chosen[0]["code"] == "import numpy as np\nfrom math import pi"
    names = replay(chosen)
    assert names["np"] is np and names["tau"] == 6 and "slow" not in names


def test_an_expression_that_changes_something_is_replayed_too(build_text):
    blocks = build_text(page([RNG]) + "{{ rng.random():.2f }}, {{ np.sqrt(4) }}").blocks
    rng = replay(needed(blocks, "rng"))["rng"]
    assert rng.random() == np.random.default_rng(0).random(2)[1]


def test_a_doctest_and_the_pages_session_share_the_namespace(build_text):
    doctest = "```pycon\n>>> a.append(1)\n>>> a\n[1]\n```\n"
    joined = '```python exec="on" session="page"\na.append(2)\n```\n'
    built = build_text(page(["a = []"]) + doctest + joined + "{{ len(a) }}")
    assert built.fragments[-2] == "2"
    assert replay(needed(built.blocks, "a"))["a"] == [1, 2]


def test_a_block_runs_after_all_the_others_whatever_it_mentions(build_text):
    blocks = build_text(page(["import numpy as np", "np.ma.seen = 1", "0"])).blocks
    del np.ma.seen
    assert reader.run(blocks, "import numpy.ma as m\nm.__dict__.pop('seen')")["outputs"] == [
        {"text": "1\n"}
    ]


def test_a_block_that_fails_in_the_browser_stops_only_those_that_need_it():
    blocks = [{"code": "a = 6"}, {"code": "import absent\nb = 1"}, {"code": "0"}]
    assert reader.run(blocks, "a * 7") == {"outputs": [{"text": "42\n"}], "error": None}
    assert "absent is not available" in reader.run(blocks, "b")["error"]["message"]
    blocks[1] = {"code": "b = 1", "edit": "1 / 0"}
    assert "ZeroDivisionError" in reader.run(blocks, "a * 7")["error"]["message"]


@pytest.mark.parametrize(
    ("codes", "value"),
    [
        (["from rlbook import worlds", "worlds.SIZE = 5"], "worlds.SIZE"),
        (["import pathlib; pathlib.Path('size').write_text('5')"], "int(open('size').read())"),
        (["import rlbook as rl", "rl.worlds.SIZE += 5"], "rl.worlds.SIZE"),
    ],
)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_an_answer_is_marked_right_whatever_way_a_block_matters(
    codes, value, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rlbook.worlds.SIZE", 0, raising=False)
    answer, blocks = f"def f(): return {value}", [{"code": code} for code in codes]
    checks = [{"call": "f()", "expected": 5, "shown": "5"}]
    exercise = {"name": "f", "answer": answer, "checks": checks, "mistakes": []}
    assert not grading.check(exercise, answer, blocks)["failure"]
    monkeypatch.setattr("rlbook.worlds.SIZE", 0)
    assert grading.check(exercise, f"{answer} + 1", blocks)["failure"]["actual"] == "6"


def test_one_check_does_not_hide_what_another_reads():
    assert needed([{"code": "q = [1]"}], "q = [2]; f(q)", "f(q)") == [{"code": "q = [1]"}]


def test_a_claim_is_not_in_the_way_of_a_readers_edit(build_text):
    claim = "```python hidden\nassert a == 1\nb = a + 1\n```\n"
    first, *others = build_text(page(["a = 1", "c = 0"]) + claim).blocks
    blocks = [first | {"edit": "a = 5"}, *others]
    assert replay(blocks)["b"] == 6


def test_a_block_carries_the_data_files_that_it_reads(tiny_book):
    code = "from pathlib import Path\nPath('machine.csv').read_text()"
    book = tiny_book({"lessons/own.md": page([code, "1"]), "lessons/machine.csv": "a,b"})
    first, second = page_blocks(book.page("lessons/own.md"))
    assert {name: b64decode(data) for name, data in first["files"].items()} == {
        "machine.csv": b"a,b"
    }
    assert "files" not in second


def test_a_block_that_imports_matplotlib_says_why_it_has_no_button(build_text):
    _, plot, after, _ = build_text(page(["a = 1", "import matplotlib\na", "a"])).fragments
    assert "data-block" not in plot
    assert "imports matplotlib" in plot
    assert 'data-block="2"' in after


def test_a_block_that_only_needs_matplotlib_is_refused(build_text):
    with pytest.raises(PageError, match=r"index\.md:6: .* line 1, which imports matplotlib"):
        build_text(page(["import matplotlib\na = 1", "a"]))


def test_a_claim_about_such_a_block_is_not_replayed(build_text):
    claim = "```python hidden\nassert b == a\n```\n"
    blocks = build_text(page(["a = []", "import matplotlib\nb = a"]) + claim).blocks
    assert needed(blocks, "a") == blocks[:1]
