from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification, make_friedman1
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC, SVR

from workbench.algorithms.estimator import Examples
from workbench.algorithms.scikit import SvmClassifier, SvmRegressor
from workbench.algorithms.svm import similarity
from workbench.algorithms.svm.similarity import Similarity

KERNELS = [{"kernel": "rbf"}, {"kernel": "linear"}, {"kernel": "poly", "degree": 2, "coef0": 1}]


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize(("rows", "n_classes"), [(200, 2), (300, 4), (2600, 2)])  # the last: working sets, or Newton
def test_classification_matches_libsvm(kernel, rows, n_classes):
    X, y = make_classification(rows + 300, 6, n_informative=4, n_classes=n_classes, random_state=0)
    ours, peer = (kind(C=2, **kernel).fit(X[:rows], y[:rows]) for kind in (SvmClassifier, SVC))
    assert len(ours.model_.support) == pytest.approx(len(peer.support_), rel=0.02)
    assert (ours.predict(X[rows:]) == peer.predict(X[rows:])).mean() >= 0.98
    if n_classes == 2:
        np.testing.assert_allclose(
            ours.model_.predict(X).margins, np.abs(peer.decision_function(X)), atol=0.02, rtol=0.002
        )


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize("rows", [150, 2100])
def test_regression_matches_libsvm(kernel, rows):
    X, y = make_friedman1(rows, 5, noise=1, random_state=0)
    ours, peer = (kind(C=1, epsilon=0.2, **kernel).fit(X, y / 5) for kind in (SvmRegressor, SVR))
    np.testing.assert_allclose(ours.predict(X), peer.predict(X), atol=0.01)


def test_the_textbooks_three_points():
    (duel,) = SvmClassifier("linear", C=1000).fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1]).model_.duels
    assert list(duel.support) == [0, 2] and list(duel.beta) == pytest.approx([0.25, -0.25])


@pytest.mark.parametrize("rows", [150, 2500])
def test_every_step_is_feasible_and_raises_the_dual(rows):
    X, y = make_classification(rows, 5, random_state=1)
    duels = [machine.duels[0] for machine in SvmClassifier(C=3).steps(Examples(X, y, np.ones(rows), 2))]
    assert all(abs(duel.beta.sum()) < 1e-9 and np.abs(duel.beta).max() <= 3 for duel in duels)
    assert all(later.dual >= earlier.dual * (1 - 1e-7) for earlier, later in pairwise(duels))


def test_probabilities_are_calibrated_even_when_the_model_overfits():
    X, y = make_classification(6000, 10, n_informative=5, flip_y=0.3, random_state=0)
    estimator = SvmClassifier(C=50).fit(X[:600], y[:600])
    accuracy, confidence = estimator.score(X[600:], y[600:]), estimator.predict_proba(X[600:]).max(axis=1).mean()
    assert estimator.score(X[:600], y[:600]) > accuracy + 0.15 and confidence == pytest.approx(accuracy, abs=0.06)


def words(rows, columns):
    """Counts that are mostly zero, with an empty row and a column that has no zeros."""
    random = np.random.default_rng(0)
    X = random.poisson(0.015, (rows, columns)) * random.random(columns)
    X[:, 5], X[3] = random.normal(size=rows), 0
    return X


@pytest.mark.parametrize("kind", ["rbf", "poly"])
def test_skipping_zeros_changes_no_digit_of_a_kernel_value(kind, monkeypatch):
    """SMO would take another path, and a saved run would not refit to its numbers."""
    X, every = words(300, 203), np.arange(300)
    function = Similarity(kind, 0.3, 2, 1, X.mean(axis=0) * (kind == "rbf"))
    skipping = function.points(X)
    monkeypatch.setattr(similarity, "MOST_SPARSE_SHARE", 0)
    plain = function.points(X)
    expected = rbf_kernel(X, gamma=0.3) if kind == "rbf" else polynomial_kernel(X, degree=2, gamma=0.3)
    assert len(skipping.tiles.lanes) and not len(plain.tiles.lanes)
    np.testing.assert_array_equal(skipping.gram(every), plain.gram(every))
    np.testing.assert_allclose(skipping.sums(skipping.rows, np.eye(300)), expected, rtol=1e-5, atol=1e-6)


def test_a_linear_machine_on_many_rows_of_words_matches_libsvm():
    X = words(2100, 120)
    y = X @ np.arange(120) % 3 > 1.5
    ours, peer = (kind(kernel="linear").fit(X, y) for kind in (SvmClassifier, SVC))
    np.testing.assert_allclose(ours.model_.predict(X).margins, np.abs(peer.decision_function(X)), atol=0.02)


@given(st.integers(1, 300), st.integers(1, 9), st.floats(0.01, 30), st.integers(1, 5))
def test_kernel_values_match_scikit_learn(rows, columns, gamma, degree):
    X, every = np.random.default_rng(rows).normal(size=(rows, columns)), np.arange(rows)
    np.testing.assert_allclose(
        Similarity("rbf", gamma, 1, 0, X[0] + 1e6).points(X + 1e6).gram(every), rbf_kernel(X, gamma=gamma), atol=1e-5
    )
    expected = polynomial_kernel(X, degree=degree, gamma=gamma, coef0=1)
    np.testing.assert_allclose(
        Similarity("poly", gamma, degree, 1, 0 * X[0]).points(X).gram(every), expected, atol=1e-5 * expected.max()
    )


@pytest.mark.parametrize("shares", [[0.8, 0.2], [0.6, 0.1, 0.1, 0.1, 0.1]])
def test_the_predicted_class_is_always_the_likeliest(shares):
    X, y = make_classification(
        900, 6, n_informative=4, n_classes=len(shares), weights=shares, flip_y=0.2, random_state=0
    )
    probabilities = (estimator := SvmClassifier().fit(X[:300], y[:300])).predict_proba(X)
    assert (probabilities.argmax(axis=1) == estimator.predict(X)).all()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
