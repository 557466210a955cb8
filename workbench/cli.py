"""The command line. Only the window needs Qt."""

from __future__ import annotations

import argparse
import csv
import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.core import language
from workbench.core.errors import InputError
from workbench.core.messages import msg, tr
from workbench.core.numbers import format_number
from workbench.core.request import Request
from workbench.methods.catalogue import METHODS, find

if TYPE_CHECKING:
    from workbench.core.result import Result

MOST_ROWS_PRINTED = 30
USAGE = """
  workbench [FILE] [FILE OPTIONS]
  workbench methods [METHOD] [--json]
  workbench run METHOD [FILE] [NAME=VALUE ...] [FILE OPTIONS] [--json]"""


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    parser = argparse.ArgumentParser("workbench", USAGE, tr("Open a table, pick a method, watch it fit."))
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true", help=tr("print JSON"))
    parser.add_argument("--language", choices=language.LANGUAGES, help=tr("the language of titles and messages"))
    file_options = _add_file_options(parser)
    options = parser.parse_intermixed_args(arguments)
    language.use(options.language or "en")
    reading = {name: value for name in file_options if (value := getattr(options, name)) is not None}
    reading |= {name: dict(reading[name]) for name in ("kinds", "column_missing") if name in reading}
    try:
        match options.words:
            case ["methods"]:
                print(_method_list(options.json))
            case ["methods", method]:
                print(_method_settings(method, options.json))
            case ["run", method, *rest]:
                result = _run(method, rest, reading)
                print(result.to_json() if options.json else _as_text(result))
            case [] | [_] if options.words != ["run"]:
                from workbench.ui.launch import launch

                return launch(options.words[0] if options.words else None, reading)
            case _:
                parser.error(tr("these arguments match none of the forms above"))
    except InputError as error:
        print(f"workbench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        sys.stdout = None  # the reader has gone, so the final flush would fail too
    return 0


def _add_file_options(parser: argparse.ArgumentParser) -> list[str]:
    """The fields of `ReadOptions`, which is too slow to import here and checks the values later."""
    add = parser.add_argument_group(tr("file options, each guessed unless given")).add_argument
    flags = [
        add("--sheet", metavar="NAME", help=tr("the sheet of a workbook, by name or number")),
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
            help="number, category, ordered, text, date, id",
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


def _method_list(as_json: bool) -> str:
    rows = [
        {"id": method.id, "title": str(method.title), "family": str(method.family.value)} for method in METHODS.values()
    ]
    if as_json:
        return json.dumps(rows, ensure_ascii=False)
    return "\n".join(f"{row['id']:<22}{row['title']:<26}{row['family']}" for row in rows)


def _method_settings(name: str, as_json: bool) -> str:
    from workbench.core.typed import to_text
    from workbench.methods.reference import describe

    described = describe(find(name))
    if as_json:
        return json.dumps(described, ensure_ascii=False)
    lines = [f"{described['title']}: {described['summary']}"]
    for setting in described["settings"]:
        options = f"  ({' | '.join(setting['options'])})" if "options" in setting else ""
        lines += ["", f"  {setting['name']}={to_text(setting['default'])}{options}", f"      {setting['help']}"]
    return "\n".join(lines)


def _run(method: str, words: list[str], reading: dict[str, Any]) -> Result:
    from dataclasses import replace

    from workbench.data.files import open_table
    from workbench.data.table import Table
    from workbench.methods.analysis import start

    has_file = bool(words) and ("=" not in words[0] or Path(words[0]).exists())
    settings = _settings(method, words[has_file:])
    table = open_table(words[0], reading) if has_file else Table.of(None)
    result = start(Request(method, settings), table).drain()
    return replace(result, messages=table.notes + result.messages)


def _settings(method: str, words: list[str]) -> dict[str, Any]:
    """`model=svm model.C=2` gives a model its own settings; so does `members=svm,knn members.svm.C=2`."""
    from workbench.core.controls import ModelChoice
    from workbench.core.typed import from_text

    described, settings, inner = find(method).load().Settings.described(), dict[str, Any](), dict[str, list[str]]()
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise InputError(msg("“{word}” is not a setting. Write it as NAME=VALUE.", word=word))
        if "." in name:
            outer, _, rest = word.partition(".")
            inner.setdefault(outer, []).append(rest)
        else:
            settings[name] = from_text(described[name], text) if name in described else text
    for outer, own in inner.items():
        if outer not in described or not isinstance(described[outer].control, ModelChoice):
            raise InputError(msg("“{name}” holds no model, so it has no settings of its own.", name=outer))
        if not (held := settings.get(outer, described[outer].default)):
            raise InputError(msg("Say which {name} the settings are for, as in {name}=svm.", name=outer))
        settings[outer] = _members(held, own) if described[outer].many else _model(held, own)
    return settings


def _model(model: str | dict[str, Any], words: list[str]) -> dict[str, Any]:
    model = {"method": model} if isinstance(model, str) else model
    return model | _settings(model["method"], words)


def _members(methods: list[str], words: list[str]) -> list[dict[str, Any]]:
    """A word starts with a member's place, or with an id, which stands for every member of that method."""
    own: list[list[str]] = [[] for _ in methods]
    for word in words:
        key, _, rest = word.partition(".")
        places = [place for place, method in enumerate(methods) if key in (method, str(place + 1))]
        if not places:
            message = msg(
                "“{word}” names no member. Give its place or its id, as in members.1.NAME or members.{first}.NAME.",
                word=word,
                first=methods[0],
            )
            raise InputError(message)
        for place in places:
            own[place].append(rest)
    return list(map(_model, methods, own))


def _as_text(result: Result) -> str:
    width = max(map(len, result.values))
    values = (
        f"{name:<{width}}  {format_number(value, 6) if isinstance(value, float) else value}"
        for name, value in result.values.items()
    )
    parts = [str(result.sentence), "\n".join(tr("Note: {note}", note=note) for note in result.notes), "\n".join(values)]
    for name, table in result.tables.items():
        text = table.head(MOST_ROWS_PRINTED).to_string(index=False, float_format=format_number, na_rep="–")
        rest = len(table) - MOST_ROWS_PRINTED
        parts.append(
            f"{name}\n{text}"
            + ("\n" + tr("… and {count} more; --json prints them all.", count=rest) if rest > 0 else "")
        )
    return "\n\n".join(part for part in parts if part)
