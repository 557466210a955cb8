"""A script, to read, copy or save."""

import re

from PySide6.QtGui import QGuiApplication, QSyntaxHighlighter
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workbench.core.messages import msg, tr
from workbench.figures.palette import class_colours
from workbench.figures.view import Code
from workbench.ui.exports.asking import ask_where, controller_of
from workbench.ui.theme import theme
from workbench.ui.widgets import STRETCH, button, column, row

_TOKENS = re.compile(r"""(#.*)|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\b(import|from|as|for|in|None|True|False)\b""")
_COLOURS = "muted", class_colours(3)[2], "accent"


class Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for token in _TOKENS.finditer(text):
            self.setFormat(token.start(), len(token[0]), theme().colour(_COLOURS[(token.lastindex or 1) - 1]))


class CodeView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setObjectName("code")
        self.text.setAccessibleName(tr("Python script"))
        self.copy, self.save = button(msg("Copy"), self._copy), button(msg("Save…"), self._ask_where)
        self.setLayout(row(self.text, column(self.copy, self.save, STRETCH)))
        theme().changed.connect(Highlighter(self.text.document()).rehighlight)

    def show_content(self, code: Code) -> None:
        self._code = code
        if code.text != self.text.toPlainText():
            self.text.setPlainText(code.text)
            self.copy.setText(tr("Copy"))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._code.text)
        self.copy.setText(tr("Copied"))

    def _ask_where(self) -> None:
        code, kinds = self._code, {"py": msg("Python script")}
        ask_where(self, controller_of(self), msg("Save the script"), code.name, kinds, lambda path, _: code.save(path))
