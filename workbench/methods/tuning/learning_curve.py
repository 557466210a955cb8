"""Learning curve."""

from collections.abc import Iterator, Sequence
from math import isnan
from typing import Annotated

import pandas as pd
from pydantic import Field

from workbench.core.controls import Section, Slider
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_score
from workbench.core.request import Offer
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.evaluation.learning import Diagnosis, curve_table, diagnose, long_enough, training_sizes
from workbench.evaluation.sweep import Log, Point, sweep
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Headline, Panel, Sheet, Tab, View
from workbench.methods.supervised.learning import VERDICTS, advice, learning_figure
from workbench.methods.supervised.settings import Validation
from workbench.methods.tuning.curves import bands_caption, logged, score_headlines, score_values
from workbench.methods.tuning.settings import Score, StudySettings, TargetLevel
from workbench.methods.tuning.study import Study, failure_notes, require_finishable


class LearningCurveSettings(StudySettings):
    validation: Validation = "k-fold"
    score: Score = "auto"
    n_sizes: Annotated[
        int,
        Field(ge=2, le=100),
        Slider(msg("Sizes"), msg("How many training sizes to try."), 3, 20, section=Section.CURVE),
    ] = 8
    target_level: TargetLevel = None


class LearningCurve(Study[LearningCurveSettings]):
    Settings = LearningCurveSettings

    def __init__(self, method: str, table: Table, settings: LearningCurveSettings) -> None:
        super().__init__(method, table, settings)
        require_finishable(settings.n_sizes * self.plan.n_folds, msg("Use fewer sizes or folds."), "validation")
        splits = self.held_out_splits(for_choosing=False)
        self.bench = self.bench_of(long_enough(splits), scores_training=True)
        if len(self.bench.splits) < len(splits):
            message = msg(
                "{used} of the {all} folds were used, as the others have too few training rows.",
                used=len(self.bench.splits),
                all=len(splits),
            )
            self.notes.append(message)
        self.sizes = training_sizes(self.bench, settings.n_sizes)

    def steps(self) -> Iterator[Step]:
        work = {size: size.n_train or 0 for size in self.sizes}
        log = yield from logged(sweep(self.bench, lambda _: self.model.recipe, self.sizes), work, self.bench)
        if all(point.failure for point in log.points):
            raise InputError(msg("{problem}", problem=log.last.failure), "model")

    def result(self, state: Log) -> Result:
        points, last, found = state.points, state.last, self._diagnosis(state)
        values = {"n_train": last.variant.n_train} | score_values(last, self.score, found)
        notes = failure_notes(
            [(msg("{size} training rows", size=one.variant.n_train), one.failure) for one in points if one.failure]
        )
        if isnan(last.test) and not last.failure:
            notes.append(msg("The rows scored vary too little to define {scores}.", scores=HEADINGS[self.score]))
        return self._result(self._sentence(state), values, {"curve": _table(points)}, notes, None, self._offers(found))

    def view(self, moment: Moment) -> View:
        state, level = moment.state, self.settings.target_level
        points, last = state.points, state.last
        headlines = [
            *score_headlines(last, self.score),
            Headline(msg("Training rows"), f"{last.variant.n_train:,}"),
            Headline(msg("Diagnosis"), VERDICTS[self._diagnosis(state)]),
        ]
        picture = Panel(
            "curve",
            self.title,
            lambda _: learning_figure(points, self.sizes[-1].n_train, self.score, level, bands_caption(self.bench)),
        )
        tabs = [
            Tab("live", msg("Live"), [picture]),
            Tab("tables", msg("Table"), [Panel("sizes", HEADINGS[self.score], lambda _: Sheet(_table(points)))]),
        ]
        caption = msg("{size} training rows, fold {fold}", size=last.variant.n_train, fold=last.n_folds)
        return View(self._sentence(state), headlines, tabs, caption)

    def _diagnosis(self, state: Log) -> Diagnosis | None:
        is_done = state.last.variant == self.sizes[-1] and state.last.n_folds == len(self.bench.splits)
        return diagnose(state.last, self.score, self.settings.target_level) if is_done else None

    def _sentence(self, state: Log) -> Message:
        return msg(
            "With {size} training rows the held-out score is {test}. {advice}",
            size=state.last.variant.n_train,
            test=format_score(state.last.test),
            advice=advice(self._diagnosis(state), state.points, self.score),
        )

    def _offers(self, found: Diagnosis | None) -> list[Offer]:
        """A model that errs the other way, and a way to find the balance with this one."""
        if found is None:
            return []
        if found is Diagnosis.FINE:
            return [self.adopt(msg("Use this model"), 0), self.hand_over(msg("Tune it"), "tune")]
        method, offers = self.model.method, []
        if found is Diagnosis.HIGH_BIAS and method != "gradient-boosting":
            offers.append(self.rerun(msg("Try gradient boosting"), model={"method": "gradient-boosting"}))
        elif found is Diagnosis.HIGH_VARIANCE and method != "random-forest":
            offers.append(self.rerun(msg("Try a random forest"), model={"method": "random-forest"}))
        label = msg("Make it more flexible") if found is Diagnosis.HIGH_BIAS else msg("Make it simpler")
        return [*offers, self.hand_over(label, "validation-curve")]


def _table(points: Sequence[Point]) -> pd.DataFrame:
    return curve_table(points, "size", [point.variant.n_train for point in points])
