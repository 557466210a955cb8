"""Held-out accuracy at default settings, against scikit-learn's counterparts on the same folds.

python -m benchmarks.quality FILE TARGET [FILE TARGET ...] [--rows N] [--methods ID ...]
"""

import warnings
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from imblearn.ensemble import EasyEnsembleClassifier
from sklearn import ensemble
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import workbench
from benchmarks.tables import report

FOLDS = 3
MEMBERS = [
    ("linear", LogisticRegression()),
    ("tree", DecisionTreeClassifier(random_state=0)),
    ("neighbours", KNeighborsClassifier()),
]
PEERS = {
    "perceptron": Perceptron(),
    "max-entropy": LogisticRegression(),
    "naive-bayes": GaussianNB(),
    "bayes-decision": LinearDiscriminantAnalysis(),  # the quadratic one refuses one-hot columns
    "knn": KNeighborsClassifier(),
    "neural-network": MLPClassifier(random_state=0),
    "bagging": ensemble.BaggingClassifier(random_state=0),
    "random-forest": ensemble.RandomForestClassifier(random_state=0),
    "easy-ensemble": EasyEnsembleClassifier(random_state=0),
    "adaboost": ensemble.AdaBoostClassifier(random_state=0),
    "gradient-boosting": ensemble.HistGradientBoostingClassifier(random_state=0),
    "voting": ensemble.VotingClassifier(MEMBERS, voting="soft"),
    "stacking": ensemble.StackingClassifier(MEMBERS),
}


def prepared(peer: Any, features: pd.DataFrame) -> Any:
    """Numbers are imputed and standardised. Categories are one-hot, with a gap as one more level."""
    numeric = list(features.select_dtypes("number"))
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numeric),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(columns, clone(peer))


def compare(name: str, table: pd.DataFrame, target: str, method: str) -> None:
    """Level means no worse by more than two standard errors of the paired difference over the rows."""
    y = table[target].to_numpy()
    ours, theirs = y.copy(), y.copy()
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(table, y):
        result = workbench.run(method, table.iloc[train], target=target, task="classification", validation="none")
        ours[test] = result.predict(table.iloc[test])["prediction"]
        X = table[result.settings["features"]]
        theirs[test] = prepared(PEERS[method], X).fit(X.iloc[train], y[train]).predict(X.iloc[test])
    score, gains = accuracy_score, (ours == y).astype(float) - (theirs == y)
    if method == "easy-ensemble":  # it is built to treat the classes alike
        sizes = table[target].value_counts()
        score, gains = balanced_accuracy_score, gains * len(y) / len(sizes) / sizes[y].to_numpy()
    noise = 2 * gains.std() / np.sqrt(len(y))
    detail = f"against {score(y, theirs):.3f} ± {noise:.3f}"
    report(f"{method}, {name}, {len(y):,} rows", f"{score(y, ours):.3f}", "level", bool(gains.mean() >= -noise), detail)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="+", metavar="FILE TARGET")
    parser.add_argument("--rows", type=int, help="use a random sample of at most this many rows")
    parser.add_argument("--methods", nargs="+", choices=PEERS, default=PEERS)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # several peers do not converge at their defaults
    for path, target in zip(arguments.pairs[::2], arguments.pairs[1::2], strict=True):
        table = workbench.load(path).dropna(subset=target)
        table = table.sample(min(arguments.rows or len(table), len(table)), random_state=0)
        for method in arguments.methods:
            compare(Path(path).name, table, target, method)


if __name__ == "__main__":
    main()
