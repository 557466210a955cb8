"""The sidebar's controls for data that the user shapes: a generator's sliders, and the drawing tools."""

from __future__ import annotations

from functools import partial
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QWidget

from workbench.core.errors import InputError
from workbench.core.messages import msg, tr
from workbench.data.samples import SAMPLES, Shelf
from workbench.figures.palette import class_colours
from workbench.ui.controller import Controller
from workbench.ui.data.changes import Changes
from workbench.ui.data.pen import Pen
from workbench.ui.fields import ComboBox
from workbench.ui.form.editors import Context
from workbench.ui.form.form import Form
from workbench.ui.theme import SMALL, theme
from workbench.ui.widgets import STRETCH, IconButton, button, clear, column, framed, label, row

if TYPE_CHECKING:
    from workbench.data.table import Table

TOOLS = {
    None: ("pan", msg("Pan and select")),
    "add": ("point", msg("Add a point")),
    "brush": ("brush", msg("Brush")),
    "move": ("move", msg("Move a point")),
    "erase": ("eraser", msg("Erase")),
}


class GeneratorSliders(QWidget):
    def __init__(self, controller: Controller, changes: Changes) -> None:
        super().__init__()
        self.setObjectName("compact")
        self._controller, self._changes = controller, changes
        self.form: Form | None = None
        self._values: dict[str, Any] = {}
        self._holder = column()
        self.setLayout(self._holder)
        controller.table_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        from workbench.workspace.edits.generate import Generate

        state = self._controller.session.state
        is_generated = bool(state.sample and SAMPLES[state.sample].shelf is Shelf.GENERATORS)
        self.setVisible(is_generated and all(edit.is_live for edit in state.edits))  # they would undo other edits
        if not (is_generated and state.sample and state.table is not None):
            return
        usual = Generate.usual(state.sample)
        if self.form is None or list(self.form.settings) != list(usual):
            clear(self._holder)
            self.form = Form({name: Generate.described()[name] for name in usual}, has_sections=False)
            self.form.edited.connect(self._edit)
            self._holder.addWidget(self.form)
        latest = next((edit.model_dump() for edit in state.edits[::-1] if isinstance(edit, Generate)), {})
        self._values = usual | latest | {"sample": state.sample}
        self.form.show_values(Context(state.table, self._values, {}), None)

    def _edit(self, name: str, value: Any, continues: bool) -> None:
        from workbench.workspace.edits.generate import Generate

        try:
            self._changes.apply(Generate.parse(self._values | {name: value}), continues)
        except InputError as error:
            self._controller.show_error(InputError(error.message))


class DrawingTools(QWidget):
    def __init__(self, controller: Controller, pen: Pen) -> None:
        super().__init__()
        self.setObjectName("compact")
        self._controller, self._pen = controller, pen
        self._is_offered, self._picked = False, None
        self.tools = {tool: IconButton(icon, name, partial(pen.use, tool)) for tool, (icon, name) in TOOLS.items()}
        for tool in self.tools.values():
            tool.setCheckable(True)
        self.classes, self.wipe = (
            ComboBox(msg("Class to draw"), self._pick_class),
            button(msg("Clear"), pen.clear, "link"),
        )
        self._class_row = framed(row(label(msg("Class")), self.classes))
        self.setLayout(
            column(
                label(msg("Draw"), "section"),
                row(*self.tools.values(), STRETCH, self.wipe, gap=2),
                self._class_row,
                gap=SMALL,
            )
        )
        controller.table_changed.connect(self._refresh)
        controller.opened.connect(self._start_afresh)
        pen.changed.connect(self._refresh)
        self.hide()

    def offer(self, is_offered: bool) -> None:
        """Only beside a picture."""
        self._is_offered = is_offered
        self._refresh()

    def _start_afresh(self) -> None:
        self._picked = None
        self._pen.use(None)
        if not self._controller.session.table:
            self._pen.use("brush")

    def _pick_class(self, value: Any) -> None:
        self._picked = value
        self._pen.use(self._pen.tool if self._pen.tool in ("add", "brush") else "brush")

    def _refresh(self) -> None:
        table, pen = self._controller.session.table, self._pen
        if table is None or pen.is_down:
            return
        from workbench.workspace.edits.drawing import is_drawable

        self.setVisible((can_draw := is_drawable(table)) and self._is_offered)
        if not can_draw and pen.tool:
            pen.use(None)
        for tool, widget in self.tools.items():
            widget.setChecked(tool == pen.tool)
        self._class_row.setVisible(len(table.columns) == 3)
        if can_draw and len(table.columns) == 3:
            self._show_classes(table)

    def _show_classes(self, table: Table) -> None:
        *_, column = table
        levels = column.levels
        if column.is_numeric:
            new: Any = max(levels, default=-1) + 1
        else:
            new = next(letter for letter in ascii_uppercase if letter not in levels)
        self._pen.label = self._picked if self._picked in (*levels, new) else (*levels, new)[0]
        self.classes.show_options(
            {level: str(level) for level in levels} | {new: tr("{name} (new)", name=str(new))}, self._pen.label
        )
        for place, colour in enumerate(class_colours(len(levels))):
            swatch = QPixmap(10, 10)
            swatch.fill(theme().colour(colour))
            self.classes.setItemIcon(place, QIcon(swatch))
