import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn.mixture import GaussianMixture

import workbench
from workbench.core.request import Request
from workbench.data import generators, real, textbook
from workbench.data.table import Table
from workbench.methods.analysis import start

KINDS = {"full": "full", "shared": "tied", "diagonal": "diag", "spherical": "spherical"}


def rounds(method, table, **settings):
    analysis = start(Request(method, settings | {"n_init": 1}), Table.of(table))
    return analysis, [step.state.now for step in analysis.steps()][:-1]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_rounds_from_the_same_start_match_scikit_learn(kind):
    table = real.iris().iloc[:, :4]
    means, weights = (X := table.to_numpy())[[0, 60, 120]], [0.2, 0.3, 0.5]
    precisions = {"full": [np.eye(4)] * 3, "shared": np.eye(4), "diagonal": np.ones((3, 4)), "spherical": np.ones(3)}
    peer = GaussianMixture(3, covariance_type=KINDS[kind], tol=0, reg_covar=0, max_iter=8)
    peer.set_params(weights_init=weights, means_init=means, precisions_init=np.array(precisions[kind])).fit(X)
    starts = {"initial_means": means, "initial_weights": weights, "initial_deviations": np.ones((3, 4))}
    result = workbench.run(
        "gaussian-mixture", table, covariance=KINDS[kind], scaling="none", tol=0, max_iter=8, **starts
    )
    scores = [result.values[name] for name in ("log_likelihood", "bic", "aic")]
    assert scores == pytest.approx([150 * peer.score(X), peer.bic(X), peer.aic(X)])
    np.testing.assert_allclose(result.tables["components"][list(table)], peer.means_)
    np.testing.assert_allclose(result.predict(table).iloc[:, 1:], peer.predict_proba(X), atol=1e-9)
    if kind == "full":
        np.testing.assert_allclose(result.tables["covariances"][list(table)], np.vstack(peer.covariances_))
    if kind == "diagonal":
        np.testing.assert_allclose(result.tables["covariances"]["sd"] ** 2, peer.covariances_.ravel())


