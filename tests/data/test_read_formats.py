"""Every format but delimited text, and files that cannot be read."""

import gzip
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path
from threading import Event

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import xlsxwriter

import workbench
from workbench import InputError
from workbench.core.cancel import Cancelled, current_cancel
from workbench.data.files import open_table, preview_table, raw_lines

WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, engine="xlsxwriter"),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True, date_format="iso"),
    "json": lambda frame, path: frame.to_json(path, orient="records", indent=1, date_format="iso"),
    "sav": lambda frame, path: pyreadstat.write_sav(frame, path),
    "dta": lambda frame, path: pyreadstat.write_dta(frame, path),
}


def cells(frame):
    return {name: [None if pd.isna(cell) else cell for cell in column] for name, column in frame.items()}


def saved(folder, suffix, n_rows):
    frame = pd.DataFrame(
        {
            "x": np.where(np.arange(n_rows) == 1, np.nan, np.arange(n_rows) / 4),
            "label": np.resize(["Köln", "北京", "a, b"], n_rows),
            "day": pd.date_range("2021-03-04", periods=n_rows, freq="h"),
        }
    )
    WRITERS[suffix](frame, path := folder / f"a + 数据.{suffix}")
    return path, frame


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_table_comes_back_and_its_guesses_can_be_passed_back(tmp_path, suffix):
    path, frame = saved(tmp_path, suffix, 250)
    table, preview = open_table(path), preview_table(path)
    assert cells(table.frame) == cells(frame) and not table.notes
    assert cells(preview.frame) == cells(frame.head(200))
    assert cells(workbench.load(path, **preview.reading.used)) == cells(frame)
    assert bool(raw_lines(path)) == suffix.startswith(("csv", "json"))


@pytest.mark.parametrize("suffix", [suffix for suffix in WRITERS if suffix != "csv"])
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.9])
def test_a_truncated_file_is_refused(tmp_path, suffix, share):
    path, _ = saved(tmp_path, suffix, 250)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=r"cut short|not a whole JSON" if share else "is empty"):
        open_table(path)


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "xlsx", "jsonl", "sav", "parquet"])
def test_progress_rises_and_cancel_is_heard(tmp_path, suffix):
    path, _ = saved(tmp_path, suffix, 6000)
    open_table(path, report=(shares := []).append)
    assert shares == sorted(shares) and len(shares) > 2 and shares[-1] == 1
    token = current_cancel.set(cancel := Event())
    try:
        with pytest.raises(Cancelled):
            open_table(path, report=lambda share: share > 0.5 and cancel.set())
    finally:
        current_cancel.reset(token)


