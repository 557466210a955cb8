import numpy as np
import pytest
from sklearn import preprocessing

from workbench.evaluation.features import Feature
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.scaling import fit_scaler

PEERS = {
    "standard": preprocessing.StandardScaler(),
    "min-max": preprocessing.MinMaxScaler(),
    "max-abs": preprocessing.MaxAbsScaler(),
    "robust": preprocessing.RobustScaler(),
    "log": preprocessing.FunctionTransformer(np.log),
    "box-cox": preprocessing.PowerTransformer("box-cox"),
}


@pytest.mark.parametrize("scaling", PEERS)
def test_scalers_match_scikit_learn_and_can_be_undone(scaling):
    X = np.random.default_rng(0).gamma(2, 3, (100, 3))
    scaler = fit_scaler(X, scaling)
    np.testing.assert_allclose(scaler.apply(X), PEERS[scaling].fit_transform(X), atol=1e-6)
    np.testing.assert_allclose(scaler.undo(scaler.apply(X)), X)


def test_gaps_and_unseen_levels_take_what_the_training_rows_say():
    training, features = np.array([[1, 1], [2, 1], [9, 1], [np.nan, 2]]), [Feature("x"), Feature("c", ("a", "b", "c"))]
    new = np.array([[np.nan, 0], [5, 2]])
    preparation = Preparation(training, features, "one-hot", "none", impute=True)
    assert preparation.names == ["x", "c[b]", "c[c]"]
    np.testing.assert_array_equal(preparation.apply(new), [[2, 0.75, 0.25], [5, 0, 1]])
    np.testing.assert_array_equal(
        Preparation(training, features, "codes", "none", False).apply(new), [[np.nan, np.nan], [5, 2]]
    )
