"""The first thing on screen: open a file, return to a recent one, follow a demo, or try a sample."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Thread

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QPushButton, QScrollArea, QSizePolicy

from workbench.core.messages import Text, msg
from workbench.core.resources import RESOURCES
from workbench.data.samples import SAMPLES, Sample, Shelf
from workbench.methods.catalogue import METHODS
from workbench.ui.chores import Chore
from workbench.ui.controller import Controller
from workbench.ui.data.opener import Opener
from workbench.ui.lecture.tour import Tour
from workbench.ui.theme import GAP, LARGE, SMALL
from workbench.ui.widgets import STRETCH, ElidedLabel, button, clear, column, framed, label, row, tooltip
from workbench.workspace.demos.listing import demos, worded

MOST_RECENT = 4
CARDS_ACROSS, MOST_DEMOS_ACROSS = 7, 4
DEMO_PICTURE_WIDTH = 60


class StartPage(QScrollArea):
    def __init__(self, controller: Controller, opener: Opener) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("page")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._controller = controller
        self.browse, self.paste = (
            button(msg("Open a file…"), opener.browse, "primary"),
            button(msg("Paste a table"), opener.paste),
        )
        self.browse_folders = button(msg("Open a folder…"), opener.browse_folders)
        self.draw_classes, self.draw_curve = (
            button(msg("Draw classes"), partial(opener.draw, True)),
            button(msg("Draw a curve"), partial(opener.draw, False)),
        )
        self._recent = row(gap=LARGE)
        hint = label(
            msg("Or drop a CSV, Excel, SPSS or other data file, or a folder of pictures, sounds or texts, here."),
            "small",
        )
        ways = row(STRETCH, self.browse, self.browse_folders, self.paste, self.draw_classes, self.draw_curve, STRETCH)
        drop = column(ways, row(STRETCH, hint, STRETCH), row(STRETCH, self._recent, STRETCH), gap=GAP - 2, margin=LARGE)
        self.samples: dict[str, QPushButton] = {}
        self.demos: dict[str, QPushButton] = {}
        self._lessons, self._shelves, self._demos_across = QGridLayout(), QGridLayout(), 0
        for grid in self._lessons, self._shelves:
            grid.setSpacing(GAP)
        lessons = column(label(msg("Guided demos"), "section"), self._lessons)
        heading = column(
            label("StatLearn Workbench", "hero"),
            label(msg("Open a table, pick a method, watch it fit."), "muted"),
            gap=2,
        )
        content = framed(column(heading, framed(drop, "drop"), lessons, self._shelves, gap=GAP))
        content.setMaximumWidth(1180)
        centred = row(STRETCH, content, STRETCH, gap=0, margin=SMALL)
        centred.setStretch(1, 1)
        self.setWidget(framed(column(STRETCH, centred, STRETCH, STRETCH, gap=0)))
        controller.opened.connect(Chore(self, self.remember).ask)
        self.remember()

    def add_cards(self, tour: Tour) -> None:
        """Once the page is in its window, since Qt restyles every card each time that the page gets a new parent."""
        self.demos = {name: _demo_card(name, partial(tour.start, name)) for name in demos()}
        self._arrange_demos(MOST_DEMOS_ACROSS)
        grid = self._shelves
        for shelf in Shelf:
            grid.addWidget(label(shelf.value, "section"), grid.rowCount(), 0, 1, CARDS_ACROSS)
            top = grid.rowCount()
            for place, sample in enumerate(sample for sample in SAMPLES.values() if sample.shelf is shelf):
                card = self.samples[sample.id] = _sample_card(sample, partial(self._controller.open_sample, sample.id))
                grid.addWidget(card, top + place // CARDS_ACROSS, place % CARDS_ACROSS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """As many demos across as leave every title whole."""
        titles = [title for card in self.demos.values() for title in card.findChildren(ElidedLabel)]
        if longest := max((title.fontMetrics().horizontalAdvance(title.full_text) for title in titles), default=0):
            across = (event.size().width() + GAP - 2 * SMALL) // (longest + DEMO_PICTURE_WIDTH + 4 * GAP)
            self._arrange_demos(min(max(across, 1), MOST_DEMOS_ACROSS))
        super().resizeEvent(event)

    def _arrange_demos(self, across: int) -> None:
        if across != self._demos_across:
            self._demos_across = across
            for place, card in enumerate(self.demos.values()):
                self._lessons.removeWidget(card)
                self._lessons.addWidget(card, *divmod(place, across))

    def remember(self) -> None:
        table = self._controller.session.table
        path = self._controller.session.path or (table.reading.source if table and table.reading else None)
        recent = [str(one) for one in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]
        if isinstance(path, Path):
            recent = list(dict.fromkeys([str(path), *recent]))[:MOST_RECENT]
            # Writing waits for the disk, which a large save may have left busy.
            Thread(target=lambda: QSettings().setValue("recent", recent), name="preferences").start()
        clear(self._recent)
        if recent:
            self._recent.addWidget(label(msg("Recent:"), "muted"))
        for one in recent:
            name = self.fontMetrics().elidedText(Path(one).name, Qt.TextElideMode.ElideMiddle, 170)
            link = button(name, partial(self._controller.open_file, one), "link")
            link.setToolTip(tooltip(one))
            self._recent.addWidget(link)


def _sample_card(sample: Sample, action: Callable[[], None]) -> QPushButton:
    texts = ElidedLabel(sample.title, "strong"), label(sample.description, "small", wrap=True)
    layout = column(_thumbnail(sample.id, 110, 64), *texts, STRETCH, gap=1, margin=GAP - 1)
    credit = [msg("Data: {credit}", credit=sample.credit)] if sample.credit else []
    about = "\n".join(map(str, [METHODS[sample.first_run.method].title, *credit]))
    return _card(layout, 128, sample.title, about, action)


def _demo_card(name: str, action: Callable[[], None]) -> QPushButton:
    title, summary = worded(demos()[name].title), worded(demos()[name].summary)
    texts = column(ElidedLabel(title, "strong"), label(summary, "small", wrap=True), STRETCH, gap=1)
    layout = row(_thumbnail(f"demo-{name}", DEMO_PICTURE_WIDTH, 48), texts, margin=GAP - 1)
    layout.setStretch(1, 1)
    return _card(layout, 66, title, f"{title}\n{summary}", action)


def _thumbnail(name: str, width: int, height: int) -> QLabel:
    picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
    picture.setPixmap(QIcon(str(RESOURCES / "thumbnails" / f"{name}.png")).pixmap(width, height))
    return picture


def _card(layout: QLayout, height: int, name: Text, about: str, action: Callable[[], None]) -> QPushButton:
    card = button("", action, "sample")
    card.setLayout(layout)
    card.setFixedHeight(height)
    card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    card.setMinimumWidth(90)
    card.setAccessibleName(str(name))
    card.setToolTip(tooltip(about))
    for part in card.findChildren(QLabel):
        part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return card
