import subprocess
import sys
import threading
from threading import Event
from unittest.mock import patch

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QPushButton

import workbench
from tests.tables import FEATURES
from workbench.core.messages import msg
from workbench.data import generators
from workbench.engine.job import Job
from workbench.methods.catalogue import METHODS
from workbench.methods.classification.svm import Svm
from workbench.ui import fits, system_libraries
from workbench.ui.theme import theme
from workbench.ui.timeline_bar import TimelineBar
from workbench.ui.widgets import ElidedLabel

LEFT = Qt.MouseButton.LeftButton


def click_method(user, method):
    tree = user.window.sidebar.tree
    item = user.window.sidebar.items[method]
    for entry in [item] if item.parent().isExpanded() else [item.parent(), item]:
        tree.scrollToItem(entry)
        user.qtbot.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(entry).center())


def type_into(user, box, text):
    box.selectAll()
    user.qtbot.keyClicks(box, text)
    user.qtbot.keyClick(box, Qt.Key.Key_Return)


def start_paused(user, method, steps, last=None):
    """A fit that is certain to be under way."""
    user.fit(last or method)
    METHODS[method].load()
    run = Job.run
    with patch.object(Job, "run", lambda job: (job.pause(after=steps), run(job))):
        user.controller.choose(method) if last else user.controller.run()
    user.wait(lambda: user.player.moment and user.player.moment.number == steps)
    return user.controller.running


def test_from_the_dialog_to_a_held_out_accuracy_and_back_along_the_timeline(user, table, monkeypatch):
    table[[*FEATURES, "label"]].to_csv(path := user.folder / "study.csv", index=False)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    user.qtbot.mouseClick(user.window.start.browse, LEFT)
    user.idle()
    assert user.window.data.isVisible() and user.window.sidebar.name.full_text == "study.csv"
    click_method(user, "decision-tree")
    user.settle()
    accuracy = user.results.summary.cards[0].value
    assert user.editors["target"].box.currentText() == "label"
    assert accuracy.full_text == f"{workbench.run('decision-tree', workbench.load(path)).values['test_accuracy']:.3f}"

    user.qtbot.mouseClick(user.results.timeline.slider, LEFT, pos=QPoint(2, 5))
    user.qtbot.mouseClick(user.results.timeline.forward, LEFT)
    user.settle()
    stump = workbench.run("decision-tree", workbench.load(path), max_depth=1)
    assert accuracy.full_text == f"{stump.values['test_accuracy']:.3f}" and len(user.cards["tree"].content.parents) == 3
    assert user.results.timeline.caption.full_text.startswith(f"split on {stump.tables['nodes']['feature'][0]}")


def test_a_dropped_file_opens_and_a_bad_one_leaves_it_open(user, table):
    table.to_csv(user.folder / "good.csv", index=False)
    (user.folder / "empty.csv").touch()
    for name in "good.csv", "empty.csv":
        (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(user.folder / name)])
        user.window.dropEvent(
            QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier)
        )
        user.idle()
    assert (
        user.controller.session.table.title == "good.csv" and "“empty.csv” is empty" in user.window.banner.error.text()
    )


def test_a_quick_first_fit_is_replayed_from_its_first_step(user):
    user.controller.open_sample("iris")
    user.settle()  # the kernels are loaded now, so the next fit is quick
    user.player.replays, seen = True, []
    user.player.moved.connect(lambda: seen.append(user.player.moment and user.player.moment.number))
    user.window.start.samples["iris"].click()
    user.wait(lambda: 1 in seen and not user.player.is_playing)
    assert seen[seen.index(1) :] == list(range(1, user.player.length + 1))


def test_dragging_a_slider_ends_on_the_last_value_and_undoes_as_one(user):
    user.controller.open_sample("moons")
    user.settle()
    slider, box = user.editors["C"].number.slider, user.editors["C"].number.box
    user.qtbot.mousePress(slider, LEFT, pos=QPoint(20, 5))
    for x in range(30, slider.width() + 30, 10):
        user.qtbot.mouseMove(slider, QPoint(x, 5))
    user.qtbot.mouseRelease(slider, LEFT)
    user.settle()
    assert box.text() == "1000" and user.results.frame.scene.analysis.settings.C == 1000
    user.controller.travel(undo=True)
    user.settle()
    assert (box.text(), box.placeholderText()) == ("", "auto (1)")


def test_a_bad_value_is_flagged_beside_its_field_and_the_last_result_stays(user):
    user.controller.open_sample("moons")
    user.settle()
    before = user.result
    type_into(user, user.editors["C"].number.box, "-3")
    user.idle()
    assert "above 0" in user.editors["C"].error.text() and user.window.banner.isVisible()
    assert user.result is before and user.cards["boundary"].isVisible()
    type_into(user, user.editors["C"].number.box, "3")
    user.settle()
    assert user.result.values["C"] == 3 and not user.window.banner.isVisible()


