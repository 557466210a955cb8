"""Evening out skewed classes, in training rows only."""

import numpy as np

from workbench.algorithms.dealing import SYNTHETIC
from workbench.algorithms.estimator import Examples
from workbench.evaluation.preparation import Preparation


def balanced(examples: Examples, balance: str, preparation: Preparation, seed: int) -> Examples:
    rows = np.arange(len(examples.y))
    if balance == "none" or examples.n_classes < 2:
        return examples
    counts = np.bincount(examples.y)
    if balance == "weights":
        return examples._replace(weights=(counts.mean() / counts)[examples.y])

    from imblearn import over_sampling, under_sampling

    codes = preparation.category_columns if preparation.encoding == "codes" else []
    # SMOTE draws between neighbours, which takes two rows of a class and at least one number.
    if balance == "smote" and counts.min() > 1 and len(codes) < examples.X.shape[1]:
        options = {"k_neighbors": min(5, counts.min() - 1), "random_state": seed}
        smote = over_sampling.SMOTENC(codes, **options) if codes else over_sampling.SMOTE(**options)
        X, y = smote.fit_resample(examples.X, examples.y)
        origin = np.append(rows, np.full(len(y) - len(rows), SYNTHETIC))
        return Examples(X, y, np.ones(len(y)), examples.n_classes, origin)
    sampler = under_sampling.RandomUnderSampler if balance == "undersample" else over_sampling.RandomOverSampler
    rows = sampler(random_state=seed).fit_resample(rows[:, None], examples.y)[0][:, 0]
    return examples.subset(rows)._replace(origin=rows)
