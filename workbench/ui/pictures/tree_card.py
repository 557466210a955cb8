"""Painting one node of a tree as a card."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPixmap

from workbench.figures.diagram import Diagram
from workbench.ui.pictures.painting import pen, restoring
from workbench.ui.theme import export_colours, theme

CARD_HEIGHT, BRANCH_HEIGHT = 40, 16
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine


class Look(NamedTuple):
    """All that a card's picture depends on. From one step to the next, most cards only move."""

    title: str
    detail: str
    branch: str
    width: int
    branch_width: int
    colour: str
    shares: tuple[tuple[str, float], ...]
    is_split: bool
    is_lit: bool
    is_folded: bool


def look_of(diagram: Diagram, node: int, room: float, metrics: QFontMetrics) -> Look:
    title, detail, branch = map(str, diagram.card(node))
    own, is_split = diagram.colours[diagram.colour_index[node]], bool(diagram.is_split[node])
    shares = [(own, 1.0)] if diagram.shares is None else zip(diagram.colours, diagram.shares[node], strict=True)
    return Look(
        title,
        detail,
        branch,
        min(int(room), max(map(metrics.horizontalAdvance, (title, detail))) + 18),
        min(int(room), metrics.horizontalAdvance(branch) + 6),
        own,
        tuple(shares),
        is_split,
        node in diagram.path,
        is_split and node in diagram.folded,
    )


def paint_card(painter: QPainter, centre: QPointF, look: Look) -> None:
    if export_colours.get():  # as for points
        with restoring(painter):
            painter.translate(centre)
            _paint(painter, look)
        return
    sprite = _sprite(look, painter.font(), theme().name, painter.deviceTransform().m11())
    size = sprite.deviceIndependentSize()
    painter.drawPixmap(centre - QPointF(size.width(), size.height()) / 2, sprite)


@lru_cache(maxsize=200)
def _sprite(look: Look, font: QFont, theme_name: str, scale: float) -> QPixmap:
    across, down = max(look.width, look.branch_width) // 2 + 2, CARD_HEIGHT // 2 + BRANCH_HEIGHT
    sprite = QPixmap(ceil(2 * across * scale), ceil(2 * down * scale))
    sprite.setDevicePixelRatio(scale)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font)
        painter.translate(across, down)
        _paint(painter, look)
    return sprite


def _paint(painter: QPainter, look: Look) -> None:
    """Around the origin."""
    metrics, colour, width = painter.fontMetrics(), theme().colour, look.width
    box = QRectF(-width / 2, -CARD_HEIGHT / 2, width, CARD_HEIGHT)
    painter.setBrush(colour("canvas" if look.is_split else "surface"))
    painter.setPen(pen("accent", 2) if look.is_lit else pen("edge" if look.is_split else look.colour))
    painter.drawRoundedRect(box, 5, 5)
    if not look.is_split:
        painter.setBrush(colour(look.colour, 0.18))
        painter.drawRoundedRect(box, 5, 5)
    left = box.left() + 5
    for fill, share in look.shares:
        painter.fillRect(QRectF(left, box.bottom() - 7, share * (width - 10), 4), colour(fill))
        left += share * (width - 10)

    def write(text: str, ink: str, area: QRectF) -> None:
        painter.setPen(pen(ink))
        name, sign, limit = text.rpartition(" ≤ ") if " ≤ " in text else (text, "", "")  # only a name may be cut short
        room = int(area.width()) - metrics.horizontalAdvance(sign + limit)
        painter.drawText(area, _CENTRED, metrics.elidedText(name, Qt.TextElideMode.ElideRight, room) + sign + limit)

    write(look.title, "text", QRectF(box.left() + 2, box.top() + 2, width - 4, 16))
    write(look.detail, "muted", QRectF(box.left() + 2, box.top() + 16, width - 4, 16))
    if look.branch:
        area = QRectF(-look.branch_width / 2, box.top() - BRANCH_HEIGHT, look.branch_width, 14)
        painter.fillRect(area, colour("surface", 0.9))
        write(look.branch, "muted", area)
    if look.is_folded:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("accent"))
        painter.drawEllipse(QPointF(0, box.bottom() + 6), 7, 7)
        write("+", "on_accent", QRectF(-7, box.bottom() - 2, 14, 15))
