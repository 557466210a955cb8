"""Analysis of variance with several factors."""

from dataclasses import replace
from itertools import combinations
from math import prod
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import special, stats

from workbench.algorithms.statistics.factorial import Design, Term
from workbench.algorithms.statistics.moments import Moments, moments
from workbench.algorithms.statistics.variance import FRatio, explained_interval
from workbench.core import apa
from workbench.core.arrays import Floats
from workbench.core.controls import Choice, ColumnChoice, Role, Section, Toggle
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import p_clause
from workbench.core.settings import Names, Settings
from workbench.data.table import Table
from workbench.figures.figure import Key, Picker
from workbench.figures.inference import Null, null_distribution
from workbench.figures.palette import ACCENT
from workbench.figures.view import Choices, Content, Headline, Panel, Sheet, Tab
from workbench.methods.hypothesis import assumptions, centres, wording
from workbench.methods.hypothesis.anova import HEADINGS
from workbench.methods.hypothesis.cells import cells, interaction_plot
from workbench.methods.hypothesis.groups import grouping, likely_groups, numeric, rows_left_out
from workbench.methods.hypothesis.runner import HypothesisTest, Outcome, Report, panel
from workbench.methods.hypothesis.settings import Confidence, Value

MOST_PARAMETERS = 1024


class FactorialSettings(Settings):
    value: Value = None
    factors: Annotated[
        Annotated[Names, Field(min_length=1)] | None,
        ColumnChoice(msg("Factors"), msg("The columns whose combinations divide the rows into cells."), Role.LABEL),
    ] = None
    interactions: Annotated[
        bool,
        Toggle(
            msg("Interactions"), msg("Test whether each factor's effect depends on the others."), section=Section.TEST
        ),
    ] = True
    equal_variance: Annotated[
        bool,
        Toggle(
            msg("Equal variances"),
            msg("Pool the cells' variances. Turn it off for robust (HC3) tests of type III."),
            section=Section.TEST,
        ),
    ] = True
    sums_of_squares: Annotated[
        int,
        Choice(
            msg("Sums of squares"),
            msg("Type III tests a term after all the others; type II after those that do not contain it."),
            {3: msg("Type III"), 2: msg("Type II")},
            section=Section.TEST,
            when={"equal_variance": [True]},
        ),
    ] = 3
    confidence: Confidence = 0.95


