"""Notes on how cells were read: one for each kind of event, however many columns it touched."""

from collections.abc import Mapping

from workbench.core.messages import Message, counted, msg
from workbench.data.readers.cells import Meaning, Strays

MOST_STRAY_NOTES = 5


def notes_on(meanings: Mapping[str, Meaning]) -> list[Message]:
    strays = [(name, meaning.strays) for name, meaning in meanings.items() if meaning.strays]
    notes = [_stray_note(*stray) for stray in strays[:MOST_STRAY_NOTES]]
    if names := [name for name, _ in strays[MOST_STRAY_NOTES:]]:
        notes.append(msg("Cells that do not fit were also read as missing in {names}.", names=names))
    if names := [name for name, meaning in meanings.items() if meaning.markers]:
        markers = list(dict.fromkeys(f"“{marker}”" for name in names for marker in meanings[name].markers))
        notes.append(msg("Read as missing: {markers} in {names}.", markers=markers, names=names))
    if names := [name for name, meaning in meanings.items() if meaning.kept_na]:
        notes.append(msg("“NA” was kept as a label in {names}, among other two-letter codes.", names=names))
    if names := [name for name, meaning in meanings.items() if meaning.had_signs]:
        notes.append(msg("Percent and currency signs were dropped in {names}; 12% is read as 12.", names=names))
    if names := [name for name, meaning in meanings.items() if meaning.lookalikes]:
        one, other = meanings[names[0]].lookalikes
        notes.append(
            msg(
                "Labels such as “{one}” and “{other}” count as different in {names}. Recode them if they are the same.",
                one=one,
                other=other,
                names=names,
            )
        )
    return notes


def questions_on(meanings: Mapping[str, Meaning]) -> list[Message]:
    names = [name for name, meaning in meanings.items() if meaning.ambiguous_date]
    if not names:
        return []
    return [
        msg(
            "The order of day and month is ambiguous in {names}, as in “{cell}”, so the dates were left as text. "
            "Choose the date order when opening the file (--date-order dmy or mdy).",
            names=names,
            cell=meanings[names[0]].ambiguous_date,
        )
    ]


def _stray_note(name: str, strays: Strays) -> Message:
    return counted(
        "In “{name}”, {n} cell does not fit the column's kind and was read as missing: “{text}” in row {row}.",
        "In “{name}”, {n} cells do not fit the column's kind and were read as missing, first “{text}” in row {row}.",
        strays.n,
        name=name,
        text=strays.text[:80],
        row=strays.row,
    )
