import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench
from tests.tables import SHELF
from workbench.figures.spread import bin_edges

X = [44.4, 45.9, 41.9, 53.3, 44.7, 44.1, 50.7, 45.2, 60.1, 47.3, 39.2, 55.8]


def summary(frame, **settings):
    return workbench.run("describe", frame, **settings).tables["summary"]


def test_it_agrees_with_r():
    """mean(x), sd(x), quantile(x) and t.test(x)$conf.int."""
    row = summary(pd.DataFrame({"x": [*X, np.nan]})).iloc[0]
    expected = [12, 1, 47.71666667, 6.091101309, 39.2, 44.325, 45.55, 51.35, 60.1, 43.84656553, 51.5867678]
    names = ["n", "missing", "mean", "sd", "min", "q1", "median", "q3", "max", "ci_low", "ci_high"]
    assert row[names].tolist() == pytest.approx(expected)


def test_groups_agree_with_pandas(table):
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.1)
    result = workbench.run("describe", table, group="colour")
    for row in result.tables["summary"].itertuples():
        x = table[row.column][table.colour == row.group]
        expected = [x.count(), x.isna().sum(), x.mean(), x.std(), x.quantile(0.25), x.skew(), x.kurt(), x.sem()]
        found = [row.n, row.missing, row.mean, row.sd, row.q1, row.skewness, row.kurtosis, row.std_error]
        assert found == pytest.approx(expected)
    counts = result.tables["frequencies"].query("column == 'kind'").set_index(["group", "label"])
    assert counts["count"].to_dict() == table.groupby("colour").kind.value_counts().to_dict()
    assert counts["share"].to_dict() == table.groupby("colour").kind.value_counts(normalize=True).to_dict()
    assert f"{table.colour.isna().sum()} rows with missing values were left out." in result.notes


@pytest.mark.parametrize(("scale", "shift"), [(1e100, 0), (1e-100, 0), (1, 2.0**40)])
def test_shape_does_not_depend_on_the_unit(scale, shift):
    x = np.array([1.0, 2, 2, 3, 5, 8, 13, 21, 34.5])
    row = summary(pd.DataFrame({"x": x * scale + shift})).iloc[0]
    expected = [x.std(ddof=1), stats.skew(x, bias=False), stats.kurtosis(x, bias=False)]
    assert [row.sd / scale, row.skewness, row["kurtosis"]] == pytest.approx(expected, rel=1e-12)


def test_a_group_of_one_and_a_constant_give_what_is_defined():
    frame = pd.DataFrame({"x": [5.0, 0.1, 0.1, 0.1, 0.1], "g": ["<b>one", *["a - b"] * 4]})
    result = workbench.run("describe", frame, group="g")
    one, constant = (result.tables["summary"].set_index("group").loc[label] for label in ("<b>one", "a - b"))
    assert (one["mean"], one["median"], constant["mean"], constant.sd) == (5, 5, 0.1, 0)
    assert np.isnan([one.sd, constant.skewness]).all() and "are blank" in result.notes[0]


def test_ids_text_and_empty_columns_are_left_out_with_a_note():
    result = workbench.run("describe", SHELF["ids and free text"].assign(nothing=np.nan))
    assert result.settings["columns"] == ["a", "b", "colour", "label"]
    assert result.notes == ["Columns left out: id, name (identifies rows), nothing (empty)."]


def test_numbers_with_few_values_are_also_counted():
    tables = workbench.run("describe", pd.DataFrame({"survived": [0, 1, 1] * 4})).tables
    assert tables["summary"]["mean"].item() == pytest.approx(2 / 3)
    assert tables["frequencies"][["label", "count"]].to_numpy().tolist() == [["0", 4], ["1", 8]]


@pytest.mark.parametrize("seed", range(20))
def test_histogram_bins_hold_every_value(seed):
    random = np.random.default_rng(seed)
    values = random.normal(random.choice([0, -7, 1e12]), 10.0 ** random.integers(-6, 6), random.integers(1, 200))
    values = values.round(random.integers(0, 8))
    edges = bin_edges(values, len(values))
    assert np.histogram(values, edges)[0].sum() == len(values) and len(edges) < 100


def test_the_window_picks_a_column_and_lets_go_of_the_group(user, table):
    user.open(table)
    user.fit("describe", group="colour")
    user.open_tab("numbers")
    user.cards["histogram"].controls.boxes["number"].activated.emit(2)
    user.wait(lambda: user.cards["boxes"].content.y.label == "c")
    assert user.cards["boxes"].content.x.ticks == ("blue", "green", "red")
    box = user.editors["group"].box
    box.activated.emit(box.findText("None"))
    user.settle()
    assert user.result.settings["group"] is None and box.currentText() == "None"
