"""Data augmentation: a gallery of variants, and their effect on a model's held-out scores."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.core.arrays import Ints
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.request import Offer
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.evaluation.augmentation.variants import Variants, variants_of
from workbench.evaluation.problem import Problem
from workbench.evaluation.splits import Plan, no_validation
from workbench.figures.view import Headline, View
from workbench.methods.analysis import Analysis
from workbench.methods.augmentation import effect
from workbench.methods.augmentation.effect import AUGMENTED, PLAIN, Effect
from workbench.methods.augmentation.gallery import gallery_tab
from workbench.methods.augmentation.settings import AugmentSettings
from workbench.methods.supervised import columns
from workbench.methods.supervised.prediction import predict
from workbench.methods.supervised.settings import ProblemSettings
from workbench.methods.tuning.comparison import compare_models, pictures, wording
from workbench.methods.tuning.comparison.board import Board
from workbench.methods.tuning.drawable import has_boundary

STAND_IN = "\0target"
"""For data with no classes, such as a plain folder of photographs."""
QUICK_MODELS = {"table": "random-forest", "image": "svm", "audio": "svm", "text": "naive-bayes"}


class State(NamedTuple):
    comparison: compare_models.State | None = None


class Augment(Analysis[AugmentSettings]):
    Settings = AugmentSettings

    def __init__(self, method: str, table: Table, settings: AugmentSettings) -> None:
        super().__init__(method, table, settings)
        self.effect = Effect(table, settings) if settings.model else None
        self.problem, self.plan, self.notes = self._posed()
        self.has_target = self.problem.target != STAND_IN
        variants = self.variants_of(self.plan.train)
        chosen = columns.filled(settings, self.problem) if self.has_target else settings
        self.settings = chosen.filled(kind=variants.settings.kind)
        self._gallery = gallery_tab(variants, table, self.has_target)

    def variants_of(self, rows: Ints) -> Variants:
        return variants_of(self.problem, rows, self.settings.augmentation, self.settings.seed)

    def steps(self) -> Iterator[Step]:
        yield Step(State(), 0 if self.effect else 1)
        for step in self.effect.steps() if self.effect else ():
            has_both = step.state and all(record.n_outcomes for record in step.state.records)
            yield Step(State(step.state) if has_both else None, step.progress)

    def result(self, state: State) -> Result:
        n = len(self.plan.train)
        values = {"kind": self.settings.kind, "n": len(self.problem.y), "n_train": n}
        values |= {"n_variants": n * self.settings.copies}
        if self.effect is None or state.comparison is None:
            return self._result(self._sentence(), values, {"counts": self._counts()}, offers=self._offers())
        board = self.effect.board(state.comparison)
        entrant, fitted = board.records[AUGMENTED].entrant, board.records[AUGMENTED].fitted
        request = entrant.request(self.effect.settings, self.problem)
        tables = {"models": _scores(board), "folds": board.folds(), "counts": self._counts()}
        return self._result(
            effect.sentence(board),
            values | effect.values(board),
            {name: table for name, table in tables.items() if len(table)},
            wording.notes(board, self.plan),
            partial(predict, fitted) if fitted else None,
            [Offer(msg("Open the model"), request.method, request.settings)],
        )

    def view(self, moment: Moment) -> View:
        n, comparison = len(self.plan.train), moment.state.comparison
        made = Headline(msg("Variants"), f"{n * self.settings.copies:,}")
        if self.effect is None or comparison is None:
            headlines = [Headline(msg("Training rows"), f"{n:,}"), made]
            return View(self._sentence(), headlines, [self._gallery], msg("variants of the training rows"))
        board = self.effect.board(comparison)
        live, curves, boundaries, _, scores = pictures.tabs(board, self.effect.boundary)
        spread = live._replace(key="effect", title=msg("Effect"), panels=[*scores.panels, live.panels[1]])
        is_drawable = has_boundary(self.effect.entrants[PLAIN].model["method"])
        tabs = [self._gallery, spread, curves, *[boundaries] * is_drawable]
        return View(effect.sentence(board), [made, *effect.headlines(board)], tabs, comparison.caption)

    def _posed(self) -> tuple[Problem, Plan, list[Message]]:
        table, settings = self.table, self.settings
        if self.effect:
            return self.effect.problem, self.effect.plan, self.effect.notes
        try:
            problem, notes = columns.pose(table, settings, "keep", regresses=True)
        except InputError as error:
            if error.setting != "target" or settings.target is not None:
                raise
            frame = table.frame.assign(**{STAND_IN: np.arange(len(table))})
            settings = settings.filled(target=STAND_IN, task="regression")
            problem, notes = columns.pose(Table(frame, known=table), settings, "keep", regresses=True)
            return problem, no_validation(problem), notes
        return problem, columns.plan(table, problem, settings), notes

    def _sentence(self) -> Message:
        return counted(
            "Each training row gets {n} variant. A row that is held out gets none.",
            "Each training row gets {n} variants. A row that is held out gets none.",
            self.settings.copies,
        )

    def _counts(self) -> pd.DataFrame:
        problem, rows = self.problem, self.plan.train
        sizes = (
            np.bincount(problem.y[rows], minlength=problem.n_classes) if problem.n_classes else np.array([len(rows)])
        )
        classes: dict[str, Any] = {"class": problem.classes} if problem.n_classes else {}
        return pd.DataFrame(classes | {"rows": sizes, "variants": sizes * self.settings.copies})

    def _offers(self) -> list[Offer]:
        if self.effect or not self.has_target:
            return []
        model = QUICK_MODELS[self.settings.kind] if self.problem.n_classes else "random-forest"
        validation = "k-fold" if self.settings.validation == "none" else self.settings.validation
        shared = self.settings.model_dump(include=set(ProblemSettings.model_fields))
        return [
            self.rerun(msg("Compare held-out scores"), model={"method": model}, validation=validation),
            Offer(
                msg("Fit a model with variants"), model, shared | {"augment": self.settings.augmentation.applicable()}
            ),
        ]


def _scores(board: Board) -> pd.DataFrame:
    return board.models().drop(columns=["p", "error"]).reset_index(drop=True)
