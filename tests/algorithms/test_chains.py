"""The chain kernels against the enumeration of every path."""

from itertools import islice, product

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import logsumexp, softmax

from workbench.algorithms import parallel
from workbench.algorithms.chains import crf, hmm
from workbench.algorithms.chains.chain import Chain
from workbench.algorithms.chains.emissions import Discrete, Gaussian, logarithm


def enumerated(initial, steps, scores):
    paths = np.array(list(product(range(len(initial)), repeat=len(scores))))
    own = scores[np.arange(len(scores)), paths].sum(axis=1)
    return paths, initial[paths[:, 0]] + steps[paths[:, :-1], paths[:, 1:]].sum(axis=1) + own


@pytest.mark.parametrize("forbids", [False, True])
@pytest.mark.parametrize(("n", "size"), [(1, 1), (2, 1), (3, 1), (3, 30), (4, 300), (5, 1), (9, 1)])
def test_every_pass_matches_enumeration(n, size, forbids):
    random = np.random.default_rng(n)
    initial, steps, table = (size * random.normal(size=shape) for shape in (n, (n, n), (3, n)))
    if forbids:
        steps[np.tril_indices(n, -1)] = -np.inf
    rows, opens = random.integers(3, size=8), np.isin(np.arange(8), [0, 4, 5])
    total, best, path, posteriors, pairs = 0, 0, [], [], np.zeros((n, n))
    for own in np.split(rows, [4, 5]):
        paths, scores = enumerated(initial, steps, table[own])
        total, best, chances = total + logsumexp(scores), best + scores.max(), softmax(scores)
        path += paths[scores.argmax()].tolist()
        posteriors += [np.bincount(states, chances, n) for states in paths.T]
        np.add.at(pairs, (paths[:, :-1], paths[:, 1:]), chances[:, None])
    chain = Chain(opens, initial, steps, table, rows)
    found, decoded = chain.expectations(), chain.decode()
    assert (found.log_partition, decoded.score) == pytest.approx((total, best), rel=1e-12)
    assert decoded.path.tolist() == path
    np.testing.assert_allclose(chain.posteriors(), posteriors, atol=1e-10)
    np.testing.assert_allclose(softmax(chain.log_alpha() + chain.log_beta(), axis=1), posteriors, atol=1e-10)
    np.testing.assert_allclose(found.pairs, pairs, atol=1e-10)
    np.testing.assert_allclose(found.firsts, np.array(posteriors)[opens].sum(axis=0), atol=1e-10)
    np.testing.assert_allclose(found.visits, np.eye(3)[rows].T @ posteriors, atol=1e-10)


def test_a_million_symbols_do_not_underflow():
    x, initial = np.random.default_rng(0).integers(3, size=10**6), np.array([0.3, 0.7])
    emission = np.array([[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]])
    model = hmm.Hmm(initial, np.array([initial, initial]), Discrete(emission))  # so positions are independent
    data, joint = hmm.Observed(x, np.arange(len(x)) == 0), initial * emission.T[x]
    assert model.log_likelihood(data) == pytest.approx(np.log(joint.sum(axis=1)).sum(), rel=1e-10)
    assert model.decode(data)[1] == pytest.approx(np.log(joint.max(axis=1)).sum(), rel=1e-9)
    assert np.abs(model.posteriors(data) - joint / joint.sum(axis=1, keepdims=True)).max() < 1e-9


def test_a_state_that_falls_far_behind_can_still_win():
    x, scores = np.repeat([0, 1], [2000, 4000]), np.log([[0.9, 0.1], [0.1, 0.9]])
    chain = Chain(np.arange(6000) == 0, np.log([0.5, 0.5]), logarithm(np.eye(2)), scores, x)
    assert chain.log_partition() == pytest.approx(np.log(0.5) + 2000 * np.log(0.1) + 4000 * np.log(0.9))
    assert chain.posteriors()[0] == pytest.approx([0, 1])


@pytest.mark.parametrize("seed", range(12))
def test_baum_welch_never_lowers_the_likelihood(seed):
    random, n = np.random.default_rng(seed), 2 + seed // 2
    opens = np.append(True, random.random(149) < 0.05)
    if seed % 2:
        x = np.where(random.random(150) < 0.1, np.nan, random.exponential(size=150).round(1))
        emission = Gaussian.drawn(x, n, random)
    else:
        emission = Discrete.drawn(x := random.integers(5, size=150), 4, n, random)
    rounds = list(hmm.baum_welch(hmm.uniform(emission, n), hmm.Observed(x, opens), 60, 0))
    gains = np.diff([one.log_likelihood for one in rounds])
    assert gains.min() > -1e-6 and gains.sum() > 1
    np.testing.assert_allclose(rounds[-1].model.transition.sum(axis=1), 1)


def training(n_labels=3, length=12):
    random = np.random.default_rng(1)
    attributes = (random.integers(3, size=(length, 2)) + np.array([0, 3])).astype(np.int32)
    labels = random.integers(n_labels, size=length)
    return crf.Training(crf.Tokens(attributes, np.arange(length) % 3 == 0), labels, 6, n_labels, 0.5), labels


@pytest.mark.parametrize("n_labels", [3, 17])
def test_the_crf_loss_matches_enumeration_and_its_gradient_finite_differences(n_labels):
    task, labels = training(n_labels)
    model = task.blank._replace(weights=np.random.default_rng(0).normal(size=len(task.observed)))
    expectation, expected = crf.Expectation(task.tokens, task.blank), model.weights @ model.weights / 4
    for attributes, own in zip(task.tokens.attributes.reshape(4, 3, 2), labels.reshape(4, 3), strict=True):
        paths, scores = enumerated(np.zeros(n_labels), model.steps, model.table()[attributes].sum(axis=1))
        expected += logsumexp(scores) - scores[(paths == own).all(axis=1)].item()
    loss, gradient = task.objective(expectation, model.weights)
    assert loss == pytest.approx(expected, rel=1e-12)
    slopes = approx_fprime(model.weights, lambda weights: task.objective(expectation, weights)[0], 1e-7)
    np.testing.assert_allclose(gradient, slopes, atol=1e-5)


def test_both_solvers_fall_to_scipys_minimum():
    task, _ = training()
    expectation = crf.Expectation(task.tokens, task.blank)
    least = minimize(lambda weights: task.objective(expectation, weights), task.blank.weights, jac=True).fun
    for iterates in task.lbfgs(), task.iterative_scaling():
        losses = [loss for _, loss in islice(iterates, 250)]
        assert np.diff(losses).max() < 1e-12 and losses[-1] == pytest.approx(least, rel=1e-6)


def test_batches_and_threads_change_nothing(monkeypatch):
    def losses():
        return [loss for _, loss in islice(training(length=90)[0].lbfgs(), 6)]

    whole, found = losses(), []
    monkeypatch.setattr(crf, "CELLS_PER_BATCH", 40)
    for threads in 1, 3:
        monkeypatch.setattr(parallel, "THREADS", threads)
        found.append(losses())
    assert found[0] == found[1] == pytest.approx(whole)
