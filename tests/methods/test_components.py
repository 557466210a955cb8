import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

import workbench
from workbench.algorithms import decomposition


def correlated(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, columns)) @ random.normal(size=(columns, columns)) + random.normal(0, 9, columns)
    return pd.DataFrame(values).add_prefix("x")


def with_values(values, rows, columns):
    random = np.random.default_rng(1)
    left, right = (np.linalg.qr(random.normal(size=(n, len(values))))[0] for n in (rows, columns))
    return left * values @ right.T


@pytest.fixture(params=["all at once", "iterative"])
def solver(request, monkeypatch):
    if request.param == "iterative":
        monkeypatch.setattr(decomposition, "MOST_AT_ONCE", 5)
        monkeypatch.setattr(decomposition, "TILE", 16)


@pytest.mark.parametrize("shape", [(200, 6), (90, 40), (30, 70)])
@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_pca_agrees_with_scikit_learn_signs_included(shape, scaling, solver):
    table, new = correlated(*shape), correlated(5, shape[1], seed=1)
    scale = table.std() if scaling == "standard" else 1
    peer = PCA(4, svd_solver="full").fit(table / scale)
    result = workbench.run("pca", table, n_components=4, scaling=scaling, reconstruction=True)
    tables, scores = result.tables, peer.transform(table / scale)
    assert_allclose(tables["components"]["variance"], peer.explained_variance_)
    assert_allclose(tables["components"]["share"], peer.explained_variance_ratio_)
    assert_allclose(tables["loadings"].iloc[:, 1:].T, peer.components_, atol=1e-8)
    assert_allclose(tables["scores"].iloc[:, 1:], scores, atol=1e-7)
    assert_allclose(tables["reconstruction"] / scale, rebuilt := peer.inverse_transform(scores), atol=1e-7)
    assert result.values["rmse"] == pytest.approx(np.sqrt(np.mean((table / scale - rebuilt) ** 2)))
    assert_allclose(result.predict(new.iloc[:, ::-1]).iloc[:, 1:], peer.transform(new / scale), atol=1e-7)


@pytest.mark.parametrize("share", [0.5, 0.9, 0.99])
def test_a_share_of_variance_chooses_as_scikit_learn_does(share):
    result = workbench.run("pca", table := correlated(100, 12), variance=share, scaling="none")
    assert result.values["n_components"] == PCA(share).fit(table).n_components_


def test_a_large_offset_costs_no_digits():
    table = correlated(50, 3).round()
    near, far = (workbench.run("pca", table + offset).tables["scree"] for offset in (0, 1e14))
    pd.testing.assert_frame_equal(near, far, rtol=1e-12)


def test_gaps_are_filled_with_medians_or_their_rows_dropped():
    table = correlated(40, 3).set_axis(range(100, 140))
    table.loc[[103, 120], "x1"] = np.nan
    result, whole = workbench.run("pca", table), workbench.run("pca", table.fillna(table.median()))
    pd.testing.assert_frame_equal(result.tables["scores"], whole.tables["scores"])
    assert_allclose(result.predict(table)["PC1"], whole.tables["scores"]["PC1"])
    assert workbench.run("pca", table, missing="drop").tables["scores"].index.equals(table.dropna().index)


@pytest.mark.parametrize("shape", [(120, 40), (40, 120)])
@pytest.mark.parametrize("values", [10.0 ** -np.arange(10), [3, 3, 3, 3, 2, 2, 1, 1, 1, 1]], ids=["tiny", "repeated"])
def test_hard_singular_values_and_the_rank_are_found(shape, values, solver):
    found = decomposition.decompose(X := with_values(values, *shape), 12)
    assert_allclose(found.values, values, rtol=1e-6)
    assert found.is_whole
    if len(set(values)) < len(values):
        assert_allclose(X @ found.vectors.T @ found.vectors, X, atol=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_svd_agrees_with_numpy_and_keeps_constant_columns(seed, solver):
    table = correlated(*np.random.default_rng(seed).integers(8, 50, 2), seed).assign(ones=1, zeros=0)
    left, values, right = np.linalg.svd(table, full_matrices=False)
    result = workbench.run("svd", table, n_components=3, reconstruction=True)
    assert_allclose(result.tables["components"]["singular_value"], values[:3])
    assert_allclose(result.tables["reconstruction"], left[:, :3] * values[:3] @ right[:3], atol=1e-7)
    assert result.values["error"] == pytest.approx(np.linalg.norm(values[3:]))
    assert result.values["stored"] == 3 * (sum(table.shape) + 1)


def test_more_components_than_the_data_has_are_cut_back_with_a_note():
    table = correlated(30, 2).eval("both = x0 + x1")
    result = workbench.run("pca", table, n_components=3)
    assert (result.values["n_components"], result.values["explained"]) == (2, 1)
    assert "only 2 components" in result.notes[0]
    with pytest.raises(workbench.InputError, match="nothing to decompose"):
        workbench.run("svd", 0 * table)


def test_a_picture_is_one_matrix_whatever_the_order_of_its_rows_and_can_be_cropped():
    crop = workbench.sample("photograph").query("100 < pixel_row <= 140 and 200 < pixel_column <= 260")
    values = np.linalg.svdvals(crop[["red", "green", "blue"]].to_numpy().reshape(40, 180))
    result = workbench.run("svd", crop.sample(frac=1, random_state=0), n_components=40, reconstruction=True)
    assert_allclose(result.tables["components"]["singular_value"], values)
    assert_allclose(result.tables["reconstruction"].iloc[:, 2:], crop.iloc[:, 2:], atol=1e-6)
    assert "60 × 40 picture" in str(result.sentence)
    green = workbench.run("svd", crop, features="green").tables["scree"]["singular_value"]
    assert_allclose(green, np.linalg.svdvals(crop["green"].to_numpy().reshape(40, 60)))
    for holed in crop.query("red > 90"), crop.iloc[[0, 0, *range(2, len(crop))]]:
        assert "do not fill a rectangle" in workbench.run("svd", holed).notes[0]
