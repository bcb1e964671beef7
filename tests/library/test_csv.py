import csv
from io import BytesIO, StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlbook import World, worlds

HEADER = "state,action,next,probability,reward"
CLEAN = f"""\
{HEADER},done
café,wait,café,0.8,-1.5,no
café,wait,home,0.2,2,no
home,sleep,end,1,1250,yes
"""
ROWS = [
    ("café", "wait", "café", 0.8, -1.5, False, 0),
    ("café", "wait", "home", 0.2, 2, False, 0),
    ("home", "sleep", "end", 1, 1250, True, 0),
]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
AS_SAVED = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "semicolons": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "headings": CLEAN.replace(HEADER, "STATE,Action,Next state,Prob.,Reward (£)"),
    "reordered": "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines()),
    "extra columns": "".join(f'id,{line},"a, b"\n' for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , "),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,\n"),
    "title": 'The "state, action" table\n\n' + CLEAN,
    "percentages": CLEAN.replace("0.8", "80%").replace("0.2", "20 %"),
    "fractions": CLEAN.replace("0.8", "4/5"),
    "TRUE": CLEAN.replace("yes", "TRUE").replace(",no", ",FALSE"),
    "ones": CLEAN.replace("yes", "1").replace(",no", ""),
    "thousands": CLEAN.replace("1250", '"1,250"'),
    "European thousands": EUROPEAN.replace("1250", "1.250"),
    "spaced thousands": EUROPEAN.replace("1250", "1\u00a0250,00"),
}


def read(text, **options):
    return World.from_csv(StringIO(text), **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", AS_SAVED)
def test_files_as_people_save_them(form, encoding):
    world = World.from_csv(BytesIO(AS_SAVED[form].encode(encoding)))
    assert list(world.rows()) == ROWS
    assert world.start.tolist() == [1, 0, 0]


def test_characters_that_look_alike():
    assert list(read(CLEAN.replace("é", "e\u0301", 1).replace("-", "−")).rows()) == ROWS


def test_three_decimals_are_decimals_where_the_file_shows_its_mark():
    assert read(f"{HEADER}\nA,go,A,1,1.250").reward[0] == 1.25
    assert read(EUROPEAN.replace("1250", "1,250")).reward[2] == 1.25


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header"),
        (HEADER, "no rows under the header"),
        (CLEAN.replace("reward", "pay"), "line 1: the header has no reward column"),
        (CLEAN.replace("done", "Reward"), "line 1: .* both name the reward column"),
        (CLEAN.replace("0.8", "0,8"), "line 2 has 7 cells"),
        ("Title\n\n" + CLEAN.replace("0.2", "often"), "line 5: the probability column has 'often'"),
        (CLEAN.replace("0.2", "1/0"), "line 3: .*divide by 0"),
        (CLEAN.replace("0.2", "0.3"), "line 2: .*sum to 1.1"),
        (CLEAN.replace("0.8", "80").replace("0.2", "20"), "line 2: .*80%"),
        (CLEAN.replace("1250", "inf"), "line 4: .*reward is inf"),
        (CLEAN.replace("1250", ""), "line 4: the reward column has nothing"),
        (CLEAN.replace("yes", "maybe"), "line 4: the done column has 'maybe'"),
        (CLEAN.replace("home,sleep", ",sleep"), "line 4: the state column has nothing"),
        (CLEAN.replace("wait,home", "wait,hoem"), "line 3: .*did you mean 'home'"),
        (f'{HEADER}\nA,go,A,1,"1,250"', "line 2: .*write 1250 or 1,2500"),
        (f"{HEADER}\nA,go,A,1,1.250".replace(",", ";"), "line 2: .*thousands or decimals"),
        (f'{HEADER},note\nA,go,A,1,0,"oops\nA,run,A,1,0,\n', "line 2: a quote is opened"),
        (f'{HEADER},note\nA,go,A,1,0,"two\nlines"\nA,run,A,?,0,\n', "line 4: the probability"),
        (f"{HEADER},start\nA,go,B,1,0,yes\nB,go,A,1,0,yes", "line 3: the start column sums to 2"),
        (f"{HEADER},start\nA,go,A,1,0,0.5\nA,run,A,1,0,1", "line 3: the start chance of 'A'"),
    ],
)
def test_what_is_wrong_or_ambiguous_names_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_text_or_a_workbook_in_place_of_a_csv_file():
    with pytest.raises(ValueError, match="StringIO"):
        World.from_csv(CLEAN)
    with pytest.raises(ValueError, match="save it as CSV"):
        World.from_csv(BytesIO(b"PK\x03\x04\x14\x00"))


def test_the_start_argument_overrides_the_column():
    text = f"{HEADER},start\nA,go,B,1,0,\nB,go,A,1,0,yes\nB,stay,B,1,0,yes"
    assert read(text).start.tolist() == [0, 1]
    assert read(text, start="A").start.tolist() == [1, 0]


def as_text(world):
    starts = {str(state): p for state, p in zip(world.states, world.start, strict=True) if p}
    return sorted((*map(str, row[:3]), *row[3:]) for row in world.rows()), starts


@pytest.mark.parametrize("name", worlds.__all__)
def test_every_ready_made_world_reads_back(name, tmp_path):
    world = worlds.car_rental(4) if name == "car_rental" else getattr(worlds, name)()
    world.to_csv(tmp_path / "world.csv")
    assert as_text(World.from_csv(tmp_path / "world.csv")) == as_text(world)


AWKWARD = ["=1+1", "+A1", "-1", "@SUM(A1)", "\t=1", "'=1", "'", "", " a ", "007", "a\r\nb", "state"]


@settings(derandomize=True, deadline=None, database=None)
@given(
    names=st.lists(st.sampled_from(AWKWARD) | st.text(), min_size=1, max_size=5, unique=True),
    reward=st.floats(allow_nan=False, allow_infinity=False) | st.just(1.125),
    noise=st.floats(0, 1e6),
)
def test_any_names_and_numbers_read_back_and_none_is_a_formula(names, reward, noise):
    rows = [(name, name, names[0], 1, reward) for name in names]
    world = World.from_rows(rows, start=names[-1], noise=noise)
    assert as_text(read(world.to_csv())) == as_text(world)
    cells = [cell for row in csv.reader(StringIO(world.to_csv())) for cell in row[:3]]
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in cells)


def test_a_saved_file_says_that_it_is_utf8(tmp_path):
    World.from_rows([("€5", "ü", "€5", 1, 0)]).to_csv(tmp_path / "world.csv")
    assert World.from_csv(str(tmp_path / "world.csv")).states == ["€5"]


def test_names_that_would_merge_are_refused():
    with pytest.raises(ValueError, match="written as '1'"):
        World.from_rows([(1, "go", "1", 1, 0, True)]).to_csv()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["€5", "£1 ½", "naïve°"])
def test_names_full_of_symbols_are_not_garbled(name, encoding):
    text = f"state,action,next,probability,reward\n{name},go,{name},1,0\n"
    assert list(World.from_csv(BytesIO(text.encode(encoding))).states) == [name]
