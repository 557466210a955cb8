import json
import os

import pytest

import workbench
from tests.folders import write
from workbench.cli import main
from workbench.data.column import Kind
from workbench.data.files import open_table, preview_table

CHINESE = "今天的比赛非常精彩，球队在最后一分钟进球，球迷们都很高兴。"


def test_a_file_is_a_row_and_its_subfolder_is_its_class(tmp_path):
    files = {"b/2.txt": "NA", "b/1": "12", "a/old/3.md": "one\n\ntwo ", "top.TXT": "", ".git/x": "no", "a/.DS": "no"}
    table = open_table(write(tmp_path, files))
    assert table.frame.fillna("-").to_numpy().tolist() == [
        ["top.TXT", "", "-"],
        ["a/old/3.md", "one\n\ntwo ", "a/old"],
        ["b/1", "12", "b"],
        ["b/2.txt", "NA", "b"],
    ]
    assert [column.kind for column in table] == [Kind.ID, Kind.TEXT, Kind.CATEGORY] and not table.notes
    assert preview_table(tmp_path).frame.equals(table.frame)


def test_each_file_has_its_own_encoding(tmp_path):
    texts = dict.fromkeys(["gbk", "utf-16", "utf-8", "utf-8-sig"], CHINESE) | {"cp1252": "Un café très apprécié à Noël"}
    frame = workbench.load(write(tmp_path, {f"{name}.txt": text.encode(name) for name, text in texts.items()}))
    assert frame.to_numpy().tolist() == sorted([f"{name}.txt", text] for name, text in texts.items())


def test_what_cannot_be_read_is_named_and_skipped(tmp_path):
    write(tmp_path, {"good.txt": "fine", "binary.txt": bytes(range(256)) * 9, "photo.png": "x"})
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.txt")
        (tmp_path / "link.txt").symlink_to(tmp_path / "gone")
    frame = workbench.load(tmp_path)
    assert frame["file"].tolist() == ["good.txt"]
    assert all(path.name in str(frame.attrs["notes"]) for path in tmp_path.iterdir() if path.name != "good.txt")
    (tmp_path / "good.txt").unlink()
    with pytest.raises(workbench.InputError, match="no readable text files"):
        workbench.load(tmp_path)


def test_the_command_line_classifies_a_folder(tmp_path, capsys):
    articles = workbench.sample("articles")[:80]
    write(tmp_path, {f"{row.subject}/my own text {row.Index}.txt": row.text for row in articles.itertuples()})
    assert main(["run", "naive-bayes", str(tmp_path), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["settings"]["target"], found["settings"]["text"]) == ("class", ["text"])
    assert found["values"]["test_accuracy"] > 0.9


@pytest.mark.parametrize(
    ("folders", "classes"),
    [
        (["test/a", "train/a", "train/b"], ["a", "a", "b"]),
        (["all/a/test", "all/a/train", "all/b/train"], ["a", "a", "b"]),
        (["all/a", "all/b"], ["all/a", "all/b"]),
    ],
)
def test_a_split_is_no_part_of_a_class(tmp_path, folders, classes):
    frame = workbench.load(write(tmp_path, {f"{folder}/x.txt": "x" for folder in folders}))
    assert frame["class"].tolist() == classes and ("read as one" in str(frame.attrs["notes"])) == (classes != folders)


def test_a_lone_text_can_be_one_row(tmp_path):
    write(tmp_path, {"a.txt": "one, two\n3, 4", "b.txt": b"\xff\0\0"})
    assert workbench.load(tmp_path / "a.txt", files="text").to_numpy().tolist() == [["a.txt", "one, two\n3, 4"]]
    with pytest.raises(workbench.InputError, match="cannot be read as text"):
        workbench.load(tmp_path / "b.txt", files="text", encoding="utf-8")
