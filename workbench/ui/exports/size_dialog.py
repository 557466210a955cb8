"""Choosing a picture's format, size, resolution and colours."""

from functools import partial
from math import nan

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.core.errors import InputError
from workbench.core.messages import Text, msg, tr
from workbench.ui.exports.asking import ask_where, controller_of
from workbench.ui.exports.devices import PIXELS_PER_INCH
from workbench.ui.exports.picture import Picture
from workbench.ui.exports.single import FORMATS, Paper, write_picture
from workbench.ui.fields import ComboBox
from workbench.ui.tab_order import Dialog
from workbench.ui.theme import GAP, LARGE
from workbench.ui.widgets import STRETCH, button, column, label, row

OPTIONS: dict[str, dict[str, Text]] = {
    "format": {kind: kind.upper() for kind in FORMATS},
    "colours": {"light": msg("Light"), "dark": msg("Dark")},
    "unit": {"cm": msg("Centimetres"), "in": msg("Inches"), "px": msg("Pixels")},
}
LABELS = {"format": msg("Format"), "unit": msg("Unit"), "colours": msg("Colours")}
USUAL_DPI, LEAST_OFFERED = 300, QSize(400, 300)


class SizeDialog(Dialog):
    """It starts from the size on screen, and otherwise from the last choices."""

    def __init__(self, parent: QWidget, picture: Picture, size: QSize) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Export picture"))
        self._picture, self._chosen, self.pickers = picture, dict[str, str](), dict[str, ComboBox]()
        for name, options in OPTIONS.items():
            last = str(QSettings().value(f"export/{name}"))
            self._chosen[name] = last if last in options else next(iter(options))
            self.pickers[name] = ComboBox(LABELS[name], partial(self._pick, name))
            self.pickers[name].show_options(options, self._chosen[name])
        self.across, self.down = QLineEdit(), QLineEdit()
        self.dpi = QLineEdit(str(QSettings().value("export/dpi", USUAL_DPI)))
        self.remark, self.error = label(style="small"), label(style="invalid", wrap=True)
        self.save = button(msg("Export…"), self._ask_where, "primary")
        self.save.setDefault(True)
        form = QFormLayout()
        form.setSpacing(GAP)
        for name, picker in self.pickers.items():
            form.addRow(str(LABELS[name]), picker)
        for name, box in (tr("Width"), self.across), (tr("Height"), self.down), (tr("Dots per inch"), self.dpi):
            form.addRow(name, box)
            box.setAccessibleName(name)
            box.textChanged.connect(self._check)
        buttons = row(STRETCH, button(msg("Cancel"), self.reject), self.save)
        self.setLayout(column(form, self.remark, self.error, STRETCH, buttons, margin=LARGE))
        self.setMinimumSize(340, self.sizeHint().height())
        size = size.expandedTo(LEAST_OFFERED)
        self._show_sides(size.width() / PIXELS_PER_INCH, size.height() / PIXELS_PER_INCH)

    def _paper(self) -> Paper:
        width, height = (_number(box) / self._per_inch() for box in (self.across, self.down))
        return Paper(width, height, _number(self.dpi), self._chosen["colours"])

    def _per_inch(self) -> float:
        return {"cm": 2.54, "in": 1, "px": _number(self.dpi) or nan}[self._chosen["unit"]]

    def _pick(self, name: str, value: str) -> None:
        before, self._chosen[name] = self._paper(), value
        if name == "unit":
            self._show_sides(before.width, before.height)

    def _show_sides(self, *inches: float) -> None:
        decimals = {"cm": 1, "in": 2, "px": 0}[self._chosen["unit"]]
        for box, side in zip((self.across, self.down), inches, strict=True):
            box.setText(f"{side * self._per_inch():.{decimals}f}".replace("nan", ""))

    def _check(self) -> None:
        try:
            (paper := self._paper()).check()
            self.remark.setText(tr("{width} × {height} pixels", width=paper.dots[0], height=paper.dots[1]))
            self.error.clear()
        except InputError as error:
            self.error.setText(str(error))
        self.save.setEnabled(is_valid := not self.error.text())
        self.remark.setVisible(is_valid)
        self.error.setVisible(not is_valid)

    def _ask_where(self) -> None:
        for name, value in (self._chosen | {"dpi": self.dpi.text()}).items():
            QSettings().setValue(f"export/{name}", value)
        picture, paper, kind, window = self._picture, self._paper(), self._chosen["format"], self.parentWidget()
        assert window
        self.accept()
        ask_where(
            window,
            controller_of(window),
            msg("Export picture"),
            picture.title,
            {kind: kind.upper()},
            lambda path, _: write_picture(picture, paper, path),
        )


def _number(box: QLineEdit) -> float:
    """With either decimal mark."""
    try:
        return float(box.text().replace(",", "."))
    except ValueError:
        return nan
