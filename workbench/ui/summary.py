"""The top of a result: its title, sentence, notes and headline numbers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from workbench.core.apa import italicised
from workbench.core.messages import msg, tr
from workbench.ui.notes import TOP, Notes, unbroken
from workbench.ui.theme import GAP, SMALL, theme
from workbench.ui.widgets import STRETCH, ElidedLabel, button, column, framed, label, row, tooltip, verbatim

if TYPE_CHECKING:
    from workbench.core.request import Offer
    from workbench.core.result import Result
    from workbench.figures.view import Headline, View

MOST_OFFERS = 2


class HeadlineCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.name, self.value, self.remark = (
            ElidedLabel(style="small"),
            ElidedLabel(style="number"),
            ElidedLabel(style="small"),
        )
        self.remark.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._line = row(self.value, self.remark, gap=0)
        layout = column(self.name, self._line, gap=0)
        layout.setContentsMargins(GAP + SMALL, SMALL + 2, GAP + SMALL, SMALL + 2)
        self.setLayout(layout)

    def show_headline(self, headline: Headline) -> None:
        for widget, text in zip((self.name, self.value, self.remark), headline, strict=True):
            widget.show_text(text)
        self.remark.setVisible(bool(headline.remark))
        if headline.remark:
            for place, widget in enumerate((self.value, self.remark)):
                self._line.setStretch(place, widget.fontMetrics().horizontalAdvance(widget.full_text))


class Actions(QWidget):
    """What can be done with a result in one click."""

    accepted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.offers = [button("", partial(self._accept, place), "offer") for place in range(MOST_OFFERS)]
        self.copy = button(msg("Copy APA"), self._copy, "link")
        self.predict = button(msg("Predict…"), lambda: None, "link")
        self.add = button(msg("Add to the table"), lambda: None, "link")
        self.export = button(msg("Export the set…"), lambda: None, "link")
        self.setLayout(row(*self.offers, self.copy, self.add, self.export, self.predict, gap=GAP + SMALL))
        self._offers: Sequence[Offer] = ()
        self._apa = ""
        self.show_result(None)

    def show_result(self, result: Result | None) -> None:
        self._offers, self._apa = (result.offers, result.values.get("apa", "")) if result else ((), "")
        for widget, offer in zip_longest(self.offers, self._offers[:MOST_OFFERS]):
            widget.setText(verbatim(offer.label) if offer else "")
            widget.setVisible(offer is not None)
        self.copy.setText(tr("Copy APA"))
        self.predict.setVisible(bool(result and result.predictor))
        self.export.setVisible(bool(result and result.method == "augment"))
        additions = result and result.additions
        self.add.setVisible(bool(additions))
        self.add.setToolTip(tooltip(msg("Add {names}", names=additions.columns) if additions else ""))
        self.copy.setVisible(bool(self._apa))
        self.copy.setToolTip(tooltip(self._apa))

    def _accept(self, place: int) -> None:
        self.accepted.emit(self._offers[place])

    def _copy(self) -> None:
        content = QMimeData()
        content.setText(self._apa)
        content.setHtml(italicised(self._apa))
        QGuiApplication.clipboard().setMimeData(content)
        self.copy.setText(tr("Copied"))


class Summary(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.buttons = Actions()
        self.title, self.stale = label(style="title"), label(msg("Out of date"), "badge")
        self.still = label(msg("As kept"), "badge")
        self.still.setToolTip(tr("These pictures were kept. Press Run to fit it again and step through it."))
        self.sentence, self.notes = label(style="muted", wrap=True), Notes()
        self.sentence.setAlignment(TOP)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.cards = [HeadlineCard() for _ in range(4)]
        self.heading = framed(
            column(row(self.title, self.still, self.stale, STRETCH, self.buttons), self.sentence, gap=2)
        )
        cards = row()
        for card in self.cards:
            cards.addWidget(card, stretch=1)
        self.setLayout(column(self.heading, self.notes, cards))
        self.stale.hide()
        self.still.hide()
        theme().changed.connect(self._fit_type)

    def show_view(self, view: View | None) -> None:
        self.show_in_place(view)
        self._fit_sentence(may_shrink=view is None)
        for place, card in enumerate(self.cards):
            card.setVisible(view is not None and place < len(view.headlines))

    def show_in_place(self, view: View | None) -> None:
        """New words and numbers, in the room that the old ones had."""
        sentence = str(view.sentence) if view else ""
        self.sentence.setText(unbroken(sentence))
        for card, headline in zip(self.cards, view.headlines if view else (), strict=False):
            card.show_headline(headline)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit_sentence(may_shrink=True)

    def _fit_type(self) -> None:
        self._fit_sentence(may_shrink=True)

    def _fit_sentence(self, may_shrink: bool) -> None:
        """It does not shrink from step to step, or the pictures below would jump."""
        metrics = self.sentence.fontMetrics()
        needed = metrics.boundingRect(
            0, 0, self.width(), 0, Qt.TextFlag.TextWordWrap, self.sentence.text() or " "
        ).height()
        self.sentence.setFixedHeight(needed if may_shrink else max(needed, self.sentence.minimumHeight()))
