"""Delimited text. Each test runs row by row, as a small file is read, and in bulk, as a large one is."""

import csv
import gzip
import io
from datetime import date

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import workbench
from workbench import InputError
from workbench.data.column import Kind
from workbench.data.files import open_table, preview_table, raw_lines
from workbench.data.readers import bulk, delimited
from workbench.data.readers.retype import retyped
from workbench.data.source import Pasted


@pytest.fixture(params=["row by row", "in bulk"])
def read(request, tmp_path, monkeypatch):
    if request.param == "in bulk":
        monkeypatch.setattr(delimited, "FEWEST_BULK_LINES", 0)

    def read(text, saved_as="utf-8", **options):
        (path := tmp_path / "table.csv").write_bytes(text.encode(saved_as))
        return open_table(path, options)

    return read


def cells(table):
    return {name: [None if pd.isna(cell) else cell for cell in column] for name, column in table.frame.items()}


def notes(table):
    return " ".join(map(str, table.notes))


def test_a_clean_file_has_no_notes_and_its_guesses_can_be_passed_back(read):
    table = read("a,b\n1.5,x\n2.5,y\n")
    assert not table.notes and not table.reading.questions and "sheet" not in table.reading.used
    awkward = "Report\n\nwhen;size\n13/04/2021;1,5\n01/05/2021;?\n"
    used = read(awkward).reading.used
    assert (used["header_row"], used["decimal"], used["date_order"], used["missing"]) == (3, "comma", "dmy", ["?"])
    assert cells(read(awkward, **used)) == cells(read(awkward))


def test_one_number_format_serves_the_whole_file(read):
    assert cells(read("a;b\n1,250;2,5\n0,125;3,75\n")) == {"a": [1.25, 0.125], "b": [2.5, 3.75]}


def test_a_quoted_padded_number_with_thousands(read):
    assert cells(read('name,total sales\nx," 1,200.50 "\n')) == {"name": ["x"], "total sales": [1200.5]}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("色泽,密度\n青绿,0.697\n乌黑,0.774\n", "gbk"),
        ("色泽\t密度\n青绿\t0.697\n乌黑\t0.774\n", "utf-16"),
        ("ville,âge\nOrléans,3\nBesançon,4\n", "cp1252"),
        ("ville,âge\nOrléans,3\n", "utf-8-sig"),
    ],
)
def test_encodings_give_the_same_table(read, text, encoding):
    assert cells(read(text, encoding)) == cells(read(text))
    assert next(iter(read(text, encoding).columns)) in ("色泽", "ville")


def test_gbk_after_a_megabyte_of_digits(read):
    assert read("a,b\n" + "1234567,x\n" * 110_000 + "1,青绿色的西瓜\n", "gbk").frame.b.iloc[-1] == "青绿色的西瓜"


@pytest.mark.parametrize(("delimiter", "last"), [(",", "1.5"), (";", "1,5")])
def test_a_decimal_after_50000_integers(read, delimiter, last):
    frame = read(("a,b\n" + "7,1\n" * 50_000).replace(",", delimiter) + f"{last}{delimiter}1\n").frame
    assert frame.a.iloc[-1] == 1.5 and frame.b.dtype == "int64"


def test_a_stray_word_is_missing_and_named(read):
    table = read("a,b\n1,1\n2,2\noops,3\n4,4\n")
    assert cells(table)["a"] == [1, 2, None, 4] and "“oops” in row 3" in notes(table)


def test_repeated_headers_are_renamed(read):
    table = read("x,x,x (2)\n1,2,3\n")
    assert cells(table) == {"x": [1], "x (3)": [2], "x (2)": [3]} and "x → x (3)" in notes(table)


def test_markers_are_shown_and_can_be_changed_by_column(read):
    text = "country,region,n\nNA,NA,1\nDE,Europe,NA\nFR,Europe,3\n"
    table = read(text)
    assert cells(table)["country"][0] == "NA" and table.reading.markers == {"region": ["NA"], "n": ["NA"]}
    changed = cells(read(text, column_missing={"country": ["NA"], "region": []}))
    assert (changed["country"][0], changed["region"][0], changed["n"][1]) == (None, "NA", None)


