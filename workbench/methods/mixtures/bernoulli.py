"""The Bernoulli mixture."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from workbench.algorithms import kmeans
from workbench.algorithms.blockwise import filled
from workbench.algorithms.clusters.distances import Distances
from workbench.algorithms.mixtures.bernoulli import Coins
from workbench.algorithms.mixtures.em import Mixture, Round
from workbench.core.arrays import Floats
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, msg
from workbench.data.table import Table
from workbench.evaluation.features import Feature
from workbench.figures.view import Panel
from workbench.methods.clustering.rows import Rows, Silhouettes
from workbench.methods.columns import choose_features
from workbench.methods.mixtures.coins import coins
from workbench.methods.mixtures.runner import MixtureAnalysis
from workbench.methods.mixtures.settings import BernoulliSettings

MOST_NAMED = 6


class BernoulliMixture(MixtureAnalysis[BernoulliSettings]):
    Settings, CENTRES = BernoulliSettings, "initial_probabilities"
    components: Coins

    def __init__(self, method: str, table: Table, settings: BernoulliSettings) -> None:
        super().__init__(method, table, settings)
        features, notes = _binary_features(table, settings)
        self.rows = Rows(table, features, "keep", notes)
        self._settle_starts()
        n_cells = len(self.rows) * (3 * len(features) + 2 * self.settings.n_components)
        require_memory(8 * n_cells, msg("Choose fewer features or components."))
        self._thresholds = np.array([0.5 if feature.levels else settings.binarize for feature in features])
        X = self._tosses(self.rows.raw)
        self.components = Coins(len(features), any(table.columns[name].n_missing for name in self.rows.names))
        self.terms = self.components.terms(X)
        self._overall = self.components.from_labels(self.terms, np.zeros(len(X), int), 1).means
        whole = filled(lambda part: np.where(np.isnan(X[part]), self._overall, X[part]), X.shape)
        """For the starts and the silhouette, which cannot pass over gaps."""
        self.silhouettes = Silhouettes(Distances(whole), settings.seed)

    def responsibilities(self, raw: Floats, mixture: Mixture) -> Floats:
        gappy = Coins(self.components.width, has_gaps=True)
        return gappy.responsibilities(gappy.terms(self._tosses(raw)), gappy.mixture(mixture.weights, mixture.means))

    def start(
        self, k: int, random: np.random.Generator, typed: Mapping[str, Floats], is_first_of_many: bool
    ) -> Mixture:
        """Each component leans towards one row. The noise parts those that drew equal rows."""
        probabilities = typed.get("initial_probabilities")
        if probabilities is None:
            rows = kmeans.spread_starts(self.silhouettes.distances.X, k, random)
            probabilities = 0.6 * self._overall + 0.25 * rows + 0.15 * random.random(rows.shape)
        return self.components.mixture(typed.get("initial_weights", np.full(k, 1 / k)), probabilities)

    def centres(self, mixture: Mixture) -> Floats:
        return mixture.means

    def picture(self, now: Round) -> Panel:
        return Panel("probabilities", msg("Probabilities"), partial(coins, self.rows, now.mixture))

    def remarks(self, mixture: Mixture) -> list[Message]:
        notes, width = [], self.components.width
        if meanings := [
            f"{name} = {levels[1]}" for name, levels, _ in self.rows.features if levels[1:] not in ((), ("1",))
        ]:
            notes.append(
                msg(
                    "Probabilities are of {values}.",
                    values=meanings[:MOST_NAMED] + ["…"] * (len(meanings) > MOST_NAMED),
                )
            )
        if self.components.has_gaps:
            notes.append(msg("A row with gaps counts for the features that it has."))
        if self.components.n_parameters(len(mixture.weights)) >= 2**width:
            notes.append(
                msg(
                    "There are too few features to tell this many components apart. Other starting values give "
                    "other answers that fit just as well."
                )
            )
        return notes

    def _tosses(self, raw: Floats) -> Floats:
        return filled(lambda part: np.where(np.isnan(raw[part]), np.nan, raw[part] > self._thresholds), raw.shape)


def _binary_features(table: Table, settings: BernoulliSettings) -> tuple[list[Feature], list[Message]]:
    """Of two values, the last counts as 1. A threshold applies to every numeric column."""
    offered, notes = choose_features(table, settings.features)
    features, others = [], []
    for feature in offered:
        column = table.columns[feature.name]
        if settings.binarize is not None and not feature.levels:
            features.append(feature)
        elif column.variety == 2:
            present = np.flatnonzero(np.bincount(column.codes + 1)[1:])
            features.append(Feature(feature.name, tuple(column.labels[code] for code in present)))
        else:
            others.append(feature.name)
    if not features or (others and settings.features):
        message = msg(
            "These columns have more than two values: {names}. Choose others, or set a threshold for numbers.",
            names=others[:MOST_NAMED],
        )
        raise InputError(message, "features")
    return features, notes + [msg("Columns with more than two values were left out: {names}.", names=others)] * bool(
        others
    )
