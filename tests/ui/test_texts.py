from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtWidgets import QFileDialog, QPushButton

import workbench
from workbench.workspace.prediction import inputs


def click(user, text):
    next(one for one in user.window.findChildren(QPushButton) if one.isVisible() and one.text() == text).click()


def test_a_dropped_folder_gives_topics_that_join_the_table(user, monkeypatch):
    (folder := user.folder / "texts").mkdir()
    for number, text in enumerate(workbench.sample("articles").text[:40]):
        (folder / f"{number}.txt").write_text(text)
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(folder))])
    drop = QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    user.window.dropEvent(drop)
    user.idle()
    user.fit("lda", n_topics=2)
    assert inputs(user.controller.finished) == ["text"]
    click(user, "Add to the table")
    user.wait(lambda: list(user.controller.session.table.columns) == ["file", "text", "topic", "topic_1", "topic_2"])


def test_the_file_menu_opens_a_folder(user, monkeypatch):
    (user.folder / "a.txt").write_text("some words")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(user.folder))
    next(action for action in user.window.findChildren(QAction) if "Open a &folder" in action.text()).trigger()
    user.idle()
    assert "some words" in user.controller.session.table.frame["text"].tolist()


def test_one_click_uses_the_text_that_was_left_out(user):
    user.open(workbench.sample("articles").assign(size=[1.5, 2.5, 7.5, 3.5, 0.5] * 80))
    user.fit("naive-bayes", target="subject")
    assert user.result.values["test_accuracy"] < 0.5
    click(user, "Use the words of “text”")
    user.settle()
    assert user.result.values["test_accuracy"] > 0.9
