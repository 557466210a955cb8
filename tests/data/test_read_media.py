import os

import numpy as np
import pandas as pd
import pytest
import soundfile
from PIL import Image

import workbench
from tests.folders import dark_and_light, picture, sound, write
from workbench.cli import main
from workbench.core.controls import Role
from workbench.data.column import Kind
from workbench.data.files import open_table
from workbench.data.media import open_picture, open_sound, picture_size, sound_length, waveform
from workbench.data.table import Table
from workbench.workspace.edits.columns import Compute, Rename, Retype
from workbench.workspace.edits.rows import DeleteRows, Filter, Sort
from workbench.workspace.edits.values import Recode, SetCells

PNG, WAV = picture(), sound()


def test_a_row_names_its_file_wherever_the_program_then_goes(tmp_path, monkeypatch):
    write(tmp_path, {"pets/猫/é 1.PNG": PNG, "pets/dog/png.jpg": PNG, "pets/dog/bare": picture("JPEG")})
    monkeypatch.chdir(tmp_path)
    frame = workbench.load("pets")
    assert frame["file"].tolist() == ["dog/bare", "dog/png.jpg", "猫/é 1.PNG"] and not frame.attrs["notes"]
    assert frame["image"].tolist() == [str(tmp_path / "pets" / name) for name in frame["file"]]
    assert frame["class"].tolist() == ["dog", "dog", "猫"]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"])
