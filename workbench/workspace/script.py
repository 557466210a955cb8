"""A Python script that repeats a run through the public interface."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from keyword import iskeyword
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench.core.controls import ModelChoice, Role
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.core.result import Result
from workbench.data.column import Column
from workbench.data.files import open_table
from workbench.data.samples import SAMPLES
from workbench.data.table import Table
from workbench.data.whereabouts import located
from workbench.engine.job import STOPPED
from workbench.figures.view import Code
from workbench.workspace.export import spare_source, write_file
from workbench.workspace.literals import call, comment, literal
from workbench.workspace.project.held import copied_beside
from workbench.workspace.project.unpacked import is_unpacked
from workbench.workspace.saving import replacing
from workbench.workspace.session import described

if TYPE_CHECKING:
    from workbench.workspace.edits.edit import Edit

MOST_EDITS = 10
_PRINTING = """
print(result.sentence)
for note in result.notes:
    print(note)
for name, value in result.values.items():
    print(f"{name}: {value}")
for name, table in result.tables.items():
    print(f"\\n{name}\\n{table}")
"""


def write_script(table: Table, edits: Sequence[Edit], result: Result, path: Path) -> None:
    """If no file or sample gives this very table, it is written beside the script, under a name that is free."""
    spare_source(table, path)
    loading = _reloading(table, edits, path.absolute().parent) or _copying(table, edits, path)
    write_file(path, _text(loading, result).encode())


def script(table: Table, edits: Sequence[Edit], result: Result) -> Code:
    """To be read and copied. Nothing is written until it is saved."""
    loading = _reloading(table, edits, None)
    caption = "" if loading else msg("No file holds this very table, so Save writes the data beside the script.")
    text = _text(loading or _from_copy(table, edits, "data.feather"), result)
    return Code(text, caption, result.method, lambda path: write_script(table, edits, result, path))


def _text(loading: str, result: Result) -> str:
    groups = [
        f'"""{result.method}, as it was run in StatLearn Workbench."""',
        *(["from pathlib import Path"] if "Path(__file__)" in loading else []),
        "import pandas as pd\n" * ("pd.read_feather" in loading) + "import workbench",
    ]
    lines = [loading]
    if any(note.template == STOPPED.template for note in result.messages):
        lines.append(comment(msg("That fit was stopped early. This one runs to its end, so its numbers will differ.")))
    settings = _essential(result.method, result.settings)
    lines.append(call("result = workbench.run", [literal(result.method), "data", *_keywords(settings)]))
    return "\n\n".join([*groups, "\n".join(lines)]) + "\n" + _PRINTING


def _essential(method: str, settings: Mapping[str, Any], pinned: Sequence[str] = ("seed",)) -> dict[str, Any]:
    """What differs from the defaults, which includes every column that was chosen for the user."""
    known = described(method)
    return {
        name: _shortened(value) if isinstance(known[name].control, ModelChoice) else value
        for name, value in settings.items()
        if name in pinned or value != known[name].default
    }


def _shortened(model: Any) -> Any:
    if isinstance(model, list):
        return list(map(_shortened, model))
    if not isinstance(model, dict):
        return model
    own = _essential(model["method"], {name: value for name, value in model.items() if name != "method"}, ())
    return {"method": model["method"], **own} if own else model["method"]


def _keywords(given: Mapping[str, Any]) -> list[str]:
    return [
        f"**{literal({name: value})}" if iskeyword(name) else f"{name}={literal(value, len(name) + 1)}"
        for name, value in given.items()
    ]


def _reloading(table: Table, edits: Sequence[Edit], folder: Path | None) -> str | None:
    """The line that gets the table from where it came from, if that still gives the same one."""
    if not table.columns:
        return "data = None"
    sample = next((sample for sample in SAMPLES.values() if sample.title == table.title), None)
    if sample and _are_alike(sample.make(), table.frame):
        return f"data = workbench.sample({literal(sample.id)})"
    if edits or not table.reading or not isinstance(source := table.reading.source, Path):
        return None
    options = {name: value for name, value in table.reading.given.items() if value not in (None, "auto", {})}
    with suppress(InputError):
        if source.exists() and _are_alike(open_table(source, options).frame, table.frame):
            source = source.absolute()
            is_beside = folder is not None and source.is_relative_to(folder)
            place = _beside(source.relative_to(folder).as_posix()) if folder and is_beside else literal(str(source))
            return call("data = workbench.load", [place, *_keywords(options)])
    return None


def _copying(table: Table, edits: Sequence[Edit], script_path: Path) -> str:
    """The pictures and sounds of a project last only while it is open, so they are copied as well, as are any that
    have gone from their folder."""
    frame = table.frame.copy(deep=False)
    names = [one.name for one in table.suiting(Role.MEDIA) if any(map(_is_elsewhere, one.series.dropna()))]
    for name in names:
        frame[name] = copied_beside(frame[name], script_path)
    lines = [
        f'data[{literal(name)}] = f"{{Path(__file__).absolute().parent}}/" + data[{literal(name)}]' for name in names
    ]
    return "\n".join([_from_copy(table, edits, _copied(frame, script_path).name), *lines])


def _is_elsewhere(path: str) -> bool:
    return is_unpacked(path) or located(path) != path


def _from_copy(table: Table, edits: Sequence[Edit], name: str) -> str:
    changes: list[Text] = list(dict.fromkeys(str(edit.describe()) for edit in edits))
    if len(changes) > MOST_EDITS:
        changes[MOST_EDITS:] = ["…"]
    lines = [comment(msg("The table after these changes:")), *(comment(f"- {one}") for one in changes)] if edits else []
    lines.append(f"data = pd.read_feather({_beside(name)})")
    if kinds := _kinds(table):
        lines.append(f'data.attrs["kinds"] = {literal(kinds)}')
    return "\n".join(lines)


def _kinds(table: Table) -> dict[str, str]:
    """Those that were declared. The first column's may also date from when it was not the first."""
    kinds, first = dict(table.frame.attrs.get("kinds", {})), next(iter(table))
    if first.name not in kinds and Column(first.name, first.series, is_first=True).kind is not first.kind:
        kinds[first.name] = first.kind.value
    return kinds


def _copied(frame: pd.DataFrame, script_path: Path) -> Path:
    """Feather keeps every type, the order of any categories, and the rows' numbers."""
    frame.attrs = {}
    for number in count(1):
        path = script_path.with_name(f"{script_path.stem}-data{f'-{number}' * (number > 1)}.feather")
        if not (path.exists() or path.is_symlink()):
            with replacing(path) as draft:
                frame.to_feather(draft)
            break
        with suppress(OSError, ValueError):  # whatever it is, it is not this table
            if _are_alike(pd.read_feather(path), frame):
                break
    return path


def _beside(name: str) -> str:
    return f"Path(__file__).parent / {literal(name)}"


def _are_alike(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    def outline(frame: pd.DataFrame) -> tuple[object, ...]:  # `equals` overlooks the order of unordered categories
        return frame.attrs.get("kinds", {}), [list(getattr(dtype, "categories", ())) for dtype in frame.dtypes]

    return one.equals(other) and outline(one) == outline(other)
