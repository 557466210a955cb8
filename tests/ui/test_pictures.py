import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFontMetrics, QGuiApplication

from tests.tables import FEATURES
from workbench.data import generators
from workbench.figures.figure import Axis
from workbench.figures.view import Sheet
from workbench.ui.pictures.probing import probe
from workbench.ui.pictures.sheet import SheetView
from workbench.ui.pictures.ticks import Ticks

LEFT = Qt.MouseButton.LeftButton


def marks(card):
    return {mark.key: mark for mark in card.content.marks}


def pixel_of(plot, x, y):
    return plot.box.mapViewToScene(QPointF(x, y)).toPoint()


def test_points_regions_and_legend_agree_for_classes_coded_0_and_1(user):
    x = np.linspace(-1, 1, 60)
    user.open(pd.DataFrame({"x": x, "y": np.sin(40 * x), "label": 1 * (x < 0)}))
    user.fit("svm")
    card = user.cards["boundary"]
    colours, points, shading = (
        {key.label: key.colour for key in card.content.legend},
        marks(card)["training"],
        marks(card)["surface"].pixels,
    )
    assert {points.colours[index] for index in points.index[points.x < 0]} == {colours["1"]}
    blue, green, red, alpha = shading[len(shading) // 2, 3].astype(float)
    assert [255 * part / alpha for part in (red, green, blue)] == pytest.approx(
        list(bytes.fromhex(colours["1"][1:])), abs=8
    )


def test_the_border_lies_where_the_real_model_changes_its_mind(user, table):
    user.open(table)
    user.fit("logistic-regression", target="label", features=["a", "b", "c"])
    for key, value in {"x": "a", "y": "b", "hold c": 12.0}.items():
        user.results.grid.chosen.emit(key, value)
    user.settle()
    border = marks(card := user.cards["boundary"])["surface border"]
    on_border = pd.DataFrame({"a": border.x, "b": border.y, "c": 12.0}).dropna()
    np.testing.assert_allclose(user.result.predict(on_border)["p_yes"], 0.5, atol=1e-3)
    assert len(on_border) > 50 and card.caption.text() == "A slice of the model at c = 12."


def test_a_zoom_is_filled_anew_and_survives_a_refit(user):
    user.controller.open_sample("moons")
    user.settle()
    plot = user.cards["boundary"].body
    whole = plot.box.extent
    user.qtbot.keyClick(plot, Qt.Key.Key_Minus)
    zoomed = plot.box.extent
    user.controller.edit({"C": 9})
    user.settle()
    assert plot.box.extent == zoomed != whole
    assert marks(user.cards["boundary"])["surface"].extent == pytest.approx(zoomed, abs=0.03)
    plot.reset_view()
    assert plot.box.extent == whole


def test_a_node_lights_its_rows_and_a_point_lights_its_path(user):
    user.open(moons := generators.moons())
    user.fit("decision-tree", max_depth=2, validation="none")
    tree, root = user.cards["tree"].body, user.result.tables["nodes"].iloc[0]
    user.qtbot.mouseClick(tree, LEFT, pos=QPoint(tree.placed().x[1], tree.placed().y[1]))
    user.settle()
    on_left = moons[root["feature"]] <= root["threshold"]
    np.testing.assert_array_equal(marks(user.cards["boundary"])["node rows"].x, moons.x[on_left])
    plot, point = user.cards["boundary"].body, moons.loc[moons[root["feature"]].idxmax()]
    user.qtbot.mouseClick(plot.viewport(), LEFT, pos=pixel_of(plot, point.x, point.y))
    user.settle()
    assert user.cards["tree"].content.path[:2] == [0, 2]


def test_a_tree_of_ten_thousand_nodes_fits_the_view_zooms_and_folds(user):
    user.open(generators.wave(5100))
    user.fit("decision-tree", min_samples_leaf=1, validation="none")
    tree = user.cards["tree"].body
    x, y, widths, _ = tree.placed()
    assert len(x) > 9500 and x.min() >= 0 and x.max() <= tree.width() and y.max() <= tree.height()
    deepest = int(y.argmax())
    for _ in range(60):
        tree.zoom_by(1.3, QPointF(tree.placed().x[deepest], tree.placed().y[deepest]))
    assert widths[deepest] == 0 < tree.placed().widths[deepest] and deepest in tree.placed().visible
    user.qtbot.keyClick(tree, Qt.Key.Key_Return)
    user.settle()
    assert list(user.cards["tree"].content.layout.nodes) == [0]


def test_many_points_become_a_raster_that_still_answers_a_hover(user):
    user.open(moons := generators.moons(8000))
    user.fit("logistic-regression", validation="none")
    assert marks(user.cards["boundary"])["training"].pixels[..., 3].any()
    hit = probe(user.cards["boundary"].content, moons.x[4321], moons.y[4321], (1e-4, 1e-4))
    assert str(hit.lines[0]) == "row 4,322: moon = upper"


def test_clicks_place_k_means_starts(user):
    user.open(generators.blobs())
    user.fit("k-means", init="clicked", n_clusters=2)
    for x in -3, 3:
        user.qtbot.mouseClick((plot := user.cards["boundary"].body).viewport(), LEFT, pos=pixel_of(plot, x, 1))
        user.settle()
    np.testing.assert_allclose(user.result.settings["starts"], [[-3, 1], [3, 1]], atol=0.1)


def test_dragging_the_threshold_changes_the_predictions(user, table):
    user.open(table)
    user.fit("logistic-regression", target="label", features=FEATURES)
    recall = user.result.values["test_recall"]
    user.open_tab("curves")
    user.results.grid.chosen.emit("probabilities", "histogram")
    user.wait(lambda: "threshold" in marks(user.cards["calibration"]))
    user.settle()
    plot = user.cards["calibration"].body
    user.qtbot.mousePress(plot.viewport(), LEFT, pos=pixel_of(plot, 0.5, 2))
    user.qtbot.mouseMove(plot.viewport(), pixel_of(plot, 0.1, 2))
    user.qtbot.mouseRelease(plot.viewport(), LEFT, pos=pixel_of(plot, 0.1, 2))
    user.settle()
    assert (
        user.result.settings["threshold"] == pytest.approx(0.1, abs=0.011)
        and user.result.values["test_recall"] > recall
    )


def test_a_table_sorts_and_copies_every_digit_without_formulas(qtbot):
    qtbot.addWidget(view := SheetView())
    view.show_content(Sheet(pd.DataFrame({"term": ["=1+1", "b"], "estimate": [1 / 3, -2.0], "p": [1e-9, 0.5]})))
    view.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert [view.table.text(1, column) for column in range(3)] == ["=1+1", "0.333", "< 0.001"]
    view.copy()
    assert QGuiApplication.clipboard().text().splitlines() == [
        "Term\tEstimate\tp",
        "b\t-2.0\t0.5",
        f"'=1+1\t{1 / 3}\t1e-09",
    ]


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (1, 30, ["1", "2", "5", "10", "20"]),
        (22, 90, ["40", "60", "80"]),
        (900, 2e6, ["1,000", "10,000", "100,000", "1,000,000"]),
    ],
)
def test_a_logarithmic_axis_has_round_numbers(qapp, low, high, expected):
    ticks = Ticks(Axis("", 0, 1, log=True), QFontMetrics(qapp.font()), is_across=True)
    assert ticks.texts(np.log10(low), np.log10(high), 350) == expected


def test_a_guide_opens_at_its_title(user):
    user.controller.open_example("crf")
    user.settle()
    user.open_tab("guide")
    bar = user.cards["guide"].body.verticalScrollBar()
    assert bar.value() == 0 < bar.maximum()


def test_every_count_of_seventeen_labels_has_room(user):
    labels = [f"tag {number}" for number in range(17)] * 20
    user.open(pd.DataFrame({"sequence": np.arange(len(labels)) // 17, "token": labels, "label": labels}))
    user.fit("crf", sequence="sequence", token="token", label="label", max_iter=5)
    user.open_tab("confusion")
    box = user.cards["confusion"].body.box
    assert box.width() / 17 > QFontMetrics(box.text_font).horizontalAdvance("999")
