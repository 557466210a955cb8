import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

LEFT = Qt.MouseButton.LeftButton


def frame(user):
    return user.controller.session.table.frame


def stroke(user, start, end=None, lift=True):
    plot = user.cards["boundary"].body
    path = [
        plot.box.mapViewToScene(QPointF(*point)).toPoint()
        for point in np.linspace(start, end or start, 12 if end else 1)
    ]
    user.qtbot.mousePress(plot.viewport(), LEFT, pos=path[0])
    for point in path[1:]:
        user.qtbot.mouseMove(plot.viewport(), point)
    if lift:
        user.qtbot.mouseRelease(plot.viewport(), LEFT, pos=path[-1])
    user.settle()


def use(user, tool):
    user.qtbot.mouseClick(user.window.drawing.tools[tool], LEFT)
    user.settle()


def test_brushing_two_classes_on_a_blank_page_fits_a_model_before_the_pen_lifts(user):
    user.qtbot.mouseClick(user.window.start.draw_classes, LEFT)
    user.settle()
    stroke(user, (2, 2), (2, 8))
    assert not user.result.values and set(frame(user)["class"]) == {"A"}
    user.window.drawing.classes.activated.emit(1)
    user.settle()
    stroke(user, (8, 2), (8, 8), lift=False)
    assert user.result.values["train_accuracy"] == 1 and user.result.values["n"] == len(frame(user)) > 30
    assert "surface border" in [mark.key for mark in user.cards["boundary"].content.marks]
    assert user.cards["boundary"].body.box.extent == (0, 10, 0, 10)
    user.qtbot.mouseRelease(user.cards["boundary"].body.viewport(), LEFT)
    user.controller.travel(undo=True)
    user.settle()
    assert set(frame(user)["class"]) == {"A"}


def test_a_drawn_curve_is_fitted_by_regression(user):
    user.qtbot.mouseClick(user.window.start.draw_curve, LEFT)
    user.settle()
    stroke(user, (1, 1), (9, 9))
    assert user.result.values["train_r2"] > 0.9


def test_points_of_a_sample_can_be_moved_added_and_erased(user):
    user.controller.open_sample("three-points")
    user.settle()
    use(user, "move")
    stroke(user, (1, 1), (2, 2))
    assert frame(user).iloc[2].tolist() == pytest.approx([2, 2, -1], abs=0.02)
    assert user.result.tables["coefficients"]["estimate"].tolist() == pytest.approx([-5, 1, 1], abs=0.2)
    use(user, "add")
    stroke(user, (1.5, 2.5))
    use(user, "erase")
    stroke(user, (4, 3))
    assert frame(user).y.tolist() == [1, -1, -1] and user.result.values["n"] == 3


def test_a_generators_sliders_remake_the_data_and_refit(user):
    user.controller.open_sample("moons")
    user.settle()
    user.wait(lambda: not user.window.sliders.form.building.is_waiting)
    user.window.sliders.form.editors["rows"].number.box.typed.emit("1000")
    (slider := user.window.sliders.form.editors["imbalance"].number.slider).setValue(slider.maximum())
    user.settle()
    assert user.result.tables["classes"]["rows"].tolist() == pytest.approx([292.5, 7.5], abs=1)


def test_the_pen_lifts_when_its_picture_goes_in_the_middle_of_a_stroke(user):
    user.window.opener.draw(True)
    user.settle()
    stroke(user, (2, 2), (2, 8), lift=False)
    user.fit("k-means")
    assert not user.window.pen.is_down and user.cards
