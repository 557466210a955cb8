"""What every clustering shares: the rows that it uses, their picture, their silhouettes and their labels."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from workbench.algorithms.clusters.distances import Distances, silhouettes
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.data.table import Table
from workbench.evaluation.features import matrix
from workbench.evaluation.preparation import Preparation
from workbench.methods.inputs import Chosen, Inputs, InputSettings, choose_inputs
from workbench.methods.plane import Space

SILHOUETTE_ROWS = 2000


class Rows(Inputs):
    def __init__(self, table: Table, chosen: Chosen, missing: str) -> None:
        super().__init__(table, chosen, missing)
        raw = matrix(table, self.columns, self.positions)
        self.raw = self.media.beside(raw, self.positions) if self.media else raw

    @classmethod
    def numeric(cls, table: Table, settings: InputSettings, drops_gaps: bool) -> "Rows":
        chosen = choose_inputs(table, settings, numbers_only=True, drops_gaps=drops_gaps)
        return cls(table, chosen, "drop" if drops_gaps else "impute")

    @cached_property
    def space(self) -> Space:
        return Space(self.features, self.raw, None)

    def preparation(self, scaling: str) -> Preparation:
        return Preparation(self.raw, self.features, "one-hot", "standard" if scaling == "auto" else scaling, True)

    def describer(self, labels: Ints) -> Callable[[int], Text]:
        return lambda row: msg("row {row}: cluster {cluster}", row=self.number(row), cluster=labels[row] + 1)

    def require_points(self, points: list[list[float]], setting: str) -> None:
        if any(len(point) != len(self.features) for point in points):
            message = msg(
                "Each start needs {count} numbers, one per feature. Correct or clear them.", count=len(self.features)
            )
            raise InputError(message, setting)

    def assignments(self, columns: Mapping[str, Floats]) -> pd.DataFrame:
        """On the dataset's own index."""
        return pd.DataFrame({"row": self.positions + 1, **columns}, self.table.frame.index[self.positions])

    def profiles(self, columns: Mapping[str, Floats], centres: Floats) -> pd.DataFrame:
        """A row per cluster: some columns, then one per feature."""
        names = [f"{name} (centre)" if name in columns else name for name in self.names]
        return pd.concat([pd.DataFrame(columns), pd.DataFrame(centres, columns=names)], axis=1)


def require_rows(n_rows: int, n_clusters: int, setting: str) -> None:
    if n_clusters > n_rows:
        raise InputError(msg("There are only {rows} rows. Ask for fewer clusters.", rows=n_rows), setting)


def some_rows(n_rows: int, most: int, seed: int) -> Ints:
    """A random sample, in order."""
    return np.sort(np.random.default_rng(seed).choice(n_rows, most, False)) if n_rows > most else np.arange(n_rows)


class Silhouettes:
    """Their cost is quadratic in the rows, so many rows are sampled."""

    def __init__(self, distances: Distances, seed: int) -> None:
        self.rows = some_rows(len(distances), SILHOUETTE_ROWS, seed)
        self.distances = distances.among(self.rows)
        note = msg("The silhouette is from a sample of {rows} rows.", rows=len(self.rows))
        self.notes = [note] if len(self.rows) < len(distances) else []
        self._last: tuple[Ints, Floats] = np.empty(0), np.empty(0)

    def of(self, labels: Ints) -> Floats:
        """From the labels of `rows`. With one cluster there are none."""
        if not np.array_equal((last := self._last)[0], labels):
            values = silhouettes(self.distances, labels) if labels.min() < labels.max() else np.empty(0)
            self._last = last = labels, values
        return last[1]

    def mean(self, labels: Ints) -> float:
        return float(values.mean()) if len(values := self.of(labels)) else np.nan
