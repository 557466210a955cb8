"""The Gaussian mixture."""

from collections import deque
from collections.abc import Mapping

import numpy as np
import pandas as pd

from workbench.algorithms import kmeans
from workbench.algorithms.blockwise import filled, take_rows
from workbench.algorithms.clusters.distances import Distances
from workbench.algorithms.mixtures.em import Mixture, Round
from workbench.algorithms.mixtures.gaussian import Gaussians
from workbench.core.arrays import Floats
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, counted, msg
from workbench.data.table import Table
from workbench.figures.figure import Figure
from workbench.figures.view import Choices, Panel, Sheet
from workbench.methods.clustering.rows import Rows, Silhouettes, some_rows
from workbench.methods.inputs import Chosen, choose_inputs
from workbench.methods.mixtures.ellipses import ellipses
from workbench.methods.mixtures.pictures import HEADINGS
from workbench.methods.mixtures.runner import MixtureAnalysis
from workbench.methods.mixtures.settings import GaussianSettings

MOST_CORRELATED_FEATURES = 500
ROWS_FOR_STARTS, START_ITERATIONS = 20_000, 50


class GaussianMixture(MixtureAnalysis[GaussianSettings]):
    Settings, CENTRES = GaussianSettings, "initial_means"
    components: Gaussians

    def __init__(self, method: str, table: Table, settings: GaussianSettings) -> None:
        super().__init__(method, table, settings)
        self.rows = _continuous_rows(table, settings)
        if settings.covariance == "auto":
            # Files give too many features for correlations, and a pixel is often the same throughout a component.
            kind = "spherical" if self.rows.has_pixels else "diagonal" if self.rows.media else "full"
            self.settings = settings = settings.filled(covariance=kind)
        self._settle_starts()
        k, width = self.settings.n_components, len(self.rows.features)
        if settings.covariance in ("full", "shared"):
            remedy = msg("Choose diagonal covariances, or fewer features.")
            if width > MOST_CORRELATED_FEATURES:
                message = msg(
                    "This covariance takes up to {most} features. {remedy}",
                    most=MOST_CORRELATED_FEATURES,
                    remedy=remedy,
                )
                raise InputError(message, "covariance")
            require_memory(8 * 30 * k * width**2, remedy)
        require_memory(8 * len(self.rows) * (4 * width + 2 * k), msg("Choose fewer features or components."))
        self.preparation = self.rows.preparation("none")
        is_unscaled = settings.scaling == "none" or (settings.scaling == "auto" and self.rows.has_only_pixels)
        X = self.preparation.apply(self.rows.raw)
        self.components = Gaussians(X, settings.covariance, settings.min_variance, shares_a_unit=is_unscaled)
        self.terms = self.components.terms(X)
        self._stretch = self.components.unit if is_unscaled else np.ones(width)
        self.X = filled(lambda part: self.components.standard(X[part]) * self._stretch, X.shape)
        """Scaled as the user asked, for the starts and the silhouette."""
        self.silhouettes = Silhouettes(Distances(self.X), settings.seed)

    def responsibilities(self, raw: Floats, mixture: Mixture) -> Floats:
        return self.components.responsibilities(self.components.terms(self.preparation.apply(raw)), mixture)

    def start(
        self, k: int, random: np.random.Generator, typed: Mapping[str, Floats], is_first_of_many: bool
    ) -> Mixture:
        gaussians, init = self.components, self.settings.init
        weights, covariances = np.full(k, 1 / k), gaussians.overall[None]
        if "initial_means" in typed:
            means = np.clip(gaussians.standard(typed["initial_means"]), -1e6, 1e6)
        else:
            some = take_rows(self.X, some_rows(len(self.X), ROWS_FOR_STARTS, int(random.integers(2**32))))
            centres = (kmeans.random_starts if init == "random" else kmeans.spread_starts)(some, k, random)
            means = centres / self._stretch
            if init == "k-means" or (init == "auto" and not is_first_of_many):
                moves = kmeans.lloyd_steps(some, centres, START_ITERATIONS, 1e-4 * np.mean(self._stretch**2))
                labels = kmeans.assign(self.X, deque(moves, maxlen=1)[0].centres).labels
                if not typed:
                    return gaussians.from_labels(self.terms, labels, k)
                weights, means, _, covariances, _ = gaussians.from_labels(self.terms, labels, k)
        weights = typed.get("initial_weights", weights)
        if "initial_deviations" in typed:
            covariances = np.minimum(typed["initial_deviations"] / gaussians.unit, 1e6) ** 2
            covariances = covariances[:, None] * np.eye(gaussians.width) if gaussians.uses_products else covariances
        return gaussians.mixture(weights, means, covariances)

    def centres(self, mixture: Mixture) -> Floats:
        return mixture.means * self.components.unit + self.components.centre

    def picture(self, now: Round) -> Panel:
        def draw(choices: Choices) -> Figure:
            shares = self.shares(now.assigned_by) if now.assigned_by else None
            return ellipses(self.rows, self.components, now.mixture, shares, choices)

        return Panel("boundary", msg("Mixture"), draw)

    def own_tables(self, mixture: Mixture) -> dict[str, pd.DataFrame]:
        """A row per component and feature, with its row of the covariance matrix if that is not diagonal."""
        gaussians, (k, width) = self.components, mixture.means.shape
        columns = {
            "component": np.repeat(np.arange(1, k + 1), width),
            "feature": np.tile(self.rows.names, k),
            "sd": gaussians.deviations(mixture).ravel(),
        }
        if not gaussians.uses_products:
            return {"covariances": pd.DataFrame(columns)}
        covariances = mixture.covariances * np.outer(gaussians.unit, gaussians.unit)
        return {"covariances": self.rows.profiles(columns, covariances.reshape(-1, width))}

    def own_panels(self, mixture: Mixture) -> list[Panel]:
        def draw(_: Choices) -> Sheet:
            table = self.own_tables(mixture)["covariances"]
            return Sheet(table, verbatim=table.columns[3:], headings=HEADINGS)

        return [Panel("covariances", msg("Covariances"), draw)]

    def remarks(self, mixture: Mixture) -> list[Message]:
        notes = []
        if self.components.n_flat and not self.components.uses_products:
            notes.append(msg("Some features never vary, so the likelihood depends on the variance floor."))
        elif self.components.n_flat:
            notes.append(
                msg(
                    "Some features follow from the others, so the likelihood depends on the variance floor. "
                    "Leave them out, or choose diagonal covariances."
                )
            )
        if len(mixture.collapsed):
            notes.append(
                counted(
                    "Component {names} collapsed onto rows that are too few or too alike, and only the variance floor "
                    "keeps its density finite. That inflates the likelihood. Try fewer components.",
                    "Components {names} collapsed onto rows that are too few or too alike, and only the variance floor "
                    "keeps their densities finite. That inflates the likelihood. Try fewer components.",
                    len(mixture.collapsed),
                    names=[str(index + 1) for index in mixture.collapsed],
                )
            )
        return notes


def _continuous_rows(table: Table, settings: GaussianSettings) -> Rows:
    """Components collapse onto the values of a column such as a year or a code, so it is used only on request."""
    drops_gaps = settings.missing != "impute"
    columns, notes, media = choose_inputs(table, settings, numbers_only=True, drops_gaps=drops_gaps)
    coded = [feature.name for feature in columns if table.columns[feature.name].looks_like_labels]
    if settings.features is None and coded and (media or len(coded) < len(columns)):
        columns = [feature for feature in columns if feature.name not in coded]
        notes = [*notes, msg("Columns with only a few values were left out: {names}.", names=coded)]
    return Rows(table, Chosen(columns, notes, media), "drop" if drops_gaps else "impute")
