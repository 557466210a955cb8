"""The statistics and counts of some columns, group by group, and their tables."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from workbench.algorithms.blockwise import CELLS_PER_BLOCK
from workbench.algorithms.parallel import blocks, each
from workbench.algorithms.statistics.summaries import summarise
from workbench.core.arrays import Floats, Ints
from workbench.core.cancel import checkpoint
from workbench.data.column import Column
from workbench.methods.description.columns import Split

Facts = dict[str, Floats]


class Summary:
    def __init__(self, numeric: list[Column], labelled: list[Column], split: Split, confidence: float) -> None:
        self._numeric, self._labelled, self._split = numeric, labelled, split

        def summarised(part: slice) -> Facts:
            matrix = np.array([column.numbers for column in numeric[part]])
            groups = each(lambda rows: summarise(matrix[:, rows], confidence), split.rows)
            return {name: np.column_stack([group[name] for group in groups]).ravel() for name in groups[0]}

        parts = each(summarised, blocks(len(numeric), len(split.codes), CELLS_PER_BLOCK))
        self.statistics = _joined(parts) if parts else {}
        """Each has the groups of one column after another."""
        self._counts = dict(zip(labelled, each(self._counted, labelled), strict=True))

    def counts(self, column: Column) -> Ints:
        """(groups, labels)."""
        return self._counts[column][:, 1:]

    def incomplete(self) -> list[str]:
        """The columns that leave some statistic undefined."""
        if not self._numeric:
            return []
        gaps = np.isnan(self.statistics["kurtosis"]).reshape(len(self._numeric), -1)
        return [self._numeric[at].name for at in np.flatnonzero(gaps.any(axis=1))]

    def numbers(self) -> pd.DataFrame:
        return self._framed(self._numeric, lambda _: 1, self.statistics)

    def categories(self) -> pd.DataFrame:
        def facts(column: Column) -> Facts:
            checkpoint()
            counts = self.counts(column)
            commonest = np.where(counts.any(axis=1), counts.argmax(axis=1), -1)
            return {
                "n": counts.sum(axis=1),
                "missing": self._counts[column][:, 0],
                "labels": np.count_nonzero(counts, axis=1),
                "commonest": np.array([*column.labels, None], object)[commonest],
                "share": _shares(counts).max(axis=1),
            }

        return self._framed(self._labelled, lambda _: 1, _joined(list(map(facts, self._labelled))))

    def frequencies(self, columns: list[Column]) -> pd.DataFrame:
        def facts(column: Column) -> Facts:
            counts = self.counts(column)
            labels = np.tile(np.array(column.labels, object), len(counts))
            return {"label": labels, "count": counts.ravel(), "share": _shares(counts).ravel()}

        return self._framed(columns, lambda column: len(column.labels), _joined(list(map(facts, columns))))

    def _counted(self, column: Column) -> Ints:
        """Each group's gaps, then its count of each label."""
        width, n_groups = len(column.labels) + 1, len(self._split.keys)
        cells = self._split.codes * width
        cells += column.codes
        cells += width + 1  # rows that are in no group come first
        return np.bincount(cells, minlength=width * (n_groups + 1)).reshape(-1, width)[1:]

    def _framed(self, columns: list[Column], rows_per_group: Callable[[Column], int], facts: Facts) -> pd.DataFrame:
        groups = np.array([key.label for key in self._split.keys], object)
        lengths = np.array(list(map(rows_per_group, columns)))
        names = {"column": np.array([column.name for column in columns], object).repeat(lengths * len(groups))}
        if self._split.name:
            names["group"] = np.tile(groups, len(columns)).repeat(lengths.repeat(len(groups)))
        return pd.DataFrame(names | facts)


def _shares(counts: Ints) -> Floats:
    totals = counts.sum(axis=1, keepdims=True)
    return counts / np.where(totals, totals, np.nan)


def _joined(parts: list[Facts]) -> Facts:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
