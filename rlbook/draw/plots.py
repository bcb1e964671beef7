"""Ways to make a chart. Each takes one series, or several as {label: series}."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from rlbook import checks
from rlbook.draw.chart import Chart
from rlbook.draw.inputs import numbers, span
from rlbook.draw.runs import mean_and_band, read_runs, recent_average
from rlbook.draw.series import Series
from rlbook.tables import Floats, Labels, Table

Data = Mapping[Any, Any] | Table | ArrayLike
Colours = Mapping[Any, str] | Sequence[str] | str | None


class Options(TypedDict, total=False):
    """The options that every kind of chart takes; `Chart` explains them."""

    x_label: str
    y_label: str
    x_range: tuple[float, float] | None
    y_range: tuple[float, float] | None
    log_x: bool
    log_y: bool
    x_names: tuple[str, ...]
    percent: bool
    height: int


def curves(
    runs: Any,
    *,
    x: ArrayLike | None = None,
    exact: float | Mapping[str, float] | None = None,
    smooth: int = 1,
    band: Literal["spread", "error"] | None = "spread",
    colours: Colours = None,
    **options: Unpack[Options],
) -> Chart:
    """Learning curves from results, or from arrays of runs x time: the mean, in a band.

    A result gives its `returns`, or a bandit's its `rewards`. The band holds the middle 80% of the
    runs ("spread") or is two standard errors of the mean either way ("error"). Where a run has
    stopped, or is NaN, the others count. `smooth` averages each run over its latest so many
    points. Time counts from 1 unless you give `x`.

    >>> curves({"two runs": [[0, 2], [2, 4]]}, exact=3).data()["series"][0]["y"]
    [1.0, 3.0]
    """
    checks.count("smooth", smooth)
    if band not in ("spread", "error", None):
        raise ValueError(f'band must be "spread", "error" or None, not {band!r}')
    series = []
    for label, given in (runs if isinstance(runs, Mapping) else {"": runs}).items():
        values = read_runs(_name(label), given)
        mean, limits = mean_and_band(recent_average(values, smooth), band)
        times = _positions(np.arange(len(mean)) + 1 if x is None else x, len(mean), label)
        series.append(Series("line", str(label), times, mean, band=limits, averaged=True))
    chart = _chart(series, colours, options)
    if exact is not None:
        for label, value in (exact if isinstance(exact, Mapping) else {"exact": exact}).items():
            chart = chart.mark(y=value, label=label)
    return chart


def lines(
    y: Data,
    *,
    x: ArrayLike | None = None,
    dashed: bool = False,
    colours: Colours = None,
    **options: Unpack[Options],
) -> Chart:
    """Plain lines, against `x` or against 0, 1, 2, ... A long line keeps its peaks and troughs.

    >>> lines([1, 0.5, 0.25], x_label="steps ahead").data()["series"][0]["x"]
    [0.0, 1.0, 2.0]
    """
    series, names = _placed("dashed" if dashed else "line", y, x)
    return _chart(series, colours, options, names)


def dots(
    y: Data, *, x: ArrayLike | None = None, colours: Colours = None, **options: Unpack[Options]
) -> Chart:
    """One dot for each value, against `x` or against 0, 1, 2, ...

    >>> dots({10: 3, 20: 1}).data()["series"][0]["x"]
    [10.0, 20.0]
    """
    series, names = _placed("dots", y, x)
    return _chart(series, colours, options, names)


def bars(
    heights: Data,
    names: Iterable[object] = (),
    *,
    colours: Colours = None,
    **options: Unpack[Options],
) -> Chart:
    """Bars from {name: height}, or groups side by side from {label: heights} and their `names`.

    >>> bars({"rest": 0.1, "study": 0.9}).data()["x"]["ticks"]
    [[0.0, 'rest'], [1.0, 'study']]
    """
    groups, keys = _read(heights)
    names, series = list(names), []
    if set(names) == set(keys):  # the same names in another order
        groups = {
            label: each[[keys.index(name) for name in names]] if keys else each
            for label, each in groups.items()
        }
    names = names or keys
    for index, (label, values) in enumerate(groups.items()):
        if names and len(names) != len(values):
            raise ValueError(f"{_name(label)} has {len(values)} bars, but {len(names)} names")
        places = np.arange(len(values), dtype=float) + 0.8 * ((index + 0.5) / len(groups) - 0.5)
        series.append(Series("bars", str(label), places, values, bar_width=0.72 / len(groups)))
    return _chart(series, colours, options, names)


def histogram(
    samples: Data,
    *,
    bins: int = 30,
    marks: Mapping[str, float] | None = None,
    colours: Colours = None,
    **options: Unpack[Options],
) -> Chart:
    """The share of the samples that falls in each bin, with labelled `marks` along x.

    >>> histogram([1, 1, 1, 2], marks={"you": 2}).data()["series"][0]["y"]
    [0.75, 0.25]
    """
    checks.count("bins", bins)
    span("x_range", fixed := options.get("x_range"))
    if not isinstance(marks, Mapping | None):
        raise ValueError(f"marks must be {{label: x}}, not {marks!r:.60}")
    groups = {label: each[~np.isnan(each)] for label, each in _read(samples)[0].items()}
    pooled = np.concatenate([*groups.values(), []])
    if not len(pooled):
        raise ValueError("a histogram needs at least one sample that is not NaN")
    low, high = (pooled.min(), pooled.max()) if fixed is None else fixed
    edges = np.histogram_bin_edges(pooled, bins, (low, high))
    if (pooled == pooled.round()).all():  # each bin must hold equally many whole numbers
        step = max(1, np.ceil((high - low) / bins))
        edges = np.arange(np.floor(low) - 0.5, high + step, step)
    middles, width, series = (edges[:-1] + edges[1:]) / 2, float(edges[1] - edges[0]), []
    for label, values in groups.items():
        shares = np.histogram(values, edges)[0] / max(1, len(values))
        series.append(Series("bars", str(label), middles, shares, bar_width=width))
    options.setdefault("percent", True)
    chart = _chart(series, colours, options)
    for label, value in (marks or {}).items():
        chart = chart.mark(x=value, label=label)
    return chart


def _chart(
    series: list[Series], colours: Colours, options: Options, names: Iterable[object] = ()
) -> Chart:
    for option in options:
        Labels(Options.__annotations__, "option").index(option)
    options["x_names"] = tuple(map(str, options.get("x_names", names)))
    if isinstance(colours, Sequence) and not isinstance(colours, str):
        colours = dict(zip([each.label for each in series], colours, strict=False))
    if not isinstance(colours, Mapping):
        colours = {each.label: colours or "" for each in series}
    by_label = {str(label): colour for label, colour in colours.items()}
    return Chart(tuple(replace(s, colour=by_label.get(s.label, "")) for s in series), **options)


def _read(data: Any) -> tuple[dict[Any, Floats], list[Any]]:
    """Each series by its label. Where points have keys, they are matched by them: these too."""
    if isinstance(data, Table) and data.columns is not None:
        columns = zip(data.columns, data.values.T, strict=True)
        data = {label: Table(column, data.rows) for label, column in columns}
    if not isinstance(data, Mapping) or not any(map(np.iterable, data.values())):
        data = {"": data}
    keyed = {k: dict(each.items()) for k, each in data.items() if isinstance(each, Mapping | Table)}
    keys = list(dict.fromkeys(key for each in keyed.values() for key in each))
    found = {}
    for label, given in data.items():
        if label in keyed:
            given = [keyed[label].get(key) for key in keys]
        found[label] = values = numbers(_name(label), given)
        if values.ndim != 1:
            raise ValueError(
                f"{_name(label)} must be a list of numbers, not of shape {values.shape}"
                + "; draw.curves takes runs x time" * (values.ndim == 2)
            )
    return found, keys


def _placed(
    kind: Literal["line", "dashed", "dots"], y: Data, x: ArrayLike | None
) -> tuple[list[Series], list[Any]]:
    """The series, and the names along x. Keys that are numbers stand in for an `x` not given."""
    groups, names = _read(y)
    if x is not None:
        x, names = numbers("x", x), []
    elif names and all(isinstance(key, Real) for key in names):
        order = np.argsort(names)
        x, names = np.array(names)[order], []
        groups = {k: each[order] if len(each) == len(order) else each for k, each in groups.items()}
    series = [
        Series(kind, str(k), _positions(range(len(each)) if x is None else x, len(each), k), each)
        for k, each in groups.items()
    ]
    return series, names


def _positions(x: ArrayLike, count: int, label: object) -> Floats:
    places = numbers("x", x)
    if places.shape != (count,) or np.isnan(places).any():
        raise ValueError(f"{_name(label)} has {count} points, so it needs {count} finite x")
    return places


def _name(label: object) -> str:
    return str(label) or "the data"
