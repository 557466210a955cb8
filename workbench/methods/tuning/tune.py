"""Tuning: a search within the training rows, judged on rows that it never saw."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import pandas as pd

from workbench.algorithms.parallel import serial_blas
from workbench.core.arrays import Ints
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import format_score
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.evaluation.assessment import Assessment, Trial, refitted_trial
from workbench.evaluation.farm import in_order
from workbench.evaluation.search import Rung, halving, search, winner
from workbench.evaluation.splits import Split
from workbench.evaluation.sweep import Bench, Log, Point, fit
from workbench.evaluation.training import Fitted, Recipe, Training
from workbench.figures.headings import HEADINGS
from workbench.figures.view import Headline, Panel, Tab, View
from workbench.methods.supervised import columns, report
from workbench.methods.supervised.prediction import predict
from workbench.methods.supervised.score_tabs import score_tabs
from workbench.methods.tuning.drawable import has_boundary
from workbench.methods.tuning.one_setting import plain
from workbench.methods.tuning.search_view import SearchView
from workbench.methods.tuning.space import Candidate, drawn, grid, grid_size
from workbench.methods.tuning.study import Study, failure_notes, nothing_scored, require_finishable
from workbench.methods.tuning.tune_settings import USUAL_DRAWS, TuneSettings
from workbench.methods.tuning.usual import searched

VALUES_PER_RANGE = {1: 11, 2: 5, 3: 4}
"""By the number of settings searched. More than these get 3."""


class Fold(NamedTuple):
    """An outer fold: the winner of its own search, and how that did on its rows."""

    winner: Point
    trial: Trial


class State(NamedTuple):
    log: Log
    fitted: Fitted | None = None
    """The winner, on all the rows of the search."""
    folds: tuple[Fold, ...] = ()


class Tune(Study[TuneSettings]):
    Settings = TuneSettings

    def __init__(self, method: str, table: Table, settings: TuneSettings) -> None:
        super().__init__(method, table, settings)
        given = settings.space or dict.fromkeys(searched(self.knobs, self.problem))
        self.space = self.vary(given, VALUES_PER_RANGE.get(len(given), 3), "space", "space")
        self.settings = self.settings.filled(space={name: one.as_given for name, one in self.space.items()})
        self.bench = self._bench_within(self.plan.train)
        n_draws = {"grid": None, "random": settings.n_iter or USUAL_DRAWS}.get(settings.search, settings.n_iter)
        self._require_finishable(n_draws or grid_size(self.space))
        self.candidates = drawn(self.space, n_draws, settings.seed) if n_draws else grid(self.space)
        self.rungs = self._rungs(self.bench, len(self.candidates))
        self.pictures = SearchView(self.space, self.candidates, self.bench, self.rungs, is_grid=not n_draws)

    def steps(self) -> Iterator[Step]:
        """The search whose winner is shown; then, for each outer fold, a search of its own."""
        n_searches, updates = 1 + self.plan.n_folds, list[Point]()
        for point, progress in self._search(self.bench, updates):
            yield Step(State(Log(updates, len(updates))) if point else None, progress / n_searches)
        best, log, folds = self._winner(updates, self.bench), Log(updates, len(updates)), tuple[Fold, ...]()
        for fitted in Training(self.problem, self.plan.train, self._recipe_of(best)).steps(is_watched=False):  # noqa: B007
            yield Step(None, 1 / n_searches)
        yield Step(State(log, fitted), 1 / n_searches)
        for number, split in enumerate(self.plan.folds(), 1):
            bench, updates = self._bench_within(split.train), []
            for _, progress in self._search(bench, updates):
                yield Step(None, (number + progress) / n_searches)
            best = self._winner(updates, bench)
            shared, progress = (self.problem, self._recipe_of(best)), (number + 1) / n_searches
            for outcome in in_order(refitted_trial, shared, [split], self.problem.X.size):
                if isinstance(outcome, InputError):
                    raise outcome
                folds += (Fold(best, outcome),) if outcome else ()
                yield Step(outcome and State(log, fitted, folds), progress)

    def has_final_model(self, state: State) -> bool:
        return state.fitted is not None

    def result(self, state: State) -> Result:
        points, assessment = state.log.points, self._assess(state)
        best, failed = winner(points, self.bench), {one.variant.candidate: one.failure for one in points if one.failure}
        values = {"score": self.score, "n_candidates": len(self.candidates), "n_failed": len(failed)}
        notes = failure_notes([(self.described(self.candidates[one]), why) for one, why in failed.items()])
        tables, sentence = {"candidates": self.pictures.table(points, is_shown=False)}, self._sentence(best, assessment)
        if best is None:
            return self._result(sentence, values, tables, notes)
        values |= {f"best_{name}": plain(value) for name, value in self._candidate(best).items()}
        values["search_score"] = best.test
        if assessment:
            values, tables = values | report.values(assessment), tables | report.tables(assessment)
            notes += self.edge_notes(best, points, self.space) + report.notes(assessment)
        if state.folds:
            tables["winners"] = self._winners(state, is_shown=False)
        offers = [self.adopt(msg("Use the winner"), best.variant.candidate)]
        return self._result(sentence, values, tables, notes, self._predictor(state, best), offers)

    def view(self, moment: Moment) -> View:
        state: State = moment.state
        points, assessment = state.log.points, self._assess(state)
        best = winner(points, self.bench)
        tabs = self.pictures.tabs(points, best, self.title)
        if state.fitted and assessment:
            if has_boundary(self.model.method):
                self.model.boundary.suit(state.fitted)
                tabs.append(Tab("model", msg("Winner"), [self.model.boundary.panel(state.fitted)]))
            tabs.append(score_tabs(assessment, self.table)[0])
        if state.folds:
            sheet = self.pictures.sheet(self._winners(state, is_shown=True), msg("Each fold ran a search of its own."))
            tabs.append(Tab("folds", msg("Folds"), [Panel("winners", msg("Each fold's winner"), lambda _: sheet)]))
        headlines = self._headlines(best, assessment)
        return View(self._sentence(best, assessment), headlines, tabs, self._caption(state))

    def _bench_within(self, rows: Ints) -> Bench:
        """The search's folds keep groups together, or follow time, as the outer ones do."""
        problem, settings = self.problem, self.settings
        if len(self.plan.validation):
            return self.bench_of([Split(rows, self.plan.validation)], scores_training=False)
        if len(rows) < 2:
            raise InputError(msg("The training rows are too few to search in. Use fewer folds."), "validation")
        within = replace(problem, y=problem.y[rows], positions=problem.positions[rows], origin=problem.origin_of(rows))
        plan = columns.plan(self.table, within, settings.filled(validation="k-fold", folds=settings.cv, repeats=1))
        return self.bench_of([Split(rows[train], rows[test]) for train, test in plan.folds()], scores_training=False)

    def _rungs(self, bench: Bench, n_candidates: int) -> list[Rung]:
        is_halving = self.settings.search == "halving"
        return halving(bench, n_candidates, self.settings.factor) if is_halving else [Rung(n_candidates)]

    def _require_finishable(self, n_candidates: int) -> None:
        n_tried = sum(rung.n_candidates for rung in self._rungs(self.bench, n_candidates))
        remedy = msg("There are {n} candidates. Search fewer, or at random, or use fewer folds.", n=n_candidates)
        require_finishable(n_tried * len(self.bench.splits) * (1 + self.plan.n_folds), remedy, "space")

    def _search(self, bench: Bench, updates: list[Point]) -> Iterator[tuple[Point | None, float]]:
        """Each update, which is also added to the list, with the search's progress."""
        rungs, n_done = self._rungs(bench, len(self.candidates)), 0
        n_tried = sum(rung.n_candidates for rung in rungs)
        for point in search(bench, self.recipe, rungs):
            if point:
                updates.append(point)
                n_done += point.n_folds == len(bench.splits)
            yield point, n_done / n_tried

    def _winner(self, updates: Sequence[Point], bench: Bench) -> Point:
        points = Log(updates, len(updates)).points
        if not (best := winner(points, bench)):
            raise nothing_scored((point.failure for point in points), "space")
        return best

    def _candidate(self, point: Point) -> Candidate:
        return self.candidates[point.variant.candidate]

    def _recipe_of(self, point: Point) -> Recipe:
        recipe = self.recipe(point.variant.candidate)
        assert isinstance(recipe, Recipe)
        return recipe

    def _assess(self, state: State) -> Assessment | None:
        return state.fitted and Assessment(state.fitted, self.plan, [fold.trial for fold in state.folds])

    def _predictor(self, state: State, best: Point) -> Callable[[pd.DataFrame], pd.DataFrame]:
        """After a Stop, the best so far is fitted when it is first needed."""

        @cache
        def fitted() -> Fitted:
            with serial_blas():
                return state.fitted or fit(self.problem, self.plan.train, self._recipe_of(best))

        return lambda new: predict(fitted(), new)

    def _winners(self, state: State, is_shown: bool) -> pd.DataFrame:
        winners = [fold.winner for fold in state.folds]
        searched = {"search_score": [point.test for point in winners]}
        return pd.DataFrame({"fold": range(1, len(winners) + 1)} | self.pictures.columns(winners, is_shown) | searched)

    def _sentence(self, best: Point | None, assessment: Assessment | None) -> Message:
        if best is None:
            return msg("No candidate has been scored yet.")
        parts: dict[str, object] = {
            "settings": self.described(self._candidate(best)),
            "searched": format_score(best.test),
        }
        if assessment is None:
            return msg("The best so far is {settings}, which scores {searched} in the search.", **parts)
        if not assessment.is_held_out:
            return msg("The winner is {settings}; its score in the search, {searched}, may be too good.", **parts)
        parts |= {"test": format_score(assessment.main_scores[self.score]), "rows": report.which_rows(assessment)}
        if assessment.folds:
            return msg("The winner is {settings}; with a new search in each fold, it scores {test} on {rows}.", **parts)
        return msg("The winner is {settings}; it scores {test} on {rows}, which the search never saw.", **parts)

    def _headlines(self, best: Point | None, assessment: Assessment | None) -> list[Headline]:
        def named(rows: Message, value: float | None) -> Headline:
            label = msg("{score} · {rows}", score=HEADINGS[self.score], rows=rows)
            return Headline(label, "…" if value is None else format_score(value))

        is_tested, chosen = assessment and assessment.is_held_out, self._candidate(best) if best else {}
        return [
            named(msg("unseen rows"), assessment.main_scores[self.score] if assessment and is_tested else None),
            named(msg("in the search"), best.test if best else None),
            *(
                Headline(one.knob.label, one.knob.shown(chosen[name]) if name in chosen else "–")
                for name, one in list(self.space.items())[:2]
            ),
        ][self.settings.validation == "none" :]

    def _caption(self, state: State) -> Message:
        if state.folds:
            return msg("fold {number} of {folds} searched and scored", number=len(state.folds), folds=self.plan.n_folds)
        if state.fitted:
            return counted("the winner, fitted on {n} row", "the winner, fitted on {n} rows", len(self.plan.train))
        last = state.log.last
        caption = msg("{setting}, fold {fold}", setting=self.described(self._candidate(last)), fold=last.n_folds)
        return (
            msg("{caption}, on {n} rows", caption=caption, n=last.variant.n_train) if last.variant.n_train else caption
        )
