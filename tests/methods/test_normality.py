import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench
from tests.methods.test_correlation import Y
from tests.methods.test_describe import X

NAMES = ["shapiro_w", "shapiro_p", "ks_d", "ks_p", "anderson_a2", "anderson_p"]


def run(values, **columns):
    return workbench.run(
        "normality", pd.DataFrame({"x": values, **columns}), value="x", group=next(iter(columns), None)
    )


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (X, [0.9302212943, 0.3824633781, 0.2005768827, 0.2011344541, 0.4420827386, 0.2380559727]),
        (Y, [0.9303537889, 0.383876925, 0.1296505261, 0.8351314211, 0.3046122572, 0.5170615781]),
        (np.exp(np.divide(X, 4)), [0.55731445, 4.8329555e-05, 0.32451931, 0.001029751, 2.23837967, 4.2218407e-06]),
        (np.sqrt(np.arange(1, 151)), [0.94686604, 1.8144701e-05, 0.079527787, 0.021406004, 2.1316452, 1.9355268e-05]),
    ],
)
def test_it_agrees_with_r(values, expected):
    """shapiro.test, nortest::lillie.test and nortest::ad.test."""
    found = run(values).values
    assert [found[name] for name in NAMES] == pytest.approx(expected, rel=1e-5)


def test_groups_are_tested_apart_and_the_least_normal_leads():
    skewed = np.exp(np.divide(X, 4))
    result = run([*X, *skewed, 1.0], g=["a - b"] * 12 + ["<b>"] * 12 + ["alone"])
    tests = result.tables["test"].set_index(["group", "test"])["p"]
    assert tests["a - b", "Lilliefors"] == pytest.approx(0.2011344541) and tests["alone"].isna().all()
    assert result.values["group"] == "<b>" and result.values["holm_p"] == 2 * result.values["shapiro_p"]
    assert "needs 3 values" in result.notes[0]


def test_few_or_equal_values_give_what_is_defined():
    assert set(NAMES) & set(run(X[:6]).values) == set(NAMES[:4])
    constant = run([0.1] * 9)
    assert constant.values == {"n": 9, "mean": 0.1, "sd": 0} and "cannot be tested" in str(constant.sentence)


def test_above_5000_rows_it_says_what_each_test_saw():
    values = np.random.default_rng(0).normal(size=10_000)
    values[1::2] += 8  # every second row alone would look normal
    result = run(values)
    assert result.tables["test"]["n"].tolist() == [5000, 10_000, 10_000] and "a random 5,000" in result.notes[0]
    assert result.values["shapiro_p"] < 1e-10
    assert result.values["ks_d"] == pytest.approx(stats.kstest(stats.zscore(values, ddof=1), "norm").statistic)