def test_a_whole_picture_is_not_decoded_and_a_broken_one_is_named(tmp_path, monkeypatch, format):
    whole, ending = picture(format, size=(64, 64)), format.lower()
    write(tmp_path, {f"whole.{ending}": whole})
    with monkeypatch.context() as patch:
        patch.delattr("workbench.data.media.plain")
        assert len(workbench.load(tmp_path)) == 1
    broken = {f"half.{ending}": whole[: len(whole) // 2], f"empty.{ending}": b"", f"page.{ending}": "<html>"}
    frame = workbench.load(write(tmp_path, broken | {f"padded.{ending}": whole + bytes(100)}))
    assert frame["file"].tolist() == [f"padded.{ending}", f"whole.{ending}"]
    assert all(name in frame.attrs["notes"][0] for name in broken)


@pytest.mark.parametrize("format", ["WAV", "FLAC", "OGG", "MP3", "AIFF"])
def test_sounds_keep_their_pitch_and_broken_ones_are_named(tmp_path, format):
    whole, ending = sound(format, seconds=2), format.lower()
    broken = {f"empty.{ending}": b"", f"page.{ending}": "<html>" * 99}
    broken |= {} if format == "MP3" else {f"half.{ending}": whole[: len(whole) // 2]}  # which has no length to miss
    frame = workbench.load(write(tmp_path, broken | {f"鸟.{ending}": whole}))
    assert len(frame) == 1 and all(name in frame.attrs["notes"][0] for name in broken)
    samples, rate = open_sound(frame["audio"][0], 1)
    assert (len(samples), rate, np.abs(np.fft.rfft(samples)).argmax()) == (8000, 8000, 440)
    assert sound_length(frame["audio"][0]) == pytest.approx(2, abs=0.2)


def test_channels_are_averaged_and_a_waveform_keeps_every_peak(tmp_path):
    stereo = np.zeros((1000, 2))
    stereo[[10, 990]] = [0.5, 0.25], [-1, 0]
    soundfile.write(path := str(tmp_path / "a.wav"), stereo, 1000, "FLOAT")
    assert [part.tolist() for part in waveform(path, 2)] == [[0, 0.5], [0, -0.5], [0.375, 0]]


def test_a_picture_is_upright_opaque_and_never_enlarged(tmp_path):
    (exif := Image.Exif())[0x0112] = 6
    write(tmp_path, {"turned.jpg": picture("JPEG", size=(400, 200), exif=exif)})
    Image.new("LA", (4, 6)).save(tmp_path / "clear.png")
    assert picture_size(turned := str(tmp_path / "turned.jpg")) == (200, 400)
    assert open_picture(turned, 20).size == (20, 40)
    assert np.array_equal(open_picture(str(tmp_path / "clear.png"), 20), np.full((6, 4), 255))
    with pytest.raises(workbench.InputError, match=r"gone\.png"):
        open_picture(str(tmp_path / "gone.png"), 8)


def test_litter_is_ignored_and_the_rest_is_named(tmp_path):
    litter = dict.fromkeys(["a/Thumbs.db", "a/._1.png", ".DS_Store", "desktop.ini", "__MACOSX/a/._1.png"], "x")
    write(tmp_path, {"a/1.png": PNG, "README.txt": "x", "LICENSE": "x", "a/2.HEIC": "x"} | litter)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.png")
    table = open_table(tmp_path)
    *_, undecoded, others = map(str, table.notes)
    assert table.frame["file"].tolist() == ["a/1.png"] and not table.reading.questions
    assert "converted" in undecoded and "2.HEIC" in undecoded and others.endswith("LICENSE, README.txt.")
    with pytest.raises(workbench.InputError, match="converted"):
        workbench.load(write(tmp_path / "phone", {"memo.m4a": "x"}))


def test_an_even_mix_is_asked_about_and_illustrated_texts_stay_texts(tmp_path):
    write(tmp_path, {f"{at}.png": PNG for at in range(9)} | {"a.md": "x", "b.md": "y", "c.wav": WAV})
    table = open_table(tmp_path)
    assert table.frame["text"].tolist() == ["x", "y"] and "--files" in str(table.reading.questions[0])
    assert [len(workbench.load(tmp_path, files=kind)[kind]) for kind in ("image", "audio")] == [9, 1]


@pytest.mark.parametrize(
    ("folders", "classes"),
    [
        (["test/cat", "train/cat", "train/dog"], ["cat", "cat", "dog"]),
        (["all/Test", "all/train_set/dog"], ["-", "dog"]),
        (["images/cat", "images/dog"], ["cat", "dog"]),
        (["plane/old", "train/old"], ["plane/old", "train/old"]),
        (["test", "train"], ["test", "train"]),
        (["cat/test", "cat/train", "dog", "train/train"], ["cat", "cat", "dog", "train"]),
        (["all/cat/train", "all/dog/val"], ["cat", "dog"]),
        (["rail/train", "rail/tram", "school/test"], ["rail/train", "rail/tram", "school/test"]),
        (["01", "1"], ["01", "1"]),
    ],
)
def test_outer_folders_that_say_nothing_are_no_part_of_a_class(tmp_path, folders, classes):
    frame = workbench.load(write(tmp_path, {f"{folder}/x.png": PNG for folder in folders}))
    assert frame["class"].fillna("-").tolist() == classes


def test_a_lone_file_can_be_one_row(tmp_path):
    write(tmp_path, {"a.png": PNG, "b.wav": WAV, "c.wav": "x"})
    assert workbench.load(tmp_path / "a.png", files="image").to_numpy().tolist() == [["a.png", str(tmp_path / "a.png")]]
    assert list(workbench.load(tmp_path / "b.wav")) == ["file", "audio"]
    with pytest.raises(workbench.InputError, match=r"c\.wav” is damaged"):
        workbench.load(tmp_path / "c.wav")


def test_the_kind_survives_pandas_and_suits_no_other_role(tmp_path):
    frame = workbench.load(dark_and_light(tmp_path))
    mixed = pd.concat([frame.sample(5), pd.DataFrame(frame.to_dict())]).astype(object).rename(columns={"image": "x"})
    assert not mixed.attrs and (column := Table(mixed).columns["x"]).kind is Kind.IMAGE
    assert [role for role in Role if column.suits(role)] == [Role.MEDIA] and not column.is_prose
    assert "image (pictures)" in str(workbench.run("describe", frame).notes)


def test_paths_in_a_file_are_opened_only_on_request(tmp_path):
    frame = workbench.load(dark_and_light(tmp_path))
    frame.to_csv(path := tmp_path / "labels.csv", index=False)
    assert not open_table(path).suiting(Role.MEDIA)
    table = open_table(path, {"kinds": {"file": "image"}})
    assert table.columns["file"].kind is Kind.IMAGE and table.frame["file"].tolist() == frame["image"].tolist()
    with pytest.raises(workbench.InputError, match="names no files"):
        open_table(path, {"kinds": {"class": "audio"}})


def test_a_table_that_lists_files_says_how_to_learn_from_them(tmp_path, capsys):
    workbench.load(dark_and_light(tmp_path)).drop(columns="image").to_csv(path := tmp_path / "labels.csv", index=False)
    (question,) = open_table(path).reading.questions
    assert "--kind file=image" in str(question) and workbench.load(path).attrs["notes"] == [str(question)]
    assert main(["run", "knn", str(path)]) == 2 and str(question) in capsys.readouterr().err
    assert not any(open_table(path, {"kinds": {"file": kind}}).notes for kind in ("image", "id"))


def test_an_exported_set_opens_with_its_numeric_target(tmp_path):
    names = ["-1.png", *(f"{at}.png" for at in range(11))]
    frame = workbench.load(write(tmp_path / "in", dict.fromkeys(names, PNG))).assign(age=np.arange(12) / 2)
    workbench.export_augmented(frame, tmp_path / "out", target="age", copies=1)
    again, ages = workbench.load(tmp_path / "out"), dict(zip(frame["file"], frame["age"], strict=True))
    assert len(again) == 24 and not again.attrs["notes"]
    assert again["age"].tolist() == [ages[name.replace("~variant1", "")] for name in again["file"]]
    assert workbench.run("knn", again).settings["target"] == "age"


def test_edits_move_files_with_their_rows_and_never_rewrite_them(tmp_path):
    table = open_table(dark_and_light(tmp_path))
    for edit in (
        Sort(column="image", descending=True),
        Filter(column="class", keep="values", values=["light"]),
        DeleteRows(spans=[(1, 11)]),
        Rename(column="image", name="x"),
    ):
        table = edit.apply(table)
    assert table.columns["x"].kind is Kind.IMAGE and table.frame["x"].tolist() == [str(tmp_path / "light" / "9.png")]
    for edit in (
        Retype(column="x", kind="text"),
        Recode(column="x"),
        SetCells(rows=[0], texts={"x": ["y"]}),
        Compute(column="x", name="y", formula="x"),
    ):
        with pytest.raises(workbench.InputError, match="holds files"):
            edit.apply(table)
