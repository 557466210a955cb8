import gc

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from tests.tables import ordinary
from workbench.core import language, scheduler
from workbench.ui.chores import any_waiting
from workbench.ui.project import recovery
from workbench.ui.window import MainWindow


@pytest.fixture
def table():
    return ordinary()


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    yield
    language.use("en")


@pytest.fixture(autouse=True)
def no_scheduler():
    yield
    scheduler.use_scheduler(None)


class User:
    """Waits for the window as a person would."""

    def __init__(self, window, qtbot, folder):
        self.window, self.qtbot, self.folder = window, qtbot, folder
        self.controller, self.player, self.results = window.controller, window.player, window.results

    @property
    def cards(self):
        return self.results.grid.cards

    @property
    def editors(self):
        self.wait(lambda: not any_waiting())
        return self.window.settings.form.editors

    @property
    def result(self):
        return self.controller.finished.result

    def wait(self, until):
        self.qtbot.waitUntil(lambda: bool(until()), timeout=30_000)

    def idle(self):
        self.wait(lambda: not self.controller.loading and not self.controller.running)

    def settle(self):
        self.idle()
        assert self.controller.error is None
        self.wait(lambda: self.results.is_settled and self.results.frame.scene.moment is self.player.moment)

    def open(self, frame, name="table.csv"):
        frame.to_csv(path := self.folder / name, index=False)
        self.controller.open_file(str(path))
        self.idle()
        self.wait(lambda: self.window.data.inspector.table is self.controller.session.table)

    def fit(self, method, **settings):
        self.controller.choose(method, settings)
        self.settle()

    def open_tab(self, key):
        self.results.tabs.setCurrentIndex([tab.key for tab in self.results.frame.view.tabs].index(key))
        self.settle()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "folder", lambda: tmp_path / "recovery")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    QApplication.setOrganizationName("tests")
    gc.disable()  # as in the real program, Qt objects must not be collected on a worker thread
    window = MainWindow()
    window.player.replays = False
    window.showNormal()
    window.resize(1280, 720)
    yield User(window, qtbot, tmp_path)
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.freeze()  # or each collection would go through all that the session has loaded
    gc.enable()
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
