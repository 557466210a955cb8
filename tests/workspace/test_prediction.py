from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock, patch

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.projects import keep, save
from workbench.core.messages import sentences
from workbench.data.files import open_table
from workbench.workspace import prediction
from workbench.workspace.edits.columns import Bin, Compute, DeleteColumn, Rename, Scale
from workbench.workspace.edits.rows import Filter
from workbench.workspace.edits.values import Recode
from workbench.workspace.prediction import predict_file
from workbench.workspace.project.file import read_project
from workbench.workspace.project.outside import add_run
from workbench.workspace.session import State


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


def test_a_column_that_took_the_name_of_a_deleted_one_is_made_again(table, written):
    edits = [Scale(column="b", name="z"), DeleteColumn(column="b"), Rename(column="z", name="b")]
    table = table.assign(b=100 * table.b)
    run = keep("ridge", open_table(written(table, "old.csv")), edits, target="amount", alpha=1)
    found = predict_file(run, written(table.head(4))).frame
    np.testing.assert_allclose(found.prediction, run.result.predict(run.table.frame.head(4)).prediction)


def test_labels_that_look_like_numbers_stay_labels(written):
    old = pd.DataFrame({"release": ["1.1", "1.10", "beta", "rc"] * 20, "y": list("abcd") * 20})
    run = keep("decision-tree", open_table(written(old, "old.csv")), target="y")
    found = predict_file(run, written(old.iloc[[1]])).frame
    assert (found.release[0], found.prediction[0]) == ("1.10", "b")


@pytest.mark.parametrize("text", ["day;x\n03/04/2021;1,25\n", "day;x\nsoon;1,250\n", 'day,x\n03/04/2021,"1,25"\n'])
def test_the_old_decimal_point_is_not_forced_on_a_file_with_commas(written, tmp_path, text):
    x = np.arange(40) / 4
    run = keep("linear-regression", open_table(written(pd.DataFrame({"x": x, "y": 2 * x}), "old.csv")), target="y")
    (tmp_path / "new.csv").write_text(text)
    assert predict_file(run, tmp_path / "new.csv").frame.prediction[0] == pytest.approx(2.5)


def test_one_row_needs_no_header_if_the_old_file_had_none(tmp_path):
    (tmp_path / "old.csv").write_text("1,red,no\n7,blue,yes\n" * 20)
    (tmp_path / "new.csv").write_text("7,blue\n")
    run = keep("decision-tree", open_table(tmp_path / "old.csv"), target="column 3")
    assert predict_file(run, tmp_path / "new.csv").frame.prediction.tolist() == ["yes"]


def test_runs_that_are_added_at_once_are_all_saved(table, written, tmp_path):
    run, path = keep("decision-tree", open_table(written(table)), target="label"), tmp_path / "study.wbp"
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: add_run(run, State(run.table, original=run.table), path), range(3)))
    assert len(read_project(path).runs) == 3


def test_untagged_text_is_tagged(tmp_path):
    (tmp_path / "old.conll").write_text("dogs\tN\nbark\tV\n\n" * 20)
    (tmp_path / "new.conll").write_text("dogs\nbark\n\ndogs\n")
    found = predict_file(keep("crf", open_table(tmp_path / "old.conll")), tmp_path / "new.conll").frame
    assert (found.sequence.tolist(), found.prediction.tolist()) == ([1, 1, 2], ["N", "V", "N"])


def test_a_file_with_no_header_may_lack_only_a_final_target(table, tmp_path):
    table = table[["label", "a", "b", "c"]]
    table.to_csv(old := tmp_path / "old.csv", index=False, header=False)
    run = keep("decision-tree", open_table(old), target="column 1", features=["column 2", "column 3"])
    table.iloc[:, 1:].to_csv(new := tmp_path / "new.csv", index=False, header=False)
    with pytest.raises(workbench.InputError, match="no header"):
        predict_file(run, new)


def test_headers_match_whatever_their_case_and_spaces_unless_two_would(table, written):
    table = table.rename(columns={"a": "Body mass"}).assign(kind=["1.1", "1.10", "x"] * (len(table) // 3))
    run = keep("logistic-regression", open_table(written(table, "old.csv")), target="label")
    new = table.head(2).rename(columns={"Body mass": " body  MASS", "kind": "Kind"})
    found = predict_file(run, written(new))
    np.testing.assert_allclose(found.frame.p_yes, run.result.predict(table.head(2)).p_yes)
    assert "Kind" in found.columns and "“Kind” for “kind”" in str(found.notes[-1])
    with pytest.raises(workbench.InputError, match="lacks columns that the model uses: kind"):
        predict_file(run, written(new.assign(KIND="x")))


def test_a_doubtful_file_is_read_once_and_each_edit_is_replayed_once(tmp_path, monkeypatch):
    rows = "".join(f"{day}/01/2021;{day},5;{2 * day + 1}\n" for day in range(1, 29))
    (tmp_path / "old.csv").write_text(f"day;x;y\n{rows}")
    (tmp_path / "new.csv").write_text("day;x\n03/04/2021;1.250\n")
    edits = [Scale(column="x", name=f"z{number}") for number in range(4)]
    run = keep("linear-regression", open_table(tmp_path / "old.csv"), edits, target="y", features=["x"])
    monkeypatch.setattr(prediction, "open_table", reads := Mock(wraps=open_table))
    with patch.object(Scale, "apply", autospec=True, side_effect=Scale.apply) as replays:
        found = predict_file(run, tmp_path / "new.csv")
    assert (found.frame.prediction[0], found.frame.day[0]) == (pytest.approx(2500), pd.Timestamp("2021-04-03"))
    assert (reads.call_count, replays.call_count) == (1, 3) and not found.reading.questions


def test_hundreds_of_columns_with_gaps_get_one_note():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 300))).add_prefix("g").assign(kind=["a", "b"] * 15)
    new = data.copy()
    new.iloc[0, :300] = np.nan
    (note,) = workbench.run("knn", data).predict(new).attrs["notes"]
    assert note.startswith("These are missing in some rows: g0, g1") and note.endswith("and 292 more.")
    assert str(sentences(*["A note."] * 2000)).count("A note.") == 2000
