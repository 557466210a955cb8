"""The window's language: the user's choice, Qt's own texts, and a font that can show it."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QLibraryInfo, QLocale, QSettings, QTranslator
from PySide6.QtGui import QActionGroup, QFontDatabase
from PySide6.QtWidgets import QApplication, QMenu

from workbench.core import language
from workbench.core.errors import InputError
from workbench.core.messages import tr
from workbench.ui.system_libraries import lacking_font

if TYPE_CHECKING:
    from workbench.ui.controller import Controller
    from workbench.ui.window import MainWindow

SIMPLIFIED_FONTS = ["Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC", "Source Han Sans CN"]
"""Left to itself, a system that is set to another language may draw the Japanese forms of the characters."""


def saved_choice() -> str:
    choice = str(QSettings().value("language"))
    return choice if choice in language.LANGUAGES else language.SYSTEM


def speak(choice: str) -> InputError | None:
    """For whatever is made from now on. With no font for Chinese it is English, and the answer says what to install."""
    code, problem = _code_of(choice), None
    if code == "zh_CN" and not chinese_fonts():
        code, problem = "en", lacking_font()
    language.use(code)
    choose_fonts()
    application = QApplication.instance()
    assert application
    translator = application.findChild(QTranslator) or QTranslator(application)
    application.removeTranslator(translator)
    if code != "en" and translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)
    return problem


def chinese_fonts() -> list[str]:
    return QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)


def choose_fonts() -> None:
    font, installed = QApplication.font(), chinese_fonts() if language.code == "zh_CN" else []
    families = [font.family(), *(name for name in SIMPLIFIED_FONTS if name in installed)]
    if families != font.families():
        font.setFamilies(families)
        QApplication.setFont(font)


def check_font(controller: Controller) -> None:
    """A table may be in Chinese though the window is not."""
    table = controller.session.table
    if table is not None and re.search(language.HAN, "".join(table.columns)) and not chinese_fonts():
        controller.show_error(lacking_font())


def add_language_menu(view: QMenu, window: MainWindow) -> None:
    """Each language goes by its own name, so that it can be found from any other."""
    menu, group = view.addMenu(tr("&Language")), QActionGroup(view)
    chosen = saved_choice() if _code_of(saved_choice()) == language.code else language.code
    titles = {language.SYSTEM: tr("Follow the system")} | language.LANGUAGES
    for choice, title in (titles if chinese_fonts() else titles | {"zh_CN": "Chinese"}).items():
        action = group.addAction(menu.addAction(title))
        action.setCheckable(True)
        action.setChecked(choice == chosen)
        action.triggered.connect(partial(_switch, window, choice))
    # What is being loaded or saved reports to parts that a switch replaces.
    window.controller.changed.connect(lambda: group.setEnabled(not window.controller.loading))


def _code_of(choice: str) -> str:
    return language.first_known(QLocale.system().uiLanguages()) if choice == language.SYSTEM else choice


def _switch(window: MainWindow, choice: str, _: bool = True) -> None:
    QSettings().setValue("language", choice)
    problem = speak(choice)
    window.rebuild()
    if problem:
        window.controller.show_error(problem)
