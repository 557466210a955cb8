import numpy as np
import pytest
from scipy.special import expit, logsumexp
from sklearn.neural_network import MLPClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from workbench.algorithms import parallel
from workbench.algorithms.dealing import SYNTHETIC
from workbench.algorithms.estimator import Examples
from workbench.algorithms.network import estimators
from workbench.algorithms.network.estimators import Mlp
from workbench.algorithms.network.model import Status
from workbench.algorithms.optimisers import OPTIMISERS, Optimiser, update
from workbench.algorithms.scikit import MlpClassifier, MlpRegressor

BENDS = {"relu": lambda z: np.maximum(z, 0), "tanh": np.tanh, "logistic": expit, "identity": lambda z: z}
QUICK = {"hidden_layer_sizes": (16,), "max_iter": 60}


@parametrize_with_checks(
    [MlpClassifier(**QUICK), MlpRegressor(**QUICK)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "Copies of a row fall into different batches."
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def examples_of(n_classes, n=300):
    random = np.random.default_rng(n_classes)
    X = random.normal(size=(n, 3))
    y = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2]
    if n_classes:
        y = y.argsort().argsort() * n_classes // n
    return Examples(X, y, random.uniform(0.5, 2, n), n_classes)


def objective(network, theta, examples, activation, alpha):
    """In float64, from the textbook's formulas."""
    values, layers = examples.X, network._replace(theta=theta).layers
    for layer in layers:
        outputs = values @ layer[:, :-1].T + layer[:, -1]
        values = BENDS[activation](outputs)
    if examples.n_classes:
        logits = outputs if examples.n_classes > 2 else np.column_stack([0 * outputs, outputs])
        losses = logsumexp(logits, axis=1) - logits[np.arange(len(logits)), examples.y]
    else:
        losses = np.square(outputs[:, 0] - (examples.y - network.plan.centre) / network.plan.scale) / 2
    penalty = alpha / 2 * sum(np.square(layer[:, :-1]).sum() for layer in layers) / len(losses)
    return np.average(losses, weights=examples.weights) + penalty


def finite_differences(network, theta, *rest):
    steps = 1e-7 * np.eye(len(theta))
    return np.array([objective(network, theta + h, *rest) - objective(network, theta - h, *rest) for h in steps]) / 2e-7


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize("activation", BENDS)
def test_the_gradient_matches_finite_differences(activation, n_classes):
    examples = examples_of(n_classes)
    first, moved = Mlp((5, 4), activation, "batch", 1.0, alpha=3, early_stopping=False, max_iter=1).steps(examples)
    theta = first.theta.astype(float)
    np.testing.assert_allclose(
        theta - moved.theta, finite_differences(first, theta, examples, activation, 3), atol=5e-6
    )
    assert first.loss == pytest.approx(objective(first, theta, examples, activation, 0), rel=1e-5)
    assert moved.loss == pytest.approx(first.loss, rel=1e-5)


@pytest.mark.parametrize("name", [name for name in OPTIMISERS if name != "stochastic"])
def test_it_moves_by_the_shared_rules(name):
    examples = examples_of(2, 60)
    first, *_, last = Mlp((3,), "tanh", name, 0.02, 0, early_stopping=False, batch_size=60, max_iter=4).steps(examples)
    theta, memory = first.theta.astype(float), (0.0, 0.0)
    for count in range(1, 5):
        gradient = finite_differences(first, theta, examples, "tanh", 0)
        theta, memory = update(Optimiser.named(name, rate=0.02), theta, gradient, memory, count)
    np.testing.assert_allclose(last.theta, theta, atol=1e-5)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_from_the_same_weights_it_ends_where_scikit_learn_does():
    X, y, *_ = examples_of(3)
    settings = {"hidden_layer_sizes": (6,), "alpha": 2, "learning_rate_init": 0.1, "batch_size": 300, "max_iter": 15}
    first, *_, last = Mlp(solver="momentum", early_stopping=False, **settings).steps(Examples(X, y, np.ones(300), 3))
    peer = MLPClassifier(solver="sgd", nesterovs_momentum=False, warm_start=True, n_iter_no_change=99, **settings).fit(
        X, y
    )
    peer.coefs_ = [layer[:, :-1].T.astype(float) for layer in first.layers]
    peer.intercepts_ = [layer[:, -1].astype(float) for layer in first.layers]
    np.testing.assert_allclose(last.predict(X).probabilities, peer.fit(X, y).predict_proba(X), atol=1e-5)


def test_dropout_is_unbiased_and_adds_the_variance_that_it_should():
    examples = Examples(np.ones((40_000, 1)), np.zeros(40_000), np.ones(40_000), 0)
    first, moved = Mlp((7,), "identity", "batch", 1.0, 0, 0.3, early_stopping=False, max_iter=1).steps(examples)
    (hidden, output), after = first.layers, moved.layers[1]
    terms = output[0, :-1] * hidden.sum(axis=1)
    mean = terms.sum() + output[0, -1]
    assert first.predict(examples.X[:1]).values[0] == pytest.approx(mean, abs=1e-5)
    assert output[0, -1] - after[0, -1] == pytest.approx(mean, abs=0.02)
    assert 2 * moved.loss == pytest.approx(mean**2 + np.square(terms).sum() * 0.3 / 0.7, rel=0.03)


def test_early_stopping_restores_the_best_epoch():
    *epochs, kept = Mlp(n_iter_no_change=15, tol=0).steps(examples_of(2)._replace(y=np.arange(300) % 2))
    best = min(epochs, key=lambda network: network.stopping_loss)
    assert (kept.status, kept.epoch, kept.iterations) == (Status.SETTLED, best.epoch, best.epoch + 15)
    assert kept.theta is best.theta and kept.plan.n_set_aside == 30


def test_copies_stay_on_one_side_and_synthetic_rows_train():
    random = np.random.default_rng(0)
    origin = np.concatenate([np.arange(300), random.integers(0, 150, 400), np.full(50, SYNTHETIC)])
    examples = examples_of(2).subset(origin)._replace(origin=origin)
    is_aside = Mlp(validation_fraction=0.2)._set_aside(examples, random)
    assert len(set(origin[is_aside])) == 60 and not set(origin[is_aside]) & {SYNTHETIC, *origin[~is_aside]}


def test_the_result_depends_on_neither_threads_nor_how_the_work_is_cut(monkeypatch):
    examples, found = examples_of(3, 6000), []
    for threads, work in (1, 2e8), (4, 1e5):
        monkeypatch.setattr(parallel, "THREADS", threads)
        monkeypatch.setattr(estimators, "WORK_PER_CALL", work)
        found.append(Mlp(max_iter=2, dropout=0.2, batch_size=700).drain(examples).predict(examples.X).probabilities)
    np.testing.assert_array_equal(*found)
