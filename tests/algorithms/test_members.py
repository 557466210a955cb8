from dataclasses import dataclass, field

import numpy as np
import pytest
from sklearn import ensemble, linear_model, tree
from sklearn.datasets import make_classification, make_regression
from sklearn.model_selection import PredefinedSplit
from sklearn.utils.estimator_checks import parametrize_with_checks

from workbench.algorithms.dealing import SYNTHETIC
from workbench.algorithms.ensembles.committee import Folds
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.algorithms.scikit import (
    BaggingClassifier,
    BaggingRegressor,
    EasyEnsembleClassifier,
    LinearRegression,
    LogisticRegression,
    StackingClassifier,
    StackingRegressor,
    TreeClassifier,
    TreeRegressor,
    VotingClassifier,
    VotingRegressor,
)

CLASSIFIERS = [LogisticRegression(penalty="l2"), TreeClassifier(max_depth=2), TreeClassifier(max_depth=1)]
REGRESSORS = [LinearRegression(), TreeRegressor(max_depth=2)]
LOGISTIC = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-10)
PEER_CLASSIFIERS = [
    ("a", LOGISTIC),
    ("b", tree.DecisionTreeClassifier(max_depth=2, random_state=0)),
    ("c", tree.DecisionTreeClassifier(max_depth=1, random_state=0)),
]
PEER_REGRESSORS = [("a", linear_model.LinearRegression()), ("b", tree.DecisionTreeRegressor(max_depth=2))]


def classes(n_classes, **options):
    return make_classification(300, 5, n_informative=3, n_classes=n_classes, random_state=1, **options)


def same_folds(y, n_classes):
    return PredefinedSplit(Folds(Examples(y[:, None], y, np.ones(len(y)), n_classes), 5, 0).hands)


def known_differences(estimator):
    if isinstance(estimator, VotingClassifier | VotingRegressor):
        return {}
    return {"check_sample_weight_equivalence_on_dense_data": "Rows are drawn, or dealt into folds, at random."}


@parametrize_with_checks(
    [
        BaggingClassifier(TreeClassifier(), 3),
        BaggingRegressor(TreeRegressor(), 3),
        EasyEnsembleClassifier(TreeClassifier(), 3),
        VotingClassifier(CLASSIFIERS[:1]),
        VotingRegressor(REGRESSORS[:1]),
        StackingClassifier(CLASSIFIERS[:1], CLASSIFIERS[0], 2),
        StackingRegressor(REGRESSORS, REGRESSORS[0], 2),
    ],
    expected_failed_checks=known_differences,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("weights", [None, [1, 2, 1]])
@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_a_vote_agrees_with_scikit_learn_even_on_ties(voting, weights):
    X, y = classes(3)
    ours = VotingClassifier(CLASSIFIERS, voting, weights).fit(X, y)
    theirs = ensemble.VotingClassifier(PEER_CLASSIFIERS, voting=voting, weights=weights).fit(X, y)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()
    if voting == "soft":
        assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-5)


def test_an_average_agrees_with_scikit_learn():
    X, y = make_regression(200, 4, noise=20, random_state=0)
    theirs = ensemble.VotingRegressor(PEER_REGRESSORS, weights=[3, 1]).fit(X, y)
    assert VotingRegressor(REGRESSORS, weights=[3, 1]).fit(X, y).predict(X) == pytest.approx(theirs.predict(X))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_stack_of_classifiers_agrees_with_scikit_learn_on_the_same_folds(n_classes):
    X, y = classes(n_classes)
    ours = StackingClassifier(CLASSIFIERS, CLASSIFIERS[0]).fit(X, y)
    theirs = ensemble.StackingClassifier(PEER_CLASSIFIERS, LOGISTIC, cv=same_folds(y, n_classes)).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-4)
    if n_classes == 2:
        weights = [ours.model_.influence(place) for place in range(3)]
        assert weights == pytest.approx(theirs.final_estimator_.coef_[0], abs=1e-4)


def test_a_stack_of_regressors_agrees_with_scikit_learn_and_its_weights_are_the_coefficients():
    X, y = make_regression(200, 4, noise=20, random_state=0)
    ours = StackingRegressor(REGRESSORS, LinearRegression()).fit(X, y)
    theirs = ensemble.StackingRegressor(PEER_REGRESSORS, linear_model.LinearRegression(), cv=same_folds(y, 0)).fit(X, y)
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    assert [ours.model_.influence(place) for place in (0, 1)] == pytest.approx(theirs.final_estimator_.coef_)


def test_a_bag_is_the_mean_of_fits_to_its_samples_and_is_scored_on_the_rows_left_out():
    X, y = make_regression(60, 3, noise=20, random_state=0)
    bag = BaggingRegressor(LinearRegression(), 4).fit(X, y)
    counts = np.array([bag.counts(Examples(X, y, np.ones(60), 0), number) for number in range(4)])
    samples = [np.repeat(np.arange(60), times) for times in counts]
    answers = np.array([linear_model.LinearRegression().fit(X[rows], y[rows]).predict(X) for rows in samples])
    assert counts.sum(axis=1).tolist() == [60] * 4 and bag.predict(X) == pytest.approx(answers.mean(axis=0))
    out_of_bag = np.ma.masked_array(answers, counts > 0).mean(axis=0)
    assert bag.model_.losses[-1] == pytest.approx(np.square(out_of_bag - y).mean())


def test_a_member_whose_sample_lacks_classes_still_answers_for_all():
    X, y = np.arange(4.0)[:, None], np.array([0, 1, 2, 3])
    bag = BaggingClassifier(TreeClassifier(), 20, max_samples=0.5).fit(X, y)
    assert {len(member.classes) for member in bag.model_.members} == {1, 2}
    assert bag.predict_proba(X).sum(axis=1) == pytest.approx(1) and bag.predict_proba(X).shape == (4, 4)


@dataclass
class Watched(SteppedEstimator):
    seen: list = field(default_factory=list)

    def steps(self, examples):
        self.seen.append(examples)
        return TreeClassifier().steps(examples)


def test_every_easy_subset_has_the_whole_minority_and_as_many_of_the_rest():
    X, y = classes(2, weights=[0.9])
    EasyEnsembleClassifier(watched := Watched(), 4).fit(X, y)
    assert [np.bincount(subset.y).tolist() for subset in watched.seen] == [[y.sum()] * 2] * 4
    assert len({subset.X[subset.y == 1].sum().round(6) for subset in watched.seen}) == 1
    assert len({subset.X[subset.y == 0].sum() for subset in watched.seen}) == 4


def test_copies_of_a_row_are_never_on_both_sides_of_a_fold_or_a_bag():
    random = np.random.default_rng(0)
    X, y, origin = random.normal(size=(200, 3)), random.integers(2, size=200), np.tile(np.arange(200), 3)
    noise = Examples(X[origin], y[origin], np.ones(600), 2, origin)
    assert StackingClassifier([TreeClassifier()], CLASSIFIERS[0]).drain(noise).losses[0] > 0.4
    assert BaggingClassifier(TreeClassifier(), 30).drain(noise).losses[-1] > 0.4
    assert StackingClassifier([TreeClassifier()], CLASSIFIERS[0]).drain(noise._replace(origin=None)).losses[0] < 0.1


def test_real_rows_stand_in_for_synthetic_ones_before_the_final_model():
    y, origin = np.array([0] * 6 + [1] * 6), np.array([*range(8), *[SYNTHETIC] * 4])
    judged = Folds(Examples(np.zeros((12, 1)), y, np.ones(12), 2, origin), 2, 0).judged
    assert judged.weights.tolist() == [1] * 6 + [3] * 2
