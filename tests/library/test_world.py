"""Building worlds from rows, maps and arrays, stepping through them, and reading policies."""

import tracemalloc
from collections import Counter
from io import BytesIO
from itertools import count, repeat

import numpy as np
import pytest
from scipy import sparse

from rlbook import Table, World, solve, worlds
from rlbook.io import rows as row_reader
from rlbook.io.policy import pair_probabilities
from rlbook.io.rows import MOST_NAMES, MOST_ROWS


def one_choice(*probabilities, reward=0):
    return World.from_rows([("A", "go", "A", p, reward) for p in probabilities])


def test_probabilities_are_checked_but_not_too_strictly():
    assert one_choice(0.7, 0.2, 0.1).probability.tolist() == [0.7, 0.2, 0.1]
    with pytest.raises(ValueError, match=r"probabilities for \(A, go\) add up to 1\.2, not 1"):
        one_choice(0.6, 0.3, 0.3)


def test_rounding_leaks_no_probability():
    assert one_choice(*[0.3333333] * 3).probability.sum() == pytest.approx(1, abs=1e-15)


def test_a_repeated_next_state_keeps_its_twin():
    world = World.from_rows([(0, "go", after, 1 / 3, 0, after == 4) for after in (0, 0, 4)])
    assert np.bincount(world.next_state, world.probability) == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "at least one state"),
        (5, "expected a list of rows"),
        (
            [("A", "go", "A", 0.001, 0)] * 999 + [("A", "go", "A", 0.001, "")],
            "row 1000: the reward",
        ),
        ({"A": {"go": [(1, "A")]}}, r"P\['A'\] must give each action a list of"),
        ([("A", "win", "A", 1, np.inf)], r"the reward for \(A, win\) is inf"),
        ([("A", "go", "A", np.nan, 0)], "probability .* is nan"),
        ([("A", "go", "A", 1.5, 0), ("A", "go", "A", -0.5, 0)], "cannot be negative"),
        ([("A", "go", "A", 0, 0)], "add up to 0"),
        ([("A", "go", "A", 0.33, 0)] * 3, "1/3, not 0.33"),
        ([("A", "go", "A", 0.8, 0), ("A", "Go", "A", 0.2, 0)], "misspelt.*A, Go"),
        ([("A", "go", "A", 1, 0, False, -1)], "noise .* is -1"),
        ([("A", "go", "A", 1)], "row 1 is"),
        ([("A", "go", "A", 1, "lots")], "row 1: the reward"),
        ([("A", "go", "A", 1, 0, "no")], "done must be True or False"),
        ([([0], "go", [0], 1, 0)], "each state must be"),
        ([("tired", "go", "tierd", 1, 0)], "'tierd', which has no rows.*did you mean 'tired'"),
        ([("A", "go", "end", 1, 0, True), ("A", "run", "end", 1, 0)], "A, run.*mark this row"),
    ],
)
def test_bad_rows_are_refused_by_name(rows, message):
    with pytest.raises(ValueError, match=message):
        World.from_rows(rows)


def test_rows_are_grouped_by_pair_and_keep_their_order():
    world = World.from_rows(
        [
            ("A", "x", "B", 0.4, 1),
            ("B", "y", "end", 1, 2, True),
            ("A", "x", "A", 0, 3),
            ("B", "x", "A", 1, 4),
            ("A", "x", "A", 0.6, 5),
        ]
    )
    assert world.first_pair.tolist() == [0, 1, 3, 3]
    assert world.first_outcome.tolist() == [0, 2, 3, 4]
    assert world.reward.tolist() == [1, 5, 4, 2]
    assert [world.legal_actions(state) for state in world.states] == [("x",), ("x", "y"), ()]


def test_the_rules_cannot_be_changed_behind_the_checks():
    with pytest.raises(ValueError, match="read-only"):
        one_choice(1).reward[0] = np.inf


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("a", "did you mean 'A'"),
        ("end", "no actions"),
        ({"A": 0.5}, "add up to 0.5"),
        ({"A": -1}, "from 0 to 1"),
        ([np.nan, 0], "from 0 to 1"),
    ],
)
def test_bad_starts(start, message):
    with pytest.raises(ValueError, match=message):
        World.from_rows([("A", "go", "end", 1, 0, True)], start=start)


