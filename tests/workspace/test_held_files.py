import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.folders import dark_and_light, picture, sound, write
from tests.projects import keep, save
from workbench.cli import main
from workbench.core.controls import Role
from workbench.data.files import open_table
from workbench.workspace.edits.columns import Rename
from workbench.workspace.edits.rows import Sort
from workbench.workspace.prediction import predict_file
from workbench.workspace.project import held, unpacked
from workbench.workspace.project.about import about
from workbench.workspace.project.file import read_project, write_project
from workbench.workspace.script import write_script
from workbench.workspace.session import Project, State

EDITS = Sort(column="file", descending=True), Rename(column="image", name="photo")


@pytest.fixture
def folder(tmp_path):
    return dark_and_light(tmp_path / "private place" / "pictures")


@pytest.fixture
def run(folder):
    return keep("naive-bayes", open_table(folder), EDITS)


@pytest.fixture
def path(run, tmp_path):
    save(tmp_path / "study.wbp", run)
    return tmp_path / "study.wbp"


def contents(table):
    return [Path(path).read_bytes() for path in table.suiting(Role.MEDIA)[0].series]


def rewritten(path, change):
    with ZipFile(path) as old:
        entries = {name: old.read(name) for name in old.namelist()}
    entries["project.json"] = json.dumps(change(json.loads(entries["project.json"])))
    with ZipFile(path, "w") as new:
        for name, content in entries.items():
            new.writestr(name, content)


def test_a_project_holds_each_file_once_and_needs_no_folder(run, path, folder, tmp_path):
    before, expected = contents(run.table), run.result.predict(run.table.frame)
    shutil.rmtree(folder)
    again = read_project(path).runs[0]
    predicted = again.result.predict(again.table.frame)
    assert contents(again.table) == before and predicted.equals(expected) and not predicted.attrs["notes"]
    with ZipFile(path) as archive:
        assert sum(name.startswith("files/") for name in archive.namelist()) == 24
        assert not any(b"private place" in archive.read(name) for name in archive.namelist())
    write_script(again.table, again.edits, again.result, script := tmp_path / "again.py")
    found = runpy.run_path(str(script))
    assert found["result"].values == run.result.values
    assert all(Path(one).is_relative_to(tmp_path / "again-files") for one in found["data"]["photo"])


def test_only_a_project_with_files_needs_the_new_version(path, tmp_path):
    table = open_table(write(tmp_path / "texts", {"a.txt": "x"}))
    write_project(Project(State(table, original=table)), tmp_path / "texts.wbp")
    assert (about(path)["version"], about(tmp_path / "texts.wbp")["version"]) == (2, 1)


def test_version_2_opens_whole():
    pictures, sounds = read_project(Path(__file__).with_name("version-2.wbp")).runs
    for run in pictures, sounds:
        predicted = run.result.predict(run.table.frame)
        assert predicted["prediction"].tolist() == run.table.frame["class"].tolist() and not predicted.attrs["notes"]


def test_saving_again_after_the_folder_is_deleted_loses_nothing(run, path, folder):
    before = contents(run.table)
    shutil.rmtree(folder)
    save(path, run)
    assert contents(read_project(path).state.table) == before


def test_a_file_that_went_before_the_first_save_is_named(run, folder, tmp_path):
    (folder / "dark" / "7.png").unlink()
    save(tmp_path / "study.wbp", run)
    assert "7.png" in str(read_project(tmp_path / "study.wbp").state.table.notes[0])


def test_a_store_is_filled_once_and_outlives_the_folder(run, folder, tmp_path, monkeypatch):
    project, before = Project(State(run.table, original=run.table)), contents(run.table)
    (store := tmp_path / "store").mkdir()
    write_project(project, store / "copy.wbp", store)
    with monkeypatch.context() as patch:
        patch.delattr(held, "_link")
        write_project(project, store / "copy.wbp", store)
    shutil.rmtree(folder)
    assert contents(read_project(store / "copy.wbp", store).state.table) == before


@pytest.mark.parametrize("kinds", [{"path": "image"}, {}])
def test_a_path_in_a_project_never_leads_to_a_local_file(folder, tmp_path, kinds):
    table = open_table(write(tmp_path, {"t.csv": f"path,x\n{folder}/dark/1.png,1\n{folder}/dark/2.png,2\n"}) / "t.csv")
    write_project(Project(State(table, original=table)), path := tmp_path / "study.wbp")
    rewritten(path, lambda content: content | {"tables": [content["tables"][0] | {"kinds": kinds}]})
    column = Sort(column="x").apply(read_project(path).state.table).columns["path"]
    assert column.is_media == bool(kinds)
    assert not column.is_media or all(unpacked.is_unpacked(one) and not Path(one).exists() for one in column.series)


@given(st.lists(st.text("./\\:aA \0", max_size=5) | st.sampled_from(["CON.png", "名" * 300]), max_size=8))
def test_any_names_get_places_of_their_own_inside_the_folder(names):
    places = list(map(held.Places().free, names))
    assert len({place.lower() for place in places}) == len(names)
    for number, name in (place.split("/") for place in places):
        assert number.isdigit() and name == name.rstrip(". ") != "" and len(name.encode()) < 256
        assert not {*"\\:\0"} & {*name} and not name.startswith("CON")


def test_the_unpacked_files_go_with_their_process_or_after_its_crash(path):
    code = "import sys, workbench; print(workbench.load(sys.argv[1]).photo[0])"
    own = Path(workbench.load(path)["photo"][0])
    (left := unpacked.own_folder().with_name("crashed")).mkdir()
    theirs = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True).stdout
    assert own.exists() and not left.exists() and not Path(theirs.strip()).parents[2].exists()


def test_a_new_folder_or_one_picture_is_predicted(run, tmp_path):
    new = write(tmp_path / "new", {"a.jpg": picture("JPEG", 60, (40, 50)), "b.png": picture(level=190), "c.txt": "x"})
    assert predict_file(run, new).frame["prediction"].tolist() == ["dark", "light"]
    assert predict_file(run, new / "b.png").frame["prediction"].tolist() == ["light"]
    with pytest.raises(workbench.InputError, match="no readable pictures"):
        predict_file(run, write(tmp_path / "songs", {"a.wav": sound()}))


def test_the_command_line_saves_sounds_once_and_predicts_one(tmp_path):
    pitches = {"low": 200, "high": 2000}
    write(tmp_path, {f"in/{name}/{at}.wav": sound(hertz=pitches[name] + at) for name in pitches for at in range(6)})
    write(tmp_path, {"new.flac": sound("FLAC", 2003)})
    study, out = str(tmp_path / "study.wbp"), tmp_path / "out.csv"
    for _ in range(2):
        assert main(["run", "knn", str(tmp_path / "in"), "--save", study]) == 0
    assert len(read_project(Path(study)).tables) == 1
    assert main(["predict", study, str(tmp_path / "new.flac"), "-o", str(out)]) == 0
    assert workbench.load(out)["prediction"].tolist() == ["high"]
