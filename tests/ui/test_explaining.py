import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from tests.tables import FEATURES
from workbench.data.samples import SAMPLES
from workbench.data.table import Table

LEFT = Qt.MouseButton.LeftButton


def marks(user, panel):
    return {mark.key: mark for mark in user.cards[panel].content.marks}


def at(user, panel, x, y):
    plot = user.cards[panel].body
    return plot.viewport(), plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))


def click(user, panel, x, y):
    widget, position = at(user, panel, x, y)
    user.qtbot.mouseClick(widget, LEFT, pos=position)
    user.qtbot.wait(20)
    user.settle()


def drag(user, panel, start, end):
    (widget, first), (_, last) = at(user, panel, *start), at(user, panel, *end)
    user.qtbot.mousePress(widget, LEFT, pos=first)
    user.qtbot.mouseMove(widget, last)
    user.qtbot.mouseRelease(widget, LEFT, pos=last)
    user.settle()


def test_a_cell_of_the_confusion_matrix_lists_and_rings_its_rows(user, table):
    user.open(table)
    user.fit("logistic-regression", target="label", features=["a", "b"], validation="none")
    missed = table[(table.label == "yes") & (user.result.predict(table).prediction == "no")]
    user.open_tab("scores")
    click(user, "confusion", 0, 0)
    assert sorted(user.cards["scores"].content.frame.iloc[:, 0]) == list(missed.index + 1)
    user.open_tab("live")
    np.testing.assert_allclose(marks(user, "boundary")["cell"].x, missed.a)


@pytest.mark.parametrize(("panel", "goal"), [("roc", (0.7, 1)), ("precision-recall", (1, 0.6))])
def test_the_threshold_is_dragged_along_a_curve(user, table, panel, goal):
    user.open(table)
    user.fit("svm", target="label", features=FEATURES)
    user.open_tab("curves")
    user.controller.finished.seconds = 60  # a slow fit need not be repeated for this
    point = marks(user, panel)["threshold"]
    drag(user, panel, (point.x[0], point.y[0]), goal)
    point, curve = marks(user, panel)["threshold"], marks(user, panel)["curve 0"]
    nearest = np.hypot(curve.x - goal[0], curve.y - goal[1]).argmin()
    assert (point.x[0], point.y[0]) == pytest.approx((curve.x[nearest], curve.y[nearest]))
    assert user.result.values["test_recall"] > 0.9 and not user.controller.is_stale


def test_a_click_on_a_bar_shows_that_features_effect(user, table):
    user.open(table)
    user.fit("linear-regression", target="amount", features=FEATURES)
    user.open_tab("importance")
    click(user, "importance", 0.02, list(user.cards["importance"].content.y.ticks).index("colour"))
    assert user.cards["dependence"].content.x.ticks == ("blue", "green", "red")


def test_dragging_along_the_error_curve_prunes_the_tree(user, table):
    user.open(table)
    user.fit("decision-tree", target="label", features=FEATURES)
    user.open_tab("pruning")
    drag(user, "sizes", (marks(user, "sizes")["size"].at, 0.2), (np.log10(4), 0.2))
    assert user.result.values["leaves"] == 4 and len(user.cards["tree"].content.parents) == 7
    user.player.step(forward=False)
    user.settle()
    assert str(user.results.frame.view.caption).startswith("prune") and len(user.cards["tree"].content.parents) == 9


@pytest.mark.parametrize("sample", ["digit-pictures", "sounds"])
def test_files_open_on_their_principal_components_and_a_cell_shows_their_thumbnails(user, sample):
    user.controller.open(Table(SAMPLES[sample].make().groupby("class").head(6)))
    user.fit("knn", target="class", validation="none", n_neighbors=1)
    assert "component 1" in str(user.cards["boundary"].content.x.label)
    user.open_tab("scores")
    click(user, "confusion", 1, 0)
    assert user.cards["scores"].content.frame.empty
    click(user, "confusion", user.result.tables["classes"].index[-1], 0)
    shown = marks(user, "scores")
    assert sum(key.startswith("tile ") for key in shown) == 6
    assert all(name.endswith((".png", ".wav")) and "/" not in name for name in shown["labels"].texts)


def test_a_whole_tree_shows_the_splits_of_its_root_and_a_growing_one_its_newest(user, table):
    user.open(table)
    user.fit("decision-tree", target="label", features=FEATURES)
    user.open_tab("splits")
    assert "all rows" in str(user.cards["candidates"].content.caption)
    user.player.seek(4)
    user.settle()
    assert "all rows" not in str(user.cards["candidates"].content.caption)
