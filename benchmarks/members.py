"""Ensembles of any models through `workbench.run`, against scikit-learn and imbalanced-learn on all cores."""

from imblearn.ensemble import EasyEnsembleClassifier
from sklearn import ensemble
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from benchmarks.fits import model
from benchmarks.tables import classes, numbers

MEMBERS = [
    {"method": "logistic-regression", "penalty": "l2"},
    {"method": "decision-tree", "min_samples_leaf": 20},
    "naive-bayes",
]
PEERS = [
    ("linear", LogisticRegression()),
    ("tree", DecisionTreeClassifier(min_samples_leaf=20)),
    ("bayes", GaussianNB()),
]


def main() -> None:
    ensemble.BaggingClassifier(n_jobs=-1).fit([[0], [1]], [0, 1])  # starts scikit-learn's worker processes
    for table in classes(375), classes(25_000):
        peer = ensemble.BaggingClassifier(n_estimators=30, oob_score=True, n_jobs=-1)
        model("Bagging of 30 trees", table, "bagging", {}, peer, 2)
    peer = ensemble.BaggingRegressor(n_estimators=30, oob_score=True, n_jobs=-1)
    model("Bagging of 30 regression trees", numbers(12_500), "bagging", {}, peer, 2)
    peer = ensemble.BaggingClassifier(LogisticRegression(), 30, oob_score=True, n_jobs=-1)
    model("Bagging of 30 logistic regressions", classes(25_000), "bagging", {"model": MEMBERS[0]}, peer)
    table = classes(25_000)
    model(
        "Soft vote", table, "voting", {"members": MEMBERS}, ensemble.VotingClassifier(PEERS, voting="soft", n_jobs=-1)
    )
    model("Stacking", table, "stacking", {"members": MEMBERS}, ensemble.StackingClassifier(PEERS, n_jobs=-1))
    skewed = table[(table["target"] == table["target"].iloc[0]) | (table.index % 10 == 0)]
    model("EasyEnsemble", skewed, "easy-ensemble", {}, EasyEnsembleClassifier(n_jobs=-1))
