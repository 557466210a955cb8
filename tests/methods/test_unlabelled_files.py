"""The methods with no target, on folders of pictures and sounds."""

import numpy as np
import pytest
from PIL import Image
from scipy.cluster.hierarchy import linkage
from scipy.io import wavfile
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

import workbench
from workbench.core.request import Request
from workbench.data.table import Table
from workbench.figures.marks import Image as Tile

CLUSTERINGS = {
    "k-means": {"n_clusters": 3},
    "hierarchical": {"n_clusters": 3},
    "gaussian-mixture": {"n_components": 3},
    "bernoulli-mixture": {"n_components": 3},
}
EVERY = CLUSTERINGS | {"pca": {"n_components": 3}, "svd": {"n_components": 3}}


@pytest.fixture(scope="module")
def stripes(tmp_path_factory):
    """Three folders of noisy pictures with a stripe in different places. One corner is always black."""
    folder, random = tmp_path_factory.mktemp("stripes"), np.random.default_rng(0)
    for number in range(36):
        pixels = random.integers(0, 140, (4, 6), np.uint8)
        pixels[:, 2 * (number % 3) :][:, :2] += 115
        pixels[0, 0] = 0
        (folder / "abc"[number % 3]).mkdir(exist_ok=True)
        Image.fromarray(pixels).save(folder / "abc"[number % 3] / f"{number}.png")
    return workbench.load(folder)


def pixels_of(table):
    return np.array([np.ravel(Image.open(path)) for path in table["image"]]) / 255


@pytest.mark.parametrize("method", CLUSTERINGS)
def test_clusters_are_the_folders(method, stripes):
    result = workbench.run(method, stripes, **CLUSTERINGS[method])
    clusters = result.tables["assignments"]["cluster"]
    assert adjusted_rand_score(stripes["class"], clusters) == 1
    assert result.settings["features"] == [] and result.settings["media"] == ["image"]
    assert not any("collapsed" in note for note in result.notes)
    assert result.predict(stripes[::-1])["prediction"].tolist() == clusters[::-1].tolist()


def test_pixels_are_not_standardised(stripes):
    X, peer = pixels_of(stripes), PCA(3)
    scores = workbench.run("pca", stripes, n_components=3).tables["scores"]
    np.testing.assert_allclose(scores[["PC1", "PC2", "PC3"]], peer.fit_transform(X), atol=1e-5)
    heights = workbench.run("hierarchical", stripes).tables["merges"]["height"]
    np.testing.assert_allclose(heights, linkage(X, "ward")[:, 2], rtol=1e-5)


@pytest.fixture(scope="module")
def tones(tmp_path_factory):
    """A folder for each of three pitches, in noise."""
    folder, random, time = tmp_path_factory.mktemp("tones"), np.random.default_rng(0), np.arange(4000) / 16_000
    for number, pitch in enumerate([300, 1000, 3000] * 6):
        samples = np.sin(2 * np.pi * pitch * time) + random.normal(0, pitch / 10_000, len(time))
        (folder / f"{pitch} Hz").mkdir(exist_ok=True)
        wavfile.write(folder / f"{pitch} Hz" / f"{number}.wav", 16_000, (8000 * samples).astype(np.int16))
    return workbench.load(folder)


@pytest.mark.parametrize("method", ["k-means", "hierarchical", "gaussian-mixture"])
def test_sounds_cluster_by_pitch(method, tones):
    result = workbench.run(method, tones, **CLUSTERINGS[method])
    assert adjusted_rand_score(tones["class"], result.tables["assignments"]["cluster"]) == 1


def test_sounds_are_not_coins(tones):
    with pytest.raises(workbench.InputError, match="Gaussian mixture"):
        workbench.run("bernoulli-mixture", tones)


@pytest.mark.parametrize("method", EVERY)
def test_a_lost_file_is_left_out_and_gets_no_prediction(method, stripes):
    table = stripes.copy()
    table.loc[2, "image"] += ".gone.png"
    result = workbench.run(method, table, **EVERY[method])
    rows = result.tables["assignments" if method in CLUSTERINGS else "scores"]
    assert 2 not in rows.index and len(rows) == 35 and any("gone.png" in note for note in result.notes)
    predicted = result.predict(table)
    assert predicted["prediction"].isna().tolist() == (table.index == 2).tolist()
    assert "gone.png" in predicted.attrs["notes"][0]


def test_columns_join_the_pixels_or_replace_them(stripes):
    table = stripes.assign(a=np.arange(36.0) ** 2, b=np.sin(np.arange(36)))
    assert len(workbench.run("pca", table).tables["loadings"]) == 2 + 24
    assert workbench.run("pca", table, media=[]).tables["loadings"]["feature"].tolist() == ["a", "b"]


def tiles(user, key):
    return {mark.key: mark.pixels[:, :, 0] for mark in user.cards[key].content.marks if isinstance(mark, Tile)}


def test_the_window_shows_each_clusters_mean_and_members(user, stripes):
    user.controller.open(Table(stripes), Request("k-means", {"n_clusters": 3}))
    user.settle()
    user.open_tab("portraits")
    first = pixels_of(stripes[workbench.run("k-means", stripes).tables["assignments"]["cluster"] == 1]) * 255
    nearest = first[np.square(first - first.mean(axis=0)).sum(axis=1).argmin()]
    np.testing.assert_allclose(tiles(user, "portraits")["tile 0 0"].ravel(), first.mean(axis=0), atol=0.51)
    np.testing.assert_allclose(tiles(user, "portraits")["tile 0 1"].ravel(), nearest)


def test_every_component_rebuilds_the_pictures(user, stripes):
    user.controller.open(Table(stripes), Request("pca", {"n_components": 23}))
    user.settle()
    user.open_tab("pictures")
    shown = tiles(user, "copies")
    np.testing.assert_allclose([shown["tile 0 0"].ravel(), shown["tile 1 0"].ravel()], pixels_of(stripes)[[0, 0]] * 255)
    assert len(tiles(user, "patterns")) == 10


def test_the_sequence_numbers_of_a_conll_file_are_no_feature(tmp_path):
    (path := tmp_path / "tagged.conll").write_text("the\tDET\ncat\tNOUN\n\n" * 30)
    with pytest.raises(workbench.InputError, match=r"sequence \(identifies rows\)"):
        workbench.run("k-means", workbench.load(path))
    assert workbench.run("crf", workbench.load(path)).values["n_sequences"] == 30