class FactorialAnova(HypothesisTest[FactorialSettings]):
    Settings = FactorialSettings
    headings = HEADINGS

    def __init__(self, method: str, table: Table, settings: FactorialSettings) -> None:
        super().__init__(method, table, settings)
        factors = [grouping(table, name, settings.value, "factors") for name in dict.fromkeys(settings.factors or ())]
        factors = factors or likely_groups(table, [settings.value], 2, "factors")[:2]
        self.data = data = cells(numeric(table, settings.value, "value", [one.name for one in factors]), factors)
        self.settings = settings.filled(value=data.value, factors=data.factors)
        self.notes = rows_left_out(len(table) - sum(map(len, data.samples)))
        self.main_effects = self.rerun(msg("Main effects only"), interactions=False)
        sizes = [len(names) for names in data.names]
        if (prod(sizes) if settings.interactions else sum(sizes) - len(sizes) + 1) > MOST_PARAMETERS:
            message = msg(
                "The model has over {limit} parameters. Choose fewer factors, or no interactions.",
                limit=MOST_PARAMETERS,
            )
            raise InputError(message, "factors", self.main_effects if settings.interactions else None)

    def compute(self) -> Outcome:
        data, confidence, groups = self.data, self.settings.confidence, moments(self.data.samples)
        design, notes = self._design(groups)
        kind = 2 if not design.is_estimable else self.settings.sums_of_squares if self.settings.equal_variance else 3
        is_robust, error = not self.settings.equal_variance and design.is_estimable, design.df_error
        variance = design.ss_error / error if design.ss_error and error else np.nan
        ss, df = np.array(
            [*(design.effect(term, kind) for term in design.terms[1:]), (design.ss_model, design.full.rank - 1)]
        ).T
        ratios = design.robust_ratios() if is_robust else ss / df / variance
        names = [":".join(data.factors[factor] for factor in term) for term in design.terms[1:]]
        effects = _effects(names, ss[:-1], df[:-1], ratios[:-1], design, variance, confidence)
        model, explained = FRatio(ratios[-1], int(df[-1]), error), design.ss_model / (design.ss_model + design.ss_error)
        values = {**model._asdict(), "p": model.p, "ss_between": design.ss_model, "ss_within": design.ss_error}
        low, high = explained_interval(FRatio(ss[-1] / df[-1] / variance, df[-1], error), confidence)
        values |= {"eta_squared": explained, "ci_low": low, "ci_high": high, "n": groups.n.sum()}
        title = msg("Type III effects") if kind == 3 else msg("Type II effects")
        report = Report(msg("Robust type III effects") if is_robust else title, Sheet(effects, headings=HEADINGS), True)
        if np.isfinite(variance) and (untested := list(effects["term"][effects["p"].isna()])):
            reason = msg("Too few cells have rows to test {terms}.", terms=untested)
            notes.append(
                msg("Some cells have too little variation for a robust test of {terms}.", terms=untested)
                if is_robust
                else reason
            )

        residuals = np.concatenate(
            [
                sample - mean
                for sample, mean in zip(
                    data.samples, groups.means - (design.y - design.full.means) / np.sqrt(groups.n), strict=True
                )
            ]
        )
        checks = assumptions.normality([str(msg("the residuals"))], [residuals]) if np.isfinite(variance) else []
        checks += assumptions.equal_variances(data.samples, groups, np.inf if is_robust else 2)
        can_be_robust = design.is_estimable and groups.n.min() > 1
        doubts, offers = assumptions.doubts(
            checks,
            shapiro=(msg("Try a transformation, such as the logarithm."), None),
            levene=(
                msg("Robust tests allow for that."),
                self.rerun(msg("Use robust tests"), equal_variance=False, sums_of_squares=3),
            )
            if can_be_robust
            else (msg("Try a transformation, such as the logarithm."), None),
        )
        tested = effects.dropna(subset="p")
        significant = tested[tested["p"] < 1 - confidence]
        return Outcome(
            msg("The whole model"),
            values,
            self._sentence(tested, significant),
            self._apa(tested, error),
            [
                *wording.statistic_headlines("F", model.statistic, model.p, *model[1:]),
                wording.interval_headline("η²", explained, values, confidence),
                Headline(msg("Significant effects"), msg("{count} of {all}", count=len(significant), all=len(tested))),
            ],
            Panel(
                "data",
                msg("Interaction plot"),
                lambda choices: interaction_plot(data, groups, variance, error, confidence, choices),
            ),
            Panel("null", msg("Null distribution"), lambda choices: _null(tested, error, 1 - confidence, choices))
            if len(tested)
            else None,
            undefined=None
            if len(tested)
            else msg(
                "No effect can be tested: the model leaves too little variation in “{name}” to judge it by.",
                name=data.value,
            ),
            tables={"effects": report, "groups": centres.table_of_means(data.labels, groups)},
            tabs=[Tab("effects", msg("Effects"), [panel("effects", report)])],
            checks=checks,
            diagnostics=[assumptions.quantile_panel([residuals], [Key("", ACCENT)])],
            notes=[*notes, *doubts],
            offers=[*offers, *[self.main_effects] * (not design.is_estimable and self.settings.interactions)],
        )

    def _design(self, groups: Moments) -> tuple[Design, list[Message]]:
        """Interactions are given up, from the highest order down, until some rows are left to estimate the error."""
        data, notes = self.data, []
        factors = range(len(data.factors))
        highest = len(factors) if self.settings.interactions else 1
        for order in range(highest, 0, -1):
            terms: list[Term] = [term for size in range(order) for term in combinations(factors, size + 1)]
            if (design := Design(groups, data.levels, terms)).df_error:
                break
        if order < highest:
            notes.append(
                msg("Each cell has one row, so interactions of over {order} factors serve as the error.", order=order)
                if order > 1
                else msg("Each cell has one row, so the interactions serve as the error.")
            )
        if not design.is_estimable:
            notes.append(
                counted(
                    "{n} cell has no rows, so type III effects and robust tests are undefined. These are of type II.",
                    "{n} cells have no rows, so type III effects and robust tests are undefined. These are of type II.",
                    data.n_empty,
                )
            )
        return design, notes

    def _sentence(self, tested: pd.DataFrame, significant: pd.DataFrame) -> Message:
        found, others = _with_p(significant), _with_p(tested.drop(significant.index))
        if not found:
            return msg(
                "No effect on the mean of {value} is significant: {others}.", value=self.data.value, others=others
            )
        if not others:
            return msg("The mean of {value} depends significantly on {terms}.", value=self.data.value, terms=found)
        return msg(
            "The mean of {value} depends significantly on {terms}, but not on {others}.",
            value=self.data.value,
            terms=found,
            others=others,
        )

    def _apa(self, tested: pd.DataFrame, df_error: int) -> Message:
        effects = [
            f"{row.term}, {wording.apa_statistic('F', row.statistic, row.p, row.df, df_error)}"
            f", ηp² = {apa.fraction(row.partial_eta_squared)}"
            for row in tested.itertuples()
        ]
        return msg(
            "A factorial ANOVA of {value} gave these effects: {effects}.",
            value=self.data.value,
            effects="; ".join(effects),
        )


def _effects(
    names: list[str], ss: Floats, df: Floats, ratios: Floats, design: Design, variance: float, confidence: float
) -> pd.DataFrame:
    low, high = np.array(
        [
            explained_interval(FRatio(*one, design.df_error), confidence)
            for one in zip(ss / df / variance, df, strict=True)
        ]
    ).T
    columns = {
        "term": names,
        "ss": ss,
        "df": df.astype(int),
        "statistic": ratios,
        "p": special.fdtrc(df, design.df_error, ratios),
    }
    return pd.DataFrame(columns | {"partial_eta_squared": ss / (ss + design.ss_error), "ci_low": low, "ci_high": high})


def _with_p(effects: pd.DataFrame) -> list[Message]:
    return wording.detailed(list(effects["term"]), map(p_clause, effects["p"]))


def _null(tested: pd.DataFrame, df_error: int, alpha: float, choices: Choices) -> Content:
    terms = list(tested["term"])
    row = tested.iloc[terms.index(choices["term"]) if choices.get("term") in terms else -1]
    figure = null_distribution(Null(lambda: stats.f(row["df"], df_error), "F", row["statistic"], "greater", alpha))
    return replace(figure, pickers=[Picker("term", msg("Term"), {term: term for term in terms}, row["term"])])
