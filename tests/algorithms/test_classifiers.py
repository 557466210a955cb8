from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats
from sklearn.datasets import load_iris, load_wine, make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from workbench.algorithms.estimator import Examples
from workbench.algorithms.iterative_scaling import scaling_move
from workbench.algorithms.lbfgs import lbfgs_steps
from workbench.algorithms.perceptron.separability import separability
from workbench.algorithms.scikit import (
    BayesDecisionClassifier,
    MaxEntropyClassifier,
    NaiveBayesClassifier,
    PerceptronClassifier,
)

WINE, IRIS = load_wine(return_X_y=True), load_iris(return_X_y=True)
quick = settings(max_examples=25, deadline=None)


def examples(X, y):
    return Examples(np.asarray(X, float), y, np.ones(len(y)), y.max() + 1)


def noisy(rows=200, n_classes=2, seed=0):
    return make_classification(
        rows, 4, n_informative=3, n_redundant=0, n_classes=n_classes, flip_y=0.2, random_state=seed
    )


def some_weights(y):
    return np.random.default_rng(0).integers(1, 4, len(y)).astype(float)


def known_differences(estimator):
    reasons = {
        PerceptronClassifier: "A weight scales one update, and a copy may cause none; scikit-learn's fails it too.",
        MaxEntropyClassifier: "The solver stops at a tolerance.",
    }
    reason = reasons.get(type(estimator))
    return {"check_sample_weight_equivalence_on_dense_data": reason} if reason else {}


@parametrize_with_checks(
    [PerceptronClassifier(), MaxEntropyClassifier(), NaiveBayesClassifier(), BayesDecisionClassifier()],
    expected_failed_checks=known_differences,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


class TestPerceptron:
    def test_it_makes_scikit_learns_weighted_updates(self, monkeypatch):
        class Unshuffled:
            def shuffle(self, order):
                pass

        X, y = noisy()
        peer = Perceptron(shuffle=False, max_iter=3, tol=None, eta0=0.5).fit(
            X, y, sample_weight=(weights := some_weights(y))
        )
        monkeypatch.setattr(np.random, "default_rng", lambda _: Unshuffled())
        ours = PerceptronClassifier(learning_rate=0.5, max_iter=3, average=False).fit(X, y, weights)
        np.testing.assert_allclose(ours.model_.weights[0], [*peer.intercept_, *peer.coef_[0]], atol=1e-9)

    @pytest.mark.parametrize("n_classes", [2, 3])
    @pytest.mark.parametrize("order", ["shuffled", "first-mistake"])
    def test_the_forms_agree(self, n_classes, order):
        primal, dual = (
            PerceptronClassifier(form, order).fit(*noisy(80, n_classes)).model_ for form in ("primal", "dual")
        )
        assert primal.updates == dual.updates == dual.alphas.sum()
        np.testing.assert_allclose(primal.weights, dual.weights, atol=1e-8)

    @quick
    @given(st.integers(0, 1000))
    def test_novikoffs_bound_holds(self, seed):
        X = (random := np.random.default_rng(seed)).normal(size=(80, 3))
        margins = X @ (normal := random.normal(size=3)) / np.linalg.norm(normal)
        X, margins = X[np.abs(margins) > 0.2], margins[np.abs(margins) > 0.2]
        model = PerceptronClassifier().drain(examples(X, (margins > 0).astype(int)))
        assert model.outcome == "separated" and model.error == 0
        assert model.updates <= (1 + np.square(X).sum(axis=1).max()) / np.square(margins).min()

    def test_the_average_is_over_every_visit(self):
        X, y = np.array([[1.0], [2.0], [3.0]]), np.array([1, 0, 1])
        weights, row, seen = np.zeros(2), 0, []
        for _ in range(30):
            signed = (2 * y[row] - 1) * np.append(1, X[row])
            weights, row = (weights + signed, 0) if weights @ signed <= 0 else (weights, row + 1)
            seen.append(weights)
        model = PerceptronClassifier(order="first-mistake", max_iter=10).drain(examples(X, y))
        np.testing.assert_allclose(model.weights[0], np.mean(seen, axis=0))

    @settings(max_examples=60, deadline=None)
    @given(st.integers(0, 10_000), st.integers(2, 3))
    def test_separability_agrees_with_a_linear_programme(self, seed, n_classes):
        X, y = np.random.default_rng(seed).normal(size=(12, 4)), np.arange(12) % n_classes
        unit = np.eye(n_classes)
        rows = [
            np.kron(unit[k] - unit[own], [1, *x])
            for x, own in zip(X, y, strict=True)
            for k in range(n_classes)
            if k != own
        ]
        is_feasible = optimize.linprog(0 * rows[0], rows, -np.ones(len(rows)), bounds=(None, None)).success
        assert separability(examples(X, y), np.zeros(12)) == ("separable" if is_feasible else "inseparable")

    def test_with_many_classes_one_inseparable_pair_settles_it(self):
        X, y = np.random.default_rng(0).normal(size=(2000, 20)), np.arange(2000) % 20
        assert PerceptronClassifier().drain(examples(X, y)).outcome == "inseparable"

    def test_its_probabilities_are_about_as_good_as_logistic_regressions(self):
        X, y = noisy(3000, 3)
        ours, peer = (
            one.fit(X, y).predict_proba(X)[range(3000), y] for one in (PerceptronClassifier(), LogisticRegression())
        )
        assert np.log(ours).mean() > np.log(peer).mean() - 0.01


class TestMaxEntropy:
    @pytest.mark.parametrize("solver", ["lbfgs", "iis"])
    @pytest.mark.parametrize(("n_classes", "C"), [(2, 0.05), (3, 0.05), (3, np.inf)])
    def test_it_is_weighted_logistic_regression(self, solver, n_classes, C):
        X, y = noisy(200, n_classes)
        X, weights = X * [1, 10, 0.1, 1] + [0, -30, 0, 4], some_weights(y)
        ours = MaxEntropyClassifier(solver, "l2" if np.isfinite(C) else "none", C, tol=1e-7).fit(X, y, weights)
        peer = LogisticRegression(C=min(C, 1e10), solver="newton-cg", tol=1e-9).fit(X, y, weights)
        assert ours.model_.converged
        np.testing.assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=2e-5)

    @quick
    @given(st.integers(0, 1000))
    def test_no_scaling_step_raises_the_loss(self, seed):
        X, y = np.random.default_rng(seed).standard_t(2, (30, 3)), np.arange(30) % 3
        losses = [model.loss for model in MaxEntropyClassifier("iis", "none", max_iter=15).steps(examples(X, y))]
        assert (np.diff(losses) < 1e-12).all() and losses[-1] < losses[0]

    def test_with_one_total_the_move_has_a_closed_form(self):
        masses, observed = np.array([[2.0], [5.0], [1.0]]), np.array([3.0, 0.5, 1.0])
        move = scaling_move(masses, np.array([4.0]), observed, np.zeros(3), 0)
        np.testing.assert_allclose(move, np.log(observed / masses[:, 0]) / 4, atol=1e-7)

    def test_its_entropy_is_that_of_its_predictions(self):
        fitted = MaxEntropyClassifier().fit(*IRIS)
        assert fitted.model_.entropy == pytest.approx(stats.entropy(fitted.predict_proba(IRIS[0]), axis=1).mean())

    def test_lbfgs_falls_at_every_step_to_scipys_minimum(self):
        A, tried = np.random.default_rng(0).normal(size=(40, 6)) * np.geomspace(1, 30, 6), []

        def objective(x):
            tried.append(x)
            return special.logsumexp(scores := A @ x + np.arange(40) / 10), special.softmax(scores) @ A

        values = []
        for x, value in islice(lbfgs_steps(objective, np.zeros(6), memory=20), 100):
            assert x is tried[-1]
            values.append(value)
        assert len(values) < 100 and (np.diff(values) < 0).all()
        peer = optimize.minimize(objective, np.zeros(6), jac=True, method="BFGS", tol=1e-10)
        np.testing.assert_allclose(x, peer.x, atol=1e-6)


