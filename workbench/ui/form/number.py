"""A number that can be typed or dragged."""

from math import log

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.core.messages import Text
from workbench.ui.fields import Slider, ValueBox
from workbench.ui.widgets import column, label, row

NOTCHES = 240


class NumberSlider(QWidget):
    dragged = Signal(float, bool)
    """The value, and whether this continues a drag."""

    def __init__(self, name: Text, low: float, high: float, is_log: bool = False, is_whole: bool = False) -> None:
        super().__init__()
        self._low, self._high, self._is_log, self._is_whole = low, high, is_log, is_whole
        self._last: float | None = None
        self.box, self.slider = ValueBox(name), Slider(name)
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.box.setFixedWidth(118)
        self.slider.setRange(0, int(high - low) if is_whole and not is_log else NOTCHES)
        self.setLayout(column(row(label(name, wrap=True), self.box), self.slider, gap=0))
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._release)

    def show_number(self, text: str, value: float | None, placeholder: str = "") -> None:
        self.box.show_text(text, placeholder)
        if not self.slider.isSliderDown() and value != self._value_at(self.slider.value()):
            middle = self._value_at(self.slider.maximum() // 2)
            value = middle if value is None else min(max(value, self._low), self._high)
            span = log(self._high / self._low) if self._is_log else self._high - self._low
            share = (log(value / self._low) if self._is_log else value - self._low) / (span or 1)
            self.slider.show_value(round(share * self.slider.maximum()))

    def _value_at(self, notch: int) -> float:
        share = notch / self.slider.maximum()
        if self._is_log:
            value = float(f"{self._low * (self._high / self._low) ** share:.2g}")
        else:
            decimals = 2 - int(log(self._high - self._low or 1, 10) // 1)
            value = round(self._low + share * (self._high - self._low), decimals)
        return round(value) if self._is_whole else value

    def _slide(self, notch: int) -> None:
        value, last = self._value_at(notch), self._last
        self._last = value if self.slider.isSliderDown() else None
        if value != last:
            self.box.setModified(False)
            self.dragged.emit(value, last is not None)

    def _release(self) -> None:
        self._last = None
