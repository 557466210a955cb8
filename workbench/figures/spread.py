"""How a measurement is spread in groups, and how far that is from normal. No sample is empty or has gaps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy import special

from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.core.messages import Text, msg
from workbench.figures.charts import segments, unit_axis
from workbench.figures.distribution import histogram_bars
from workbench.figures.figure import Axis, Figure, Key, axis_of, axis_over
from workbench.figures.marks import Band, Boxes, Line, Mark, Points
from workbench.figures.palette import INK, MUTED

MOST_BINS, MOST_BOXES, MOST_OVERLAID, MOST_QUANTILES = 60, 100, 6, 2000
MOST_KEYS, WHISKER = 12, 1.5


def histograms(samples: Sequence[Floats], keys: Sequence[Key], label: Text, with_normal: bool = False) -> Figure:
    """One over another, or all as one if they are too many to tell apart."""
    caption: Text = msg("The curve is the normal distribution with the same mean and SD.") if with_normal else ""
    if len(samples) > MOST_OVERLAID:
        samples, keys, caption = [np.concatenate(samples)], [Key("", MUTED)], msg("All the groups together.")
    edges = bin_edges(np.concatenate(samples), max(map(len, samples)))
    marks, tallest = list[Mark](), 1.0
    for number, (sample, key) in enumerate(zip(samples, keys, strict=True)):
        checkpoint()
        counts = np.histogram(sample, edges)[0]
        bars = histogram_bars(counts, edges, key.colour)
        marks.append(replace(bars, key=f"bars {number}", opacities=0.25 if len(samples) > 1 else 0.6))
        if len(samples) > 1 and not with_normal:
            marks.append(Line(f"outline {number}", edges.repeat(2), np.pad(counts.repeat(2), 1), key.colour))
        tallest = max(tallest, counts.max())
        if with_normal and np.ptp(sample):
            z, sd = np.linspace(-4, 4, 161), sample.std(ddof=1)
            y = np.exp(-z * z / 2) * len(sample) * (edges[1] - edges[0]) / (sd * np.sqrt(2 * np.pi))
            marks.append(Line(f"normal {number}", sample.mean() + sd * z, y, key.colour))
            tallest = max(tallest, min(y.max(), 1.5 * counts.max()))
    y_axis = Axis(msg("rows"), 0, 1.08 * tallest)
    return Figure(marks, axis_over(label, edges, margin=0.03), y_axis, legend=_legend(keys, "box"), caption=caption)


def bin_edges(values: Floats, n: int) -> Floats:
    """Round widths, about as many as suit `n` rows. Whole numbers never straddle an edge."""
    low, high = values.min(), values.max()
    rough = max((high - low) / min(2 * n ** (1 / 3) + 2, MOST_BINS), abs(high) * 1e-12) if high > low else 1.0
    power = 10.0 ** np.floor(np.log10(rough))
    width = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= 0.7 * rough)
    if width <= 1 and (values == np.rint(values)).all() and abs(high) < 1e12:
        return np.arange(low - 0.5, high + 1)
    width = max(width, abs(high) * 1e-12)
    # The slack keeps a value that is on an edge, on paper, in the bin that starts there.
    return (np.arange(np.floor(low / width), np.floor(high / width + 1e-9) + 2) - 1e-9) * width


def box_plots(samples: Sequence[Floats], keys: Sequence[Key], labels: tuple[Text, Text]) -> Figure:
    caption = msg("Boxes span the quartiles. Whiskers reach the last value within 1.5 box lengths.")
    if len(samples) > MOST_BOXES:
        caption = msg("The first {shown} of {all}.", shown=MOST_BOXES, all=len(samples))
    samples, keys = samples[:MOST_BOXES], keys[:MOST_BOXES]
    fives, outliers = zip(*map(_box, samples), strict=True)
    (low, q1, median, q3, high), at = np.transpose(fives), np.arange(len(samples))
    half, colours = 0.3 if len(at) > 1 else 0.18, [key.colour for key in keys]
    group = np.repeat(at, [len(part) for part in outliers])

    def describe(i: int) -> Text:
        return msg("median {median}, quartiles {low} and {high}", median=median[i], low=q1[i], high=q3[i])

    twice, ends = np.tile(at, 2), np.append(low, high)
    marks = [
        Boxes("boxes", np.column_stack([at - half, at + half, q1, q3]), colours, opacities=0.6, describe=describe),
        Line("whiskers", segments(twice, twice), segments(ends, np.append(q1, q3)), MUTED, width=1),
        Line("caps", segments(twice - half / 3, twice + half / 3), segments(ends, ends), MUTED, width=1),
        Line("medians", segments(at - half, at + half), segments(median, median), INK),
        Points("outliers", group.astype(float), np.concatenate(outliers), colours, group, symbol="ring", size=7),
    ]
    x = axis_of(labels[0], [key.label for key in keys])
    return Figure(marks, x, axis_over(labels[1], ends, *outliers), caption=caption)


def quantile_plot(scores: Sequence[Floats], keys: Sequence[Key], confidence: float | None = None) -> Figure:
    """`scores` are standardised and sorted. Given a level, one sample gets a band for each of its points."""
    shares, observed, points = _against_shares(scores, keys)
    expected = special.ndtri(shares)
    ends, caption = np.array([expected.min(), expected.max()]), msg("Normal data lie along the line.")
    marks: list[Mark] = [Line("normal", ends, ends, MUTED, width=1, dashed=True), replace(points, x=expected)]
    if confidence and len(scores) == 1:
        n = len(scores[0])
        rank = shares * n + 0.5
        low, high = (
            special.ndtri(special.betaincinv(rank, n + 1 - rank, (1 + side * confidence) / 2)) for side in (-1, 1)
        )
        marks.insert(0, Band("band", expected, low, high, MUTED))
        caption = msg("Normal data lie along the line, each point within its {level:g}% band.", level=100 * confidence)
    x, y = axis_over(msg("normal quantile"), expected), axis_over(msg("standardised value"), expected, observed)
    return Figure(marks, x, y, legend=_legend(keys, "dot"), caption=caption)


def probability_plot(scores: Sequence[Floats], keys: Sequence[Key]) -> Figure:
    shares, observed, points = _against_shares(scores, keys)
    return Figure(
        [
            Line("normal", np.arange(2.0), np.arange(2.0), MUTED, width=1, dashed=True),
            replace(points, x=special.ndtr(observed), y=shares),
        ],
        unit_axis(msg("share expected below")),
        unit_axis(msg("share observed below")),
        legend=_legend(keys, "dot"),
        caption=msg("The largest gap from the line is about the Kolmogorov–Smirnov distance."),
    )


def _against_shares(scores: Sequence[Floats], keys: Sequence[Key]) -> tuple[Floats, Floats, Points]:
    """Of a large sample, only evenly spaced normal quantiles, which keeps its extremes."""
    shares, observed = [], []
    for sample in scores:
        n, most = len(sample), max(MOST_QUANTILES // len(scores), 20)
        places = np.arange(n)
        if n > most:
            reach = special.ndtri(0.5 / n)
            places = np.unique((n * special.ndtr(np.linspace(reach, -reach, most))).astype(int))
        shares.append((places + 0.5) / n)
        observed.append(sample[places])
    group = np.repeat(np.arange(len(scores)), [len(part) for part in shares])
    x, y = np.concatenate(shares), np.concatenate(observed)
    size = 7 if len(x) < 80 else 5  # the rims of large dots would hide a dense stretch
    return x, y, Points("values", x, y, [key.colour for key in keys], group, size=size)


def _box(sample: Floats) -> tuple[list[float], Floats]:
    checkpoint()
    ordered = np.sort(sample)
    q1, median, q3 = np.quantile(ordered, [0.25, 0.5, 0.75])
    start = np.searchsorted(ordered, q1 - WHISKER * (q3 - q1))
    stop = np.searchsorted(ordered, q3 + WHISKER * (q3 - q1), "right")
    whiskers = min(ordered[start], q1), max(ordered[stop - 1], q3)
    return [whiskers[0], q1, median, q3, whiskers[1]], np.unique(np.append(ordered[:start], ordered[stop:]))


def _legend(keys: Sequence[Key], symbol: Literal["box", "dot"]) -> list[Key]:
    return [key._replace(symbol=symbol) for key in keys] if 1 < len(keys) <= MOST_KEYS else []