def test_an_unexpected_failure_is_shown_and_the_window_carries_on(user, monkeypatch):
    user.controller.open_sample("moons")
    user.settle()
    before = user.result
    monkeypatch.setattr(Svm, "record", lambda *_: 1 / 0)
    user.controller.run()
    user.idle()
    assert "ZeroDivisionError" in user.window.banner.error.text() and user.result is before
    user.fit("k-means")
    assert user.results.summary.title.text() == "k-means"


def test_a_method_that_does_not_suit_says_why_and_offers_its_example(user, table):
    user.open(table[["a", "b"]])
    click_method(user, "t-test-independent")
    user.idle()
    assert "divides the rows into groups" in user.window.banner.error.text()
    user.qtbot.mouseClick(user.window.banner.example, LEFT)
    user.settle()
    assert user.result.method == "t-test-independent"


def test_pause_step_and_stop_keep_the_model_so_far(user):
    user.open(generators.moons())
    job = start_paused(user, "decision-tree", 2)
    user.qtbot.mouseClick(user.results.timeline.forward, LEFT)
    user.wait(lambda: user.player.moment.number == 3)
    user.qtbot.mouseClick(user.results.timeline.stop, LEFT)
    user.settle()
    assert user.controller.finished is job and user.result.values["leaves"] == 3
    assert "Stopped at step 3" in user.results.summary.notes.text.text()


def test_a_file_that_will_not_open_leaves_the_fit_running(user):
    user.open(generators.moons())
    job = start_paused(user, "svm", 2)
    user.controller.open_file(str(user.folder / "absent.csv"))
    user.wait(lambda: user.controller.error)
    user.player.toggle()
    user.wait(lambda: user.controller.finished is job)


def test_every_option_of_a_drop_down_is_in_view(user):
    user.controller.open_sample("iris")
    user.settle()
    (box := user.editors["scaling"].box).showPopup()
    view = box.view()
    assert view.viewport().rect().contains(view.visualRect(box.model().index(box.count() - 1, 0)).center())
    box.hidePopup()


def test_cancel_goes_back_to_the_last_result(user):
    user.open(generators.moons())
    job = start_paused(user, "svm", 2)
    user.qtbot.mouseClick(user.results.timeline.cancel, LEFT)
    user.settle()
    assert job.result is None and user.results.frame.scene.analysis is user.controller.finished.analysis


@pytest.mark.parametrize("method", ["svm", "k-means"])
def test_cancel_does_not_draw_the_last_result_anew(user, method, monkeypatch):
    user.open(generators.moons())
    start_paused(user, method, 2, last="svm")
    user.wait(lambda: user.results.is_settled and user.results.frame.scene.moment is user.player.moment)
    monkeypatch.setattr(user.results.stage, "request", (asked := []).append)
    user.controller.cancel()
    user.settle()
    user.qtbot.wait(30)
    assert not asked and user.cards["boundary"].content is user.results.frame.contents["boundary"]


@pytest.mark.parametrize("leave", ["for another method", "for other data"])
def test_a_form_that_is_replaced_edits_nothing(user, table, leave):
    user.open(table)
    user.fit("svm")
    box = user.editors["C"].number.box
    user.qtbot.keyClicks(box, "7")
    METHODS["describe"].load()
    user.controller.choose("describe") if "method" in leave else user.controller.open(user.controller.session.table)
    box.editingFinished.emit()
    assert not user.controller.session.given


@pytest.mark.parametrize("width", [1000, 1280])
def test_the_demos_titles_are_whole(user, width):
    user.window.resize(width, 700)
    user.window.rebuild()
    titles = [title for card in user.window.start.demos.values() for title in card.findChildren(ElidedLabel)]
    user.wait(
        lambda: all(
            one.isVisible() and one.fontMetrics().horizontalAdvance(one.full_text) <= one.width() for one in titles
        )
    )


def test_stepping_back_before_the_first_step_does_not_leave_the_last_result_on_show(user):
    user.open(generators.moons())
    user.fit("describe")
    go, run = Event(), Job.run
    with patch.object(Job, "run", lambda job: (go.wait(30), run(job))):
        user.controller.run()
    user.player.step(False)
    go.set()
    user.idle()
    assert user.player.moment
    user.settle()
    assert user.results.frame.scene.analysis is user.controller.finished.analysis


def test_a_picture_in_the_predict_dialog_can_be_copied(user, table):
    user.open(table)
    user.fit("naive-bayes")
    user.window.predict()
    user.idle()
    (dialog := user.window.predicting).tabs.setCurrentIndex(1)
    user.wait(lambda: dialog.what_if and not dialog.is_busy)
    QGuiApplication.clipboard().clear()
    dialog.picture.copy()
    user.idle()
    assert QGuiApplication.clipboard().image().width() > 100
    dialog.reject()


