"""Seeded, hurried use of the window. pytest-qt fails the test on any exception in a slot."""

import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QSlider

import workbench
from workbench.data.samples import SAMPLES
from workbench.methods.catalogue import METHODS
from workbench.ui.data.shaping import TOOLS
from workbench.workspace.edits.columns import DeleteColumn, Rename, Retype
from workbench.workspace.edits.rows import Sort

ACTIONS = 150


def actions(user, dice):
    window, controller, player = user.window, user.controller, user.player

    def fiddle():
        if widgets := [one for kind in (QComboBox, QSlider) for one in window.findChildren(kind) if one.isVisible()]:
            widget = dice.choice(widgets)
            if isinstance(widget, QSlider):
                widget.setValue(dice.randint(widget.minimum(), (widget.minimum() + widget.maximum()) // 2))
            elif widget.count() and "Leave one" not in widget.itemText(index := dice.randrange(widget.count())):
                widget.activated.emit(index)

    def drag():
        if cards := [card for card in user.cards.values() if card.isVisible()]:
            body = dice.choice(cards).body
            surface = body.viewport() if hasattr(body, "viewport") else body
            start, end = (QPoint(dice.randint(1, 300), dice.randint(1, 300)) for _ in range(2))
            user.qtbot.mousePress(surface, Qt.MouseButton.LeftButton, pos=start)
            user.qtbot.mouseMove(surface, end := dice.choice([start, end]))
            user.qtbot.mouseRelease(surface, Qt.MouseButton.LeftButton, pos=end)

    def edit():
        name = dice.choice(list(controller.session.table.columns))
        kind = dice.choice(["number", "category", "text", "id"])
        edits = [
            Sort(column=name),
            Rename(column=name, name=f"{name}'"),
            Retype(column=name, kind=kind),
            DeleteColumn(column=name),
        ]
        window.changes.apply(dice.choice(edits))

    return [
        lambda: controller.open_sample(dice.choice([name for name in SAMPLES if name != "digits"])),
        lambda: window.opener.draw(dice.random() < 0.5),
        lambda: window.sidebar.pages[dice.choice(["data", "analysis", "analysis"])].click(),
        lambda: user.results.tabs.setCurrentIndex(dice.randrange(8)),
        lambda: window.pen.use(dice.choice(list(TOOLS))),
        lambda: player.step(dice.random() < 0.5),
        *[lambda: controller.choose(dice.choice(list(METHODS))), lambda: controller.travel(dice.random() < 0.7)] * 2,
        *[fiddle, drag] * 4,
        *[edit, controller.cancel, controller.stop, controller.run, player.toggle],
    ]


@pytest.mark.parametrize("seed", range(2))
def test_no_sequence_of_actions_crashes_or_leaves_a_stale_result(user, seed, caplog):
    dice = random.Random(seed)
    user.controller.open_sample("moons")
    user.settle()
    choices = actions(user, dice)
    for _ in range(ACTIONS):
        dice.choice(choices)()
        user.qtbot.wait(dice.choice([0, 1, 30]))
    assert not caplog.records, "a fit or a picture failed unexpectedly"

    user.wait(lambda: not user.controller.loading)
    user.controller.open_sample("iris")
    user.settle()
    assert user.result.values == workbench.run("decision-tree", SAMPLES["iris"].make()).values
    assert user.results.frame.scene.analysis is user.controller.finished.analysis
