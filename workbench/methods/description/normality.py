"""Three tests of normality, for a column or for each of its groups."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

from workbench.algorithms.parallel import each
from workbench.algorithms.statistics.multiple import holm
from workbench.algorithms.statistics.normality import anderson_darling, lilliefors
from workbench.algorithms.statistics.summaries import summarise
from workbench.core import apa
from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_number, p_clause
from workbench.core.settings import Settings
from workbench.data.table import Table
from workbench.figures.inference import Null, null_distribution
from workbench.figures.spread import histograms, probability_plot, quantile_plot
from workbench.figures.view import Headline, Panel, Sheet, Tab
from workbench.methods.description.columns import OptionalGroup, split_by
from workbench.methods.description.tables import HEADINGS
from workbench.methods.hypothesis import wording
from workbench.methods.hypothesis.assumptions import MOST_FOR_SHAPIRO
from workbench.methods.hypothesis.groups import numeric, rows_left_out
from workbench.methods.hypothesis.runner import HypothesisTest, Outcome, Report
from workbench.methods.hypothesis.settings import Confidence, Value

TESTS = {
    "Shapiro-Wilk": ("W", "shapiro_w", "shapiro_p"),
    "Lilliefors": ("D", "ks_d", "ks_p"),
    "Anderson-Darling": ("A²", "anderson_a2", "anderson_p"),
}
SHAPE = "n", "mean", "sd", "skewness", "kurtosis"
FEW_VALUES, FEW_ROWS = 10, 20


class NormalitySettings(Settings):
    value: Value = None
    group: OptionalGroup = None
    confidence: Confidence = 0.95


class Normality(HypothesisTest[NormalitySettings]):
    Settings = NormalitySettings

    def __init__(self, method: str, table: Table, settings: NormalitySettings) -> None:
        super().__init__(method, table, settings)
        table = self.table
        self.value = value = numeric(table, settings.value, "value", [settings.group])
        self.samples, self.keys = split_by(table, settings.group).samples(value)
        if not self.samples:
            raise InputError(msg("“{name}” has no values here. Choose another column.", name=value.name), "value")
        self.settings = settings.filled(value=value.name)
        self.notes += rows_left_out(len(table) - sum(map(len, self.samples)))

    def compute(self) -> Outcome:
        confidence, is_split = self.settings.confidence, self.settings.group is not None
        groups, scores = zip(*each(self._tested, self.samples), strict=True)
        labels = [key.label for key in self.keys]
        adjusted = holm(np.array([group["shapiro_p"] for group in groups]))
        worst = int(np.nan_to_num([group["shapiro_p"] for group in groups], nan=2).argmin())
        values = {"group": labels[worst], **groups[worst], "holm_p": adjusted[worst]} if is_split else groups[0]
        p = values["shapiro_p"]
        rejected = [label for label, one in zip(labels, adjusted, strict=True) if one < 1 - confidence]
        claim = self._claim(rejected, bool(np.isnan(adjusted).any()))
        w = values["shapiro_w"]
        if is_split and len(rejected) != 1:
            claim = msg("{claim}; the least normal is {group}", claim=claim, group=labels[worst])

        def written(form: Callable[[float], str]) -> Text:
            return msg("{p} (Holm's {adjusted})", p=form(p), adjusted=form(adjusted[worst])) if is_split else form(p)

        varied = [at for at, one in enumerate(scores) if len(one)]
        drawn = [scores[at] for at in varied], [self.keys[at] for at in varied]
        # Royston's transformation makes W a standard normal score, and p its upper tail.
        z = -special.ndtri(np.clip(p, 1e-300, 1 - 1e-16))
        null = Null(stats.norm, "z", z, "greater", 1 - confidence, msg("z is Shapiro–Wilk's W as a normal score."))
        more = [
            Panel("pp", msg("Normal P-P"), lambda _: probability_plot(*drawn)),
            Panel("null", msg("Null distribution"), lambda _: null_distribution(null)),
        ]
        is_defined = not np.isnan(p)
        return Outcome(
            msg("Normality tests"),
            values,
            msg("{claim}: Shapiro–Wilk W = {w:.3f}, {p}.", claim=claim, w=w, p=written(p_clause)),
            wording.apa_sentence(claim, "Shapiro-Wilk W = " + apa.fraction(w), str(written(apa.p_value))),
            _headlines(values),
            Panel(
                "data",
                msg("Histogram"),
                lambda _: histograms(self.samples, self.keys, self.value.name, with_normal=True),
            ),
            Panel("qq", msg("Normal Q-Q"), lambda _: quantile_plot(*drawn, confidence)) if is_defined else None,
            undefined=None if is_defined else msg("Normality cannot be tested without three values or more that vary."),
            tables=self._tables(groups, adjusted),
            tabs=[Tab("probabilities", msg("P-P and null"), more)] * is_defined,
            notes=self._cautions(groups),
        )

    def _tested(self, sample: Floats) -> tuple[dict[str, Any], Floats]:
        """The statistics, and the standard scores in order if there are any."""
        summary = summarise(sample[None], self.settings.confidence)
        found = {name: summary[name][0] for name in SHAPE}
        scores = np.sort((sample - found["mean"]) / found["sd"]) if found["sd"] > 0 else np.empty(0)
        if len(sample) > MOST_FOR_SHAPIRO:  # at random, as rows may be sorted or take turns
            sample = np.random.default_rng(0).choice(sample, MOST_FOR_SHAPIRO, replace=False)
        can_test = len(sample) > 2 and np.ptp(sample) > 0
        shapiro = stats.shapiro((sample - found["mean"]) / found["sd"]) if can_test else (np.nan, np.nan)
        results = shapiro, lilliefors(scores), anderson_darling(scores)
        for (_, *names), result in zip(TESTS.values(), results, strict=True):
            found |= dict(zip(names, result, strict=True))
        return found, scores

    def _claim(self, rejected: list[Any], has_untested: bool) -> Message:
        name, group = self.value.name, self.settings.group
        if group is None:
            if rejected:
                return msg("{name} departs significantly from a normal distribution", name=name)
            return msg("{name} does not depart significantly from a normal distribution", name=name)
        if rejected:
            return msg(
                "{name} departs significantly from a normal distribution in {labels}", name=name, labels=rejected
            )
        if has_untested:
            return msg("{name} does not depart significantly from normal in the groups that can be tested", name=name)
        return msg("{name} does not depart significantly from a normal distribution in any group", name=name)

    def _tables(self, groups: tuple[dict[str, Any], ...], adjusted: Floats) -> dict[str, Report]:
        labels = [{} if self.settings.group is None else {"group": key.label} for key in self.keys]
        tests = pd.DataFrame(
            label
            | {
                "test": test,
                "n": min(group["n"], MOST_FOR_SHAPIRO) if test == "Shapiro-Wilk" else group["n"],
                "statistic": group[statistic],
                "p": group[p],
            }
            for label, group in zip(labels, groups, strict=True)
            for test, (_, statistic, p) in TESTS.items()
        )
        shapes = pd.DataFrame(
            label | {name: group[name] for name in SHAPE} for label, group in zip(labels, groups, strict=True)
        )
        if self.settings.group is not None:
            shapes["holm_p"] = adjusted
        caption = msg("Skewness and kurtosis are 0 for normal data, and say how far and in what way these depart.")
        return {
            "test": Report(msg("Normality tests"), Sheet(tests, headings=HEADINGS)),
            "groups": Report(
                msg("Shape"), Sheet(shapes, caption, headings=HEADINGS | {"holm_p": msg("Shapiro–Wilk, Holm p")})
            ),
        }

    def _cautions(self, groups: tuple[dict[str, Any], ...]) -> list[Message]:
        notes, sizes = [], [group["n"] for group in groups]
        if max(sizes) > MOST_FOR_SHAPIRO:
            notes.append(
                msg(
                    "Shapiro–Wilk's p holds up to {limit} values, so it saw a random {limit}; the other tests saw all. "
                    "With so many rows even a slight departure is significant: judge by the Q-Q plot.",
                    limit=MOST_FOR_SHAPIRO,
                )
            )
        if any(np.isnan(group["anderson_p"]) for group in groups):
            notes.append(msg("Shapiro–Wilk needs 3 values that vary, Lilliefors 5 and Anderson–Darling 8."))
        elif min(sizes) < FEW_ROWS:
            notes.append(msg("With under {limit} values, these tests often miss a real departure.", limit=FEW_ROWS))
        if 1 < self.value.variety <= min(FEW_VALUES, sum(sizes) / 3):
            notes.append(
                msg(
                    "“{name}” has only {count} different values, which is in itself not normal.",
                    name=self.value.name,
                    count=self.value.variety,
                )
            )
        return notes


def _headlines(values: dict[str, Any]) -> list[Headline]:
    tests = [
        Headline(f"{test} {symbol}", format_number(values[statistic], 3), p_clause(values[p]))
        for test, (symbol, statistic, p) in TESTS.items()
    ]
    kurtosis = msg("kurtosis {value}", value=format_number(values["kurtosis"], 2))
    return [*tests, Headline(HEADINGS["skewness"], format_number(values["skewness"], 2), kurtosis)]
