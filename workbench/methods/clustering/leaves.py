"""What a hierarchy is built on: points or a distance matrix, and all of the rows or a sample."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from workbench.algorithms.clusters.distances import Distances, flat_map
from workbench.algorithms.clusters.hierarchy import Hierarchy
from workbench.algorithms.kernels import plain
from workbench.algorithms.neighbours.search import Index
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import Text, counted, msg
from workbench.data.column import Kind
from workbench.data.table import Table
from workbench.evaluation.features import Feature
from workbench.methods.clustering.distance_table import read_distances
from workbench.methods.clustering.hierarchical_settings import HierarchicalSettings
from workbench.methods.clustering.rows import Rows, some_rows
from workbench.methods.plane import Space

MOST_LISTED = 20


class Leaves:
    def __init__(self, table: Table, settings: HierarchicalSettings) -> None:
        if given := _given_distances(table, settings):
            self.rows, self.every = given[0], Distances(given[1], "precomputed")
            self.notes = [msg("The table was read as a distance matrix.")] if settings.metric == "auto" else []
            if settings.scaling not in ("auto", "none"):
                raise InputError(msg("A distance matrix is used as it is. Set scaling to none."), "scaling")
        else:
            self.rows = Rows.numeric(table, settings, settings.missing == "drop")
            self.preparation, self.notes = self.rows.preparation(settings.scaling), [*self.rows.notes]
            metric = "euclidean" if settings.metric == "auto" else settings.metric
            self.every = Distances(self.preparation.apply(self.rows.raw), metric)
        if len(self.rows) < 2:
            raise InputError(msg("Clustering needs at least two rows. Open a larger table."))
        self.chosen = some_rows(len(self.rows), settings.sample_size or len(self.rows), settings.seed)
        self.is_sample = len(self.chosen) < len(self.rows)
        self.distances = self.every.among(self.chosen) if self.is_sample else self.every
        if self.is_sample:
            note = msg(
                "The tree is of a sample of {rows} rows. Each other row joined the cluster of the nearest of them.",
                rows=len(self),
            )
            self.notes.append(note)

    def __len__(self) -> int:
        return len(self.chosen)

    @cached_property
    def nearest(self) -> Ints:
        """The leaf of each row."""
        nearest = self._nearest(self.every.X) if self.is_sample else np.empty(len(self), int)
        nearest[self.chosen] = np.arange(len(self))
        return nearest

    def nearest_to(self, raw: Floats) -> Ints:
        return self._nearest(raw if self.every.is_given else self.preparation.apply(raw))

    @cached_property
    def space(self) -> Space:
        if not self.every.is_given:
            return self.rows.space
        return Space([Feature(str(msg("axis {number}", number=n))) for n in (1, 2)], flat_map(self.every.X), None)

    def name(self, row: int) -> Text:
        if self.every.is_given:
            return self.rows.names[row]
        if self._names is None:
            return msg("row {row}", row=self.rows.number(row))
        return str(self._names.iloc[self.rows.positions[row]])

    def name_of(self, tree: Hierarchy, node: int) -> Text:
        return self.name(self.chosen[node]) if node < tree.n else counted("{n} row", "{n} rows", int(tree.sizes[node]))

    def merges(self, tree: Hierarchy) -> pd.DataFrame:
        """As in R, a negative number is a row and a positive one an earlier step."""
        steps = np.arange(1, tree.n)
        first, second = np.append(-1 - self.rows.positions[self.chosen], steps)[tree.children.T]
        made = {"height": tree.heights[tree.n :], "size": tree.sizes[tree.n :]}
        return pd.DataFrame({"step": steps, "first": first, "second": second} | made)

    def profiles(self, columns: Mapping[str, Floats], labels: Ints) -> pd.DataFrame:
        """Each cluster's means, or for a distance matrix its first members."""
        if self.every.is_given:
            members = pd.Series(self.rows.names).groupby(labels)
            listed = members.agg(lambda names: ", ".join(names[:MOST_LISTED]) + "…" * (len(names) > MOST_LISTED))
            return pd.DataFrame({**columns, "members": listed.to_numpy()})
        means = []
        for values in self.rows.raw.T:
            checkpoint()
            sums, counts = (np.bincount(labels, part) for part in (np.nan_to_num(values), ~np.isnan(values)))
            means.append(sums / np.where(counts, counts, np.nan))
        return self.rows.profiles(columns, np.column_stack(means))

    @cached_property
    def _names(self) -> pd.Series | None:
        """A column of words that tells the rows apart."""
        named = (
            column for column in self.rows.table if not (column.has_numbers or column.is_media or column.n_missing)
        )
        return next((c.series for c in named if c.kind is Kind.ID or c.variety == len(c.series)), None)

    @cached_property
    def _index(self) -> Index:
        return Index(plain(self.distances.points), 1 if self.every.is_manhattan else 2, 1)

    def _nearest(self, X: Floats) -> Ints:
        if self.every.is_given:
            return np.nan_to_num(X[:, self.chosen], nan=np.inf).argmin(axis=1)
        return self._index.nearest(plain(Distances(X, self.every.metric).points)).rows[:, 0]


def _given_distances(table: Table, settings: HierarchicalSettings) -> tuple[Rows, Floats] | None:
    if settings.metric == "precomputed":
        return read_distances(table, settings.features)
    if settings.metric == "auto" and 3 <= len(table) <= len(table.columns):
        with suppress(InputError):
            return read_distances(table, settings.features)
    return None
