"""Bias and variance."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import isfinite, nan
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.core.caching import cached_property
from workbench.core.controls import Section, Slider
from workbench.core.errors import require_memory
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_score
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.evaluation.decomposition import Parts, decompose, refit
from workbench.evaluation.sweep import MOST_ROWS_SCORED
from workbench.figures.charts import Series, curves
from workbench.figures.figure import Figure, Key, Picker, axis_over
from workbench.figures.marks import Rule
from workbench.figures.palette import INK, MUTED, class_colours
from workbench.figures.view import Choices, Content, Headline, Panel, Sheet, Tab, View
from workbench.methods.supervised.learning import without_extremes
from workbench.methods.tuning.drawable import has_boundary
from workbench.methods.tuning.fan import Fan
from workbench.methods.tuning.one_setting import OneSetting, plain
from workbench.methods.tuning.settings import OneSettingSettings
from workbench.methods.tuning.study import nothing_scored, require_finishable

CELLS_QUICK_TO_REFIT = 2000
BIAS = msg("Bias² + noise")


class BiasVarianceSettings(OneSettingSettings):
    n_refits: Annotated[
        int,
        Field(ge=2, le=1000),
        Slider(msg("Refits"), msg("How many bootstrap samples to fit at each value."), 5, 100, section=Section.STUDY),
    ] = 25


class State(NamedTuple):
    parts: tuple[Parts, ...]
    n_refits: int

    @property
    def scored(self) -> list[int]:
        return [candidate for candidate, one in enumerate(self.parts) if isfinite(one.error)]

    @property
    def best(self) -> int:
        return min(self.scored, key=lambda candidate: self.parts[candidate].error)


class BiasVariance(OneSetting[BiasVarianceSettings]):
    Settings = BiasVarianceSettings
    usual_count = 9

    def __init__(self, method: str, table: Table, settings: BiasVarianceSettings) -> None:
        super().__init__(method, table, settings)
        n_fits = len(self.values) * settings.n_refits * max(self.plan.n_folds, 1)
        require_finishable(n_fits, msg("Use fewer values, refits or folds."), "n_refits")
        require_memory(8 * MOST_ROWS_SCORED * self.problem.n_classes * len(self.values), msg("Use fewer values."))
        self.bench = self.bench_of(self.held_out_splits(for_choosing=True), scores_training=False)
        self.loss = msg("Error rate") if self.problem.n_classes else msg("Mean squared error")
        self.has_fan = has_boundary(self.model.method)

    def steps(self) -> Iterator[Step]:
        """A step for each sample; and in the first, for each value."""
        n_values, wanted, seed = len(self.values), self.settings.n_refits, self.settings.seed
        probe = self.fan.probe if self.has_fan and self.problem.X.size > CELLS_QUICK_TO_REFIT else None
        parts, progress = [Parts(nan, nan)] * n_values, 0.0
        for done in decompose(self.bench, self.recipe, n_values, wanted, seed, probe):
            if done is None:
                yield Step(None, progress)
                continue
            if done.probed:
                self.fan.keep(done.candidate, done.number, done.probed)
            parts[done.candidate], is_last = done.parts, done.candidate == n_values - 1
            state, progress = (
                State(tuple(parts), done.number + 1),
                (done.number + (done.candidate + 1) / n_values) / wanted,
            )
            if is_last and not state.scored:
                raise nothing_scored((one.failure for one in parts), "values")
            is_shown = state.scored and (is_last or not done.number)
            yield Step(state, progress, {"best": state.best}) if is_shown else Step(None, progress)

    def result(self, state: State) -> Result:
        best, ceiling = state.parts[state.best], min(state.parts[one].bias for one in state.scored)
        values = {
            "setting": self.knob.name,
            "best_value": plain(self.values[state.best]),
            "loss": "error_rate" if self.problem.n_classes else "mse",
            "error": best.error,
            "bias_and_noise": best.bias,
            "variance": best.variance,
            "n_refits": state.n_refits,
            "n_failed": sum(one.failure is not None for one in state.parts),
        }
        noise = msg(
            "One sample cannot tell noise from bias, so they are shown together. The noise is at most about {ceiling}.",
            ceiling=format_score(ceiling),
        )
        notes = [*self.failed([one.failure for one in state.parts]), noise]
        tables = {"decomposition": self._table(state, is_shown=False)}
        return self._result(self._sentence(state), values, tables, notes, None, [self.use(state.best)])

    def view(self, moment: Moment) -> View:
        state, best = moment.state, moment.state.parts[moment.state.best]
        headlines = [
            Headline(msg("Best · {setting}", setting=self.knob.label), self.knob.shown(self.values[state.best])),
            Headline(self.loss, format_score(best.error)),
            Headline(BIAS, format_score(best.bias)),
            Headline(msg("Variance"), format_score(best.variance)),
        ]
        usual = int(moment.trace["best"][-1])  # the run's last word, so that the fan holds still during playback

        def chosen(choices: Choices) -> int:
            return choices["value"] if choices.get("value") in range(len(self.values)) else usual

        def fan(choices: Choices) -> Iterator[Content]:
            picker = Picker(
                "value", self.knob.label, dict(enumerate(map(self.knob.shown, self.values))), chosen(choices)
            )
            for content in self._fan(state, chosen(choices), choices):
                yield replace(content, pickers=[picker, *content.pickers]) if isinstance(content, Figure) else content

        def sheet(_: Choices) -> Sheet:
            headings = {
                "value": self.knob.label,
                "error": self.loss,
                "bias_and_noise": BIAS,
                "variance": msg("Variance"),
            }
            return Sheet(self._table(state, is_shown=True), headings=headings)

        parts = Panel("parts", msg("The error's parts"), lambda choices: self._figure(state, chosen(choices)))
        ends = [
            Panel(key, self.at(candidate), partial(self._fan, state, candidate))
            for key, candidate in (("first", state.scored[0]), ("last", state.scored[-1]))
        ]
        tabs = [Tab("live", msg("Live"), [parts])]
        if self.has_fan:
            live = [Panel("fan", msg("The refitted models"), fan), parts]
            tabs = [Tab("live", msg("Live"), live, (6, 5)), Tab("ends", msg("Both ends"), ends)]
        tabs.append(Tab("tables", msg("Table"), [Panel("values", self.title, sheet)]))
        caption = msg(
            "refit {number} of {all}, on a bootstrap sample", number=state.n_refits, all=self.settings.n_refits
        )
        return View(self._sentence(state), headlines, tabs, caption)

    @cached_property
    def fan(self) -> Fan:
        seed = self.settings.seed
        return Fan(
            self.model.boundary, lambda candidate, number: refit(self.bench, self.recipe(candidate), seed, number)
        )

    def _fan(self, state: State, candidate: int, choices: Choices) -> Iterator[Content]:
        if candidate not in state.scored:
            yield self.fan.without_models(choices, state.parts[candidate].failure or "")
        else:
            yield from self.fan.figures(candidate, state.n_refits, choices)

    def _sentence(self, state: State) -> Message:
        best = state.parts[state.best]
        if state.n_refits == 1:
            return msg("One refit cannot show variance yet.")
        return msg(
            "The held-out error is least, {error}, at {setting}, where {share:.0%} of it is variance "
            "and the rest is bias and noise.",
            error=format_score(best.error),
            setting=self.at(state.best),
            share=best.variance / (best.error or 1),
        )

    def _figure(self, state: State, shown: int) -> Figure:
        bias, variance = np.array([one[:2] for one in state.parts]).T
        errors, colours = bias + variance, class_colours(5)
        series = [
            Series(msg("error"), errors, INK),
            Series(msg("bias² + noise"), bias, colours[2]),
            Series(msg("variance"), variance, colours[4]),
        ]
        figure, finite = curves(self.places, series, self.knob.label, self.loss), errors[state.scored]
        y = without_extremes(axis_over(self.loss, 0, finite, margin=0.04), finite, "mse")
        figure = replace(figure, x=self.axis, y=y)
        if not self.has_fan:
            return figure
        return replace(
            figure,
            marks=[*figure.marks, Rule("shown", self.places[shown], MUTED)],
            legend=[*figure.legend, Key(msg("shown"), MUTED, "dashes")],
        )

    def _table(self, state: State, is_shown: bool) -> pd.DataFrame:
        rows = [(one.error, one.bias, one.variance) for one in state.parts]
        table = pd.DataFrame(rows, columns=["error", "bias_and_noise", "variance"])
        table.insert(0, "value", self.column(len(rows), is_shown))
        return table
