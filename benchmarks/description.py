"""Descriptions, correlations and tests of counts through `workbench.run`, against the same SciPy and pandas calls."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import workbench
from benchmarks.tables import duration, report, timed

ALLOWED_RATIO, ALLOWED_SECONDS = 1.15, 0.02
PEERS = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}


def numbers(rows: int, columns: int, gaps: float = 0) -> pd.DataFrame:
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    return pd.DataFrame(values).add_prefix("x").mask(random.random(values.shape) < gaps)


def mixed(rows: int) -> pd.DataFrame:
    choose = partial(np.random.default_rng(1).choice, size=rows)
    return numbers(rows, 8).assign(site=choose(["north", "south", "west"]), kind=choose(list("abcd")))


def compare(work: str, table: pd.DataFrame, method: str, peer: Callable[[pd.DataFrame], Any], **settings: Any) -> None:
    ours, _ = timed(lambda: workbench.run(method, table, **settings).tables, 1)
    theirs, _ = timed(lambda: peer(table), 1)
    met = ours <= ALLOWED_RATIO * theirs + ALLOWED_SECONDS
    times = f"{duration(ours)} against {duration(theirs)}"
    report(f"{work}, {len(table):,} × {table.shape[1]:,}", f"{theirs / ours:.1f}×", "≥ 0.87×", met, times)


def describe(table: pd.DataFrame) -> None:
    numeric = table.select_dtypes("number")
    numeric.describe(), numeric.skew(), numeric.kurt()
    for name in table.columns.difference(numeric.columns):
        table[name].value_counts()


def normality(table: pd.DataFrame) -> None:
    scores = stats.zscore(values := table["x0"].to_numpy(), ddof=1)
    stats.shapiro(values[:5000]), stats.kstest(scores, "norm", method="asymp"), stats.describe(values)
    stats.anderson(values, method="interpolate")


def one_pair(kind: str, table: pd.DataFrame) -> None:
    PEERS[kind](table["x0"], table["x1"])
    for name in ("x0", "x1") if kind == "pearson" else ():
        stats.shapiro(table[name][:5000])


def independence(table: pd.DataFrame) -> None:
    stats.chi2_contingency(observed := pd.crosstab(table["site"], table["kind"]))
    stats.contingency.association(observed)


def main() -> None:
    for table in mixed(300), mixed(1_000_000):
        compare("Describe", table, "describe", describe)
        compare("Normality", table, "normality", normality, value="x0")
        for kind in PEERS:
            compare(f"One pair, {kind}", table, "correlation", partial(one_pair, kind), columns=["x0", "x1"], kind=kind)
        compare("Independence", table, "chi-square-independence", independence, rows="site", columns="kind")
        compare("Fit", table, "chi-square-fit", lambda one: stats.chisquare(one["kind"].value_counts()), value="kind")
    compare("Describe", numbers(300, 5000), "describe", describe)
    # pandas gives the coefficients alone, without p-values, intervals or checks.
    for kind, columns in ("pearson", 300), ("spearman", 300), ("kendall", 60):
        for gaps in 0, 0.05:
            table, peer = numbers(1000, columns, gaps), partial(pd.DataFrame.corr, method=kind)
            compare(f"Matrix, {kind}, {gaps:.0%} gaps", table, "correlation", peer, kind=kind)
