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
from workbench.evaluation.media import Sounds
from workbench.figures.view import Panel
from workbench.methods.clustering.rows import Rows, Silhouettes
from workbench.methods.files import choose_media
from workbench.methods.inputs import Chosen, choose_inputs
from workbench.methods.mixtures.coins import coins, meaning
from workbench.methods.mixtures.runner import MixtureAnalysis
from workbench.methods.mixtures.settings import BernoulliSettings

MOST_NAMED = 6


class BernoulliMixture(MixtureAnalysis[BernoulliSettings]):
    Settings, CENTRES, DECIMALS = BernoulliSettings, "initial_probabilities", 3
    components: Coins

    def __init__(self, method: str, table: Table, settings: BernoulliSettings) -> None:
        super().__init__(method, table, settings)
        self.rows = Rows(table, _binary_inputs(table, settings), "keep")
        features, threshold = self.rows.features, 0.5 if settings.binarize is None else settings.binarize
        self._settle_starts()
        n_cells = len(self.rows) * (3 * len(features) + 2 * self.settings.n_components)
        require_memory(8 * n_cells, msg("Choose fewer features or components."))
        self._thresholds = np.array([0.5 if feature.levels else threshold for feature in features])
        X = self._tosses(self.rows.raw)
        self.components = Coins(
            len(features), any(table.columns[name].n_missing for name in self.rows.settings["features"])
        )
        self.terms = self.components.terms(X)
        self._overall = self.components.from_labels(self.terms, np.zeros(len(X), int), 1).means
        whole = filled(lambda part: np.where(np.isnan(X[part]), self._overall, X[part]), X.shape)
        self.silhouettes = Silhouettes(Distances(whole), settings.seed)  # it and the starts cannot pass over gaps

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
        if meanings := [text for feature in self.rows.columns if (text := meaning(feature)) != feature.name]:
            named = meanings[:MOST_NAMED] + ["…"] * (len(meanings) > MOST_NAMED)
            notes.append(msg("Probabilities are of {values}.", values=named))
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


def _binary_inputs(table: Table, settings: BernoulliSettings) -> Chosen:
    """Of two values, the last counts as 1. A threshold applies to every numeric column."""
    if settings.features is None and choose_media(table, settings.media, settings.image_size):
        settings = settings.filled(features=[])  # or the names of two folders would give the answer away
    offered, notes, media = choose_inputs(table, settings)
    if isinstance(media, Sounds) and settings.binarize is None:
        raise InputError(
            msg("Sounds are not made of yes or no. Use the Gaussian mixture, or set a threshold."), "media"
        )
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
    if not (features or media) or (others and settings.features):
        message = msg(
            "These columns have more than two values: {names}. Choose others, or set a threshold for numbers.",
            names=others[:MOST_NAMED],
        )
        raise InputError(message, "features")
    if others:
        notes = [*notes, msg("Columns with more than two values were left out: {names}.", names=others)]
    return Chosen(features, notes, media)
