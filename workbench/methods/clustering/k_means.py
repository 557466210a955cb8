"""k-means."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from workbench.algorithms import kmeans
from workbench.algorithms.clusters.distances import Distances
from workbench.algorithms.kmeans import Clustering
from workbench.core.arrays import Floats, Ints
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import format_number, format_score
from workbench.core.result import Additions, Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.figures.charts import Series, trace
from workbench.figures.figure import Figure
from workbench.figures.view import Choices, Content, Headline, Notice, Panel, Sheet, Tab, View
from workbench.methods.analysis import Analysis
from workbench.methods.clustering import pictures
from workbench.methods.clustering.cells import cells
from workbench.methods.clustering.k_means_settings import KMeansSettings
from workbench.methods.clustering.portraits import portrait_tabs
from workbench.methods.clustering.rows import Rows, Silhouettes, require_rows
from workbench.methods.restarts import Restart, last_caption, restarts

State = Restart[Clustering]


class KMeans(Analysis[KMeansSettings]):
    Settings = KMeansSettings

    def __init__(self, method: str, table: Table, settings: KMeansSettings) -> None:
        super().__init__(method, table, settings)
        self.rows = rows = Rows.numeric(table, settings, settings.missing == "drop")
        self.notes, self.settings = rows.notes, settings.filled(**rows.settings)
        require_rows(len(rows), settings.n_clusters, "n_clusters")
        self.clicked = (settings.starts or [])[-settings.n_clusters :] if settings.init == "clicked" else []
        if settings.starts and settings.init != "clicked":
            raise InputError(
                msg("Start points are used only with init set to clicked. Set it, or remove them."), "init"
            )
        rows.require_points(self.clicked, "starts")
        self.preparation = rows.preparation(settings.scaling)
        self.X = self.preparation.apply(rows.raw)
        self.total = float(kmeans.assign(self.X, self.X.mean(axis=0, keepdims=True)).distances.sum())
        self.silhouettes = Silhouettes(Distances(self.X), settings.seed)
        self._by_k: dict[int, tuple[int, float, float]] = {}
        self.n_starts = 1 if settings.init == "clicked" else settings.n_init

    def steps(self) -> Iterator[Step]:
        for number, state in enumerate(self._restarts(self.settings.n_clusters, self.n_starts, self.clicked), 1):
            progress = 1.0 if state.is_last else (state.start - 0.9 ** len(state.now.trail)) / self.n_starts
            size = state.now.centres.nbytes + 8 * len(state.now.trail)
            yield Step(state, progress, {"step": number, "inertia": state.now.inertia}, size, merit=-state.now.inertia)

    def result(self, state: State) -> Result:
        best, notes = state.best, [*self.silhouettes.notes]
        found = kmeans.assign(self.X, best.centres)
        inertia = float(found.distances.sum())
        values = {
            "inertia": inertia,
            "explained": self._explained(inertia),
            "iterations": len(best.trail) - 1,
            "n": len(self.X),
        }
        values["silhouette"] = self._silhouette(best.centres)
        if not best.converged:
            notes.append(msg("The centres were still moving. Allow more iterations."))
        if not found.sizes.all():
            notes.append(msg("Some clusters are empty, as there are too few different rows. Ask for fewer."))
        assignments = self.rows.assignments({"cluster": found.labels + 1})
        tables = {"clusters": self._clusters(best.centres, found), "assignments": assignments}
        if self.settings.elbow:
            tables["elbow"] = deque(self._elbow(), maxlen=1)[0]

        def label(raw: Floats) -> dict[str, Ints]:
            return {"prediction": kmeans.assign(self.preparation.apply(raw), best.centres).labels + 1}

        predictor, additions = partial(self.rows.predict, label), Additions("assignments", ["cluster"])
        return self._result(self._sentence(inertia), values, tables, notes, predictor, additions=additions)

    def view(self, moment: Moment) -> View:
        now: Clustering = moment.state.now
        headlines = [
            Headline(msg("Cluster count"), str(len(now.centres))),
            Headline(msg("Inertia"), format_number(now.inertia)),
            Headline(msg("Variance explained"), f"{self._explained(now.inertia):.1%}"),
            Headline(msg("Silhouette"), format_score(self._silhouette(now.centres)) if moment.state.is_last else "…"),
        ]

        def clusters(_: Choices) -> Sheet:
            table = self._clusters(now.centres, kmeans.assign(self.X, now.centres))
            return Sheet(table, msg("Centres are in the data's units."), verbatim=table.columns[3:])

        def silhouettes(_: Choices) -> Content:
            return pictures.silhouette_plot(self.silhouettes, self._sampled_labels(now.centres), len(now.centres))

        live = [
            Panel("boundary", msg("Clusters"), partial(self._cells, now)),
            Panel("inertia", msg("Inertia"), partial(self._descent, moment)),
        ]
        detail = [Panel("centres", msg("Centres"), clusters), Panel("silhouettes", msg("Silhouettes"), silhouettes)]
        elbow = [
            Panel("elbow", msg("Elbow"), partial(self._elbow_picture, "inertia")),
            Panel("by k", msg("Silhouette"), partial(self._elbow_picture, "silhouette")),
        ]
        tabs = [
            Tab("live", msg("Live"), live, (5, 3)),
            Tab("clusters", msg("Clusters"), detail, (3, 2)),
            *portrait_tabs(self.rows, lambda: kmeans.assign(self.X, now.centres).labels),
            Tab("elbow", msg("How many?"), elbow),
        ]
        return View(self._sentence(now.inertia), headlines, tabs, self._caption(moment.state))

    def _restarts(self, k: int, n_starts: int, clicked: list[list[float]]) -> Iterator[State]:
        random, settings = np.random.default_rng(self.settings.seed), self.settings
        choose = kmeans.random_starts if settings.init == "random" else kmeans.spread_starts

        def fit(_: int) -> Iterator[Clustering]:
            starts = choose(self.X, k, random)
            if clicked:
                starts[: len(clicked)] = self.preparation.apply(np.array(clicked))
            return kmeans.lloyd_steps(self.X, starts, settings.max_iter, settings.tol * self.total / self.X.size)

        return restarts(map(fit, range(n_starts)), lambda now, best: now.inertia < best.inertia * (1 - 1e-12))

    def _descent(self, moment: Moment, _: Choices) -> Figure:
        figure = trace(moment, "inertia", msg("within-cluster sum of squares"), "step", msg("step"))
        return replace(figure, caption=msg("It rises only at a new start.")) if self.n_starts > 1 else figure

    def _elbow(self) -> Iterator[pd.DataFrame]:
        for k in pictures.counts_to_try(self.settings.n_clusters, len(self.X)):
            if k not in self._by_k:
                best = deque(self._restarts(k, self.settings.n_init, []), maxlen=1)[0].best
                self._by_k[k] = (k, best.inertia, self._silhouette(best.centres))
            yield pd.DataFrame(list(self._by_k.values()), columns=["n_clusters", "inertia", "silhouette"])

    def _elbow_picture(self, column: str, _: Choices) -> Iterator[Content]:
        yield Notice(msg("Working…"))
        chosen, hint = self.settings.n_clusters, msg("Look for the bend, after which more clusters gain little.")
        for table in self._elbow():
            counts, values = table["n_clusters"].to_numpy(), table[column].to_numpy()
            if column == "inertia":
                yield pictures.by_count(counts, Series(msg("inertia"), values), hint, "n_clusters", chosen)
            else:
                yield pictures.silhouette_by_count(counts, values, chosen)

    def _cells(self, now: Clustering, choices: Choices) -> Figure:
        plane = self.rows.space.plane(choices)

        def add_start(x: float, y: float) -> dict[str, list[list[float]]]:
            point = [float(f"{value:.6g}") for value in plane.lift(np.array([x]), np.array([y]))[0]]
            return {"starts": [*self.clicked, point][-self.settings.n_clusters :]}

        return cells(
            now, self.X, self.rows, self.preparation, plane, add_start if self.settings.init == "clicked" else None
        )

    def _clusters(self, centres: Floats, found: kmeans.Assignment) -> pd.DataFrame:
        within = np.bincount(found.labels, found.distances, len(centres))
        columns = {"cluster": np.arange(1, len(centres) + 1), "size": found.sizes.astype(int), "inertia": within}
        return self.rows.profiles(columns, self.preparation.undo(centres))

    def _sampled_labels(self, centres: Floats) -> Ints:
        return kmeans.assign(self.silhouettes.distances.X, centres).labels

    def _silhouette(self, centres: Floats) -> float:
        return self.silhouettes.mean(self._sampled_labels(centres))

    def _explained(self, inertia: float) -> float:
        return max(0, 1 - inertia / self.total) if self.total else 0.0

    def _sentence(self, inertia: float) -> Message:
        return counted(
            "{n} cluster accounts for {share:.1%} of the variance in {rows} rows.",
            "{n} clusters account for {share:.1%} of the variance in {rows} rows.",
            self.settings.n_clusters,
            share=self._explained(inertia),
            rows=len(self.X),
        )

    def _caption(self, state: State) -> Message:
        now = state.now
        if state.is_last:
            return last_caption(self.n_starts)
        if now.assigned_to is None:
            action = msg("place the centres")
        elif now.assigned_to is now.centres:
            action = counted("assign rows: {n} changes cluster", "assign rows: {n} change cluster", now.n_changed)
        else:
            action = msg("move each centre to its mean")
        return msg("start {number}: {action}", number=state.start, action=action)
