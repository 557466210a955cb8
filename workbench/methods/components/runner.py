"""What PCA and the SVD share: one decomposition, whose components are then added one by one."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from workbench.algorithms.blockwise import filled
from workbench.algorithms.decomposition import Decomposition, decompose, product
from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.core.result import Additions, Result
from workbench.core.steps import Step
from workbench.methods.analysis import Analysis
from workbench.methods.components.matrix import Matrix
from workbench.methods.components.settings import MOST_STEPS, ComponentSettings

OwnSettings = TypeVar("OwnSettings", bound=ComponentSettings)


class State(NamedTuple):
    found: Decomposition
    added: int | None
    """How many components so far. The last step has None, for as many as the settings ask."""


class Components(Analysis[OwnSettings]):
    prefix: str
    """Of the components' names."""
    whole: Message
    """What their shares are of."""
    X: Floats
    matrix: Matrix | None
    """None for a picture, whose rows are not the table's."""
    _found: Decomposition

    @abstractmethod
    def _usual_rank(self, found: Decomposition) -> int: ...

    @abstractmethod
    def _spectrum(self, found: Decomposition) -> pd.DataFrame:
        """A row for each component."""

    @abstractmethod
    def _sentence(self, found: Decomposition, rank: int) -> Message: ...

    @abstractmethod
    def _values(self, found: Decomposition, rank: int) -> dict[str, float]: ...

    def steps(self) -> Iterator[Step]:
        yield Step(None, 0.1)
        wanted = self.settings.n_components or MOST_STEPS
        self._found = found = decompose(self.X, max(wanted, 2 if self.matrix else MOST_STEPS))
        if not len(found.values):
            message = msg("These columns hold nothing to decompose, as they do not vary. Choose other columns.")
            raise InputError(message, "features")
        for added in range(1, min(len(found.values), MOST_STEPS) + 1):
            yield Step(State(found, added), 1)
        yield Step(State(found, None), 1)

    def adjusted(self, changes: Mapping[str, Any]) -> tuple[Self, Callable[[State], State]] | None:
        """Any number of the components that were found can be kept."""
        if not changes or set(changes) - {"n_components", "variance", "reconstruction"}:
            return None
        other, parsed = copy(self), self.Settings.parse({name: v for name, v in changes.items() if v is not None})
        other.settings = self.settings.filled(**{name: getattr(parsed, name) for name in changes})
        is_enough = self._found.is_whole or (other.settings.n_components or MOST_STEPS) <= len(self._found.values)
        return (other, lambda state: state) if is_enough else None

    def result(self, state: State) -> Result:
        found, rank, notes = state.found, self._rank(state), []
        if (self.settings.n_components or 0) > len(found.values):
            notes.append(
                counted(
                    "The data has only {n} component, which rebuilds it exactly.",
                    "The data has only {n} components, which rebuild it exactly.",
                    len(found.values),
                )
            )
        elif not (self.settings.n_components or found.is_whole) and rank == len(found.values):
            notes.append(msg("Only the first {count} components were sought. Give their number for more.", count=rank))
        values = {"n_components": rank, "explained": found.explained(rank), **self._values(found, rank)}
        sentence, matrix, names = self._sentence(found, rank), self.matrix, self._names(rank)
        return self._result(
            sentence,
            values,
            lambda: self._tables(found, rank),
            notes,
            partial(matrix.predict, partial(matrix.scores, found.vectors[:rank], names)) if matrix else None,
            additions=Additions("scores", names) if matrix else None,
        )

    def _rank(self, state: State) -> int:
        wanted = state.added or self.settings.n_components or self._usual_rank(state.found)
        return min(wanted, len(state.found.values))

    def _names(self, rank: int) -> list[str]:
        return [f"{self.prefix}{number}" for number in range(1, rank + 1)]

    def _tables(self, found: Decomposition, rank: int) -> dict[str, pd.DataFrame]:
        spectrum, vectors = self._spectrum(found), found.vectors[:rank]
        tables = {"components": spectrum.iloc[:rank], "scree": spectrum}
        if self.matrix:
            tables["loadings"] = self._loadings(found, rank)
            tables["scores"] = self.matrix.frame(product(self.X, vectors.T), self._names(rank))
            tables["scores"].insert(0, "row", self.matrix.positions + 1)
        if self.settings.reconstruction:
            rebuilt = filled(lambda part: self.X[part] @ vectors.T @ vectors, self.X.shape)
            tables["reconstruction"] = self._as_table(rebuilt)
        return tables

    def _as_table(self, rebuilt: Floats) -> pd.DataFrame:
        assert self.matrix
        return self.matrix.frame(self.matrix.undo(rebuilt), self.matrix.names)

    def _loadings(self, found: Decomposition, rank: int) -> pd.DataFrame:
        assert self.matrix
        table = pd.DataFrame(found.vectors[:rank].T, columns=self._names(rank))
        table.insert(0, "feature", self.matrix.names)
        return table

    def _caption(self, state: State) -> Message:
        if state.added is None:
            return counted("keep {n} component", "keep {n} components", self._rank(state))
        share = state.found.shares[state.added - 1]
        return msg("add component {number}: {share:.2%} of {whole}", number=state.added, share=share, whole=self.whole)


def spectrum(found: Decomposition, **own: Floats) -> pd.DataFrame:
    shares = {"share": found.shares, "cumulative": 1 - found.left_over[1:] / found.left_over[0]}
    return pd.DataFrame({"component": np.arange(1, len(found.values) + 1), **own, **shares})
