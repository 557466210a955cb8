"""Pictures for hypothesis tests."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.figures.charts import jitter, segments
from workbench.figures.figure import Axis, Figure, Key, axis_of, axis_over
from workbench.figures.marks import Band, Line, Mark, Points, Rule
from workbench.figures.palette import ACCENT, DANGER, INK, MUTED


def null_distribution(
    distribution: Any, symbol: str, observed: float, accepted: tuple[float, float], alpha: float
) -> Figure:
    """`distribution` is a frozen SciPy one; the null hypothesis is rejected outside `accepted`."""
    critical = [bound for bound in accepted if np.isfinite(bound)]
    body = distribution.ppf([0.001, 0.999])
    x_axis = axis_over(symbol, body, np.array(critical), observed)
    x = np.unique(
        np.concatenate([np.linspace(body[0], body[1], 200), np.linspace(x_axis.low, x_axis.high, 100), critical])
    )
    density = distribution.pdf(x)
    marks: list[Mark] = [Band("body", x, 0 * x, density, MUTED, 0.12)]
    for key, tail in ("lower tail", x <= accepted[0]), ("upper tail", x >= accepted[1]):
        if tail.any():
            marks.append(Band(key, x[tail], 0 * x[tail], density[tail], DANGER, 0.55))
    marks.append(Line("density", x, density, MUTED, name=msg("density")))
    marks += [Rule(f"critical {side}", bound, DANGER) for side, bound in enumerate(critical)]
    marks.append(
        Rule("observed", observed, ACCENT, dashed=False, label=msg("{name} = {value}", name=symbol, value=observed))
    )
    return Figure(
        marks,
        x_axis,
        Axis(msg("density"), 0, 1.15 * density.max()),
        legend=[
            Key(msg("rejection region, α = {alpha}", alpha=alpha), DANGER, "box"),
            Key(msg("observed"), ACCENT, "line"),
        ],
        caption=msg(
            "Where {name} would fall if the null hypothesis were true. Critical: {critical}.",
            name=symbol,
            critical=[msg("{value}", value=bound) for bound in critical],
        ),
    )


def group_means(
    samples: Sequence[Floats], half_widths: Floats, keys: Sequence[Key], labels: tuple[Text, Text], confidence: float
) -> Figure:
    """Every value, beside its group's mean and confidence interval."""
    group, values = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples]), np.concatenate(samples)
    at, means = np.arange(len(samples)) + 0.24, np.array([sample.mean() for sample in samples])
    low, high = means - half_widths, means + half_widths
    marks = [
        Points("values", group - 0.08 + jitter(len(group), 0.18), values, [key.colour for key in keys], group, size=7),
        Line("intervals", segments(at, at), segments(low, high), INK),
        Points("means", at, means, [INK], describe=lambda i: msg("mean {mean}", mean=means[i])),
    ]
    return Figure(
        marks,
        axis_of(labels[0], [key.label for key in keys]),
        axis_over(labels[1], values, low, high),
        legend=[*keys, Key(msg("mean and {level:g}% interval", level=100 * confidence), INK, "line")],
    )


def normal_quantiles(expected: Sequence[Floats], observed: Sequence[Floats], keys: Sequence[Key]) -> Figure:
    x, y = np.concatenate(expected), np.concatenate(observed)
    group, ends = np.repeat(np.arange(len(expected)), [len(part) for part in expected]), np.array([x.min(), x.max()])
    return Figure(
        [
            Line("normal", ends, ends, MUTED, width=1, dashed=True),
            Points("values", x, y, [key.colour for key in keys], group, size=7),
        ],
        axis_over(msg("normal quantile"), x),
        axis_over(msg("standardised value"), x, y),
        legend=keys,
        caption=msg("Normal data lie along the line."),
    )
