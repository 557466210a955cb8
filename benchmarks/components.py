"""PCA and the SVD through `workbench.run`, scores included, against the library calls on the same table."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import workbench
from benchmarks.tables import duration, report, timed

BUDGET = 0.8


def factors(rows: int, columns: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    signal = random.normal(size=(rows, 15)) / np.arange(1, 16) @ random.normal(size=(15, columns))
    return pd.DataFrame(signal + random.normal(size=(rows, columns))).add_prefix("x")


def compare(work: str, method: str, table: pd.DataFrame, peer: object, **settings: object) -> None:
    ours, theirs = timed(lambda: workbench.run(method, table, **settings).tables, BUDGET)[0], timed(peer, BUDGET)[0]
    times = f"{duration(ours)} against {duration(theirs)}"
    report(work, f"{theirs / ours:.1f}×", "within 1.15× + 20 ms", ours <= 1.15 * theirs + 0.02, times)


def on_table(rows: int, columns: int) -> None:
    table, size, k = factors(rows, columns), f"{rows:,} × {columns:,}", min(columns - 1, 5)
    scaled = make_pipeline(StandardScaler(), PCA(k))
    compare(f"PCA, correlation, {size}", "pca", table, lambda: scaled.fit_transform(table), n_components=k)
    compare(
        f"PCA, covariance, {size}", "pca", table, lambda: PCA(k).fit_transform(table), n_components=k, scaling="none"
    )
    compare(f"SVD, {size}", "svd", table, lambda: TruncatedSVD(k).fit_transform(table), n_components=k)


def main() -> None:
    for shape in (150, 4), (20_000, 50), (1_000_000, 20), (5000, 1000), (200, 5000):
        on_table(*shape)
    photograph = workbench.sample("photograph")
    pixels = photograph[["red", "green", "blue"]].to_numpy(float).reshape(427, -1)
    compare("SVD, 640 × 427 photograph", "svd", photograph, lambda: np.linalg.svd(pixels, full_matrices=False))
