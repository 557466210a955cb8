"""Tables for tests: one ordinary, and a shelf of awkward ones."""

import numpy as np
import pandas as pd
import pyarrow

from workbench.data.samples import SAMPLES
from workbench.data.table import Table
from workbench.methods.catalogue import METHODS


def ordinary(rows=120, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {"a": random.normal(50, 10, rows), "b": random.normal(0, 1, rows), "c": random.gamma(2, 3, rows)}
    )
    table["colour"] = random.choice(["blue", "green", "red"], rows)
    signal = (table.a - 50) / 10 - table.b + (table.colour == "red")
    table["amount"] = 3 * signal + random.normal(0, 1, rows)
    table["kind"] = pd.cut(signal + random.logistic(0, 1, rows), [-np.inf, -0.5, 1, np.inf], labels=list("pqr")).astype(
        str
    )
    return table.assign(label=np.where(signal + random.logistic(0, 1, rows) > 0.3, "yes", "no"))


FEATURES = ["a", "b", "c", "colour"]
TABLE_MODELS = [method for method in METHODS.values() if method.is_model and not method.extra]
"""Those that take any columns. The others read pictures or sequences, and have tests of their own."""


def _shelf():
    base, rows = ordinary(40)[["a", "b", "colour", "label"]], np.arange(40)
    return {
        "no rows": base.iloc[:0],
        "no columns": base[[]],
        "one row": base.iloc[:1],
        "two rows": base.iloc[:2].assign(label=["no", "yes"]),
        "four rows": base.iloc[:4].assign(label=["no", "yes"] * 2),
        "one column": base[["a"]],
        "one feature": base[["a", "label"]],
        "only categories": base[["colour", "label"]],
        "only numbers": base[["a", "b"]],
        "all constant": base.assign(a=1.0, b=0.1, colour="red", label="no"),
        "constant and empty columns": base.assign(b=0.1, c=np.nan, d=None),
        "all missing": base.assign(a=np.nan, b=np.nan, colour=None, label=None),
        "a gap in every row": base.assign(a=base.a.where(rows % 2 == 0), b=base.b.where(rows % 2 == 1)),
        "gaps everywhere": base.mask(np.random.default_rng(0).random(base.shape) < 0.2),
        "infinities": base.assign(a=base.a.where(rows > 2, np.inf), b=base.b.where(rows < 38, -np.inf)),
        "huge and tiny": base.assign(a=base.a * 1e100, b=base.b * 1e-100),
        "large offset": base.assign(a=base.a + 1e12),
        "collinear": base.assign(twice=2 * base.a, sum=base.a + base.b),
        "separable": base.assign(label=np.where(base.a > 50, "yes", "no")),
        "repeated rows": pd.concat([base.iloc[:2].assign(label=["no", "yes"])] * 10),
        "a class of one": base.assign(label=np.where(rows == 0, "rare", base.label)),
        "one of two classes has one row": base.assign(label=np.where(rows == 0, "rare", "usual")),
        "ids and free text": base.assign(id=rows + 1, name=[f"name {row}" for row in rows]),
        "dates": base.assign(day=pd.date_range("2020-01-01", periods=40, tz="UTC"), wait=pd.to_timedelta(rows, "h")),
        "distant dates": base.assign(day=np.array(["1582-10-15", "9999-12-31"] * 20, "datetime64[us]")),
        "nullable types": base.assign(
            b=pd.array([1, None, 3, 4] * 10, "Int64"), label=pd.array([True, False, None, True] * 10)
        ),
        "unused and ordered levels": base.assign(
            label=pd.Categorical(base.label, ["yes", "maybe", "no"], ordered=True)
        ),
        "arrow types": base.assign(day=pd.date_range("2020-01-01", periods=40).date, tags=[[1], [2, 3]] * 20).astype(
            {"day": "date32[pyarrow]", "tags": pd.ArrowDtype(pyarrow.list_(pyarrow.int8())), "a": "double[pyarrow]"}
        ),
        "mixed objects": base.assign(colour=pd.Series([1, "two", [3], None] * 10, dtype=object)),
        "markup and braces": base.rename(columns={"a": "<b>{a}</b>", "b": "b & 宽度\n"}).replace(
            {"yes": "<50K", "no": "{0} - '"}
        ),
        "numbered columns": base.set_axis(range(4), axis=1).set_axis([7] * 40),
        "repeated names": base.set_axis(["a", "a", "b", "label"], axis=1),
        "names of result columns": base.set_axis(["size", "intercept", "cluster", "p"], axis=1),
        "more columns than rows": pd.DataFrame(np.random.default_rng(0).normal(size=(12, 60))).assign(
            label=["x", "y"] * 6
        ),
    }


SHELF = _shelf()


def example_table(method):
    return SAMPLES[method.sample].open() if method.needs_data else Table.of(None)


def short_example_table(method):
    """Fewer rows for the networks, which take long over each."""
    table = example_table(method)
    return Table(table.frame[:240]) if method.extra else table


def briefly(method):
    """Settings that shorten a long fit, for tests that run every method many times."""
    caps = {"n_estimators": 3, "n_init": 2, "n_sizes": 3, "n_refits": 3, "cv": 2, "n_samples": 4000, "start_sweeps": 5}
    caps |= {} if method.id in ("svm", "logistic-regression", "pagerank") else {"max_iter": 1 if method.extra else 12}
    caps |= {"models": ["decision-tree", "knn"]}
    return {name: cap for name, cap in caps.items() if name in method.load().Settings.model_fields}
