"""A picture's own controls: its axes, and the values at which everything else is held."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import isfinite

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from workbench.core.messages import msg
from workbench.figures.figure import Dial, Picker, TextBox
from workbench.ui.fields import ComboBox
from workbench.ui.form.number import NumberSlider
from workbench.ui.theme import GAP, SMALL
from workbench.ui.widgets import STRETCH, button, clear, column, framed, label, row, scrolling


class ViewControls(QWidget):
    chosen = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("compact")
        self.boxes: dict[str, ComboBox] = {}
        self.texts: dict[str, QLineEdit] = {}
        self._built: list[tuple[str, str]] = []
        self._held: Sequence[Picker | Dial] = ()
        self._pickers, self.slice = row(gap=SMALL), button(msg("Slice…"), self._open_slice, "link")
        layout = row(self._pickers, self.slice, STRETCH)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def show_controls(self, pickers: Sequence[Picker | TextBox], held: Sequence[Picker | Dial]) -> None:
        if (wanted := [(picker.key, str(picker.label)) for picker in pickers]) != self._built:
            clear(self._pickers)
            self._built, self.boxes, self.texts = wanted, {}, {}
            for picker in pickers:
                self._pickers.addWidget(label(picker.label, "small"))
                self._pickers.addWidget(
                    self._text_box(picker) if isinstance(picker, TextBox) else self._box(picker), 100
                )
            self._pickers.addStretch(1)
        for picker in pickers:
            if isinstance(picker, Picker):
                self.boxes[picker.key].show_options(picker.options, picker.value)
            elif not self.texts[picker.key].hasFocus():  # the picture may be a keystroke behind
                self.texts[picker.key].setText(picker.value)
        self._held = held
        self.slice.setVisible(bool(held))
        self.setVisible(bool(pickers or held))

    def _box(self, picker: Picker) -> QWidget:
        box = self.boxes[picker.key] = ComboBox(picker.label, partial(self.chosen.emit, picker.key))
        return box

    def _text_box(self, control: TextBox) -> QWidget:
        box = self.texts[control.key] = QLineEdit(placeholderText=str(control.placeholder))
        box.setObjectName("wide" if control.is_wide else "")
        box.setAccessibleName(str(control.label))
        box.textEdited.connect(partial(self.chosen.emit, control.key))
        return box

    def _open_slice(self) -> None:
        self.popup = popup = QFrame(self.window(), Qt.WindowType.Popup)
        popup.setObjectName("popup")
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        content = framed(
            column(
                label(msg("Hold the other features at"), "section"), *map(self._editor, self._held), margin=GAP + SMALL
            )
        )
        popup.setLayout(column(scrolling(content)))
        popup.resize(290, min(content.sizeHint().height() + GAP, 440))
        corner, screen = self.mapToGlobal(self.rect().topRight()), self.screen().availableGeometry()
        popup.move(
            min(corner.x() + GAP, screen.right() - popup.width()), min(corner.y(), screen.bottom() - popup.height())
        )
        popup.show()

    def _editor(self, control: Picker | Dial) -> QWidget:
        if isinstance(control, Picker):
            box = ComboBox(control.label, partial(self.chosen.emit, control.key))
            box.show_options(control.options, control.value)
            return framed(row(label(control.label, wrap=True), box))
        number = NumberSlider(control.label, control.low, control.high)

        def hold(value: float | str, *_: object) -> None:
            with suppress(ValueError):
                if isfinite(value := float(value)):
                    number.show_number(f"{value:g}", value)
                    self.chosen.emit(control.key, value)

        number.show_number(f"{control.value:g}", control.value)
        number.dragged.connect(hold)
        number.box.typed.connect(hold)
        return number