def test_a_declared_number_is_left_out_of_analyses(read):
    table = read("x,g\n1.5,a\n2.5,a\n9999.0,a\n4,b\n6,b\n9999,b\n", missing=9999)
    assert cells(table)["x"] == [1.5, 2.5, None, 4, 6, None] and table.reading.markers == {"x": ["9999"]}
    assert workbench.run("t-test-independent", table.frame).values["p"] == pytest.approx(
        workbench.run("t-test-independent", table.frame.dropna()).values["p"]
    )


def test_a_row_of_markers_is_kept_and_an_empty_row_is_not(read):
    assert cells(read("a,b\n1,2\nNA,NA\n3,4\n"))["a"] == [1, None, 3]
    assert cells(read("a,b\n1,2\n,\n3,4\n"))["a"] == [1, 3]


@pytest.mark.parametrize(("row", "padded"), [("5", [5, None]), ("5,6,7", [5, 6, 7])])
def test_an_uneven_row_is_named_by_line(read, row, padded):
    text = f'a,b\n1,2\n\n"3\n",4\n{row}\n8,9\n'
    with pytest.raises(InputError, match="Line 6 ") as refusal:
        read(text)
    assert refusal.value.setting == "uneven_rows"
    table = read(text, uneven_rows="pad")
    assert [column[2] for column in cells(table).values()] == padded and "Lines: 6" in notes(table)
    assert cells(read(text, uneven_rows="skip"))["a"] == [1, 3, 8]


def test_an_ambiguous_date_order_is_a_question(read):
    text = "day,n\n03/04/2021,1\n05/06/2021,2\n"
    table = read(text)
    assert cells(table)["day"][0] == "03/04/2021" and "ambiguous" in str(table.reading.questions[0])
    assert cells(read(text, date_order="dmy"))["day"][0] == pd.Timestamp("2021-04-03")
    assert cells(read(text, date_order="mdy"))["day"][0] == pd.Timestamp("2021-03-04")
    assert read("day,n\n13/04/2021,1\n04/13/2021,2\n").reading.questions


def test_an_ambiguous_decimal_mark_is_a_question(read):
    text = "a\tb\n1,250\t3\n2,500\t4\n"
    assert read(text).reading.questions and cells(read(text))["a"] == [1250, 2500]
    chosen = read(text, decimal=",")
    assert not chosen.reading.questions and cells(chosen)["a"] == [1.25, 2.5]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("$1,200.50", 1200.5),
        ("-$3.5", -3.5),
        ("(2.5)", -2.5),
        ("1.200,50 €", 1200.5),
        ("1\u00a0200,5", 1200.5),
        ("CHF 1'200.50", 1200.5),
        ("12.5%", 12.5),
        ("−1.5e-3", -0.0015),
        ("１２．５", 12.5),
        ("007", "007"),
        ("12345678901234567890", "12345678901234567890"),
        ("1.2.10", "1.2.10"),
        ("Zu\u0308rich", "Zürich"),
        ("2021年3月14日", pd.Timestamp("2021-03-14")),
        ("14-Mar-21", pd.Timestamp("2021-03-14")),
        ("March 14, 2021", pd.Timestamp("2021-03-14")),
        ("3/14/2021 12:05 AM", pd.Timestamp("2021-03-14 00:05")),
        ("2021-03-14T10:00:00+02:00", pd.Timestamp("2021-03-14 08:00")),
    ],
)
def test_spellings_of_a_value(read, written, value):
    assert cells(read(f"n|x\n1|{written}\n2|{written}\n"))["x"] == [value, value]


