import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

import workbench
from workbench.algorithms import kmeans
from workbench.data import generators


def test_it_matches_scikit_learn():
    blobs = generators.blobs()
    result = workbench.run("k-means", blobs, n_clusters=4, scaling="none", elbow=True)
    peer = KMeans(4, n_init=10, random_state=0).fit(X := blobs[["x", "y"]])
    assert result.values["inertia"] == pytest.approx(peer.inertia_)
    assert result.values["silhouette"] == pytest.approx(silhouette_score(X, peer.labels_))
    assert result.tables["elbow"].set_index("n_clusters")["silhouette"].idxmax() == 4


def test_clicked_starts_lead_to_the_same_local_optimum_as_scikit_learns():
    blobs, starts = generators.blobs(), [[-3, 2], [-3, 3], [-3.5, 2.5], [2, 0]]
    result = workbench.run("k-means", blobs, n_clusters=4, scaling="none", init="clicked", starts=starts, tol=0)
    peer = KMeans(4, init=np.array(starts), tol=0).fit(blobs[["x", "y"]].to_numpy())
    np.testing.assert_allclose(result.tables["clusters"][["x", "y"]], peer.cluster_centers_)
    assert (result.predict(blobs)["prediction"] == peer.labels_ + 1).all()


def test_labels_land_on_the_original_rows_and_centres_are_in_the_datas_units():
    blobs = generators.blobs().iloc[::3]
    blobs.loc[3, "x"] = np.nan
    result = workbench.run("k-means", blobs, missing="drop", tol=0)
    labelled = blobs.join(result.tables["assignments"])
    assert np.isnan(labelled.loc[3, "cluster"])
    np.testing.assert_allclose(result.tables["clusters"][["x", "y"]], labelled.groupby("cluster")[["x", "y"]].mean())


def test_a_large_silhouette_is_sampled_and_says_so():
    result = workbench.run("k-means", generators.blobs(20_000), n_clusters=4, n_init=1)
    assert "The silhouette is from a sample of 2,000 rows." in result.notes


@pytest.mark.parametrize(("columns", "offset"), [(2, 0), (30, 0), (3, 1e9)])
def test_skipping_rows_changes_no_step(columns, offset):
    X = np.random.default_rng(columns).normal(size=(1500, columns))
    X[0] += offset  # a wild row must not blur the others
    for step in kmeans.lloyd_steps(X, X[:7], 40, 0):
        if step.assigned_to is not None:
            labels = cdist(X, step.assigned_to).argmin(axis=1)
            assert step.inertia == pytest.approx(np.square(X - step.centres[labels]).sum())


@pytest.mark.parametrize("method", ["k-means", "hierarchical", "gaussian-mixture", "pca", "svd"])
def test_years_and_row_numbers_are_features_only_on_request(method):
    table = generators.blobs()[["x", "y"]].assign(year=[2007, 2008] * 200)
    result = workbench.run(method, table)
    assert result.settings["features"] == ["x", "y"] and "year (dates)" in result.notes[0]
    assert workbench.run(method, table, features=["x", "year"]).settings["features"] == ["x", "year"]
    with pytest.raises(workbench.InputError, match="identifies rows"):
        workbench.run(method, table.assign(id=range(400), colour=["red", "green"] * 200)[["id", "colour"]])
