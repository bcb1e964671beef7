import csv
from io import BytesIO, StringIO
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlbook import World, solve, worlds
from rlbook.io import sheets
from rlbook.io import text as texts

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
    "fenced": f"```csv\n{CLEAN}```",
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
        (CLEAN.replace("0.8", "0,8"), "line 2: the row has 7 cells"),
        ("Title\n\n" + CLEAN.replace("0.2", "often"), "line 5: the probability column has 'often'"),
        (CLEAN.replace("0.2", "1/0"), "line 3: .*divide by 0"),
        (CLEAN.replace("0.2", "0.3"), "line 2: .*add up to 1.1"),
        (CLEAN.replace("0.8", "80").replace("0.2", "20"), "line 2: .*80%"),
        (CLEAN.replace("1250", "inf"), "line 4: .*reward .* is inf"),
        (CLEAN.replace("1250", ""), "line 4: the reward column has nothing"),
        (f"{HEADER},end\nA,go,A,1,0,May", "line 2: the end column .* does not mean done"),
        (CLEAN.replace("yes", "maybe"), "line 4: the done column has 'maybe'"),
        (CLEAN.replace("home,sleep", ",sleep"), "line 4: the state column has nothing"),
        (CLEAN.replace("wait,home", "wait,hoem"), "line 3: .*did you mean 'home'"),
        (f'{HEADER}\nA,go,A,1,"1,250"', "line 2: .*write 1250 or 1,2500"),
        (f"{HEADER}\nA,go,A,1,1.250".replace(",", ";"), "line 2: .*thousands or decimals"),
        (f'{HEADER},note\nA,go,A,1,0,"oops\nA,run,A,1,0,\n', "line 2: a quote is opened"),
        (f'{HEADER},note\nA,go,A,1,0,"two\nlines"\nA,run,A,?,0,\n', "line 4: the probability"),
        (
            f"{HEADER},start\nA,go,B,1,0,yes\nB,go,A,1,0,yes",
            "line 3: the start column adds up to 2",
        ),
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


def test_a_file_saved_by_the_first_release_opens_whole():
    world = World.from_csv(Path(__file__).parent / "files/saved-by-0.1.0.csv")
    assert list(world.rows()) == [
        ("café", "=1+1", "café", 1 / 3, 1.125, False, 0.15),
        ("café", "=1+1", "(0, 1)", 2 / 3, -1250, False, 2),
        ("(0, 1)", "-1", "7", 1, 1e-9, False, 0),
        ("7", ' say "hi", twice ', "€5", 0.5, 1, True, 500),
        ("7", ' say "hi", twice ', "café", 0.5, 2.5, False, 0),
    ]
    assert world.start.tolist() == [0.125, 0, 0.875, 0]


def test_an_error_names_the_file(tmp_path):
    path = tmp_path / "machine.csv"
    path.write_text(f"{HEADER}\nnew,run,worn,1,0\n\nworn,run,new,0.9,0\n")
    message = "machine.csv, line 4: the probabilities for (worn, run) add up to 0.9, not 1"
    with path.open() as text, path.open("rb") as binary:
        for file in path, str(path), text, binary:
            with pytest.raises(ValueError) as error:
                World.from_csv(file)
            assert str(error.value) == message
    path.write_text("")
    with pytest.raises(ValueError, match=r"^machine\.csv: no header"):
        World.from_csv(path)


def table(columns, *rows):
    """A state with one action for each row. A row is the cells from the reward on."""
    return "\n".join([HEADER + columns, *(f"a,{i},a,1,{row}" for i, row in enumerate(rows))])


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (table(",note", "1,500"), "1,500"),
        (table(",note", "1,500.25"), "1,500.25"),
        (table(",note", "($1,500)"), r"\(\$1,500\)"),
        (table(",note", "0.5,first", "1,500"), "1,500"),
        (table(",note", "0.5,7", "1,500"), "1,500"),
        (table(",note,author", "1,500,a prize"), "1,500"),
        (table(",note,author", "1,250,000"), "1,250"),
        (table(",", "1,500"), "1,500"),
        (table(",noise", "2,5"), "2,5"),
        (table(",noise", "2,5", "1,5"), "2,5"),
        (table(",noise", "3", "3,0", "-2,5"), "-2,5"),
        (table(",noise", "3,0.5", "2,5,"), "2,5"),
        (table(",noise,note", "3,0,5"), "0,5"),
        (table(",done", "3,no", "2,1,"), "2,1"),
    ],
)
def test_a_number_that_a_comma_may_have_split_is_asked_about(text, number):
    with pytest.raises(ValueError, match=rf"line \d: is {number} one number"):
        read(text)


