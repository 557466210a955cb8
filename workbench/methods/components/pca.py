"""Principal component analysis."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from workbench.algorithms.decomposition import Decomposition
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import format_number
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.figures.charts import ranking
from workbench.figures.figure import Figure
from workbench.figures.view import Choices, Headline, Panel, Sheet, Tab, View
from workbench.figures.weights import weight_map
from workbench.methods.components import spectra
from workbench.methods.components.matrix import Matrix
from workbench.methods.components.pixels import pixel_tabs
from workbench.methods.components.runner import Components, spectrum
from workbench.methods.components.scatters import Scatters
from workbench.methods.components.settings import PcaSettings
from workbench.methods.inputs import choose_inputs

MOST_MAPPED = 12


class Pca(Components[PcaSettings]):
    Settings, prefix, whole = PcaSettings, "PC", msg("the variance")
    matrix: Matrix

    def __init__(self, method: str, table: Table, settings: PcaSettings) -> None:
        super().__init__(method, table, settings)
        drops_gaps = settings.missing == "drop"
        chosen = choose_inputs(table, settings, numbers_only=True, drops_gaps=drops_gaps)
        if settings.scaling == "auto":
            settings = settings.filled(scaling="none" if chosen.has_only_pixels else "standard")
        self.matrix = Matrix(table, chosen, drops_gaps, True, settings.scaling == "standard")
        self.X, self.notes, self.scatters = self.matrix.X, self.matrix.notes, Scatters(self.matrix)
        self.settings = settings.filled(**self.matrix.settings)

    def view(self, moment: Moment) -> View:
        found, rank = moment.state.found, self._rank(moment.state)
        unit = msg("standard deviations") if self.settings.scaling == "standard" else msg("in the data's units")
        headlines = [
            Headline(msg("Components"), str(rank), counted("of {n} feature", "of {n} features", self.X.shape[1])),
            Headline(msg("Variance explained"), f"{found.explained(rank):.1%}"),
            Headline(msg("Reconstruction error"), format_number(self._values(found, rank)["rmse"]), unit),
        ]
        live = [
            Panel("biplot", msg("Biplot"), partial(self.scatters.biplot, found, moment.state.added or 2)),
            Panel("scree", msg("Scree plot"), lambda _: spectra.scree(found, rank)),
        ]
        loadings = [
            Panel("heat", msg("Loadings"), partial(self._heat_map, found, rank)),
            Panel("loadings", msg("Table"), lambda _: Sheet(self._loadings(found, rank))),
        ]
        rebuilt = [
            Panel("rebuilt", msg("Reconstruction"), partial(self.scatters.rebuilt, found, rank)),
            Panel("kept", msg("Kept of each feature"), partial(self._communalities, found, rank)),
        ]
        table = Panel("components", msg("Components"), lambda _: spectra.sheet(self._spectrum(found)))
        tabs = [
            Tab("live", msg("Live"), live, (5, 3)),
            *pixel_tabs(self.matrix, found, self._names(rank)),
            Tab("loadings", msg("Loadings"), loadings),
            Tab("reconstruction", msg("Reconstruction"), rebuilt),
            Tab("components", msg("Components"), [table]),
        ]
        return View(self._sentence(found, rank), headlines, tabs, self._caption(moment.state))

    def _usual_rank(self, found: Decomposition) -> int:
        return found.fewest_for(self.settings.variance)

    def _spectrum(self, found: Decomposition) -> pd.DataFrame:
        variances = found.values**2 / (len(self.X) - 1)
        return spectrum(found, sd=np.sqrt(variances), variance=variances)

    def _values(self, found: Decomposition, rank: int) -> dict[str, float]:
        return {"rmse": np.sqrt(found.left_over[rank] / self.X.size), "n": len(self.X)}

    def _sentence(self, found: Decomposition, rank: int) -> Message:
        return counted(
            "{n} component explains {share:.1%} of the variance of {features}.",
            "{n} components explain {share:.1%} of the variance of {features}.",
            rank,
            share=found.explained(rank),
            features=counted("{n} feature", "{n} features", self.X.shape[1]),
        )

    def _heat_map(self, found: Decomposition, rank: int, _: Choices) -> Figure:
        shown = min(rank, MOST_MAPPED)
        return weight_map(found.vectors[:shown].T, "", self.matrix.names, msg("component"), self._names(shown))

    def _communalities(self, found: Decomposition, rank: int, _: Choices) -> Figure:
        kept = found.values[:rank] ** 2 @ found.vectors[:rank] ** 2
        totals = np.vecdot(self.X.T, self.X.T)
        figure = ranking(self.matrix.names, 100 * kept / np.where(totals > 0, totals, np.inf), msg("% of variance"))
        return replace(figure, x=figure.x._replace(low=0, high=104))
