"""What the tests offer when an assumption fails, and that they stay quiet when it does not matter."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench


def quantiles(distribution, n):
    return distribution.ppf((np.random.default_rng(n).permutation(n) + 0.5) / n)


def grouped(*samples):
    codes = np.repeat(range(len(samples)), list(map(len, samples)))
    return pd.DataFrame({"other": 0.5 * np.arange(len(codes)), "y": np.concatenate(samples), "g": codes})


SKEWED, NORMAL = quantiles(stats.lognorm(1.2), 25), quantiles(stats.norm, 40)
COLUMNS = {"value": "y", "group": "g"}


@pytest.mark.parametrize(
    ("method", "data", "settings", "offered", "carried"),
    [
        (
            "t-test-independent",
            grouped(SKEWED, NORMAL),
            COLUMNS | {"groups": ["1", "0"], "alternative": "less"},
            "mann-whitney",
            None,
        ),
        (
            "t-test-independent",
            grouped(NORMAL, 4 * NORMAL),
            COLUMNS | {"equal_variance": True},
            "t-test-independent",
            {"equal_variance": False},
        ),
        (
            "t-test-one-sample",
            grouped(SKEWED),
            {"value": "y", "mu": 2},
            "wilcoxon",
            {"first": "y", "second": None, "mu": 2},
        ),
        ("t-test-paired", grouped(SKEWED).assign(other=0.0), {"first": "y", "second": "other"}, "wilcoxon", None),
        ("anova", grouped(SKEWED, SKEWED, SKEWED), COLUMNS, "kruskal-wallis", None),
        ("anova", grouped(NORMAL, NORMAL, 3 * NORMAL), COLUMNS, "anova", {"equal_variance": False}),
        (
            "anova-factorial",
            grouped(NORMAL, 3 * NORMAL),
            {"value": "y", "factors": ["g"]},
            "anova-factorial",
            {"equal_variance": False},
        ),
        ("f-test", grouped(quantiles(stats.t(3), 900), NORMAL), COLUMNS, "f-test", {"test": "levene"}),
        ("mann-whitney", grouped(NORMAL, 5 * NORMAL), COLUMNS, "ks-two-sample", None),
        ("wilcoxon", grouped(SKEWED), {"first": "y"}, "wilcoxon", {"signs_only": True}),
        ("ks-two-sample", grouped(np.arange(300) % 5, np.arange(300) % 4), COLUMNS, "mann-whitney", None),
    ],
)
def test_a_failed_check_offers_a_test_that_runs_on_the_same_columns(method, data, settings, offered, carried):
    result = workbench.run(method, data, **settings)
    assert result.notes and not result.tables["assumptions"]["holds"].all()
    better = workbench.run(result.offers[0].method, data, **result.offers[0].settings)
    assert better.method == offered and (carried or settings).items() <= better.settings.items()
    assert "p" in better.values and result.offers[0].label not in [offer.label for offer in better.offers]


@pytest.mark.parametrize(
    ("method", "settings"), [("t-test-independent", {"equal_variance": True}), ("anova", {}), ("f-test", {})]
)
def test_a_trivial_departure_in_a_large_sample_is_no_matter(method, settings):
    sample = quantiles(stats.gamma(40), 20_000)
    result = workbench.run(method, grouped(sample, 1.1 * sample), **COLUMNS, **settings)
    assert (result.tables["assumptions"]["p"] < 0.05).all() and not result.notes and not result.offers


@pytest.mark.parametrize(
    ("method", "offered"),
    [
        ("t-test-independent", "anova"),
        ("mann-whitney", "kruskal-wallis"),
        ("ks-two-sample", "kruskal-wallis"),
        ("f-test", "f-test"),
    ],
)
def test_a_test_of_two_groups_offers_the_test_of_many(table, method, offered):
    with pytest.raises(workbench.InputError, match="3 groups") as refusal:
        workbench.run(method, table, value="c", group="colour")
    result = workbench.run(refusal.value.offer.method, table, **refusal.value.offer.settings)
    assert (result.method, result.settings["value"], len(result.tables["groups"])) == (offered, "c", 3)


def test_repeated_measures_are_found_by_their_scale(table):
    data = table.assign(again=table.a + table.b, later=table.a - table.b)
    assert workbench.run("friedman", data).settings["columns"] == ["a", "again", "later"]
    assert workbench.run("t-test-paired", data[["b", "c", "a", "later"]], first="later").settings["second"] == "a"
    assert workbench.run("wilcoxon", data[["a", "b"]]).settings["second"] is None
    assert "different scales" in workbench.run("t-test-paired", data, first="a", second="b").notes[0]
