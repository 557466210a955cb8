import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench
from workbench.data import studies


def t_test(table, **settings):
    return workbench.run("t-test-independent", table, **{"value": "amount", "group": "label"} | settings)


@pytest.mark.parametrize("equal_variance", [False, True])
@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_it_matches_scipy(table, equal_variance, alternative):
    result = t_test(table, value="c", equal_variance=equal_variance, alternative=alternative, confidence=0.9)
    no, yes = table.c[table.label == "no"], table.c[table.label == "yes"]
    peer = stats.ttest_ind(no, yes, equal_var=equal_variance, alternative=alternative)
    ours = [result.values[name] for name in ("statistic", "df", "p", "ci_low", "ci_high")]
    assert ours == pytest.approx([peer.statistic, peer.df, peer.pvalue, *peer.confidence_interval(0.9)])
    checks = [stats.shapiro(no).pvalue, stats.shapiro(yes).pvalue, stats.levene(no, yes).pvalue]
    np.testing.assert_allclose(result.tables["assumptions"]["p"], checks, rtol=1e-4)


def test_effect_sizes_on_numbers_worked_by_hand():
    values = t_test(
        pd.DataFrame({"amount": [1, 2, 3, 4, 5, 3.2, 4.2, 5.2, 6.2, 7.2], "label": list("aaaaabbbbb")})
    ).values
    assert values["p"] == pytest.approx(0.059, abs=5e-4)
    assert values["cohens_d"] == pytest.approx(-2.2 / 2.5**0.5)
    assert values["hedges_g"] == pytest.approx(values["cohens_d"] * (1 - 3 / 31), rel=1e-3)


def test_swapping_the_groups_changes_every_sign(table):
    first, second = t_test(table).values, t_test(table, groups=["yes", "no"]).values
    for name in "difference", "statistic", "cohens_d", "hedges_g":
        assert first[name] == pytest.approx(-second[name])
    assert (first["ci_low"], first["p"]) == pytest.approx((-second["ci_high"], second["p"]))


def test_labels_are_shown_as_typed(table):
    result = t_test(table.replace({"no": "a - 'b'", "yes": "<b>{x}"}))
    assert list(result.tables["groups"]["group"]) == ["<b>{x}", "a - 'b'"]
    assert "higher for <b>{x}" in str(result.sentence)


def test_more_than_two_groups_need_a_choice(table):
    with pytest.raises(workbench.InputError, match="3 groups: blue, green, red"):
        t_test(table, group="colour")
    assert t_test(table, group="colour", groups=["red", "blue"]).values["n"] == (table.colour != "green").sum()


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_one_sample_and_paired_match_scipy(table, alternative):
    gappy = table.assign(c=table.c.mask(table.b > 1))
    for method, columns, sample in [
        ("t-test-one-sample", {"value": "c"}, gappy.c.dropna()),
        ("t-test-paired", {"first": "c", "second": "amount"}, (gappy.c - gappy.amount).dropna()),
    ]:
        result = workbench.run(method, gappy, **columns, mu=5.5, alternative=alternative, confidence=0.9)
        peer = stats.ttest_1samp(sample, 5.5, alternative=alternative)
        ours = [result.values[name] for name in ("statistic", "df", "p", "ci_low", "ci_high", "cohens_d")]
        d = (sample.mean() - 5.5) / sample.std()
        assert ours == pytest.approx([peer.statistic, peer.df, peer.pvalue, *peer.confidence_interval(0.9), d])
        assert f"{len(table) - len(sample)} rows with missing values were left out." in result.notes


def test_students_own_example_in_apa_style():
    assert workbench.run("t-test-paired", studies.sleep()).values["apa"] == (
        "The mean of drug 1 (M = 0.75, SD = 1.79) is significantly lower than that of drug 2 (M = 2.33, SD = 2.00), "
        "t(9) = -4.06, p = .003, 95% CI [-2.46, -0.70], d = -1.28."
    )


def test_differences_that_are_equal_on_paper_have_no_t():
    result = workbench.run("t-test-paired", pd.DataFrame({"x": [0.3, 10.4, 7.7], "y": [0.2, 10.3, 7.6]}))
    assert result.values == {"difference": 0.1, "df": 2, "n": 3}
    assert "is 0.1 in every row" in result.notes[0]


def test_a_group_of_one_is_sent_to_students_test():
    data = pd.DataFrame({"amount": [9, 1, 2, 4], "label": list("abbb")})
    result = t_test(data)
    assert "p" not in result.values and result.values["difference"] == pytest.approx(9 - 7 / 3)
    offered = t_test(data, **result.offers[0].settings)
    assert offered.values["p"] == pytest.approx(stats.ttest_ind([9], [1, 2, 4]).pvalue)


def test_a_group_without_values_does_not_count_as_a_third(table):
    result = t_test(table.assign(amount=table.amount.mask(table.colour == "green")), group="colour")
    assert result.settings["groups"] == ["blue", "red"] and "left out: green" in result.notes[0]
