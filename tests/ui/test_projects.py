import subprocess
import sys

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMessageBox, QPushButton

from workbench.figures.figure import Figure
from workbench.ui.window import MainWindow
from workbench.workspace.edits.rows import Filter, Sort
from workbench.workspace.edits.values import SetCells
from workbench.workspace.project.file import read_project
from workbench.workspace.project.outside import add_run

Button = QMessageBox.StandardButton


def keep(user, method, **settings):
    user.fit(method, **settings)
    user.window.settings.keep.click()
    user.idle()
    return user.controller.session.runs[-1]


def answer(user, button):
    user.window.keeper.dialog.button(button).click()


def texts(listing, column):
    return [listing.item(row, column).text() for row in range(listing.rowCount())]


@pytest.fixture
def runs(user, table):
    user.open(table)
    return [keep(user, "decision-tree", target="label", max_depth=depth) for depth in (1, 3)]


def test_the_runs_page_shows_what_differs_and_the_pictures_side_by_side(user, runs):
    assert not user.window.settings.keep.isEnabled()
    user.window.sidebar.pages["runs"].click()
    page = user.window.runs
    assert texts(page.listing, 0) == ["Decision tree", "Decision tree 2"]
    assert texts(page.listing, 3) == ["Depth: 1", "Depth: 3"]
    page.comparison.picker.activated.emit(page.comparison.picker.findText("Decision boundary"))
    assert [type(card.content) for card in page.comparison.cards if card.isVisible()] == [Figure, Figure]
    page.comparison.tabs.setCurrentIndex(1)
    assert page.comparison.cards[0].content.frame.iloc[-1].tolist() == ["Depth", "1", "3"]


def test_renaming_deleting_and_undeleting(user, runs):
    user.window.show_page("runs")
    page, session = user.window.runs, user.controller.session
    page.listing.selectRow(0)
    page.rename.click()
    user.qtbot.keyClicks(editor := page.listing.findChild(QLineEdit), "<b>stump")
    user.qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.wait(lambda: session.runs[0].name == "<b>stump")
    page.delete.click()
    assert texts(page.listing, 0) == ["Decision tree 2"]
    page.undelete.click()
    assert texts(page.listing, 0) == ["<b>stump", "Decision tree 2"]


def test_a_reopened_run_shows_without_a_fit_and_runs_again_to_the_same_numbers(user, runs):
    user.controller.reopen(runs[0])
    assert user.controller.running is None
    user.settle()
    assert user.results.summary.still.isVisible() and not user.controller.is_stale
    assert user.editors["max_depth"].findChild(QLineEdit).text() == "1"
    user.window.settings.run.click()
    user.settle()
    assert user.result.values == runs[0].result.values and not user.results.summary.still.isVisible()


def test_an_edit_marks_the_result_stale_and_keeping_it_keeps_the_data_that_it_had(user, table):
    user.open(table)
    user.fit("t-test-one-sample", value="a")
    before = user.result
    user.window.changes.apply(SetCells(rows=[0], texts={"a": ["100"]}))
    user.window.keeper.keep()
    user.idle()
    (run,) = user.controller.session.runs
    assert user.results.summary.stale.isVisible() and user.result is before
    assert run.table.frame.a[0] != 100 and not run.edits


def test_a_result_is_kept_with_its_own_edits_after_undo_has_forgotten_them(user, table):
    user.open(table)
    user.window.changes.apply(edit := SetCells(rows=[0], texts={"a": ["100"]}))
    user.fit("t-test-one-sample", value="a")
    user.controller.travel(undo=True)
    user.window.changes.apply(SetCells(rows=[1], texts={"a": ["7"]}))
    user.window.keeper.keep()
    user.idle()
    assert user.controller.session.runs[0].edits == (edit,)


def test_saving_does_not_silently_replace_a_run_that_was_added_elsewhere(user, runs, tmp_path):
    keeper, path = user.window.keeper, tmp_path / "study.wbp"
    keeper.save_to(path)
    keeper.save()
    user.idle()
    assert keeper.dialog is None
    add_run(runs[0], user.controller.session.state, path)
    keeper.save()
    user.idle()
    assert len(read_project(path).runs) == 3 and "changed elsewhere" in user.controller.error_text
    keeper.dialog.reject()


def test_saving_asks_for_a_name_after_undo_has_led_to_another_dataset(user, table, tmp_path):
    keeper, path = user.window.keeper, tmp_path / "study.wbp"
    user.open(table)
    user.window.changes.apply(Sort(column="a"))
    user.open(table.head(9))
    keeper.save_to(path)
    user.idle()
    user.controller.travel(undo=True)
    keeper.save()
    user.idle()
    assert len(read_project(path).state.table) == 9 and keeper.dialog.isVisible()
    keeper.dialog.reject()


def test_a_saved_project_opens_as_it_was_left(user, runs):
    user.window.changes.apply(SetCells(rows=[0], texts={"a": ["100"]}))
    user.fit("svm", target="label", C=3)
    values, keeper = user.result.values, user.window.keeper
    assert user.window.windowTitle().startswith("table.csv*")
    keeper.save()
    keeper.dialog.fileSelected.emit(str(user.folder / "v1.2"))
    keeper.dialog.close()
    user.idle()
    assert user.window.windowTitle().startswith("v1.2.wbp –")

    user.controller.open_sample("iris")
    user.settle()
    assert not user.controller.session.runs and user.controller.session.path is None
    user.controller.open_file(str(user.folder / "v1.2.wbp"))
    user.settle()
    session = user.controller.session
    assert user.result.values == values and user.controller.finished.is_kept and session.given["C"] == 3
    assert [run.name for run in session.runs] == [run.name for run in runs] and not keeper.has_unsaved_work
    assert session.table.frame.a[0] == 100
    user.controller.travel(undo=True)
    assert session.table.frame.a[0] != 100


