"""A form for any set of settings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from itertools import groupby
from time import perf_counter
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from workbench.core.controls import (
    Formula,
    Group,
    LevelShares,
    LossMatrix,
    ModelChoice,
    Probabilities,
    Replacements,
    SearchSpace,
    SettingChoice,
    WordList,
)
from workbench.core.errors import InputError
from workbench.core.messages import msg, tr
from workbench.ui.chores import SECONDS_PER_TURN, Chore
from workbench.ui.form.editors import Context, Editor, editor_kind
from workbench.ui.form.group_editors import GroupEditor, WordListEditor
from workbench.ui.form.matrix_editor import MatrixEditor, ProbabilitiesEditor
from workbench.ui.form.model_editors import MembersEditor, ModelEditor
from workbench.ui.form.space_editors import SettingEditor, SpaceEditor
from workbench.ui.form.table_editors import FormulaEditor, ReplacementsEditor, SharesEditor
from workbench.ui.theme import SMALL
from workbench.ui.widgets import STRETCH, button, column, label, row

if TYPE_CHECKING:
    from workbench.core.settings import Setting


class Form(QWidget):
    edited = Signal(str, object, bool)

    def __init__(self, settings: Mapping[str, Setting], has_sections: bool = True) -> None:
        super().__init__()
        self.settings, self._has_sections = settings, has_sections
        self.editors: dict[str, Editor] = {}
        """Each is built when first shown, a few per turn of the event loop."""
        self._context: Context | None = None
        self._error: InputError | None = None
        self.more = button(msg("More settings"), self._toggle_rare, "link")
        self._shows_rare, self._places, layout = False, dict[str, QLayout](), column(gap=0)
        for section, members in groupby(settings.values(), lambda setting: setting.control.section):
            if has_sections:
                layout.addWidget(label(section.value, "section"))
            for setting in sorted(members, key=lambda setting: setting.control.rare):
                self._places[setting.name] = place = column()
                layout.addLayout(place)
        layout.addLayout(row(self.more, STRETCH))
        self.setLayout(layout)  # first, or the button would be shown as a window, and take the keyboard
        self.more.setVisible(has_sections and any(setting.control.rare for setting in settings.values()))
        self.building = Chore(self, partial(self._show_editors, SECONDS_PER_TURN))

    def show_values(self, context: Context, error: InputError | None) -> None:
        self._context, self._error = context, error
        self._shows_rare = self._shows_rare if self._has_sections else context.shows_rare
        self._show_editors(build_for=0)

    def reveal(self, rare: bool, error: InputError | None) -> None:
        self._shows_rare = rare
        self.more.setText(tr("Fewer settings") if rare else tr("More settings"))
        if self._context:
            self.show_values(self._context, error)

    def _show_editors(self, build_for: float) -> None:
        """Those that are lacking are built for about this many seconds, and the rest in later turns."""
        context, error, started = self._context, self._error, None
        assert context
        for name, setting in self.settings.items():
            control, value = setting.control, context.values.get(name, setting.default)
            is_wrong = error is not None and error.setting == name
            applies = all(
                context.values.get(other, self._default(other)) in allowed for other, allowed in control.when.items()
            )
            applies = applies and (control.needs is None or bool(context.table.suiting(control.needs)))
            is_shown = is_wrong or (applies and (self._shows_rare or not control.rare))
            if name not in self.editors:
                if not is_shown:
                    continue
                started = started or perf_counter()
                if perf_counter() >= started + build_for:
                    self.building.ask()
                    continue
            editor = self.editors.get(name) or self._add_editor(setting)
            editor.setVisible(is_shown)
            editor.show_value(value, context._replace(shows_rare=self._shows_rare, is_wrong=is_wrong))
            editor.error.setText(str(error.calling_it(control.label)) if error and is_wrong else "")
            editor.error.setVisible(is_wrong)

    def _default(self, name: str) -> Any:
        return self.settings[name].default if name in self.settings else None

    def _toggle_rare(self) -> None:
        self.reveal(not self._shows_rare, self._error)

    def _add_editor(self, setting: Setting) -> Editor:
        special: dict[type, Callable[[Setting], Editor]] = {
            ModelChoice: partial(MembersEditor if setting.many else ModelEditor, form=Form),
            Group: partial(GroupEditor, form=Form),
            WordList: WordListEditor,
            SettingChoice: SettingEditor,
            SearchSpace: SpaceEditor,
            Formula: FormulaEditor,
            Replacements: ReplacementsEditor,
            LevelShares: SharesEditor,
            LossMatrix: MatrixEditor,
            Probabilities: ProbabilitiesEditor,
        }
        editor: Editor = (special.get(type(setting.control)) or editor_kind(setting))(setting)
        editor.setContentsMargins(0, SMALL - 1, 0, SMALL - 1)
        editor.edited.connect(partial(self.edited.emit, setting.name))
        self._places[setting.name].addWidget(editor)
        self.editors[setting.name] = editor
        return editor
