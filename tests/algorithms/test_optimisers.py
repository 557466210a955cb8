"""Each rule against its publication, written out here on its own, from Python and inside the kernel."""

import numpy as np
import pytest

from workbench.algorithms.descent.passes import Rows, descend
from workbench.algorithms.estimator import Examples
from workbench.algorithms.optimisers import OPTIMISERS, Optimiser, rows_per_update, update
from workbench.algorithms.scikit import DescentRegressor

RATE = 0.05


def cauchy(theta, gradient):
    while True:
        yield (theta := theta - RATE * gradient(theta))


def polyak(theta, gradient, beta=0.9):
    """The heavy ball, in its two-step form."""
    before = theta
    while True:
        before, theta = theta, theta - RATE * gradient(theta) + beta * (theta - before)
        yield theta


def tieleman_hinton(theta, gradient):
    mean_square = 0
    while True:
        g = gradient(theta)
        mean_square = 0.9 * mean_square + 0.1 * g**2
        yield (theta := theta - RATE * g / (np.sqrt(mean_square) + 1e-8))


def kingma_ba(theta, gradient, beta1=0.9, beta2=0.999):
    m = v = t = 0
    while True:
        t, g = t + 1, gradient(theta)
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        m_hat, v_hat = m / (1 - beta1**t), v / (1 - beta2**t)
        yield (theta := theta - RATE * m_hat / (np.sqrt(v_hat) + 1e-8))


def dozat(theta, gradient, mu=0.9, nu=0.999):
    m = n = 0
    mus = []
    while True:
        mus.append(mu)
        g = gradient(theta)
        m, n = mu * m + (1 - mu) * g, nu * n + (1 - nu) * g**2
        m_bar = (1 - mu) * g / (1 - np.prod(mus)) + mu * m / (1 - np.prod([*mus, mu]))
        yield (theta := theta - RATE * m_bar / (np.sqrt(n / (1 - nu ** len(mus))) + 1e-8))


def zeiler(theta, gradient, rho=0.95, epsilon=1e-6):
    mean_g2 = mean_dx2 = 0
    while True:
        g = gradient(theta)
        mean_g2 = rho * mean_g2 + (1 - rho) * g**2
        dx = -np.sqrt(mean_dx2 + epsilon) / np.sqrt(mean_g2 + epsilon) * g
        mean_dx2 = rho * mean_dx2 + (1 - rho) * dx**2
        yield (theta := theta + dx)


PUBLISHED = dict(zip(OPTIMISERS, [cauchy] * 3 + [polyak, tieleman_hinton, kingma_ba, dozat, zeiler], strict=True))
RANDOM = np.random.default_rng(0)
Z = np.column_stack([np.ones(50), RANDOM.normal(0.5, 1, (50, 3))])
Y = Z @ [0, 1, -2, 0.5] + RANDOM.normal(size=50)
Y = (Y - Y.mean()) / Y.std()


def rate_of(name):
    return 1 if name == "adadelta" else RATE


@pytest.mark.parametrize("name", OPTIMISERS)
def test_on_arrays_it_follows_the_published_rule(name):
    def gradient(theta):
        return theta**3 - np.cos(theta) * [1, 10, 0.01]

    theta, memory = np.array([1.0, -0.5, 2]), (0, 0)
    for count, expected in zip(range(1, 41), PUBLISHED[name](theta, gradient), strict=False):
        theta, memory = update(Optimiser.named(name, rate=rate_of(name)), theta, gradient(theta), memory, count)
        np.testing.assert_allclose(theta, expected, rtol=1e-10)


@pytest.mark.parametrize("name", OPTIMISERS)
def test_compiled_it_follows_the_published_rule_through_shuffled_epochs(name):
    size = rows_per_update(name, 50, 10)
    assert size == {"batch": 50, "stochastic": 1}.get(name, 10)
    optimiser, order, state = Optimiser.named(name, rate=rate_of(name)), np.arange(50), np.zeros((4, 1, 4))
    batches, orders = [], set()
    published = PUBLISHED[name](
        np.zeros(4), lambda theta: (Z[batches[-1]] @ theta - Y[batches[-1]]) @ Z[batches[-1]] / size
    )
    for done in range(3 * 50 // size):
        descend(Rows(Z, Y, np.ones(50), 0), order, size, 7, optimiser, done, done + 1, state, np.empty(1))
        batches.append(order[done * size % 50 :][:size].copy())
        orders.add(tuple(order))
        np.testing.assert_allclose(state[0, 0], next(published), rtol=1e-8, atol=1e-12)
    assert (np.bincount(np.concatenate(batches)) == 3).all()
    assert len(orders) == (1 if name == "batch" else 3)


@pytest.mark.parametrize("name", ["batch", "momentum", "rmsprop", "adam", "nadam", "adadelta"])
def test_a_fit_on_all_the_rows_follows_the_published_rule(name):
    estimator = DescentRegressor(name, rate_of(name), "constant", tol=0, max_iter=20)
    path = estimator.drain(Examples(Z[:, 1:], Y, np.ones(50), 0)).racers[0].path[1:]
    assert len(path) == 20
    for standing, expected in zip(
        path, PUBLISHED[name](np.zeros(4), lambda theta: (Z @ theta - Y) @ Z / 50), strict=False
    ):
        # The intercept's first gradient is a rounding error, which the adaptive rules magnify.
        np.testing.assert_allclose(standing.point.theta[0], expected, atol=1e-6)
