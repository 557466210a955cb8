"""Validation curve."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isfinite

import pandas as pd

from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_score
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.evaluation.learning import Diagnosis, curve_table, diagnose, error, is_clearly_worse
from workbench.evaluation.sweep import Log, Point, Variant, leader, sweep
from workbench.figures.figure import Figure, Key
from workbench.figures.headings import HEADINGS
from workbench.figures.marks import Rule
from workbench.figures.palette import INK
from workbench.figures.view import Headline, Panel, Sheet, Tab, View
from workbench.methods.supervised.learning import VERDICTS, score_curves
from workbench.methods.supervised.settings import Validation
from workbench.methods.tuning.curves import bands_caption, logged, score_headlines, score_values
from workbench.methods.tuning.one_setting import OneSetting, plain
from workbench.methods.tuning.settings import OneSettingSettings, Score, TargetLevel
from workbench.methods.tuning.study import nothing_scored, require_finishable

FITS = {"under": msg("underfits"), "over": msg("overfits"), "good": msg("fits well")}


class ValidationCurveSettings(OneSettingSettings):
    validation: Validation = "k-fold"
    score: Score = "auto"
    target_level: TargetLevel = None


class ValidationCurve(OneSetting[ValidationCurveSettings]):
    Settings = ValidationCurveSettings
    usual_count = 11

    def __init__(self, method: str, table: Table, settings: ValidationCurveSettings) -> None:
        super().__init__(method, table, settings)
        require_finishable(len(self.values) * self.plan.n_folds, msg("Use fewer values or folds."), "validation")
        self.bench = self.bench_of(self.held_out_splits(for_choosing=True), scores_training=True)
        self.variants = [Variant(candidate) for candidate in range(len(self.values))]

    def steps(self) -> Iterator[Step]:
        work = dict.fromkeys(self.variants, 1)
        log = yield from logged(sweep(self.bench, self.recipe, self.variants), work, self.bench)
        if not leader(log.points, self.bench):
            raise nothing_scored((point.failure for point in log.points), "values")

    def result(self, state: Log) -> Result:
        points = state.points
        best, notes, offers = leader(points, self.bench), self.failed([point.failure for point in points]), []
        values = {"setting": self.knob.name, "n_failed": sum(point.failure is not None for point in points)}
        if best:
            values |= {"best_value": plain(self.values[best.variant.candidate])}
            values |= score_values(best, self.score, self._diagnosis(state, best))
            offers = [self.use(best.variant.candidate), self.hand_over(msg("Tune it"), "tune")]
            notes += self.edge_notes(best, points, {self.knob.name: self.dimension}) if self._is_done(state) else []
            notes.append(msg("The best value's score is a little high, as these rows chose it. Tune gives a fair one."))
        tables = {"curve": self._table(points, best, is_shown=False)}
        return self._result(self._sentence(state, best), values, tables, notes, None, offers)

    def view(self, moment: Moment) -> View:
        state = moment.state
        points, last = state.points, state.last
        best = leader(points, self.bench)
        value = self.knob.shown(self.values[best.variant.candidate]) if best else "…"
        headlines = [
            Headline(msg("Best · {setting}", setting=self.knob.label), value),
            *score_headlines(best or last, self.score),
            Headline(msg("Diagnosis at the best"), VERDICTS[self._diagnosis(state, best) if best else None]),
        ]

        def sheet(_: object) -> Sheet:
            return Sheet(self._table(points, best, True), headings={"value": self.knob.label, "fit": msg("Fit")})

        tabs = [
            Tab("live", msg("Live"), [Panel("curve", self.title, lambda _: self._figure(points, best))]),
            Tab("tables", msg("Table"), [Panel("values", HEADINGS[self.score], sheet)]),
        ]
        caption = msg("{setting}, fold {fold}", setting=self.at(last.variant.candidate), fold=last.n_folds)
        return View(self._sentence(state, best), headlines, tabs, caption)

    def _is_done(self, state: Log) -> bool:
        return state.last.variant == self.variants[-1] and state.last.n_folds == len(self.bench.splits)

    def _diagnosis(self, state: Log, best: Point) -> Diagnosis | None:
        return diagnose(best, self.score, self.settings.target_level) if self._is_done(state) else None

    def _fit(self, point: Point, best: Point | None) -> str | None:
        """A value that is clearly worse than the best overfits if it does better on the training rows."""
        if best is None or not isfinite(point.test):
            return None
        if not is_clearly_worse(point.test, best, self.score, standard_errors=1):
            return "good"
        return "over" if error(point.train, self.score) <= error(best.train, self.score) else "under"

    def _sentence(self, state: Log, best: Point | None) -> Message:
        if best is None:
            return msg("No value has been scored yet.")
        return msg(
            "The held-out score is best, {test}, at {setting}{ends}.",
            test=format_score(best.test),
            setting=self.at(best.variant.candidate),
            ends=self._ends(state.points, best) if self._is_done(state) else "",
        )

    def _ends(self, points: Sequence[Point], best: Point) -> Text:
        """What goes wrong at the two ends of the range."""
        fits = [fit for point in points if (fit := self._fit(point, best))]
        if len(fits) > 1 and set(fits) == {"good"}:
            return msg("; but the other values do about as well")
        if len(fits) < 2 or not self.dimension.is_numeric:
            return ""
        match fits[0], fits[-1]:
            case "good", "good":
                return ""
            case low, high if low == high:
                return msg("; at both ends of the range it {fit}", fit=FITS[low])
            case "good", high:
                return msg("; at the highest values it {fit}", fit=FITS[high])
            case low, "good":
                return msg("; at the lowest values it {fit}", fit=FITS[low])
        return msg(
            "; at the lowest values it {low}, and at the highest it {high}", low=FITS[fits[0]], high=FITS[fits[-1]]
        )

    def _figure(self, points: Sequence[Point], best: Point | None) -> Figure:
        figure = score_curves(points, self.places[: len(points)], self.axis, self.score, self.settings.target_level)
        figure = replace(figure, caption=bands_caption(self.bench))
        if best is None:
            return figure
        rule = Rule("best", self.places[best.variant.candidate], INK)
        return replace(figure, marks=[*figure.marks, rule], legend=[*figure.legend, Key(msg("best"), INK, "dashes")])

    def _table(self, points: Sequence[Point], best: Point | None, is_shown: bool) -> pd.DataFrame:
        fits = [self._fit(point, best) for point in points]
        table = curve_table(points, "value", self.column(len(points), is_shown))
        return table.assign(fit=[str(FITS[fit]) if fit and is_shown else fit for fit in fits])
