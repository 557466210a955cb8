"""Each group's mean or median, as a table and for its picture."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from workbench.algorithms.statistics.moments import Moments
from workbench.algorithms.statistics.ranks import median_interval
from workbench.core import apa
from workbench.core.arrays import Floats
from workbench.core.messages import Text, msg
from workbench.core.numbers import format_apart
from workbench.figures.comparison import Estimates, against, strips
from workbench.figures.figure import Key
from workbench.figures.palette import ACCENT
from workbench.figures.view import Panel, Sheet
from workbench.methods.hypothesis.groups import Groups
from workbench.methods.hypothesis.measures import Measures
from workbench.methods.hypothesis.runner import Report

_HEADINGS = {"median": msg("Median"), "mean_rank": msg("Mean rank")}


def means(groups: Moments, confidence: float) -> Estimates:
    reach = special.stdtrit(np.maximum(groups.n - 1, 1), (1 + confidence) / 2) * groups.errors
    name = msg("mean and {level:g}% interval", level=100 * confidence)
    return Estimates(name, groups.means, groups.means - reach, groups.means + reach)


def medians(ordered: Sequence[Floats], confidence: float) -> Estimates:
    middles = np.array([(sample[(len(sample) - 1) // 2] + sample[len(sample) // 2]) / 2 for sample in ordered])
    low, high = np.array([median_interval(sample, (1 - confidence) / 2) for sample in ordered]).T
    return Estimates(msg("median and {level:g}% interval", level=100 * confidence), middles, low, high)


def table_of_means(labels: Sequence[str], groups: Moments) -> Report:
    columns = {"n": groups.n, "mean": groups.means, "sd": np.sqrt(groups.variances), "std_error": groups.errors}
    caption = msg("A group of one has no standard deviation.") if groups.n.min() < 2 else ""
    return Report(msg("Groups"), Sheet(pd.DataFrame({"group": labels, **columns}), caption))


def table_of_medians(labels: Sequence[str], n: Sequence[int], found: Estimates, **more: Floats) -> Report:
    columns = {"group": labels, "n": n, "median": found.centres, "ci_low": found.low, "ci_high": found.high}
    caption = "" if np.isfinite(found.low).all() else msg("Some groups are too small to bound their medians.")
    return Report(msg("Groups"), Sheet(pd.DataFrame(columns | more), caption, headings=_HEADINGS))


def picture(data: Groups | Measures, estimates: Estimates) -> Panel:
    if isinstance(data, Groups):
        return Panel(
            "data", msg("The groups"), lambda _: strips(data.samples, data.keys, estimates, (data.group, data.value))
        )
    axes = "", msg("value")
    return Panel("data", msg("The measurements"), lambda _: strips(data.samples, data.keys, estimates, axes, True))


def picture_of_one(data: Measures, sample: Floats, estimates: Estimates, mu: float) -> Panel:
    """One column, or the differences between two, against the value that is claimed."""
    title, label = (msg("The differences"), msg("difference")) if data.labels[1:] else (msg("The values"), msg("value"))
    keys = [Key(data.subject, ACCENT)]
    return Panel("single", title, lambda _: against(strips([sample], keys, estimates, ("", label)), mu))


def apa_means(groups: Moments) -> list[Text]:
    return [
        f"M = {apa.number(mean)}" + (f", SD = {apa.number(variance**0.5)}" if n > 1 else "")
        for n, mean, variance in zip(groups.n, groups.means, groups.variances, strict=True)
    ]


def apa_medians(found: Estimates) -> list[Text]:
    return [f"Mdn = {apa.number(median)}" for median in found.centres]


def said_medians(found: Estimates) -> list[Text]:
    return [msg("median {value}", value=median) for median in format_apart(found.centres.tolist())]
