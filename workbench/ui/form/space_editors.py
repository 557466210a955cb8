"""Editors that choose among the settings of the model being studied."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtWidgets import QLayout, QWidget

from workbench.core.messages import Text, msg, tr
from workbench.core.typed import to_text, typed_space, typed_values
from workbench.ui.fields import ComboBox, ValueBox
from workbench.ui.form.editors import ChoiceEditor, Context, Editor
from workbench.ui.theme import SMALL
from workbench.ui.widgets import ElidedLabel, IconButton, column, label, row


def settings_offered(context: Context) -> dict[Any, Text]:
    from workbench.methods.tuning.knobs import knobs

    task = "regression" if context.values.get("task") == "regression" else "classification"
    return {name: knob.label for name, knob in knobs(context.values["model"], task).items()}


class SettingEditor(ChoiceEditor):
    def options(self, context: Context) -> dict[Any, Text]:
        return settings_offered(context)


class SpaceLine(QWidget):
    """One setting's name, and under it the values to try."""

    def __init__(self, editor: SpaceEditor, place: int) -> None:
        super().__init__()
        self.name, self.box = ElidedLabel(style="small"), ValueBox("")
        self.remover = IconButton("close", msg("Do not search this setting"), partial(editor.remove, place))
        self.box.typed.connect(partial(editor.replace, place))
        self.setLayout(column(self.name, row(self.box, self.remover, gap=0), gap=0))


class SpaceEditor(Editor):
    def build(self) -> QLayout:
        self.lines: list[SpaceLine] = []
        self._space: dict[str, Any] = {}
        self._holder = column(gap=SMALL)
        self.adder = ComboBox(msg("Add a setting"), lambda name: self.emit_value(self._space | {name: None}))
        self.adder.setPlaceholderText(tr("Add a setting…"))
        hint = label(msg("Type 1, 2, 5 or a range: 0.01..100, or 0.01..100:9 for nine values."), "small", wrap=True)
        return column(label(self.control.label), self._holder, self.adder, hint, gap=SMALL)

    def show_value(self, value: Any, context: Context) -> None:
        labels, self._space = (
            settings_offered(context),
            typed_space(value) if isinstance(value, str) else dict(value or {}),
        )
        while len(self.lines) < len(self._space):
            self.lines.append(SpaceLine(self, len(self.lines)))
            self._holder.addWidget(self.lines[-1])
        for place, line in enumerate(self.lines):
            line.setVisible(place < len(self._space))
        for line, (name, values) in zip(self.lines, self._space.items(), strict=False):
            line.name.show_text(labels.get(name, name))
            line.box.setAccessibleName(line.name.full_text)
            line.box.show_text(to_text(values), tr("auto"))
            line.remover.setEnabled(len(self._space) > 1)
        self.adder.show_options({name: text for name, text in labels.items() if name not in self._space}, None)

    def replace(self, place: int, text: str) -> None:
        self.emit_value(self._space | {list(self._space)[place]: typed_values(text)})

    def remove(self, place: int) -> None:
        self.emit_value({name: values for at, (name, values) in enumerate(self._space.items()) if at != place})
