"""One-way analysis of variance, Fisher's and Welch's."""

from typing import Annotated

import numpy as np
import pandas as pd
from scipy import special, stats

from workbench.algorithms.statistics import variance
from workbench.algorithms.statistics.moments import Moments, moments
from workbench.core import apa
from workbench.core.controls import Choice, Section, Toggle
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_number
from workbench.figures.inference import Null
from workbench.figures.view import Headline, Sheet, Tab
from workbench.methods.hypothesis import assumptions, centres, post_hoc, wording
from workbench.methods.hypothesis.groups import GroupSettings, GroupTest
from workbench.methods.hypothesis.runner import Outcome, Report, panel
from workbench.methods.hypothesis.settings import Confidence

HEADINGS: dict[str, Text] = {
    "source": msg("Source"),
    "ss": msg("Sum of squares"),
    "ms": msg("Mean square"),
    "statistic": "F",
    "df_between": msg("df between"),
    "df_within": msg("df within"),
    "critical_f": msg("Critical F"),
    "ss_between": msg("SS between"),
    "ss_within": msg("SS within"),
    "welch_statistic": msg("Welch's F"),
    "welch_df": msg("Welch's df"),
    "welch_p": msg("Welch's p"),
    "eta_squared": "η²",
    "partial_eta_squared": msg("Partial η²"),
}


class AnovaSettings(GroupSettings):
    equal_variance: Annotated[
        bool,
        Toggle(
            msg("Equal variances"),
            msg("Fisher's test, which pools the variances. Turn it off for Welch's."),
            section=Section.TEST,
        ),
    ] = True
    post_hoc: Annotated[
        str,
        Choice(
            msg("Post hoc"),
            msg("How pairs of groups are compared. Automatic is Tukey with equal variances, else Games–Howell."),
            {"auto": msg("Automatic"), "tukey": msg("Tukey"), "games-howell": msg("Games–Howell"), "none": msg("None")},
            section=Section.TEST,
        ),
    ] = "auto"
    confidence: Confidence = 0.95


class Anova(GroupTest[AnovaSettings]):
    Settings = AnovaSettings

    def compute(self) -> Outcome:
        data, is_pooled, confidence = self.data, self.settings.equal_variance, self.settings.confidence
        groups, alpha = moments(data.samples), 1 - confidence
        ratio = variance.fisher(groups) if is_pooled else variance.welch(groups)
        values, (f, *df) = _values(groups, ratio, confidence), ratio
        verdict = wording.among(ratio.p < alpha, data.group)
        claim = msg("The mean of {value} {verdict}", value=data.value, verdict=verdict)
        claim = claim if is_pooled else msg("{claim} in Welch's test", claim=claim)
        title = msg("One-way ANOVA") if is_pooled else msg("Welch's ANOVA")
        checks = assumptions.normality(data.labels, data.samples)
        checks += assumptions.equal_variances(data.samples, groups, 1.5 if is_pooled else np.inf)
        welch = self.rerun(msg("Use Welch's test"), equal_variance=False, post_hoc="auto")
        ranks = self.switch(msg("Use Kruskal–Wallis"), "kruskal-wallis")
        notes, offers = assumptions.doubts(
            checks,
            shapiro=(assumptions.RANKS_ARE_SAFER, ranks),
            levene=(assumptions.WELCH_ALLOWS, welch) if groups.squares.all() else (assumptions.RANKS_ARE_SAFER, ranks),
        )
        undefined, flat = None, data.without_variance(groups)
        if not groups.squares.any():
            undefined = msg("“{name}” does not vary within any group, so F is undefined.", name=data.value)
        elif flat and is_pooled:
            notes.append(_no_welch(flat))
        elif flat:
            undefined, offers = _no_welch(flat), [self.rerun(msg("Assume equal variances"), equal_variance=True)]
        shown = ["statistic", "df_between", "df_within", "p", "critical_f"]
        shown += ["welch_statistic", "welch_df", "welch_p"] if is_pooled else []
        test = pd.DataFrame([{name: values[name] for name in shown}]).dropna(axis=1)
        means = centres.table_of_means(data.labels, groups)._replace(is_placed=True)
        outcome = Outcome(
            title,
            values,
            wording.sentence(claim, "F", f, ratio.p, *df),
            wording.apa_sentence(
                claim, wording.apa_statistic("F", f, ratio.p, *df), "η² = " + apa.fraction(values["eta_squared"])
            ),
            [
                *wording.statistic_headlines("F", f, ratio.p, *df),
                wording.interval_headline("η²", values["eta_squared"], values, confidence),
                Headline("ω²", format_number(values["omega_squared"], 3)),
            ],
            centres.picture(data, centres.means(groups, confidence)),
            Null(lambda: stats.f(*df), "F", f, "greater", alpha),
            undefined=undefined,
            tables={
                "test": Report(title, Sheet(test, headings=HEADINGS)),
                "sources": _sources(values, groups),
                "groups": means,
            },
            tabs=[Tab("groups", means.title, [panel("groups", means)])],
            checks=checks,
            diagnostics=[assumptions.quantile_panel(data.samples, data.keys)],
            notes=notes,
            offers=[*offers, ranks] if undefined else offers,
        )
        if (kind := self.settings.post_hoc) == "none":
            return outcome
        compare = post_hoc.tukey if kind == "tukey" or (kind == "auto" and is_pooled) else post_hoc.games_howell
        return post_hoc.followed_up(outcome, data, lambda: compare(groups, confidence), alpha)


def _values(groups: Moments, ratio: variance.FRatio, confidence: float) -> dict[str, float]:
    fisher, welch = variance.fisher(groups), variance.welch(groups)
    between, within = variance.between_squares(groups), groups.squares.sum()
    error = within / (groups.df or np.nan)
    low, high = variance.explained_interval(fisher, confidence)
    return {
        **ratio._asdict(),
        "p": ratio.p,
        "critical_f": special.fdtri(ratio.df_between, ratio.df_within, confidence),
        "ss_between": between,
        "ss_within": within,
        "ms_between": between / fisher.df_between,
        "ms_within": error,
        "eta_squared": between / (between + within),
        "ci_low": low,
        "ci_high": high,
        "omega_squared": np.maximum((between - fisher.df_between * error) / (between + within + error), 0),
        "welch_statistic": welch.statistic,
        "welch_df": welch.df_within,
        "welch_p": welch.p,
        "n": groups.n.sum(),
    }


def _sources(values: dict[str, float], groups: Moments) -> Report:
    columns = {
        "source": ["between", "within"],
        "ss": [values["ss_between"], values["ss_within"]],
        "df": [len(groups.n) - 1, groups.df],
        "ms": [values["ms_between"], values["ms_within"]],
    }
    frame = pd.DataFrame(columns)
    shown = Sheet(frame.assign(source=[msg("Between groups"), msg("Within groups")]), headings=HEADINGS)
    return Report(msg("Sums of squares"), Sheet(frame), shown=shown)


def _no_welch(flat: list[str]) -> Message:
    return msg("Welch's F is undefined, because there is no variance in {labels}.", labels=flat)
