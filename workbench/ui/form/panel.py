"""The right panel: the chosen method's form, and Run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QCheckBox, QFrame

from workbench.core.controls import ColumnChoice, Group, LevelChoice, ModelChoice
from workbench.core.messages import msg, tr
from workbench.ui.controller import Controller
from workbench.ui.form.editors import Context
from workbench.ui.form.form import Form
from workbench.ui.project.keeper import Keeper
from workbench.ui.theme import GAP, SMALL
from workbench.ui.widgets import STRETCH, button, clear, column, framed, row, scrolling
from workbench.workspace.session import without_followers

if TYPE_CHECKING:
    from workbench.core.settings import Setting


class SettingsPanel(QFrame):
    def __init__(self, controller: Controller, keeper: Keeper) -> None:
        super().__init__()
        self.setObjectName("right")
        self.setFixedWidth(276)
        self._controller, self._keeper = controller, keeper
        self.form: Form | None = None
        self._shown: Any = None
        self._resolved: dict[str, Any] = {}
        self._holder = column()
        self._holder.setContentsMargins(GAP + SMALL, SMALL, GAP + SMALL, 0)
        scroll = scrolling(framed(column(self._holder, STRETCH)))
        self.refits = QCheckBox(tr("Run again when a setting changes"))
        self.refits.setChecked(controller.refits)
        self.refits.setToolTip(tr("Slow fits always wait for Run."))
        self.refits.toggled.connect(self._set_refits)
        self.run, self.reset = button(msg("Run"), controller.run, "primary"), button(msg("Reset"), controller.reset)
        self.reset.setToolTip(tr("Back to the default settings, keeping the columns"))
        self.keep = button(msg("Keep"), keeper.keep)
        self.keep.setToolTip(tr("Keep this result on the Runs page"))
        buttons = row(self.run, self.keep, self.reset)
        buttons.setStretch(0, 1)
        self.setLayout(column(scroll, column(self.refits, buttons, margin=GAP + SMALL), gap=0))
        controller.opened.connect(self._clear)
        controller.chosen.connect(self._build)
        controller.changed.connect(self._refresh)
        controller.changed.connect(self._offer_keeping)

    def _offer_keeping(self) -> None:
        is_kept = self._keeper.kept_run is not None
        self.keep.setText(tr("Kept") if is_kept else tr("Keep"))
        self.keep.setEnabled(self._keeper.job is not None and not is_kept)

    def _set_refits(self, refits: bool) -> None:
        self._controller.refits = refits

    def _clear(self) -> None:
        clear(self._holder)
        self.form, self._resolved, self._shown = None, {}, None

    def _build(self) -> None:
        self._clear()
        self.form = Form(self._controller.session.described)
        self.form.edited.connect(self._edit)
        self._holder.addWidget(self.form)

    def _edit(self, name: str, value: Any, continues: bool) -> None:
        """Choosing a column or its labels fixes the single columns as shown, or the method might guess them anew."""
        session = self._controller.session
        columns = {key: one for key, one in session.described.items() if isinstance(one.control, ColumnChoice)}
        guessed = {
            key: self._resolved.get(key) for key, one in columns.items() if not one.many and key not in session.given
        }
        pins = isinstance(session.described[name].control, ColumnChoice | LevelChoice)
        pinned = {
            key: column
            for key, column in guessed.items()
            if pins and column != value and column in (session.table.columns if session.table else ())
        }
        self._resolved = without_followers(self._resolved, {name: value}, session.described)
        self._controller.edit(pinned | {name: value}, continues)

    def _refresh(self) -> None:
        controller, session = self._controller, self._controller.session
        if self.form is None or session.table is None or session.method is None:
            return
        if self.form.settings is not (described := session.described):
            return  # a new form is about to be built
        request, job, last = session.request, controller.running or controller.finished, controller.finished
        defaults = {name: setting.default for name, setting in described.items()}
        if job and job.analysis and job.request == request and job.table is session.table:
            self._resolved = job.analysis.settings.model_dump()
        elif job and list(job.table.columns) != list(session.table.columns):
            self._resolved = {}
        # What the method chose for itself stands until it chooses again, so that the form does not blink.
        chosen = {name: value for name, value in self._resolved.items() if _is_open(described[name])}
        given = {
            name: value for name, value in session.given.items() if not (name in chosen and value in (None, "auto"))
        }
        found = last.result.values if last and last.result and last.request.method == session.method else {}
        groups = {name: one for name, one in self._resolved.items() if isinstance(described[name].control, Group)}
        shown = (
            defaults | chosen | given,
            {name: found[name] for name in defaults if name in found} | groups,
            controller.error,
            session.table,
        )
        if shown != self._shown:
            self._shown = shown
            self.form.show_values(Context(session.table, *shown[:2]), controller.error)


def _is_open(setting: Setting) -> bool:
    """Whether the method fills this setting in when the user leaves it."""
    control = setting.control
    if isinstance(control, ModelChoice):
        return bool(control.usual)
    is_column = setting.default is None and isinstance(control, ColumnChoice | LevelChoice)
    return setting.default == "auto" or is_column or bool(control.follows)
