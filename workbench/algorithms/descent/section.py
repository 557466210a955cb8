"""The loss over two weights, with the others held still, and its contours."""

import numpy as np
from scipy import special

from workbench.algorithms.descent.bowl import Bowl, Point
from workbench.core.arrays import Floats

MOST_ROWS = 1000
"""Log loss on more rows takes its shape from a sample, though its height and slope at the point stay exact."""
N_LEVELS, N_RAYS, N_RADII = 13, 72, 12
MOST_STRETCH = 150
"""Rays are crowded along a valley by at most this, which keeps the contours' far ends within a painter's reach."""


class Section:
    """Places are (…, 2) offsets from `point`, along two `terms` of one `output`."""

    def __init__(self, bowl: Bowl, point: Point, output: int, terms: list[int]) -> None:
        design, _, weights, self._n_classes = bowl.exact
        self.is_sampled = bowl.n_classes > 0 and bowl.n_rows > MOST_ROWS
        if self.is_sampled:
            rows = np.random.default_rng(0).choice(bowl.n_rows, MOST_ROWS, replace=False)
            design, weights = design[rows], weights[rows] * (MOST_ROWS / weights[rows].sum())
        self._columns, self._shares = design[:, terms].T, weights / len(weights)
        scores = point.theta @ design.T
        rivals = special.logsumexp(np.delete(scores, output, axis=0), axis=0) if len(scores) > 1 else 0
        self._scores = scores[output] - rivals
        self._tilt = point.gradient[output, terms] - self._derivatives(np.zeros(2))[0]
        self._level = point.loss - self._curved_part(np.zeros(2))

    def loss(self, places: Floats) -> Floats:
        return self._level + places @ self._tilt + self._curved_part(places)

    def contours(self, corners: Floats) -> Floats:
        """(levels, points, 2): closed rings that cover the box with these corners, from the outermost inwards.

        Each is half as high above the lowest place as the one before. The loss is convex, so a ray from that place
        crosses each ring once.
        """
        centre = self._lowest(reach=1.2 * np.abs(corners).max())
        curvatures, axes = self._principal(centre)
        stretch, angles = np.sqrt(curvatures[1] / curvatures), np.linspace(0, 2 * np.pi, N_RAYS + 1)
        rays = np.column_stack([np.cos(angles), np.sin(angles)]) * stretch @ axes.T
        farthest = np.linalg.norm((corners - centre) @ axes / stretch, axis=1).max()
        radii, floor = 2 * farthest * np.append(0, np.geomspace(1 / 200, 1, N_RADII)), self.loss(centre)
        # The root of the height is linear along a ray where the loss is quadratic.
        roots = np.sqrt(np.maximum(self.loss(centre + rays[:, None] * radii[:, None]) - floor, 0))
        top = np.floor(np.log2(max((self.loss(corners) - floor).max(), 1e-300)))
        levels = np.sqrt(2.0 ** (top - np.arange(N_LEVELS)))
        crossings = np.array([np.interp(levels, along, radii) for along in np.maximum.accumulate(roots, axis=1)])
        return centre + crossings.T[:, :, None] * rays

    def _curved_part(self, places: Floats) -> Floats:
        """The loss but for terms that are linear in the place, which `_tilt` and `_level` make up."""
        if not self._n_classes:
            return np.sum(places @ self._derivatives(np.zeros(2))[1] * places, axis=-1) / 2
        scores = places @ self._columns + self._scores
        return (np.maximum(scores, 0) + np.log(1 + np.exp(-np.minimum(np.abs(scores), 40)))) @ self._shares

    def _derivatives(self, place: Floats) -> tuple[Floats, Floats]:
        """The gradient and Hessian of the curved part."""
        slopes, bends = place @ self._columns, 1
        if self._n_classes:
            slopes = special.expit(slopes + self._scores)
            bends = slopes * (1 - slopes) + 1e-6
        return self._columns @ (slopes * self._shares), self._columns * (bends * self._shares) @ self._columns.T

    def _principal(self, place: Floats) -> tuple[Floats, Floats]:
        curvatures, axes = np.linalg.eigh(self._derivatives(place)[1])
        return np.maximum(curvatures, max(curvatures[1] / MOST_STRETCH**2, 1e-300)), axes

    def _lowest(self, reach: float) -> Floats:
        """By Newton's method, within `reach`, since separated classes have no lowest place."""
        place, lengths = np.zeros(2), np.append(0, 0.5 ** np.arange(12))[:, None]
        for _ in range(8):
            curvatures, axes = self._principal(place)
            move = axes @ ((self._tilt + self._derivatives(place)[0]) @ axes / curvatures)
            tried = place - lengths * move * (reach / max(np.abs(move).max(), reach))
            tried = tried[np.abs(tried).max(axis=1) <= reach]
            before, place = place, tried[self.loss(tried).argmin()]
            if np.abs(place - before).max() < 1e-4 * reach:
                break
        return place