@pytest.mark.parametrize(
    ("text", "rewards", "noises"),
    [
        (table(",note", "1, 500"), [1], [0]),
        (table(",note", '"1","500"'), [1], [0]),
        (table(",note", '"1,500.0",'), [1500], [0]),
        (table(",noise", '"2,5"'), [2.5], [0]),
        (table(",noise", "2.0,5"), [2], [5]),
        (table(",noise", "2,5", "3,0"), [2, 3], [5, 0]),
        (table(",noise", "2,5,", "3,0,"), [2, 3], [5, 0]),
        (table(",noise", "2,5", "0.5"), [2, 0.5], [5, 0]),
        (table(",noise,done", "2,5,no"), [2], [5]),
        (table(",done", "2,1", "3"), [2, 3], [0, 0]),
        (table(",year", "2,2024", "3,2025"), [2, 3], [0, 0]),
        (table(",noise", "2,5").replace(",", ";"), [2], [5]),
    ],
)
def test_rows_with_one_reading_are_not_asked_about(text, rewards, noises):
    world = read(text)
    assert (world.reward.tolist(), world.noise.tolist()) == (rewards, noises)


@pytest.mark.parametrize(
    "heading", ["is_done", "is_terminal", "end", "finished", "dones", "Episode ends?", "doneFlag"]
)
def test_an_ending_column_under_another_name(heading):
    assert solve(read(table(f",{heading}", "1,yes")), discount=0.9).start_value == 1


def test_noise_and_start_under_other_names():
    world = read(f"{HEADER},Reward std,is_initial\nA,go,B,1,0,0.5,\nB,go,A,1,0,,x")
    assert (world.noise.tolist(), world.start.tolist()) == ([0.5, 0], [0, 1])


@pytest.mark.parametrize(
    ("heading", "cell", "meant"),
    [
        ("fertig", "ja", "done"),
        ("absorbing", "1", "done"),
        ("status", "Terminal", "done"),
        ("dnoe", "x", "done"),
        ("nosie", "0.5", "noise"),
        ("variance", "4", "noise"),
        ("strat", "yes", "start"),
        ("p_first", "1.0", "start"),
    ],
)
def test_a_column_that_may_be_a_missing_one_is_asked_about(heading, cell, meant):
    rows = ["1.0,", "1.0,-"] * 1000 + [f"1.0,{cell}"]
    with pytest.raises(ValueError, match=f"line 1: does the column '{heading}'.*name it {meant}"):
        read(table(f",{heading}", *rows))
    assert not read(table(f",note {heading}", *rows[-2:])).done.any()


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        (",start date", "1 May"),
        (",truncated", "yes"),
        (",checked", "no"),
        (",done,checked", "no,yes"),
        (",id", "1"),
        (",weight", "1"),
    ],
)
def test_other_columns_are_ignored(columns, cells, monkeypatch):
    monkeypatch.setattr(sheets, "BATCH", 7)  # two rows, and then one alone
    assert solve(
        read(table(columns, *[f"1.0,{cells}"] * 3)), discount=0.9
    ).start_value == pytest.approx(10)


