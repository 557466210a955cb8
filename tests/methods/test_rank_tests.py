from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

import workbench
from tests.methods.test_anova import FIRST, SECOND, values
from workbench.data import studies
from workbench.methods.hypothesis import rank_intervals

SIDES = ["two-sided", "less", "greater"]


def stacked(*samples):
    return pd.DataFrame(
        {"y": np.concatenate(samples), "g": np.repeat(list("abc")[: len(samples)], list(map(len, samples)))}
    )


def run(method, *samples, **settings):
    return workbench.run(method, stacked(*samples), value="y", group="g", **settings)


@pytest.mark.parametrize(
    ("method", "data", "settings", "expected"),
    [  # wilcox.test(conf.int=TRUE): exact, and then with ties and a zero
        ("mann-whitney", stacked(FIRST, SECOND), {}, [35, 0.254412254, -0.15, 0.76]),
        ("mann-whitney", stacked(FIRST, SECOND), {"alternative": "greater"}, [35, 0.127206127, -0.08, np.inf]),
        ("wilcoxon", stacked(FIRST), {"mu": 1}, [46, 0.064453125, 0.935, 1.67]),
        ("wilcoxon", stacked(FIRST), {"mu": 1, "alternative": "greater"}, [46, 0.0322265625, 1.055, np.inf]),
        ("mann-whitney", studies.tooth_growth(), {}, [900 - 575.5, 0.0644906721, -8.5, 0.1]),
        ("wilcoxon", studies.sleep(), {}, [0, 0.00909069802, -2.95, -1.05]),
    ],
)
def test_rank_sums_match_r(method, data, settings, expected):
    assert values(workbench.run(method, data, **settings), "statistic p ci_low ci_high") == approx(expected)


@pytest.mark.parametrize("alternative", SIDES)
@pytest.mark.parametrize(("n", "decimals"), [(3, 9), (49, 9), (50, 9), (20, 0), (700, 1)])
def test_rank_sums_match_scipy_and_every_pair(n, decimals, alternative):
    x, y = np.random.default_rng(n).normal([[0.3], [0]], 2, (2, n)).round(decimals)
    is_exact, d = n < 50 and decimals, (x - y).round(decimals)
    peer = stats.mannwhitneyu(x, y[1:], alternative=alternative, method="exact" if is_exact else "asymptotic")
    ours = run("mann-whitney", x, y[1:], alternative=alternative)
    assert values(ours, "statistic p estimate") == approx([*peer, np.median(np.subtract.outer(x, y[1:]))])
    peer = stats.wilcoxon(d, alternative=alternative, correction=True, method="exact" if is_exact else "approx")
    ours = workbench.run("wilcoxon", pd.DataFrame({"x": x, "y": y}), first="x", second="y", alternative=alternative)
    walsh = np.add.outer(d[d != 0], d[d != 0])[np.triu_indices(np.count_nonzero(d))] / 2
    assert values(ours, "p estimate") == approx([peer.pvalue, np.median(walsh)])


@pytest.mark.parametrize("unit", [0.1, 1 / 3])
def test_differences_that_are_equal_on_paper_are_ties(unit):
    counts = np.random.default_rng(0).integers(0, 900, 30)
    whole = pd.DataFrame({"x": counts, "y": counts + np.arange(30) % 7 - 2})
    exact, decimal = (workbench.run("wilcoxon", data, first="x", second="y") for data in (whole, whole * unit))
    assert values(decimal, "statistic p n_zeros") == values(exact, "statistic p n_zeros")


def test_swapping_changes_every_sign():
    one, other = (run("mann-whitney", FIRST, SECOND, groups=list(order)) for order in ("ab", "ba"))
    assert values(one, "z estimate rank_biserial ci_low") == approx(
        -np.array(values(other, "z estimate rank_biserial ci_high"))
    )


def test_too_few_rows_for_the_confidence_are_noted():
    result = run("mann-whitney", [1, 2.5], [3, 4, 6])
    assert values(result, "ci_low ci_high") == [-5, -0.5] and "only 80% confidence" in result.notes[0]


@pytest.mark.parametrize("alternative", SIDES)
def test_the_sign_test_matches_scipy(table, alternative):
    result = workbench.run("wilcoxon", table, first="c", mu=5, signs_only=True, alternative=alternative)
    peer = stats.quantile_test(table.c, q=5, alternative=alternative)
    assert values(result, "p ci_low ci_high") == approx(
        [peer.pvalue, *np.nan_to_num(peer.confidence_interval(), neginf=-np.inf, posinf=np.inf)]
    )


def test_kruskal_wallis_and_dunn():
    samples = np.round(FIRST, 1), np.round(SECOND, 1), [2, 1.9, 2.2, 1.5]
    result = run("kruskal-wallis", *samples)
    assert values(result, "statistic p") == approx(stats.kruskal(*samples))
    pairs = result.tables["post_hoc"]
    assert list(pairs["p"]) == approx(multipletests(pairs["unadjusted_p"], method="holm")[1])
    # H is the weighted mean of Dunn's squared z values.
    assert pairs["z"] ** 2 @ [10 + 5, 10 + 4, 5 + 4] / 19 == approx(result.values["statistic"])


@pytest.mark.parametrize("k", [3, 60])
def test_friedman_matches_scipy_even_with_more_columns_than_rows(k):
    data = pd.DataFrame(np.random.default_rng(k).integers(0, 5, (12, k)))
    result = workbench.run("friedman", data, columns=data.columns)
    assert values(result, "statistic p") == approx(stats.friedmanchisquare(*data.to_numpy().T))
    assert 2 / k * (result.tables["post_hoc"]["z"] ** 2).sum() == approx(result.values["statistic"])