def test_other_data_replaces_unsaved_runs_only_after_asking(user, runs):
    user.controller.open_sample("iris")
    answer(user, Button.Cancel)
    user.idle()
    assert list(user.controller.session.runs) == runs
    user.controller.open_sample("iris")
    answer(user, Button.Discard)
    user.settle()
    assert user.controller.session.state.sample == "iris"


def test_closing_waits_for_the_save_and_stays_open_if_that_fails(user, runs):
    for folder, stays in (user.folder / "absent", True), (user.folder, False):
        user.controller.session.path = folder / "study.wbp"
        user.window.quit()
        answer(user, Button.Save)
        user.idle()
        assert user.window.isVisible() == stays == ("could not be saved" in user.controller.error_text)
    assert len(read_project(user.folder / "study.wbp").runs) == 2
    assert not list(user.folder.glob("recovery/*"))


def test_a_damaged_project_changes_nothing(user, table):
    user.open(table)
    (path := user.folder / "bad.wbp").write_text("a,b")
    user.controller.open_file(str(path))
    user.idle()
    assert "damaged" in user.controller.error_text and user.controller.session.path is None
    assert len(user.controller.session.table) == len(table)


def test_predicting_a_file_and_a_made_up_row(user, table):
    user.open(table)
    user.fit("logistic-regression", target="label", features=["a", "kind"])
    user.results.summary.buttons.predict.click()
    user.idle()
    dialog = user.window.predicting
    dialog.predict_file(user.folder / "table.csv")
    user.wait(lambda: not dialog.is_busy)
    dialog.save(user.folder / "out.csv")
    user.wait(lambda: not dialog.is_busy)
    assert pd.read_csv(user.folder / "out.csv").p_yes.tolist() == pytest.approx(
        user.result.predict(table).p_yes.tolist()
    )

    dialog.tabs.setCurrentIndex(1)
    user.wait(lambda: not dialog.is_busy)
    for typed in "-3", "0.5":
        dialog.what_if.editors["a"].box.typed.emit(typed)
        user.wait(lambda: not dialog.is_busy)
        expected = user.result.predict(pd.DataFrame({"a": [float(typed)], "kind": table.kind.mode()[:1]})).iloc[0]
        assert dialog.answer.value.full_text == expected.prediction
        assert dialog.picture.content.marks[0].extents[0, 1] == pytest.approx(expected.p_yes)
    dialog.what_if.editors["a"].box.typed.emit("many")
    assert dialog.what_if.error.isVisible()
    dialog.close()


CRASH = """
import os, pathlib, sys
from benchmarks.driver import Driver
from workbench.ui.housekeeping import Housekeeping
from workbench.ui.project import recovery
from workbench.workspace.edits.values import SetCells
recovery.folder = lambda: pathlib.Path(sys.argv[1])
Housekeeping.start = lambda self: None
driver = Driver()
driver.open(sys.argv[2])
driver.window.changes.apply(SetCells(rows=[0], texts={"a": ["777"]}))
driver.wait(driver.window.recovery.copy.file.exists)
os._exit(1)"""


def test_of_two_windows_only_the_one_that_crashed_is_recovered(user, runs):
    user.wait(user.window.recovery.copy.file.exists)
    subprocess.run([sys.executable, "-c", CRASH, user.folder / "recovery", user.folder / "table.csv"])
    third, fourth = MainWindow(), MainWindow()
    assert (len(third.recovery.offered), len(fourth.recovery.offered)) == (1, 0)
    third.recovery.findChild(QPushButton).click()
    user.wait(lambda: third.controller.session.table is not None)
    assert third.controller.session.table.frame.a[0] == 777 and not third.controller.session.runs
    assert third.keeper.has_unsaved_work and third.recovery.copy.file.exists() and not third.recovery.offered
    for window in third, fourth:
        window.close()
        window.deleteLater()
    assert list(user.folder.glob("recovery/*/*.wbp")) == [user.window.recovery.copy.file]


def test_cluster_labels_are_added_on_their_own_rows_and_saved(user, table):
    user.open(table.assign(a=table.a.mask(table.index % 7 == 0)))
    for edit in Filter(column="b", keep="range", low="-1"), Sort(column="c"):
        user.window.changes.apply(edit)
    for name in "cluster", "cluster (2)":
        user.fit("k-means", features=["a", "b"], missing="drop")
        expected = user.result.predict(table).prediction
        user.results.summary.buttons.add.click()
        user.idle()
        frame = user.controller.session.table.frame
        assert frame[name].isna().equals(frame.a.isna())
        assert frame[name].dropna().tolist() == expected[frame.dropna().index].tolist()
    user.window.keeper.save_to(path := user.folder / "study.wbp")
    user.idle()
    pd.testing.assert_frame_equal(read_project(path).state.table.frame, frame)
