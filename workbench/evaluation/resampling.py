"""New sets of rows with even classes, from imbalanced-learn."""

from typing import Any

import numpy as np
from imblearn import over_sampling, under_sampling
from sklearn.neighbors import NearestNeighbors

from workbench.algorithms.dealing import SYNTHETIC
from workbench.algorithms.estimator import Examples
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Ints
from workbench.core.cancel import checkpoint


class _Neighbours(NearestNeighbors):
    """Searches a block of rows at a time, so that SMOTE can be cancelled."""

    def kneighbors(self, X: Any, return_distance: bool = False) -> Ints:
        found = []
        for rows in blocks(X.shape[0], self.n_samples_fit_ * (X.shape[1] + 20), 4e8):
            checkpoint()
            found.append(super().kneighbors(X[rows], return_distance=False))
        return np.concatenate(found)


def resampled(examples: Examples, balance: str, category_columns: list[int], seed: int) -> Examples:
    rows, fewest = np.arange(len(examples.y)), np.bincount(examples.y).min()
    origin = rows if examples.origin is None else examples.origin
    # SMOTE draws between neighbours, which takes two rows of a class and at least one number.
    if balance == "smote" and fewest > 1 and len(category_columns) < examples.X.shape[1]:
        options = {"k_neighbors": _Neighbours(n_neighbors=min(6, fewest)), "random_state": seed}
        smote = (
            over_sampling.SMOTENC(category_columns, **options) if category_columns else over_sampling.SMOTE(**options)
        )
        X, y = smote.fit_resample(examples.X, examples.y)
        origin = np.append(origin, np.full(len(y) - len(rows), SYNTHETIC))
        return Examples(X, y, np.ones(len(y)), examples.n_classes, origin)
    sampler = under_sampling.RandomUnderSampler if balance == "undersample" else over_sampling.RandomOverSampler
    rows = sampler(random_state=seed).fit_resample(rows[:, None], examples.y)[0][:, 0]
    return examples.subset(rows)._replace(origin=origin[rows])
