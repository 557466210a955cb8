"""The window without a mouse, and as a screen reader finds it."""

from itertools import pairwise

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QWidget, QWidgetItem
from shiboken6 import getAllValidWrappers

from workbench.ui.preferences import Preferences

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def press(user, key, modifier=Qt.KeyboardModifier.NoModifier):
    user.qtbot.keyClick(QApplication.focusWidget() or user.window, key, modifier)


def activate(user, window):
    window.activateWindow()
    user.wait(lambda: window.isActiveWindow() and QApplication.focusWidget())


def controls(window):
    """Without the boxes that a grid opens over its cells."""
    return {
        one
        for one in window.findChildren(QWidget)
        if one.isVisible() and one.isEnabled() and one.focusPolicy() & Qt.FocusPolicy.TabFocus and not one.focusProxy()
        if one.window() is window and not isinstance(one.parentWidget().parentWidget(), QAbstractItemView)
    }


def name_of(widget):
    """Qt gives a combo box its current text for a name on some systems."""
    found = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
    return widget.accessibleName() if isinstance(widget, QComboBox) else found


def check(user, window):
    activate(user, window)
    assert not [one for one in controls(window) if not name_of(one)]
    reached = set()
    for _ in range(2 * len(controls(window)) + 40):
        press(user, Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert not [name_of(one) for one in controls(window) - reached]


@pytest.mark.parametrize("method", ["decision-tree", "bayes-decision", "chi-square-fit", "tune", "voting", "hmm"])
def test_tab_reaches_every_control_of_a_result_and_each_has_a_name(user, method):
    user.controller.open_example(method)
    user.wait(lambda: user.results.frame)
    user.controller.stop()
    user.settle()
    user.window.settings.form.more.click()
    assert user.editors
    check(user, user.window)


def test_a_result_s_panels_come_right_after_its_tab_bar(user):
    user.controller.open_example("knn")
    user.settle()
    activate(user, user.window)
    results = user.results
    for index in 0, results.tabs.count() - 2, 1, 0:
        results.tabs.setCurrentIndex(index)
        user.settle()
        results.tabs.setFocus()
        for card in (user.cards[panel.key] for panel in results.frame.tab.panels):
            stops = [one for one in controls(user.window) if card.isAncestorOf(one)]
            for stop in sorted(stops, key=lambda one: one.mapTo(card, one.rect().topLeft()).toTuple()[::-1]):
                press(user, Key.Key_Tab)
                assert stop.hasFocus()


def test_so_do_the_other_pages_and_the_dialogs(user, table):
    window = user.window
    check(user, window)
    user.open(table)
    window.data.inspector.use("recode")
    user.wait(lambda: window.data.inspector.shown)
    check(user, window)
    user.fit("knn")
    window.keeper.keep()
    user.idle()
    window.show_page("runs")
    check(user, window)

    window.opener.reimport()
    user.wait(lambda: window.opener.dialog and window.opener.dialog.table)
    check(user, window.opener.dialog)
    window.opener.dialog.reject()
    window.predict()
    window.predicting.tabs.setCurrentIndex(1)
    user.wait(lambda: window.predicting.what_if and not window.predicting.is_busy)
    check(user, window.predicting)
    window.predicting.reject()
    (preferences := Preferences(window)).open()
    check(user, preferences)
    preferences.reject()


def test_from_the_start_page_to_a_kept_run_by_keys_alone(user):
    def tab_to(widget):
        for _ in range(150):
            if not widget.hasFocus():
                press(user, Key.Key_Tab)
        assert widget.hasFocus()

    activate(user, window := user.window)
    tab_to(window.start.samples["iris"])
    press(user, Key.Key_Space)
    user.settle()
    press(user, Key.Key_K, CTRL)
    user.qtbot.keyClicks(window.focusWidget(), "knn\r")
    user.settle()
    before = user.result.settings["n_neighbors"]
    tab_to(user.editors["n_neighbors"].number.slider)
    press(user, Key.Key_PageUp)
    user.settle()
    tab_to(user.results.tabs)
    press(user, Key.Key_Right)
    user.settle()
    press(user, Key.Key_D, CTRL)
    user.idle()
    (run,) = user.controller.session.runs
    assert run.result.method == "knn" and run.result.settings["n_neighbors"] > before
    assert user.results.frame.tab.key == user.results.frame.view.tabs[1].key


def test_tab_goes_down_a_form_through_the_parts_that_were_made_late(user):
    user.controller.open_example("stacking")
    user.settle()
    user.editors["members"].cards[0].fold.click()
    user.editors["augment"].box.click()
    user.settle()
    assert user.editors
    activate(user, user.window)
    form = user.window.settings.form
    stops = [one for one in controls(user.window) if form.isAncestorOf(one)]
    user.editors["target"].box.setFocus()
    tops = []
    for _ in stops:
        tops.append(QApplication.focusWidget().mapTo(form, QApplication.focusWidget().rect().center()).y())
        assert form.isAncestorOf(QApplication.focusWidget())
        press(user, Key.Key_Tab)
    assert len(stops) > 25 and all(later > earlier - 10 for earlier, later in pairwise(tops))
    # PySide would take a later object at the address of a deleted item for that item.
    assert not [one for one in getAllValidWrappers() if isinstance(one, QWidgetItem)]
