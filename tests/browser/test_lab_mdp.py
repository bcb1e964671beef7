from itertools import islice

import numpy as np
from playwright.sync_api import expect

import rlbook as rl
from _runtime.lab import Settings
from labs.mdp import walk
from labs.mdp.sweeping import EXPERIMENTS
from labs.mdp.walking import LEAP, Walk
from rlbook.draw import number
from tests.browser.labs import LabPage


def shown_values(lab):
    results = lab.element.locator(".lab-working b").all_text_contents()
    return [float(result.replace("−", "-")) for result in results]


def exact_values(a, b, c, stay, discount):
    policy = {s: {"left": 1 - p, "right": p} for s, p in zip("ABC", (a, b, c), strict=True)}
    return rl.evaluate(rl.worlds.chain(stay), policy, discount=discount).v.values[:3]


def test_sweeps_and_experiments_need_no_python(new_page, base_url):
    page = new_page(save_data=True, reduced_motion="reduce")
    fetched = []
    page.context.on("request", lambda request: fetched.append(request.url))
    lab = LabPage(page, base_url, "mdp.sweeps")
    lab.press("Step", times=2)
    assert (lab.readout["sweeps"], shown_values(lab)) == ("2", [-1.9, 0.575, 4.05])
    assert "0.5 × (−1 + 0.9 × (−1)) + 0.5 × (−1 + 0.9 × 4.5) = 0.575" in lab.text
    for label, (settings, why) in reversed(EXPERIMENTS.items()):
        lab.press(label)
        expect(lab.element.locator(".lab-status")).to_contain_text(f"of exact. {why}".strip())
        assert np.allclose(shown_values(lab), exact_values(**settings), atol=0.0015)
        assert {name: float(lab.field(name).input_value()) for name in settings} == settings
    assert not [url for url in fetched if "pyodide" in url]


def test_the_sliders_move_the_values_and_the_samples_follow(page, base_url):
    settings = {"a": 0.8, "b": 0.35, "c": 0.9, "stay": 0.2, "discount": 0.75}
    exact = exact_values(**settings)
    lab = LabPage(page, base_url, "mdp.sweeps")
    lab.set(**settings)
    assert np.allclose(shown_values(lab), exact, atol=0.0015)
    lab.set(c=0, discount=1)
    assert "no finite value" in lab.status

    lab = LabPage(page, base_url, "mdp.walk", **settings)
    assert lab.element.get_by_label("Steps a second").input_value() == "5"
    frames = list(islice(walk.frames(**settings), 1, 6))
    assert len(frames) == 5
    for frame in frames:
        lab.press("Step")
        assert lab.status == frame.status
    lab.press(f"Leap {LEAP:,} steps")
    native = Walk(Settings(**settings, seed=0))
    assert lab.readout["episode"] == f"{native.after(5 + LEAP).episode:,}"
    assert lab.readout["average of all"] == number(np.mean(native.returns))
    error = np.std(native.returns) / len(native.returns) ** 0.5
    assert abs(np.mean(native.returns) - exact[0]) < 4 * error
    lab.press("Reset")
    assert (lab.readout["episode"], lab.readout["steps"]) == ("1", "0")
