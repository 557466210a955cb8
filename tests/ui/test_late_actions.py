"""Actions that arrive after what they were meant for has gone."""

from threading import Event

from PySide6.QtWidgets import QDialog, QMenu
from shiboken6 import delete

from workbench.core.messages import msg
from workbench.figures.view import Notice
from workbench.ui.exports.asking import save


def test_a_card_s_menu_closes_when_it_shows_another_kind_of_thing(user):
    user.controller.open_example("knn")
    user.settle()
    card = user.cards["boundary"]
    card.more.click()
    assert (menu := card.findChild(QMenu)).isVisible()
    card.show_content("", Notice(msg("Starting…")))
    assert not menu.isVisible()


def test_a_discarded_card_and_a_result_with_nothing_to_add_do_nothing(user):
    user.controller.open_example("describe")
    user.settle()
    user.window.changes.add_result()
    assert user.controller.loading is None
    card = next(iter(user.cards.values()))
    user.results.grid.clear()
    card.maximise.click()
    assert not user.cards


def test_a_save_outlives_the_dialog_that_asked_for_it(user):
    dialog, is_gone, path = QDialog(user.window), Event(), user.folder / "late.txt"
    save(dialog, user.controller, path, lambda path, _: is_gone.wait(30) and path.write_text("whole"))
    delete(dialog)
    is_gone.set()
    user.idle()
    assert path.read_text() == "whole" and user.controller.error is None
