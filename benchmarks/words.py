"""Text as features through `workbench.run`, against scikit-learn's vectoriser and model on the same folds.

Both split the text, fit the model that is shown and every fold's, and predict the training and the held-out rows.
`python -m benchmarks.words SMS_FILE` uses that file in place of the generated messages.
"""

import sys
import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import workbench
from benchmarks.fits import ratio
from benchmarks.tables import timed
from workbench.algorithms.warm_up import warm_up
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.evaluation.splits import Plan
from workbench.methods.analysis import start

WORDS = 1000
VECTORISERS = {"counts": CountVectorizer, "tf-idf": TfidfVectorizer}
PAIRS: dict[str, tuple[dict[str, Any], Any]] = {
    "logistic-regression": ({}, LogisticRegression()),
    "svm": ({}, SVC()),
    "svm linear": ({"kernel": "linear"}, SVC(kernel="linear")),
    "perceptron": ({}, Perceptron()),
    "max-entropy": ({}, LogisticRegression()),
    "decision-tree": ({}, DecisionTreeClassifier()),
    "random-forest": ({}, RandomForestClassifier()),
    "knn": ({}, KNeighborsClassifier()),
    "naive-bayes": ({}, MultinomialNB()),
    "neural-network": ({}, MLPClassifier((64, 64), early_stopping=True)),
}


def messages(rows: int, n_words: int = 30_000) -> pd.DataFrame:
    """Words follow Zipf's law. One message in seven is spam, which takes half of its words from an order of its own."""
    random = np.random.default_rng(0)
    is_spam, lengths = random.random(rows) < 1 / 7, 4 + random.poisson(11, rows)
    ranks = (n_words ** random.random(lengths.sum())).astype(int) - 1
    is_own = is_spam.repeat(lengths) & (random.random(len(ranks)) < 0.5)
    words = np.array([f"w{number}" for number in range(n_words)], object)
    drawn = np.split(words[np.where(is_own, random.permutation(n_words)[ranks], ranks)], lengths.cumsum()[:-1])
    return pd.DataFrame({"label": np.where(is_spam, "spam", "ham"), "text": list(map(" ".join, drawn))})


def peer_accuracy(peer: Any, weighting: str, table: pd.DataFrame, plan: Plan) -> float:
    y, texts = table.iloc[:, 0].factorize()[0], table.iloc[:, 1].to_numpy()

    def accuracy(train: np.ndarray, test: np.ndarray) -> float:
        vectoriser = VECTORISERS[weighting](max_features=WORDS)
        with warnings.catch_warnings(action="ignore"):
            peer.fit(X := vectoriser.fit_transform(texts[train]), y[train])
        if train is plan.train:
            peer.predict(X)
        return peer.score(vectoriser.transform(texts[test]), y[test]) if len(test) else np.nan

    shown = accuracy(plan.train, plan.test)
    return float(np.mean([accuracy(fold.train, fold.test) for fold in plan.folds()] or shown))


def compare(table: pd.DataFrame, name: str, weighting: str) -> None:
    method, (own, peer) = name.split()[0], PAIRS[name]
    settings = own | {"target": table.columns[0], "weighting": weighting, "max_words": WORDS}
    plan = start(Request(method, settings), Table(table)).plan
    ours, result = timed(lambda: workbench.run(method, table.copy(), **settings), 2)
    theirs, accuracy = timed(partial(peer_accuracy, peer, weighting, table, plan), 2)
    quality = f"; accuracy {result.values['test_accuracy']:.4f}, {accuracy:.4f}"
    ratio(f"{name}, {weighting}, {len(table):,} texts", ours, theirs, 2, quality)


def main(path: str | None = None) -> None:
    warm_up()
    table = workbench.load(path) if path else messages(55_000)
    for name in PAIRS:
        for weighting in VECTORISERS:
            compare(table, name, weighting)


if __name__ == "__main__":
    main(*sys.argv[1:])