def test_reset_and_step_follow_the_stated_chances():
    rows = [("A", "go", "A", 0.2, 1), ("A", "go", "B", 0.8, 1), ("B", "go", "B", 1, 0)]
    world = World.from_rows(rows, start={"A": 0.3, "B": 0.7}, noise=2)
    rng = np.random.default_rng(0)
    rewards, after, _ = zip(*(world.step("A", "go", rng) for _ in range(4000)), strict=True)
    assert after.count("A") / 4000 == pytest.approx(0.2, abs=0.03)
    assert (np.mean(rewards), np.std(rewards)) == pytest.approx((1, 2), abs=0.13)
    assert Counter(world.reset(rng) for _ in range(4000))["A"] / 4000 == pytest.approx(
        0.3, abs=0.03
    )


@pytest.mark.parametrize(
    ("state", "action", "message"),
    [("end", "left", "terminal"), ("B", "left", "not legal.*'bet 1'"), ("A", "lefft", "'left'")],
)
def test_bad_steps(state, action, message):
    with pytest.raises(ValueError, match=message):
        worlds.maximisation_bias().step(state, action, np.random.default_rng(0))


def test_a_move_slips_sideways_and_walls_hold():
    world = World.from_map(".G.\n#SH", step_reward=-2, rewards={"H": -9}, slip=0.2)
    assert world.outcomes((1, 1), "up") == [
        (0.8, (0, 1), 1, 0, True),
        (0.1, (1, 1), -2, 0, False),
        (0.1, (1, 2), -9, 0, True),
    ]


def test_a_marked_square_pays_on_entry_only():
    world = World.from_map("S$", rewards={"$": 5})
    assert world.outcomes((0, 0), "right") == [(1, (0, 1), 5, 0, False)]
    assert world.outcomes((0, 1), "right") == [(1, (0, 1), 0, 0, False)]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffS.#\r\n..G\r\n",
        "\n   S.#  \n\n   ..G\n",
        "S . #\n.\t.\tG",
        b"S.#\n..G",
        ["S.#", "..G"],
        [["S", ".", "#"], [".", ".", "G"]],
        np.array(["S.#", "..G"]),
        np.array([list("S.#"), list("..G")]),
        np.array(["S.#", "..G"], "c"),
    ],
)
def test_maps_as_people_type_them(text):
    assert World.from_map(text).grid.rows == ("S.#", "..G")


@pytest.mark.parametrize(("text", "start"), [("S.S", [0.5, 0, 0.5]), ("..G", [0.5, 0.5, 0])])
def test_a_map_with_several_starts_or_none(text, start):
    assert World.from_map(text).start.tolist() == start


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("S..\n.G", {}, "ragged: line 2 has 2 squares"),
        ("S..\n.?G", {}, r"line 2 of the map has '\?' at square 2"),
        ("S  G", {}, "has ' ' at square 2"),
        (" \n", {}, "empty"),
        (None, {}, "expected a map"),
        ([["S", "."], [".", ".G"]], {}, "line 2 .* one character for each square"),
        ([["S", " ", "G"]], {}, "line 1 .* one character for each square"),
        ([0, 1], {}, "line 1 of the map is 0"),
        ("S.F", {}, "has 'F' at square 3"),
        ("#G", {}, "no square to stand on"),
        ("SG", {"slip": 2}, "slip must be from 0 to 1"),
        ("SG", {"rewards": {"G": np.inf}}, "finite"),
        ("SG", {"rewards": {"goal": 1}}, "one character"),
        ("SCS", {"restarts": "C"}, "exactly one S"),
        pytest.param(["." * 2000] * 2000, {"slip": 0.1}, "limit is 30,000,000", id="huge"),
    ],
)
def test_bad_maps(text, options, message):
    with pytest.raises(ValueError, match=message):
        World.from_map(text, **options)


