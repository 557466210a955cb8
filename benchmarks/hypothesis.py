"""Each test through `workbench.run`, against the SciPy or statsmodels calls that give the same figures."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.oneway import anova_oneway

import workbench
from benchmarks.tables import duration, report, timed

TWO, MANY, PAIR = {"value": "x", "group": "two"}, {"value": "x", "group": "five"}, {"first": "x", "second": "y"}


def measurements(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    groups = {name: random.permutation(rows) % count for name, count in {"two": 2, "five": 5, "fifty": 50}.items()}
    return pd.DataFrame(random.normal(size=(rows, 3)), columns=list("xyz")).assign(**groups)


def split(table: pd.DataFrame, group: str) -> list[np.ndarray]:
    return [part.to_numpy() for _, part in table.groupby(group)["x"]]


def checked(samples: list[np.ndarray]) -> list[np.ndarray]:
    for sample in samples:
        stats.shapiro(sample[:5000])
    if len(samples) > 1:
        stats.levene(*samples)
    return samples


def one_sample(table: pd.DataFrame) -> None:
    stats.ttest_1samp(*checked([table["x"].to_numpy()]), 0).confidence_interval()


def paired(table: pd.DataFrame) -> None:
    stats.ttest_1samp(*checked([(table["x"] - table["y"]).to_numpy()]), 0).confidence_interval()
    table[["x", "y"]].agg(["mean", "std"])


def independent(table: pd.DataFrame) -> None:
    stats.ttest_ind(*checked(split(table, "two")), equal_var=False).confidence_interval()


def anova(table: pd.DataFrame) -> None:
    samples = checked(split(table, "five"))
    stats.f_oneway(*samples)
    anova_oneway(samples)
    stats.tukey_hsd(*samples).confidence_interval()


def factorial(table: pd.DataFrame) -> None:
    anova_lm(ols("x ~ C(two, Sum) * C(five, Sum)", table).fit(), typ=3)


def variances(table: pd.DataFrame) -> None:
    stats.bartlett(*checked(split(table, "two")))


def by_rank(test: Callable, group: str, table: pd.DataFrame) -> None:
    test(*(samples := split(table, group)))
    stats.levene(*samples)


CASES = {
    "t-test-one-sample": ({"value": "x"}, one_sample),
    "t-test-paired": (PAIR, paired),
    "t-test-independent": (TWO, independent),
    "anova": (MANY, anova),
    "anova-factorial": ({"value": "x", "factors": ["two", "five"]}, factorial),
    "f-test": (TWO, variances),
    "mann-whitney": (TWO, partial(by_rank, stats.mannwhitneyu, "two")),
    "wilcoxon": (PAIR, lambda table: stats.wilcoxon(table["x"], table["y"])),
    "kruskal-wallis": (MANY, partial(by_rank, stats.kruskal, "five")),
    "friedman": ({"columns": list("xyz")}, lambda table: stats.friedmanchisquare(table["x"], table["y"], table["z"])),
    "ks-two-sample": (TWO, lambda table: stats.ks_2samp(*split(table, "two"))),
}
NOT_IN_SCIPY = {"mann-whitney", "wilcoxon"}
"""These also find the Hodges–Lehmann estimate and its interval."""


def main() -> None:
    for rows in 200, 1_000_000:
        table = measurements(rows)
        for method, (settings, peer) in CASES.items():
            ours, _ = timed(partial(workbench.run, method, table, **settings), 1)
            theirs, _ = timed(partial(peer, table), 1)
            detail = f"{duration(ours)} against {duration(theirs)}"
            detail += "; ours adds Hodges–Lehmann" if method in NOT_IN_SCIPY else ""
            met = ours <= 1.15 * theirs + 0.02
            report(f"{method}, {rows:,} rows", f"{theirs / ours:.1f}×", "≤ 1.15×", met, detail)
    for kind in "tukey", "games-howell":
        seconds, _ = timed(partial(workbench.run, "anova", measurements(2000), value="x", group="fifty", post_hoc=kind))
        report(f"anova with {kind}, 50 groups", duration(seconds))
