"""What a hurried user might do next. Only what is on screen and enabled is touched."""

import random
from unittest.mock import patch

from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QTabBar,
)
from shiboken6 import isValid

from tests import folders
from tests.tables import SHELF, ordinary
from workbench.core.messages import tr
from workbench.methods.catalogue import METHODS
from workbench.ui.data.shaping import TOOLS
from workbench.ui.form.checklist import Checklist
from workbench.ui.pictures.plot import Plot
from workbench.ui.pictures.tree import TreeView
from workbench.workspace.edits.columns import DeleteColumn, Rename, Retype
from workbench.workspace.edits.rows import DeleteRows, Sort

LEFT = Qt.MouseButton.LeftButton
KEY_NAMES = "Tab Tab Tab Backtab Left Right Up Down Home End PageUp PageDown Space Return Delete Plus Minus S D M 2"
KEYS = [getattr(Qt.Key, f"Key_{name}") for name in KEY_NAMES.split()]
TYPED = ["", "0", "1", "2", "3", "7", "40", "0.5", "-1", "1e-9", "nan", "2, 3", "x", "<b>宽"]
AWKWARD = "gaps everywhere", "markup and braces", "one row", "dates", "all constant", "ids and free text"

IN_THE_WINDOW = {
    "press": 30,
    "pick": 30,
    "slide": 24,
    "type": 10,
    "key": 20,
    "drag": 24,
    "select": 8,
    "tab": 30,
    "page": 12,
    "method": 36,
    "example": 16,
    "sample": 8,
    "file": 10,
    "draw": 3,
    "pen": 4,
    "edit": 10,
    "scrub": 12,
    "fit_menu": 30,
    "undo": 14,
    "keep": 5,
    "save": 3,
    "reopen": 3,
    "demo": 3,
    "stage": 6,
    "present": 2,
    "other_menu": 3,
    "resize": 1,
    "theme": 0.6,
    "language": 0.6,
}
IN_A_DIALOG = {"press": 3, "pick": 1, "slide": 1, "type": 1, "tab": 1, "select": 1, "dismiss": 3}
"""How often each is done."""


