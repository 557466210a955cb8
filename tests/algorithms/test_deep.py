"""JAX's passes against loops in NumPy, in double precision."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import correlate
from scipy.special import expit, logsumexp

from workbench.algorithms.deep.designs import Convolutional, Recurrent
from workbench.algorithms.deep.estimators import DeepNetwork
from workbench.algorithms.estimator import Examples
from workbench.algorithms.network.model import Status
from workbench.algorithms.optimisers import Optimiser, update

DESIGNS = {
    "convolution": Convolutional(3, (7, 4, 2), (3, 2), 3),
    "gru": Recurrent(2, (5,), "gru", 3, n_tokens=6, embedding=2),
    "lstm": Recurrent(0, (4, 2), "lstm", 3),
    "plain": Recurrent(2, (4, 2), "plain", 3),
}
ONE_STEP = {"solver": "batch", "learning_rate_init": 1.0, "early_stopping": False, "max_iter": 1}


def examples_for(design, n=40):
    random = np.random.default_rng(0)
    X = random.integers(0, 6, (n, 5)) if design.takes_tokens else random.normal(3, 2, (n, *design.shape))
    if isinstance(design, Recurrent) and not design.takes_tokens:
        X[::3, 2:], X[1, 0, 0] = np.nan, np.nan
    y = np.arange(n) % design.n_classes if design.n_classes else random.normal(10, 4, n)
    return Examples(X.reshape(n, -1).astype(float), y, random.uniform(0.5, 2, n), design.n_classes)


def convolved(w, x):
    for layer in 1, 2:
        padded, filters = np.pad(x, ((1, 1), (1, 1), (0, 0))), np.moveaxis(w[f"filters {layer}"], -1, 0)
        x = np.dstack([correlate(padded, one, "valid", "direct") for one in filters]) + w[f"bias {layer}"]
        x = np.maximum(x, 0)
        if len(x) > 4:
            x = np.array([x[row : row + 2].max(axis=0) for row in range(0, len(x), 2)])
    return x.ravel()


def unrolled(cell, w, steps):
    h = c = np.zeros(3)
    for x in steps:
        a, b = (x @ w["input"] + w["bias"]).reshape(-1, 3), (h @ w["recurrent"]).reshape(-1, 3)
        gates = expit(a + b)
        if cell == "gru":
            h = gates[0] * h + (1 - gates[0]) * np.tanh(a[2] + gates[1] * b[2])
        elif cell == "lstm":
            c = gates[0] * c + gates[1] * np.tanh(a[3] + b[3])
            h = gates[2] * np.tanh(c)
        else:
            h = np.tanh(a[0] + b[0])
    return h


def outputs_by_hand(design, theta, X):
    w, X = design.named(theta), X.reshape(-1, *design.shape)
    if design.takes_tokens:
        found = [unrolled(design.cell, w, w["embedding"][row[row > 0].astype(int)]) for row in X]
    else:
        channels = X.reshape(-1, X.shape[-1])
        X = (X - np.nanmean(channels, axis=0)) / np.nanstd(channels, axis=0)
        if isinstance(design, Convolutional):
            found = [convolved(w, x) for x in X]
        else:
            found = [unrolled(design.cell, w, np.nan_to_num(x[~np.isnan(x).all(axis=1)])) for x in X]
    return np.array(found) @ w["output"] + w["output bias"]


def loss_by_hand(design, theta, examples):
    outputs, (_, y, weights, n_classes, _) = outputs_by_hand(design, theta, examples.X), examples
    if not n_classes:
        centred = y - np.average(y, weights=weights)
        losses = (outputs[:, 0] - centred / np.average(centred**2, weights=weights) ** 0.5) ** 2 / 2
    else:
        outputs = outputs if n_classes > 2 else np.column_stack([0 * y, outputs])
        losses = logsumexp(outputs, axis=1) - outputs[np.arange(len(y)), y]
    return np.average(losses, weights=weights)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_outputs_and_gradients_match_numpy_and_finite_differences(design):
    examples, random = examples_for(design), np.random.default_rng(1)
    first, moved = distinct(DeepNetwork(design=design, alpha=2, **ONE_STEP).steps(examples))
    theta = first.theta.astype(float)
    np.testing.assert_allclose(
        first.plan.values(first.theta, examples.X).T, outputs_by_hand(design, theta, examples.X), atol=1e-5
    )

    def penalised(at):
        squares = sum((part**2).sum() for part in design.named(at).values() if part.ndim > 1)
        return loss_by_hand(design, at, examples) + squares / len(examples.y)

    assert moved.loss == pytest.approx(loss_by_hand(design, theta, examples), rel=1e-5)
    for direction in random.normal(size=(4, len(theta))):
        slope = (penalised(theta + 1e-7 * direction) - penalised(theta - 1e-7 * direction)) / 2e-7
        assert (theta - moved.theta) @ direction == pytest.approx(slope, abs=1e-4)


def distinct(snapshots):
    return list({id(one): one for one in snapshots}.values())


@pytest.mark.parametrize("solver", ["momentum", "rmsprop", "adam", "nadam", "adadelta"])
def test_it_moves_by_the_shared_optimisers(solver):
    design = DESIGNS["plain"]
    plain = DeepNetwork(design=design, **ONE_STEP)
    first, moved = distinct(plain.steps(examples := examples_for(design)))
    found = replace(plain, solver=solver, learning_rate_init=0.1, batch_size=40).drain(examples)
    expected, _ = update(Optimiser.named(solver, rate=0.1), first.theta, first.theta - moved.theta, (0, 0), 1)
    np.testing.assert_allclose(found.theta, expected, atol=1e-4)


def test_divergence_goes_back_to_finite_weights():
    design = DESIGNS["lstm"]
    last = DeepNetwork(design=design, **ONE_STEP | {"learning_rate_init": 1e9, "max_iter": 9}).drain(
        examples_for(design)
    )
    assert last.status is Status.DIVERGED and last.epoch < last.iterations
    assert isinstance(last.theta, np.ndarray) and np.isfinite(last.theta).all()
