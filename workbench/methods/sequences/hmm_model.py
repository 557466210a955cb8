"""A hidden Markov model beside its data, in the user's names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from workbench.algorithms.chains.emissions import RAREST, Discrete
from workbench.algorithms.chains.hmm import Hmm, Observed
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.numbers import format_number
from workbench.methods.sequences.layout import Layout, by_label, named, pairs
from workbench.methods.sequences.trellis import LONGEST, Trellis

_latest = WeakKeyDictionary[Observed, tuple[Hmm, tuple[Ints, float]]]()
"""One decoding for each dataset: a path for every step would fill the timeline."""


@dataclass(frozen=True, eq=False)
class Described:
    model: Hmm
    data: Observed
    layout: Layout
    observation: str
    labels: Sequence[Any]
    symbols: list[str] | None

    @property
    def names(self) -> list[str]:
        return list(map(str, self.labels))

    @property
    def decoded(self) -> tuple[Ints, float]:
        latest = _latest.get(self.data)
        if latest is None or latest[0] is not self.model:
            latest = _latest[self.data] = self.model, self.model.decode(self.data)
        return latest[1]

    @cached_property
    def trellis(self) -> Trellis:
        x = self.data.x[: min(self.layout.bounds[1], LONGEST)]
        return Trellis(self.model, x, [self.text(one) for one in x], self.names, len(x) == len(self.data.x))

    def text(self, value: Any) -> str:
        if self.symbols is None:
            return format_number(value)
        return self.symbols[value] if value < len(self.symbols) else "–"

    def posteriors(self, part: slice) -> Floats:
        """Of some positions, from all of the sequences that they are in."""
        low, high = self.layout.bounds[self.layout.numbers[[part.start, part.stop - 1]] + [0, 1]]
        found = self.model.posteriors(Observed(self.data.x[low:high], self.data.opens[low:high]))
        return found[part.start - low : part.stop - low]

    def states(self) -> pd.DataFrame:
        share = np.bincount(self.decoded[0], minlength=len(self.labels)) / len(self.data.x)
        table = pd.DataFrame({"state": self.labels, "initial": _tidy(self.model.initial), "share": share})
        emission = self.model.emission
        return table if isinstance(emission, Discrete) else table.assign(mean=emission.means, sd=emission.sds)

    def tables(self) -> dict[str, pd.DataFrame]:
        seen = {"observation": self.layout.cells(self.observation), "state": named(self.labels, self.decoded[0])}
        path = self.layout.places() | seen | by_label(self.labels, self.model.posteriors(self.data))
        tables = {"path": self.layout.frame(path), "states": self.states()}
        tables["transition"] = pairs("from", self.labels, "to", self.labels, probability=_tidy(self.model.transition))
        if isinstance(emission := self.model.emission, Discrete):
            chances = _tidy(emission.probabilities)
            tables["emission"] = pairs("state", self.labels, "symbol", self.symbols or [], probability=chances)
        return tables | {"trellis": self.trellis.table(self.labels)}


def _tidy(probabilities: Floats) -> Floats:
    return np.where(probabilities == RAREST, 0, probabilities)
