"""The numbers that are decomposed."""

import numpy as np
import pandas as pd

from workbench.algorithms.blockwise import filled
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats
from workbench.core.errors import require_memory
from workbench.core.messages import msg
from workbench.data.table import Table
from workbench.methods.inputs import Chosen, Inputs


class Matrix(Inputs):
    """`X` is (x - centre) / scale. Made a column at a time, it takes one copy where `Preparation` takes three."""

    def __init__(
        self, table: Table, chosen: Chosen, drops_gaps: bool, centres: bool = False, scales: bool = False
    ) -> None:
        super().__init__(table, chosen, "drop" if drops_gaps else "impute")
        self._centres, self._scales, nothing = centres, scales, np.empty((len(self), 0))
        self._parts = self.media.beside(nothing, self.positions) if self.media else nothing
        self._has_every_row = len(self) == len(table)
        n_rows, width = len(self.positions), len(self.names)
        require_memory(2 * 8 * n_rows * width, msg("Choose fewer features."))
        self.X, self.centre, self.scale = np.empty((width, n_rows)).T, np.zeros(width), np.ones(width)
        each(self._fill, blocks(width, n_rows, 250_000))

    def undo(self, X: Floats, columns: list[int] | slice = slice(None)) -> Floats:
        """Back to the data's units."""
        return X * self.scale[columns] + self.centre[columns]

    def frame(self, values: Floats, names: list[str]) -> pd.DataFrame:
        """On the dataset's own index."""
        index = self.table.frame.index
        return pd.DataFrame(values, index if self._has_every_row else index[self.positions], names, copy=False)

    def scores(self, vectors: Floats, names: list[str], raw: Floats) -> dict[str, Floats]:
        """Of new rows."""
        gaps = np.isnan(raw)
        for column in np.flatnonzero(gaps.any(axis=0)).tolist():
            raw[gaps[:, column], column] = np.median(self._values(column))
        shape, weights = (len(raw), len(vectors)), (vectors / self.scale).T
        scores = filled(lambda part: (raw[part] - self.centre) @ weights, shape, width=raw.shape[1]).T
        return {"prediction": scores[0], **dict(zip(names, scores, strict=True))}

    def _values(self, column: int) -> Floats:
        """With the median in any gaps."""
        if column >= len(self.columns):
            return self._parts[:, column - len(self.columns)]
        own = self.table.columns[self.names[column]]
        values = own.numbers if self._has_every_row else own.numbers[self.positions]
        return np.where(np.isnan(values), np.nanmedian(values), values) if own.n_missing else values

    def _fill(self, part: slice) -> None:
        block, columns = self.X.T[part], list(map(self._values, range(part.start, part.stop)))
        np.concatenate(columns, out=block.reshape(-1))
        if self._centres:
            first = block[:, 0].copy()  # measuring from it keeps a large offset's digits, and a constant at zero
            block -= first[:, None]
            block -= (mean := block.mean(axis=1))[:, None]
            self.centre[part] = first + mean
        if self._scales:
            spread = np.sqrt(np.vecdot(block, block) / max(block.shape[1] - 1, 1))
            self.scale[part] = np.where(spread > 0, spread, 1)
            block *= 1 / self.scale[part, None]
