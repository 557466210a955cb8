"""The picture of a test's null distribution."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.core.numbers import format_number
from workbench.figures.figure import Axis, Figure, Key, axis_over
from workbench.figures.marks import Band, Boxes, Line, Mark, Rule
from workbench.figures.palette import ACCENT, DANGER, MUTED

FARTHEST = 1.0
"""An observed value more than this many widths of the curve beyond it is pointed at, not drawn."""
MOST_BARS = 80


class Exact(NamedTuple):
    """A discrete distribution. `values` ascend."""

    values: Floats
    probabilities: Floats


class Null(NamedTuple):
    """Where a statistic would fall if the null hypothesis were true."""

    distribution: Callable[[], Any]
    """Gives a frozen continuous SciPy distribution, or an `Exact`. Called only when it is drawn."""
    symbol: str
    observed: float
    alternative: str
    """The tails that reject: `less`, `greater` (as for F and χ²) or `two-sided`."""
    alpha: float
    remark: Text = ""


class _Shape(NamedTuple):
    marks: list[Mark]
    x: Axis
    y: Axis
    critical: Floats


def null_distribution(null: Null) -> Figure:
    distribution = null.distribution()
    lower, upper = null.alpha * np.array({"two-sided": (0.5, 0.5), "less": (1, 0), "greater": (0, 1)}[null.alternative])
    marks, x, y, critical = (_bars if isinstance(distribution, Exact) else _curve)(distribution, null, lower, upper)
    at, label = null.observed, msg("{name} = {value}", name=null.symbol, value=null.observed)
    if at > x.high:
        at, label = x.high - 0.02 * (x.high - x.low), msg("{label}, off the scale →", label=label)
    elif at < x.low:
        at, label = x.low + 0.02 * (x.high - x.low), msg("← {label}, off the scale", label=label)
    marks.append(Rule("observed", at, ACCENT, dashed=at != null.observed, label=label))
    caption = msg("No value of {name} is rare enough to reject the null hypothesis with so few rows.", name=null.symbol)
    if len(critical):
        caption = msg(
            "Where {name} would fall if the null hypothesis were true. Critical: {critical}.",
            name=null.symbol,
            critical=[format_number(bound) for bound in critical],
        )
    return Figure(
        marks,
        x,
        y,
        legend=[
            Key(msg("rejection region, α = {alpha}", alpha=null.alpha), DANGER, "box"),
            Key(msg("observed"), ACCENT, "line"),
            *([] if isinstance(distribution, Exact) else [Key(msg("at least as extreme"), ACCENT, "box")]),
        ],
        caption=msg("{caption} {remark}", caption=caption, remark=null.remark) if null.remark else caption,
    )


def _scale(null: Null, body: Floats) -> Axis:
    low, high = body.min(), body.max()
    reach = FARTHEST * (high - low)
    if low - reach <= null.observed <= high + reach:
        return axis_over(null.symbol, body, null.observed)
    return axis_over(null.symbol, body, high + reach / 3 if null.observed > high else low - reach / 3)


def _curve(distribution: Any, null: Null, lower: float, upper: float) -> _Shape:
    bounds = np.array([distribution.ppf(lower) if lower else -np.inf, distribution.isf(upper) if upper else np.inf])
    critical, (first, median, third) = bounds[np.isfinite(bounds)], distribution.ppf([0.25, 0.5, 0.75])
    # With one or two degrees of freedom the tails run on for hundreds of widths.
    ends = np.clip(distribution.ppf([0.001, 0.999]), median - 8 * (third - first), median + 8 * (third - first))
    axis, (start, end) = _scale(null, np.append(ends, critical)), distribution.support()
    x = np.unique(np.concatenate([np.linspace(ends[0], ends[1], 200), np.linspace(axis.low, axis.high, 100), critical]))
    x = x[(x > start) & (x < end)]
    density = distribution.pdf(x)
    # A density that is infinite where it starts runs off the top.
    top = 1.15 * (density.max() if density.argmax() else max(density[x >= first].max(), 2 * density[x >= median].max()))
    density = np.minimum(density, 2 * top)
    marks: list[Mark] = [Band("body", x, 0 * x, density, MUTED, 0.12), *_as_extreme(distribution, null, axis, 2 * top)]
    for key, tail in ("lower tail", x <= bounds[0]), ("upper tail", x >= bounds[1]):
        if tail.any():
            marks.append(Band(key, x[tail], 0 * x[tail], density[tail], DANGER, 0.55))
    marks.append(Line("density", x, density, MUTED, name=msg("density")))
    marks += [Rule(f"critical {side}", bound, DANGER) for side, bound in enumerate(critical)]
    return _Shape(marks, axis, Axis(msg("density"), 0, top), critical)


def _as_extreme(distribution: Any, null: Null, axis: Axis, top: float) -> list[Mark]:
    """The tails whose area is the p-value."""
    below, above = distribution.cdf(null.observed), distribution.sf(null.observed)
    rarer, (start, end) = min(below, above), distribution.support()
    shares = {"two-sided": (rarer, rarer), "less": (below, 0), "greater": (0, above)}[null.alternative]
    first, last = max(axis.low, start), min(axis.high, end)
    spans = (first, min(distribution.ppf(shares[0]), last)), (max(distribution.isf(shares[1]), first), last)
    tails = [np.linspace(low, high, 100) for low, high in spans if low < high]
    return [
        Band(f"as extreme {side}", x, 0 * x, np.minimum(distribution.pdf(x), top), ACCENT, 0.45)
        for side, x in enumerate(tails)
    ]


def _bars(distribution: Exact, null: Null, lower: float, upper: float) -> _Shape:
    values, mass = distribution
    below, above = np.cumsum(mass), np.cumsum(mass[::-1])[::-1]
    is_low, is_high = (below <= lower * (1 + 1e-9)) & (lower > 0), (above <= upper * (1 + 1e-9)) & (upper > 0)
    critical = np.append(values[is_low][-1:], values[is_high][:1])
    axis = _scale(null, np.append(values[np.minimum(below, above) > 1e-4], critical))
    shown = (values >= axis.low) & (values <= axis.high)
    x, heights, rejects = values[shown], mass[shown], (is_low | is_high)[shown]
    half = (0.4 if len(x) <= MOST_BARS else 0.5) * (np.diff(x).min() if len(x) > 1 else 1)
    bars = Boxes(
        "bars",
        np.column_stack([x - half, x + half, 0 * x, heights]),
        [DANGER if is_rare else MUTED for is_rare in rejects],
        opacities=np.where(rejects, 0.75, 0.4),
        describe=lambda i: msg("{name} = {value}: probability {p}", name=null.symbol, value=x[i], p=heights[i]),
    )
    marks: list[Mark] = [bars, *(Rule(f"critical {side}", bound, DANGER) for side, bound in enumerate(critical))]
    axis = axis._replace(low=min(axis.low, x[0] - 1.5 * half), high=max(axis.high, x[-1] + 1.5 * half))
    return _Shape(marks, axis, Axis(msg("probability"), 0, 1.15 * heights.max()), critical)
