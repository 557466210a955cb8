"""A form with one value for each column that a model predicts from."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg, tr
from workbench.core.typed import to_text
from workbench.data.column import Column
from workbench.ui.fields import ComboBox, ValueBox
from workbench.ui.form.number import NumberSlider
from workbench.ui.theme import GAP
from workbench.ui.widgets import STRETCH, ElidedLabel, column, framed, label, row
from workbench.workspace.edits.values import typed_values

MOST_FIELDS = 60


class Field(NamedTuple):
    column: Column
    usual: Any
    """The median, or the commonest label."""
    span: tuple[float, float] | None = None
    is_whole: bool = False


def field_for(column: Column) -> Field:
    """Slow on a large table, so not for the window's thread."""
    checkpoint()
    if column.looks_like_labels:
        return Field(column, column.levels[np.bincount(column.codes + 1)[1:].argmax()])
    if not column.is_numeric:
        return Field(column, column.series.dropna().iloc[0])
    values = column.numbers[~np.isnan(column.numbers)]
    middle = float(np.quantile(values, 0.5, method="lower"))
    return Field(column, middle, (float(values.min()), float(values.max())), not (values % 1).any())


class WhatIf(QWidget):
    changed = Signal()

    def __init__(self, fields: Sequence[Field]) -> None:
        super().__init__()
        self._values = {field.column.name: field.usual for field in fields}
        self.error = label(style="invalid", wrap=True)
        self.editors = {field.column.name: self._editor(field) for field in fields[:MOST_FIELDS]}
        rest = msg("The other {count} columns stay at their usual values.", count=len(fields) - MOST_FIELDS)
        hint = label(rest if len(fields) > MOST_FIELDS else "", "small", wrap=True)
        self.setLayout(column(self.error, *self.editors.values(), hint, STRETCH, margin=GAP))
        self.error.hide()

    def row(self) -> pd.DataFrame:
        return pd.DataFrame([self._values])

    def _editor(self, field: Field) -> QWidget:
        own, name = field.column, field.column.name
        if own.looks_like_labels:
            options: dict[Any, Text] = {**dict(zip(own.levels, own.labels, strict=True)), None: msg("missing")}
            box = ComboBox(name, partial(self._set, name))
            box.show_options(options, field.usual)
            return _labelled(name, box)
        if field.span is None:
            text = ValueBox(name)
            text.show_text(str(field.usual).removesuffix(" 00:00:00"), tr("missing"))
            text.typed.connect(partial(self._type, own))
            return _labelled(name, text)
        low, high = field.span
        number = NumberSlider(name, low, high, is_whole=field.is_whole and 1 <= high - low <= 1e6)

        def show(*_: object) -> None:
            value = None if pd.isna(self._values[name]) else float(self._values[name])
            number.show_number(to_text(value), value, tr("missing"))

        number.dragged.connect(lambda value, _: self._set(name, value))
        number.box.typed.connect(partial(self._type, own))
        number.dragged.connect(show)
        number.box.typed.connect(show)
        show()
        return number

    def _type(self, own: Column, text: str) -> None:
        try:
            self._set(own.name, typed_values(own, [text])[0])
        except InputError:
            self.error.setText(tr("“{text}” does not suit “{name}”.", text=text, name=own.name))
            self.error.show()

    def _set(self, name: str, value: Any) -> None:
        self._values[name] = value
        self.error.hide()
        self.changed.emit()


def _labelled(name: str, editor: QWidget) -> QWidget:
    layout = row(ElidedLabel(name), editor)
    layout.setStretch(0, 2)
    layout.setStretch(1, 3)
    return framed(layout)
