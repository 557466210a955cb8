import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench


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
