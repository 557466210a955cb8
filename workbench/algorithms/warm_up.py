"""Run every kernel once, which compiles it into the cache or loads it from there."""

import numpy as np

from workbench.algorithms import kernel_cache, kmeans, raster
from workbench.algorithms.bayes.naive import NaiveBayesClassifier
from workbench.algorithms.descent.estimators import DescentClassifier
from workbench.algorithms.ensembles.adaboost import AdaBoostRegressor
from workbench.algorithms.ensembles.boosting import BoostingClassifier
from workbench.algorithms.ensembles.forest import ForestClassifier
from workbench.algorithms.estimator import Examples
from workbench.algorithms.linear.penalised import PenalisedRegression
from workbench.algorithms.logistic.estimator import LogisticRegression
from workbench.algorithms.neighbours.estimators import Neighbours
from workbench.algorithms.network.estimators import Mlp
from workbench.algorithms.perceptron.estimator import PerceptronClassifier
from workbench.algorithms.svm.estimators import SvmClassifier
from workbench.algorithms.tree.estimators import TreeClassifier


def warm_up() -> None:
    X = np.random.default_rng(0).normal(size=(2100, 2))
    y = np.arange(len(X)) % 2
    few = Examples(X[:20], y[:20], np.ones(20), 2)
    SvmClassifier().drain(few).predict(few.X)
    kmeans.assign(few.X, few.X[:2])
    TreeClassifier().drain(few).predict(few.X)
    raster.rasterise(X[:, 0], X[:, 1], y, np.zeros((2, 3)), (-1, 1, -1, 1), 8, 8)
    LogisticRegression(penalty="l1").drain(few)
    PenalisedRegression(alpha=0.1).drain(few._replace(y=X[:20, 0], n_classes=0))
    NaiveBayesClassifier().drain(few).predict(few.X)
    PerceptronClassifier(max_iter=1).drain(few)
    DescentClassifier(max_iter=1).drain(few)
    Mlp(max_iter=1).drain(few)
    for some in few, Examples(X, y, np.ones(len(y)), 2):  # a scan, then a tree
        Neighbours().drain(some).predict(few.X)
    ForestClassifier(n_estimators=1).drain(Examples(X, y, np.ones(len(y)), 2))
    BoostingClassifier(n_estimators=1).drain(few)
    AdaBoostRegressor(n_estimators=1).drain(few._replace(y=X[:20, 0], n_classes=0)).predict(few.X)
    next(SvmClassifier(kernel="linear").steps(Examples(X, y, np.ones(len(y)), 2)))


if __name__ == "__main__":
    warm_up()
    kernel_cache.stamp().touch()
