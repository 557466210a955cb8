import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

import workbench
from workbench.core.request import Request
from workbench.core.steps import Moment
from workbench.data import studies
from workbench.data.table import Table
from workbench.methods.analysis import start


def values(result, names):
    return [result.values[name] for name in names.split()]


def test_plant_growth_matches_r():
    result = workbench.run("anova", studies.plant_growth())
    # oneway.test, with and without var.equal; uniroot on pf's ncp; qf
    assert values(result, "statistic p welch_statistic welch_p") == approx(
        [4.84608786, 0.0159099583, 5.18097241, 0.0173928215]
    )
    assert values(result, "ci_low ci_high critical_f") == approx([0.0109923131, 0.490174918, 3.35413083])
    # TukeyHSD, whose differences are second minus first
    tukey = [[0.371, -0.320216051, 0.390871144], [-0.494, -1.18521605, 0.197995991], [-0.865, -1.55621605, 0.012006424]]
    np.testing.assert_allclose(result.tables["post_hoc"][["difference", "ci_low", "p"]], tukey, rtol=1e-6)
    assert str(result.sentence).endswith("Tukey's test finds treatment 2 > treatment 1.")


def test_games_howell_matches_welchs_t_read_against_the_studentized_range(table):
    result = workbench.run("anova", table, value="c", group="kind", equal_variance=False, confidence=0.9)
    assert result.values["p"] == result.values["welch_p"]
    for row in result.tables["post_hoc"].itertuples():
        peer = stats.ttest_ind(table.c[table.kind == row.first], table.c[table.kind == row.second], equal_var=False)
        ranges = stats.studentized_range(3, peer.df)
        assert row.p == approx(ranges.sf(2**0.5 * abs(peer.statistic)))
        assert ranges.cdf(2**0.5 * (row.ci_high / row.difference - 1) * peer.statistic) == approx(0.9)


@pytest.mark.parametrize("leading", ["1", "1000000", "1000000000000"])
@pytest.mark.parametrize("pairs", [10, 1000])
def test_nists_constant_leading_digits_lose_nothing(leading, pairs):
    """SmLs01, 03, 04, 06, 07 and 09 of NIST's Statistical Reference Datasets."""
    rows = [
        (group, float(f"{leading}.{digit}"))
        for group, middle in enumerate([4, 3, 5, 3, 5, 3, 5, 3, 5])
        for digit in [middle, *[middle - 1, middle + 1] * pairs]
    ]
    data, n = pd.DataFrame(rows, columns=["group", "value"]), 2 * pairs + 1
    certified = approx([n, 0.08 * n, 0.18 * pairs], rel=1e-13)
    for method, columns in ("anova", {"group": "group"}), ("anova-factorial", {"factors": ["group"]}):
        assert (
            values(workbench.run(method, data, value="value", **columns), "statistic ss_between ss_within") == certified
        )


@pytest.mark.parametrize("method", ["anova", "kruskal-wallis"])
def test_labels_stay_as_typed_on_the_right_row(method):
    labels = ["a - b", '"c"', "<b>{d}"]
    data = pd.DataFrame({"y": np.arange(18) ** 1.1, "g": pd.Categorical(np.repeat(labels, 6), labels)})
    pairs = workbench.run(method, data).tables["post_hoc"]
    assert pairs[["first", "second"]].to_numpy().tolist() == [labels[:2], labels[::2], labels[1:]]
    assert (pairs["difference"] < 0).all() and pairs["difference"].idxmin() == 1


def test_a_group_of_one_has_fishers_test_and_says_why_not_welchs():
    data = pd.DataFrame({"y": [1, 2, 4, 5, 7, 8, 20.0], "g": list("aaabbbc")})
    result = workbench.run("anova", data, post_hoc="games-howell")
    assert result.values["p"] == approx(stats.f_oneway([1, 2, 4], [5, 7, 8], [20]).pvalue)
    assert "welch_p" not in result.values and "no variance in c" in result.notes[0]
    assert list(result.tables["post_hoc"]["p"].isna()) == [False, True, True] and "single value" in result.notes[1]