P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0], [1, 0, 0], [1, 0, 0]]])
R = np.array([[0, 0], [0, 1], [4, 2]])
R_BY_MOVE = np.arange(18).reshape(2, 3, 3)
FORMS = [np.array, np.ndarray.tolist, sparse.csr_matrix, sparse.csc_array, sparse.coo_array]


@pytest.mark.parametrize("form", FORMS)
def test_arrays_in_every_layout(form):
    moves = sorted((s, a, n) for a, s, n in np.argwhere(P).tolist())
    for rewards, paid in [
        (form(R), lambda s, a, n: R[s, a]),
        (R[:, 0], lambda s, a, n: R[s, 0]),
        ([form(r) for r in R_BY_MOVE], lambda s, a, n: R_BY_MOVE[a, s, n]),
    ]:
        world = World.from_arrays([form(p) for p in P], rewards)
        assert list(world.rows()) == [
            (s, a, n, P[a, s, n], paid(s, a, n), False, 0) for s, a, n in moves
        ]


@pytest.mark.parametrize("form", FORMS)
def test_an_action_that_arrays_forbid_is_illegal(form):
    no_row, ban, ban_by_move = P.copy(), R.astype(float), np.repeat(R.T[..., None], 3, 2) * 1.0
    no_row[0, 1], ban[1, 0], ban_by_move[0, 1] = 0, -np.inf, -np.inf
    junk = P.copy()
    junk[0, 1] = 5  # the row of a forbidden action need not add up
    expected = [row for row in World.from_arrays(P, R).rows() if row[:2] != (1, 0)]
    for transitions, rewards in [
        (no_row, form(R)),
        (P, form(ban)),
        (junk, form(ban)),
        (no_row, form(ban)),
        (P, [form(r) for r in ban_by_move]),
    ]:
        world = World.from_arrays([form(p) for p in transitions], rewards)
        assert world.legal_actions(1) == (1,)
        assert list(world.rows()) == expected


def test_quantecons_example_with_a_forbidden_action():
    rewards = [[5, 10], [-1, -np.inf]]
    transitions = [[[0.5, 0.5], [0, 1]], [[0, 1], [0.5, 0.5]]]
    best = solve(World.from_arrays(transitions, rewards), discount=0.95)
    assert list(best.v) == pytest.approx([-60 / 7, -20])


@pytest.mark.parametrize("rewards", [[[3, 0], [0, 0]], [sparse.csr_array([[0, 3], [0, 0]])] * 2])
def test_a_state_with_only_rows_of_zeros_ends_the_episode(rewards):
    stored_zero = sparse.csr_array(([1.0, 0.0], ([0, 1], [1, 1])))
    world = World.from_arrays([stored_zero, np.zeros((2, 2))], rewards)
    assert list(world.rows()) == [(0, 0, 1, 1, 3, True, 0)]


@pytest.mark.parametrize("read", [World.from_rows, World.from_gymnasium])
def test_a_bare_table(read):
    table = {
        "a": {"go": [(0.5, "b", 1, False), (0.5, "won", 4, True)]},
        "won": {},
        "b": {"back": [(1, "a", 0, False)], "quit": [(1, "lost", -1, True)], "wait": []},
    }
    world = read(table, start="b")
    assert (world.states, world.start.tolist()) == (["a", "won", "b", "lost"], [0, 0, 1, 0])
    assert world.legal_actions("b") == ("back", "quit")
    assert solve(world, discount=0.9).v["a"] == pytest.approx(2.5 / (1 - 0.5 * 0.81))


def test_states_keep_their_order_over_many_rows():
    world = World.from_rows((s, "go", 2000 - s, 1, s, True) for s in range(1200))
    assert world.states == [*range(1200), *range(2000, 1199, -1)]
    assert [row[2] for row in world.rows()] == [*range(2000, 800, -1)]


def test_too_many_rows_or_names_are_refused_as_soon_as_that_is_known(monkeypatch):
    with pytest.raises(ValueError, match="limit is 15,000,000"):
        World.from_rows(np.broadcast_to(0, (15_000_001, 5)))
    monkeypatch.setattr(row_reader, "MOST_ROWS", 5000)
    with pytest.raises(ValueError, match=r"number of rows .* limit is 5,000"):
        World.from_rows(repeat(("A", "go", "A", 1, 0)))
    monkeypatch.setattr(row_reader, "MOST_NAMES", 1000)
    with pytest.raises(ValueError, match=r"states and actions .* limit is 1,000"):
        World.from_rows((state, "go", 0, 1, 0) for state in count())


