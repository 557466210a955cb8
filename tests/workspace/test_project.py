import io
import json
import subprocess
import sys
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.projects import assert_alike, keep, save
from tests.tables import ordinary
from workbench.core.messages import Message
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.workspace.edits.columns import Compute
from workbench.workspace.edits.edit import Edit
from workbench.workspace.edits.rows import Sort
from workbench.workspace.project.archive import Packer, Unpacker
from workbench.workspace.project.file import EDITS, read_project, write_project
from workbench.workspace.runs import kept
from workbench.workspace.session import Project, State

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")


@pytest.fixture(scope="module")
def run():
    return keep("decision-tree", Table(ordinary(), "table.csv"), target="label", max_depth=3)


@pytest.fixture
def path(run, tmp_path):
    save(path := tmp_path / "a + b & 研究.wbp", run)
    return path


def rewrite(path, name, change):
    with ZipFile(path) as archive:
        parts = {one: archive.read(one) for one in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for one, content in parts.items():
            archive.writestr(one, change(content) if one.endswith(name) else content)


def in_new_process(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, encoding="utf-8")


leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just("$")
nested = st.recursive(leaves, lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(leaves, inner))


@given(nested)
def test_any_plain_value_comes_back(value):
    with ZipFile(io.BytesIO(), "w") as archive:
        text = json.dumps(Packer(archive).pack(value), allow_nan=False)
        assert repr(json.loads(text, object_hook=Unpacker(archive))) == repr(value)


def test_every_kind_of_column_comes_back_with_its_type_and_row_numbers(tmp_path):
    frame = pd.DataFrame(
        {
            'a "b"\n<script>': [1.5, np.nan, np.inf],
            "whole": [1, 2**62, 3],
            "text": ["=1+1", None, "西瓜"],
            "coded": pd.Categorical([3, 1, 3], [3, 2, 1], ordered=True),
            "flag": pd.array([True, None, False], "boolean"),
            "mixed": [True, None, "x"],
            "when": pd.to_datetime(["2021-03-04 05:06", None, "1850-01-01 00:00"], utc=True),
        },
        index=[7, 0, 3],
    )
    frame.attrs["kinds"] = {"whole": "id"}
    table = Table(frame)
    write_project(Project(State(table, original=table)), path := tmp_path / "p.wbp")
    pd.testing.assert_frame_equal(loaded := workbench.load(path), frame)
    assert loaded.attrs["kinds"] == {"whole": "id"}


def test_each_run_keeps_its_own_data_and_unchanged_columns_are_stored_once(tmp_path):
    table = Table(pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 10))).add_prefix("x"))
    edits = [Compute(column="x0", name="twice", formula="2 * x0"), Sort(column="x1")]
    runs = [keep("t-test-one-sample", table, edits[:n], str(n), value="x0") for n in range(3)]
    sizes = []
    for n in 1, 2, 3:
        save(path := tmp_path / "p.wbp", *runs[:n])
        sizes.append(path.stat().st_size)
    assert sizes[1] < 1.3 * sizes[0] < sizes[2]
    project = read_project(path)
    for got, expected in zip(project.runs, runs, strict=True):
        pd.testing.assert_frame_equal(got.table.frame, expected.table.frame)
        assert got.edits == expected.edits and got.original is project.state.original


def test_every_edit_has_a_name_in_the_format():
    def concrete(kind):
        return {one for child in kind.__subclasses__() for one in concrete(child)} or {kind}

    assert concrete(Edit) == set(EDITS.values())


def test_results_are_read_without_fitting(path, run, monkeypatch):
    monkeypatch.setattr("workbench.workspace.refitting.start", None)
    assert workbench.open_project(path)["kept"].values == run.result.values
    assert_alike(read_project(path).runs[0].view, run.view)


def test_a_new_process_predicts_identically(path, run):
    code = "import sys, workbench as w; p = sys.argv[1]; print(w.open_project(p)['kept'].predict(w.load(p)).to_csv())"
    assert in_new_process(code, path).stdout.split() == run.result.predict(run.table.frame).to_csv().split()


def test_a_refit_that_differs_from_the_fingerprint_says_so(run, tmp_path):
    fingerprint = run.fingerprint.copy()
    fingerprint.iloc[:3, -1] += 0.01
    save(path := tmp_path / "p.wbp", replace(run, fingerprint=fingerprint))
    notes = workbench.open_project(path)["kept"].predict(run.table.frame).attrs["notes"]
    assert "differs on 3 of 120 rows" in notes[0]


def test_a_stopped_fit_is_refitted_to_the_same_step(tmp_path):
    job = Job(Request("gradient-boosting", {"target": "amount"}), table := Table(ordinary()), lambda job: job.stop())
    job.run()
    save(path := tmp_path / "p.wbp", kept(job, "stopped"))
    predicted = workbench.open_project(path)["stopped"].predict(table.frame)
    assert job.stopped_at == 1 and predicted.equals(job.result.predict(table.frame))


def test_a_wrong_byte_or_a_cut_anywhere_is_reported_or_harmless(path, run):
    whole, random, n_refused = path.read_bytes(), np.random.default_rng(0), 0
    for place in random.integers(len(whole), size=25):
        for damaged in whole[:place], whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]:
            path.write_bytes(damaged)
            try:
                (again,) = read_project(path).runs
            except workbench.InputError as error:
                assert "damaged" in str(error) and path.read_bytes() == damaged
                n_refused += 1
            else:
                assert again.result.to_json() == run.result.to_json() and again.table.frame.equals(run.table.frame)
                assert_alike(again.view, run.view)
    assert n_refused > 35


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("about.json", b'"version": 1', b'"version": 3'),
        ("project.json", b'"decision-tree"', b'"future-tree"'),
        ("project.json", b'"max_depth"', b'"future_depth"'),
    ],
)
def test_a_newer_file_says_so(path, part, old, new):
    rewrite(path, part, lambda content: content.replace(old, new))
    with pytest.raises(workbench.InputError, match="newer"):
        read_project(path)


def test_nothing_is_unpickled_or_looked_up(path):
    np.save(pickled := io.BytesIO(), np.array([{}], object), allow_pickle=True)
    rewrite(path, ".npy", lambda _: pickled.getvalue())
    with pytest.raises(workbench.InputError, match="damaged"):
        read_project(path)
    with pytest.raises(KeyError):
        str(Message("{x.__class__}", {"x": 1}))


@posix_only
def test_a_kill_during_a_save_leaves_the_previous_file(path):
    before = path.read_bytes()
    code = """
import os, pathlib, sys
from workbench.workspace.project import archive, file
project = file.read_project(path := pathlib.Path(sys.argv[1]))
archive.np.save = lambda *_, **__: os.kill(os.getpid(), 9)
file.write_project(project, path)"""
    assert in_new_process(code, path).returncode == -9
    assert path.read_bytes() == before


@posix_only
def test_a_full_disk_leaves_the_previous_file_and_no_litter(path):
    before = path.read_bytes()
    code = """
import pathlib, resource, sys
from workbench.workspace.project import file
project = file.read_project(path := pathlib.Path(sys.argv[1]))
for room in 100, 2000, path.stat().st_size - 100:
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, -1))
    try:
        file.write_project(project, path)
    except file.InputError as error:
        print(error)"""
    assert in_new_process(code, path).stdout.count("could not be saved") == 3
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]
