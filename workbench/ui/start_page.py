"""The first thing on screen: open a file, return to a recent one, or try a sample."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QSizePolicy

from workbench.core.messages import msg
from workbench.core.resources import RESOURCES
from workbench.data.samples import SAMPLES, Sample, Shelf
from workbench.methods.catalogue import METHODS
from workbench.ui.controller import Controller
from workbench.ui.data.opener import Opener
from workbench.ui.theme import GAP, LARGE, SMALL
from workbench.ui.widgets import STRETCH, ElidedLabel, button, clear, column, framed, label, row, tooltip

MOST_RECENT = 4
CARDS_ACROSS = 7


class StartPage(QScrollArea):
    def __init__(self, controller: Controller, opener: Opener) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("page")
        self._controller = controller
        self.browse, self.paste = (
            button(msg("Open a file…"), opener.browse, "primary"),
            button(msg("Paste a table"), opener.paste),
        )
        self.draw_classes, self.draw_curve = (
            button(msg("Draw classes"), partial(opener.draw, True)),
            button(msg("Draw a curve"), partial(opener.draw, False)),
        )
        self._recent = row(gap=LARGE)
        hint = label(
            msg(
                "Or drop a CSV, Excel, Parquet, SPSS or other data file, or a folder of texts, anywhere on this window."
            ),
            "small",
        )
        ways = row(STRETCH, self.browse, self.paste, self.draw_classes, self.draw_curve, STRETCH)
        drop = column(ways, row(STRETCH, hint, STRETCH), row(STRETCH, self._recent, STRETCH), gap=GAP - 2, margin=LARGE)
        self.samples = {name: _card(sample, partial(controller.open_sample, name)) for name, sample in SAMPLES.items()}
        grid = QGridLayout()
        grid.setSpacing(GAP)
        for shelf in Shelf:
            grid.addWidget(label(shelf.value, "section"), grid.rowCount(), 0, 1, CARDS_ACROSS)
            top = grid.rowCount()
            for place, name in enumerate(name for name, sample in SAMPLES.items() if sample.shelf is shelf):
                grid.addWidget(self.samples[name], top + place // CARDS_ACROSS, place % CARDS_ACROSS)
        heading = column(
            label("StatLearn Workbench", "hero"),
            label(msg("Open a table, pick a method, watch it fit."), "muted"),
            gap=2,
        )
        content = framed(column(heading, framed(drop, "drop"), grid, gap=GAP))
        content.setMaximumWidth(1180)
        centred = row(STRETCH, content, STRETCH, gap=0, margin=SMALL)
        centred.setStretch(1, 1)
        self.setWidget(framed(column(STRETCH, centred, STRETCH, STRETCH, gap=0)))
        controller.opened.connect(self.remember)
        self.remember()

    def remember(self) -> None:
        table = self._controller.session.table
        path = self._controller.session.path or (table.reading.source if table and table.reading else None)
        recent = [str(one) for one in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]
        if isinstance(path, Path):
            recent = list(dict.fromkeys([str(path), *recent]))[:MOST_RECENT]
            QSettings().setValue("recent", recent)
        clear(self._recent)
        if recent:
            self._recent.addWidget(label(msg("Recent:"), "muted"))
        for one in recent:
            name = self.fontMetrics().elidedText(Path(one).name, Qt.TextElideMode.ElideMiddle, 170)
            link = button(name, partial(self._controller.open_file, one), "link")
            link.setToolTip(tooltip(one))
            self._recent.addWidget(link)


def _card(sample: Sample, action: Callable[[], None]) -> QPushButton:
    card, picture = button("", action, "sample"), QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
    picture.setPixmap(QIcon(str(RESOURCES / "thumbnails" / f"{sample.id}.png")).pixmap(110, 64))
    texts = ElidedLabel(sample.title, "strong"), label(sample.description, "small", wrap=True)
    card.setLayout(column(picture, *texts, STRETCH, gap=1, margin=GAP - 1))
    card.setFixedHeight(128)
    card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    card.setMinimumWidth(90)
    card.setAccessibleName(str(sample.title))
    credit = [msg("Data: {credit}", credit=sample.credit)] if sample.credit else []
    card.setToolTip(tooltip("\n".join(map(str, [METHODS[sample.first_run.method].title, *credit]))))
    for part in card.findChildren(QLabel):
        part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return card
