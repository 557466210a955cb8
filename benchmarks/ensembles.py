"""Forests and boosting through `workbench.run`, against a peer's bare `fit` on all cores; then prediction."""

import sys
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn import ensemble

import workbench
from benchmarks.fits import AS_GIVEN, model, ratio
from benchmarks.tables import classes, numbers, timed
from workbench.algorithms.warm_up import warm_up

FOREST, ADABOOST, BOOSTING = ("Forest", "random-forest"), ("AdaBoost", "adaboost"), ("Boosting", "gradient-boosting")


def peers(regresses: bool = False) -> dict[tuple[str, str], Any]:
    if regresses:
        return {
            FOREST: ensemble.RandomForestRegressor(n_jobs=-1),
            ADABOOST: ensemble.AdaBoostRegressor(),
            BOOSTING: LGBMRegressor(verbose=-1),
        }
    return {
        FOREST: ensemble.RandomForestClassifier(n_jobs=-1),
        ADABOOST: ensemble.AdaBoostClassifier(),
        BOOSTING: LGBMClassifier(verbose=-1),
    }


def targets() -> None:
    table, new = classes(62_500), classes(200_000).drop(columns="target")
    for ((title, method), peer), target in zip(peers().items(), (10, 20, 1), strict=True):
        model(title, table, method, {}, peer, target)
        if method == "gradient-boosting":
            peer = ensemble.HistGradientBoostingClassifier(early_stopping=False)
            peer.fit(table[:50_000].drop(columns="target").to_numpy(), table["target"][:50_000])
        result, X = workbench.run(method, table[:50_000], **AS_GIVEN), new.to_numpy()
        ours, theirs = timed(lambda r=result: r.predict(new))[0], timed(lambda p=peer, X=X: p.predict_proba(X))[0]
        ratio(f"{title}, predicting {len(new):,} rows", ours, theirs, 1)
    if find_spec("sklearnex"):
        from sklearnex.ensemble import RandomForestClassifier

        model("Forest against Intel's extension", table, "random-forest", {}, RandomForestClassifier(n_jobs=-1), 2)


def mostly_categorical(rows: int) -> pd.DataFrame:
    """Sixteen of twenty columns are cut into twelve levels, whose codes are shuffled."""
    table, random = classes(rows), np.random.default_rng(0)
    return table.assign(
        **{name: random.permutation(12)[pd.qcut(table[name], 12, labels=False)] for name in table.columns[:16]}
    )


def shapes() -> None:
    as_categories = {"categorical": [f"x{number}" for number in range(16)]}
    for shape, table, settings in [
        ("", classes(250), {}),
        ("", classes(6250, 500), {}),
        (", 20 classes", classes(25_000, n_classes=20), {"task": "classification"}),
        (", regression", numbers(25_000), {}),
        (", categories", mostly_categorical(62_500), as_categories),
    ]:
        for (title, method), peer in peers(shape == ", regression").items():
            if settings is as_categories and method == "gradient-boosting":
                peer.set_params(categorical_column=list(range(16)))
            model(title + shape, table, method, settings, peer)


def large() -> None:
    table = classes(625_000)
    for (title, method), peer in peers().items():
        model(title, table, method, {}, peer)


def main() -> None:
    warm_up()
    targets()
    shapes()


if __name__ == "__main__":
    warm_up()
    for part in sys.argv[1:] or ("targets", "shapes", "large"):
        globals()[part]()
