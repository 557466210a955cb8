"""Run kernels once, which compiles them into the cache or loads them from there."""

import sys
from collections.abc import Callable

import numpy as np
from scipy import sparse

from workbench.algorithms import kernel_cache, kmeans, raster
from workbench.algorithms.bayes.naive import NaiveBayesClassifier
from workbench.algorithms.chains.crf import Crf, Tokens
from workbench.algorithms.clusters.distances import Distances
from workbench.algorithms.clusters.linkage import agglomerate
from workbench.algorithms.descent.estimators import Descent
from workbench.algorithms.ensembles.adaboost import AdaBoost
from workbench.algorithms.ensembles.boosting import GradientBoosting
from workbench.algorithms.ensembles.forest import RandomForest
from workbench.algorithms.estimator import Examples
from workbench.algorithms.graphs.graph import Graph
from workbench.algorithms.graphs.numbering import Numbering
from workbench.algorithms.graphs.pagerank import power_steps
from workbench.algorithms.linear.penalised import PenalisedRegression
from workbench.algorithms.logistic.estimator import LogisticRegression
from workbench.algorithms.neighbours.estimators import Neighbours
from workbench.algorithms.network.estimators import Mlp
from workbench.algorithms.perceptron.estimator import PerceptronClassifier
from workbench.algorithms.sampling.chains import WALK, Chains
from workbench.algorithms.sampling.envelopes import Steps
from workbench.algorithms.sampling.program import Op, Program
from workbench.algorithms.sampling.survey import Survey
from workbench.algorithms.svm.estimators import SupportVectorMachine
from workbench.algorithms.topics.documents import Documents, ratios
from workbench.algorithms.topics.em import folded_in
from workbench.algorithms.topics.gibbs import gibbs_steps
from workbench.algorithms.tree.estimators import DecisionTree

_X = np.random.default_rng(0).normal(size=(2100, 2))
_MANY = Examples(_X, np.arange(len(_X)) % 2, np.ones(len(_X)), 2)
_FEW = Examples(_X[:20], _MANY.y[:20], np.ones(20), 2)
_NUMBERS = _FEW._replace(y=_X[:20, 0], n_classes=0)


def _chains() -> object:
    model = Crf(1, 2, np.arange(2), np.zeros(6))
    tokens = Tokens(np.zeros((2, 1), np.int32), np.array([True, False]))
    chain = model.chain(tokens, model.table())
    return tokens.holders(1), chain.expectations(), chain.decode(), chain.log_alpha()


def _graphs() -> object:
    nodes = Numbering().numbers(np.arange(2, dtype=np.uint8), np.arange(3))
    return list(power_steps(Graph(2, nodes, nodes), np.full(2, 0.5), 0.85, 0, 1))


def _sampling() -> object:
    flat = Program(np.array([[Op.SUB, 0, 0, 3]]), np.zeros(4), (1, 3, 3), 1, np.ones(1))
    found = Survey(flat, [np.arange(2.0)] * 2)
    chains = Chains(found, WALK, np.zeros((2, 1)), 1, np.ones(2), 0, 0)
    return chains.advance(1), Steps(found).draw(1, np.random.default_rng(0))


PARTS: dict[str, Callable[[], object]] = {
    "svm": lambda: (
        SupportVectorMachine().drain(_FEW).predict(_FEW.X),
        next(SupportVectorMachine(kernel="linear").steps(_MANY)),
    ),
    "kmeans": lambda: kmeans.assign(_FEW.X, _FEW.X[:2]),
    "clusters": lambda: [list(agglomerate(Distances(_FEW.X), linkage)) for linkage in ("single", "average")],
    "tree": lambda: (DecisionTree().drain(_FEW).predict(_FEW.X), RandomForest(n_estimators=1).drain(_MANY)),
    "raster": lambda: raster.rasterise(_X[:, 0], _X[:, 1], _MANY.y, np.zeros((2, 3)), (-1, 1, -1, 1), 8, 8),
    "logistic": lambda: LogisticRegression(penalty="l1").drain(_FEW),
    "linear": lambda: PenalisedRegression(alpha=0.1).drain(_NUMBERS),
    "bayes": lambda: NaiveBayesClassifier().drain(_FEW).predict(_FEW.X),
    "perceptron": lambda: PerceptronClassifier(max_iter=1).drain(_FEW),
    "descent": lambda: Descent(max_iter=1).drain(_FEW),
    "network": lambda: Mlp(max_iter=1).drain(_FEW),
    "neighbours": lambda: [Neighbours().drain(some).predict(_FEW.X) for some in (_FEW, _MANY)],  # a scan, then a tree
    "chains": _chains,
    "topics": lambda: (
        list(gibbs_steps(Documents(sparse.csr_array(np.eye(2)), 2), 1, 1, 1, 0)),
        folded_in(sparse.csr_array(np.eye(2)), np.eye(2), 1),
        ratios(sparse.csr_array(np.eye(2)), np.eye(2), np.eye(2)),
    ),
    "graphs": _graphs,
    "sampling": _sampling,
    "ensembles": lambda: (
        RandomForest(n_estimators=1).drain(_MANY),
        GradientBoosting(n_estimators=1).drain(_FEW).predict(_FEW.X),
        AdaBoost(n_estimators=1).drain(_NUMBERS).predict(_FEW.X),
    ),
}
"""By the module or package, within `algorithms`, whose kernels each one calls."""


def warm_up() -> None:
    for part in PARTS.values():
        part()


if __name__ == "__main__":
    if sys.argv[1:]:
        PARTS[sys.argv[1]]()
    else:
        warm_up()
        kernel_cache.stamp().touch()
