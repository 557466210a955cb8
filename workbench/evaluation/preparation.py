"""From raw features to what a model takes. All of it is learned from the rows given, and from no others."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.core.arrays import Floats, Ints, Mask
from workbench.core.cancel import checkpoint
from workbench.core.errors import require_memory
from workbench.core.messages import msg
from workbench.evaluation.features import Feature, Part
from workbench.evaluation.scaling import fit_scaler

Encoding = Literal["codes", "one-hot", "baseline", "no-intercept"]
"""Categories stay codes, or become one indicator per level, or one per level after the first. A model with no intercept
needs every level of its first category."""


class Preparation:
    """A missing number becomes the median. A missing or unseen category becomes the commonest code, or each
    indicator's share. Without `impute`, which only goes with codes, both stay NaN."""

    def __init__(self, X: Floats, features: Sequence[Feature], encoding: Encoding, scaling: str, impute: bool) -> None:
        self.features, self.encoding, self.impute = features, encoding, impute
        self.numeric = np.array([index for index, feature in enumerate(features) if not feature.levels], np.intp)
        self.shares = {index: _shares(X[:, index], f) for index, f in enumerate(features) if f.levels}
        self._training, self._medians = X, dict[int, float]()
        self.scaler = None
        is_kept = np.array([isinstance(f, Part) and f.shares_unit for f in features if not f.levels], bool)
        if scaling != "none" and (scaling in ("log", "box-cox") or not is_kept.any() or not is_kept.all()):
            self.scaler = fit_scaler(filled(lambda part: self._numbers(X[part]), (len(X), len(self.numeric))), scaling)
            self.scaler.centre[is_kept], self.scaler.scale[is_kept] = 0, 1
        n_whole = {"baseline": 0, "no-intercept": 1}.get(encoding, len(self.shares))
        self.indicators = {
            index: np.flatnonzero(shares)[int(place >= n_whole) :]
            for place, (index, shares) in enumerate(self.shares.items())
        }
        widths = [1 if encoding == "codes" or not f.levels else len(self.indicators[i]) for i, f in enumerate(features)]
        self.starts = np.cumsum([0, *widths])
        """Where each feature's columns begin; the last is the number of columns."""
        require_memory(4 * 8 * len(X) * self.starts[-1], msg("Leave out features that have many categories."))

    @property
    def category_columns(self) -> list[int]:
        return [column for index in self.shares for column in range(self.starts[index], self.starts[index + 1])]

    @property
    def owners(self) -> Ints:
        """The feature that each column comes from."""
        return np.repeat(np.arange(len(self.features)), np.diff(self.starts))

    @property
    def names(self) -> list[str]:
        names: list[str] = []
        for index, (name, levels, _) in enumerate(self.features):
            if levels:
                names += (
                    [name] if self.encoding == "codes" else [f"{name}[{levels[i]}]" for i in self.indicators[index]]
                )
            elif self.scaler and self.scaler.warp:
                names.append(self.scaler.warp.name(int(np.searchsorted(self.numeric, index)), name))
            else:
                names.append(name)
        return names

    @property
    def units(self) -> tuple[Floats, Floats]:
        """Each column is (x - centre) / scale of what `names` says."""
        centre, scale = np.zeros(self.starts[-1]), np.ones(self.starts[-1])
        if self.scaler:
            centre[self.starts[self.numeric]], scale[self.starts[self.numeric]] = self.scaler[:2]
        return centre, scale

    def apply(self, X: Floats, may_have_gaps: bool = True) -> Floats:
        if not (self.shares or self.scaler or (self.impute and may_have_gaps and np.isnan(X.sum()))):
            return X
        return filled(lambda part: self._prepared(X[part]), (len(X), self.starts[-1]))

    def undo(self, prepared: Floats) -> Floats:
        """Back to the data's units, where every feature is a number."""
        return self.scaler.undo(prepared) if self.scaler else prepared

    def is_unknown(self, X: Floats) -> Mask:
        unknown = np.isnan(X)
        for index in self.shares:
            unknown[:, index] = self._codes(X, index) < 0
        return unknown

    def _prepared(self, X: Floats) -> Floats:
        numbers = self.scaler.apply(self._numbers(X)) if self.scaler else self._numbers(X)
        if not self.shares:
            return numbers
        prepared = np.empty((len(X), self.starts[-1]))
        prepared[:, self.starts[self.numeric]] = numbers
        for index, shares in self.shares.items():
            if self.encoding == "codes":
                table = np.append(np.arange(len(shares)), shares.argmax() if self.impute else np.nan)[:, None]
            else:
                table = np.vstack(
                    [np.arange(len(shares))[:, None] == self.indicators[index], shares[self.indicators[index]]]
                )
            prepared[:, self.starts[index] : self.starts[index + 1]] = table[self._codes(X, index)]
        return prepared

    def _codes(self, X: Floats, index: int) -> np.ndarray:
        """-1 for a gap, and for a level that the training rows lack."""
        shares = self.shares[index]
        known = np.append(np.where(shares > 0, np.arange(len(shares)), -1), -1)
        return known[np.fmax(X[:, index], -1).astype(np.intp)]

    def _numbers(self, X: Floats) -> Floats:
        numbers = X[:, self.numeric] if self.shares else X
        if not self.impute or not (gaps := np.isnan(numbers)).any():
            return numbers
        medians = [
            self._median(index) if needed else 0
            for index, needed in zip(self.numeric, np.count_nonzero(gaps, axis=0), strict=True)
        ]
        return np.where(gaps, medians, numbers)

    def _median(self, index: int) -> float:
        if index not in self._medians:
            checkpoint()
            values = self._training[:, index]
            values = values[~np.isnan(values)]
            self._medians[index] = float(np.median(values)) if len(values) else 0.0
        return self._medians[index]


def _shares(codes: Floats, feature: Feature) -> Floats:
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(feature.levels))
    return counts / max(int(counts.sum()), 1)
