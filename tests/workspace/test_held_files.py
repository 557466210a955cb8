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
from workbench.workspace.project.missing import MissingFiles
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


def refusal(path, run):
    with pytest.raises(MissingFiles) as caught:
        save(path, run)
    return caught.value


def test_a_file_that_went_before_the_first_save_is_left_out_only_knowingly(run, folder, tmp_path):
    (kept := folder / "dark" / "7.png").rename(spare := write(tmp_path, {"spare/dark/7.png": ""}) / "spare/dark/7.png")
    (study := tmp_path / "study.wbp").write_text("older")
    assert refusal(study, run).names == {str(kept): "dark/7.png"} and study.read_text() == "older"
    write_project(Project(State(run.table, original=run.original), (run,)), study, excused={str(kept)}.__contains__)
    again = read_project(study).runs[0]
    assert "saved: dark/7.png." in str(again.table.notes[0])
    assert main(["run", "naive-bayes", str(study), "--save", str(study)]) == 0
    refusal(study, again).find_in(spare.parents[1])
    save(study, again)
    assert not (table := read_project(study).state.table).notes and spare.read_bytes() in contents(table)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_moved_folder_is_found_again_but_not_in_other_files_of_the_same_names(folder, tmp_path):
    table, study = open_table(folder), tmp_path / "study.wbp"
    before, _ = contents(table), keep("naive-bayes", table)
    moved = folder.rename(tmp_path / "moved")
    run = keep("naive-bayes", table)  # from the features that are remembered
    other = write(tmp_path / "other", {name: picture(size=(20, 20)) for name in table.frame["file"]})
    for wrong in other, moved / "dark":
        refusal(study, run).find_in(wrong)
    missing = refusal(study, run)
    assert len(missing.names) == 24
    missing.find_in(moved)
    save(study, run)
    again = read_project(study).runs[0]
    assert contents(again.table) == before and not again.result.predict(again.table.frame).attrs["notes"]


def test_the_copies_in_a_project_stand_in_for_a_moved_folder(run, path, folder, tmp_path):
    before = contents(run.table)
    folder.rename(tmp_path / "moved")
    varied = keep("naive-bayes", run.table, augment={"copies": 1})
    assert varied.fingerprint["prediction"].tolist() == run.table.frame["class"].tolist()
    workbench.export_augmented(run.table.frame, tmp_path / "more", copies=1)
    assert (tmp_path / "more/light/9.png").read_bytes() == before[0]
    write_script(run.table, run.edits, run.result, script := tmp_path / "again.py")
    assert Path(runpy.run_path(str(script))["data"]["photo"].iloc[0]).read_bytes() == before[0]


def test_a_copy_does_not_stand_in_for_a_file_that_has_changed_since(run, path, folder):
    write(folder, {"dark/7.png": picture(size=(20, 20))})
    table = open_table(folder)
    shutil.rmtree(folder)
    with pytest.raises(MissingFiles, match=r"1 file .*: dark/7\.png"):
        write_project(Project(State(table, original=table)), path)


def test_an_open_project_outlives_its_unpacked_files(run, path):
    again = read_project(path).runs[0]
    shutil.rmtree(Path(again.table.frame["photo"].iloc[0]).parents[1])
    save(path, again)
    assert contents(read_project(path).state.table) == contents(run.table)


def test_the_command_line_saves_without_a_file_only_when_told_to(folder, tmp_path, capsys):
    workbench.load(folder).drop(columns="image").to_csv(labels := folder / "labels.csv", index=False)
    (folder / "dark" / "7.png").unlink()
    command = ["run", "naive-bayes", str(labels), "--kind", "file=image", "--save", str(study := tmp_path / "a.wbp")]
    assert main(command) == 2 and not study.exists()
    assert "dark/7.png. Put the files back" in capsys.readouterr().err
    assert main([*command, "--without-missing-files"]) == 0 and read_project(study).runs


def test_a_file_that_is_damaged_in_the_middle_is_named_with_its_folder(folder, tmp_path):
    write(folder, {"light/3.png": (whole := picture())[:60] + bytes(100) + whole[160:]})
    save(study := tmp_path / "study.wbp", run := keep("naive-bayes", open_table(folder)))
    again = workbench.load(study)
    for notes in (
        run.result.notes,
        workbench.run("pca", again).notes,
        run.result.predict(again.tail(8)).attrs["notes"],
        run.result.predict(run.table.frame[["image"]]).attrs["notes"],
    ):
        assert "cannot be read: light/3.png." in str(notes)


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


@pytest.mark.parametrize(
    ("name", "content", "options", "expected"),
    [
        ("a.txt", "Class\nrain, and more rain\nwind", {}, ["weather"]),
        ("a", "goal", {}, ["sport"]),
        ("a.txt", "Text\ngoal\nrain", {}, ["sport", "weather"]),
        ("a.txt", "Text\ngoal\nball", {"files": "text"}, ["sport"]),
        ("a.csv", "id,text\n1,goal\n2,rain", {}, ["sport", "weather"]),
    ],
)
def test_a_model_of_a_folder_of_texts_predicts_one_text_or_a_table(tmp_path, name, content, options, expected):
    words = {"sport": "goal ball team", "weather": "rain wind cloud"}
    folder = write(tmp_path / "in", {f"{kind}/{at}.txt": f"{words[kind]} {at}" for kind in words for at in range(6)})
    run = keep("naive-bayes", open_table(folder))
    assert predict_file(run, write(tmp_path, {name: content}) / name, options).frame["prediction"].tolist() == expected