def test_no_variance_within_leaves_the_sums_of_squares():
    result = workbench.run("anova", pd.DataFrame({"y": [0.1] * 3 + [0.7] * 3, "g": list("aaabbb")}), value="y")
    assert values(result, "ss_between ss_within eta_squared") == approx([0.54, 0, 1])
    assert "p" not in result.values and "F is undefined" in result.notes[0]


def test_too_many_groups_keep_the_test_and_skip_the_pairs():
    data = pd.DataFrame({"y": np.sin(np.arange(900)), "g": pd.Categorical(np.arange(900) % 300)})
    result = workbench.run("anova", data)
    assert result.values["df_between"] == 299 and "post_hoc" not in result.tables
    assert any("up to 200 groups" in note for note in result.notes)


def factorial(data, **settings):
    return workbench.run("anova-factorial", data, **{"value": "length", "factors": ["supplement", "dose"]} | settings)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [16.2576733, 80.3641438, 3.97162738]),  # car::Anova(type=3), with contr.sum
        ({"sums_of_squares": 2}, [15.0958777, 80.9540628, 3.97162738]),  # type=2
        ({"equal_variance": False}, [15.534156, 72.932645, 3.63365869]),  # type=3, white.adjust="hc3"
    ],
)
def test_unbalanced_effects_match_r(settings, expected):
    effects = factorial(studies.tooth_growth().drop([0, 1, 2, 14, 40, 41, 59]), **settings).tables["effects"]
    assert list(effects["term"]) == ["supplement", "dose", "supplement:dose"]
    assert list(effects["statistic"]) == approx(expected)


def test_three_factors_match_statsmodels(table):
    data = table.assign(half=table.b > 0, low=table.c < 5)
    ours = factorial(data, value="amount", factors=["colour", "half", "low"]).tables["effects"]
    peer = anova_lm(ols("amount ~ C(colour, Sum) * C(half, Sum) * C(low, Sum)", data).fit(), typ=3)
    np.testing.assert_allclose(ours[["ss", "df", "statistic", "p"]], peer.iloc[1:-1])


@pytest.mark.parametrize(
    ("settings", "formula", "errors"),
    [
        ({}, "supplement * C(dose)", "nonrobust"),
        ({"interactions": False}, "supplement + C(dose)", "nonrobust"),
        ({"equal_variance": False}, "supplement * C(dose)", "HC3"),
    ],
)
def test_marginal_means_are_compared_as_contrasts_of_statsmodels_fit(settings, formula, errors):
    data = studies.tooth_growth().drop([0, 1, 2, 14, 40, 41, 59]).astype({"supplement": str})
    fit, cells = ols(f"length ~ {formula}", data).fit(cov_type=errors), data.groupby(["supplement", "dose"]).head(1)
    coded = pd.DataFrame(fit.model.exog, data.index).loc[cells.index]
    for term, ours in factorial(data, **settings).tables["post_hoc"].groupby("term"):
        means = coded.groupby([cells[factor] for factor in term.split(":")]).mean().to_numpy()
        first, second = np.triu_indices(len(means), 1)
        peer, ranges = fit.t_test(means[first] - means[second]), stats.studentized_range(len(means), fit.df_resid)
        np.testing.assert_allclose(ours[["difference", "std_error"]].T, [peer.effect, np.ravel(peer.sd)])
        assert ours["p"].iloc[-1] == approx(ranges.sf(2**0.5 * abs(peer.tvalue.flat[-1])), rel=1e-5)
        assert ranges.sf(2**0.5 * (ours["ci_high"].iloc[0] - peer.effect[0]) / peer.sd.flat[0]) == approx(0.05)


