import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from workbench.data.kinds import KINDS
from workbench.data.table import Table
from workbench.figures.figure import Figure
from workbench.ui.data import changes
from workbench.ui.data.tools import TOOLS
from workbench.workspace.edits.columns import DeleteColumn
from workbench.workspace.edits.values import SetCells

LEFT = Qt.MouseButton.LeftButton


def frame(user):
    return user.controller.session.table.frame


def pick(user, name):
    header = user.window.data.grid.header
    place = list(frame(user)).index(name)
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(place) + 20, 10))
    return user.window.data.inspector


def previewed(user):
    inspector = user.window.data.inspector
    user.wait(lambda: inspector.shown and not inspector.form.building.is_waiting)
    return inspector.shown


def test_editing_a_cell_marks_the_result_stale_leaves_the_file_alone_and_undoes(user, table):
    user.open(table)
    saved, before = (user.folder / "table.csv").read_bytes(), frame(user)
    user.fit("svm")
    result, grid = user.result, user.window.data.grid
    user.window.show_page("data")
    grid.edit(grid.cells.index(2, 0))
    (editor := grid.findChild(QLineEdit)).setText("123.5")
    user.qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.wait(lambda: frame(user).a[2] == 123.5)
    assert user.controller.is_stale and user.controller.running is None and user.result is result
    assert grid.cells.text(2, 0) == "123.5" and (user.folder / "table.csv").read_bytes() == saved
    user.qtbot.mouseClick(user.window.data.undo, LEFT)
    assert frame(user) is before and not user.controller.is_stale


def test_edits_of_a_large_table_queue_and_none_is_lost(user, table, monkeypatch):
    monkeypatch.setattr(changes, "CELLS_EDITED_AT_ONCE", 0)
    user.open(table)
    for row in range(3):
        user.window.changes.apply(SetCells(rows=[row], texts={"a": [str(row)]}))
    user.idle()
    assert frame(user).a[:3].tolist() == [0, 1, 2]


def test_an_export_waits_for_an_edit_and_an_opening_file_for_both(user, table, monkeypatch):
    monkeypatch.setattr(changes, "CELLS_EDITED_AT_ONCE", 0)
    user.open(table)
    user.window.changes.apply(SetCells(rows=[0], texts={"a": ["7"]}))
    user.window.changes.export(path := user.folder / "out.csv")
    user.controller.open_sample("iris")
    user.idle()
    assert pd.read_csv(path).a[0] == 7 and "species" in frame(user)


def test_scaling_shows_before_and_after_and_then_adds_the_column(user, table):
    user.open(table)
    (inspector := pick(user, "c")).use("scale")
    before, after, *_ = previewed(user)
    assert before.x.high > 10 and -3 < after.x.low < 0 and "c scaled" not in frame(user)
    user.qtbot.mouseClick(inspector.apply, LEFT)
    assert list(frame(user))[2:4] == ["c", "c scaled"] and frame(user)["c scaled"].std(ddof=0) == pytest.approx(1)
    assert user.window.data.grid.column.name == "c scaled"


def test_a_formula_is_checked_as_it_is_typed(user, table):
    user.open(table)
    (inspector := pick(user, "a")).use("compute")
    previewed(user)
    editor = inspector.form.editors["formula"]
    user.qtbot.keyClicks(editor.box, " / d")
    assert previewed(user).after is None and "no column “d”" in editor.error.text()
    user.qtbot.keyClick(editor.box, Qt.Key.Key_Backspace)
    user.qtbot.keyClicks(editor.box, "c")
    user.qtbot.mouseClick(inspector.apply, LEFT)
    pd.testing.assert_series_equal(frame(user)["new column"], table.a / table.c, check_names=False)


def test_recoding_sorting_and_filtering_from_the_inspector(user, table):
    user.open(table)
    (inspector := pick(user, "colour")).use("recode")
    previewed(user)
    inspector.form.editors["values"].grid.item(0, 1).setText("green")
    user.qtbot.mouseClick(inspector.apply, LEFT)
    inspector.use("filter")
    previewed(user)
    inspector.form.editors["values"].box.picked.emit(["green"])
    assert previewed(user).remark == f"{(table.colour != 'red').sum()} of 120 rows stay."
    user.qtbot.mouseClick(inspector.apply, LEFT)
    user.qtbot.mouseClick(pick(user, "a").descending, LEFT)
    expected = table[table.colour != "red"].a.sort_values(ascending=False)
    assert list(frame(user).index) == list(expected.index)
    assert user.window.data.grid.cells.headerData(0, Qt.Orientation.Vertical) == str(expected.index[0] + 1)


@pytest.mark.parametrize("tool", TOOLS)
def test_every_tool_copes_with_every_kind_of_column(user, table, tool):
    days = pd.date_range("2020-01-01", periods=120)
    user.open(table[["a", "colour"]].assign(day=days, name=[f"n{row}" for row in range(120)], gap=None, same=1))
    inspector = user.window.data.inspector
    for name in frame(user):
        inspector.show_column(user.controller.session.table, name)
        inspector.use(tool)
        inspector.form.edited.emit("column", name, False)
        assert "unexpectedly" not in str(previewed(user).error)
        assert isinstance(inspector.shown.before, Figure) == (name not in ("day", "gap"))


def test_a_pasted_table_opens_and_a_pasted_block_fills_cells(user):
    QGuiApplication.clipboard().setText("dose\teffect\n1,5\t3\n2,5\t4\n3,5\t9\n")
    user.qtbot.mouseClick(user.window.start.paste, LEFT)
    user.idle()
    QGuiApplication.clipboard().setText("7\t8\n")
    (grid := user.window.data.grid).setCurrentIndex(grid.cells.index(1, 0))
    user.qtbot.keyClick(grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    user.wait(lambda: user.controller.session.can_undo)
    assert frame(user).to_numpy().tolist() == [[1.5, 3], [7, 8], [3.5, 9]]


def test_text_becomes_dates_in_the_order_that_the_user_picks(user):
    user.controller.open(Table(pd.DataFrame({"day": ["03/04/2021", "05/06/2021"]})))
    user.window.show_page("data")
    user.wait(lambda: user.window.data.inspector.table)
    (inspector := user.window.data.inspector).kind.activated.emit(list(KINDS).index("date"))
    assert previewed(user).error.setting == "date_order"
    inspector.form.editors["date_order"].edited.emit("mdy", False)
    user.qtbot.mouseClick(inspector.apply, LEFT)
    assert frame(user).day[0] == pd.Timestamp("2021-03-04")


def test_undo_to_another_dataset_never_shows_this_ones_result(user, table):
    user.open(table)
    user.fit("k-means")
    user.window.changes.apply(SetCells(rows=[0], texts={"a": ["1"]}))
    user.controller.open_sample("iris")
    user.settle()
    user.controller.travel(undo=True)
    user.settle()
    assert (user.result.method, user.result.values["n"], frame(user).a[0]) == ("k-means", 120, 1)


def test_quitting_asks_about_changes_until_they_are_exported(user, table):
    user.open(table)
    user.window.changes.apply(SetCells(rows=[0], texts={"a": ["1"]}))
    user.window.quit()
    user.window.keeper.dialog.reject()
    assert user.window.isVisible()
    user.window.changes.export(user.folder / "out.parquet")
    user.window.quit()
    user.idle()
    assert not user.window.isVisible() and (user.folder / "out.parquet").exists()


def test_deleting_a_column_that_has_already_gone_is_explained(user, table):
    user.open(table)
    for _ in range(2):
        user.window.changes.apply(DeleteColumn(column="a"))
    assert "There is no column “a”" in user.controller.error_text
