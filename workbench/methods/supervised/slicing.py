"""Where to slice a classifier of more than two features."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.evaluation.training import Fitted
from workbench.methods.plane import Space

ROWS_JUDGING, ROWS_TRIED, MOST_FEATURES = 200, 30, 100
LEAST_SHARE, LEAST_GAIN = 0.3, 0.1


def telling_values(fitted: Fitted, space: Space) -> Floats:
    """The typical values, unless some class hardly ever wins there, as when it lacks the commonest level of a category.
    Then those of the real row at which the slice agrees best with the points."""
    X, y, typical = space.X, fitted.training.problem.y, space.typical
    if not 2 < X.shape[1] <= MOST_FEATURES or space.opens_on_components:
        return typical
    axes, rows = [space.index[name] for name in space.first_axes], fitted.training.rows
    rows = np.random.default_rng(0).choice(rows[rows >= 0], ROWS_JUDGING)
    members = y[rows, None] == np.unique(y[rows])

    def agreement(values: Floats) -> Floats:
        """(slices, classes): the share of a class's points that lie on its own colour."""
        points = np.repeat(values[:, None], len(rows), axis=1)
        points[:, :, axes] = X[rows][:, axes]
        called = fitted.predict(points.reshape(-1, X.shape[1])).values.reshape(len(values), -1)
        return (called == y[rows]) @ (members / members.sum(axis=0))

    if (usual := agreement(typical[None])).min() >= LEAST_SHARE:
        return typical
    tried = np.where(np.isnan(X[rows[:ROWS_TRIED]]), typical, X[rows[:ROWS_TRIED]])
    merits = agreement(tried).mean(axis=1)
    return tried[merits.argmax()] if merits.max() > usual.mean() + LEAST_GAIN else typical
