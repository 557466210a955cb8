"""The main window: puts the parts together and routes files to the controller."""

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from workbench.core.messages import tr
from workbench.core.resources import RESOURCES
from workbench.ui.banner import Banner
from workbench.ui.controller import Controller
from workbench.ui.data.changes import Changes
from workbench.ui.data.opener import Opener
from workbench.ui.data.page import DataPage
from workbench.ui.data.pen import Pen
from workbench.ui.data.shaping import DrawingTools, GeneratorSliders
from workbench.ui.form.panel import SettingsPanel
from workbench.ui.housekeeping import Housekeeping
from workbench.ui.menus import add_menus
from workbench.ui.player import Player
from workbench.ui.result_page import ResultPage
from workbench.ui.sidebar import Sidebar
from workbench.ui.start_page import StartPage
from workbench.ui.theme import GAP, SMALL, theme
from workbench.ui.widgets import column, framed, row

USUAL_SIZE = QSize(1440, 900)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        theme().use(str(QSettings().value("theme", "system")))
        self.housekeeping = Housekeeping(self, self._is_busy)
        self.controller, self.player = Controller(self), Player(self)
        self.player.replays = bool(QSettings().value("replays", True, bool))
        self.changes, self.opener = Changes(self.controller), Opener(self, self.controller)
        self.pen = Pen(self.controller, self.changes)
        self.sliders, self.drawing = (
            GeneratorSliders(self.controller, self.changes),
            DrawingTools(self.controller, self.pen),
        )
        self.sidebar, self.settings = (
            Sidebar(self.controller, [self.sliders, self.drawing]),
            SettingsPanel(self.controller),
        )
        self.banner, self.start = Banner(self.controller, self.opener.preview), StartPage(self.controller, self.opener)
        self.data = DataPage(self.controller, self.changes, self.opener.reimport)
        self.results = ResultPage(self.controller, self.player, self.pen)
        self._pages, self._stack = {"start": self.start, "data": self.data, "analysis": self.results}, QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page)
        centre = column(self.banner, self._stack, margin=GAP + SMALL)
        centre.setStretch(1, 1)
        self.setCentralWidget(framed(row(self.sidebar, framed(centre, "canvas"), self.settings, gap=0)))
        add_menus(self)
        self.setAcceptDrops(True)
        self.setWindowTitle("StatLearn Workbench")
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "workbench.svg")))
        self.setMinimumSize(1000, 600)
        self.resize(USUAL_SIZE.boundedTo(self.screen().availableSize() * 0.92))
        if self.size() != USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.sidebar.page_picked.connect(self.show_page)
        self.controller.table_changed.connect(self._show_title)
        self.controller.opened.connect(self._show_opened)
        self.controller.chosen.connect(lambda: self.show_page("analysis"))
        self.show_page("start")
        self.start.browse.setFocus()

    def show_page(self, page: str) -> None:
        self._stack.setCurrentWidget(self._pages[page])
        self.sidebar.pages[page].setChecked(True)
        self.settings.setVisible(page == "analysis")
        self.drawing.offer(page == "analysis")

    def find_method(self) -> None:
        self.sidebar.search.setFocus()
        self.sidebar.search.selectAll()

    def cancel(self) -> None:
        """Whatever is taking time: a load, a fit, or a slow tab."""
        if self.controller.running or self.controller.loading:
            self.controller.cancel()
        elif self.results.frame and not self.results.frame.is_final:
            self.results.tabs.setCurrentIndex(0)

    def quit(self) -> None:
        if self._may_discard_changes():
            self.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.controller.open_file(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and not self._may_discard_changes():
            event.ignore()
            return
        self.player.show(None)
        self.controller.close()
        self.results.stage.close()
        self.data.stop()

    def _is_busy(self) -> bool:
        return bool(self.controller.running or self.controller.loading or self.results.stage.is_waiting)

    def _may_discard_changes(self) -> bool:
        if not self.changes.has_unexported_work:
            return True
        discard, question = QMessageBox.StandardButton.Discard, tr("Your changes to the table have not been exported.")
        return QMessageBox.question(self, tr("Quit?"), question, discard | QMessageBox.StandardButton.Cancel) == discard

    def _show_title(self) -> None:
        assert self.controller.session.table is not None
        self.setWindowTitle(f"{self.controller.session.table.title} – StatLearn Workbench")

    def _show_opened(self) -> None:
        if self.controller.session.table and self.controller.session.table.reading:
            self.show_page("data")