@pytest.mark.parametrize(
    "text",
    [
        "Survey, 2021\nsecond line\n\nname;size;n\na b;1,5;1\nc;2,5;2\n",
        "# made by, a, program\n# on Monday\nname,size,n\na b,1.5,1\n# a remark\nc,2.5,2\n",
        "sep=;\r\nname;size;n\r\na b;1.5;1\r\nc;2.5;2\r\n",
        '  name   size  n\n "a b"    1.5  1\n     c    2.5  2\n',
        ",,,,\n,name,size,,n\n,a b,1.5,,1\n,,,,\n,c,2.5,,2\n",
        "name,size,n\ra b,1.5,1,\rc,2.5,2,\r",
        'name, size, n\n "a b" , 1.5 , 1\n c , 2.5 , 2\n\x1a',
        "'name','size','n'\n'a b',1.5,1\n'c',2.5,2\n",
        "name,size,n\na b,1.5,1\nc,2.5,2\n\nSource: a survey\n",
        "name,size,n\n,cm,count\na b,1.5,1\nc,2.5,2\nTotal,4,3\n",
        "name,size,n\na b,1.5,1\nname,size,n\nc,2.5,2\n",
    ],
)
def test_layouts_give_the_same_table(read, text):
    assert cells(read(text)) == {"name": ["a b", "c"], "size": [1.5, 2.5], "n": [1, 2]}


def test_a_row_called_total_that_adds_nothing_up_is_data(read):
    assert cells(read("firm,sales\nShell,3\nBP,2\nTotal,4\n"))["firm"][-1] == "Total"


def test_headers_are_found_or_given(read):
    assert cells(read("1,a\n2,b\n")) == {"column 1": [1, 2], "column 2": ["a", "b"]}
    assert cells(read("1,a\n2,b\n", header_row=1)) == {"1": [2], "a": ["b"]}
    assert cells(read("x,y\na,b\n", header_row=0))["column 1"] == ["x", "a"]
    assert list(read("land,2020,2021\nDE,5,3\nFR,2,9\n").columns) == ["land", "2020", "2021"]
    assert cells(read('"x" "y"\n"1" 5 6\n"2" 7 8\n'))["x"] == [5, 7]
    assert list(read("#,x\n1,5\n2,6\n").columns) == ["#", "x"]
    assert list(read("% fat,n\nlow,high\nlow,low\n").columns) == ["% fat", "n"]
    assert "row names" in notes(read("a,b\n1,2,3\n4,5,6\n"))


@pytest.mark.parametrize("column", [["New York", "San Jose"], ["Room 1", "Room 2", "Room 3"], ["Lee, A", "Doe, J"]])
def test_one_column_is_not_split(read, column):
    assert cells(read("\n".join(["name", *column]))) == {"name": column}


def test_stray_quotes_swallow_no_rows(read):
    assert len(read('ham\t"Hi there\nspam\tsay "yes" now\nham\tok\nham\tfine\n').frame) == 4
    text = 'n,size\n1,"5\n2,6\n3,7"\n4,8\n'
    assert "--quote none" in str(read(text).reading.questions[0]) and len(read(text, quote="none").frame) == 4
    with pytest.raises(InputError, match="quote in line 3 is never closed"):
        read('n,text\n1,a\n2,"b\n3,c\n')


@pytest.mark.parametrize("first", ["plain", 'a 5" nail'])
@pytest.mark.parametrize("size", range(40, 52))
def test_a_cell_of_several_lines_survives_any_cut_into_slabs(read, monkeypatch, size, first):
    monkeypatch.setattr(bulk, "BLOCK_BYTES", size)
    table = read(f"n,text\n0,{first}\n" + '1,"a\n2,b\nc"\n' * 20)
    assert cells(table)["text"] == [first] + ["a\n2,b\nc"] * 20


def test_labels_that_look_alike_are_pointed_out(read):
    assert "“Paris” and “PARIS”" in notes(read("city,n\nParis,1\nPARIS,2\n"))


