"""Columns that are nearly all one value must give the trees that reading every row gives."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from workbench.algorithms.ensembles.adaboost import AdaBoost
from workbench.algorithms.ensembles.boosting import GradientBoosting
from workbench.algorithms.ensembles.forest import RandomForest
from workbench.algorithms.estimator import Examples
from workbench.algorithms.tree import columns
from workbench.algorithms.tree.estimators import DecisionTree

ROWS, WIDTH = 2400, 70
CATEGORIES = {"categorical_features": [1]}


def sparse_data(n_classes, is_weighted=False, gaps=0.005):
    """Column 0 is dense, 1 a category, 2 constant, and 3 has more numbers than bins, around its common one."""
    random = np.random.default_rng(n_classes)
    X = random.poisson(random.uniform(0.002, 0.06, WIDTH), (ROWS, WIDTH)).astype(float)
    X[:, 0], X[:, 1], X[:, 2] = random.normal(size=ROWS).round(1), np.where(X[:, 1], random.integers(0, 5, ROWS), 2), 7
    X[:, 3] = np.where(random.random(ROWS) < 0.12, random.normal(size=ROWS).round(4), 0)
    y = X @ random.normal(size=WIDTH) + X[:, 3] + random.normal(size=ROWS) / 4
    X[random.random(X.shape) < gaps] = np.nan
    y = y.argsort().argsort() * n_classes // ROWS if n_classes else y
    return Examples(X, y, random.uniform(0.5, 2, ROWS) if is_weighted else np.ones(ROWS), n_classes)


@pytest.mark.parametrize("coded", [columns.ranked, columns.binned])
def test_lists_leave_the_codes_as_they_are(coded, monkeypatch):
    X, is_category = sparse_data(2, gaps=0).X, np.arange(WIDTH) == 1
    X[:9, 4], X[:, 5] = np.nan, np.nan
    monkeypatch.setattr(columns, "MOST_SAMPLED_UNCOMMON", 20)
    listed = coded(X, is_category)
    assert np.flatnonzero(listed.lists.common == columns.UNLISTED).tolist() == [0, 5]
    assert listed.lists.rows[slice(*listed.lists.starts[3:5])].tolist() == np.flatnonzero(X[:, 3]).tolist()
    monkeypatch.setattr(columns, "LEAST_ROWS_LISTED", ROWS + 1)
    np.testing.assert_equal(listed[:2], coded(X, is_category)[:2])


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("n_classes", [0, 2, 5])
@pytest.mark.parametrize(
    "trees",
    [
        lambda examples: [DecisionTree(min_samples_leaf=3, **CATEGORIES).drain(examples)],
        lambda examples: [DecisionTree("id3", max_leaf_nodes=40, **CATEGORIES).drain(examples)],
        lambda examples: [DecisionTree("c4.5", max_depth=9, **CATEGORIES).drain(examples)],
        lambda examples: list(RandomForest(1, 2, **CATEGORIES).drain(examples).trees),
        lambda examples: list(RandomForest(1, None, **CATEGORIES).drain(examples).trees),
        lambda examples: AdaBoost(4, **CATEGORIES).drain(examples).members,
        lambda examples: GradientBoosting(n_estimators=2, **CATEGORIES).drain(examples).trees[-1],
    ],
    ids=["cart", "id3", "c4.5", "forest", "bag", "adaboost", "boosting"],
)
def test_lists_leave_the_trees_as_they_are(trees, n_classes, is_weighted, monkeypatch):
    examples = sparse_data(n_classes, is_weighted)
    with_lists = trees(examples)
    monkeypatch.setattr(columns, "LEAST_ROWS_LISTED", ROWS + 1)
    for ours, expected in zip(with_lists, trees(examples), strict=True):
        assert ours.n_nodes == expected.n_nodes > 1
        for field in "feature", "first_child", "weight":
            np.testing.assert_array_equal(ours.nodes[field][: ours.n_nodes], expected.nodes[field][: ours.n_nodes])
        for field in "threshold", "gap_branch":
            np.testing.assert_array_equal(*(t.nodes[field][: t.n_nodes][t.is_split] for t in (ours, expected)))


@pytest.mark.parametrize("n_classes", [2, 5])
def test_a_tree_on_sparse_columns_is_scikit_learns(n_classes):
    X, y, *_ = examples = sparse_data(n_classes, gaps=0)
    limits = {"max_depth": 4, "min_samples_leaf": 20}
    ours, theirs = DecisionTree(**limits).drain(examples), DecisionTreeClassifier(**limits, random_state=0).fit(X, y)
    np.testing.assert_allclose(ours.predict(X).probabilities, theirs.predict_proba(X))