class TestNaiveBayes:
    def test_gaussian(self):
        (X, y), weights = WINE, some_weights(WINE[1])
        ours, peer = (one.fit(X, y, weights) for one in (NaiveBayesClassifier(alpha=0), GaussianNB(var_smoothing=0)))
        np.testing.assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-10)

    @pytest.mark.parametrize(
        ("ours", "kind"),
        [
            ({"distribution": "multinomial"}, MultinomialNB),
            ({"categorical_features": range(5)}, CategoricalNB),
            ({"distribution": "categorical"}, CategoricalNB),
        ],
    )
    def test_counts_and_levels(self, ours, kind):
        y = np.arange(90) % 4 % 3
        X, weights = np.random.default_rng(0).binomial(3, 0.3 + y[:, None] * np.linspace(0, 0.25, 5)), some_weights(y)
        priors = (np.bincount(y, weights) + 0.5) / (weights.sum() + 1.5)
        pair = NaiveBayesClassifier(alpha=0.5, **ours), kind(alpha=0.5, class_prior=priors)
        np.testing.assert_allclose(*(one.fit(X, y, weights).predict_proba(X) for one in pair))

    @pytest.mark.parametrize("distribution", ["gaussian", "categorical", "multinomial"])
    def test_the_evidence_adds_up_to_the_posterior(self, distribution):
        X, y = np.column_stack([IRIS[0], np.arange(150) % 4]), IRIS[1]
        X[::7, 1] = X[::5, 4] = np.nan
        model = NaiveBayesClassifier(distribution, categorical_features=[4]).fit(X, y).model_
        joint = np.array([model.priors * np.exp(model.evidence(x).sum(axis=1)) for x in X])
        np.testing.assert_allclose(model.predict(X).probabilities, joint / joint.sum(axis=1, keepdims=True), atol=1e-12)

    def test_a_gap_is_skipped_in_fitting_and_in_prediction(self):
        X, y = IRIS[0].copy(), IRIS[1]
        X[::2, 0] = np.nan
        fitted, without = NaiveBayesClassifier().fit(X, y), NaiveBayesClassifier().fit(X[:, 1:], y)
        np.testing.assert_allclose(fitted.model_.parts[0].variances[0, 0], np.nanvar(X[:50, 0]))
        np.testing.assert_allclose(fitted.predict_proba(X[::2]), without.predict_proba(X[::2, 1:]), atol=1e-12)

    def test_a_row_that_every_class_rules_out_goes_to_the_one_that_does_so_least(self):
        fitted = NaiveBayesClassifier(alpha=0, categorical_features=range(3)).fit([[0, 0, 0], [1, 1, 1]], [0, 1])
        np.testing.assert_allclose(fitted.predict_proba([[0, 1, 1], [7, 7, 7]]), [[0, 1], [0.5, 0.5]], atol=1e-12)


