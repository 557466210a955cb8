"""For each method, generated data of the kind that it needs, at any size."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs

from benchmarks.graphs import web
from benchmarks.hypothesis import CASES, measurements
from benchmarks.sequences import tagged
from benchmarks.tables import classes, numbers
from benchmarks.topics import documents
from workbench.methods.entry import Family, Method

COLUMNS = 10
TARGET = {"target": "target"}


class Workload(NamedTuple):
    make: Callable[[int], Any] | None
    """Gives a table of that size, or the path of a file or folder. Without it, the size is the number of draws."""
    usual: int
    settings: dict[str, Any] = {}  # noqa: RUF012


def labelled(rows: int) -> pd.DataFrame:
    return classes(rows, COLUMNS)


def measured(rows: int) -> pd.DataFrame:
    return numbers(rows, COLUMNS)


def blobs(rows: int) -> pd.DataFrame:
    return pd.DataFrame(make_blobs(rows, COLUMNS, centers=4, cluster_std=3, random_state=1)[0]).add_prefix("x")


def labelled_texts(rows: int) -> pd.DataFrame:
    return documents(rows, 20, 2000).assign(target=lambda table: table["text"].str.len() % 2)


def regimes(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    return pd.DataFrame({"x": random.normal(2 * (np.cumsum(random.random(rows) < 0.05) % 3))})


BY_FAMILY = {
    Family.HYPOTHESIS: Workload(measurements, 20_000),
    Family.REGRESSION: Workload(measured, 10_000, TARGET),
    Family.CLASSIFICATION: Workload(labelled, 5000, TARGET),
    Family.ENSEMBLES: Workload(labelled, 2000, TARGET),
    Family.TUNING: Workload(labelled, 1000, TARGET),
    Family.CLUSTERING: Workload(blobs, 5000),
    Family.TOPICS: Workload(lambda rows: documents(rows, 30, 5000), 1000),
    Family.SAMPLING: Workload(None, 20_000),
    Family.GRAPHS: Workload(lambda links: web(links, True), 100_000),
}
BY_METHOD = {method: Workload(measurements, 20_000, settings) for method, (settings, _) in CASES.items()} | {
    "which-test": Workload(measurements, 20_000, {"columns": ["x", "five"]}),
    "chi-square-independence": Workload(measurements, 20_000, {"rows": "two", "columns": "five"}),
    "chi-square-fit": Workload(measurements, 20_000, {"value": "five"}),
    "svm": Workload(labelled, 1000, TARGET),
    "neural-network": Workload(labelled, 2000, TARGET),
    "hierarchical": Workload(blobs, 1000),
    "bernoulli-mixture": Workload(lambda rows: (blobs(rows) > 0).astype(int), 5000),
    "cnn": Workload(lambda rows: classes(rows, 64), 1000, TARGET | {"max_iter": 5}),
    "rnn": Workload(labelled_texts, 1000, TARGET | {"max_iter": 5}),
    "hmm": Workload(regimes, 20_000, {"n_states": 3}),
    "crf": Workload(lambda rows: tagged(rows, 8, 20, 1), 5000),
}


def workload(method: Method) -> Workload:
    return BY_METHOD.get(method.id) or BY_FAMILY[method.family]
