from types import SimpleNamespace

import psutil
import pytest

from tests.ui.test_explaining import click, drag, marks
from workbench.data import generators
from workbench.workspace.edits.rows import Filter, Sort


def test_dragging_the_cut_keeps_the_tree(user):
    user.open(generators.blobs(3000))
    user.fit("hierarchical")
    job, heights = user.controller.finished, user.result.tables["merges"]["height"].to_numpy()
    job.seconds = 60  # a slow fit need not be repeated for this
    drag(user, "dendrogram", (marks(user, "dendrogram")["cut"].at, 5), (heights[-2:].mean(), 5))
    assert user.result.values["n_clusters"] == 2 and not user.controller.is_stale
    assert user.controller.finished.timeline.at(1).state.tree is job.timeline.at(1).state.tree


def test_a_click_opens_a_folded_branch_down_to_its_rows(user):
    user.open(generators.blobs(3000))
    user.fit("hierarchical")
    tips = user.cards["dendrogram"].content.y.ticks
    assert len(tips) == 40
    click(user, "dendrogram", marks(user, "dendrogram")["tips"].extents[7, 0] / 2, 7)
    assert str(tips[7]) == f"{len(user.cards['dendrogram'].content.y.ticks)} rows"


def test_one_click_takes_the_offer_of_a_sample(user, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=5e7))
    user.open(generators.blobs(5200))
    user.controller.choose("hierarchical", {"linkage": "average"})
    user.wait(user.window.banner.offer.isVisible)
    user.window.banner.offer.click()
    user.settle()
    assert (len(user.result.tables["merges"]), len(user.result.tables["assignments"])) == (2599, 5200)


@pytest.mark.parametrize(
    ("method", "settings"),
    [("hierarchical", {"missing": "drop"}), ("gaussian-mixture", {}), ("bernoulli-mixture", {"binarize": 0.5})],
)
def test_labels_of_filtered_rows_are_added_to_those_rows(user, table, method, settings):
    user.open(table := table.assign(a=(table.a - 50).mask(table.index % 7 == 0)))
    for edit in Filter(column="b", keep="range", low="-1"), Sort(column="c"):
        user.window.changes.apply(edit)
    user.fit(method, features=["a", "b"], **settings)
    expected = user.result.predict(table).prediction
    user.results.summary.buttons.add.click()
    user.idle()
    labels = user.controller.session.table.frame["cluster"].dropna()
    assert 60 < len(labels) < len(table) and labels.tolist() == expected[labels.index].tolist()
