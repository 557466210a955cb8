"""Real datasets that scikit-learn ships."""

from typing import Any

import pandas as pd
from sklearn import datasets

from workbench.data.pixels import pixel_columns


def iris() -> pd.DataFrame:
    return _with_target(datasets.load_iris(as_frame=True), "species")


def wine() -> pd.DataFrame:
    return _with_target(datasets.load_wine(as_frame=True), "cultivar")


def breast_cancer() -> pd.DataFrame:
    return _with_target(datasets.load_breast_cancer(as_frame=True), "diagnosis")


def diabetes() -> pd.DataFrame:
    return _with_target(datasets.load_diabetes(as_frame=True, scaled=False), "progression")


def digits() -> pd.DataFrame:
    return _with_target(datasets.load_digits(as_frame=True), "digit")


def photograph() -> pd.DataFrame:
    return pd.DataFrame(pixel_columns(datasets.load_sample_image("china.jpg")))


def _with_target(bundle: Any, name: str) -> pd.DataFrame:
    return bundle.data.assign(
        **{name: bundle.target_names[bundle.target] if "target_names" in bundle else bundle.target}
    )