class TestBayesDecision:
    @pytest.mark.parametrize(("estimate", "ddof"), [("maximum-likelihood", 0), ("unbiased", 1)])
    @pytest.mark.parametrize("covariance", ["full", "diagonal"])
    def test_posteriors_are_scipys(self, covariance, estimate, ddof):
        (X, y), counts = WINE, some_weights(WINE[1]).astype(int)
        joint = []
        for code in range(3):
            own = X[y == code].repeat(counts[y == code], axis=0)
            spread = np.cov(own.T, ddof=ddof) if covariance == "full" else own.var(axis=0, ddof=ddof)
            joint.append(len(own) * stats.multivariate_normal(own.mean(axis=0), spread).pdf(X))
        ours = BayesDecisionClassifier(covariance, estimate).fit(X, y, counts).predict_proba(X)
        np.testing.assert_allclose(ours.T, joint / np.sum(joint, axis=0), atol=1e-8)

    def test_shared_is_linear_discriminant_analysis(self):
        pair = BayesDecisionClassifier("shared"), LinearDiscriminantAnalysis("lsqr")
        np.testing.assert_allclose(*(one.fit(*WINE).predict_proba(WINE[0]) for one in pair), atol=1e-8)

    @pytest.mark.parametrize("covariance", ["full", "shared", "diagonal"])
    def test_map_is_maximum_likelihood_with_imaginary_rows(self, covariance):
        X, y = scale(IRIS[0]), IRIS[1]
        imaginary = 2 * np.vstack([np.eye(4), -np.eye(4)])  # eight rows of mean 0 and variance 1
        more = np.vstack([X, *[imaginary] * 3]), np.append(y, np.repeat([0, 1, 2], 8))
        pair = BayesDecisionClassifier(covariance, "map", 8).fit(X, y), BayesDecisionClassifier(covariance).fit(*more)
        np.testing.assert_allclose(*(one.predict_proba(X) for one in pair), atol=1e-10)

    def test_weights_that_sum_to_one_are_not_taken_for_one_row(self):
        X, y = IRIS
        pair = (
            BayesDecisionClassifier("full", "unbiased").fit(X, y, weight) for weight in (None, np.full(150, 1 / 150))
        )
        np.testing.assert_allclose(*(one.predict_proba(X) for one in pair), atol=1e-10)

    def test_repeated_and_constant_columns_change_nothing(self):
        X, y = IRIS
        wider = np.column_stack([X, X[:, 0] - 3 * X[:, 2], np.full(150, 0.1)])
        np.testing.assert_allclose(
            *(BayesDecisionClassifier("full").fit(one, y).predict_proba(one) for one in (X, wider))
        )

    @quick
    @given(st.integers(0, 1000))
    def test_minimum_risk_takes_the_least_expected_loss(self, seed):
        (X, y), losses = noisy(100, 3, seed), np.random.default_rng(seed).normal(size=(3, 3))
        fitted = BayesDecisionClassifier(rule="min-risk", losses=losses).fit(X, y)
        np.testing.assert_array_equal(fitted.predict(X), (fitted.predict_proba(X) @ losses).argmin(axis=1))

    @quick
    @given(st.integers(0, 1000), st.integers(2, 3), st.floats(0, 0.9))
    def test_neyman_pearson_keeps_the_cap_and_wastes_none_of_it(self, seed, n_classes, cap):
        X, y = noisy(150, n_classes, seed)
        called = BayesDecisionClassifier(rule="neyman-pearson", capped=1, max_error=cap).fit(X, y).predict(X[y == 1])
        assert cap * len(called) - 1 < (called != 1).sum() <= cap * len(called) + 1e-9

    @settings(max_examples=150, deadline=None)
    @given(
        st.integers(0, 10_000),
        st.sampled_from(["auto", "full", "shared", "diagonal"]),
        st.sampled_from(["unbiased", "map"]),
    )
    def test_any_singular_data_gives_probabilities(self, seed, covariance, estimate):
        n_rows, width = (random := np.random.default_rng(seed)).integers([3, 1], [25, 30])
        X = random.normal(size=(n_rows, width)).round(seed % 3) * 10.0 ** random.integers(-8, 8, width)
        y = np.minimum(np.arange(n_rows), 2) if seed % 2 else np.arange(n_rows) % 3
        probabilities = BayesDecisionClassifier(covariance, estimate).fit(X, y).predict_proba(X)
        np.testing.assert_allclose(probabilities.sum(axis=1), 1)
