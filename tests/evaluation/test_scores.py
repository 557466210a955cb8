import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.calibration import calibration_curve

from workbench.evaluation import curves, scores


@given(st.integers(0, 10**6), st.integers(2, 5))
def test_classification_scores_match_scikit_learn(seed, n_classes):
    random = np.random.default_rng(seed)
    actual, counts = np.arange(50) % n_classes, random.integers(1, 4, (50, n_classes))  # small counts make ties
    chances = counts / counts.sum(axis=1, keepdims=True)
    predicted, is_binary = chances.argmax(axis=1), n_classes == 2
    averaged = metrics.precision_recall_fscore_support(
        actual, predicted, average="binary" if is_binary else "macro", zero_division=0
    )
    expected = [
        metrics.accuracy_score(actual, predicted),
        metrics.balanced_accuracy_score(actual, predicted),
        *averaged[:3],
        metrics.roc_auc_score(actual, chances[:, 1] if is_binary else chances, multi_class="ovr"),
        metrics.log_loss(actual, chances),
    ]
    assert list(scores.classification_scores(actual, predicted, chances, 1).values()) == pytest.approx(expected)


def test_regression_scores_match_scikit_learn():
    pair = np.random.default_rng(0).normal(size=(2, 30))
    peers = metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.mean_squared_error
    assert list(scores.regression_scores(*pair).values()) == pytest.approx([peer(*pair) for peer in peers])


def test_curves_match_scikit_learn():
    random = np.random.default_rng(0)
    chances = random.random(200).round(2)
    swept = curves.sweep(actual := random.random(200) < chances, chances)
    np.testing.assert_allclose(swept[:2], metrics.roc_curve(actual, chances, drop_intermediate=False)[:2])
    np.testing.assert_allclose(swept.precision[1:], metrics.precision_recall_curve(actual, chances)[0][-2::-1])


def test_calibration_matches_scikit_learn_and_joins_thin_bands():
    chances, draws = np.random.default_rng(0).random((2, 1000))
    expected = calibration_curve(draws < chances, chances, n_bins=10)
    np.testing.assert_allclose(curves.calibration(draws < chances, chances), expected[::-1])
    chances = np.repeat([0.1, 0.3, 0.5, 0.7, 0.9], [50, 4, 4, 40, 2])
    found = curves.calibration(chances > 0.4, chances)
    np.testing.assert_allclose(found, [[0.1, 0.4, (0.7 * 40 + 0.9 * 2) / 42], [0, 0.5, 1]])
