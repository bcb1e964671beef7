import re
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest

import rlbook as rl
from rlbook import draw

BLACKJACK = rl.solve(rl.worlds.blackjack(), discount=1)


def groups(diagram, key):
    return ElementTree.fromstring(diagram.svg).findall(f"{{*}}g[@data-key='{key}']")


def words(diagram):
    return list(ElementTree.fromstring(diagram.svg).itertext())


def read_off(diagram):
    """What a reader finds in each cell of a one-slice map, by the ticks beside and under it."""
    texts = ElementTree.fromstring(diagram.svg).findall("{*}text")
    (entries,) = groups(diagram, "entries")
    rows = {text.get("y"): text.text for text in texts if text.get("text-anchor") == "end"}
    columns = {text.get("x"): text.text for text in reversed(texts)}
    return {(rows[each.get("y")], columns[each.get("x")]): each.text for each in entries}


def washes(diagram):
    """(row from the top, column) -> (colour, opacity)."""
    return {
        (int(row), int(column) + step): (path.get("fill"), float(path.get("fill-opacity")))
        for path in groups(diagram, "shading")[0]
        for column, row, length in re.findall(r"M(\d+) (\d+)h(\d+)", path.get("d"))
        for step in range(int(length))
    }


@pytest.mark.parametrize("ace", [False, True])
def test_each_cell_of_a_slice_shows_its_own_state(ace):
    states = {(str(s[0]), str(s[1])): s for s in BLACKJACK.policy if s[2] == ace}
    policy = draw.heatmap(BLACKJACK.policy, ("y", "x", ace))
    assert read_off(policy) == {at: BLACKJACK.policy[s][0].upper() for at, s in states.items()}
    assert {"hit", "stick"} <= set(words(policy))
    values = read_off(draw.heatmap(BLACKJACK, ("x", "y", ace)))
    shown = {(x, y): float(text.replace("−", "-")) for (y, x), text in values.items()}
    assert shown == pytest.approx({at: BLACKJACK.v[s] for at, s in states.items()}, abs=0.05)


def test_a_longer_state_gets_a_slice_for_each_rest():
    diagram = draw.heatmap(BLACKJACK.v, slice_label="ace")
    assert [word for word in words(diagram) if "ace" in word] == ["ace: False", "ace: True"]
    assert (len(groups(diagram, "shading")), len(groups(diagram, "key"))) == (2, 1)


def test_every_form_of_the_same_values_draws_alike():
    array = np.array([[1.5, -2, 0], [4, np.nan, 6]])
    by_state = {s: v for s, v in reversed(list(np.ndenumerate(array))) if not np.isnan(v)}
    table = rl.Table([*by_state.values(), 0], [*by_state, "end"])
    for form in array.tolist(), by_state, table, rl.Table(array, range(2), range(3)):
        assert draw.heatmap(form).svg == draw.heatmap(array).svg
    assert draw.heatmap(np.stack([array, -array]), (0, "y", "x")).svg == draw.heatmap(array).svg


def test_shades_follow_the_values_and_the_first_part_runs_up():
    shades = washes(draw.heatmap([[-4.0, 0], [2, 4]]))
    assert "--loss" in shades[1, 0][0]
    assert "--value" in shades[0, 1][0]
    assert 0 == shades[1, 1][1] < 2 * shades[0, 0][1] == shades[0, 1][1]
    assert washes(draw.heatmap([[2.0, 4]], scale=8))[0, 1] == shades[0, 0]


def test_states_never_seen_are_marked_and_keep_their_place():
    diagram = draw.heatmap({(4, 1, 0): 0.5, (5, 2, 0): 0.0, (7, 1, 0): 1.0}, ("y", "x", False))
    assert set(washes(diagram)) == {(3, 0), (2, 1), (0, 0)}
    assert {"6", "no entry"} <= set(words(diagram))
    assert "no entry" not in words(draw.heatmap([[0.0, 1]]))