def rest(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def write_files(folder):
    tables = {"ordinary": ordinary(), "long": ordinary(3000, 1)} | {name: SHELF[name] for name in AWKWARD}
    tones = {f"{hertz}/{at}.wav": folders.sound(hertz=hertz + 9 * at) for hertz in (300, 900) for at in range(6)}
    folders.write(folder, {f"{name}.csv": table.to_csv(index=False) for name, table in tables.items()})
    folders.write(folder, {"broken.xlsx": "not a workbook"})
    folders.write(folder / "tones", tones)
    folders.dark_and_light(folder / "pictures", 6)
    return sorted(folder.iterdir())


class Hands:
    def __init__(self, window, folder, seed):
        self.window, self.controller, self.dice = window, window.controller, random.Random(seed)
        self.folder, self.files = folder, write_files(folder / "data")

    @property
    def front(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    def choose(self):
        if isinstance(self.front, QFileDialog | QMenu | QMessageBox):
            return "answer"
        weights = IN_THE_WINDOW if self.front is self.window else IN_A_DIALOG
        return self.dice.choices(list(weights), list(weights.values()))[0]

    def do(self, name):
        """The dialogs for opening would wait for a person."""
        path = str(self.dice.choice(self.files))
        with (
            patch.object(QFileDialog, "getOpenFileName", lambda *_: (path, "")),
            patch.object(QFileDialog, "getExistingDirectory", lambda *_: path),
        ):
            getattr(self, name)()

    def answer(self):
        front = self.front
        if isinstance(front, QMenu):
            front.close()
            self._trigger(front.actions())
        elif isinstance(front, QMessageBox):
            answers = QMessageBox.StandardButton
            front.button(self.dice.choice([answers.Save, answers.Cancel, *[answers.Discard] * 4])).click()
        else:
            front.setOption(QFileDialog.Option.DontConfirmOverwrite)
            front.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / f"saved {self.dice.randrange(3)}"))
            front.accept()

    def dismiss(self):
        self.front.close()

    def press(self):
        for button in self._any(QAbstractButton):
            button.click()

    def pick(self):
        for box in self._any(QComboBox):
            if isinstance(box, Checklist):
                box.showPopup()
            elif box.count():
                box.setCurrentIndex(index := self.dice.randrange(box.count()))
                box.activated.emit(index)

    def slide(self):
        for slider in self._any(QSlider):
            self._stroke(slider)

    def scrub(self):
        if (slider := self.window.results.timeline.slider).isVisible():
            self._stroke(slider)

    def drag(self):
        for picture in self._any(Plot, TreeView):
            self._stroke(picture.viewport() if isinstance(picture, Plot) else picture)

    def select(self):
        for view in self._any(QAbstractItemView):
            QTest.mouseClick(view.viewport(), LEFT, pos=self._spot(view.viewport()))

    def type(self):
        for box in self._any(QLineEdit):
            box.selectAll()
            box.insert(self.dice.choice(TYPED))
            QTest.keyClick(box, Qt.Key.Key_Return)

    def key(self):
        QTest.keyClick(self.window.focusWidget() or self.window, self.dice.choice(KEYS))

    def tab(self):
        for bar in self._any(QTabBar):
            bar.setCurrentIndex(self.dice.randrange(bar.count() or 1))

    def page(self):
        self.window.sidebar.pages[self.dice.choice(["start", "data", "data", "runs", *["analysis"] * 6])].click()

    def method(self):
        self.controller.choose(self.dice.choice(list(METHODS)))

    def example(self):
        self.controller.open_example(self.dice.choice(list(METHODS)))

    def sample(self):
        self.dice.choice(list(self.window.start.samples.values())).click()

    def file(self):
        self.controller.open_file(str(self.dice.choice(self.files)))

    def draw(self):
        self.window.opener.draw(self.dice.random() < 0.5)

    def pen(self):
        if self.window.drawing.isVisible():
            self.window.drawing.tools[self.dice.choice(list(TOOLS))].click()

    def edit(self):
        if self.controller.session.has_data:
            name = self.dice.choice(list(self.controller.session.table.columns))
            edits = [Sort(column=name), Rename(column=name, name=f"{name}'"), DeleteColumn(column=name)]
            edits += [Retype(column=name, kind=self.dice.choice(["number", "category", "text", "id"]))]
            edits += [DeleteRows(spans=[(0, 0)])] if len(self.controller.session.table) else []
            self.window.changes.apply(self.dice.choice(edits))

    def undo(self):
        self._trigger(self._menu("&Edit").actions()[: self.dice.randint(1, 2)])

    def fit_menu(self):
        self._trigger(self._menu("F&it").actions())

    def other_menu(self):
        """Not Quit, nor Preferences, where an address could be typed."""
        actions = [action for title in ("&File", "&Edit") for action in self._menu(title).actions()]
        self._trigger([action for action in actions if action.text() not in (tr("&Quit"), tr("Pr&eferences…"))])

    def keep(self):
        self.window.settings.keep.click()

    def save(self):
        if self.controller.session.table is not None:
            self.window.keeper.save_to(self.folder / f"saved {self.dice.randrange(3)}.wbp")

    def reopen(self):
        if runs := self.controller.session.runs:
            self.controller.reopen(self.dice.choice(runs))
        elif projects := sorted(self.folder.glob("*.wbp")):
            self.controller.open_file(str(self.dice.choice(projects)))

    def demo(self):
        self._trigger(self._menu("&Demos").actions())

    def stage(self):
        self.window.tour.move(self.dice.choice([1, 1, -1]))

    def present(self):
        if self.window.presentation.is_on or self.dice.random() < 0.5:
            self.window.presentation.toggle()

    def resize(self):
        self.window.resize(self.dice.randint(1000, 1400), self.dice.randint(600, 860))

    def theme(self):
        self._trigger(self._menu("&Theme").actions())

    def language(self):
        self._trigger(self._menu("&Language").actions())

    def _any(self, *kinds):
        """One, if there is one."""
        front = self.front
        found = [one for kind in kinds for one in front.findChildren(kind) if one.isVisible() and one.isEnabled()]
        return [self.dice.choice(found)] if found else []

    def _menu(self, title):
        return next(menu for menu in self.window.menuBar().findChildren(QMenu) if menu.title() == tr(title))

    def _trigger(self, actions):
        if actions := [action for action in actions if action.isEnabled() and not action.isSeparator()]:
            self.dice.choice(actions).trigger()

    def _spot(self, widget):
        return QPoint(self.dice.randint(1, max(widget.width(), 1)), self.dice.randint(1, max(widget.height(), 1)))

    def _stroke(self, widget):
        """A click or a drag, during which the widget may go."""
        QTest.mousePress(widget, LEFT, pos=(spot := self._spot(widget)))
        for _ in range(self.dice.randrange(4)):
            rest(self.dice.choice([0, 10]))
            if isValid(widget):
                QTest.mouseMove(widget, spot := self._spot(widget))
        QTest.mouseRelease(widget if isValid(widget) else self.window, LEFT, pos=spot)
