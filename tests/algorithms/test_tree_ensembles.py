import pickle
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, log_expit
from sklearn import ensemble
from sklearn.linear_model import LogisticRegression as PeerLogistic
from sklearn.metrics import log_loss, r2_score
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from workbench.algorithms import parallel
from workbench.algorithms.ensembles import boosting, forest, losses
from workbench.algorithms.ensembles.adaboost import boost
from workbench.algorithms.estimator import Examples
from workbench.algorithms.scikit import (
    AdaBoostClassifier,
    AdaBoostRegressor,
    BoostingClassifier,
    BoostingRegressor,
    ForestClassifier,
    ForestRegressor,
    LogisticRegression,
)
from workbench.algorithms.tree import grower
from workbench.algorithms.tree.columns import MOST_BINS, binned, ranked
from workbench.algorithms.tree.estimators import DecisionTree
from workbench.core.cancel import Cancelled, current_cancel

seeds = st.integers(0, 10**6)
KINDS = [
    (ForestClassifier, 2),
    (ForestClassifier, 5),
    (ForestRegressor, 0),
    (AdaBoostClassifier, 3),
    (AdaBoostRegressor, 0),
    (BoostingClassifier, 2),
    (BoostingClassifier, 3),
    (BoostingRegressor, 0),
]


def data(n_classes=0, rows=300, seed=0, gaps=0.0, levels=0):
    """Column 0 is a category, if it has levels."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 5)).astype(np.float32).astype(float)
    if levels:
        X[:, 0] = random.integers(levels, size=rows)
    y = np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2] + X[:, 3] + random.normal(size=rows) / 2
    X[random.random(X.shape) < gaps] = np.nan
    y = y.argsort().argsort() * n_classes // rows if n_classes else y
    return Examples(X, y, random.uniform(0.5, 2, rows), n_classes)


def outputs(prediction):
    return prediction.values if prediction.probabilities is None else prediction.probabilities


def known_differences(estimator):
    if isinstance(estimator, ForestClassifier | ForestRegressor):
        return {"check_sample_weight_equivalence_on_dense_data": "Repeated rows are drawn apart; its forest fails too."}
    return {}


@parametrize_with_checks(
    [
        ForestClassifier(5),
        ForestRegressor(5),
        AdaBoostClassifier(5),
        AdaBoostRegressor(5),
        *(
            kind(n_estimators=5, learning_rate=0.5, min_samples_leaf=1)
            for kind in (BoostingClassifier, BoostingRegressor)
        ),
    ],
    expected_failed_checks=known_differences,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_bins_are_even_and_keep_rare_numbers_beside_a_common_one():
    random = np.random.default_rng(0)
    X = random.normal(size=(20_000, 4))
    X[2000:, 1], X[:, 2], X[:, 3], X[0, 0] = 0, X[:, 2].round(1), np.nan, np.nan
    columns = binned(X, np.zeros(4, bool))
    codes = columns.codes.small
    assert columns.n_bins[[0, 2, 3]].tolist() == [MOST_BINS, len(np.unique(X[:, 2])), 0]
    assert columns.n_bins[1] > 250 and np.ptp(np.bincount(codes[0, 1:])) <= 1 and codes[0, 0] == MOST_BINS
    for feature in range(3):
        x, code = X[1:, feature], codes[feature, 1:]
        assert (columns.lows[feature, code] <= x).all() and (x <= columns.highs[feature, code]).all()


@settings(max_examples=15)
@given(seeds, st.sampled_from([0, 2, 4]), st.sampled_from([6, 300]), st.sampled_from([12, None]))
def test_histograms_grow_the_exact_tree_when_no_numbers_share_a_bin(seed, n_classes, levels, leaves):
    examples = data(n_classes, 3000, seed, gaps=0.05, levels=levels)
    examples = examples._replace(X=examples.X.round(1))
    rules = DecisionTree(max_leaf_nodes=leaves, max_depth=6, min_samples_leaf=20).rules(examples)
    exact, quick = (
        grower.Grower(coded(examples.X, np.arange(5) == 0), examples, rules._replace(depth_first=first))
        .regrown(np.arange(3000), examples.weights)
        .predict(examples.X)
        for coded, first in ((ranked, False), (binned, not leaves))
    )
    np.testing.assert_allclose(outputs(quick), outputs(exact), atol=1e-9)


@pytest.mark.parametrize("n_classes", [0, 2, 5])
def test_a_forest_is_the_mean_of_its_trees_and_judges_each_row_without_it(n_classes):
    X, y, weights, *_ = examples = data(n_classes, 2500, gaps=0.1, levels=7)
    model = forest.RandomForest(7, min_samples_leaf=2, categorical_features=[0]).drain(examples)
    answers = np.array([outputs(tree.predict(X)).reshape(len(X), -1) for tree in model.trees])
    np.testing.assert_allclose(outputs(model.predict(X)).reshape(len(X), -1), answers.mean(axis=0), atol=1e-12)
    counts = np.array([model.trees.grown(index, model.trees.grower())[1] for index in range(7)])
    for tree, drawn, n_leaves in zip(model.trees, counts, model.leaves, strict=True):
        assert tree.n_leaves == n_leaves
        reached = np.bincount(tree.apply(X), drawn * weights, tree.n_nodes)
        np.testing.assert_allclose(reached, tree.nodes["weight"] * ~tree.is_split)
    judged = (counts == 0).any(axis=0)
    votes = (answers * (counts == 0)[..., None]).sum(axis=0)[judged]
    if n_classes:
        winners = votes.round(9).argmax(axis=1)  # ties go to the first class, whatever the last digit
        score = np.average(winners == y[judged], weights=weights[judged])
    else:
        score = r2_score(y[judged], votes[:, 0] / (counts == 0).sum(axis=0)[judged], sample_weight=weights[judged])
    assert model.oob_score == pytest.approx(score)


def test_a_forest_that_draws_nothing_has_the_importances_of_scikit_learns():
    X, y, weights, *_ = data()
    same = {"n_estimators": 2, "bootstrap": False, "max_features": None, "max_depth": 3, "min_samples_leaf": 9}
    model, peer = ForestRegressor(**same).fit(X, y, weights).model_, ensemble.RandomForestRegressor(**same)
    np.testing.assert_allclose(model.importances, peer.fit(X, y, weights).feature_importances_)
    assert np.isnan(model.oob_score)


def test_copies_of_a_drawn_row_are_not_out_of_bag():
    noise = data(2, 200)._replace(y=np.arange(200) % 2, origin=np.arange(200))
    assert ForestClassifier(60).drain(noise.subset(np.tile(np.arange(200), 2))).oob_score < 0.62


@pytest.mark.parametrize(("n_classes", "rate", "depth"), [(2, 1, 1), (2, 0.3, 2), (4, 0.7, 2)])
def test_adaboost_matches_scikit_learn(n_classes, rate, depth):
    X, y, weights, *_ = examples = data(n_classes)
    model = AdaBoostClassifier(12, rate, depth).drain(examples)
    peer = ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), n_estimators=12, learning_rate=rate)
    np.testing.assert_allclose(model.errors, peer.fit(X, y, weights).estimator_errors_)
    np.testing.assert_allclose(model.weights, peer.estimator_weights_ / 2)
    np.testing.assert_array_equal(model.predict(X).values, peer.predict(X))
    assert model.sample_weights(5) @ (model.members[5].predict(X).values != y) == pytest.approx(model.errors[5])


def test_any_model_that_takes_weights_can_be_boosted():
    X, y, weights, *_ = examples = data(2)
    *_, model = boost(examples, LogisticRegression().drain, 2, 0.5)
    peer = ensemble.AdaBoostClassifier(PeerLogistic(C=np.inf, tol=1e-9), n_estimators=2, learning_rate=0.5)
    np.testing.assert_allclose(model.errors, peer.fit(X, y, weights).estimator_errors_)


def test_adaboost_stops_at_a_perfect_member_or_a_useless_one():
    corners = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    for y, reason in ([0, 0, 1, 1], "perfect"), ([0, 1, 1, 0], "chance"):
        model = AdaBoostClassifier().fit(corners, y).model_
        assert (model.stopped, model.n_rounds, model.progress) == (reason, 1, 1)
        assert np.isfinite(model.predict(corners).probabilities).all()


def test_adaboost_predicts_numbers_by_the_weighted_median():
    X = (examples := data()).X
    model = AdaBoostRegressor(15).drain(examples)
    answers = np.array([member.predict(X).values for member in model.members])
    for n, stage in enumerate(model.staged(X), 1):
        median = np.quantile(answers[:n], 0.5, axis=0, weights=model.weights[:n], method="inverted_cdf")
        np.testing.assert_array_equal(stage.values, median)


@pytest.mark.parametrize(("loss", "name"), [("squared", "squared_error"), ("huber", "huber")])
def test_boosting_numbers_matches_scikit_learn(loss, name):
    X, y, weights, *_ = data(rows=301)
    same = {"n_estimators": 15, "max_depth": 3, "min_samples_leaf": 10, "learning_rate": 0.3}
    ours, peer = BoostingRegressor(loss, **same), ensemble.GradientBoostingRegressor(loss=name, **same)
    np.testing.assert_allclose(ours.fit(X, y, weights).predict(X), peer.fit(X, y, weights).predict(X), atol=1e-9)


def test_the_absolute_loss_steps_to_each_leafs_median():
    X, y, *_ = data()
    model = BoostingRegressor("absolute", 2, learning_rate=1).fit(X, y).model_
    leaves, residuals = model.trees[1][0].apply(X), model.residuals(X, y)[:, 0]
    medians = [np.quantile(residuals[leaves == leaf], 0.5, method="lower") for leaf in set(leaves)]
    np.testing.assert_allclose(medians, 0, atol=1e-12)
    assert model.train_losses[-1] == pytest.approx(np.abs(residuals).mean())


@pytest.mark.parametrize(("rows", "gaps", "l2"), [(250, 0, 0), (4000, 0.1, 3)])
def test_boosting_two_classes_matches_scikit_learns_histogram_boosting(rows, gaps, l2):
    X, y, weights, *_ = data(2, rows, gaps=gaps)
    X = X.round(1)
    ours = BoostingClassifier(n_estimators=8, max_leaf_nodes=7, l2=l2).fit(X, y, weights)
    peer = ensemble.HistGradientBoostingClassifier(max_iter=8, max_leaf_nodes=7, l2_regularization=l2)
    np.testing.assert_allclose(ours.predict_proba(X), peer.fit(X, y, weights).predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_loss_of_each_round_is_that_of_its_predictions_even_for_rows_left_out(n_classes):
    X, y, weights, *_ = examples = data(n_classes, 2500, gaps=0.1, levels=7)
    model = BoostingClassifier(n_estimators=6, subsample=0.5, categorical_features=[0]).drain(examples)
    expected = [log_loss(y, stage.probabilities, sample_weight=weights) for stage in model.staged(X)]
    np.testing.assert_allclose(model.train_losses, expected)
    assert (np.diff(expected) < 0).all()
    added = np.column_stack([tree.predict(X).values for tree in model.trees[3]])
    np.testing.assert_allclose(model.scores(X, 4) - model.scores(X, 3), added, atol=1e-12)


def test_the_slopes_of_two_classes_match_scipy():
    scores = np.append(np.random.default_rng(0).normal(size=5000) * 15, [0, 800, -800, 1e300, -1e300] * 2)
    y = np.arange(len(scores)) % 2
    steps, curvatures, each_loss = into = losses.Slopes(*np.empty((3, len(y))))
    losses.TwoClassLog(2).fill(into, y, scores[None], np.full(len(y), 3.0))
    sign, curved = 2 * y - 1, np.maximum(expit(scores) * expit(-scores), losses.LEAST_CURVATURE)
    np.testing.assert_allclose(curvatures, 3 * curved, 1e-13)
    np.testing.assert_allclose(steps, sign * expit(-sign * scores) / curved, 1e-13, 1e-200)
    np.testing.assert_allclose(each_loss, np.minimum(-log_expit(sign * scores), -np.log(1e-16)), 0, 1e-13)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize("rows", [300, 2500])
@pytest.mark.parametrize("estimator", [forest.RandomForest(5), boosting.GradientBoosting("huber", 5, subsample=0.7)])
def test_the_prediction_kept_from_the_fit_is_what_predicting_again_gives(estimator, rows, n_classes):
    examples = data(n_classes, rows, gaps=0.1, levels=7)._replace(origin=np.arange(rows) // 2)
    model = replace(estimator, categorical_features=[0]).drain(examples)
    np.testing.assert_array_equal(model.on_examples.values, model.predict(examples.X).values)
    np.testing.assert_allclose(outputs(model.on_examples), outputs(model.predict(examples.X)), atol=1e-14)


def test_early_stopping_goes_back_to_the_best_round():
    estimator = BoostingRegressor(learning_rate=0.7, min_samples_leaf=2, early_stopping=True, validation_fraction=0.3)
    model = estimator.drain(data())
    assert model.stopped_early and model.n_rounds == np.argmin(model.validation_losses) + 1
    assert len(model.validation_losses) == model.n_rounds + estimator.patience
    root = model.trees[0][0].nodes[0]
    assert root["end"] - root["start"] == 210


@pytest.mark.parametrize(("kind", "n_classes"), KINDS)
def test_snapshots_stay_as_they_were_and_agree_with_staged_prediction(kind, n_classes):
    X = (examples := data(n_classes, 150, gaps=0.1, levels=4)).X
    steps = [
        (step, outputs(step.predict(X))) for step in kind(n_estimators=70, categorical_features=[0]).steps(examples)
    ]
    last = pickle.loads(pickle.dumps(steps[-1][0]))
    for (step, then), stage in zip(steps, last.staged(X), strict=False):
        np.testing.assert_array_equal(outputs(step.predict(X)), then)
        np.testing.assert_allclose(outputs(stage), then, atol=1e-12)
    assert len(last.predict(X[:0]).values) == 0
    assert np.isfinite(outputs(last.predict(np.array([[99, *X[0, 1:]], [-1, *X[0, 1:]]])))).all()


@pytest.mark.parametrize(("kind", "n_classes"), KINDS)
def test_the_model_does_not_depend_on_the_threads_or_on_how_work_is_cut_up(kind, n_classes, monkeypatch):
    examples, answers = data(n_classes, 2500, gaps=0.1, levels=7), []
    for threads, visits in (1, 10**9), (4, 500), (2, 10_000):
        for module in parallel, grower, forest, boosting:
            monkeypatch.setattr(module, "THREADS", threads)
        monkeypatch.setattr(grower, "ROW_VISITS_PER_CALL", visits)
        monkeypatch.setattr(grower, "ROW_VISITS_WORTH_SHARING", visits // 10)
        monkeypatch.setattr(grower, "CELLS_WORTH_HELPERS", visits)
        answers.append(outputs(kind(n_estimators=4, categorical_features=[0]).drain(examples).predict(examples.X)))
    np.testing.assert_array_equal(answers[1:], [answers[0]] * 2)


@pytest.mark.parametrize(("kind", "n_classes"), KINDS)
def test_a_fit_can_be_cancelled(kind, n_classes):
    steps, token = kind().steps(data(n_classes)), current_cancel.set(cancel := Event())
    try:
        next(steps)
        cancel.set()
        with pytest.raises(Cancelled):
            list(steps)
    finally:
        current_cancel.reset(token)
