"""The right panel: the chosen method's form, and Run."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea

from workbench.core.controls import ColumnChoice, LevelChoice
from workbench.core.messages import msg, tr
from workbench.ui.controller import Controller
from workbench.ui.form.editors import Context
from workbench.ui.form.form import Form
from workbench.ui.theme import GAP, SMALL
from workbench.ui.widgets import STRETCH, button, clear, column, framed, row


class SettingsPanel(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("right")
        self.setFixedWidth(276)
        self._controller = controller
        self.form: Form | None = None
        self._shown: Any = None
        self._resolved: dict[str, Any] = {}
        self._holder = column()
        self._holder.setContentsMargins(GAP + SMALL, SMALL, GAP + SMALL, 0)
        scroll = QScrollArea(widgetResizable=True, horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(framed(column(self._holder, STRETCH)))
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.refits = QCheckBox(tr("Run again when a setting changes"))
        self.refits.setChecked(controller.refits)
        self.refits.setToolTip(tr("Slow fits always wait for Run."))
        self.refits.toggled.connect(self._set_refits)
        self.run, self.reset = button(msg("Run"), controller.run, "primary"), button(msg("Reset"), controller.reset)
        self.reset.setToolTip(tr("Back to the default settings, keeping the columns"))
        buttons = row(self.run, self.reset)
        buttons.setStretch(0, 1)
        self.setLayout(column(scroll, column(self.refits, buttons, margin=GAP + SMALL), gap=0))
        controller.chosen.connect(self._build)
        controller.changed.connect(self._refresh)

    def _set_refits(self, refits: bool) -> None:
        self._controller.refits = refits

    def _build(self) -> None:
        clear(self._holder)
        self.form, self._resolved, self._shown = Form(self._controller.session.described), {}, None
        self.form.edited.connect(self._edit)
        self._holder.addWidget(self.form)

    def _edit(self, name: str, value: Any, continues: bool) -> None:
        self._controller.edit({name: value}, continues)

    def _refresh(self) -> None:
        controller, session = self._controller, self._controller.session
        if self.form is None or session.table is None or session.method is None:
            return
        request, job, last = session.request, controller.running or controller.finished, controller.finished
        defaults = {name: setting.default for name, setting in session.described.items()}
        if job and job.analysis and job.request == request:
            self._resolved = job.analysis.settings.model_dump()
        # What the method chose for itself stands until it chooses again, so that the form does not blink.
        chosen = {
            name: value for name, value in self._resolved.items() if _is_open(session.described[name], defaults[name])
        }
        given = {
            name: value for name, value in session.given.items() if not (name in chosen and value in (None, "auto"))
        }
        found = last.result.values if last and last.result and last.request.method == session.method else {}
        shown = defaults | chosen | given, {name: found[name] for name in defaults if name in found}, controller.error
        if shown != self._shown:
            self._shown = shown
            self.form.show_values(Context(session.table, *shown[:2]), controller.error)


def _is_open(setting: Any, default: Any) -> bool:
    """Whether the method fills this setting in when the user leaves it."""
    return default == "auto" or (default is None and isinstance(setting.control, ColumnChoice | LevelChoice))
