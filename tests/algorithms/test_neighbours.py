from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

from workbench.algorithms import parallel
from workbench.algorithms.neighbours import search
from workbench.algorithms.neighbours.kd_tree import Action, KdTree
from workbench.algorithms.neighbours.search import Index
from workbench.algorithms.scikit import NeighboursClassifier, NeighboursRegressor

POWERS = st.sampled_from([1.0, 1.5, 2.0, 3.0, np.inf])


@parametrize_with_checks(
    [NeighboursClassifier(), NeighboursRegressor()],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "A weight scales a vote, where copies would fill the k places."
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"])
@pytest.mark.parametrize("width", [2, 12])
def test_it_predicts_as_scikit_learn_does(metric, weights, width):
    random = np.random.default_rng(width)
    X, new, y = random.normal(size=(1300, width)), random.normal(size=(150, width)), random.integers(0, 3, 1300)
    settings = {"n_neighbors": 6, "metric": metric, "weights": weights, "p": 3}
    ours, theirs = NeighboursClassifier(**settings).fit(X, y), KNeighborsClassifier(**settings).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=1e-6)
    np.testing.assert_array_equal(ours.predict(new), theirs.predict(new))
    ours, theirs = NeighboursRegressor(**settings).fit(X, X[:, 0]), KNeighborsRegressor(**settings).fit(X, X[:, 0])
    np.testing.assert_allclose(ours.predict(new), theirs.predict(new), atol=1e-6)


@pytest.mark.parametrize("p", [1.0, 2.0, np.inf])
@pytest.mark.parametrize("has_trees", [False, True])
@pytest.mark.parametrize("values", [2, 5, 30])
def test_the_lower_row_wins_every_tie(p, has_trees, values, monkeypatch):
    monkeypatch.setattr(search, "suits_a_tree", lambda *_: has_trees)
    monkeypatch.setattr(search, "ROWS_PER_TREE", 700)
    points, queries = np.split(np.random.default_rng(values).integers(0, values, (2200, 3)).astype(float), [2000])
    expected = np.argsort(cdist(queries, points, "minkowski", p=p), axis=1, kind="stable")[:, :7]
    for threads in 1, 3:
        monkeypatch.setattr(parallel, "THREADS", threads)
        np.testing.assert_array_equal(Index(points, p, 7).nearest(queries).rows, expected)


@given(POWERS, st.sampled_from([1e-30, 1e-6, 1, 1e25]), st.sampled_from([0, 1e7]), st.integers(0, 99))
def test_the_screen_loses_no_neighbour_at_any_scale(p, scale, gulf, seed):
    random = np.random.default_rng(seed)
    points = scale * (random.normal(size=(640, 5)) + gulf * random.integers(0, 2, (640, 1)))
    expected = np.sort(cdist(points[:40], points[40:], "minkowski", p=p), axis=1)[:, :4]
    np.testing.assert_allclose(Index(points[40:], p, 4).nearest(points[:40]).distances, expected, rtol=1e-9)


@pytest.mark.parametrize("p", [2.0, 3.0])
@pytest.mark.parametrize("query_rate", [0.03, 2])
def test_sparse_rows_have_the_same_neighbours_and_ties(p, query_rate):
    random = np.random.default_rng(0)
    points, queries = random.poisson(0.03, (900, 80)).clip(0, 1) - 3.0, random.poisson(query_rate, (150, 80)) - 3.0
    index, distances = Index(points, p, 7), cdist(queries, points, "minkowski", p=p)
    assert index.parts[0].is_sparse
    found = index.nearest(queries)
    np.testing.assert_allclose(found.distances, np.sort(distances)[:, :7])
    if p == 2:  # other powers round, and so do not tie exactly
        np.testing.assert_array_equal(found.rows, distances.argsort(kind="stable")[:, :7])


def test_weights_scale_votes_and_matching_rows_take_all():
    X, y = np.array([[0.0], [1], [2]]), np.array([0, 0, 1])
    weighted = NeighboursClassifier(3).fit(X, y, sample_weight=[1, 1, 6])
    assert weighted.predict_proba([[0]]).tolist() == [[0.25, 0.75]]
    assert NeighboursClassifier(3, "distance").fit(X, y).predict_proba([[2]]).tolist() == [[0, 1]]


def test_a_row_of_zeros_is_at_cosine_distance_one_from_the_others():
    memory = NeighboursRegressor(3, metric="cosine").fit([[0, 0], [2, 0], [-1, 0]], [1, 2, 3]).model_
    assert memory.metric.reported(memory.nearest(np.array([[5.0, 0]])).distances)[0] == pytest.approx([0, 1, 2])


@given(POWERS, st.integers(0, 99))
def test_a_slice_gives_the_same_neighbours(p, seed):
    X = np.random.default_rng(seed).normal(size=(230, 6))
    memory, free = NeighboursRegressor(metric="minkowski", p=p).fit(X[30:], X[30:, 0]).model_, np.array([1, 4])
    queries = np.where(np.isin(range(6), free), X[:30], X[0])
    np.testing.assert_array_equal(memory.on_slice(X[0], free).nearest(queries).rows, memory.nearest(queries).rows)
    assert replace(memory, k=9).nearest(queries).first(5).rows.tolist() == memory.nearest(queries).rows.tolist()


def test_li_hangs_example_3_2():
    points = np.array([[2.0, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]])
    tree = KdTree(points)
    assert [points[cell.rows[0]].tolist() for cell in tree.cells] == [[7, 2], [5, 4], [9, 6], [2, 3], [4, 7], [8, 1]]
    moves = tree.search(np.array([3, 4.5]), 2.0, 1)
    assert [(move.action, move.cell) for move in moves] == [
        (Action.DESCEND, 0),
        (Action.DESCEND, 1),
        (Action.MEASURE, 4),
        (Action.CROSS, 1),
        (Action.MEASURE, 3),
        (Action.PRUNE, 0),
    ]
    assert [move.radius**2 for move in moves[2:]] == pytest.approx([7.25, 4.25, 3.25, 3.25])
    assert points[moves[-1].found.rows[0]].tolist() == [[2, 3]] and moves[-1].n_measured == 4


@given(st.integers(1, 900), st.integers(1, 4), st.integers(1, 9), POWERS, st.integers(0, 3))
def test_the_kd_tree_finds_what_the_fast_search_does(n, width, k, p, digits):
    points = np.random.default_rng(n).normal(size=(n + 1, width)).round(digits)
    index = Index(points[1:], p, k)
    moves = KdTree(points[1:]).search(points[0], p, index.k)
    np.testing.assert_array_equal(moves[-1].found.rows, index.nearest(points[:1]).rows)
    assert [move.radius for move in moves] == sorted((move.radius for move in moves), reverse=True)
