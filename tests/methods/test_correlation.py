import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench
from tests.methods.test_describe import X
from tests.tables import SHELF

Y = [2.6, 3.1, 2.5, 5.0, 3.6, 4.0, 5.2, 2.8, 3.8, 3.3, 2.9, 4.4]
TWELVE = pd.DataFrame({"x": X, "y": Y})
CASES = {"nine": TWELVE[:9], "twelve": TWELVE, "tied": (TWELVE / [3, 1]).round()}
PEERS = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}


@pytest.mark.parametrize(
    ("case", "kind", "estimate", "p", "less"),
    [
        ("nine", "pearson", 0.5711815576, 0.1081730543, 0.9459134728),
        ("nine", "spearman", 0.6, 0.09679783951, 0.9571373457),
        ("nine", "kendall", 0.4444444444, 0.119438933, 0.9624118166),
        ("twelve", "spearman", 0.6573426573, 0.02398108317, 0.9889203964),
        ("twelve", "kendall", 0.4545454545, 0.04473689858, 0.9844748786),
        ("tied", "spearman", 0.6911329468, 0.01280689562, 0.9935965522),
        ("tied", "kendall", 0.5536125725, 0.02731710839, 0.9863414458),
    ],
)
def test_it_agrees_with_cor_test_in_r(case, kind, estimate, p, less):
    both, lower = (
        workbench.run("correlation", CASES[case], kind=kind, alternative=side).values for side in ("two-sided", "less")
    )
    assert [both["estimate"], both["p"], lower["p"]] == pytest.approx([estimate, p, less])
    mirrored = workbench.run("correlation", CASES[case] * [1, -1], kind=kind, alternative="greater").values
    assert [mirrored["estimate"], mirrored["p"]] == pytest.approx([-estimate, less])


def test_pearsons_interval_and_apa_sentence():
    values = workbench.run("correlation", TWELVE).values
    found = [values[name] for name in ("statistic", "df", "ci_low", "ci_high")]
    assert found == pytest.approx([2.626642715, 10, 0.1027134306, 0.8874345742])
    assert values["apa"].endswith("positive correlation, r(10) = .64, p = .025, 95% CI [.10, .89].")


@pytest.mark.parametrize("kind", PEERS)
@pytest.mark.parametrize("rows", [31, 64, 700])
def test_each_pair_uses_its_own_complete_rows(kind, rows):
    random = np.random.default_rng(rows)
    frame = pd.DataFrame(random.normal(size=(rows, 5)).cumsum(axis=1).round(1), columns=list("abcde"))
    frame[["b", "c", "e"]] = frame[["b", "c", "e"]].mask(random.random((rows, 3)) < 0.15)
    frame["a"] = frame["a"].round() + 0.5
    tables = workbench.run("correlation", frame, kind=kind).tables
    for pair in tables["pairs"].itertuples():
        both = frame[[pair.first, pair.second]].dropna()
        assert (pair.estimate, pair.p, pair.n) == pytest.approx((*PEERS[kind](*both.to_numpy().T), len(both)))
    assert tables["matrix"].set_index("column").to_numpy() == pytest.approx(frame.corr(kind).to_numpy())


def test_holm_agrees_with_statsmodels(table):
    from statsmodels.stats.multitest import multipletests

    pairs = workbench.run("correlation", table).tables["pairs"]
    assert pairs["holm_p"].to_numpy() == pytest.approx(multipletests(pairs["p"], method="holm")[1])


def test_a_huge_value_in_a_row_that_the_pair_lacks_costs_no_digits():
    frame = pd.concat([TWELVE, pd.DataFrame({"x": [1e14]})])
    assert workbench.run("correlation", frame).values["estimate"] == pytest.approx(0.6389505703)


@pytest.mark.parametrize("kind", PEERS)
def test_a_pair_that_does_not_vary_spoils_no_other(kind):
    frame = TWELVE.assign(y=[*Y[:8], *[np.nan] * 4], z=[*[0.1] * 8, 1, 2, 4, 3], same=7.0)
    result = workbench.run("correlation", frame, kind=kind)
    assert result.tables["pairs"]["holm_p"].isna().tolist() == [False, False, True]
    assert "same (constant or empty)" in result.notes[0] and "1 pair has no p" in result.notes[-1]


def test_more_columns_than_rows():
    result = workbench.run("correlation", SHELF["more columns than rows"])
    assert result.values["pairs"] == 1770 and result.tables["pairs"].notna().all(axis=None)


def test_an_outlier_brings_the_offer_of_spearman(user):
    assert not workbench.run("correlation", TWELVE).offers
    user.open(TWELVE.assign(x=[*X[:-1], 900]))
    user.fit("correlation")
    user.controller.accept(*user.result.offers)
    user.settle()
    assert user.result.settings["kind"] == "spearman" and not user.result.offers


def test_the_heat_map_shows_every_name_and_leads_to_a_pair(user, table):
    user.open(pd.DataFrame(np.random.default_rng(0).normal(size=(50, 20))).add_prefix("a long column name "))
    user.fit("correlation")
    axis = user.cards["heat"].body.box.axes[0]
    user.wait(lambda: axis.height() > 60)
    assert axis.ticks.values(*axis.range, axis.width())[1] == list(range(20))
    user.controller.edit(user.cards["heat"].content.on_click(3.2, 18.9))
    user.settle()
    assert user.result.settings["columns"] == ["a long column name 0", "a long column name 3"]
