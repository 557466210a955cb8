"""Editors for a switch that has settings of its own, and for a list of words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QCheckBox, QLayout

from workbench.core.controls import Group
from workbench.core.messages import msg, tr
from workbench.ui.file_dialogs import ask_which
from workbench.ui.form.editors import Context, Editor, TypedEditor
from workbench.ui.theme import GAP, SMALL
from workbench.ui.widgets import STRETCH, button, column, row

if TYPE_CHECKING:
    from workbench.core.settings import Setting
    from workbench.ui.form.form import Form

MOST_BYTES = 5_000_000


class GroupEditor(Editor):
    control: Group

    def __init__(self, setting: Setting, form: type[Form]) -> None:
        self._make_form = form
        super().__init__(setting)

    def build(self) -> QLayout:
        self.box = QCheckBox(str(self.control.label))
        self.box.clicked.connect(lambda is_on: self.emit_value(self._given if is_on else None))
        self.form: Form | None = None
        self._given: dict[str, Any] = {}
        """They outlast the switch being turned off."""
        self._holder = column()
        self._holder.setContentsMargins(GAP, 0, 0, 0)
        return column(self.box, self._holder, gap=0)

    def show_value(self, value: Any, context: Context) -> None:
        self.box.setChecked(is_on := value not in (None, False))
        if is_on and self.form is None:
            self.form = self._make_form(self.control.settings.described(), has_sections=False)
            self.form.edited.connect(self._edit)
            self._holder.addWidget(self.form)
        if self.form is not None:
            self.form.setVisible(is_on)
        if self.form is not None and is_on:
            self._given = value if isinstance(value, dict) else {}
            chosen = {name: one for name, one in self._given.items() if one != "auto"}
            values = (context.found.get(self.setting.name) or {}) | chosen
            self.form.show_values(context._replace(values=values, found={}), None)

    def _edit(self, name: str, value: Any, continues: bool) -> None:
        self.edited.emit(self._given | {name: value}, continues)


class WordListEditor(TypedEditor):
    """The file's words become the setting, so that a project does not depend on the file."""

    def build(self) -> QLayout:
        self.opener = button(msg("From a file…"), self._read, "link")
        layout = column(super().build(), row(self.opener, STRETCH), gap=SMALL)
        self.box.setMaxLength(MOST_BYTES)
        return layout

    def _read(self) -> None:
        import chardet

        if (path := ask_which(self, self.control.label, msg("Text files"), [".txt", ".csv", ".tsv"])) is None:
            return
        try:
            with path.open("rb") as file:
                content = file.read(MOST_BYTES + 1)
            if len(content) > MOST_BYTES:
                raise ValueError
            self.emit_value("; ".join(content.decode(chardet.detect(content)["encoding"] or "utf-8").splitlines()))
        except (OSError, ValueError):
            self.error.setText(
                tr("“{name}” cannot be read as text of up to 5 MB. Choose another file.", name=path.name)
            )
            self.error.show()
