"""Scaling numeric features. A scaler is `(warp(x) - centre) / scale`, so coefficients can be put back in x's units."""

from typing import NamedTuple

import numpy as np
from scipy import special

from workbench.algorithms.blockwise import filled, moments
from workbench.core.arrays import Floats
from workbench.core.cancel import checkpoint
from workbench.core.numbers import format_number

ROWS_FOR_BOX_COX = 20_000


class Warp(NamedTuple):
    """Box-Cox of x + shift; a power of 0 is the logarithm."""

    shift: Floats
    floor: Floats
    """New values that would fall to zero or below stop here."""
    power: Floats

    def apply(self, X: Floats) -> Floats:
        return special.boxcox(np.maximum(X + self.shift, self.floor), self.power)

    def name(self, column: int, name: str) -> str:
        shifted = f"{name} + {format_number(self.shift[column])}" if self.shift[column] else name
        return f"boxcox({shifted}, {self.power[column]:.3g})" if self.power[column] else f"log({shifted})"


class Scaler(NamedTuple):
    centre: Floats
    scale: Floats
    warp: Warp | None = None

    def apply(self, X: Floats) -> Floats:
        scaled = (X if self.warp is None else self.warp.apply(X)) - self.centre
        scaled /= self.scale
        return scaled

    def undo(self, scaled: Floats) -> Floats:
        X = scaled * self.scale + self.centre
        return X if self.warp is None else special.inv_boxcox(X, self.warp.power) - self.warp.shift


def fit_scaler(X: Floats, scaling: str) -> Scaler:
    """X has no gaps."""
    warp = _warp(X, scaling) if scaling in ("log", "box-cox") else None
    centre, scale = np.zeros(X.shape[1]), np.ones(X.shape[1])
    match scaling:
        case "standard" | "box-cox":
            centre, variance = moments(X if warp is None else filled(lambda part: warp.apply(X[part]), X.shape))
            scale = np.sqrt(variance)
        case "min-max":
            centre, scale = X.min(axis=0), np.ptp(X, axis=0)
        case "max-abs":
            scale = np.abs(X).max(axis=0)
        case "robust":
            for index, column in enumerate(X.T):
                checkpoint()
                lower, centre[index], upper = np.quantile(column, [0.25, 0.5, 0.75])
                scale[index] = upper - lower
    return Scaler(centre, np.where(scale > 1e-14 * np.abs(centre), scale, 1), warp)


def _warp(X: Floats, scaling: str) -> Warp:
    least = X.min(axis=0)
    shift, power = np.where(least > 0, 0, 1 - least), np.zeros(X.shape[1])
    floor = np.where(least > 0, least, 1) / 2
    for index, column in enumerate(X[:: -(-len(X) // ROWS_FOR_BOX_COX)].T if scaling == "box-cox" else ()):
        checkpoint()
        power[index] = _likeliest_power(np.maximum(column + shift[index], floor[index]))
    return Warp(shift, floor, power)


def _likeliest_power(x: Floats) -> float:
    """Among the powers that neither overflow nor round the column to a constant."""
    from scipy import optimize, stats

    if np.ptp(x) == 0:
        return 1
    limit = min(3, 25 / np.abs(np.log(x)).max())
    options = {"xatol": 1e-9}
    return optimize.minimize_scalar(
        lambda power: -stats.boxcox_llf(power, x), bounds=(-limit, limit), options=options
    ).x
