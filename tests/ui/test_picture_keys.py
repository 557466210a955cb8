"""Pointing, clicking and sorting without a mouse."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QToolTip

from tests.ui.test_keyboard import Key, activate, press
from tests.ui.test_presentation import present
from workbench.data import generators
from workbench.figures.figure import Axis, Figure
from workbench.figures.marks import Boxes, Points, Rule
from workbench.ui.pictures.focus import FocusRing
from workbench.ui.pictures.plot import ARROWS
from workbench.ui.pictures.pointer import next_place
from workbench.ui.pictures.probing import handle

SHIFT, UNIT, PIXEL = Qt.KeyboardModifier.ShiftModifier, Axis("", 0, 1), (0.002, 0.004)


def tab_to(user, key):
    card = user.cards[key]
    activate(user, user.window)
    card.more.setFocus()
    for _ in range(5):
        if not card.body.hasFocus():
            press(user, Key.Key_Tab)
    assert card.body.hasFocus()
    return card


def moved(figure, at, way):
    return next_place(figure, at, way, figure.extent, PIXEL)


def test_every_point_can_be_reached():
    x, y = np.random.default_rng(0).beta(0.5, 2, (2, 150))
    figure, reached, waiting = Figure([Points("rows", x, y)], UNIT, UNIT), set(), {None}
    while waiting:
        reached |= (waiting := {moved(figure, at, way) for at in waiting for way in ARROWS.values()} - reached)
    assert reached == set(zip(x, y, strict=True))


def test_bars_of_any_length_are_met_in_turn():
    extents = np.array([[0, 1, 0.7, 0.8], [0, 0.02, 0.6, 0.7], [0, 0.9, 0.5, 0.6]])
    figure = Figure([Boxes("bars", extents, ["muted"] * 3)], UNIT, UNIT)
    places = [moved(figure, None, (0, 1))]
    for _ in range(2):
        places.append(moved(figure, places[-1], (0, 1)))
    assert [y for _, y in places] == pytest.approx([0.55, 0.65, 0.75])


def test_the_pointer_roams_only_where_a_click_counts_anywhere():
    assert moved(Figure([], UNIT, UNIT), None, (1, 0)) is None
    assert moved(Figure([], UNIT, UNIT, on_click=lambda *_: {}), (0.98, 0.5), (1, 0)) == (1, 0.5)


def test_a_level_line_is_dragged_by_its_height():
    figure = Figure([Rule("cap", 0.2, vertical=False, on_drag=lambda at: {"cap": at})], UNIT, UNIT)
    assert handle(figure, 0.2, 0.9, PIXEL) is None
    assert handle(figure, 0.9, 0.2, PIXEL)(0.8, 0.3) == {"cap": 0.3}


def test_a_point_lights_its_path_even_in_a_presentation(user):
    user.open(moons := generators.moons())
    user.fit("decision-tree", max_depth=1, validation="none")
    present(user)
    card, step = tab_to(user, "boundary"), user.player.moment.number
    ring, view = card.findChild(FocusRing), card.body.box.extent
    assert ring.keys.isVisible() and ring.size() == card.size()
    press(user, Key.Key_Left, SHIFT)
    first = card.body.box.pointer
    press(user, Key.Key_Left, SHIFT)
    press(user, Key.Key_Return)
    user.settle()
    row, root = user.results.frame.scene.choices["row"], user.result.tables["nodes"].iloc[0]
    assert card.body.box.pointer == pytest.approx((moons.x[row], moons.y[row])) and moons.x[row] < first[0]
    assert user.cards["tree"].content.path == [0, 1 + (moons[root["feature"]][row] > root["threshold"])]
    assert f"row {row + 1}" in QToolTip.text() and ring.isVisible() and not ring.keys.isVisible()
    assert card.body.hasFocus() and user.player.moment.number == step and card.body.box.extent == view
    press(user, Key.Key_Backspace)
    user.settle()
    assert not user.cards["tree"].content.path and card.body.box.pointer is None


def test_enter_asks_for_neighbours_and_lists_a_cell(user, table):
    user.open(table)
    user.fit("knn", target="label", features=["a", "b", "c"])
    plot = tab_to(user, "boundary").body
    press(user, Key.Key_Up, SHIFT)
    press(user, Key.Key_Return)
    user.settle()
    axes = [plot.box.figure.x.label, plot.box.figure.y.label]
    assert tuple(table[axes].iloc[user.result.settings["row"] - 1]) == pytest.approx(plot.box.pointer)
    user.open_tab("scores")
    tab_to(user, "confusion")
    for key in Key.Key_Up, Key.Key_Up, Key.Key_Right:
        press(user, key, SHIFT)
    press(user, Key.Key_Return)
    user.settle()
    assert user.results.frame.scene.choices["cell"] == (0, 1)


def test_enter_sorts_up_then_down_then_not_at_all(user, table):
    user.open(table.replace({"kind": {"p": "z"}}))
    user.fit("knn", target="kind")
    user.open_tab("scores")
    model = tab_to(user, "classes").body.table
    press(user, Key.Key_Right)
    given = [model.value(row, 1) for row in range(3)]
    for wanted in sorted(given), sorted(given, reverse=True), given:
        press(user, Key.Key_Return)
        assert [model.value(row, 1) for row in range(3)] == wanted
    assert given not in (sorted(given), sorted(given, reverse=True))


def test_walking_a_zoomed_tree_keeps_the_node_in_view(user):
    user.open(generators.moons())
    user.fit("decision-tree", max_depth=3)
    tree = tab_to(user, "tree").body
    tree.zoom_by(30, QPointF(tree.width(), 0))
    press(user, Key.Key_Down)
    user.settle()
    assert tree.diagram.path == [0, 1] and 0 < tree.placed().x[1] < tree.width()