def test_a_mean_that_rests_on_an_empty_cell_is_not_compared():
    data = studies.tooth_growth()[10:]
    pairs = factorial(data).tables["post_hoc"]
    assert pairs["term"].value_counts().to_dict() == {"supplement:dose": 10, "dose": 1}
    assert pairs.loc[0, ["first", "second"]].tolist() == ["1", "2"]
    cells = stats.tukey_hsd(*(lengths for _, lengths in data.groupby(["supplement", "dose"]).length))
    assert list(pairs["p"][1:]) == approx(cells.pvalue[np.triu_indices(5, 1)], abs=1e-7)


def test_an_empty_cell_gives_type_two_effects():
    result = factorial(studies.tooth_growth()[10:])
    assert list(result.tables["effects"]["statistic"]) == approx([5.97636058, 43.0975158, 6.3077432])  # type=2
    assert "1 cell has no rows" in result.notes[0] and not result.offers[-1].settings["interactions"]


def test_one_row_in_each_cell_gives_the_main_effects():
    result = factorial(studies.tooth_growth()[::10])
    assert list(result.tables["effects"]["statistic"]) == approx([3.56694647, 9.15604789])  # len ~ supp + dose
    assert "serve as the error" in result.notes[0]


def test_a_factor_that_repeats_another_is_named():
    data = studies.tooth_growth()
    result = factorial(data.assign(copy=data.supplement), factors=["supplement", "copy", "dose"], interactions=False)
    assert list(result.tables["effects"]["df"]) == [0, 0, 2] and "to test supplement, copy" in result.notes[1]


def test_too_many_parameters_are_refused_with_a_way_out():
    rows = np.arange(4000)
    data = pd.DataFrame({"length": np.sin(rows), "supplement": rows % 40, "dose": rows // 100})
    with pytest.raises(workbench.InputError, match="over 1,024 parameters") as refusal:
        factorial(data)
    assert factorial(data, **refusal.value.offer.settings).values["df_between"] == 78


FIRST, SECOND = [0.80, 0.83, 1.89, 1.04, 1.45, 1.38, 1.91, 1.64, 0.73, 1.46], [1.15, 0.88, 0.90, 0.74, 1.21]


@pytest.mark.parametrize(
    ("alternative", "expected"),
    [
        ("two-sided", [5.00045666, 0.135821675, 0.561553672, 23.5925468]),
        ("greater", [5.00045666, 0.0679108375, 0.833579072, np.inf]),
    ],
)
def test_the_variance_ratio_matches_rs_var_test(alternative, expected):
    data = pd.DataFrame({"y": FIRST + SECOND, "g": ["a"] * 10 + ["b"] * 5})
    assert values(workbench.run("f-test", data, alternative=alternative), "statistic p ci_low ci_high") == approx(
        expected
    )


@pytest.mark.parametrize("test", ["levene", "bartlett"])
def test_variances_of_many_groups_match_scipy(table, test):
    result = workbench.run("f-test", table, value="c", group="colour", test=test)
    assert values(result, "statistic p") == approx(getattr(stats, test)(*(c for _, c in table.groupby("colour").c)))


def test_a_constant_group_has_levenes_test_but_no_ratio():
    result = workbench.run("f-test", pd.DataFrame({"y": [0.1] * 4 + FIRST, "g": ["a"] * 4 + ["b"] * 10}))
    assert "p" not in result.values and "no variance in a" in result.notes[0]
    assert result.values["levene_p"] == approx(stats.levene([0.1] * 4, FIRST).pvalue)


def test_many_pairs_are_drawn_as_a_grid():
    data = pd.DataFrame({"y": np.sin(np.arange(70)) + 9 * (np.arange(70) % 7 == 0), "g": list("abcdefg") * 10})
    analysis = start(Request("anova"), Table(data))
    tabs = {tab.key: tab for tab in analysis.view(Moment(next(analysis.steps()).state, 1, {})).tabs}
    figure = tabs["post_hoc"].panels[0].draw({})
    (boxes,) = figure.marks
    coloured = boxes.extents[np.array(boxes.colours) == figure.legend[0].colour].round().astype(int)
    assert [figure.y.ticks[y] + figure.x.ticks[x] for x, _, y, _ in coloured] == ["ab", "ac", "ad", "ae", "af", "ag"]