@pytest.mark.parametrize(("source", "size"), [("generator", 7500), ("file", 45_000)])
def test_memory_grows_so_slowly_that_the_most_rows_fit_in_4_gb(source, size):
    def peak(size):  # as many names for each row as the limits allow, and the rows out of order
        names = size * MOST_NAMES // MOST_ROWS
        states = (f"state {i % names}" for i in range(size))
        rows = ((s, i // names, s, 1, i / 7) for i, s in enumerate(states))
        if source == "file":
            lines = (",".join(map(str, row)) for row in rows)
            rows = BytesIO("\n".join(["state,action,next,probability,reward", *lines]).encode())
        tracemalloc.start()
        (World.from_csv if source == "file" else World.from_rows)(rows)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(15)  # for the imports
    assert (peak(2 * size) - peak(size)) / size * MOST_ROWS < 3.5e9


def test_single_precision_arrays_are_accepted():
    assert World.from_arrays(P.astype(np.float32), R).probability.sum() == pytest.approx(6, 1e-14)


@pytest.mark.parametrize(
    ("transitions", "rewards", "message"),
    [
        (P.transpose(1, 0, 2), R, "square matrix per action"),
        (P[0], R, "square matrix per action"),
        (sparse.csr_array(P[0]), R, "in a list"),
        ([[[1], [0, 1]]], R, "equal length"),
        (P, R.T, r"R has shape \(2, 3\)"),
        (P, 5, r"R has shape \(\)"),
        (P * 2, R, r"probabilities for \(0, 0\) add up to 2"),
        (P * 0, R, "at least one state with an action"),
        (P, R + np.nan, "reward .* is nan"),
        (P, R + np.inf, "reward .* is inf"),
        (P, [0, 0, -np.inf], "state 2 can be reached and has no legal action.* -inf"),
        (P, R_BY_MOVE + np.array([[0], [0], [-np.inf]]), "state 2 can be reached"),
        (P * [[1], [1], [0]], [0, 0, 7], "state 2 .* its reward is 7"),
        (np.broadcast_to(True, (4, 3000, 3000)), R, "limit is 30,000,000"),
    ],
)
def test_bad_arrays(transitions, rewards, message):
    with pytest.raises(ValueError, match=message):
        World.from_arrays(transitions, rewards)


def test_every_form_of_policy():
    world = worlds.maximisation_bias(bets=4)
    random = pair_probabilities(world, "random")
    assert random.tolist() == [0.5] * 2 + [0.25] * 4
    assert pair_probabilities(world, world.pair_table(random)).tolist() == random.tolist()
    mixed = {"A": {"left": 0.1, "right": 0.9, "bet 1": 0}, "B": "bet 2", "end": "left"}
    assert pair_probabilities(world, mixed).tolist() == [0.1, 0.9, 0, 1, 0, 0]


def test_a_policy_table_is_matched_by_name():
    table = Table([[1, 0], [0.2, 0.8]], ["fresh", "tired"], ["study", "rest"])
    assert pair_probabilities(worlds.exam(), table).tolist() == [0.8, 0.2, 0, 1]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("greedy", "policy must be"),
        ({"A": "left"}, "no action for 'B'"),
        ({"a": "left"}, "unknown state 'a'"),
        ({"A": "lft"}, "did you mean 'left'"),
        ({"A": "bet 1"}, "not legal in state 'A'"),
        ({"A": {"left": 0.5}, "B": "bet 1"}, "state 'A' sum to 0.5"),
        ({"A": {"left": -1, "right": 2}}, "probability of 'left'"),
        (Table(np.eye(3, 4), ["A", "B", "end"], ["left", "right", "bet 1", "bet 2"]), "not legal"),
    ],
)
def test_bad_policies(policy, message):
    with pytest.raises(ValueError, match=message):
        pair_probabilities(worlds.maximisation_bias(bets=2), policy)
