import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

import workbench
from workbench.core.request import Request
from workbench.data.samples import SAMPLES
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.engine.renderer import Renderer
from workbench.engine.scene import Scene
from workbench.figures.view import Notice
from workbench.methods.neighbours import scoring

MOONS, IRIS = SAMPLES["moons"].make(), SAMPLES["iris"].make()


def finished(frame, **settings):
    (job := Job(Request("knn", settings), Table(frame), lambda _: None)).run()
    return job


def drawn(job, number, tab="live", **choices):
    return next(Renderer().frames(Scene(job.analysis, job.timeline.at(number), tab, choices, {})))


def mark(figure, key):
    return next(one for one in figure.marks if one.key == key)


def test_the_table_lists_the_neighbours_that_scikit_learn_finds():
    result = workbench.run(
        "knn", MOONS, target="moon", validation="none", weights="distance", point=["x=0.3", "y = 0.4"]
    )
    scaler = StandardScaler().fit(X := MOONS[["x", "y"]].to_numpy())
    (distances,), (rows,) = (
        KNeighborsClassifier().fit(scaler.transform(X), MOONS.moon).kneighbors(scaler.transform([[0.3, 0.4]]))
    )
    table = result.tables["neighbours"]
    assert table["row"].tolist() == (rows + 1).tolist() and table["target"].tolist() == MOONS.moon[rows].tolist()
    np.testing.assert_allclose(table["distance"], distances)
    np.testing.assert_allclose(table["weight"], 1 / distances / (1 / distances).sum())


def test_the_timeline_tells_li_hangs_example():
    frame = MOONS[:6].assign(x=[2, 5, 9, 4, 8, 7], y=[3, 4, 6, 7, 1, 2])
    job = finished(frame, target="moon", n_neighbors=1, scaling="none", validation="none", point=["x=3", "y=4.5"])
    assert [str(job.analysis.view(job.timeline.at(n + 1)).caption) for n in range(len(job.timeline))] == [
        "split 6 rows at x = 7",
        "split 3 rows at y = 4",
        "split 2 rows at y = 6",
        "descend to the lower side of x = 7",
        "descend to the upper side of y = 4",
        "measure the cell's 1 row; radius 2.69",
        "back at y = 4; radius 2.06: cross over",
        "measure the cell's 1 row; radius 1.8",
        "back at x = 7; radius 1.8: prune 2 rows",
        "found the nearest 1, measuring 4 of 6 rows",
    ]
    ball = mark(drawn(job, 10, "kd-tree").contents["cells"], "ball")
    np.testing.assert_allclose(np.hypot(ball.x - 3, ball.y - 4.5), 3.25**0.5)


@pytest.mark.parametrize(
    "settings",
    [
        {"target": "label", "balance": "smote", "metric": "cosine"},
        {"target": "amount", "features": ["a"], "scaling": "box-cox", "point": ["a=1"]},
        {"target": "amount", "features": ["a", "kind"], "metric": "minkowski", "p": 3, "validation": "k-fold"},
        {"target": "kind", "scaling": "log", "metric": "chebyshev", "n_neighbors": 1000},
    ],
)
def test_the_tour_draws_all_the_way(table, settings):
    job = finished(table, **settings)
    for number in range(1, len(job.timeline) + 1, 13):
        for tab in "live", "kd-tree":
            assert not [one.text for one in drawn(job, number, tab).contents.values() if isinstance(one, Notice)]


def test_with_more_features_it_says_what_is_drawn_and_a_click_on_a_row_asks_for_it():
    job = finished(IRIS, target="species")
    figure = drawn(job, len(job.timeline), "kd-tree").contents["cells"]
    assert "in all 4 columns" in str(figure.caption)
    x, y = (IRIS[axis.label][118] for axis in (figure.x, figure.y))
    assert figure.on_click(x, y) == {"row": 119, "point": None}
    assert len(figure.on_click(figure.x.high, figure.y.low)["point"]) == 4
    assert "row 119" in str(drawn(job, 1, row=118).contents["votes"].x.label)


def test_error_by_k_agrees_with_a_fit_at_each_k():
    figure = drawn(finished(MOONS, target="moon"), 1).contents["error by k"]
    training = dict(zip(mark(figure, "line 0").x, mark(figure, "line 0").y, strict=True))
    for k in 1, 4, 50:
        assert 1 - training[k] == pytest.approx(workbench.run("knn", MOONS, n_neighbors=k).values["train_accuracy"])
    assert figure.on_click(8.8, 0) == {"n_neighbors": 9}


def test_a_sorted_file_does_not_decide_ties():
    frame = MOONS.sort_values("moon").assign(x=np.arange(300) % 2)
    shares = workbench.run("knn", frame, target="moon", features=["x"], n_neighbors=41).predict(frame)["p_upper"]
    assert shares.between(0.25, 0.75).all()


def test_a_query_that_no_longer_fits_is_noted_and_a_malformed_one_refused():
    notes = " ".join(workbench.run("knn", MOONS, target="moon", row=999, point=["x=1", "z=2"]).notes)
    assert "Row 999 is not among" in notes and "ignored: z=2" in notes
    with pytest.raises(workbench.InputError, match="NAME=VALUE"):
        workbench.run("knn", MOONS, point=[1, 2])


@pytest.mark.parametrize("validation", ["holdout", "k-fold"])
def test_a_large_table_is_scored_on_stated_samples(validation, monkeypatch):
    monkeypatch.setattr(scoring, "TRAINING_ROWS_SCORED", 100)
    monkeypatch.setattr(scoring, "MOST_WORK", 1)
    frame = SAMPLES["digits"].make()
    result = workbench.run("knn", frame, target="digit", validation=validation)
    assert result.values["n_test"] == {"holdout": 100, "k-fold": 500}[validation]
    assert sum("sample" in note for note in result.notes) == 2
    whole = workbench.run("knn", frame, **result.offers[0].settings)
    assert whole.values["n_test"] > 530 and not any("sample" in note for note in whole.notes)


def test_a_click_in_the_window_shows_that_points_neighbours(user):
    user.controller.open_example("knn")
    user.settle()
    plot = user.cards["boundary"].body
    place = plot.mapFromScene(plot.box.mapViewToScene(QPointF(1.5, -0.4)))
    user.qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.settle()
    query = mark(user.cards["boundary"].content, "query")
    assert (query.x[0], query.y[0]) == pytest.approx((1.5, -0.4), abs=0.03)
    training = user.player.moment.state.fitted.training
    peer = KNeighborsClassifier(7).fit(training.examples.X, training.examples.y)
    share = peer.predict_proba(training.preparation.apply(np.column_stack([query.x, query.y])))[0, 0]
    assert str(user.cards["votes"].content.caption).startswith(f"{round(7 * share)} for “lower”")