def test_declared_kinds(read):
    kinds = {"a": "number", "b": "text", "c": "ordered", "d": "date", "e": "id", "f": "category"}
    table = read("a,b,c,d,e,f\n007,1.50,g10,20210304,5,1\n010,2.00,g2,44269,6,\n", kinds=kinds)
    assert {column.name: column.kind.value for column in table} == kinds
    assert (cells(table)["a"], cells(table)["b"], table.column("c").labels) == (
        [7, 10],
        ["1.50", "2.00"],
        ["g2", "g10"],
    )
    assert cells(table)["d"] == [pd.Timestamp("2021-03-04"), pd.Timestamp("2021-03-14")]


@pytest.mark.parametrize(
    "options", [{"kinds": {"c": "id"}}, {"kinds": {"a": "word"}}, {"header_row": 9}, {"encoding": "rot13"}]
)
def test_a_bad_option_is_named(read, options):
    with pytest.raises(InputError) as refusal:
        read("a,b\n1,2\n", **options)
    assert refusal.value.setting in options


def test_retyping_keeps_the_index_and_notes_what_is_lost():
    numbers, remarks = retyped(pd.Series(["1,5", "low", None], index=[7, 8, 9], name="x"), Kind.NUMBER)
    assert numbers.dropna().to_dict() == {7: 1.5} and "“low” in row 2" in str(remarks[0])
    assert retyped(pd.Series([1.0, None]), Kind.TEXT)[0].dropna().tolist() == ["1"]
    assert retyped(pd.Series([2, 10], dtype="category"), Kind.NUMBER)[0].sum() == 12
    assert retyped(pd.Series([pd.Timestamp("9999-12-31")]), Kind.NUMBER)[0][0] == 2_932_896
    with pytest.raises(InputError, match="ambiguous"):
        retyped(pd.Series(["03/04/2021"]), Kind.DATE)


def test_pasted_cells():
    assert cells(open_table(Pasted("1,5\n2,5\n"))) == {"column 1": [1.5, 2.5]}
    assert cells(open_table(Pasted("a\tb\n1\t\n\t2\n"))) == {"a": [1, None], "b": [None, 2]}
    assert cells(open_table(Pasted("a\tb, c\n1,5\tx, y\n2\tz, w\n"))) == {"a": [1.5, 2], "b, c": ["x, y", "z, w"]}


def test_a_preview_stops_early_and_raw_lines_survive_a_refusal(tmp_path):
    (path := tmp_path / "long.csv.gz").write_bytes(gzip.compress(b"a;b\n" + b"1;2\n" * 5000 + b"3\n"))
    assert preview_table(path).frame.shape == (200, 2) and raw_lines(path)[:2] == ["a;b", "1;2"]
    with pytest.raises(InputError, match="Line 5,002"):
        open_table(path)


WORDS = st.text("bcx ,;|\t\n\"'#", max_size=6).map("w{}z".format)
VALUES = [
    st.integers(-(10**12), 10**12),
    st.floats(-1e9, 1e9).filter(lambda number: len(repr(number).partition(".")[2]) != 3),  # 1,250 is ambiguous
    st.dates(date(1900, 1, 1), date(2100, 1, 1)).map(pd.Timestamp),
    WORDS,
]


@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    data=st.data(),
    delimiter=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    gap=st.sampled_from(["", "NA", "?"]),
    title=st.sampled_from(["", "A title\n\n", "# a comment\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_random_tables_come_back(read, data, delimiter, decimal, quoting, line_end, gap, title, encoding):
    n_rows = data.draw(st.integers(2, 8))
    table = {"row": list(range(n_rows))}
    for name in "abc"[: data.draw(st.integers(1, 3))]:
        values = data.draw(st.sampled_from(VALUES))
        table[name] = [data.draw(values), *(data.draw(st.none() | values) for _ in range(n_rows - 1))]

    def written(cell):
        return gap if cell is None else repr(cell).replace(".", decimal) if isinstance(cell, float) else cell

    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    writer.writerows([table, *(map(written, row) for row in zip(*table.values(), strict=True))])
    assert cells(read(title + text.getvalue(), encoding)) == table
