"""The main window: puts the parts together and routes files to the controller."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QMenuBar, QStackedWidget

from workbench.core.resources import RESOURCES
from workbench.ui.background import stop_work
from workbench.ui.banner import Banner
from workbench.ui.chores import OnePaintATurn
from workbench.ui.controller import Controller
from workbench.ui.data.changes import Changes
from workbench.ui.data.opener import Opener
from workbench.ui.data.page import DataPage
from workbench.ui.data.pen import Pen
from workbench.ui.data.shaping import DrawingTools, GeneratorSliders
from workbench.ui.exports.augmented import ask_for_augmented
from workbench.ui.exports.report import ask_for_report
from workbench.ui.file_dialogs import dropped_file
from workbench.ui.form.panel import SettingsPanel
from workbench.ui.housekeeping import Housekeeping
from workbench.ui.languages import check_font
from workbench.ui.lecture.demo_bar import DemoBar
from workbench.ui.lecture.presentation import Presentation
from workbench.ui.lecture.tour import Tour
from workbench.ui.menus import add_menus
from workbench.ui.player import Player
from workbench.ui.preferences import use_saved_scheduler
from workbench.ui.project.keeper import Keeper
from workbench.ui.project.recovery import Recovery
from workbench.ui.result_page import ResultPage
from workbench.ui.runs.page import RunsPage
from workbench.ui.sidebar import Sidebar
from workbench.ui.start_page import StartPage
from workbench.ui.tab_order import order_tabs
from workbench.ui.theme import GAP, SMALL, theme
from workbench.ui.widgets import column, framed, row

if TYPE_CHECKING:
    from workbench.workspace.runs import Run

USUAL_SIZE = QSize(1440, 900)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.painting = OnePaintATurn(self)
        theme().use(str(QSettings().value("theme", "system")))
        use_saved_scheduler()
        self.housekeeping = Housekeeping(self, self._is_busy)
        self.controller = Controller(self)
        self.changes, self._is_closed = Changes(self.controller), False
        self.setAcceptDrops(True)
        self.setWindowTitle("StatLearn Workbench")
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "workbench.svg")))
        self.setMinimumSize(1000, 600)
        self.resize(USUAL_SIZE.boundedTo(self.screen().availableSize() * 0.92))
        if self.size() != USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self._lasting = {*self.children(), *self.controller.children()}
        self._build()

    def rebuild(self) -> None:
        """Make every part anew, as for another language. The table, the history, the runs and any fit carry on."""
        controller, tour, tool = self.controller, self.tour, self.pen.tool
        if self.presentation.is_on:
            self.presentation.toggle()
        page = next(name for name, page in self._pages.items() if page is self._stack.currentWidget())
        self._stop_parts()
        signals = (
            controller.changed,
            controller.table_changed,
            controller.opened,
            controller.chosen,
            controller.restored,
        )
        for signal in *signals, self.changes.applied, self.changes.exported:
            signal.disconnect()
        self.setMenuBar(QMenuBar())
        for part in {*self.children(), *controller.children()} - self._lasting - {self.menuBar()}:
            part.deleteLater()
        self._build()
        if controller.session.table is not None:
            controller.table_changed.emit()
        if controller.session.method:
            controller.chosen.emit()
        self.tour.take_over(tour)
        controller.announce()
        self.show_page(page)
        self.pen.use(tool)

    def _build(self) -> None:
        self.player = Player(self)
        self.player.replays = bool(QSettings().value("replays", True, bool))
        self.opener = Opener(self, self.controller)
        self.pen = Pen(self.controller, self.changes)
        self.sliders, self.drawing = (
            GeneratorSliders(self.controller, self.changes),
            DrawingTools(self.controller, self.pen),
        )
        self.sidebar = Sidebar(self.controller, [self.sliders, self.drawing])
        self.banner = Banner(self.controller, self.opener.preview)
        self.data = DataPage(self.controller, self.changes, self.opener.reimport)
        self.results = ResultPage(self.controller, self.player, self.pen)
        self.tour = Tour(self.controller, self.player, self.results, self.pen)
        self.start, self.demo_bar = StartPage(self.controller, self.opener), DemoBar(self.tour)
        self.results.put_on_top(self.demo_bar)
        self.keeper = Keeper(self, self.controller, self.changes, self.results)
        self.settings, self.recovery = (
            SettingsPanel(self.controller, self.keeper),
            Recovery(self.controller, self.keeper),
        )
        self.runs = RunsPage(self.controller, self.keeper, self.predict_with)
        self._pages = {"start": self.start, "data": self.data, "analysis": self.results, "runs": self.runs}
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page)
        centre = column(self.recovery, self.banner, self._stack, margin=GAP + SMALL)
        centre.setStretch(2, 1)
        self.setCentralWidget(framed(row(self.sidebar, framed(centre, "canvas"), self.settings, gap=0)))
        self.start.add_cards(self.tour)
        self.presentation = Presentation(self)
        add_menus(self)
        self.sidebar.page_picked.connect(self.show_page)
        self.results.summary.buttons.predict.clicked.connect(self.predict)
        self.results.summary.buttons.add.clicked.connect(self._add_result)
        self.presentation.changed.connect(self._show_panels)
        self.results.summary.buttons.export.clicked.connect(lambda: ask_for_augmented(self, self.controller))
        self.keeper.saved.connect(self.start.remember)
        self.controller.changed.connect(self._show_title)
        self.controller.restored.connect(self._show_opened)
        self.controller.opened.connect(self._show_opened)
        self.controller.chosen.connect(lambda: self.show_page("analysis"))
        self.controller.opened.connect(lambda: check_font(self.controller))
        self.show_page("start")
        self.start.browse.setFocus()

    def show_page(self, page: str) -> None:
        self._stack.setCurrentWidget(self._pages[page])
        self.sidebar.pages[page].setChecked(True)
        self._show_panels()
        self.drawing.offer(page == "analysis")

    def find_method(self) -> None:
        if not self.sidebar.isVisible():
            self.presentation.toggle_panel(self.sidebar)
        self.sidebar.search.setFocus()
        self.sidebar.search.selectAll()

    def cancel(self) -> None:
        """A presentation, or else whatever is taking time: a load, a fit, or a slow tab."""
        if self.presentation.is_on:
            self.presentation.toggle()
        elif self.controller.running or self.controller.loading:
            self.controller.cancel()
        elif self.results.frame and not self.results.frame.is_final:
            self.results.tabs.setCurrentIndex(0)

    def predict(self) -> None:
        self.keeper.with_run(self.predict_with)

    def predict_with(self, run: Run) -> None:
        from workbench.ui.runs.predict import PredictDialog

        self.predicting = PredictDialog(self, run)
        self.predicting.open()

    def ask_for_report(self) -> None:
        """Of the result on screen, or else of the kept runs."""
        if self.keeper.job and not (self.runs.isVisible() and self.controller.session.runs):
            self.keeper.with_run(lambda run: ask_for_report(self, self.controller, [run]))
        else:
            self.runs.ask_for_report()

    def quit(self) -> None:
        self.keeper.after_asking(self.close)

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_file(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_file(event):
            self.controller.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and (self.keeper.has_unsaved_work or self.controller.is_tied_up):
            event.ignore()
            self.quit()
        elif not self._is_closed:
            self._is_closed = True
            self._stop_parts()
            self.controller.close()
            stop_work(self)  # a dialog's too

    def _stop_parts(self) -> None:
        self.player.show(None)
        self.recovery.stop()
        stop_work(self._stack)

    def _show_panels(self) -> None:
        shown = [self.presentation.panel] if self.presentation.is_on else [self.sidebar, self.settings]
        self.sidebar.setVisible(self.sidebar in shown)
        self.settings.setVisible(self.settings in shown and self._stack.currentWidget() is self.results)

    def _add_result(self) -> None:
        self.changes.add_result()
        self.show_page("data")

    def _is_busy(self) -> bool:
        is_drawing = self.results.stage.is_waiting or self.player.is_playing
        return bool(self.controller.running or self.controller.loading or is_drawing)

    def _show_title(self) -> None:
        session = self.controller.session
        if session.table is not None:
            name = session.path.name if session.path else session.table.title
            mark = "*" if self.keeper.has_unsaved_work else ""
            self.setWindowTitle(f"{name}{mark} – StatLearn Workbench")

    def _show_opened(self) -> None:
        session = self.controller.session
        if session.runs:
            self.show_page("runs")
        elif (
            session.table is not None
            and session.has_data
            and (session.table.reading or session.path or session.state.edits)
        ):
            self.show_page("data")
