import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from workbench.algorithms import parallel
from workbench.algorithms.descent import bowl as bowls
from workbench.algorithms.descent import estimators
from workbench.algorithms.descent.bowl import Bowl
from workbench.algorithms.descent.racer import Status
from workbench.algorithms.descent.section import Section
from workbench.algorithms.estimator import Examples
from workbench.algorithms.optimisers import OPTIMISERS
from workbench.algorithms.scikit import DescentClassifier, DescentRegressor


def examples(n_classes, rows=200, columns=3, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(0.3, 1, (rows, columns)) + 0.5 * random.normal(size=(rows, 1))
    signal = X[:, 0] - X[:, -1] / 2 + random.logistic(size=rows)
    y = signal.argsort().argsort() * n_classes // rows if n_classes else 40 + 7 * signal
    return Examples(X, y, random.uniform(0.5, 2, rows), n_classes)


def descent(data, *arguments, **settings):
    return (DescentClassifier if data.n_classes else DescentRegressor)(*arguments, **settings).drain(data)


def plain_loss(data, bowl, theta):
    scores = theta[:, 0] + data.X @ theta[:, 1:].T
    if not data.n_classes:
        return np.average((scores[:, 0] - (data.y - bowl.centre) / bowl.scale) ** 2 / 2, weights=data.weights)
    scores = np.column_stack([0 * scores, scores]) if data.n_classes == 2 else scores
    return np.average(-special.log_softmax(scores, axis=1)[range(len(scores)), data.y], weights=data.weights)


@parametrize_with_checks([DescentRegressor(), DescentClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@settings(max_examples=25, deadline=None)
@given(st.sampled_from([0, 2, 4]), st.integers(4, 60), st.integers(1, 8))
def test_the_loss_is_the_plain_formulas_and_the_gradient_is_its_slope(n_classes, rows, columns):
    bowl = Bowl(data := examples(n_classes, rows, columns, rows))
    theta, direction = np.random.default_rng(columns).normal(size=(2, *bowl.shape))
    slope = (plain_loss(data, bowl, theta + 1e-6 * direction) - plain_loss(data, bowl, theta - 1e-6 * direction)) / 2e-6
    assert bowl.at(theta).loss == pytest.approx(plain_loss(data, bowl, theta))
    assert np.vdot(bowl.at(theta).gradient, direction) == pytest.approx(slope, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("name", OPTIMISERS)
def test_every_optimiser_reaches_the_exact_fit_at_its_defaults(name, n_classes):
    race = descent(data := examples(n_classes), name)
    exact = (LogisticRegression(C=1e12, tol=1e-10) if n_classes else LinearRegression()).fit(*data[:3])
    found, expected = race.predict(data.X)[n_classes > 0], (exact.predict_proba if n_classes else exact.predict)(data.X)
    assert race.leader.status is Status.CONVERGED
    assert np.abs(found - expected).mean() < (0.03 if race.racers[0].is_noisy else 1e-4) * expected.std()


@pytest.mark.parametrize(("name", "factor"), [("batch", 2), ("momentum", 3.8)])
def test_the_stable_rate_is_where_divergence_begins(name, factor):
    data = examples(0)
    design = np.column_stack([np.ones(200), data.X])
    curvatures = np.linalg.eigvalsh(design.T * data.weights @ design / data.weights.sum())
    below, above = (descent(data, name, share * factor / curvatures[-1]) for share in (0.99, 1.01))
    assert (below.leader.status, above.leader.status) == (Status.CONVERGED, Status.DIVERGED)
    assert below.racers[0].stable_rate == pytest.approx(factor / curvatures[-1])
    assert below.bowl.condition == pytest.approx(curvatures[-1] / curvatures[0])


def test_features_too_many_to_decompose_reach_the_same_fit(monkeypatch):
    decomposed = descent(data := examples(0))
    monkeypatch.setattr(bowls, "MOST_DECOMPOSED", 2)
    race = descent(data)
    assert race.bowl.condition is None and race.bowl.curvature == pytest.approx(decomposed.bowl.curvature, rel=1e-3)
    np.testing.assert_allclose(race.predict(data.X).values, decomposed.predict(data.X).values, rtol=1e-4)


@pytest.mark.parametrize("name", ["batch", "adam"])
def test_sharing_a_gradient_among_cores_changes_nothing(name, monkeypatch):
    alone = descent(data := examples(3), name, max_iter=30).leader.point.theta
    monkeypatch.setattr(bowls, "blocks", lambda n, cost: parallel.blocks(n, 1, 16))
    shared = []
    for threads in 1, 3:
        monkeypatch.setattr(parallel, "THREADS", threads)
        shared.append(descent(data, name, max_iter=30).leader.point.theta)
    np.testing.assert_array_equal(*shared)
    np.testing.assert_allclose(shared[0], alone, atol=1e-6)


def test_many_rows_of_classes_are_taken_in_batches_but_squared_loss_never_needs_them(monkeypatch):
    monkeypatch.setattr(estimators, "MOST_ROWS_AT_ONCE", 500)
    names = ["batch", "stochastic", "mini-batch", "adam"]
    sizes = [[racer.size for racer in descent(examples(k, 600), names, max_iter=1).racers] for k in (2, 0)]
    assert sizes == [[600, 1, 32, 256], [600, 1, 32, 600]]


def test_the_seed_decides_the_shuffle():
    first, again, other = (descent(examples(0), "stochastic", max_iter=2, random_state=seed) for seed in (1, 1, 2))
    assert first.leader.point.loss == again.leader.point.loss != other.leader.point.loss


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_each_contour_is_a_level_of_the_true_loss(n_classes):
    race = descent(data := examples(n_classes), max_iter=3)
    point, output = race.leader.point, race.bowl.shape[0] - 1
    rings = Section(race.bowl, point, output, [0, 2]).contours(np.array([[-2, -2], [-2, 2], [2, -2], [2, 2]]))
    moved = np.tile(point.theta, (*rings.shape[:2], 1, 1))
    moved[:, :, output, [0, 2]] += rings
    losses = np.array([[plain_loss(data, race.bowl, theta) for theta in ring[::6]] for ring in moved])
    gaps = -np.diff(losses.mean(axis=1))
    assert (np.ptp(losses[1:], axis=1) < 0.15 * gaps).all()
    np.testing.assert_allclose(gaps[:-1] / gaps[1:], 2, rtol=0.12)
