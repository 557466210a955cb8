from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import delete

from workbench.ui.chores import Chore, OnePaintATurn, any_waiting


def test_the_event_loop_gets_a_turn_between_chores(qtbot):
    parent, done = QObject(), []

    def work(name):
        done.append(name)
        QTimer.singleShot(0, partial(done.append, "turn"))

    first, second = Chore(parent, partial(work, "first")), Chore(parent, partial(work, "second"))
    for chore in first, second, first:
        chore.ask()
    assert not done and first.is_waiting
    qtbot.waitUntil(lambda: len(done) == 4 and not any_waiting())
    assert done == ["first", "turn", "second", "turn"]


def test_a_chore_goes_with_its_parent(qtbot):
    parents, done = [QObject(), QObject()], []
    for place, parent in enumerate(parents):
        Chore(parent, partial(done.append, place)).ask()
    delete(parents[0])
    qtbot.waitUntil(lambda: not any_waiting())
    assert done == [1]


def test_many_repaints_in_one_turn_are_one(qtbot):
    paints = []

    class Window(QWidget):
        def paintEvent(self, event):
            paints.append(event.rect())

    qtbot.addWidget(window := Window())
    OnePaintATurn(window)
    window.show()
    qtbot.waitUntil(lambda: bool(paints))
    paints.clear()
    window.repaint(0, 0, 10, 10)
    window.repaint(10, 0, 10, 10)
    qtbot.waitUntil(lambda: bool(paints))
    assert [rect.getRect() for rect in paints] == [(0, 0, 20, 10)]
