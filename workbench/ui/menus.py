"""The menu bar and its shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from workbench.core.messages import Text, msg, tr
from workbench.data.samples import SAMPLES, Shelf
from workbench.ui.languages import add_language_menu
from workbench.ui.preferences import Preferences
from workbench.ui.sidebar import PAGES
from workbench.ui.theme import theme
from workbench.workspace.demos.listing import demos, worded

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

THEMES = {"system": msg("Follow the system"), "light": msg("Light"), "dark": msg("Dark")}
Standard = QKeySequence.StandardKey


def add_menus(window: MainWindow) -> None:
    controller, player, bar = window.controller, window.player, window.menuBar()

    file = bar.addMenu(tr("&File"))
    _add(file, msg("&Open…"), window.opener.browse, Standard.Open)
    _add(file, msg("Open with &import options…"), partial(window.opener.browse, with_options=True), "Ctrl+Shift+O")
    _add(file, msg("Open a &folder…"), window.opener.browse_folders)
    samples = file.addMenu(tr("Open a &sample"))
    for shelf in Shelf:
        samples.addSection(str(shelf.value))
        for sample in (sample for sample in SAMPLES.values() if sample.shelf is shelf):
            _add(samples, sample.title, partial(controller.open_sample, sample.id))
    _add(file, msg("&Draw classes"), partial(window.opener.draw, True))
    _add(file, msg("Draw a &curve"), partial(window.opener.draw, False))
    file.addSeparator()
    save = _add(file, msg("Sa&ve the project"), window.keeper.save, Standard.Save)
    save_as = _add(file, msg("Save the project &as…"), window.keeper.save_as, "Ctrl+Shift+S")
    export = _add(file, msg("&Export the table…"), window.data.ask_where_to_export, "Ctrl+E")
    report = _add(file, msg("Write a &report…"), window.ask_for_report, "Ctrl+Shift+E")
    file.addSeparator()
    _add(file, msg("&Quit"), window.quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    edit = bar.addMenu(tr("&Edit"))
    undo = _add(edit, msg("&Undo"), partial(controller.travel, True), Standard.Undo)
    redo = _add(edit, msg("&Redo"), partial(controller.travel, False), Standard.Redo)
    edit.addSeparator()
    _add(edit, msg("&Paste as a table"), window.opener.paste, Standard.Paste)
    _add(edit, msg("&Find a method"), window.find_method, "Ctrl+K")
    edit.addSeparator()
    preferences = _add(edit, msg("Pr&eferences…"), lambda: Preferences(window).open(), "Ctrl+,")
    preferences.setMenuRole(QAction.MenuRole.PreferencesRole)

    view = bar.addMenu(tr("&View"))
    for number, (page, title) in enumerate(PAGES.items(), 1):
        _add(view, title, window.sidebar.pages[page].click, f"Ctrl+{number}")
    view.addSeparator()
    present = _add(view, msg("&Present"), window.presentation.toggle)
    present.setShortcuts([QKeySequence("F5"), *QKeySequence.keyBindings(Standard.FullScreen)])
    themes, group = view.addMenu(tr("&Theme")), QActionGroup(window)
    for choice, title in THEMES.items():
        action = group.addAction(_add(themes, title, partial(_use_theme, choice)))
        action.setCheckable(True)
        action.setChecked(choice == theme().choice)
    add_language_menu(view, window)

    fit = bar.addMenu(tr("F&it"))
    run = _add(fit, msg("&Run"), controller.run, "Ctrl+R")
    stop = _add(fit, msg("&Stop"), controller.stop, "Ctrl+.")
    _add(fit, msg("&Cancel"), window.cancel, Standard.Cancel)
    keep = _add(fit, msg("&Keep this run"), window.keeper.keep, "Ctrl+D")
    predict = _add(fit, msg("Pre&dict…"), window.predict)
    example = _add(
        fit, msg("Open this method's &example"), lambda: controller.open_example(controller.session.method or "")
    )
    fit.addSeparator()
    _add(fit, msg("&Play or pause"), player.toggle, "Ctrl+P")
    _add(fit, msg("Step &back"), partial(player.step, False), "Ctrl+[")
    _add(fit, msg("Step &forward"), partial(player.step, True), "Ctrl+]")
    replay = fit.addAction(tr("Replay &quick first fits"))
    replay.setCheckable(True)
    replay.setChecked(player.replays)
    replay.toggled.connect(partial(_set_replays, window))

    lessons = bar.addMenu(tr("&Demos"))
    for name, demo in demos().items():
        _add(lessons, worded(demo.title), partial(window.tour.start, name))

    def refresh() -> None:
        session, job = controller.session, window.keeper.job
        enabled = {
            undo: session.can_undo,
            redo: session.can_redo,
            stop: controller.running,
            export: session.table,
            save: session.table is not None,
            save_as: session.table is not None,
            report: job or session.runs,
            keep: job,
            predict: job and job.result and job.result.predictor,
            run: session.method,
            example: session.method,
        }
        for action, state in enabled.items():
            action.setEnabled(bool(state))

    controller.changed.connect(refresh)
    refresh()


def _add(menu: QMenu, text: Text, action: Callable[[], object], keys: Standard | str = "") -> QAction:
    item = menu.addAction(str(text))
    item.setShortcuts(keys) if isinstance(keys, Standard) else item.setShortcut(QKeySequence(keys))
    item.triggered.connect(lambda: action())
    return item


def _use_theme(choice: str) -> None:
    QSettings().setValue("theme", choice)
    theme().use(choice)


def _set_replays(window: MainWindow, replays: bool) -> None:
    QSettings().setValue("replays", replays)
    window.player.replays = replays
