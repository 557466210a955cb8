"""k nearest neighbours."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from workbench.algorithms.estimator import Examples
from workbench.algorithms.neighbours.estimators import Memory, Neighbours
from workbench.algorithms.neighbours.nearest import Metric
from workbench.core.messages import Text, hinted, msg
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.evaluation.assessment import Assessment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Figure, Key
from workbench.figures.marks import Mark, Surface
from workbench.figures.view import Choices, Content, Panel, Tab, View
from workbench.methods.neighbours import cells, query, scoring, votes
from workbench.methods.neighbours.choosing import error_by_k
from workbench.methods.neighbours.query import Query
from workbench.methods.neighbours.settings import KnnSettings
from workbench.methods.neighbours.tour import Stage, Tour
from workbench.methods.neighbours.votes import Ballot
from workbench.methods.plane import Plane
from workbench.methods.supervised.on_request import WORKING
from workbench.methods.supervised.runner import Findings, State, Supervised

MOST_ROWS_TO_REFIT = 50_000
"""A click changes a setting, and so refits. With more rows it only selects a row."""
MOST_ROWS_AT_ONCE = 2000


class Knn(Supervised[KnnSettings]):
    Settings = KnnSettings
    live_widths = (3, 2)
    tour: Tour

    @staticmethod
    def estimator(settings: KnnSettings, preparation: Preparation, examples: Examples) -> Neighbours:
        names = {"n_neighbors", "weights", "metric", "p"}
        return Neighbours(**settings.model_dump(include=names), random_state=settings.seed)

    def __init__(self, method: str, table: Table, settings: KnnSettings) -> None:
        super().__init__(method, table, settings)
        firsts = (self.plan.test if len(self.plan.test) else self.plan.train)[:100]
        usual = firsts[np.isnan(self.problem.take(firsts)).sum(axis=1).argmin()]
        self.query, notes = query.asked(settings.row, settings.point, usual, self.problem, table)
        self.notes += notes
        self._samples_training = not settings.score_all and len(self.plan.train) > scoring.TRAINING_ROWS_SCORED
        self._samples_held_out = not settings.score_all and self._thin_plan()
        self._error_by_k: Figure | None = None
        self._sliced: tuple[Plane, Fitted] | None = None

    def steps(self) -> Iterator[Step]:
        """Fitting only stores the rows, so its one step is drawn out into the tour."""
        steps = super().steps()
        stored = next(steps)
        self.tour = Tour(stored.state.fitted, self.query)
        for _ in range(len(self.tour)):
            yield stored._replace(progress=stored.progress / 2)
        yield from steps

    def view(self, moment: Moment) -> View:
        view, stage = super().view(moment), self.tour.stage(moment.number)
        panels = [
            Panel("cells", msg("Cells"), partial(self._cells, stage)),
            Panel("nodes", msg("Tree"), partial(cells.diagram, self.tour, stage)),
        ]
        return view._replace(
            tabs=[view.tabs[0], Tab("kd-tree", msg("kd-tree"), panels), *view.tabs[1:]],
            caption=view.caption if moment.state.n_folds else self.tour.caption(stage),
        )

    def caption(self, fitted: Fitted) -> Text:
        return self.tour.caption(self.tour.stage(len(self.tour)))

    def findings(self, fitted: Fitted) -> Findings:
        memory: Memory = fitted.model
        notes, offers = [], []
        if memory.k < self.settings.n_neighbors:
            notes.append(msg("There are only {k} training rows, so all of them vote.", k=memory.k))
        if self._samples_training:
            notes.append(
                msg("The training scores are from a sample of {n} rows, to save time.", n=scoring.TRAINING_ROWS_SCORED)
            )
        if self._samples_held_out:
            notes.append(msg("Only a random sample of the held-out rows was scored, to save time."))
        if self._samples_held_out or (self._samples_training and self.settings.validation == "none"):
            offers.append(self.rerun(msg("Score every row"), score_all=True))
        if self.settings.validation == "none" and (memory.k == 1 or memory.by_distance):
            notes.append(msg("A training row is its own nearest neighbour, so these scores flatter. Hold rows out."))
        return Findings({"n_neighbors": memory.k, "n_measured": self.tour.moves[-1].n_measured}, notes, offers)

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return {"neighbours": self._ballot(self.tour.stage(len(self.tour)), {}).table()}

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        stage, title = self.tour.stage(moment.number), msg("Votes") if self.problem.n_classes else msg("Neighbours")
        return [
            boundary._replace(draw=partial(self._boundary, stage)),
            Panel("votes", title, lambda choices: self._ballot(stage, choices).figure(self.boundary)),
            Panel("error by k", msg("Error by k"), self._errors),
        ]

    def _assess(self, state: State) -> Assessment:
        if self._samples_training and (self._assessed is None or self._assessed[0] is not state):
            self._assessed = state, scoring.SampledAssessment(state.fitted, self.plan, state.folds[: state.n_folds])
        return super()._assess(state)

    def _thin_plan(self) -> bool:
        """Whether there were too many held-out rows to score."""
        plan, metric = self.plan, Metric.named(self.settings.metric, self.settings.p)
        most = max(scoring.affordable_rows(self.problem, plan, metric) // max(plan.n_folds, 1), 100)
        if len(next(plan.folds()).test if plan.n_folds else plan.test) <= most:
            return False
        self.plan = scoring.thinned(plan, most, self.settings.seed)
        return True

    def _ballot(self, stage: Stage, choices: Choices) -> Ballot:
        """Of the selected row, if there is one; otherwise of the query, as far as the search has come."""
        if (row := choices.get("row")) is None or row >= len(self.problem.y):
            return Ballot(self.tour, self.query, stage.found, self.table)
        asked = Query.of_row(row, self.problem, self.table)
        return Ballot(self.tour, asked, self.tour.memory.index.nearest(self.tour.point_of(asked)[None]), self.table)

    def _overlay(self, stage: Stage, with_cells: bool, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        shadow, ballot = cells.Shadow(self.tour, plane), self._ballot(stage, choices)
        marks = shadow.marks(stage) if with_cells else []
        if len(ballot.rows) == self.tour.memory.k and (with_cells or shadow.is_whole):
            marks += shadow.ball(self.tour.point_of(ballot.query), ballot.found.distances[0, -1])
        return [*marks, *ballot.marks(plane)], votes.KEYS

    def _boundary(self, stage: Stage, choices: Choices) -> Figure:
        plane = self.boundary.space.plane(choices)
        figure = self._drawn(self._on(plane), stage, not stage.is_over, choices)
        hint = (
            msg("Click anywhere to see its neighbours.")
            if figure.on_click
            else msg("Click a row to see its neighbours.")
        )
        return replace(figure, caption=hinted(figure.caption, hint))

    def _cells(self, stage: Stage, choices: Choices) -> Figure:
        plane = self.boundary.space.plane(choices)
        figure = self._drawn(self.tour.fitted, stage, True, {**choices, "row": None})
        return replace(
            figure,
            marks=[mark for mark in figure.marks if not isinstance(mark, Surface)],
            legend=[*cells.KEYS, *votes.KEYS],
            caption=cells.Shadow(self.tour, plane).caption,
            held=(),
        )

    def _drawn(self, fitted: Fitted, stage: Stage, with_cells: bool, choices: Choices) -> Figure:
        figure = self.boundary.figure(fitted, choices, partial(self._overlay, stage, with_cells))
        if len(self.problem.y) > MOST_ROWS_TO_REFIT:
            return figure
        plane = self.boundary.space.plane(choices)
        return replace(figure, on_click=partial(query.clicked, plane, self.problem, self.table))

    def _on(self, plane: Plane) -> Fitted:
        """The model, in the form that is quickest on this plane."""
        fitted, memory, preparation = self.tour.fitted, self.tour.memory, self.tour.preparation
        free = np.flatnonzero(np.isin(preparation.owners, plane.axes))
        if memory.metric.is_cosine or len(free) + 1 >= memory.points.shape[1]:
            return fitted
        if self._sliced is None or self._sliced[0] is not plane:
            through = preparation.apply(plane.base[None])[0]
            self._sliced = plane, fitted._replace(model=memory.on_slice(through, free))
        return self._sliced[1]

    def _errors(self, _: Choices) -> Iterator[Content]:
        if self._error_by_k is None:
            if len(self.plan.train) > MOST_ROWS_AT_ONCE:
                yield WORKING
            self._error_by_k = error_by_k(self.tour.fitted, self.plan.train)
        yield self._error_by_k
