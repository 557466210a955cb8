import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from workbench.algorithms import blockwise, kmeans
from workbench.algorithms.kernels import Kernel
from workbench.algorithms.parallel import each
from workbench.algorithms.raster import rasterise
from workbench.algorithms.warm_up import warm_up


def test_warming_up_compiles_every_kernel_and_no_run_needs_another_signature(table):
    warm_up()
    assert [kernel.name for kernel in Kernel.every if not kernel.compiled.signatures] == []
    before = [len(kernel.compiled.signatures) for kernel in Kernel.every]  # other tests unpickle read-only models
    workbench.run("hierarchical", table, sample_size=50).predict(table)
    for method in "decision-tree", "svm", "random-forest", "gradient-boosting":
        for settings in (
            {"target": "amount"},
            {"target": "kind", "balance": "smote"},
            {"target": "label", "features": ["a"]},
        ):
            workbench.run(method, table, scaling="none", **settings).predict(table.iloc[:1])
    assert [len(kernel.compiled.signatures) for kernel in Kernel.every] == before


def test_each_keeps_order_nests_and_passes_errors_on():
    assert each(lambda row: each(lambda column: row * column, range(3)), range(40)) == [
        [0, row, 2 * row] for row in range(40)
    ]
    with pytest.raises(ZeroDivisionError):
        each(lambda item: 1 / (item - 30), range(50))


def test_moments_keep_their_digits_far_from_zero():
    X = np.random.default_rng(0).normal(size=(100_000, 5)) + 1e9
    np.testing.assert_allclose(blockwise.moments(X)[1], (X - 1e9).var(axis=0), rtol=1e-9)


@given(st.integers(5, 400), st.integers(1, 5), st.integers(1, 5))
def test_lloyds_inertia_never_rises_and_ends_on_the_nearest_centres(rows, columns, k):
    X = (random := np.random.default_rng(rows)).normal(size=(rows, columns)).round(1)
    steps = list(kmeans.lloyd_steps(X, kmeans.spread_starts(X, k, random), 100, 0))
    assert (np.diff([step.inertia for step in steps]) <= 1e-9).all()
    assert steps[-1].inertia == pytest.approx(np.square(X[:, None] - steps[-1].centres).sum(axis=2).min(axis=1).sum())


def test_the_raster_puts_every_point_in_its_pixel():
    x, y = np.random.default_rng(0).normal(size=(2, 20_000))
    image = rasterise(
        np.append(x, np.nan),
        np.append(y, 0),
        np.append(x > 0, 0),
        np.array([[255, 0, 0], [0, 0, 255]]),
        (-3, 3, -2, 4),
        60,
        40,
    )
    counts = np.histogram2d(y, x, (40, 60), [(-2, 4), (-3, 3)])[0][::-1]
    np.testing.assert_array_equal(image[..., 3] > 0, counts > 0)
    assert not image[:, :30, 2].any() and not image[:, 30:, 0].any()
