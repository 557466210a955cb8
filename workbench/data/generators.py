"""Made-up tables whose shape shows what a method does."""

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats, Ints


def moons(rows: int = 300, noise: float = 0.22, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    side, angle = np.arange(rows) % 2, random.uniform(0, np.pi, rows)
    arc = np.column_stack([np.cos(angle), np.sin(angle)])
    points = np.where(side[:, None] == 1, arc, [1, 0.5] - arc) + random.normal(0, noise, (rows, 2))
    return _labelled(points, "moon", ["lower", "upper"], side)


def circles(rows: int = 300, noise: float = 0.14, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    ring, angle = np.arange(rows) % 2, random.uniform(0, 2 * np.pi, rows)
    points = (0.45 + 0.55 * ring[:, None]) * np.column_stack([np.cos(angle), np.sin(angle)])
    return _labelled(points + random.normal(0, noise, (rows, 2)), "ring", ["inner", "outer"], ring)


def blobs(rows: int = 400, noise: float = 1.0, seed: int = 0) -> pd.DataFrame:
    centres = np.array([[-3, 2.5], [1.5, 3.5], [3.5, -1], [-1.5, -2]])
    blob = np.arange(rows) % len(centres)
    points = np.random.default_rng(seed).normal(centres[blob], noise)
    return _labelled(points, "blob", ["A", "B", "C", "D"], blob)


def wave(rows: int = 200, noise: float = 0.25, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, rows)
    return pd.DataFrame({"x": x, "y": np.sin(x) + 0.15 * x + random.normal(0, noise, rows)}).round(4)


def _labelled(points: Floats, name: str, labels: list[str], codes: Ints) -> pd.DataFrame:
    return pd.DataFrame(points.round(4), columns=["x", "y"]).assign(**{name: np.array(labels)[codes]})
