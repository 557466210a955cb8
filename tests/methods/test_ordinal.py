import numpy as np
import pandas as pd
import pytest

import workbench

LEVELS = ["never", "seldom", "often", "always"]


@pytest.fixture
def answers():
    random = np.random.default_rng(0)
    places = pd.DataFrame(random.integers(1, 5, (40, 3)), [7] * 40, list("abc")).mask(random.random((40, 3)) < 0.1)
    places = places.assign(c=places.c.replace(2, 3), group=list("xy") * 20)
    words = {name: pd.Categorical.from_codes(places[name].fillna(0).astype(int) - 1, LEVELS, True) for name in "abc"}
    return places, places.assign(**words)


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("mann-whitney", {"value": "a", "group": "group"}),
        ("kruskal-wallis", {"value": "c", "group": "group"}),
        ("wilcoxon", {"first": "a", "second": "c"}),
        ("friedman", {"columns": list("abc")}),
    ],
)
def test_ordered_levels_count_as_their_places(answers, method, settings):
    numbers, words = (workbench.run(method, table, **settings) for table in answers)
    assert words.values == numbers.values and "never, seldom, often, always" in words.notes[0]


def test_measurements_must_share_their_levels(answers):
    table = answers[1].assign(b=answers[1].b.cat.reorder_categories(LEVELS[::-1]))
    with pytest.raises(workbench.InputError, match="same ordered levels"):
        workbench.run("wilcoxon", table, first="a", second="b")


def test_correlation_takes_any_orders_and_truth_values(answers):
    numbers, words = (table.assign(true=answers[0].c > 2) for table in answers)
    found = workbench.run("correlation", words, columns=["a", "true"], kind="spearman").values["estimate"]
    assert found == pytest.approx(numbers[["a", "true"]].corr("spearman").iloc[0, 1])
    assert workbench.run("which-test", words, columns=["a", "group"]).values["method"] == "kruskal-wallis"
