"""Compare models."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from workbench.algorithms.parallel import serial_blas
from workbench.core.caching import cached_property
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, msg
from workbench.core.request import Offer
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.evaluation.assessment import Trial, trial
from workbench.evaluation.comparison import Outcome, fit_and_score, score_fold
from workbench.evaluation.farm import in_order
from workbench.evaluation.splits import Split
from workbench.evaluation.training import Constant, Fitted, Recipe, Training
from workbench.figures.view import View
from workbench.methods.analysis import Analysis
from workbench.methods.catalogue import METHODS
from workbench.methods.supervised import columns
from workbench.methods.supervised.boundary import Boundary
from workbench.methods.supervised.prediction import predict
from workbench.methods.tuning.comparison import pictures, wording
from workbench.methods.tuning.comparison.board import BASELINE, Board, Record
from workbench.methods.tuning.comparison.entrants import Entrant, entrants
from workbench.methods.tuning.comparison.settings import USUAL, ComparisonSettings
from workbench.methods.tuning.settings import chosen_score

MOST_ROWS_FOR_NEIGHBOURS = 100_000


class State(NamedTuple):
    records: tuple[Record, ...]
    caption: Message


class CompareModels(Analysis[ComparisonSettings]):
    Settings = ComparisonSettings

    def __init__(self, method: str, table: Table, settings: ComparisonSettings) -> None:
        super().__init__(method, table, settings)
        if settings.validation == "none":
            raise InputError(msg("A comparison needs held-out rows. Use k-fold or a hold-out."), "validation")
        tasks = {task for model in settings.models or () for task in METHODS[model["method"]].tasks}
        if settings.task == "auto" and tasks == {"regression"}:
            settings = settings.filled(task="regression")
        missing = "keep" if settings.missing == "auto" else settings.missing
        self.problem, self.notes = columns.pose(table, settings, missing, tasks != {"classification"})
        self.plan = columns.plan(table, self.problem, settings)
        self.problem = problem = self.problem.learned_from(self.plan.train)
        self.notes += self.plan.notes
        if missing == "keep" and problem.has_gaps.any():
            self.notes.append(msg("Rows with gaps are kept. Models that cannot take gaps have them filled in."))
        settings = columns.filled(settings, problem)
        self.entrants = self.entered(settings.models or self._usual(settings.task))
        self.settings = settings.filled(
            models=[one.model for one in self.entrants], score=chosen_score(settings.score, problem)
        )
        kept = settings.repeats * 8 * (problem.n_classes + 3) * len(problem.y) + 16 * problem.X.size
        require_memory(kept * len(self.entrants), msg("Compare fewer models, or use fewer repeats."))
        self.recipes: dict[int, Recipe] = {}
        self._board: tuple[State, Board] | None = None

    def entered(self, models: list[dict[str, Any]]) -> list[Entrant]:
        return entrants(models, "models")

    def steps(self) -> Iterator[Step]:
        """Every model on each fold in turn; then the models that are shown, which stay on this computer."""
        records, plan, done = [Record(one, []) for one in (*self.entrants, BASELINE)], self.plan, 0
        for place, entrant in enumerate(self.entrants):
            try:
                self.recipes[place] = entrant.recipe(self.settings, self.problem, self.table)
            except InputError as error:
                self.fail(records, place, error)
        if not all(recipe.inputs for recipe in self.recipes.values()):
            self.notes += columns.input_notes(self.problem)
        if any(recipe.inputs for recipe in self.recipes.values()):
            self.notes.append(msg("A deep network reads its input in its own way, which its own run describes."))
        for work, splits in (score_fold, plan.folds()), (fit_and_score, [Split(plan.train, plan.test)]):
            for caption in self._run(work, splits, records):
                done += caption is not None
                counts = {one.n_outcomes for one in records[:-1] if not one.failure}
                is_news = caption and max(counts) and (len(counts) == 1 or not min(counts))
                state = State(tuple(records), caption) if caption and is_news else None
                yield Step(state, done / len(self.entrants) / (plan.n_folds + 1))

    def result(self, state: State) -> Result:
        board = self.board(state)
        best, standing = board.records[board.best], board.standings[board.best]
        values: dict[str, Any] = {"task": self.settings.task, "n": len(self.problem.y), "score": board.score}
        values |= {"best": best.entrant.key, "n_models": len(board.ranking)}
        values |= {"n_failed": sum(one.failure is not None for one in board.records)}
        values |= {f"test_{name}": value for name, value in standing.scores.items()}
        values |= {f"test_{name}_sd": value for name, value in standing.spread.items()}
        values |= {f"baseline_{name}": value for name, value in board.standings[board.baseline].scores.items()}

        def tables() -> dict[str, pd.DataFrame]:
            found = {"models": board.models().reset_index(drop=True), "pairs": board.pairs(), "folds": board.folds()}
            return {name: table for name, table in found.items() if len(table)}

        @cache
        def fitted() -> Fitted:
            """Stop may have come before its turn."""
            return best.fitted or Training(self.problem, self.plan.train, self.recipes[board.best]).fit()

        request = best.entrant.request(self.settings, self.problem)
        offer = Offer(msg("Open {model}", model=best.entrant.name), request.method, request.settings)
        predictor = serial_blas()(lambda new: predict(fitted(), new))
        return self._result(
            wording.sentence(board), values, tables, wording.notes(board, self.plan), predictor, [offer]
        )

    def view(self, moment: Moment) -> View:
        board = self.board(moment.state)
        tabs = pictures.tabs(board, self.boundary)
        return View(wording.sentence(board), wording.headlines(board), tabs, moment.state.caption)

    def board(self, state: State) -> Board:
        made = self._board
        if made is None or made[0] is not state:
            self._board = made = state, Board(self.problem, state.records, self.settings.score)
        return made[1]

    @cached_property
    def boundary(self) -> Boundary:
        return Boundary(self.problem, self.plan, self.table, mixes=False, shows_effects=False)

    def _usual(self, task: str) -> list[dict[str, Any]]:
        is_large = len(self.problem.y) > MOST_ROWS_FOR_NEIGHBOURS
        return [*USUAL[task][:-1], {"method": "gradient-boosting"}] if is_large else USUAL[task]

    def _run(
        self, work: Callable[..., Any], splits: Iterable[Split], records: list[Record]
    ) -> Iterator[Message | None]:
        """Updates the records, and yields what happened; or None while it waits."""
        places, problem = deque[int](), self.problem

        def tasks() -> Iterator[tuple[int, Split]]:
            for split in splits:
                for place in (place for place in self.recipes if not records[place].failure):
                    places.append(place)
                    yield place, split

        cells = len(problem.y) * sum(len(feature.levels) if feature.levels else 1 for feature in problem.features)
        for answer in in_order(work, (problem, self.recipes), tasks(), cells, travels=work is score_fold):
            if answer is None or records[place := places.popleft()].failure:
                yield None
            elif isinstance(answer, InputError):
                self.fail(records, place, answer)
                yield msg("{model} failed", model=self.entrants[place].name)
            else:
                yield self._add(records, place, *answer)

    def _add(self, records: list[Record], place: int, fitted: Fitted | None, outcome: Outcome | None) -> Message:
        record, problem, plan = records[place]._replace(fitted=fitted), self.problem, self.plan
        if fitted and len(plan.validation):
            record = record._replace(validation=Outcome.of(problem, trial(fitted, plan.validation), 0, 0))
        records[place] = record = record.scored(outcome) if outcome else record
        if outcome and record.n_outcomes > records[-1].n_outcomes:
            guesses = Trial(outcome.trial.rows, self._constant.predict(outcome.trial.rows))
            records[-1] = records[-1].scored(Outcome.of(problem, guesses, outcome.n_train, 0))
        return wording.caption(record, plan)

    @cached_property
    def _constant(self) -> Constant:
        return Constant.of(self.problem.y[self.plan.train], self.problem.n_classes)

    def fail(self, records: list[Record], place: int, error: InputError) -> None:
        records[place] = records[place]._replace(failure=error.message)
        if all(one.failure for one in records[:-1]):
            message = msg("{model}: {problem}", model=records[0].entrant.name, problem=records[0].failure)
            raise InputError(message, "models")
