"""One editor for each kind of control."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from workbench.core import controls
from workbench.core.messages import Text, msg, tr
from workbench.core.numbers import format_number
from workbench.core.typed import from_text, to_text
from workbench.ui.fields import ComboBox, ValueBox
from workbench.ui.form.checklist import Checklist
from workbench.ui.form.number import NumberSlider
from workbench.ui.theme import SMALL
from workbench.ui.widgets import column, label, row, tooltip

if TYPE_CHECKING:
    from workbench.core.settings import Setting
    from workbench.data.table import Table

LABEL_WIDTH = 98
MOST_LISTED = 100
"""Labels of a column that is not a category, such as those of a table of counts, which never repeat."""


class Context(NamedTuple):
    table: Table
    values: Mapping[str, Any]
    """Every setting, as the method resolved it."""
    found: Mapping[str, Any]
    """The result's values, which say what an automatic setting came to."""
    shows_rare: bool = False
    is_wrong: bool = False
    """Whether the setting being shown is the one at fault."""


class Editor(QWidget):
    edited = Signal(object, bool)

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting, self.control = setting, setting.control
        self.error = label(style="invalid", wrap=True)
        self.setToolTip(tooltip(self.control.help))
        self.setLayout(column(self.build(), self.error, gap=2))
        self.error.hide()

    def build(self) -> QWidget | QLayout:
        raise NotImplementedError

    def show_value(self, value: Any, context: Context) -> None:
        raise NotImplementedError

    def emit_value(self, value: Any) -> None:
        self.edited.emit(value, False)

    def emit_text(self, text: str) -> None:
        self.emit_value(from_text(self.setting, text))

    def beside_label(self, *fields: QWidget) -> QLayout:
        name = label(self.control.label, wrap=True)
        name.setFixedWidth(LABEL_WIDTH)
        return row(name, column(*fields, gap=SMALL), gap=SMALL)


class SliderEditor(Editor):
    control: controls.Slider

    def build(self) -> QWidget:
        self.number = NumberSlider(
            self.control.label, self.control.low, self.control.high, self.control.log, self.setting.whole
        )
        self.number.dragged.connect(self._drag)
        self.number.box.typed.connect(self.emit_text)
        return self.number

    def show_value(self, value: Any, context: Context) -> None:
        found, number = context.found.get(self.setting.name), None
        if value is None and self.control.blank != controls.AUTO:
            number = self.control.high  # "no limit"
        with suppress(ValueError):
            number = float(str(found if value is None else value))
        blank = tr("auto ({value})", value=format_number(found, 3)) if found is not None else str(self.control.blank)
        self.number.show_number(
            to_text(value), number if number == number else None, blank if self.setting.optional else ""
        )

    def _drag(self, value: float, continues: bool) -> None:
        self.edited.emit(int(value) if self.setting.whole else value, continues)


class TypedEditor(Editor):
    control: controls.Typed

    def build(self) -> QLayout:
        self.box = ValueBox(self.control.label)
        self.box.typed.connect(self.emit_text)
        if self.control.wide:
            return column(label(self.control.label), self.box, gap=SMALL)
        return self.beside_label(self.box)

    def show_value(self, value: Any, context: Context) -> None:
        self.box.show_text(to_text(value), str(self.control.blank) if self.setting.optional else "")


class ToggleEditor(Editor):
    def build(self) -> QWidget:
        self.box = QCheckBox(str(self.control.label))
        self.box.clicked.connect(self.emit_value)
        return self.box

    def show_value(self, value: Any, context: Context) -> None:
        self.box.setChecked(bool(value))


class ChoiceEditor(Editor):
    def build(self) -> QLayout:
        self.box = ComboBox(self.control.label, self.emit_value)
        self.box.setPlaceholderText(tr("Automatic"))
        return self.beside_label(self.box)

    def show_value(self, value: Any, context: Context) -> None:
        self.box.show_options(self.options(context), value)

    def options(self, context: Context) -> Mapping[Any, Text]:
        if isinstance(self.control, controls.Choice):
            return self.control.options
        names: dict[Any, Text] = {name: name for name in names_offered(self.control, context)}
        is_optional = isinstance(self.control, controls.ColumnChoice) and (
            self.control.optional or self.control.section is not controls.Section.COLUMNS
        )
        return {None: msg("None")} | names if is_optional else names


class ChecklistEditor(Editor):
    def build(self) -> QLayout:
        self.box = Checklist(self.control.label)
        self.box.picked.connect(self.emit_value)
        return self.beside_label(self.box)

    def show_value(self, value: Any, context: Context) -> None:
        names = [
            name
            for name in names_offered(self.control, context)
            if name != context.values.get("target") or self.control.rare
        ]
        names = list(dict.fromkeys([*names, *(value or [])]))  # a kept run may use a column that has since gone
        self.box.show_names(names, value or [], msg("Automatic") if value is None else msg("None"))


class OptionsEditor(Editor):
    """Several of a choice's options."""

    control: controls.Choice

    def build(self) -> QLayout:
        self._values = {str(text): value for value, text in self.control.options.items()}
        self.box = Checklist(self.control.label)
        self.box.picked.connect(self._pick)
        return self.beside_label(self.box)

    def show_value(self, value: Any, context: Context) -> None:
        chosen = [text for text, option in self._values.items() if option in (value or ())]
        self.box.show_names(list(self._values), chosen, msg("None"))

    def _pick(self, texts: list[str]) -> None:
        self.emit_value([self._values[text] for text in texts])


class PairEditor(Editor):
    """Two labels, in order."""

    def build(self) -> QLayout:
        self.boxes = [ComboBox(self.control.label, partial(self._pick, place)) for place in (0, 1)]
        return self.beside_label(*self.boxes)

    def show_value(self, value: Any, context: Context) -> None:
        self._labels, self._pair = names_offered(self.control, context), value or [None, None]
        for box, chosen in zip(self.boxes, self._pair, strict=True):
            box.show_options({name: name for name in self._labels}, chosen)

    def _pick(self, place: int, chosen: str) -> None:
        other = next(
            (name for name in (self._pair[1 - place], self._pair[place], *self._labels) if name not in (None, chosen)),
            chosen,
        )
        self.emit_value([other, chosen] if place else [chosen, other])


def editor_kind(setting: Setting) -> Callable[[Setting], Editor]:
    """For the controls that have their editor in this file."""
    match setting.control:
        case controls.Slider():
            return SliderEditor
        case controls.Typed():
            return TypedEditor
        case controls.Toggle():
            return ToggleEditor
        case controls.LevelChoice(is_pair=True):
            return PairEditor
        case controls.Choice() if setting.many:
            return OptionsEditor
    return ChecklistEditor if setting.many else ChoiceEditor


def names_offered(control: controls.Control, context: Context) -> list[str]:
    if isinstance(control, controls.ColumnChoice):
        return [column.name for column in context.table.suiting(control.role)]
    assert isinstance(control, controls.LevelChoice)
    source = context.table.columns.get(context.values.get(control.of) or "")
    return source.labels if source and (source.is_category or source.variety <= MOST_LISTED) else []
