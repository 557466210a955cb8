import numpy as np
import pytest
from sklearn import linear_model
from sklearn.datasets import make_classification

from workbench.algorithms import basis
from workbench.algorithms.logistic import newton
from workbench.algorithms.scikit import LogisticRegression


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(("penalty", "l1_ratio"), [("l2", 0), ("l1", 1), ("elastic-net", 0.4)])
def test_penalties_mean_what_they_do_in_scikit_learn(n_classes, penalty, l1_ratio):
    X, y = make_classification(
        200, 6, n_informative=3, n_redundant=0, n_classes=n_classes, scale=[1, 2, 1, 0.5, 1, 3], random_state=0
    )
    peer = linear_model.LogisticRegression(C=0.1, l1_ratio=l1_ratio, solver="saga", tol=1e-10, max_iter=10**5).fit(X, y)
    ours = LogisticRegression(penalty, C=0.1, l1_ratio=l1_ratio).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-4)


def test_conjugate_gradients_reach_the_same_fit_as_the_full_hessian(monkeypatch):
    X, y = make_classification(200, 8, n_informative=4, n_classes=3, random_state=0)
    direct = LogisticRegression("l2").fit(X, y).predict_proba(X)
    monkeypatch.setattr(newton, "LARGEST_HESSIAN", 0)
    np.testing.assert_allclose(LogisticRegression("l2").fit(X, y).predict_proba(X), direct, atol=1e-4)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(("penalty", "largest_hessian"), [("l2", 0), ("l2", 500), ("l1", 500)])
def test_a_sparse_design_gives_the_same_fit_as_a_dense_one(n_classes, penalty, largest_hessian, monkeypatch):
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(2000, 5, 200), np.full(200, 7.0), random.poisson(0.04, (200, 110))])
    y = ((X[:, 0] - 2000) / 5 + X[:, 2:30].sum(axis=1) + random.normal(size=200)).argsort().argsort() * n_classes // 200
    monkeypatch.setattr(newton, "LARGEST_RIDGE_HESSIAN", largest_hessian)
    assert basis.Basis.fitted_sparsely(X)[1].nnz < X.size / 10
    sparse = LogisticRegression(penalty, tol=1e-11).fit(X, y).predict_proba(X)
    monkeypatch.setattr(basis, "MOST_SPARSE_SHARE", 0)
    np.testing.assert_allclose(sparse, LogisticRegression(penalty, tol=1e-11).fit(X, y).predict_proba(X), atol=1e-4)