@pytest.mark.parametrize(
    ("cell", "number"),
    {
        "$5": 5,
        "5 €": 5,
        "-5,50\u00a0€": -5.5,
        "£1,250.50": 1250.5,
        "$1,250": 1250,
        "1.250,50 €": 1250.5,
        "R$ 1.250,00": 1250,
        "₹1,25,000": 125_000,
        "CHF 1'250.50": 1250.5,
        "1 250,00 kr.": 1250,
        "(5)": -5,
        "($1,250.50)": -1250.5,
        " $ (5.00) ": -5,
        "-$5": -5,
        "€ -5": -5,
        "5-": -5,
        " $ -   ": 0,
        "－２．５": -2.5,
        "(5%)": -0.05,
        "1,5E+03": 1500,
    }.items(),
)
@pytest.mark.parametrize("delimiter", ",;")
def test_numbers_as_a_spreadsheet_formats_them(cell, number, delimiter):
    text = table("", "").replace(",", delimiter) + f'"{cell}"'
    assert read(text).reward.tolist() == [number]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["$5", "5 €"], r"line 3: .*other amounts are in \$"),
        (["1.250 €"], "thousands or decimals"),
        (["(-5)"], "write a number"),
        (["5€50"], "write a number"),
        (["$5k"], "write a number"),
        (["$"], "write a number"),
        (["-"], "write a number"),
    ],
)
def test_amounts_that_cannot_be_read_for_sure(cells, message):
    with pytest.raises(ValueError, match=message):
        read(table("", *cells))


@pytest.mark.parametrize(
    "words",
    ["WAHR FALSCH", "VRAI FAUX", "VERDADERO FALSO", "ИСТИНА ЛОЖЬ", "DOĞRU YANLIŞ", "1.00 0.00"],
)
def test_yes_and_no_as_a_spreadsheet_writes_them(words):
    assert read(table(",done", *(f"1,{word}" for word in words.split()))).done.tolist() == [1, 0]


def about(first, second, action):
    rows = [(first, first, 0.8), (first, second, 0.2), (second, first, 1)]
    return "\r\n".join([HEADER, *(f"{s},{action},{after},{p},5" for s, after, p in rows)])


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "устал бодр отдых"),
        ("cp1251", "новый сломан ремонт"),
        ("cp1251", "втомлений свіжий вчитися"),
        ("cp932", "新品 故障 修理"),
        ("cp932", "スタート ゴール すすむ"),
        ("cp1252", "créé usé réparer"),
        ("cp1252", "väsynyt pää hyppää"),
        ("cp1252", "não ação pôr"),
        ("cp1252", "20°C µ go"),
    ],
)
def test_windows_encodings_are_told_apart(encoding, names):
    for saved_as in encoding, "utf-8":
        world = World.from_csv(BytesIO(about(*names.split()).encode(saved_as)))
        assert [*world.states, *world.actions] == names.split()


def test_any_encoding_can_be_named():
    data = about("zmęczony", "świeży", "śpij").encode("cp1250")
    assert World.from_csv(BytesIO(data), encoding="cp1250").states == ["zmęczony", "świeży"]
    with pytest.raises(ValueError, match="not all utf-8 text"):
        World.from_csv(BytesIO(data), encoding="utf-8")
    with pytest.raises(ValueError, match="unknown encoding 'polish'"):
        World.from_csv(BytesIO(data), encoding="polish")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_the_top_of_a_huge_file_is_not_cut_within_a_character(encoding, monkeypatch):
    data = ("\ufeff" + about("元気", "疲れる", "休む")).encode(encoding)
    for block in range(10, 30):
        monkeypatch.setattr(texts, "BLOCK", block)
        assert World.from_csv(BytesIO(data)).states == ["元気", "疲れる"]


@pytest.mark.parametrize("block", [b"a,go,a,1,0\r\n" * 2**18, b"a" * 2**22], ids=["rows", "bytes"])
def test_a_file_past_the_limit_is_refused_before_it_is_parsed_or_read_to_its_end(
    block, monkeypatch
):
    class Endless:
        def read(self, size):
            return block

    monkeypatch.setattr(texts, "MOST_BYTES", 10**9 if b"\n" in block else 10**7)
    with pytest.raises(ValueError, match=r"too large: .* 15,000,000 rows"):
        World.from_csv(Endless())
