"""A sampler's snapshot."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.algorithms.sampling.diagnostics import Diagnosis, diagnose
from workbench.core.arrays import Floats
from workbench.core.caching import cached_property
from workbench.core.cancel import checkpoint
from workbench.methods.sampling.density import VARIABLES

QUICK_DRAWS = 200_000


@dataclass(frozen=True, eq=False)
class Draws:
    points: Floats
    """(variables, chains, draws): a view of what has been written to an array that all snapshots share."""
    n_discarded: int
    """From the front of each chain."""
    n_wanted: int
    acceptance: float
    n_rounds: int
    """Iterations of each chain, or proposals."""
    tried: Floats
    """(rounds, 4), of the earliest rounds: the proposal's x and y, its chance, and whether it was accepted."""
    is_single: bool
    """Whether this step was one round."""
    is_last: bool
    proposal: Any = None
    """The step size, or the envelope."""

    @property
    def kept(self) -> Floats:
        return self.points[:, :, self.n_discarded :]

    @property
    def n_kept(self) -> int:
        return min(self.kept[0].size, self.n_wanted)

    @property
    def is_followed(self) -> bool:
        """Whether every round so far is in `tried`."""
        return len(self.tried) == self.n_rounds

    @property
    def is_quick(self) -> bool:
        """Whether the diagnoses can be had within a frame. The last snapshot comes with them."""
        return self.is_last or self.n_kept <= QUICK_DRAWS

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return list(map(diagnose, self.kept))

    @property
    def effective_size(self) -> float:
        return float(np.min([one.effective_size for one in self.diagnoses]))

    @property
    def r_hat(self) -> float:
        return float(np.max([one.r_hat for one in self.diagnoses]))

    def thinned(self, most: int) -> Floats:
        return self.kept[:, :, :: max(-(-self.kept[0].size // most), 1)]

    def table(self) -> pd.DataFrame:
        """If the chains cannot share the samples evenly, the later ones give up their last draw."""
        n_chains, n = self.kept.shape[1], self.n_kept
        columns: dict[str, Floats] = {"chain": np.empty(n, np.int8), "draw": np.empty(n, np.int32)}
        columns |= {name: np.empty(n) for name in VARIABLES[: len(self.kept)]}
        at = 0
        for chain in range(n_chains):
            length = n // n_chains + (chain < n % n_chains)
            for first in range(0, length, QUICK_DRAWS):
                checkpoint()
                last = min(first + QUICK_DRAWS, length)
                parts = chain + 1, np.arange(first + 1, last + 1), *self.kept[:, chain, first:last]
                for column, part in zip(columns.values(), parts, strict=True):
                    column[at + first : at + last] = part
            at += length
        return pd.DataFrame(columns, copy=False)
