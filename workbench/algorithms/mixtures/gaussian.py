"""Gaussian components."""

import numpy as np

from workbench.algorithms.blockwise import moments, row_blocks, summed
from workbench.algorithms.mixtures.em import TINY, Components, Mixture
from workbench.algorithms.parallel import blocks, each
from workbench.core.arrays import Floats


class Gaussians(Components):
    """Everything is in standard units, (x − centre) / unit, in which no variance may fall below `floor`.

    Raising the variances to the floor is the exact M step under that constraint, so the likelihood still never
    falls. Adding a constant to them, as is usual, gives no such promise.
    """

    def __init__(self, X: Floats, kind: str, floor: float, shares_a_unit: bool) -> None:
        """`kind` is full, shared, diagonal or spherical."""
        self.kind, self.floor, self.width = kind, floor, X.shape[1]
        self.uses_products = kind in ("full", "shared")
        self.centre, variances = moments(X)
        if shares_a_unit and kind == "spherical":
            variances[:] = variances.mean()
        self.unit = np.sqrt(np.where(variances > 0, variances, 1))
        self.overall = variances / self.unit**2
        """The covariance of all the rows."""
        if self.uses_products:
            parts = row_blocks(*X.shape)
            self.overall = summed(lambda rows: (Z := self.standard(X[rows])).T @ Z, parts) / len(X)
        spectrum = np.linalg.eigvalsh(self.overall) if self.uses_products else self.overall
        self.n_flat = 0 if kind == "spherical" else int(np.count_nonzero(spectrum < floor))
        """The directions in which the data itself does not vary."""

    def standard(self, X: Floats) -> Floats:
        return (X - self.centre) / self.unit

    def terms_of(self, columns: Floats) -> list[Floats]:
        Z = self.standard(columns.T).T
        return [Z] if self.uses_products else [Z, Z * Z]

    def n_parameters(self, k: int) -> int:
        d, triangle = self.width, self.width * (self.width + 1) // 2
        return k - 1 + k * d + {"full": k * triangle, "shared": triangle, "diagonal": k * d, "spherical": k}[self.kind]

    def maximise(self, totals: Floats) -> Mixture:
        sums = totals[:, 0] if self.uses_products else totals
        sizes = sums[:, 0] + TINY
        weights, means = sizes / sizes.sum(), sums[:, 1 : 1 + self.width] / sizes[:, None]
        if self.uses_products:
            covariances = totals[:, 1:, 1:] / sizes[:, None, None] - means[:, :, None] * means[:, None]
        else:
            covariances = totals[:, 1 + self.width :] / sizes[:, None] - means**2
        return self.mixture(weights, means, covariances)

    def mixture(self, weights: Floats, means: Floats, covariances: Floats) -> Mixture:
        """One covariance may stand for all."""
        k, d = means.shape
        if self.kind == "shared" and len(covariances) > 1:
            covariances = np.einsum("k,kij->ij", weights, covariances)[None]
        if self.uses_products:
            parts = each(lambda some: np.linalg.eigh(covariances[some]), blocks(len(covariances), d**3))
            spectra, axes = map(np.concatenate, zip(*parts, strict=True))
        else:
            spectra = covariances.mean(axis=1, keepdims=True).repeat(d, 1) if self.kind == "spherical" else covariances
        collapsed = np.flatnonzero(((spectra < self.floor).sum(axis=1) > self.n_flat) & np.ones(k, bool))
        spectra = np.maximum(spectra, self.floor)
        constants = np.log(weights) - 0.5 * np.log(2 * np.pi * spectra).sum(axis=1) - np.log(self.unit).sum()
        if not self.uses_products:
            spectra = np.broadcast_to(spectra, (k, d))
            constants -= 0.5 * (means**2 / spectra).sum(axis=1)
            coefficients = np.column_stack([constants, means / spectra, -0.5 / spectra])
            return Mixture(weights, means, coefficients, spectra, collapsed)
        whitening = axes.transpose(0, 2, 1) / np.sqrt(spectra)[:, :, None]
        roots = np.empty((k, d, d + 1))
        roots[:, :, :1], roots[:, :, 1:] = -whitening @ means[:, :, None], whitening
        coefficients = -0.5 * (roots.transpose(0, 2, 1) @ roots)
        coefficients[:, 0, 0] += constants
        covariances = np.broadcast_to((axes * spectra[:, None]) @ axes.transpose(0, 2, 1), (k, d, d))
        return Mixture(weights, means, coefficients, covariances, collapsed)

    def covariances_along(self, mixture: Mixture, directions: Floats) -> Floats:
        """(components, m, m), of the standard units times `directions`, which is (features, m)."""
        if self.uses_products:
            return directions.T @ mixture.covariances @ directions
        return (directions.T * mixture.covariances[:, None]) @ directions

    def deviations(self, mixture: Mixture) -> Floats:
        """(components, features), in the data's units."""
        variances = mixture.covariances.diagonal(axis1=1, axis2=2) if self.uses_products else mixture.covariances
        return np.sqrt(variances) * self.unit
