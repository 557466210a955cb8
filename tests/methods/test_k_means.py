import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

import workbench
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
