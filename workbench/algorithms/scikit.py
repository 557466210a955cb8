"""Our models as scikit-learn estimators. They are kept apart because importing it takes a second."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from workbench.algorithms import max_entropy
from workbench.algorithms.bayes import decision, naive
from workbench.algorithms.descent.estimators import Descent
from workbench.algorithms.ensembles import bagging
from workbench.algorithms.ensembles.adaboost import AdaBoost
from workbench.algorithms.ensembles.bagging import Bagging
from workbench.algorithms.ensembles.boosting import GradientBoosting
from workbench.algorithms.ensembles.forest import RandomForest
from workbench.algorithms.ensembles.stacking import Stacking
from workbench.algorithms.ensembles.voting import Voting
from workbench.algorithms.estimator import Examples, Prediction, SteppedEstimator
from workbench.algorithms.linear import least_squares, penalised, stepwise
from workbench.algorithms.logistic import estimator as logistic
from workbench.algorithms.neighbours.estimators import Neighbours
from workbench.algorithms.network.estimators import Mlp
from workbench.algorithms.perceptron import estimator as perceptron
from workbench.algorithms.svm.estimators import SupportVectorMachine
from workbench.algorithms.tree.estimators import DecisionTree
from workbench.core.arrays import Floats


class _Interface(SteppedEstimator, BaseEstimator):
    model_: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.takes_gaps
        return tags

    def _fit(self, X: Floats, y: Floats, sample_weight: Any, n_classes: int) -> Self:
        weights = _check_sample_weight(sample_weight, X, dtype=np.float64, ensure_non_negative=True)
        used = weights > 0
        if not used.any() or (n_classes and len(np.unique(y[used])) < max(n_classes, 2)):
            raise ValueError("Fitting needs more than one class, and a sample weight above zero in each class.")
        self.model_ = self.drain(Examples(X, y, weights, n_classes).subset(used))
        if hasattr(self.model_, "iterations"):
            self.n_iter_ = max(self.model_.iterations, 1)
        return self

    def _validated(self, X: Any, y: Any = "no_validation", **checks: bool) -> Any:
        finite = "allow-nan" if self.takes_gaps else True
        return validate_data(self, X, y, dtype=np.float64, order="C", ensure_all_finite=finite, **checks)

    def _predicted(self, X: Any) -> Prediction:
        check_is_fitted(self)
        return self.model_.predict(self._validated(X, reset=False))


class SteppedClassifier(ClassifierMixin, _Interface):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = self._validated(X, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return self._fit(X, codes, sample_weight, len(self.classes_))

    def predict(self, X: Any) -> Any:
        codes = self._predicted(X).values
        return self.classes_[codes]

    def predict_proba(self, X: Any) -> Any:
        return self._predicted(X).probabilities


class SteppedRegressor(RegressorMixin, _Interface):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = self._validated(X, y, y_numeric=True)
        return self._fit(X, y.astype(np.float64), sample_weight, 0)

    def predict(self, X: Any) -> Floats:
        return self._predicted(X).values


class BayesDecisionClassifier(SteppedClassifier, decision.BayesDecisionClassifier): ...


class NaiveBayesClassifier(SteppedClassifier, naive.NaiveBayesClassifier): ...


class DescentRegressor(SteppedRegressor, Descent): ...


class DescentClassifier(SteppedClassifier, Descent): ...


class AdaBoostClassifier(SteppedClassifier, AdaBoost): ...


class AdaBoostRegressor(SteppedRegressor, AdaBoost): ...


class BaggingClassifier(SteppedClassifier, Bagging): ...


class BaggingRegressor(SteppedRegressor, Bagging): ...


class EasyEnsembleClassifier(SteppedClassifier, bagging.EasyEnsembleClassifier): ...


class BoostingClassifier(SteppedClassifier, GradientBoosting): ...


class BoostingRegressor(SteppedRegressor, GradientBoosting): ...


class ForestClassifier(SteppedClassifier, RandomForest): ...


class ForestRegressor(SteppedRegressor, RandomForest): ...


class StackingClassifier(SteppedClassifier, Stacking): ...


class StackingRegressor(SteppedRegressor, Stacking): ...


class VotingClassifier(SteppedClassifier, Voting): ...


class VotingRegressor(SteppedRegressor, Voting): ...


class LinearRegression(SteppedRegressor, least_squares.LinearRegression): ...


class PenalisedRegression(SteppedRegressor, penalised.PenalisedRegression): ...


class StepwiseRegression(SteppedRegressor, stepwise.StepwiseRegression): ...


class LogisticRegression(SteppedClassifier, logistic.LogisticRegression): ...


class MaxEntropyClassifier(SteppedClassifier, max_entropy.MaxEntropyClassifier): ...


class NeighboursClassifier(SteppedClassifier, Neighbours): ...


class NeighboursRegressor(SteppedRegressor, Neighbours): ...


class MlpClassifier(SteppedClassifier, Mlp): ...


class MlpRegressor(SteppedRegressor, Mlp): ...


class PerceptronClassifier(SteppedClassifier, perceptron.PerceptronClassifier): ...


class SvmClassifier(SteppedClassifier, SupportVectorMachine): ...


class SvmRegressor(SteppedRegressor, SupportVectorMachine): ...


class TreeClassifier(SteppedClassifier, DecisionTree): ...


class TreeRegressor(SteppedRegressor, DecisionTree): ...
