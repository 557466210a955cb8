"""Learning curve."""

from collections.abc import Iterator
from typing import Annotated

import pandas as pd
from pydantic import Field

from workbench.core.controls import Choice, ModelChoice, Section, Slider, Typed
from workbench.core.errors import InputError
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_score
from workbench.core.request import Request
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.evaluation import scores
from workbench.evaluation.learning import Measurement, learning_steps, summary, training_sizes
from workbench.evaluation.splits import Split
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Headline, Panel, Sheet, Tab, View
from workbench.methods.analysis import Analysis, start
from workbench.methods.catalogue import METHODS
from workbench.methods.supervised.learning import ADVICE, VERDICTS, diagnosis_of, learning_figure
from workbench.methods.supervised.runner import Supervised
from workbench.methods.supervised.settings import Model, ProblemSettings, Validation

State = tuple[Measurement, ...]
DEFAULT_MODEL = {"method": "decision-tree"}


class LearningCurveSettings(ProblemSettings):
    validation: Validation = "k-fold"
    model: Annotated[Model, ModelChoice(msg("Model"), msg("The model to fit at each size."))] = DEFAULT_MODEL
    score: Annotated[
        str,
        Choice(
            msg("Measure"),
            msg("What the curve measures; by default accuracy, or R² for regression."),
            {"auto": msg("Automatic")} | {name: HEADINGS[name] for name in scores.CLASSIFICATION + scores.REGRESSION},
            section=Section.CURVE,
        ),
    ] = "auto"
    n_sizes: Annotated[
        int,
        Field(ge=2, le=100),
        Slider(msg("Sizes"), msg("How many training sizes to try."), 3, 20, section=Section.CURVE),
    ] = 8
    target_level: Annotated[
        float | None,
        Typed(
            msg("Target level"),
            msg("The score that would be good enough. Without one, the aim is to remove 80% of the baseline's error."),
            blank=msg("none"),
            section=Section.CURVE,
        ),
    ] = None


class LearningCurve(Analysis[LearningCurveSettings]):
    Settings = LearningCurveSettings

    def __init__(self, method: str, table: Table, settings: LearningCurveSettings) -> None:
        super().__init__(method, table, settings)
        if settings.validation in ("none", "leave-one-out"):
            raise InputError(
                msg("A learning curve needs a set of held-out rows. Use k-fold or a hold-out."), "validation"
            )
        own, shared = dict(settings.model), set(ProblemSettings.model_fields)
        model = start(Request(own.pop("method"), own | settings.model_dump(include=shared)), table)
        assert isinstance(model, Supervised)
        self.model, self.notes, plan = model, model.notes, model.plan
        known = scores.CLASSIFICATION if model.problem.n_classes else scores.REGRESSION
        if settings.score not in ("auto", *known):
            raise InputError(msg("That score does not suit this task. Choose from: {names}.", names=known), "score")
        self.score = known[0] if settings.score == "auto" else settings.score
        if (settings.target_level or 0) > 1 and self.score not in scores.LOWER_IS_BETTER:
            raise InputError(msg("This score cannot exceed 1. Write 95% as 0.95."), "target_level")
        self.settings = settings.filled(
            **model.settings.model_dump(include=shared),
            model={"method": model.method} | model.settings.model_dump(exclude=shared),
            score=self.score,
        )
        self.splits = list(plan.folds()) or [Split(plan.train, plan.test)]
        self.sizes = training_sizes(model.problem, min(len(split.train) for split in self.splits), settings.n_sizes)

    def steps(self) -> Iterator[Step]:
        done: State = ()
        progress = 0.0
        for measurement in learning_steps(self.model.problem, self.model.recipe, self.splits, self.sizes, self.score):
            if measurement:
                done += (measurement,)
                progress += measurement.size / (len(self.splits) * sum(self.sizes))
            yield Step(done if measurement else None, min(progress, 1), n_bytes=8 * len(done))

    def result(self, state: State) -> Result:
        curve = summary(state)
        last = curve.iloc[-1]
        values = {"score": self.score, "n_train": int(last["size"]), "gap": last["train"] - last["test"]}
        values |= {f"{part}_{self.score}": last[part] for part in ("train", "test", "baseline")}
        notes = []
        if self._can_diagnose(state, curve):
            values["diagnosis"] = diagnosis_of(curve, self.score, self.settings.target_level).value
        elif pd.isna(last["test"]):
            notes.append(msg("The rows scored vary too little to define {scores}.", scores=HEADINGS[self.score]))
        return self._result(self._sentence(state, curve), values, {"curve": curve}, notes)

    def view(self, moment: Moment) -> View:
        state, curve, level = moment.state, summary(moment.state), self.settings.target_level
        last, name = curve.iloc[-1], HEADINGS[self.score]
        headlines = [
            Headline(msg("{score} · {rows}", score=name, rows=msg("held out")), format_score(last["test"])),
            Headline(msg("{score} · {rows}", score=name, rows=msg("training")), format_score(last["train"])),
            Headline(msg("Training rows"), f"{last['size']:,.0f}"),
            Headline(
                msg("Diagnosis"),
                VERDICTS[diagnosis_of(curve, self.score, level)] if self._can_diagnose(state, curve) else "…",
            ),
        ]
        bands = msg("Bands are one standard deviation over the folds.")
        picture = Panel(
            "curve",
            METHODS[self.model.method].title,
            lambda _: learning_figure(curve, self.sizes[-1], self.score, level, bands),
        )
        tabs = [
            Tab("live", msg("Live"), [picture]),
            Tab("tables", msg("Table"), [Panel("sizes", name, lambda _: Sheet(curve))]),
        ]
        caption = msg(
            "{size} training rows, fold {fold}", size=state[-1].size, fold=(len(state) - 1) % len(self.splits) + 1
        )
        return View(self._sentence(state, curve), headlines, tabs, caption)

    def _can_diagnose(self, state: State, curve: pd.DataFrame) -> bool:
        return len(state) == len(self.sizes) * len(self.splits) and bool(
            curve.iloc[-1][["train", "test"]].notna().all()
        )

    def _sentence(self, state: State, curve: pd.DataFrame) -> Message:
        last, is_done = curve.iloc[-1], self._can_diagnose(state, curve)
        return msg(
            "With {size} training rows the held-out score is {test}. {advice}",
            size=int(last["size"]),
            test=format_score(last["test"]),
            advice=ADVICE[diagnosis_of(curve, self.score, self.settings.target_level)] if is_done else "",
        )
