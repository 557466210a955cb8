from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_score

import workbench
from workbench.data import generators

LINKAGES = ["single", "complete", "average", "centroid", "ward"]


def points(rows, columns, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("x")


def run(table, **settings):
    return workbench.run("hierarchical", table, **{"scaling": "none"} | settings)


def assert_merges(result, expected):
    merges = result.tables["merges"]
    pairs = merges[["first", "second"]].to_numpy()
    np.testing.assert_array_equal(np.sort(np.where(pairs < 0, -1 - pairs, pairs + len(merges))), expected[:, :2])
    np.testing.assert_allclose(merges[["height", "size"]], expected[:, 2:], rtol=1e-9)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (90, 1), (700, 3), (150, 45)])
def test_every_merge_is_scipys(linkage, shape):
    table = points(*shape)
    assert_merges(run(table, linkage=linkage), hierarchy.linkage(table.to_numpy(), linkage))


@pytest.mark.parametrize("linkage", LINKAGES[:3])
@pytest.mark.parametrize(("metric", "theirs"), [("manhattan", "cityblock"), ("cosine", "cosine"), ("euclidean",) * 2])
@pytest.mark.parametrize("width", [5, 50])
def test_other_distances(linkage, metric, theirs, width):
    result = run(table := points(80, width), linkage=linkage, metric=metric, n_clusters=4)
    assert_merges(result, hierarchy.linkage(pdist(table, theirs), linkage))
    labels = result.tables["assignments"]["cluster"]
    assert result.values["silhouette"] == pytest.approx(silhouette_score(table, labels, metric=theirs))
    assert result.predict(table)["prediction"].tolist() == labels.tolist()


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("seed", range(4))
def test_among_ties_each_merge_joins_a_closest_pair(linkage, seed):
    X = np.random.default_rng(seed).integers(0, 4, (18, 2)).astype(float)

    def apart(a, b):
        pairs, centroids = cdist(X[a], X[b]), np.linalg.norm(X[a].mean(axis=0) - X[b].mean(axis=0))
        ward = centroids * np.sqrt(2 * pairs.size / sum(pairs.shape))
        return [pairs.min(), pairs.max(), pairs.mean(), centroids, ward][LINKAGES.index(linkage)]

    clusters = {-1 - row: [row] for row in range(len(X))}
    for merge in run(pd.DataFrame(X), linkage=linkage).tables["merges"].itertuples():
        closest = min(apart(a, b) for i, a in clusters.items() for j, b in clusters.items() if i < j)
        first, second = clusters.pop(merge.first), clusters.pop(merge.second)
        assert [merge.height, apart(first, second)] == pytest.approx([closest, closest], abs=1e-7)
        clusters[merge.step] = first + second


@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_distance_matrix_is_recognised_whole_or_as_a_triangle(linkage):
    distances = pdist(points(12, 3))
    table = pd.DataFrame(squareform(distances), columns=list("abcdefghijkl"))
    triangle = table.where(np.tri(12, k=-1, dtype=bool)).assign(name=list(table))
    for given in table, triangle:
        result = workbench.run("hierarchical", given, linkage=linkage, n_clusters=3)
        assert result.settings["metric"] == "precomputed"
        assert_merges(result, hierarchy.linkage(distances, linkage))
        assert sorted(", ".join(result.tables["clusters"]["members"]).split(", ")) == list(table)


@pytest.mark.parametrize(("row", "column", "value"), [(0, 1, 9), (1, 1, 2), (0, 1, -1)])
def test_a_faulty_distance_is_named(row, column, value):
    table = pd.DataFrame([[0, 1, 2], [1, 0, 3], [2, 3, 0]], columns=list("abc"))
    table.iloc[row, column] = value
    with pytest.raises(workbench.InputError, match=f"from “{'abc'[row]}” to “{'abc'[column]}”"):
        run(table, metric="precomputed")


def test_cuts_are_scipys_and_one_more_cluster_renumbers_nothing_else():
    tree, before = hierarchy.linkage(table := points(60, 2), "ward"), np.ones(60)
    for k in range(2, 8):
        labels = run(table, n_clusters=k).tables["assignments"]["cluster"]
        assert adjusted_rand_score(labels, hierarchy.fcluster(tree, k, "maxclust")) == 1
        assert ((labels == before) | (labels == k)).all()
        before = labels
    labels = run(table, distance_threshold=2.5).tables["assignments"]["cluster"]
    assert adjusted_rand_score(labels, hierarchy.fcluster(tree, 2.5, "distance")) == 1
    assert run(generators.blobs()).values["n_clusters"] == 4


def test_what_would_not_fit_is_refused_with_the_offer_of_a_sample(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1e9))
    with pytest.raises(workbench.InputError, match=r"about 3\.6 GB") as refusal:
        run(generators.blobs(30_000), linkage="average")
    assert refusal.value.offer.settings["sample_size"] == 10_000
    with pytest.raises(workbench.InputError, match="limit is 100,000 rows"):
        run(generators.blobs(100_004))


def test_rows_outside_a_sample_join_their_nearest_sampled_row():
    blobs = generators.blobs(3000).iloc[::2]
    result = run(blobs, sample_size=200, n_clusters=4)
    labels, leaves = result.tables["assignments"]["cluster"], result.tables["merges"][["first", "second"]].to_numpy()
    sampled, X = -1 - leaves[leaves < 0], blobs[["x", "y"]].to_numpy()
    assert len(sampled) == 200 and labels.index.equals(blobs.index)
    assert labels.tolist() == labels.iloc[sampled[cdist(X, X[sampled]).argmin(axis=1)]].tolist()
    np.testing.assert_allclose(result.tables["clusters"][["x", "y"]], blobs.groupby(labels)[["x", "y"]].mean())
