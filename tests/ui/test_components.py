import numpy as np
import pytest
from PIL import Image

from tests.ui.test_explaining import click, marks
from workbench.data import generators
from workbench.workspace.edits.rows import Filter


def test_the_rank_changes_the_picture_without_a_new_fit(user):
    pixels = np.random.default_rng(0).integers(256, size=(20, 50, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(path := user.folder / "a.png")
    user.controller.open_file(str(path))
    user.idle()
    user.fit("svd")
    for panel in "original", "approximation":
        assert np.array_equal(marks(user, panel)["picture"].pixels[:, :, 2::-1], pixels)
    box = user.cards["original"].body.box
    left, right, bottom, top = box.extent
    assert (right - left) / box.width() == pytest.approx((top - bottom) / box.height())

    job = user.controller.finished
    user.open_tab("values")
    click(user, "errors", 4, 20)
    user.open_tab("live")
    assert user.controller.finished.timeline.at(1).state.found is job.timeline.at(1).state.found
    u, values, v = np.linalg.svd(pixels.reshape(20, -1), full_matrices=False)
    expected = (u[:, :4] * values[:4] @ v[:4]).reshape(pixels.shape).clip(0, 255)
    np.testing.assert_allclose(marks(user, "approximation")["picture"].pixels[:, :, 2::-1], expected, atol=0.51)


def test_scores_of_filtered_rows_are_added_to_those_rows(user, table):
    user.open(table := table.assign(a=table.a.mask(table.index % 7 == 0)))
    user.window.changes.apply(Filter(column="b", keep="range", low="-1"))
    user.fit("pca", missing="drop", n_components=2)
    expected = user.result.predict(table)
    user.results.summary.buttons.add.click()
    user.idle()
    scores = user.controller.session.table.frame[["PC1", "PC2"]].dropna()
    assert 60 < len(scores) < len(table)
    np.testing.assert_allclose(scores, expected.loc[scores.index, ["PC1", "PC2"]])


def test_a_click_on_a_node_lights_its_links(user):
    user.open(links := generators.links())
    user.fit("pagerank")
    names = marks(user, "graph")["names"]
    click(user, "graph", names.x[0], names.y[0])
    drawn = marks(user, "graph")
    for key, own, other in ("links 1", "to", "from"), ("links 2", "from", "to"):
        assert len(drawn[key].ends) == links.loc[links[own] == names.texts[0], other].nunique() > 0
