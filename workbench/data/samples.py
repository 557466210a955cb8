"""The sample datasets. The start page lists them before NumPy is loaded, so each imports what it needs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from workbench.core.messages import Message, msg
from workbench.core.request import Request

if TYPE_CHECKING:
    import pandas as pd

    from workbench.data.table import Table


@dataclass(frozen=True)
class Sample:
    title: Message
    description: Message
    make: Callable[[], pd.DataFrame]
    first_run: Request
    credit: str = ""

    def open(self) -> Table:
        from workbench.data.table import Table

        return Table(self.make(), self.title)


def _generated(name: str) -> pd.DataFrame:
    from workbench.data import generators

    return getattr(generators, name)()


def _from_scikit_learn(name: str, target: str, **options: bool) -> pd.DataFrame:
    from sklearn import datasets

    bundle = getattr(datasets, f"load_{name}")(as_frame=True, **options)
    values = bundle.target_names[bundle.target] if "target_names" in bundle else bundle.target
    return bundle.data.assign(**{target: values})


SAMPLES = {
    "moons": Sample(
        msg("Two moons"),
        msg("Two classes that no straight line separates"),
        partial(_generated, "moons"),
        Request("svm", {"target": "moon"}),
    ),
    "iris": Sample(
        msg("Iris"),
        msg("150 flowers of three species"),
        partial(_from_scikit_learn, "iris", "species"),
        Request("decision-tree", {"target": "species"}),
        "E. Anderson; R. A. Fisher (1936)",
    ),
    "blobs": Sample(
        msg("Four blobs"),
        msg("Round groups, for clustering"),
        partial(_generated, "blobs"),
        Request("k-means", {"n_clusters": 4}),
    ),
    "circles": Sample(
        msg("Circles"),
        msg("One class inside the other"),
        partial(_generated, "circles"),
        Request("logistic-regression", {"target": "ring", "degree": 2}),
    ),
    "wave": Sample(
        msg("Noisy wave"),
        msg("A curve to fit by regression"),
        partial(_generated, "wave"),
        Request("svm", {"target": "y", "gamma": 2}),
    ),
    "breast-cancer": Sample(
        msg("Breast cancer"),
        msg("569 tumours, benign or malignant"),
        partial(_from_scikit_learn, "breast_cancer", "diagnosis"),
        Request("t-test-independent", {"value": "mean texture", "group": "diagnosis"}),
        "W. Wolberg, W. N. Street, O. Mangasarian; UCI",
    ),
    "wine": Sample(
        msg("Wine"),
        msg("The chemistry of 178 Italian wines"),
        partial(_from_scikit_learn, "wine", "cultivar"),
        Request("learning-curve", {"target": "cultivar"}),
        "M. Forina et al.; UCI",
    ),
    "diabetes": Sample(
        msg("Diabetes"),
        msg("442 patients and their progress in a year"),
        partial(_from_scikit_learn, "diabetes", "progression", scaled=False),
        Request("decision-tree", {"target": "progression", "max_depth": 3}),
        "B. Efron, T. Hastie, I. Johnstone, R. Tibshirani (2004)",
    ),
}
