"""A chart's two drawers, as Chromium lays them out."""

import pytest

from rlbook import draw

CHART = draw.dots({"here": [30]}, x=[4], x_range=(0, 10), y_range=(0, 50), colours="reward")
MEASURE = """() => {
    const middle = (element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return [x + width / 2, y + height / 2];
    };
    const texts = [...document.querySelectorAll("text")];
    const text = (words) => texts.find((each) => each.textContent === words);
    const dot = document.querySelector('use[style*="--reward"], path[stroke*="--reward"]');
    const { fill, fontSize } = getComputedStyle(text("here"));
    return {
        dot: middle(dot),
        ticks: [middle(text("4"))[0], middle(text("30"))[1]],
        label: middle(text("here")),
        fill,
        size: parseFloat(fontSize) * text("here").getScreenCTM().a,
        end: Math.max(...texts.map((each) => middle(each)[0])),
    };
}"""


@pytest.mark.parametrize("width", [328, 900])
@pytest.mark.parametrize("fluid", [False, True])
def test_a_point_stands_by_its_ticks_and_label_at_any_width(page, fluid, width):
    svg = CHART.fluid_svg() if fluid else CHART.svg(width)
    page.set_content(f'<body style="margin:0;width:{width}px;--reward:rgb(1,2,3)">{svg}')
    seen = page.evaluate(MEASURE)
    assert seen["dot"] == pytest.approx(seen["ticks"], abs=1.5)
    assert seen["label"] == pytest.approx(seen["dot"], abs=35)
    assert (seen["fill"], seen["size"]) == ("rgb(1, 2, 3)", pytest.approx(12.5))
    assert seen["end"] == pytest.approx(width - 10, abs=2)
