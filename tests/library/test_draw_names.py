"""Long names are cut to fit, and must still differ."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlbook as rl
from rlbook.draw.style import shorten_all, text_width

STATES = ["the machine is running", "the machine is stopped"]


@given(
    st.lists(st.lists(st.sampled_from(["machine ", "hot ", "a", "b"])).map("".join), max_size=12)
)
def test_different_names_stay_different_and_fit(names):
    short = shorten_all(names, 64)
    assert len(set(short)) == len(set(names)) == len(set(zip(names, short, strict=True)))
    assert all(text_width(name) <= 64 for name in short)


@pytest.mark.parametrize(
    "draw",
    [
        lambda: rl.draw.graph(rl.World.from_rows([(s, "go", STATES[1], 1, 0) for s in STATES])).svg,
        lambda: (
            rl.draw.graph(
                rl.World.from_rows([("a", s, "a", 1, i) for i, s in enumerate(STATES)])
            ).svg
        ),
        lambda: rl.draw.arms([1, 2], names=STATES).svg,
        lambda: rl.draw.bars(dict.fromkeys([*STATES, "c", "d"], 1)).fluid_svg(),
    ],
)
def test_a_drawing_keeps_the_part_of_a_name_that_differs(draw):
    written = " ".join(re.findall(">([^<]+)</text>", draw()))
    assert "…run" in written and "…sto" in written