def test_a_newer_request_supersedes_a_running_one(user):
    user.open(generators.moons())
    job = start_paused(user, "svm", 2)
    click_method(user, "k-means")
    user.settle()
    assert job.result is None and user.results.frame.scene.analysis.method == "k-means"


def test_after_a_slow_fit_a_change_only_marks_the_result_stale(user, monkeypatch):
    monkeypatch.setattr(fits, "QUICK_SECONDS", 0)
    user.controller.open_sample("moons")
    user.settle()
    type_into(user, user.editors["C"].number.box, "5")
    assert user.controller.running is None and user.results.summary.stale.isVisible()
    user.qtbot.mouseClick(user.window.settings.run, LEFT)
    user.settle()
    assert user.result.values["C"] == 5 and not user.results.summary.stale.isVisible()


def test_the_feature_list_offers_suitable_columns_and_refits(user, table):
    user.open(table.assign(name=[f"n{row}" for row in table.index]))
    user.fit("decision-tree")
    (box := user.editors["features"].box).showPopup()
    assert [item.text() for item in box.popup.items] == [*FEATURES, "amount", "kind"]
    user.qtbot.mouseClick(
        box.popup.list.viewport(), LEFT, pos=box.popup.list.visualItemRect(box.popup.items[0]).center()
    )
    box.popup.close()
    user.settle()
    assert user.result.settings["features"] == [*FEATURES[1:], "amount", "kind"]
    assert user.controller.session.given["target"] == "label"


@pytest.mark.parametrize(
    ("query", "found"), [("支持", "svm"), ("CART", "decision-tree"), ("welch ttest", "t-test-independent")]
)
def test_methods_are_found_by_chinese_name_and_abbreviation(user, query, found):
    user.window.sidebar.search.setText(query)
    assert [method for method, item in user.window.sidebar.items.items() if not item.isHidden()] == [found]


def test_enter_takes_the_method_that_is_named_and_its_error_says_which(user):
    user.controller.open_example("knn")
    user.settle()
    for query, method in ("lda", "lda"), ("gibbs", "gibbs-sampling"):
        user.window.sidebar.search.setText(query)
        user.qtbot.keyClick(user.window.sidebar.search, Qt.Key.Key_Return)
        user.idle()
        assert user.controller.session.method == method
        assert user.controller.error_text.startswith("Latent Dirichlet allocation: ") == (method == "lda")


def test_an_opened_file_is_offered_as_recent_then_and_next_time(user, table):
    user.open(table, "study.csv")
    user.wait(lambda: "study.csv" in [link.text() for link in user.window.start.findChildren(QPushButton)])
    user.wait(lambda: QSettings().value("recent", [], list) == [str(user.folder / "study.csv")])


def test_the_dark_theme_reaches_the_pictures(user):
    user.controller.open_sample("moons")
    user.settle()
    for choice, is_dark in ("dark", True), ("light", False):
        theme().use(choice)
        assert (user.cards["dual"].body.grab().toImage().pixelColor(3, 3).lightness() < 100) == is_dark


def test_the_window_is_built_without_the_heavy_libraries():
    script = (
        "import sys; from PySide6.QtWidgets import QApplication; from workbench.ui.window import MainWindow; "
        "app = QApplication([]); MainWindow().close(); assert not {'numpy', 'pydantic'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lacks them.")
def test_a_missing_system_library_is_reported_with_the_command_to_install_it(monkeypatch):
    monkeypatch.setattr(system_libraries, "LIBRARIES", [("libabsent.so.1", "libabsent1", "absent")])
    monkeypatch.setattr(system_libraries.os, "environ", {"DISPLAY": ":0"})
    with pytest.raises(workbench.InputError, match=r"sudo .* install .*absent"):
        system_libraries.require_display()


def test_headlines_share_the_width_whether_or_not_they_have_remarks(user):
    user.controller.open_example("t-test-independent")
    user.settle()
    widths = [card.width() for card in user.results.summary.cards]
    assert max(widths) - min(widths) <= 1


def test_a_method_chosen_while_a_file_opens_runs_on_that_file(user, table):
    table.to_csv(path := user.folder / "mine.csv", index=False)
    user.controller.open_file(str(path))
    user.fit("t-test-one-sample", value="a")
    assert user.controller.finished.table.title == "mine.csv"


def test_cancelling_a_fit_leaves_a_save_to_finish(user, table):
    user.open(table)
    user.fit("knn")
    may_finish, saved = threading.Event(), []
    user.controller.run()
    user.controller.in_background(msg("Starting…"), lambda _: may_finish.wait(30), saved.append, must_finish=True)
    user.window.findChild(TimelineBar).cancel.click()
    assert user.controller.running is None
    may_finish.set()
    user.idle()
    assert saved == [True]
