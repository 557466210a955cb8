import pandas as pd
from PySide6.QtCore import Qt

LEFT = Qt.MouseButton.LeftButton


def open_text(user, text):
    (path := user.folder / "file.csv").write_text(text, encoding="utf-8")
    user.controller.open_file(str(path))
    user.idle()


def dialog(user):
    user.wait(lambda: (one := user.window.opener.dialog) and one.form and not one.form.building.is_waiting)
    return user.window.opener.dialog


def choose(box, text):
    box.activated.emit(next(index for index in range(box.count()) if box.itemText(index).lower().startswith(text)))


def confirm(user):
    user.wait(lambda: dialog(user).table)
    user.qtbot.mouseClick(dialog(user).open_button, LEFT)
    user.idle()
    return user.controller.session.table.frame


def test_a_clean_file_asks_nothing_and_its_guesses_can_be_seen_and_changed(user):
    open_text(user, "Survey\n\nage;code;land\n1,5;1;NA\n2,5;2;fr\n9999;1;de\n")
    assert user.window.opener.dialog is None
    user.qtbot.mouseClick(user.window.data.reimport, LEFT)
    editors = dialog(user).form.editors
    assert (editors["delimiter"].box.currentText(), editors["header_row"].box.text()) == ("Semicolon", "3")
    assert editors["decimal"].box.currentText().startswith("Comma") and editors["encoding"].box.currentText() == "UTF-8"
    for column, change in enumerate(
        [
            lambda d: d.markers.typed.emit("9999"),
            lambda d: choose(d.kind, "category"),
            lambda d: d.markers.typed.emit(""),
        ]
    ):
        user.wait(lambda: dialog(user).table)
        dialog(user).grid.pick(column)
        change(dialog(user))
    frame = confirm(user)
    assert (
        frame.age.isna().tolist() == [False, False, True] and frame.code.dtype == "category" and frame.land[0] == "NA"
    )


def test_an_ambiguous_date_order_is_asked_about(user):
    open_text(user, "day,n\n03/04/2021,1\n05/06/2021,2\n")
    assert "day" in dialog(user).notes.text.text()
    choose(dialog(user).form.editors["date_order"].box, "day")
    assert confirm(user).day[0] == pd.Timestamp("2021-04-03")


def test_a_file_that_fails_offers_the_options_that_cure_it(user):
    open_text(user, "a,b\n1,2\n3,4,5\n6,7\n8,9\n")
    assert "3" in user.window.banner.error.text()
    user.qtbot.mouseClick(user.window.banner.options, LEFT)
    assert "3,4,5" in dialog(user).raw.toPlainText() and not dialog(user).open_button.isEnabled()
    dialog(user).reject()
