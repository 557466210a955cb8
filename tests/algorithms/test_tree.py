from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from workbench.algorithms.estimator import Examples
from workbench.algorithms.scikit import TreeClassifier, TreeRegressor
from workbench.algorithms.tree import grower

seeds = st.integers(0, 10**6)


def data(seed, rows=400, gaps=0.0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 4)).astype(np.float32).astype(float)
    X[:, 3] = X[:, 3].round()
    y = X[:, 0] * X[:, 1] + X[:, 3] + random.normal(size=rows)
    X[random.random(X.shape) < gaps] = np.nan
    return X, y, random.uniform(0.5, 2, rows)


@given(
    seeds,
    st.sampled_from(
        [{"max_depth": 4}, {"max_leaf_nodes": 9}, {"min_impurity_decrease": 0.02}, {"min_samples_split": 60}]
    ),
)
def test_regression_matches_scikit_learn(seed, limits):
    X, y, weights = data(seed)
    ours, peer = (
        kind(min_samples_leaf=5, **limits).fit(X, y, weights) for kind in (TreeRegressor, DecisionTreeRegressor)
    )
    np.testing.assert_allclose(ours.predict(X), peer.predict(X))


@pytest.mark.parametrize(("algorithm", "criterion"), [("cart", "gini"), ("id3", "entropy")])
@pytest.mark.parametrize(("rows", "gaps"), [(400, 0), (400, 0.15), (6000, 0.05)])
def test_classification_matches_scikit_learn(algorithm, criterion, rows, gaps):
    X, y, weights = data(1, rows, gaps)
    y, limits = np.digitize(y, [-1, 1]), {"max_depth": 4, "min_samples_leaf": 8}
    ours, peer = TreeClassifier(algorithm, **limits), DecisionTreeClassifier(criterion=criterion, **limits)
    np.testing.assert_allclose(
        ours.fit(X, y, weights).predict_proba(X), peer.fit(X, y, weights).predict_proba(X), atol=1e-12
    )


@given(seeds, st.integers(2, 4), st.integers(2, 7))
def test_the_best_subset_of_categories_matches_brute_force(seed, n_classes, n_levels):
    random = np.random.default_rng(seed)
    x, y = random.integers(n_levels, size=80), random.integers(n_classes, size=80)

    def gini_after(left):
        return sum(len(part) - (np.bincount(part) ** 2).sum() / len(part) for part in (y[left], y[~left]) if len(part))

    best = min(gini_after(np.array(sides)[x]) for sides in product([False, True], repeat=n_levels))
    tree = TreeClassifier(max_depth=1, categorical_features=[0]).fit(x[:, None], y).model_
    assert gini_after(tree.apply(x[:, None]) == 1) == pytest.approx(best)


@given(seeds, st.sampled_from(["cart", "id3", "c4.5"]), st.sampled_from([None, 2]))
def test_prediction_sends_training_rows_where_growth_put_them(seed, algorithm, max_features):
    X, y, _ = data(seed, 300, gaps=0.1)
    X[:, 2] = np.abs(X[:, 2] * 6).round()
    estimator = TreeClassifier(algorithm, categorical_features=[2], max_features=max_features)
    tree = estimator.fit(X, np.digitize(y, [-1, 1])).model_
    sizes = (tree.nodes["end"] - tree.nodes["start"])[: tree.n_nodes]
    np.testing.assert_array_equal(np.bincount(tree.apply(X), minlength=tree.n_nodes), np.where(tree.is_split, 0, sizes))


def test_each_step_is_the_best_tree_of_its_size_however_the_work_is_cut_up(monkeypatch):
    monkeypatch.setattr(grower, "ROW_VISITS_PER_CALL", 1)
    X, y, weights = data(2)
    steps = list(TreeRegressor().steps(Examples(X, y, weights, 0)))
    assert [tree.n_leaves for tree in steps] == list(range(1, 401))
    for leaves in 2, 7, 30:
        peer = DecisionTreeRegressor(max_leaf_nodes=leaves).fit(X, y, weights)
        np.testing.assert_allclose(steps[leaves - 1].predict(X).values, peer.predict(X))


def test_neighbouring_floats_can_be_separated():
    X = np.array([[1.0], [np.nextafter(1, 2)]])
    assert list(TreeClassifier().fit(X, [0, 1]).predict(X)) == [0, 1]
