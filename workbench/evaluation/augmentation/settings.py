"""How far variants may differ from their originals."""

from typing import Annotated, Any

from pydantic import Field

from workbench.core.controls import Choice, Section, Slider, WordList
from workbench.core.messages import Message, msg
from workbench.core.settings import Settings

KINDS = {"table": msg("Numbers"), "image": msg("Pictures"), "text": msg("Texts"), "audio": msg("Sounds")}
Share = Annotated[float, Field(ge=0, le=1)]
Most = Annotated[float, Field(ge=0, le=0.9)]


def _for(*kinds: str) -> dict[str, Any]:
    return {"section": Section.VARIANTS, "when": {"kind": kinds}}


def _amount(label: Message, help: Message, most: float, *kinds: str) -> Slider:
    return Slider(label, help, 0, most, **_for(*kinds))


class Augmentation(Settings):
    """Each variant draws its own amount of every change, up to the amount given. Zero turns a change off."""

    kind: Annotated[
        str,
        Choice(
            msg("What to vary"),
            msg("Automatic varies the pictures or sounds if there are any, else the texts, else the numbers."),
            {"auto": msg("Automatic"), **KINDS},
            section=Section.VARIANTS,
            rare=True,
        ),
    ] = "auto"
    copies: Annotated[
        int,
        Field(ge=1, le=100),
        Slider(msg("Variants"), msg("How many to make of each training row."), 1, 20, section=Section.VARIANTS),
    ] = 4
    smote: Annotated[
        Share,
        _amount(
            msg("SMOTE"),
            msg("Move up to this share of the way to one of the five nearest rows of the same class."),
            1,
            "table",
        ),
    ] = 0.5
    rotate: Annotated[
        float, Field(ge=0, le=180), _amount(msg("Rotate"), msg("Turn by up to this many degrees."), 180, "image")
    ] = 12
    scale: Annotated[Share, _amount(msg("Zoom"), msg("Grow or shrink by up to this share."), 1, "image")] = 0.1
    shift: Annotated[Most, _amount(msg("Slide"), msg("Move by up to this share of each side."), 0.5, "image")] = 0.05
    crop: Annotated[
        Most, _amount(msg("Crop"), msg("Cut off up to this share of each side, and enlarge the rest."), 0.6, "image")
    ] = 0
    flip: Annotated[
        str,
        Choice(
            msg("Flip"),
            msg("Mirror half of the variants. It would change the meaning of digits and letters."),
            {"none": msg("None"), "horizontal": msg("Left–right"), "vertical": msg("Up–down"), "both": msg("Both")},
            **_for("image"),
        ),
    ] = "none"
    colour: Annotated[
        Share,
        _amount(msg("Colour"), msg("Change brightness, contrast and saturation by up to this share."), 1, "image"),
    ] = 0.1
    noise: Annotated[
        float,
        Field(ge=0, le=10),
        _amount(
            msg("Noise"),
            msg("The SD of added noise, as a share of a column's SD, or of the range from black to white."),
            0.5,
            "table",
            "image",
        ),
    ] = 0.02
    erase: Annotated[
        Most, _amount(msg("Erase"), msg("Blank a rectangle of up to this share of the picture."), 0.5, "image")
    ] = 0
    synonyms: Annotated[
        Share, _amount(msg("Synonyms"), msg("The chance that a word with a synonym is replaced by it."), 1, "text")
    ] = 0.3
    insert: Annotated[
        Share,
        _amount(
            msg("Insert"),
            msg("The chance, at each word, of adding another of the text's words or its synonym."),
            0.5,
            "text",
        ),
    ] = 0.05
    delete: Annotated[
        Share, _amount(msg("Delete"), msg("The chance that a word is dropped. Negations always stay."), 0.5, "text")
    ] = 0.1
    swap: Annotated[
        Share, _amount(msg("Swap"), msg("The chance that a word changes places with the next."), 0.5, "text")
    ] = 0.05
    splice: Annotated[
        Share,
        _amount(
            msg("Splice"), msg("The chance that a text ends as another training text of its class does."), 1, "text"
        ),
    ] = 0
    thesaurus: Annotated[
        Annotated[str, Field(max_length=5_000_000)] | None,
        WordList(
            msg("Your synonyms"),
            msg("Words that mean the same, with commas between them, and a semicolon or new line after each group."),
            blank=msg("the built-in list"),
            wide=True,
            **_for("text"),
        ),
    ] = None
    pitch: Annotated[
        float,
        Field(ge=0, le=24),
        _amount(msg("Pitch"), msg("Raise or lower by up to this many semitones, at the same speed."), 12, "audio"),
    ] = 1
    speed: Annotated[
        Share, _amount(msg("Speed"), msg("Play faster or slower by up to this share, at the same pitch."), 1, "audio")
    ] = 0.1
    background: Annotated[
        float,
        Field(ge=0, le=10),
        _amount(
            msg("Background noise"),
            msg("Add hiss or rumble of up to this share of the sound's own amplitude."),
            1,
            "audio",
        ),
    ] = 0.05
    time_mask: Annotated[
        Most, _amount(msg("Time mask"), msg("Silence a stretch of up to this share of the sound."), 0.5, "audio")
    ] = 0.1
    frequency_mask: Annotated[
        Most, _amount(msg("Frequency mask"), msg("Remove up to this share of the frequency bands."), 0.5, "audio")
    ] = 0.1