@pytest.mark.parametrize("kind", [*KINDS, "coins"])
@pytest.mark.parametrize("seed", range(8))
def test_the_likelihood_never_falls_and_f_lies_between(kind, seed):
    random = np.random.default_rng(seed)
    X = random.standard_t(3, (random.integers(8, 120), random.integers(1, 5))).round(seed % 3)  # ties cause collapses
    settings = {"n_components": int(random.integers(1, 6)), "seed": seed, "max_iter": 40}
    if kind == "coins":
        X[random.random(X.shape) < 0.1] = np.nan
        _, steps = rounds("bernoulli-mixture", pd.DataFrame(X), binarize=0, **settings)
    else:
        _, steps = rounds("gaussian-mixture", pd.DataFrame(X), covariance=kind, init="random", **settings)
    assert "".join(step.phase for step in steps[1:]) == "EM" * (len(steps) // 2)
    assert (np.diff([(step.bound, step.log_likelihood) for step in steps[1:]], axis=0) > -1e-6).all()
    assert all(step.bound <= step.log_likelihood + 1e-6 for step in steps[1:])


def test_f_is_the_expected_log_joint_plus_the_entropy():
    table = generators.blobs(60)[["x"]]
    analysis, steps = rounds("gaussian-mixture", table, initial_means=[-1, 0], max_iter=1)
    shares, mixture = analysis.shares(steps[2].assigned_by), steps[2].mixture
    densities = stats.norm.logpdf(table["x"], analysis.centres(mixture), analysis.components.deviations(mixture))
    expected = (shares * (np.log(mixture.weights)[:, None] + densities) + special.entr(shares)).sum()
    assert steps[2].bound == pytest.approx(expected)


def test_bic_finds_the_planted_components():
    result = workbench.run("gaussian-mixture", generators.blobs(), bic=True, n_init=1, tol=1e-3)
    assert result.tables["bic"].set_index("n_components")["bic"].idxmin() == 4


def test_a_collapse_is_finite_and_explained_and_collinearity_is_no_collapse():
    x = np.append(np.random.default_rng(0).normal(size=60), [9.0] * 5)
    result = workbench.run("gaussian-mixture", pd.DataFrame({"x": x}), initial_means=[0, 9])
    assert result.tables["covariances"]["sd"][1] == pytest.approx(x.std() / 1000)
    assert any(note.startswith("Component 2 collapsed") for note in result.notes)
    notes = " ".join(workbench.run("gaussian-mixture", generators.blobs().eval("z = x + y")).notes)
    assert "follow from the others" in notes and "collapsed" not in notes


def test_a_start_that_collapsed_loses_to_a_sound_one():
    table = pd.DataFrame({"x": np.append(np.random.default_rng(0).normal([0, 4], size=(30, 2)), [7.0] * 3)})
    analysis = start(Request("gaussian-mixture", {"n_components": 3, "init": "random", "n_init": 12}), Table.of(table))
    states = [step.state for step in analysis.steps()]
    best = states[-1].best
    assert max(state.now.log_likelihood for state in states) > best.log_likelihood + 5
    assert not len(best.mixture.collapsed)


@pytest.mark.parametrize(
    ("weight", "p", "q", "expected"), [(0.5, 0.5, 0.5, [0.5, 0.6, 0.6]), (0.4, 0.6, 0.7, [0.4064, 0.5368, 0.6432])]
)
def test_the_three_coins(weight, p, q, expected):
    starts = {"initial_weights": [weight, 1 - weight], "initial_probabilities": [p, q]}
    result = workbench.run("bernoulli-mixture", textbook.three_coins(), **starts)
    components = result.tables["components"]
    assert [components["weight"][0], *components["y"]] == pytest.approx(expected, abs=1e-4)
    assert any("too few features" in note for note in result.notes)


def test_planted_coins_are_recovered_through_gaps():
    random = np.random.default_rng(0)
    p, groups = random.choice([0.1, 0.9], (3, 16)), random.integers(3, size=900)
    heads, seen = random.random((900, 16)) < p[groups], random.random((900, 16)) > 0.15
    table = pd.DataFrame(np.where(heads, "yes", "no")).add_prefix("q").where(seen)
    result = workbench.run("bernoulli-mixture", table, n_components=3)
    found = result.tables["components"]
    assert np.abs(found[list(table)].to_numpy()[:, None] - p).max(axis=2).min(axis=0).max() < 0.08
    each = np.where(seen[:, None], stats.bernoulli.pmf(heads[:, None], found[list(table)].to_numpy()), 1).prod(axis=2)
    assert result.values["log_likelihood"] == pytest.approx(np.log(each @ found["weight"].to_numpy()).sum())


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"initial_weights": [1, 1], "n_components": 3}, "2 entries for 3 components"),
        ({"initial_means": [1, 2]}, "needs 2 numbers"),
        ({"initial_deviations": [[1, 0], [1, 1]]}, "must be above 0"),
    ],
)
def test_faulty_starts_are_refused(settings, words):
    with pytest.raises(workbench.InputError, match=words):
        workbench.run("gaussian-mixture", generators.blobs(), **settings)


def test_the_silhouette_of_100_000_rows_is_sampled_and_says_so():
    result = workbench.run("gaussian-mixture", generators.blobs(100_000), n_components=4, n_init=1)
    assert "The silhouette is from a sample of 2,000 rows." in result.notes


def test_a_column_of_a_few_codes_is_left_out_unless_it_is_chosen():
    table = generators.blobs().assign(grade=[1, 2] * 200)
    assert workbench.run("gaussian-mixture", table).settings["features"] == ["x", "y"]
    assert workbench.run("gaussian-mixture", table, features=["x", "grade"]).settings["features"] == ["x", "grade"]
