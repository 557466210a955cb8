"""Evening out skewed classes, in training rows only."""

import numpy as np

from workbench.algorithms.estimator import Examples
from workbench.evaluation.preparation import Preparation


def balanced(examples: Examples, balance: str, preparation: Preparation, seed: int) -> Examples:
    if balance == "none" or examples.n_classes < 2:
        return examples
    if balance == "weights":
        counts = np.bincount(examples.y)
        return examples._replace(weights=(counts.mean() / counts)[examples.y])

    from workbench.evaluation.resampling import resampled  # slow to import

    return resampled(examples, balance, preparation.category_columns if preparation.encoding == "codes" else [], seed)
