import numpy as np
import pandas as pd
import pytest

import workbench
from tests.projects import keep, save
from workbench.data.files import open_table
from workbench.workspace.edits.columns import Bin, Compute, DeleteColumn, Rename, Scale
from workbench.workspace.edits.rows import Filter
from workbench.workspace.edits.values import Recode
from workbench.workspace.prediction import predict_file
from workbench.workspace.project.file import read_project


@pytest.fixture
def written(tmp_path):
    def write(frame, name="new.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write


def reopened(run, folder):
    save(folder / "study.wbp", run)
    return read_project(folder / "study.wbp").runs[0]


def test_columns_and_categories_are_matched_by_name_and_the_files_own_columns_stay(table, written):
    run = keep("logistic-regression", open_table(written(table, "old.csv")), target="label")
    some = table[table.kind == table.kind.max()].iloc[:, ::-1].assign(prediction="mine")
    found = predict_file(run, written(some)).frame
    np.testing.assert_allclose(found.p_yes, run.result.predict(table).p_yes[some.index])
    assert list(found)[:3] == list(some)[:3] and set(found["prediction (2)"]) == {"mine"}


def test_an_unseen_category_is_predicted_with_its_column_and_count(table, written):
    run = keep("decision-tree", open_table(written(table, "old.csv")), target="label")
    found = predict_file(run, written(table.head(5).assign(kind=["new", "new", *table.kind[2:5]])))
    assert found.frame.prediction.notna().all() and "“kind” has unknown values in 2 rows" in str(found.notes[0])


def test_a_missing_column_is_named(table, written):
    run = keep("decision-tree", open_table(written(table, "old.csv")), target="label")
    with pytest.raises(workbench.InputError, match="lacks columns that the model uses: b"):
        predict_file(run, written(table.drop(columns="b")))


def test_edits_are_repeated_with_the_edges_and_means_of_the_training_table(table, written, tmp_path):
    edits = [
        Rename(column="a", name="x"),
        Bin(column="x", name="binned", by="count"),
        Compute(column="x", name="centred", formula="(b - mean(b)) / max(x)"),
        Filter(column="b", keep="range", low="-1"),
        Scale(column="b", name="scaled"),
        Recode(column="kind", values={table.kind.min(): "other"}),
        DeleteColumn(column="x"),
    ]
    run = keep("ridge", open_table(written(table, "old.csv")), edits, target="amount", alpha=1)
    few = run.table.frame.head(4)
    found = predict_file(reopened(run, tmp_path), written(table.loc[few.index]))
    assert {"binned", "centred", "scaled", "kind"} <= set(run.result.settings["features"])
    np.testing.assert_allclose(found.frame.prediction, run.result.predict(few).prediction)
    assert "repeated" in str(found.notes[-1])


def test_a_few_rows_are_read_as_the_training_file_was(written, tmp_path):
    random = np.random.default_rng(0)
    country, size = random.choice(["NA", "DE", "FR"], 90), random.normal(size=90).round(2)
    day = pd.date_range("2021-01-01", periods=90, freq="4D").strftime("%d/%m/%Y")
    old = pd.DataFrame({"country": country, "size": size, "day": day, "y": (country == "NA") + size + np.arange(90)})
    old.loc[8, ["country", "size"]] = "NA", 9999
    table = open_table(written(old, "old.csv"), {"column_missing": {"size": ["9999"]}})
    run = keep("ridge", table, target="y", features=["country", "size", "day"], alpha=1, missing="impute")
    found = predict_file(reopened(run, tmp_path), written(old.iloc[[8]]))
    assert old.day[8] == "02/02/2021" and found.frame.country[0] == "NA"
    assert found.frame.prediction[0] == pytest.approx(run.result.predict(table.frame).prediction[8])
    assert predict_file(run, written(old.iloc[[9]])).frame.day[0] == pd.Timestamp("2021-02-06")
