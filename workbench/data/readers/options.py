"""What the user can say about a file. Whatever is left out is guessed."""

import codecs
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from workbench.core.controls import AUTO, Choice, Section, Typed
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.settings import Label, Labels, Name, Settings
from workbench.data.column import Kind

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "colon": ":", "spaces": " "}
DECIMALS = {"point": ".", "comma": ","}
QUOTES = {"double": '"', "single": "'", "none": ""}
_FILE: dict[str, Any] = {"section": Section.FILE}


def name_of(character: Any, names: dict[str, str]) -> Any:
    """
    >>> name_of(";", DELIMITERS), name_of("tab", DELIMITERS)
    ('semicolon', 'tab')
    """
    return next((name for name, known in names.items() if known == character), character)


def encoding_name(spelling: Any) -> Any:
    """
    >>> encoding_name("Windows-1252"), encoding_name("GBK")
    ('cp1252', 'gb18030')
    """
    with suppress(LookupError, TypeError, ValueError):
        spelling = codecs.lookup(spelling).name
        return {"utf-8-sig": "utf-8", "ascii": "utf-8", "gbk": "gb18030", "gb2312": "gb18030"}.get(spelling, spelling)
    return spelling


def _kind_name(kind: Any) -> str:
    try:
        return str(Kind(kind).value)
    except ValueError:
        names = [known.value for known in Kind]
        raise InputError(msg("There is no kind “{kind}”. Choose from: {names}.", kind=kind, names=names)) from None


class ReadOptions(Settings):
    sheet: Annotated[
        Label | None, Typed(msg("Sheet"), msg("Its name or number; by default the first that holds a table."), **_FILE)
    ] = None
    files: Annotated[
        str,
        Choice(
            msg("Files"),
            msg("Which of a folder's files become rows."),
            {"auto": AUTO, "text": msg("Texts"), "image": msg("Pictures"), "audio": msg("Sounds")},
            **_FILE,
        ),
    ] = "auto"
    encoding: Annotated[
        str,
        BeforeValidator(encoding_name),
        Choice(
            msg("Encoding"),
            msg("Change it if letters look garbled."),
            {
                "auto": AUTO,
                "utf-8": "UTF-8",
                "utf-16": "UTF-16",
                "utf-16-le": "UTF-16 LE",
                "utf-16-be": "UTF-16 BE",
                "gb18030": "GBK",
                "cp1252": "Windows-1252",
                "cp1250": "Windows-1250",
                "cp1251": "Windows-1251",
                "iso8859-1": "Latin-1",
                "mac-roman": "Mac Roman",
                "big5": "Big5",
                "shift_jis": "Shift JIS",
                "euc_kr": "EUC-KR",
            },
            **_FILE,
        ),
    ] = "auto"
    delimiter: Annotated[
        str,
        BeforeValidator(lambda given: "tab" if given == r"\t" else name_of(given, DELIMITERS)),
        Choice(
            msg("Delimiter"),
            msg("What separates the cells of a row."),
            {
                "auto": AUTO,
                "comma": msg("Comma"),
                "semicolon": msg("Semicolon"),
                "tab": msg("Tab"),
                "pipe": msg("Vertical bar"),
                "colon": msg("Colon"),
                "spaces": msg("Spaces"),
            },
            **_FILE,
        ),
    ] = "auto"
    quote: Annotated[
        str,
        BeforeValidator(lambda given: name_of(given, QUOTES)),
        Choice(
            msg("Quotes"),
            msg("What surrounds a cell that holds the delimiter or a line break."),
            {"auto": AUTO, "double": msg("Double quote"), "single": msg("Single quote"), "none": msg("None")},
            **_FILE,
        ),
    ] = "auto"
    header_row: Annotated[
        Annotated[int, Field(ge=0, le=10_000)] | None,
        Typed(msg("Header row"), msg("The line that names the columns, counted from 1; 0 if there is none."), **_FILE),
    ] = None
    decimal: Annotated[
        str,
        BeforeValidator(lambda given: name_of(given, DECIMALS)),
        Choice(
            msg("Decimal mark"),
            msg("One mark serves the whole file; the other separates thousands."),
            {"auto": AUTO, "point": msg("Point (1,234.5)"), "comma": msg("Comma (1.234,5)")},
            **_FILE,
        ),
    ] = "auto"
    date_order: Annotated[
        str,
        Choice(
            msg("Date order"),
            msg("How to read a date such as 03/04/2021."),
            {
                "auto": AUTO,
                "dmy": msg("Day, month, year"),
                "mdy": msg("Month, day, year"),
                "ymd": msg("Year, month, day"),
            },
            **_FILE,
        ),
    ] = "auto"
    missing: Annotated[
        Labels | None,
        Typed(msg("Missing markers"), msg("What stands for a missing value, besides a blank cell."), **_FILE),
    ] = None
    uneven_rows: Annotated[
        str,
        Choice(
            msg("Short or long rows"),
            msg("What to do with a row that has too few or too many cells."),
            {"refuse": msg("Refuse the file"), "pad": msg("Pad with missing cells"), "skip": msg("Leave them out")},
            **_FILE,
        ),
    ] = "refuse"
    kinds: Annotated[
        dict[Name, Annotated[str, BeforeValidator(_kind_name)]],
        Typed(
            msg("Column kinds"), msg("By column: number, category, ordered, text, date, id, image or audio."), **_FILE
        ),
    ] = {}  # noqa: RUF012
    column_missing: Annotated[
        dict[Name, Labels],
        Typed(msg("Missing markers by column"), msg("These replace the file's markers in one column."), **_FILE),
    ] = {}  # noqa: RUF012
