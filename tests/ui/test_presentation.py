import pytest
from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtWidgets import QLineEdit

from workbench.ui.exports.devices import as_png
from workbench.ui.theme import theme

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


def press(user, key):
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    user.qtbot.keyClick(user.window.focusWidget() or user.window, key)
    user.idle()


def present(user, width=1280, height=720):
    press(user, Key.Key_F5)
    user.wait(user.window.isFullScreen)
    user.window.resize(width, height)
    user.wait(lambda: theme().zoom > 1.3)
    user.settle()


def demo(user, name):
    user.window.tour.start(name)
    user.settle()


def test_three_panels_stand_abreast_on_a_wide_screen(user):
    def tops():
        return {card.y() for card in user.cards.values()}

    demo(user, "scaling")
    assert len(user.cards) == 3 and len(tops()) == 2
    press(user, Key.Key_F5)
    user.wait(user.window.isFullScreen)
    user.settle()
    user.window.resize(1280, 720)
    user.wait(lambda: len(tops()) == 1)
    user.settle()
    assert min(card.body.box.height() for card in user.cards.values()) > 150
    press(user, Key.Key_Escape)
    user.wait(lambda: len(tops()) == 2)


def test_it_enlarges_the_result_but_not_exports_and_restores_everything(user):
    demo(user, "p-value")
    window, card = user.window, user.cards["null"]

    def looks():
        parts = window.sidebar, window.settings, window.menuBar(), card, card.legend, card.body.box, card.title
        return window.size(), [part.size() for part in parts], card.title.font().pixelSize()

    def export():
        return as_png(card.picture().paint, QSizeF(400, 300), 1)

    user.qtbot.wait(100)  # for the layout to settle
    before, exported = looks(), export()
    present(user)
    assert not (window.sidebar.isVisible() or window.settings.isVisible() or window.menuBar().height())
    assert card.title.font().pixelSize() >= 17 and card.body.transform().m11() == theme().zoom
    assert window.presentation.hint.isVisible() and export() == exported
    press(user, Key.Key_S)
    assert window.settings.isVisible() and not window.presentation.hint.isVisible()
    press(user, Key.Key_Escape)
    user.wait(lambda: looks() == before)
    assert not window.isFullScreen() and window.sidebar.isVisible() and window.results.summary.title.isVisible()


def test_the_keys_work_the_timeline_the_tabs_and_the_stages(user):
    demo(user, "pagerank")
    player, tabs = user.player, user.results.tabs
    present(user, 1024, 768)
    for key, number in (Key.Key_Right, 2), (Key.Key_End, 38), (Key.Key_Left, 37), (Key.Key_Home, 1):
        press(user, key)
        assert player.moment.number == number
    press(user, Key.Key_S)
    box = user.editors["damping"].findChild(QLineEdit)
    box.setFocus()
    press(user, Key.Key_Return)
    assert not box.hasFocus()
    press(user, Key.Key_Down)
    assert user.results.timeline.speed.currentText() == "0.5×"
    for is_playing in True, False:
        press(user, Key.Key_Space)
        assert player.is_playing == is_playing
    press(user, Key.Key_2)
    assert tabs.currentIndex() == 1
    for key, place in (Key.Key_PageDown, 1), (Key.Key_PageUp, 0):
        press(user, key)
        assert user.window.tour.place == place
    user.settle()
    user.window.tour.leave()
    press(user, Key.Key_PageDown)
    assert tabs.currentIndex() == 1
    press(user, Key.Key_Escape)
    press(user, Key.Key_1)
    assert tabs.currentIndex() == 1


def test_points_are_dragged_and_nodes_clicked_where_they_appear(user):
    demo(user, "svm")
    present(user)
    plot, session = user.cards["boundary"].body, user.controller.session
    here, there = (
        plot.mapFromScene(plot.box.mapViewToScene(QPointF(*point)))
        for point in (session.table.frame.iloc[0, :2], (-2, 4))
    )
    user.qtbot.mousePress(plot.viewport(), LEFT, pos=here)
    user.qtbot.mouseMove(plot.viewport(), there)
    user.qtbot.mouseRelease(plot.viewport(), LEFT, pos=there)
    assert list(session.table.frame.iloc[0, :2]) == pytest.approx([-2, 4], abs=0.03)
    user.fit("decision-tree", target="blob")
    tree = user.cards["tree"].body
    x, y, *_ = tree.placed()
    user.qtbot.mouseClick(tree, LEFT, pos=(QPointF(x[2], y[2]) * theme().zoom).toPoint())
    user.wait(lambda: list(tree.diagram.path) == [0, 2])
