"""Analysis of variance with several factors."""

from functools import partial
from itertools import combinations
from math import prod
from typing import Annotated

import numpy as np
from pydantic import Field

from workbench.algorithms.statistics.factorial import Design
from workbench.algorithms.statistics.moments import moments
from workbench.core.arrays import Floats
from workbench.core.controls import Choice, ColumnChoice, Role, Section, Toggle
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.request import Offer
from workbench.core.settings import Names, Settings
from workbench.data.table import Table
from workbench.figures.figure import Key
from workbench.figures.palette import ACCENT
from workbench.figures.view import Headline, Panel, Sheet, Tab
from workbench.methods.hypothesis import assumptions, centres, effects, margins, wording
from workbench.methods.hypothesis.anova import HEADINGS
from workbench.methods.hypothesis.cells import cells, interaction_plot
from workbench.methods.hypothesis.groups import grouping, likely_groups, numeric, rows_left_out
from workbench.methods.hypothesis.runner import Check, HypothesisTest, Outcome, Report, panel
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
    post_hoc: Annotated[
        str,
        Choice(
            msg("Post hoc"),
            msg("Compares the levels of each factor, and the cells of each two that interact."),
            {"tukey": msg("Tukey"), "none": msg("None")},
            section=Section.TEST,
        ),
    ] = "tukey"
    confidence: Confidence = 0.95


class FactorialAnova(HypothesisTest[FactorialSettings]):
    Settings = FactorialSettings
    headings = HEADINGS

    def __init__(self, method: str, table: Table, settings: FactorialSettings) -> None:
        super().__init__(method, table, settings)
        table = self.table
        factors = [grouping(table, name, settings.value, "factors") for name in dict.fromkeys(settings.factors or ())]
        if not factors:
            factors = likely_groups(table, [numeric(table, settings.value, "value").name], 2, "factors")[:2]
        self.data = data = cells(numeric(table, settings.value, "value", [one.name for one in factors]), factors)
        self.settings = settings.filled(value=data.value, factors=data.factors)
        self.notes += rows_left_out(len(table) - sum(map(len, data.samples)))
        self.main_effects = self.rerun(msg("Main effects only"), interactions=False)
        sizes = [len(names) for names in data.names]
        if (prod(sizes) if settings.interactions else sum(sizes) - len(sizes) + 1) > MOST_PARAMETERS:
            message = msg(
                "The model has over {limit} parameters. Choose fewer factors, or no interactions.",
                limit=MOST_PARAMETERS,
            )
            raise InputError(message, "factors", self.main_effects if settings.interactions else None)

    def compute(self) -> Outcome:
        data, settings, alpha, (design, notes) = self.data, self.settings, 1 - self.settings.confidence, self._design()
        is_robust = design.is_estimable and not settings.equal_variance
        kind = 3 if is_robust else settings.sums_of_squares if design.is_estimable else 2
        table, values = effects.analyse(design, data.factors, kind, is_robust, settings.confidence)
        title = msg("Robust effects") if is_robust else msg("Type III effects") if kind == 3 else msg("Type II effects")
        report, tested = Report(title, Sheet(table, headings=HEADINGS), True), table.dropna(subset="p")
        undefined = None
        if tested.empty:
            undefined = msg("No effect can be tested: too few rows vary within the cells, or the factors coincide.")
        elif untested := list(table["term"].drop(tested.index)):
            notes.append(msg("Too few cells have rows that vary to test {terms}.", terms=untested))
        elif np.isnan(values["p"]):
            notes.append(msg("Too few cells have rows that vary to test the model as a whole."))
        residuals = np.concatenate(data.samples) - np.repeat(design.fitted, design.cells.n)
        checks, doubts, offers = self._checks(design, residuals, is_robust)
        if is_robust and table["p"].isna().any():
            offers.append(self.rerun(msg("Assume equal variances"), equal_variance=True))
        outcome = Outcome(
            msg("The whole model"),
            values,
            effects.sentence(data.value, tested, alpha),
            effects.apa_sentence(
                data.value,
                msg("HC3 covariances") if is_robust else msg("type {kind}", kind="I" * kind),
                tested,
                design.df_error,
            ),
            [
                *wording.statistic_headlines(
                    "F", *(values[name] for name in ("statistic", "p", "df_between", "df_within"))
                ),
                wording.interval_headline("η²", values["eta_squared"], values, settings.confidence),
                Headline(
                    msg("Significant effects"), msg("{count} of {all}", count=sum(tested["p"] < alpha), all=len(tested))
                ),
            ],
            Panel("data", msg("Interaction plot"), partial(interaction_plot, data, design, settings.confidence)),
            effects.null_panel(tested, design.df_error, alpha),
            undefined=undefined,
            tables={"effects": report, "groups": centres.table_of_means(data.labels, design.cells)},
            tabs=[Tab("effects", msg("Effects"), [panel("effects", report)])],
            checks=checks,
            diagnostics=[assumptions.quantile_panel([residuals], [Key("", ACCENT)])],
            notes=notes + doubts,
            offers=[*offers, self.main_effects] if data.n_empty and settings.interactions else offers,
        )
        if undefined or settings.post_hoc == "none":
            return outcome
        return margins.followed_up(outcome, data, design, is_robust, settings.confidence)

    def _design(self) -> tuple[Design, list[Message]]:
        """Interactions are given up, from the highest order down, until some rows are left to estimate the error."""
        data, groups, notes = self.data, moments(self.data.samples), []
        highest = len(data.factors) if self.settings.interactions else 1
        for order in range(highest, 0, -1):
            terms = [term for size in range(order) for term in combinations(range(len(data.factors)), size + 1)]
            if (design := Design(groups, data.levels, terms)).df_error:
                break
        if order < highest:
            notes.append(msg("Each cell has one row, so the highest interactions serve as the error."))
        if not design.is_estimable:
            note = counted(
                "{n} cell has no rows, so type III effects and robust tests are undefined. These are of type II.",
                "{n} cells have no rows, so type III effects and robust tests are undefined. These are of type II.",
                data.n_empty,
            )
            notes.append(note)
        return design, notes

    def _checks(
        self, design: Design, residuals: Floats, is_robust: bool
    ) -> tuple[list[Check], list[Message], list[Offer]]:
        normal = assumptions.normality([""], [residuals]) if design.ss_error else []
        checks = [check._replace(check="residuals", title=msg("Normal residuals (Shapiro–Wilk)")) for check in normal]
        checks += assumptions.equal_variances(self.data.samples, design.cells, np.inf if is_robust else 2)
        transform = msg("Try a transformation, such as the logarithm."), None
        robust = (
            msg("Robust tests allow for that."),
            self.rerun(msg("Use robust tests"), equal_variance=False, sums_of_squares=3),
        )
        can_be_robust = design.is_estimable and design.cells.n.min() > 1
        return checks, *assumptions.doubts(checks, residuals=transform, levene=robust if can_be_robust else transform)
