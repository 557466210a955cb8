"""Which pairs of groups differ. A difference is the first minus the second."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from workbench.algorithms.statistics import studentized_range
from workbench.algorithms.statistics.moments import Moments
from workbench.algorithms.statistics.multiple import holm
from workbench.core.arrays import Floats
from workbench.core.messages import Message, msg
from workbench.figures.comparison import Estimates, forest, pair_grid
from workbench.figures.figure import Figure
from workbench.figures.view import Panel, Sheet, Tab
from workbench.methods.hypothesis.groups import Groups
from workbench.methods.hypothesis.measures import Measures
from workbench.methods.hypothesis.runner import Outcome, Report, panel

MOST_GROUPS = 200
MOST_NAMED, MOST_IN_FOREST = 3, 10


class Pairs(NamedTuple):
    title: Message
    measure: Message
    """What the differences are of."""
    caption: Message
    columns: dict[str, Floats]
    """For each pair, in the order of `np.triu_indices`."""

    def frame(self, labels: Sequence[str]) -> pd.DataFrame:
        return pd.DataFrame(dict(zip(("first", "second"), _sides(labels), strict=True)) | self.columns)

    def figure(self, labels: Sequence[str], alpha: float) -> Figure:
        differences, differs = self.columns["difference"], self.columns["p"] < alpha
        if len(differences) > MOST_IN_FOREST:
            return pair_grid(labels, differences, differs)
        (first, second), ends = _sides(labels), (self.columns.get(end, differences) for end in ("ci_low", "ci_high"))
        return forest(list(first + " − " + second), Estimates(self.measure, differences, *ends), differs)


def tukey(groups: Moments, confidence: float) -> Pairs:
    first, second = np.triu_indices(len(groups.n), 1)
    errors = np.sqrt(groups.pooled_variance * (1 / groups.n[first] + 1 / groups.n[second]))
    return _of_groups(msg("Tukey's test"), groups, errors, np.full(len(first), groups.df or np.nan), confidence)


def games_howell(groups: Moments, confidence: float) -> Pairs:
    both = np.array(np.triu_indices(len(groups.n), 1))
    parts = (groups.variances / groups.n)[both]
    df = 1 / ((parts / parts.sum(axis=0)) ** 2 / (groups.n[both] - 1)).sum(axis=0)
    return _of_groups(msg("Games–Howell test"), groups, np.sqrt(parts.sum(axis=0)), df, confidence)


def studentized(title: Message, means: Floats, errors: Floats, df: Floats, sd: float, confidence: float) -> Pairs:
    """`errors` and `df` are the pairs'. A mean that is NaN does not count towards the range."""
    first, second = np.triu_indices(len(means), 1)
    differences, k = means[first] - means[second], max(int(np.count_nonzero(~np.isnan(means))), 2)
    t = differences / np.where(errors > 0, errors, np.nan)
    reach = studentized_range.critical(1 - confidence, k, df) / np.sqrt(2) * errors
    columns = {"difference": differences, "ci_low": differences - reach, "ci_high": differences + reach}
    columns |= {"p": studentized_range.tail(np.sqrt(2) * np.abs(t), k, df), "std_error": errors, "df": df}
    return Pairs(
        title,
        msg("difference in means, with its {level:g}% interval", level=100 * confidence),
        msg("The intervals and p allow for the number of pairs."),
        columns | {"cohens_d": differences / sd},
    )


def dunn(mean_ranks: Floats, variances: Floats) -> Pairs:
    """The variance of a difference is the sum of two of the `variances`."""
    first, second = np.triu_indices(len(mean_ranks), 1)
    differences = mean_ranks[first] - mean_ranks[second]
    z = differences / np.sqrt(variances[first] + variances[second])
    raw = 2 * special.ndtr(-np.abs(z))
    columns = {"difference": differences, "z": z, "p": holm(raw), "unadjusted_p": raw}
    return Pairs(msg("Dunn's test"), msg("difference in mean rank"), msg("p is adjusted by Holm's method."), columns)


def followed_up(outcome: Outcome, data: Groups | Measures, compare: Callable[[], Pairs], alpha: float) -> Outcome:
    """With the table `post_hoc`, its tab, and its findings in the sentence."""
    labels = data.labels
    if outcome.undefined:
        return outcome
    if len(labels) > MOST_GROUPS:
        note = msg("Pairs are compared for up to {limit} groups. Merge or filter some to see them.", limit=MOST_GROUPS)
        return replace(outcome, notes=[*outcome.notes, note])
    pairs = compare()
    differences, p = pairs.columns["difference"], pairs.columns["p"]
    sheet = Sheet(pairs.frame(labels), pairs.caption, headings={"unadjusted_p": msg("Unadjusted p")})
    report = Report(pairs.title, sheet, True)
    panels = [Panel("pairs", msg("Pairs"), lambda _: pairs.figure(labels, alpha)), panel("post_hoc", report)]
    tab = Tab("post_hoc", msg("Post hoc"), panels, arrangement="stacked")
    tab = tab._replace(widths=(2, 3), arrangement="usual") if len(p) > MOST_IN_FOREST else tab
    sentence, notes = outcome.sentence, list(outcome.notes)
    if len(labels) > 2 and outcome.values["p"] < alpha:
        sides = _sides(data.names if isinstance(data, Groups) else labels)
        higher, lower = np.where(differences > 0, sides, sides[::-1])[:, p < alpha]
        sentence = msg(
            "{sentence} {pairs}", sentence=sentence, pairs=_findings(pairs.title, higher + " > " + lower, len(p))
        )
    if np.isnan(p).any():
        notes.append(msg("A pair has no test if one of its groups has a single value, or neither varies."))
    tables = {**outcome.tables, "post_hoc": report}
    return replace(outcome, sentence=sentence, tables=tables, tabs=[tab, *outcome.tabs], notes=notes)


def _sides(labels: Sequence[str]) -> np.ndarray:
    """(2, pairs)"""
    return np.array(labels, object)[np.array(np.triu_indices(len(labels), 1))]


def _findings(test: Message, differing: Sequence[str], n_pairs: int) -> Message:
    if not len(differing):
        return msg("{test} singles out no pair.", test=test)
    if len(differing) <= MOST_NAMED:
        return msg("{test} finds {pairs}.", test=test, pairs=list(differing))
    return msg("{test} finds that {count} of the {all} pairs differ.", test=test, count=len(differing), all=n_pairs)


def _of_groups(title: Message, groups: Moments, errors: Floats, df: Floats, confidence: float) -> Pairs:
    return studentized(title, groups.offsets, errors, df, np.sqrt(groups.pooled_variance), confidence)