def test_what_was_learned_on_gymnasiums_blackjack():
    learned = rl.q_learning(gymnasium.make("Blackjack-v1"), episodes=200, discount=1)
    diagram = draw.heatmap(learned.policy, ("y", "x", 0), names=["stick", "hit"])
    seen = {(str(y), str(x)): "SH"[a] for (y, x, ace), a in learned.policy.items() if not ace}
    assert read_off(diagram) == seen
    assert "no entry" in words(diagram)


def test_a_q_table_shows_its_best_actions_and_its_ties():
    q = {(1, 1): [0, 1], (1, 2): [2, 1], (2, 1): [0, 0], (2, 2): [np.nan, -1]}
    for form in [
        q,
        {state: np.array(row) for state, row in q.items()},
        {(state, action): row[action] for state, row in q.items() for action in (0, 1)},
        rl.Table(list(q.values()), q, range(2)),
    ]:
        diagram = draw.heatmap(form, names=["stick", "hit"])
        assert read_off(diagram) == {("1", "1"): "hit", ("1", "2"): "stick", ("2", "2"): "hit"}
        assert "a tie" in words(diagram)


def test_cars_moved_have_a_shade_each_and_are_named_where_they_lie():
    policy = rl.solve(rl.worlds.car_rental(), discount=0.9).policy
    diagram = draw.heatmap(policy)
    shades = washes(diagram)
    pairs = {(moved, shades[20 - first, second]) for (first, second), moved in policy.items()}
    assert len(pairs) == len({shade for _, shade in pairs}) == len(set(policy.values())) == 10
    (shading,), (entries,) = groups(diagram, "shading"), groups(diagram, "entries")
    left, top, wide, high = map(float, re.findall(r"[\d.]+", shading.get("transform")))
    assert len(entries) == 10
    for text in entries:
        row, column = (
            (float(text.get("y")) - 4.5 - top) // high,
            (float(text.get("x")) - left) // wide,
        )
        assert draw.number(policy[20 - row, column]) == text.text


def test_ranges_crop_the_states():
    diagram = draw.heatmap(BLACKJACK.policy, ("y", "x", True), y_range=(17, 18), x_range=(8, 9))
    wanted = {("17", "8"): "hit", ("17", "9"): "hit", ("18", "8"): "stick", ("18", "9"): "hit"}
    assert read_off(diagram) == wanted


def test_words_stay_text():
    diagram = draw.heatmap({("<a>", "&"): "<b>"}, x_label='"<c>', label="<d>")
    assert {"<a>", "&", "<b>", '"<c>', "<d>"} <= set(words(diagram))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: draw.heatmap([1, 2]), "2-D array"),
        (lambda: draw.heatmap([[1, 2], [3]]), "2-D array"),
        (lambda: draw.heatmap({"tired": 1}), "pairs or longer"),
        (lambda: draw.heatmap(rl.worlds.exam()), "pairs or longer"),
        (lambda: draw.heatmap([[1, np.inf]]), "infinite"),
        (lambda: draw.heatmap(BLACKJACK, ("y", "x")), "needs 3 parts"),
        (lambda: draw.heatmap(BLACKJACK, True), "needs 3 parts"),
        (lambda: draw.heatmap(BLACKJACK, ("y", "x", 2)), "no state has 2 as part 3"),
        (lambda: draw.heatmap(BLACKJACK, y_range=(1, 2)), "as part 1"),
        (lambda: draw.heatmap(BLACKJACK.policy, names=5), "names must be"),
        (lambda: draw.heatmap(np.zeros((2, 2, 9))), r"state=\('y', 'x', 0\)"),
        (lambda: draw.heatmap(np.zeros((201, 2))), "the limit is 200"),
        (lambda: draw.heatmap(np.zeros((5000, 5000))), "too large"),
        (lambda: draw.heatmap([list("abcdefghijklm")]), "the limit is 12"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
