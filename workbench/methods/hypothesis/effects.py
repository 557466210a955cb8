"""The table of a factorial ANOVA's effects, and what is said and drawn from it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from workbench.algorithms.statistics.factorial import Design
from workbench.algorithms.statistics.variance import FRatio, explained_interval
from workbench.core import apa
from workbench.core.cancel import checkpoint
from workbench.core.messages import Message, msg
from workbench.core.numbers import p_clause
from workbench.figures.figure import Figure, Picker
from workbench.figures.inference import Null, null_distribution
from workbench.figures.view import Choices, Panel
from workbench.methods.hypothesis import wording


def analyse(
    design: Design, factors: Sequence[str], kind: int, is_robust: bool, confidence: float
) -> tuple[pd.DataFrame, dict[str, float]]:
    """A row for each term, and the values of the whole model. Effect sizes always pool the variances."""
    squares = [*(design.effect(term, kind) for term in design.terms[1:]), (design.ss_model, design.full.rank - 1)]
    robust, rows = design.robust_ratios() if is_robust else None, []
    for place, (ss, df) in enumerate(squares):
        checkpoint()
        pooled = FRatio(ss / df / design.variance, df, design.df_error)
        ratio = pooled if robust is None else pooled._replace(statistic=robust[place])
        explained = ss / (ss + design.ss_error) if df else np.nan
        rows.append((ss, df, ratio.statistic, ratio.p, explained, *explained_interval(pooled, confidence)))
    table = pd.DataFrame(rows[:-1], columns=["ss", "df", "statistic", "p", "partial_eta_squared", "ci_low", "ci_high"])
    table.insert(0, "term", [":".join(factors[factor] for factor in term) for term in design.terms[1:]])
    ss, df, statistic, p, explained, low, high = rows[-1]
    values = {"statistic": statistic, "df_between": df, "df_within": design.df_error, "p": p}
    values |= {"ss_between": ss, "ss_within": design.ss_error, "eta_squared": explained, "ci_low": low, "ci_high": high}
    return table, values | {"n": design.cells.n.sum()}


def sentence(value: str, tested: pd.DataFrame, alpha: float) -> Message:
    found, others = (
        wording.detailed(list(part["term"]), map(p_clause, part["p"]))
        for part in (tested[tested["p"] < alpha], tested[tested["p"] >= alpha])
    )
    if not found:
        return msg("No effect on the mean of {value} is significant: {others}.", value=value, others=others)
    if not others:
        return msg("The mean of {value} depends significantly on {terms}.", value=value, terms=found)
    return msg(
        "The mean of {value} depends significantly on {terms}, but not on {others}.",
        value=value,
        terms=found,
        others=others,
    )


def apa_sentence(value: str, kind: Message, tested: pd.DataFrame, df_error: int) -> Message:
    effects = [
        f"{row.term}, {wording.apa_statistic('F', row.statistic, row.p, row.df, df_error)}"
        f", ηp² = {apa.fraction(row.partial_eta_squared)}"
        for row in tested.itertuples()
    ]
    return msg(
        "A factorial ANOVA of {value} ({kind}) gave these effects: {effects}.",
        value=value,
        kind=kind,
        effects="; ".join(effects),
    )


def null_panel(tested: pd.DataFrame, df_error: int, alpha: float) -> Panel | None:
    """Of any one term. At first it is the highest interaction, which has to be read before the others."""
    terms = list(tested["term"])

    def draw(choices: Choices) -> Figure:
        row = tested.iloc[terms.index(choices["term"]) if choices.get("term") in terms else -1]
        figure = null_distribution(Null(lambda: stats.f(row["df"], df_error), "F", row["statistic"], "greater", alpha))
        return replace(figure, pickers=[Picker("term", msg("Term"), {term: term for term in terms}, row["term"])])

    return Panel("null", msg("Null distribution"), draw) if terms else None
