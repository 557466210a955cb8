"""Clustering through `workbench.run`, tables included, against the bare fits of SciPy and scikit-learn."""

import warnings

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.mixture import GaussianMixture

import workbench
from benchmarks.fits import ratio
from benchmarks.tables import timed
from workbench.core.result import Result

BUDGET = 0.7


def groups(rows: int, columns: int) -> pd.DataFrame:
    return pd.DataFrame(make_blobs(rows, columns, centers=8, cluster_std=2 * columns**0.5, random_state=1)[0])


def run(method: str, table: pd.DataFrame, **settings: object) -> tuple[float, Result]:
    def work() -> Result:
        result = workbench.run(method, table, scaling="none", **settings)
        return result.tables and result

    workbench.run(method, table.iloc[:50], **settings)  # loads the kernels
    return timed(work, BUDGET)


def k_means(rows: int, columns: int) -> None:
    ours, result = run("k-means", table := groups(rows, columns), n_clusters=8)
    theirs, peer = timed(lambda: KMeans(8, n_init=10, random_state=0).fit(table.to_numpy()), BUDGET)
    detail = f"; inertia {result.values['inertia'] / peer.inertia_:.4f} of theirs"
    ratio(f"k-means, 10 starts, {rows:,} × {columns}", ours, theirs, 2, detail)


def hierarchical(rows: int, columns: int, kind: str) -> None:
    ours, result = run("hierarchical", table := groups(rows, columns), linkage=kind)
    theirs, tree = timed(lambda: linkage(table.to_numpy(), kind), BUDGET)
    np.testing.assert_allclose(result.tables["merges"]["height"], tree[:, 2])
    ratio(f"Hierarchical, {kind}, {rows:,} × {columns}", ours, theirs, 2)


def mixture(rows: int, columns: int, kind: str) -> None:
    same = {"n_components": 5, "n_init": 1, "max_iter": 20, "tol": 0}
    ours, result = run("gaussian-mixture", table := groups(rows, columns), covariance=kind, **same)
    with warnings.catch_warnings(action="ignore"):
        theirs, peer = timed(lambda: GaussianMixture(covariance_type=kind, random_state=0, **same).fit(table), BUDGET)
    detail = f"; {result.values['iterations']} rounds, per row {result.values['log_likelihood'] / rows:.3f}"
    ratio(f"Gaussian mixture, {kind}, {rows:,} × {columns}", ours, theirs, 2, f"{detail}, {peer.score(table):.3f}")


def main() -> None:
    for shape in (300, 4), (5000, 10), (62_500, 20), (500_000, 5), (5000, 300):
        k_means(*shape)
    for shape in (300, 4), (3000, 10), (12_000, 10), (3000, 200):
        for kind in "single", "complete", "average", "centroid", "ward":
            hierarchical(*shape, kind)
    for shape in (300, 4), (10_000, 10), (200_000, 10), (5000, 100):
        for kind in "full", "diag":
            mixture(*shape, kind)