def test_a_workbook_with_a_cover_sheet_a_title_and_numbers_as_text(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet("About").write_column("A1", ["Notes", "See the next sheet"])
        sheet = book.add_worksheet("Sales")
        sheet.write("B2", "Sales by shop")
        for row, values in enumerate([["shop", "sum", "n"], ["007", 1.125, 1], ["010", "2,5", 2]], 3):
            sheet.write_row(row, 1, values)
        sheet.write_formula("D6", "=1/0", None, "#DIV/0!")
    table = open_table(path)
    assert cells(table.frame) == {"shop": ["007", "010"], "sum": [1.125, 2.5], "n": [1, None]}
    assert (table.reading.sheets, table.reading.used["header_row"]) == (["About", "Sales"], 4)
    assert table.reading.markers == {"n": ["#DIV/0!"]}
    assert list(workbench.load(path, sheet=1)) == list(workbench.load(path, sheet="About")) == ["Notes"]
    with pytest.raises(InputError, match="Did you mean “Sales”"):
        open_table(path, {"sheet": "sale"})


def test_open_document(tmp_path):
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    number = '<table:table-cell office:value-type="float" office:value="1.5"/>'
    rows = "".join(f"<table:table-row>{row}</table:table-row>" for row in (text("a") + text("b"), number + text("x")))
    with zipfile.ZipFile(path := tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="S">{rows}</table:table></office:body>')
    assert cells(workbench.load(path)) == {"a": [1.5], "b": ["x"]}


def test_parquet_keeps_its_types(tmp_path):
    grades = pd.Categorical(["low", "high"], ["low", "high"], ordered=True)
    table = {"code": ["1", "NA"], "price": [Decimal("1.5"), None], "day": [date(2021, 3, 4)] * 2, "list": [[1], None]}
    pyarrow.parquet.write_table(pa.table(table | {"grade": pa.array(grades)}), path := tmp_path / "t.parquet")
    frame = workbench.load(path)
    assert (cells(frame)["code"], cells(frame)["price"], frame.day.dtype.kind) == (["1", "NA"], [1.5, None], "M")
    assert frame.grade.dtype == grades.dtype and cells(frame)["list"] == ["[1]", None]
    assert cells(workbench.load(path, missing=["NA", "low", 1.5]).iloc[:, [0, 1, 4]]) == {
        "code": ["1", None],
        "price": [None, None],
        "grade": [None, "high"],
    }


def test_json_lines_are_flattened_and_matched_by_key(tmp_path):
    (path := tmp_path / "t.jsonl").write_text('{"a": 1, "b": {"c": [1]}}\n\n{"d": "x", "a": "2.5"}\n')
    assert cells(workbench.load(path)) == {"a": [1, 2.5], "b.c": ["[1]", None], "d": [None, "x"]}


def test_arff(tmp_path):
    header = "% about\n@RELATION r\n@attribute 'a b' REAL\n@attribute c {z, 'y, x'}\n@attribute s string\n@data\n"
    (path := tmp_path / "t.arff").write_text(header + "1.5, 'y, x', 'it\\'s'\n?,z,'?'\n{0 2, 2 'w, v'}\n")
    frame = workbench.load(path)
    assert cells(frame) == {"a b": [1.5, None, 2], "c": ["y, x", "z", "z"], "s": ["it's", "?", "w, v"]}
    assert list(frame.c.cat.categories) == ["z", "y, x"]
    path.write_text(header + "1,z\n")
    with pytest.raises(InputError, match="Line 7"):
        workbench.load(path)


def test_spss_labels_and_declared_gaps(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"mood": [2.0, 1, 9], "age": [30.0, 99, 90]}),
        path := tmp_path / "t.sav",
        variable_value_labels={"mood": {1: "low", 2: "high", 9: "refused"}, "age": {90: "90 or more"}},
        missing_ranges={"mood": [9], "age": [{"lo": 98, "hi": 99}]},
        variable_measure={"mood": "ordinal", "age": "scale"},
    )
    table = open_table(path)
    assert cells(table.frame) == {"mood": ["high", "low", None], "age": [30, None, 90]}
    assert table.frame.mood.min() == "low" and table.reading.markers == {"mood": ["9"], "age": ["99"]}
    assert cells(workbench.load(path, kinds={"mood": "number"}))["mood"] == [2, 1, None]
    assert cells(workbench.load(path, column_missing={"mood": []}))["mood"] == ["high", "low", "refused"]


def test_stata_labels(tmp_path):
    pd.DataFrame({"sex": pd.Categorical(["m", "f", None])}).to_stata(path := tmp_path / "t.dta", write_index=False)
    assert cells(workbench.load(path)) == {"sex": ["m", "f", None]}


@pytest.mark.parametrize(
    "text",
    [
        '#\tSYM\nNA\tX\n\n\n"\tPUNCT\n',
        '-DOCSTART- -X- O\n\n# NN SYM\nNA NN X\n\n" NN PUNCT\n',
        "# text = # NA\n1-2 _ _ _ _ _ _ _ _ _\n1 # _ SYM _ _ _ _ _ _\n2 NA _ X _ _ _ _ _ _\n\n"
        '1 " _ PUNCT _ _ _ _ _ _\n',
    ],
)
def test_conll_tokens_are_taken_literally(tmp_path, text):
    (path := tmp_path / "t.conll").write_text(text)
    expected = {"sequence": [1, 1, 2], "token": ["#", "NA", '"'], "label": ["SYM", "X", "PUNCT"]}
    assert cells(workbench.load(path)) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b" \n\n", "is empty"),
        (lambda: b"a,b\n", "no rows"),
        (lambda: np.random.default_rng(0).bytes(5000), "not a text table"),
        (lambda: ("a,b\n" + "1,北京\n" * 2000).encode()[:-2], "cut short"),
        (lambda: b"x" * 5_000_000, "line of more than"),
        (lambda: b"a," * 60_000 + b"a\n", "limit is 50,000"),
        (lambda: gzip.compress(b"0,0\n" * 15_000_000), "expands"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, content, cause):
    (path := tmp_path / "t.csv").write_bytes(content())
    with pytest.raises(InputError, match=cause):
        open_table(path)


def test_workbooks_that_would_fill_the_memory(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 60_000_000)
    with pytest.raises(InputError, match="expands"):
        open_table(path)
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "a")
        sheet.write("XFD1048576", "b")
    with pytest.raises(InputError, match="XFD1048576"):
        open_table(path)


def test_vanished_locked_and_folder(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="There is no file"):
        open_table(tmp_path / "gone.xlsx")
    with pytest.raises(InputError, match="is a folder with no readable text"):
        open_table(tmp_path)

    def locked(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", locked)
    with pytest.raises(InputError, match=r"Permission denied\. Close any program"):
        open_table(tmp_path / "open.xlsx")
