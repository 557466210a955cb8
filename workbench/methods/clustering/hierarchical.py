"""Hierarchical clustering."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from workbench.algorithms.clusters.hierarchy import Hierarchy
from workbench.algorithms.clusters.linkage import agglomerate, bytes_needed
from workbench.core.arrays import Floats, Ints
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import format_number, format_score
from workbench.core.result import Additions, Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.figures.charts import Series
from workbench.figures.view import Choices, Content, Headline, Notice, Panel, Sheet, Tab, View
from workbench.methods.analysis import Analysis
from workbench.methods.clustering import pictures
from workbench.methods.clustering.dendrogram import HEADINGS, Cut, dendrogram, merge_sheet, merging
from workbench.methods.clustering.hierarchical_settings import LINKAGES, HierarchicalSettings
from workbench.methods.clustering.leaves import Leaves
from workbench.methods.clustering.portraits import portrait_tabs
from workbench.methods.clustering.rows import Silhouettes, require_rows

MOST_ROWS, OFFERED_ROWS = 100_000, 10_000
MOST_SHOWN_SINGLY = 500


class State(NamedTuple):
    tree: Hierarchy
    n_merges: int | None
    """None once the tree is cut."""


class Hierarchical(Analysis[HierarchicalSettings]):
    Settings = HierarchicalSettings

    def __init__(self, method: str, table: Table, settings: HierarchicalSettings) -> None:
        super().__init__(method, table, settings)
        self.leaves = leaves = Leaves(table, settings)
        metric, self.notes = leaves.distances.metric, leaves.notes
        linkage = settings.linkage if settings.linkage != "auto" else "ward" if metric == "euclidean" else "average"
        self.settings = settings.filled(**leaves.rows.settings, metric=metric, linkage=linkage)
        if linkage in ("centroid", "ward") and metric != "euclidean":
            if not leaves.distances.is_given:
                message = msg("Centroid and Ward linkage need Euclidean distance. Choose it, or another linkage.")
                raise InputError(message, "linkage")
            self.notes.append(msg("This linkage takes the given distances to be Euclidean."))
        require_rows(len(leaves), settings.n_clusters or 1, "n_clusters")
        self._require_room()
        self.silhouettes = Silhouettes(leaves.distances, settings.seed)

    def steps(self) -> Iterator[Step]:
        """The tree is built first, since its leaves have no order until then."""
        for tree in agglomerate(self.leaves.distances, self.settings.linkage):
            if not isinstance(tree, Hierarchy):
                yield Step(None, tree)
                continue
            left = tree.n
            while left:
                yield Step(State(tree, tree.n - left), 1)
                left -= 1 if tree.n <= MOST_SHOWN_SINGLY else max(1, left // 40)
            yield Step(State(tree, None), 1)

    def adjusted(self, changes: Mapping[str, Any]) -> tuple[Self, Callable[[State], State]] | None:
        """Any cut can be made in the same tree."""
        if not changes or set(changes) - {"n_clusters", "distance_threshold"}:
            return None
        other, parsed = copy(self), HierarchicalSettings.parse(changes)
        require_rows(len(self.leaves), parsed.n_clusters or 1, "n_clusters")
        other.settings = self.settings.filled(**{name: getattr(parsed, name) for name in changes})
        return other, lambda state: state

    def result(self, state: State) -> Result:
        tree, leaves = state.tree, self.leaves
        cut, notes = self._cut(tree), [*self.silhouettes.notes]
        labels = tree.labels(cut.n_clusters)
        values = {"n_clusters": cut.n_clusters, "cut_height": cut.height, "silhouette": self._silhouette(labels)}
        if (tree.heights[tree.n :] < tree.levels * (1 - 1e-9)).any():
            notes.append(msg("Some merges are lower than earlier ones, as centroid linkage allows."))
        if self.settings.n_clusters and self.settings.distance_threshold is not None:
            notes.append(msg("The cut height decides the number of clusters. Clear it to use the cluster count."))
        every_label = labels[leaves.nearest]

        def tables() -> dict[str, pd.DataFrame]:
            assignments = leaves.rows.assignments({"cluster": every_label + 1})
            return {"clusters": self._clusters(tree), "merges": leaves.merges(tree), "assignments": assignments}

        def label(raw: Floats) -> dict[str, Ints]:
            return {"prediction": labels[leaves.nearest_to(raw)] + 1}

        return self._result(
            self._sentence(cut),
            values | {"n": len(leaves.rows)},
            tables,
            notes,
            partial(leaves.rows.predict, label),
            additions=Additions("assignments", ["cluster"]),
        )

    def view(self, moment: Moment) -> View:
        tree, n_merges = moment.state
        cut = self._cut(tree)
        labels, is_cut = tree.labels(cut.n_clusters), n_merges is None
        height = cut.height if is_cut else tree.heights[tree.n + n_merges - 1]
        headlines = [
            Headline(msg("Cluster count"), f"{cut.n_clusters if is_cut else tree.n - n_merges:,}"),
            Headline(HEADINGS["height"], format_number(height)),
            Headline(msg("Linkage"), LINKAGES[self.settings.linkage]),
            Headline(msg("Silhouette"), format_score(self._silhouette(labels)) if is_cut else "…"),
        ]

        def clusters(_: Choices) -> Sheet:
            table = self._clusters(tree)
            caption = "" if self.leaves.distances.is_given else msg("Means are in the data's units.")
            return Sheet(table, caption, table.columns[3:], HEADINGS)

        def silhouettes(_: Choices) -> Content:
            return pictures.silhouette_plot(self.silhouettes, labels[self.silhouettes.rows], cut.n_clusters)

        live = [
            Panel("dendrogram", msg("Dendrogram"), partial(dendrogram, tree, self.leaves, cut, n_merges)),
            Panel("boundary", msg("Clusters"), partial(merging, tree, self.leaves, cut, n_merges)),
        ]
        detail = [Panel("centres", msg("Clusters"), clusters), Panel("silhouettes", msg("Silhouettes"), silhouettes)]
        counts = [
            Panel("heights", msg("Last merges"), lambda _: self._heights(tree, cut)),
            Panel("by k", msg("Silhouette"), partial(self._silhouettes_by_count, tree, cut)),
        ]
        tabs = [
            Tab("live", msg("Live"), live),
            Tab("clusters", msg("Clusters"), detail, (3, 2)),
            *portrait_tabs(self.leaves.rows, lambda: labels[self.leaves.nearest]),
            Tab("merges", msg("Merges"), [Panel("merges", msg("Merges"), lambda _: merge_sheet(tree, self.leaves))]),
            Tab("elbow", msg("How many?"), counts),
        ]
        return View(self._sentence(cut), headlines, tabs, self._caption(tree, n_merges, cut))

    def _require_room(self) -> None:
        n, remedy = len(self.leaves), msg("Set a sample size; the other rows then join their nearest sampled row.")
        try:
            require_memory(bytes_needed(self.leaves.distances, self.settings.linkage), remedy)
            if n > MOST_ROWS:
                raise InputError(
                    msg(
                        "{rows} rows make {pairs:,.0f} billion pairs to compare. The limit is {most} rows. {remedy}",
                        rows=n,
                        pairs=n * n / 2e9,
                        most=MOST_ROWS,
                        remedy=remedy,
                    )
                )
        except InputError as error:
            size = min(OFFERED_ROWS, n // 2)
            offer = self.rerun(msg("Cluster a sample of {rows} rows", rows=size), sample_size=size)
            raise InputError(error.message, "sample_size", offer) from None

    def _cut(self, tree: Hierarchy) -> Cut:
        if (height := self.settings.distance_threshold) is not None:
            return Cut(tree.count_at(height), height, by_height=True)
        count = self.settings.n_clusters or tree.suggested_count()
        return Cut(count, tree.height_for(count), by_height=False)

    def _silhouette(self, labels: Ints) -> float:
        return self.silhouettes.mean(labels[self.silhouettes.rows])

    def _heights(self, tree: Hierarchy, cut: Cut) -> Content:
        heights = tree.heights[::-1][: len(counts := pictures.counts_to_try(cut.n_clusters, tree.n))]
        hint = msg("Cut where merging further would take a leap.")
        return pictures.by_count(np.array(counts), Series(msg("height"), heights), hint, "n_clusters", cut.n_clusters)

    def _silhouettes_by_count(self, tree: Hierarchy, cut: Cut, _: Choices) -> Iterator[Content]:
        yield Notice(msg("Working…"))
        counts = pictures.counts_to_try(cut.n_clusters, tree.n)
        means = [self._silhouette(tree.labels(count)) for count in counts]
        yield pictures.silhouette_by_count(np.array(counts), np.array(means), cut.n_clusters)

    def _clusters(self, tree: Hierarchy) -> pd.DataFrame:
        count = self._cut(tree).n_clusters
        labels = tree.labels(count)[self.leaves.nearest]
        columns = {"cluster": np.arange(1, count + 1), "size": np.bincount(labels, minlength=count)}
        return self.leaves.profiles(columns | {"height": tree.heights[tree.roots(count)]}, labels)

    def _sentence(self, cut: Cut) -> Message:
        return counted(
            "Cutting the tree at height {height} leaves {n} cluster of {rows} rows.",
            "Cutting the tree at height {height} divides {rows} rows into {n} clusters.",
            cut.n_clusters,
            height=cut.height,
            rows=len(self.leaves.rows),
        )

    def _caption(self, tree: Hierarchy, n_merges: int | None, cut: Cut) -> Message:
        if n_merges is None:
            return msg("cut the tree at height {height}", height=cut.height)
        if not n_merges:
            return msg("every row is a cluster of its own")
        first, second = (self.leaves.name_of(tree, node) for node in tree.children[n_merges - 1])
        return msg(
            "merge {number}: join {first} and {second} at height {height}",
            number=n_merges,
            first=first,
            second=second,
            height=tree.heights[tree.n + n_merges - 1],
        )