def explained(data, axis):
    """The share of the ranks' variance that lies between the first axis's entries."""
    ranks = stats.rankdata(data, axis=axis).reshape(data.shape)
    return ranks.mean(axis=1).var() / ranks.var()


def ratings(random, n, shift):
    return np.round(random.exponential(size=(3, n)) + shift * np.arange(3)[:, None])


@pytest.mark.parametrize("shift", [0.1, 1.5])
@pytest.mark.parametrize(("interval", "axis"), [(rank_intervals.of_groups, None), (rank_intervals.of_columns, 0)])
def test_the_effect_s_interval_covers_as_often_as_it_says(interval, axis, shift):
    random, covered = np.random.default_rng(0), []
    truth = explained(ratings(random, 100_000, shift), axis)
    for _ in range(200):
        data = ratings(random, 100, shift)
        low, high = interval(explained(data, axis), np.sort(data) if axis is None else data, 0.9).values()
        covered.append(low <= truth <= high)
    assert 0.85 <= np.mean(covered) <= (0.99 if truth < 0.05 else 0.95)  # it is cautious near 0


@pytest.mark.parametrize(("interval", "axis"), [(rank_intervals.of_groups, None), (rank_intervals.of_columns, 0)])
def test_so_does_that_of_an_effect_near_1_in_ten_rows(interval, axis):
    def answers(n):
        return 1.0 * (random.random((2, n)) < [[0.005], [0.995]])

    random = np.random.default_rng(0)
    truth, samples = explained(answers(100_000), axis), [answers(10) for _ in range(400)]
    found = [interval(explained(data, axis), np.sort(data) if axis is None else data, 0.95) for data in samples]
    covered = [one["ci_low"] <= truth <= one["ci_high"] for one in found if not np.isnan(one["ci_low"])]
    assert len(covered) > 20 and np.mean(covered) >= 0.9


def test_so_does_that_of_skewed_groups_that_often_fail_to_overlap():
    def groups(n):
        return np.sort(random.lognormal(size=(2, n)) + np.array([[0], [3.6]]))

    random = np.random.default_rng(0)
    truth = explained(groups(100_000), None)
    found = [rank_intervals.of_groups(explained(data, None), data, 0.95) for data in map(groups, [20] * 200)]
    assert np.mean([one["ci_low"] <= truth <= one["ci_high"] for one in found]) >= 0.9


@pytest.mark.parametrize("sampled", [3000, 1500])
def test_a_large_effect_s_interval_is_scipy_s_bootstrap(sampled, monkeypatch):
    monkeypatch.setattr(rank_intervals, "VALUES_SAMPLED", sampled)
    data = ratings(np.random.default_rng(0), 1000, 1.5)
    groups, columns = run("kruskal-wallis", *data), workbench.run("friedman", pd.DataFrame(data.T), columns=[0, 1, 2])
    for result, axis in (groups, None), (columns, 0):
        options = {"paired": axis == 0, "method": "percentile", "n_resamples": 500, "rng": 0}
        found = stats.bootstrap(data, lambda *drawn, by=axis: explained(np.array(drawn), by), **options)
        low, high = found.confidence_interval
        assert values(result, "ci_low ci_high") == approx([low, high], abs=0.12 * (high - low))


def test_rows_that_all_agree_leave_the_interval_out():
    result = workbench.run("friedman", pd.DataFrame(np.arange(30).reshape(10, 3)), columns=[0, 1, 2])
    assert result.values["kendalls_w"] == approx(1) and "ci_low" not in result.values


def test_ks_matches_r():
    assert values(run("ks-two-sample", FIRST, SECOND), "statistic p") == approx([0.6, 0.165834166])  # ks.test
    assert workbench.run("ks-two-sample", studies.tooth_growth()).values["p"] == approx(0.061707707)  # with ties


@pytest.mark.parametrize("alternative", SIDES)
@pytest.mark.parametrize("n", [3, 6])
def test_ks_with_ties_matches_counting_every_deal(alternative, n):
    pooled = np.array([1, 2, 2, 5, 1, 1, 3, 5, 5, 5.0])

    def d(chosen):
        is_first = np.isin(np.arange(10), chosen)
        gaps = (pooled[is_first, None] <= pooled).mean(axis=0) - (pooled[~is_first, None] <= pooled).mean(axis=0)
        return {"two-sided": abs(gaps), "less": -gaps, "greater": gaps}[alternative].max()

    every = np.array([d(chosen) for chosen in combinations(range(10), n)])
    result = run("ks-two-sample", pooled[:n], pooled[n:], alternative=alternative)
    assert values(result, "statistic p") == approx([every[0], np.mean(every >= every[0] - 1e-9)])


def test_ks_on_large_samples_uses_the_limit():
    x, y = np.random.default_rng(0).normal(size=(2, 200))
    for alternative, tail in (
        ("two-sided", lambda d: stats.kstwobign.sf(10 * d)),
        ("less", lambda d: np.exp(-200 * d * d)),
    ):
        d = stats.ks_2samp(x, y, alternative).statistic
        assert values(run("ks-two-sample", x, y, alternative=alternative), "statistic p") == approx([d, tail(d)])


@pytest.mark.parametrize("method", ["mann-whitney", "kruskal-wallis", "wilcoxon", "friedman"])
def test_nothing_to_rank_is_explained(method):
    data = pd.DataFrame({"x": 0.1, "y": 0.1, "g": list("aabb")})
    columns = {"wilcoxon": {"first": "x", "second": "y"}, "friedman": {"columns": ["x", "y"]}}
    result = workbench.run(method, data, **columns.get(method, {"value": "x", "group": "g"}))
    assert "p" not in result.values and result.values["n"] == 4 and "nothing to rank" in result.notes[0]
