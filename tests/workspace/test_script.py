import ast
import runpy
import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from workbench.core.request import Request
from workbench.data.files import open_table
from workbench.data.samples import SAMPLES
from workbench.data.source import Pasted
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.workspace.edits.columns import DeleteColumn
from workbench.workspace.edits.rows import Sort
from workbench.workspace.literals import comment, literal
from workbench.workspace.script import script, write_script

AWKWARD = "a\"b'''\\\nraise SystemExit\r<script>{x}"
TEXT = "x;y\n" + "".join(f"{n},5;{n * n % 7}\n" for n in range(12))


def repeated(table, path, method, edits=(), **settings):
    """What the script leaves defined, having checked its result."""
    result = workbench.run(method, table.frame, **settings)
    write_script(table, edits, result, path)
    defined = runpy.run_path(str(path))
    assert defined["result"].to_json() == result.to_json()
    return defined


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "it's 表.csv").write_text(TEXT)
    return path


def test_it_gives_what_was_chosen_and_leaves_out_the_defaults():
    table = SAMPLES["moons"].open()
    result = workbench.run("bagging", table.frame, model={"method": "svm", "C": 2}, n_estimators=3)
    run = next(node for node in ast.walk(ast.parse(script(table, (), result).text)) if getattr(node, "keywords", None))
    assert {keyword.arg: ast.literal_eval(keyword.value) for keyword in run.keywords} == {
        "target": "moon",
        "features": ["x", "y"],
        "task": "classification",
        "positive": "upper",
        "seed": 0,
        "model": {"method": "svm", "C": 2},
        "n_estimators": 3,
    }


def test_it_reads_the_file_with_its_options_and_can_move_with_it(source, tmp_path_factory):
    table = open_table(source, {"missing": ["4"], "kinds": {"x": "number"}})
    assert repeated(table, source.with_name("run.py"), "linear-regression", target="y")["data"]["y"].isna().sum() == 3
    moved = shutil.move(source.parent, tmp_path_factory.mktemp("elsewhere"))
    assert len(runpy.run_path(f"{moved}/run.py")["data"]) == 12


@pytest.mark.parametrize("fate", ["changed", "deleted", "pasted", "edited"])
def test_a_table_that_no_file_holds_is_written_beside_it(fate, source):
    table, edits = open_table(Pasted(TEXT) if fate == "pasted" else source), []
    if fate == "changed":
        source.write_text(TEXT + "1;1\n")
    if fate == "deleted":
        source.unlink()
    if fate == "edited":
        table = (edits := [Sort(column="y")])[0].apply(table)
    defined = repeated(table, source.with_name("run.py"), "k-means", edits, n_clusters=2)
    pd.testing.assert_frame_equal(defined["data"], table.frame)
    assert source.with_name("run-data.feather").exists()


def test_the_copy_keeps_kinds_orders_and_awkward_text(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "gone": 0,
            "count": np.arange(30),
            AWKWARD: pd.Categorical(rng.choice(["z", AWKWARD], 30), ["z", "unused", AWKWARD]),
            "grade": pd.Categorical(rng.choice([3, 1, 2], 30), [3, 1, 2], ordered=True),
            "code": rng.normal(size=30),
            "day": pd.date_range("2020", periods=30, tz="Asia/Shanghai", unit="s"),
        },
        rng.permutation(30),
    )
    frame.attrs["kinds"] = {"code": "id"}
    table = DeleteColumn(column="gone").apply(Table(frame).profiled())
    edits = [Sort(column=AWKWARD)]
    data = repeated(table, tmp_path / "run.py", "decision-tree", edits, target=AWKWARD, features=["grade"])["data"]
    pd.testing.assert_frame_equal(data, table.frame)
    assert [column.kind for column in Table(data)] == [column.kind for column in table]


def test_no_other_file_is_overwritten(source):
    (other := source.with_name("run-data.feather")).write_text("precious")
    for _ in range(2):
        repeated(open_table(Pasted(TEXT)), source.with_name("run.py"), "k-means", n_clusters=2)
    assert sorted(path.name for path in source.parent.glob("*.feather")) == ["run-data-2.feather", other.name]
    with pytest.raises(workbench.InputError, match="never changed"):
        repeated(open_table(source), source, "k-means", n_clusters=2)
    assert other.read_text() == "precious" and source.read_text() == TEXT


def test_it_says_when_the_fit_was_stopped_and_needs_no_data_if_the_run_had_none():
    job = Job(Request("k-means"), SAMPLES["blobs"].open(), lambda _: None)
    job.stop()
    job.run()
    assert "stopped early" in script(job.table, (), job.result).text
    assert "data = None" in script(Table.of(None), (), job.result).text


TEXTS = st.text(st.characters() | st.sampled_from("\"'\\\n\r\0\ud800"))
VALUES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS


@given(st.recursive(VALUES, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner)), TEXTS)
def test_any_value_stays_a_value_and_any_remark_a_comment(value, remark):
    (statement,) = ast.parse(f"pass\n\n{comment(remark)}\n{literal(value)}".encode()).body[1:]
    assert ast.literal_eval(statement.value) == value
