import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import scale

import workbench
from workbench.algorithms.dealing import deal


def sparse_truth(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    X = (random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))) * random.uniform(0.5, 20, columns) + 7
    return pd.DataFrame(X).add_prefix("x").assign(y=scale(X[:, :3]) @ [3, -2, 1] + random.normal(size=rows))


def fit(method, table, **settings):
    return workbench.run(method, table, target="y", validation="none", **settings)


@pytest.mark.parametrize("shape", [(60, 8), (25, 80), (9000, 12)])
@pytest.mark.parametrize("scaling", ["none", "standard"])
@pytest.mark.parametrize(
    ("method", "settings", "peer"),
    [
        ("ridge", {"alpha": 25}, linear_model.Ridge(25)),
        ("lasso", {"alpha": 0.2}, linear_model.Lasso(0.2, tol=1e-13, max_iter=10**6)),
        (
            "elastic-net",
            {"alpha": 0.2, "l1_ratio": 0.4},
            linear_model.ElasticNet(0.2, l1_ratio=0.4, tol=1e-13, max_iter=10**6),
        ),
    ],
)
def test_coefficients_match_scikit_learn_in_the_datas_units(shape, scaling, method, settings, peer):
    table = sparse_truth(*shape)
    X = table.drop(columns="y")
    unit = X.std(ddof=0) if scaling == "standard" else 1
    peer.fit(X / unit, table.y)
    result = fit(method, table, scaling=scaling, **settings)
    np.testing.assert_allclose(result.tables["coefficients"].estimate, [peer.intercept_, *peer.coef_ / unit], atol=1e-5)
    np.testing.assert_allclose(result.predict(table).prediction, peer.predict(X / unit), atol=1e-5)


def test_the_penalty_is_the_one_that_scikit_learn_chooses_on_the_same_folds():
    table = sparse_truth(80, 15)
    result, folds = fit("lasso", table), PredefinedSplit(deal(np.zeros(80), 5, np.random.default_rng(0)))
    path = result.tables["path"]
    peer = linear_model.LassoCV(alphas=path.alpha, cv=folds, tol=1e-10, max_iter=10**5).fit(
        scale(table.drop(columns="y")), table.y
    )
    np.testing.assert_allclose(path.cv_mse, peer.mse_path_.mean(axis=1), rtol=2e-3)
    assert result.values["alpha"] == pytest.approx(peer.alpha_) and path.n_nonzero[0] == 0 < path.n_nonzero[1]
    assert fit("lasso", table, rule="one-se").values["alpha"] > result.values["alpha"]


@pytest.mark.parametrize("method", ["ridge", "lasso", "elastic-net"])
def test_defaults_suit_a_target_in_any_units_and_no_penalty_is_least_squares(method):
    table = sparse_truth(200, 6)
    plain = fit("linear-regression", table)
    for unit in 1e-6, 1e6:
        assert fit(method, table.assign(y=table.y * unit)).values["train_r2"] > plain.values["r2"] - 0.01
    np.testing.assert_allclose(
        fit(method, table, alpha=0).tables["coefficients"].estimate, plain.tables["coefficients"].estimate
    )


def test_the_penalty_is_chosen_without_the_held_out_rows():
    table = sparse_truth(100, 10)
    hand = deal(np.zeros(100), 10, np.random.default_rng(0))
    spoiled = table.assign(y=table.y.mask(np.isin(hand, [1, 5, 8]), 1000))
    first, second = (workbench.run("lasso", data, target="y").values for data in (table, spoiled))
    assert first["alpha"] == second["alpha"] and second["test_rmse"] > 900


def test_with_more_columns_than_rows_the_lasso_finds_the_true_terms():
    coefficients = fit("lasso", sparse_truth(80, 400)).tables["coefficients"].set_index("term")
    assert list(coefficients.standardised.abs().nlargest(3).index) == ["x0", "x1", "x2"]


def test_a_penalty_that_removes_everything_says_where_terms_enter():
    assert "removes every term" in fit("lasso", sparse_truth(50, 4), alpha=100).notes[0]
