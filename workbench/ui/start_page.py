"""The first thing on screen: open a file, return to a recent one, or try a sample."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QSizePolicy

from workbench.core.messages import msg
from workbench.core.resources import RESOURCES
from workbench.data.samples import SAMPLES, Sample
from workbench.methods.catalogue import METHODS
from workbench.ui.controller import Controller
from workbench.ui.theme import GAP, LARGE, SMALL
from workbench.ui.widgets import STRETCH, ElidedLabel, button, clear, column, framed, label, row, tooltip

MOST_RECENT = 4
CARDS_ACROSS = 4


class StartPage(QScrollArea):
    def __init__(self, controller: Controller, browse: Callable[[], None]) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("page")
        self._controller = controller
        self.browse = button(msg("Open a file…"), browse, "primary")
        self._recent = row(gap=LARGE)
        hint = label(msg("or drop a CSV file anywhere on this window"), "muted")
        drop = column(
            row(STRETCH, self.browse, hint, STRETCH, gap=LARGE), row(STRETCH, self._recent, STRETCH), margin=LARGE + GAP
        )
        self.samples = {
            name: _card(name, sample, partial(controller.open_sample, name)) for name, sample in SAMPLES.items()
        }
        grid = QGridLayout()
        grid.setSpacing(GAP + SMALL)
        for place, card in enumerate(self.samples.values()):
            grid.addWidget(card, *divmod(place, CARDS_ACROSS))
        heading = column(
            label("StatLearn Workbench", "hero"),
            label(msg("Open a table, pick a method, watch it fit."), "muted"),
            gap=2,
        )
        content = framed(
            column(heading, framed(drop, "drop"), label(msg("Or try a sample"), "section"), grid, gap=GAP + SMALL)
        )
        content.setMaximumWidth(1040)
        centred = row(STRETCH, content, STRETCH, margin=LARGE)
        centred.setStretch(1, 1)
        self.setWidget(framed(column(STRETCH, centred, STRETCH, STRETCH, gap=0)))
        controller.opened.connect(self._remember)
        self._remember(None)

    def _remember(self, path: Path | None) -> None:
        recent = [str(one) for one in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]
        if path:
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


def _card(name: str, sample: Sample, action: Callable[[], None]) -> QPushButton:
    card, picture = button("", action, "sample"), QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
    picture.setPixmap(QIcon(str(RESOURCES / "thumbnails" / f"{name}.png")).pixmap(190, 104))
    texts = ElidedLabel(sample.title, "strong"), label(sample.description, "small", wrap=True)
    layout = column(
        picture, *texts, STRETCH, ElidedLabel(METHODS[sample.first_run.method].title, "tag"), gap=2, margin=GAP + SMALL
    )
    card.setLayout(layout)
    card.setFixedHeight(208)
    card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    card.setMinimumWidth(150)
    card.setAccessibleName(str(sample.title))
    card.setToolTip(tooltip(msg("Data: {credit}", credit=sample.credit) if sample.credit else ""))
    for part in card.findChildren(QLabel):
        part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return card
