import os
import re
import subprocess
import sys
from io import BytesIO

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QEvent, QLocale, QSettings, QSizeF, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QMenuBar, QTreeView

import workbench
from workbench.core import language
from workbench.core.messages import msg
from workbench.ui import file_dialogs, languages
from workbench.ui.exports.devices import as_pdf
from workbench.ui.exports.report import write_report
from workbench.ui.notes import Notes
from workbench.workspace.edits.columns import Rename


@pytest.fixture
def pick(user, monkeypatch):
    monkeypatch.setattr(languages, "chinese_fonts", lambda: ["Noto Sans CJK SC"])

    def pick(title):
        next(one for one in user.window.menuBar().findChildren(QAction) if one.text() == title).trigger()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        user.player, user.results = user.window.player, user.window.results

    pick("English")  # so that the menu is made with that font
    yield pick
    languages.speak("en")


def test_a_switch_is_at_once_is_remembered_and_loses_nothing(user, pick, table):
    window, session = user.window, user.controller.session
    user.open(table)
    window.changes.apply(Rename(column=table.columns[0], name="身高"))
    user.fit("describe")
    window.keeper.keep()
    user.idle()
    state, runs, job, n_parts = session.state, session.runs, user.controller.finished, len(window.children())

    pick("简体中文")
    user.settle()
    assert user.results.isVisible() and user.results.summary.title.text() == "描述统计" and user.editors
    assert [bar.actions()[0].text() for bar in window.findChildren(QMenuBar)] == ["文件(&F)"]
    assert QLineEdit(window.start).createStandardContextMenu().actions()[0].text().startswith("撤")
    assert languages.saved_choice() == "zh_CN"
    assert session.state is state and session.runs == runs and user.controller.finished is job
    user.wait(window.recovery.copy.file.exists)

    pick("English")
    user.settle()
    assert user.results.summary.title.text() == "Describe" and len(window.children()) <= n_parts
    user.controller.travel(undo=True)
    assert "身高" not in session.table.columns


def test_qt_s_own_file_dialog_has_no_english_label(user, pick, monkeypatch):
    labels = []
    monkeypatch.setattr(file_dialogs, "tr", str.upper)

    def read():
        dialog = user.window.findChild(QFileDialog)
        labels.extend(one.text() for one in dialog.findChildren(QLabel))
        labels.append(dialog.findChild(QTreeView).itemDelegateForColumn(2).displayText("Folder", QLocale()))
        dialog.reject()

    pick("简体中文")
    QTimer.singleShot(0, lambda: QTimer.singleShot(0, read))
    assert file_dialogs.ask_which(user.window, "", "", [".csv"]) is None
    assert len(labels) == 4 and not re.search("[a-z]", "".join(labels))


def test_a_fit_that_is_under_way_carries_on(user, pick, table):
    user.open(table)
    user.fit("describe")
    user.controller.run()
    job = user.controller.running
    pick("简体中文")
    user.settle()
    assert job and user.controller.finished is job


def test_with_no_chinese_font_the_user_is_told_what_to_install(user, pick, table, monkeypatch, tmp_path):
    monkeypatch.setattr(languages, "chinese_fonts", list)
    pick("English")
    pick("Chinese")
    assert language.code == "en" and "no Chinese font" in user.window.banner.error.text()
    assert QSettings().value("language") == "zh_CN"  # for when it has been installed
    user.open(table.rename(columns={table.columns[0]: "身高"}))
    assert "no Chinese font" in user.controller.error_text
    user.fit("describe")
    user.window.keeper.keep()
    user.idle()
    language.use("zh_CN")
    with pytest.raises(workbench.InputError, match="中文字体"):
        write_report(user.controller.session.runs, tmp_path / "report.pdf")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt asks the system, and not the environment")
@pytest.mark.parametrize(("name", "code"), [("zh_SG.UTF-8", "zh_CN"), ("zh_TW.UTF-8", "en")])
def test_the_window_follows_the_system(name, code):
    ask = "from workbench.ui.languages import _code_of; print(_code_of('system'))"
    environment = os.environ | {"LANGUAGE": "", "LC_ALL": name}
    assert subprocess.check_output([sys.executable, "-c", ask], env=environment, text=True).strip() == code


def test_two_lines_of_chinese_notes_are_shown_whole(qtbot):
    qtbot.addWidget(notes := Notes())
    notes.setFixedWidth(600)
    notes.show_notes([msg("{note}", note="缺失\n缺失")])
    assert notes.text.height() >= notes.text.heightForWidth(500)


def test_the_chinese_in_a_pdf_can_be_searched_for(qapp):
    if not languages.chinese_fonts():
        pytest.skip("there is no Chinese font")
    file = as_pdf([lambda painter, area: painter.drawText(area, "一行长方页")], QSizeF(300, 100), "")
    assert "".join(PdfReader(BytesIO(file)).pages[0].extract_text().split()) == "一行长方页"
