import numpy as np
import pandas as pd
import pytest

import workbench
from workbench.data.column import Kind
from workbench.data.table import Table
from workbench.workspace.edits.columns import Bin, Compute, DeleteColumn, Rename, Retype, Scale
from workbench.workspace.edits.drawing import Draw, blank
from workbench.workspace.edits.rows import DeleteRows, Filter, Sort
from workbench.workspace.edits.values import Recode, SetCells


def people():
    return pd.DataFrame(
        {
            "age": [30, 18, 9999, 65],
            "height": [1.8, np.nan, 1.6, 1.7],
            "size": ["M", "S", None, "L"],
            "grade": pd.Categorical(["b", "a", "b", "a"], ["b", "a"], ordered=True),
            "born": pd.to_datetime(["1990-05-01", "2002-01-01", None, "1955-12-31"]),
            "member": [True, False, True, True],
        }
    )


def values(table, name):
    return [None if pd.isna(value) else value for value in table.frame[name]]


def cell(name, text):
    return SetCells(rows=[1], texts={name: [text]})


CASES = [
    (cell("age", "19"), "age", [30, 19, 9999, 65]),
    (cell("age", "19.5"), "age", [30, 19.5, 9999, 65]),
    (cell("height", "1.125"), "height", [1.8, 1.125, 1.6, 1.7]),
    (cell("age", "NA"), "age", [30, None, 9999, 65]),
    (cell("age", ""), "age", [30, None, 9999, 65]),
    (cell("height", "1,75"), "height", [1.8, 1.75, 1.6, 1.7]),
    (cell("size", "=XL"), "size", ["M", "=XL", None, "L"]),
    (cell("grade", "c"), "grade", ["b", "c", "b", "a"]),
    (cell("member", ""), "member", [True, None, True, True]),
    (
        cell("born", "2001-02-03"),
        "born",
        [pd.Timestamp(day) if day else None for day in ("1990-05-01", "2001-02-03", None, "1955-12-31")],
    ),
    (Recode(column="age", values={"9999": ""}), "age", [30, 18, None, 65]),
    (Recode(column="age", values={"18": "young"}), "age", ["30", "young", "9999", "65"]),
    (Recode(column="size", values={"S": "M", "M": "S"}), "size", ["S", "M", None, "L"]),
    (Recode(column="grade", values={"a": "b"}), "grade", ["b"] * 4),
    (Rename(column="age", name=" years "), "years", [30, 18, 9999, 65]),
    (Retype(column="age", kind="text"), "age", ["30", "18", "9999", "65"]),
    (Bin(column="age", name="n", by="edges", edges=[64, 18]), "n", ["18 – 64", "≤ 18", "> 64", "> 64"]),
    (Bin(column="height", name="n", by="count", bins=2), "n", ["> 1.7", None, "≤ 1.7", "≤ 1.7"]),
    (Scale(column="height", name="n", scaling="min-max"), "n", [1, None, 0, pytest.approx(0.5)]),
    (Compute(column="age", name="n", formula="age > 20 and member"), "n", [True, False, True, True]),
    (Sort(column="height", descending=True), "age", [30, 65, 9999, 18]),
    (Sort(column="grade"), "age", [30, 9999, 18, 65]),
    (Filter(column="size", keep="values", values=["S", "L"]), "age", [18, 65]),
    (Filter(column="age", keep="range", low="18", high="65"), "age", [30, 18, 65]),
    (Filter(column="born", keep="range", low="1990-05-01"), "age", [30, 18]),
    (Filter(column="height"), "age", [30, 9999, 65]),
    (Filter(column="age", keep="formula", formula="height > 1.65"), "age", [30, 65]),
    (DeleteRows(spans=[(1, 2)]), "age", [30, 65]),
]


@pytest.mark.parametrize(("edit", "name", "expected"), CASES, ids=lambda part: type(part).__name__)
def test_an_edit_gives_its_values_survives_json_and_leaves_the_old_table_alone(edit, name, expected):
    table = Table(people()).profiled()
    edited = type(edit).model_validate_json(edit.model_dump_json()).apply(table)
    assert values(edited, name) == expected
    assert all(column.series.equals(edited.frame[column.name]) for column in edited)
    pd.testing.assert_frame_equal(table.frame, people())


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (cell("age", "old"), "“old” does not suit “age”"),
        (cell("height", "1,250"), "two ways"),
        (cell("born", "02/04/2020"), "year-month-day"),
        (cell("born", "soon"), "“soon” does not suit"),
        (SetCells(rows=[3, 4], texts={"age": ["1", "2"]}), "past the edge"),
        (Rename(column="age", name="size"), "already a column"),
        (Retype(column="size", kind="number"), "No value"),
        (Retype(column="size", kind="ordered", order=["S", "M"]), "each of these once"),
        (Recode(column="size", values={"XL": "L"}), "no value XL"),
        (Scale(column="size", name="n"), "no numbers"),
        (Filter(column="age", keep="range", low="1e6"), "no rows"),
        (Filter(column="age", keep="formula", formula="age + 1"), "true or false"),
    ],
)
def test_an_edit_that_would_lose_or_garble_data_is_refused(edit, message):
    with pytest.raises(workbench.InputError, match=message):
        edit.apply(Table(people()))


def test_kinds_and_orders_reach_the_methods(table):
    edited = Table(table[["a", "b", "kind"]])
    for edit in (
        Retype(column="kind", kind="ordered", order=["r", "p", "q"]),
        Retype(column="b", kind="id"),
        Rename(column="b", name="c"),
    ):
        edited = edit.apply(edited)
    result = workbench.run("svm", edited.frame, target="kind")
    assert result.settings["features"] == ["a"] and list(result.tables["classes"]["class"]) == ["r", "p", "q"]


def test_rows_keep_their_numbers_and_a_counter_stays_an_id(table):
    counted = Table(table.reset_index(names="n"))
    edited = DeleteColumn(column="b").apply(Sort(column="a").apply(counted))
    assert edited.row_number(0) == table.a.argmin() + 1 and edited.column("n").kind is Kind.ID


def test_drawing_adds_moves_and_erases():
    table = blank(with_classes=True)
    for edit in (
        Draw(added=[(1, 2), (3, 4)], label="A"),
        Draw(added=[(5, 6)], label="B"),
        Draw(moved=(0, 7, 8)),
        Draw(erased=[1]),
    ):
        table = edit.apply(table)
    assert table.frame.reset_index().to_numpy().tolist() == [[0, 7, 8, "A"], [2, 5, 6, "B"]]


def test_recoding_to_an_ambiguous_number_is_refused():
    with pytest.raises(workbench.InputError, match="two ways"):
        Recode(column="n", values={"1": "1,250"}).apply(Table(pd.DataFrame({"n": [1, 2]})))
