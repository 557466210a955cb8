import csv
import zipfile

import pandas as pd
import pytest

import workbench
from workbench.data.files import open_table
from workbench.data.table import Table
from workbench.workspace import export
from workbench.workspace.export import export_table

RISKY = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "{=A1}", "http://example.org"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_table_comes_back_as_it_went(suffix, tmp_path):
    frame = pd.DataFrame(
        {
            "名字": ['甲, "乙"', "two\nlines", None],
            "x": [-1 / 3, None, 1e-7],
            "=sign": ["+", "-1 – 1", "=A1"],
            "far": [1.5, float("inf"), -float("inf")],
            "n": [-1, 2, 3],
            "day": pd.to_datetime(["2020-01-02 03:04:05", None, "1850-12-31 00:00:00"]),
        }
    )
    export_table(Table(frame), path := tmp_path / f"a + b & 表.{suffix}")
    pd.testing.assert_frame_equal(workbench.load(path), frame, check_dtype=False, rtol=1e-14)


def test_text_that_looks_like_a_formula_stays_text(tmp_path):
    table = Table(pd.DataFrame({"=name": RISKY, "kind": pd.Categorical(RISKY)}))
    export_table(table, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell[0] in "=+-@"]
    export_table(table, tmp_path / "out.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet and "hyperlink" not in sheet
    assert workbench.load(tmp_path / "out.xlsx")["=name"].tolist() == RISKY


def test_the_source_file_is_never_overwritten(table, tmp_path):
    table.to_csv(path := tmp_path / "source.csv", index=False)
    with pytest.raises(workbench.InputError, match="never changed"):
        export_table(open_table(path), tmp_path / "." / "source.csv")


def test_a_failed_export_leaves_the_earlier_file_whole(table, tmp_path, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "out.csv").write_text("earlier")
    monkeypatch.setattr(export, "spreadsheet_text", full_disk)
    with pytest.raises(workbench.InputError, match="No space left"):
        export_table(Table(table), path)
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]
