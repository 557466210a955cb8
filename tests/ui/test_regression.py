import numpy as np
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication

from tests.tables import ordinary

LEFT = Qt.MouseButton.LeftButton


def marks(user, panel):
    return {mark.key: mark for mark in user.cards[panel].content.marks}


def place(plot, x):
    return plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, np.mean(plot.box.extent[2:]))))


def test_the_bands_and_the_moved_rows_are_those_of_the_slice(user, table):
    user.open(table)
    user.fit("linear-regression", target="amount", features=["a", "b"])
    assert user.cards["boundary"].content.space == ("a", "amount")
    shown, peer = marks(user, "boundary"), smf.ols("amount ~ a + b", table).fit()
    bands = peer.get_prediction({"a": shown["curve"].x, "b": 0 * shown["curve"].x + table.b.median()}).summary_frame()
    np.testing.assert_allclose(shown["confidence band"].high, bands.mean_ci_upper)
    np.testing.assert_allclose(shown["prediction band"].low, bands.obs_ci_lower)
    np.testing.assert_allclose(shown["training"].y, peer.predict(table.assign(b=table.b.median())) + peer.resid)


def test_an_offer_takes_one_click_and_can_be_undone(user):
    user.open(ordinary(400).eval("amount = a / 10 + b * c"))
    user.fit("linear-regression", target="amount", features=["a", "c"])
    offer = user.results.summary.buttons.offers[0]
    user.qtbot.mouseClick(offer, LEFT)
    user.settle()
    assert user.result.settings["standard_errors"] == "robust" and not offer.isVisible()
    user.controller.travel(undo=True)
    user.settle()
    assert user.result.settings["standard_errors"] == "classical" and offer.isVisible()


def test_the_apa_sentence_is_copied_with_its_italics(user, table):
    user.open(table.rename(columns={"amount": "<b>"}))
    user.fit("linear-regression", target="<b>")
    user.qtbot.mouseClick(user.results.summary.buttons.copy, LEFT)
    copied = QGuiApplication.clipboard().mimeData()
    assert copied.text() == user.result.values["apa"] and "&lt;b&gt;, <i>R</i>² = ." in copied.html()
    QGuiApplication.clipboard().clear()


def test_dragging_along_the_path_sets_the_penalty(user, table):
    user.open(table)
    user.fit("lasso", target="amount")
    plot = user.cards["path"].body
    user.qtbot.mousePress(plot.viewport(), LEFT, pos=place(plot, marks(user, "path")["chosen"].at))
    user.qtbot.mouseMove(plot.viewport(), place(plot, 0))
    user.qtbot.mouseRelease(plot.viewport(), LEFT, pos=place(plot, 0))
    user.settle()
    assert user.result.values["alpha"] == pytest.approx(1, rel=0.1)


def test_a_click_on_the_error_curve_sets_the_degree(user):
    user.controller.open_example("polynomial-regression")
    user.settle()
    assert marks(user, "degrees")["line 1"].y[4] == pytest.approx(user.result.values["test_mse"] ** 0.5)
    plot = user.cards["degrees"].body
    user.qtbot.mouseClick(plot.viewport(), LEFT, pos=place(plot, 9))
    user.settle()
    assert user.result.settings["degree"] == 9
