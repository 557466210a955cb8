import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from tests.folders import dark_and_light, picture, sound, write
from workbench.ui.data import thumbnails
from workbench.ui.project import recovery
from workbench.workspace.edits.columns import DeleteColumn
from workbench.workspace.edits.rows import Sort
from workbench.workspace.project.file import read_project

Button = QMessageBox.StandardButton


def opened(user, folder):
    user.window.controller.open_file(folder)
    user.idle()
    return user.window.data


def test_only_the_rows_in_view_are_decoded_and_few_are_kept(user, monkeypatch):
    decode, threads = thumbnails._thumbnail, []
    monkeypatch.setattr(thumbnails, "MOST_KEPT", 15)
    monkeypatch.setattr(thumbnails, "_thumbnail", lambda *one: threads.append(threading.get_ident()) or decode(*one))
    page = opened(user, dark_and_light(user.folder / "in", 50))
    grid, paths = page.grid, user.window.controller.session.table.frame["image"]
    for row, levels in (0, range(10, 90)), (99, range(160, 240)):
        grid.setCurrentIndex(cell := grid.cells.index(row, 1))
        user.wait(lambda row=row: paths[row] in grid.thumbnails.kept)
        place = grid.visualRect(cell).center()
        assert grid.viewport().grab().toImage().pixelColor(place).green() in levels
        user.wait(lambda row=row: page.inspector.before.title.full_text == Path(paths[row]).name)
    assert len(grid.thumbnails.kept) <= 15 and len(threads) < 30 and threading.get_ident() not in threads


def test_a_sound_shows_as_a_waveform_until_its_file_goes(user):
    page = opened(user, folder := write(user.folder / "in", {"a.wav": sound(), "b.wav": sound()}))
    user.wait(lambda: len(page.grid.thumbnails.kept) == 2 and page.inspector.shown)
    assert "0.5 seconds" in page.inspector.before.caption.text() and not page.inspector.kind.isEnabled()
    (folder / "b.wav").unlink()
    page.grid.setCurrentIndex(page.grid.cells.index(1, 1))
    user.wait(lambda: "There is no file" in str(getattr(page.inspector.before.content, "text", "")))
    user.window.changes.apply(DeleteColumn(column="audio"))
    assert page.grid.rowHeight(0) < thumbnails.ROW_HEIGHT and page.grid.itemDelegateForColumn(1) is None


def test_the_dialog_predicts_a_folder_and_closes_only_once_it_has_saved(user):
    opened(user, dark_and_light(user.folder / "in"))
    user.fit("naive-bayes")
    user.window.predict()
    user.idle()
    dialog = user.window.predicting
    dialog.predict_file(write(user.folder / "new", {"x.png": picture(level=190)}))
    user.wait(lambda: not dialog.is_busy)
    assert dialog.choose_folder.isVisible() and list(dialog.sheet.content.frame)[:2] == ["image", "prediction"]
    user.wait(lambda: dialog.sheet.body.itemDelegateForColumn(0).kept)
    dialog.save(user.folder / "absent" / "out.csv")
    dialog.reject()
    user.wait(lambda: not dialog.is_busy)
    assert dialog.isVisible() and "could not be saved" in dialog.status.full_text
    with user.qtbot.waitSignal(dialog.finished):
        dialog.save(user.folder / "out.csv")
        dialog.reject()
    assert "light" in (user.folder / "out.csv").read_text()


def test_the_copy_of_unsaved_work_recovers_the_pictures(user):
    opened(user, folder := dark_and_light(user.folder / "in"))
    before, window = (folder / "light" / "9.png").read_bytes(), user.window
    window.changes.apply(Sort(column="file", descending=True))
    window.recovery.timer.start(0)
    user.wait(lambda: window.recovery.copy.file.exists())
    shutil.rmtree(folder)
    window.controller.before_replacing = lambda action, _: action()
    window.controller.open_project(window.recovery.copy.file, lambda: None)
    user.idle()
    assert Path(window.controller.session.table.frame["image"].iloc[0]).read_bytes() == before


def saved_pictures(study):
    return [Path(path).read_bytes() for path in read_project(study).state.table.frame["image"] if Path(path).exists()]


def test_a_save_takes_moved_pictures_from_the_copy_of_unsaved_work(user):
    opened(user, folder := dark_and_light(user.folder / "in"))
    before, window = (folder / "light" / "9.png").read_bytes(), user.window
    window.changes.apply(Sort(column="file", descending=True))
    window.recovery.timer.start(0)
    user.wait(lambda: window.recovery.copy.file.exists())
    shutil.rmtree(folder)
    window.keeper.save_to(study := user.folder / "study.wbp")
    user.idle()
    assert len(pictures := saved_pictures(study)) == 24 and pictures[0] == before


@pytest.mark.parametrize(("answer", "n_saved"), [(Button.Open, 24), (Button.Ignore, 0)])
def test_a_save_asks_about_missing_pictures_once(user, monkeypatch, answer, n_saved):
    opened(user, folder := dark_and_light(user.folder / "in"))
    moved, keeper, done = folder.rename(user.folder / "moved"), user.window.keeper, []
    places = [moved / "dark", moved]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(places.pop(0)))
    keeper.save_to(study := user.folder / "study.wbp", lambda: done.append(True))
    user.idle()
    for button, text in (Button.Open, "24 files are missing"), (answer, "not in"):
        assert text in keeper.dialog.text() and not (done or study.exists())
        keeper.dialog.button(button).click()
        user.idle()
    keeper.save(lambda: done.append(True))
    user.idle()
    assert len(done) == 2 and len(saved_pictures(study)) == n_saved and not user.controller.error


def test_files_left_without_their_copy_are_deleted_unless_a_window_is_still_writing_it(user):
    write(recovery.folder(), {"crashed/a": "x", "writing/a": "x"})
    assert (writing := recovery.Copy(recovery.folder() / "writing")).lock.tryLock(0)
    recovery._start_sweeping()
    user.wait(lambda: "sweeping" not in [thread.name for thread in threading.enumerate()])
    assert [path.parent for path in recovery.folder().glob("*/a")] == [writing.place]
