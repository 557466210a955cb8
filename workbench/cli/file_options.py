"""The options that say how to read a data file."""

import argparse
import csv

from workbench.core.messages import tr


def add_file_options(parser: argparse.ArgumentParser) -> list[str]:
    """The fields of `ReadOptions`, which is too slow to import here and checks the values later."""
    add = parser.add_argument_group(tr("file options, each guessed unless given")).add_argument
    flags = [
        add("--sheet", metavar="NAME", help=tr("the sheet of a workbook, by name or number")),
        add("--files", metavar="KIND", help="text, image, audio"),
        add("--encoding", metavar="NAME", help="utf-8, utf-16, gbk, windows-1252, …"),
        add("--delimiter", metavar="NAME", help="comma, semicolon, tab, pipe, colon, spaces"),
        add("--quote", metavar="NAME", help="double, single, none"),
        add("--header-row", metavar="LINE", help=tr("the line that names the columns; 0 if there is none")),
        add("--decimal", metavar="NAME", help="point, comma"),
        add("--date-order", metavar="ORDER", help="dmy, mdy, ymd"),
        add("--missing", metavar="A,B", type=_markers, help=tr("what stands for a missing value")),
        add("--uneven-rows", metavar="ACTION", help="refuse, pad, skip"),
        add(
            "--kind",
            dest="kinds",
            metavar="COLUMN=KIND",
            action="append",
            type=_by_column,
            help="number, category, ordered, text, date, id, image, audio",
        ),
        add(
            "--column-missing",
            metavar="COLUMN=A,B",
            action="append",
            type=_column_markers,
            help=tr("the missing markers of one column"),
        ),
    ]
    return [flag.dest for flag in flags]


def _markers(text: str) -> list[str]:
    return [marker.strip() for row in csv.reader([text], skipinitialspace=True) for marker in row]


def _by_column(text: str) -> tuple[str, str]:
    column, equals, value = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(tr("write it as COLUMN=VALUE"))
    return column, value


def _column_markers(text: str) -> tuple[str, list[str]]:
    column, markers = _by_column(text)
    return column, _markers(markers)
