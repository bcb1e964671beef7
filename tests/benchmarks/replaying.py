"""The lessons in Chromium: how long Run and Check take, with the blocks that they replay first."""

from statistics import median_high

from tests.benchmarks.chromium import browsing, built_site
from tests.benchmarks.measuring import Row
from tests.browser.labs import SCRIPT

PRESS = f"""async () => {{
    const {{ Session, blocks, load }} = {SCRIPT};
    const seconds = async (work) => {{
        const start = performance.now(), result = await work();
        if (result.error || result.failure) throw new Error(JSON.stringify(result));
        return (performance.now() - start) / 1000;
    }};
    await load();
    const last = [...document.querySelectorAll(".block[data-block]:not(.source)")].at(-1);
    const {{ index, code }} = blocks[last.dataset.block];
    const session = new Session(), checks = [];
    const run = await seconds(() =>
        session.call("_runtime.reader.run", [blocks.slice(0, index + 1), code]));
    for (const exercise of document.querySelectorAll(".exercise[data-kind=function]")) {{
        const data = JSON.parse(exercise.querySelector(":scope > script").text);
        const answer = exercise.querySelector(".exercise-answer code").textContent;
        const given = [data, answer, blocks.slice(0, data.earlier)];
        checks.push(await seconds(() => session.call("_runtime.grading.check", given)));
    }}
    session.close();
    return [run, checks];
}}"""


def measure(scratch):
    site, runs, checks = built_site(scratch), [], []
    with browsing(site) as (browser, url):
        page = browser.new_page()
        for lesson in sorted(path.parent.name for path in site.glob("lessons/*/index.html")):
            page.goto(f"{url}lessons/{lesson}/")
            run, its_checks = page.evaluate(PRESS)
            print(f"  {lesson}: Run {run:.1f} s; slowest Check {max(its_checks):.1f} s")
            runs.append((run, lesson))
            checks += [(seconds, lesson) for seconds in its_checks]
    for work, (seconds, lesson) in {
        "Run on the last block, in a typical lesson": median_high(runs),
        "Run on the last block, in the slowest lesson": max(runs),
        "Check, on a typical exercise": median_high(checks),
        "Check, on the slowest exercise": max(checks),
    }.items():
        yield Row(work, seconds, note=f"lessons/{lesson}")
