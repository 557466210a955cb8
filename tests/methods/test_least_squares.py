"""Linear and polynomial regression, against statsmodels and exact arithmetic."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats import diagnostic, outliers_influence, stattools
from statsmodels.stats.anova import anova_lm

import workbench
from tests.tables import FEATURES, ordinary


def linear(table, method="linear-regression", **settings):
    return workbench.run(method, table, **{"target": "amount", "features": FEATURES} | settings)


def by_term(result):
    return result.tables["coefficients"].set_index("term")


def assert_same_coefficients(result, peer):
    names = [name.replace("[T.", "[").replace("Intercept", "intercept") for name in peer.params.index]
    assert sorted(names) == sorted(by_term(result).index)
    ours = by_term(result).loc[names, ["estimate", "std_error", "p", "ci_low", "ci_high"]]
    np.testing.assert_allclose(ours, np.column_stack([peer.params, peer.bse, peer.pvalues, peer.conf_int()]), rtol=1e-6)


@pytest.mark.parametrize("rows", [30, 30_000])
@pytest.mark.parametrize(
    ("settings", "formula"),
    [
        ({}, "a + b + c + colour"),
        ({"scaling": "robust"}, "a + b + c + colour"),
        ({"fit_intercept": False}, "0 + a + b + c + colour"),
        ({"interactions": True}, "(a + b + c + colour) ** 2"),
        ({"interactions": True, "interacting": ["b", "colour"]}, "a + c + b * colour"),
    ],
)
def test_coefficients_match_statsmodels(rows, settings, formula):
    table = ordinary(rows)
    assert_same_coefficients(linear(table, **settings), smf.ols(f"amount ~ {formula}", table).fit())


def test_the_summary_and_the_diagnostics_match_statsmodels(table):
    result, peer = linear(table), smf.ols("amount ~ a + b + c + colour", table).fit()
    ours = [result.values[name] for name in ("r2", "adjusted_r2", "residual_sd", "f", "model_p", "aic")]
    # R, unlike statsmodels, counts the variance as a parameter.
    assert ours == pytest.approx(
        [peer.rsquared, peer.rsquared_adj, peer.scale**0.5, peer.fvalue, peer.f_pvalue, peer.aic + 2]
    )
    effects = result.tables["effects"].set_index("term")
    np.testing.assert_allclose(
        effects[["sum_of_squares", "p"]], anova_lm(peer, typ=2).loc[effects.index, ["sum_sq", "PR(>F)"]]
    )
    checks = result.tables["checks"].set_index("check")
    assert checks.p["breusch-pagan"] == pytest.approx(diagnostic.het_breuschpagan(peer.resid, peer.model.exog)[1])
    assert checks.p["reset"] == pytest.approx(diagnostic.linear_reset(peer, 2, use_f=True).pvalue)
    assert checks.statistic["durbin-watson"] == pytest.approx(stattools.durbin_watson(peer.resid))
    vif = outliers_influence.variance_inflation_factor(peer.model.exog, peer.model.exog_names.index("a"))
    assert by_term(result).vif["a"] == pytest.approx(vif)
    assert by_term(result).standardised["a"] == pytest.approx(peer.params["a"] * table.a.std() / table.amount.std())


def test_uneven_spread_leads_to_robust_errors():
    table = ordinary(400).eval("amount = a / 10 + b * c")
    result = linear(table, features=["a", "c"])
    (offer,) = result.offers
    robust, peer = (
        workbench.run(offer.method, table, **offer.settings),
        smf.ols("amount ~ a + c", table).fit("pinv", "HC3", use_t=True),
    )
    assert "spread unevenly" in result.notes[0] and not robust.notes
    assert_same_coefficients(robust, peer)
    assert robust.values["f"] == pytest.approx(peer.fvalue)


def test_a_curve_leads_to_a_polynomial(table):
    curved = table.eval("amount = amount + 4 * b ** 2")
    offer = linear(curved).offers[0]
    assert (
        workbench.run(offer.method, curved, **offer.settings).tables["coefficients"].set_index("term").p["b^2"] < 1e-9
    )


def test_influential_rows_are_the_original_rows(table):
    table = table.assign(amount=table.amount.mask(table.index % 7 == 0)).iloc[::-1].copy()
    table.loc[50, "amount"] += 30
    influence = linear(table).tables["influence"]
    peer = smf.ols("amount ~ a + b + c + colour", table).fit().get_influence().summary_frame().loc[influence.index]
    assert (influence.index[0], influence.row.iloc[0]) == (50, 51)
    np.testing.assert_allclose(
        influence[["leverage", "std_residual", "cooks_distance"]], peer[["hat_diag", "standard_resid", "cooks_d"]]
    )


def test_leave_one_out_is_the_press_statistic(table):
    press = smf.ols("amount ~ a + b + c + colour", table).fit().get_influence().resid_press
    assert linear(table, validation="leave-one-out").values["test_mse"] == pytest.approx(np.mean(press**2))


@pytest.mark.parametrize("rows", [50, 20_000])
def test_a_redundant_term_is_named_and_the_rest_fitted(rows):
    table = ordinary(rows).eval("both = 2 * a - b")
    result = linear(table, features=["a", "b", "both", "c"])
    assert "left out: both." in result.notes[0] and by_term(result).loc["both"].isna().all()
    np.testing.assert_allclose(by_term(result).drop("both").std_error, smf.ols("amount ~ a + b + c", table).fit().bse)


def test_coefficients_give_the_predictions_when_part_of_a_product_is_redundant(table):
    table = table.eval("twice = 2 * a + 3")
    result = linear(table, features=["a", "twice"], interactions=True)
    b = by_term(result).estimate
    by_hand = b["intercept"] + b["a"] * table.a + b["a:twice"] * table.a * table.twice
    np.testing.assert_allclose(by_hand, result.predict(table).prediction)


@pytest.mark.parametrize("rows", [120, 30_000])
def test_an_empty_cell_loses_only_its_own_interaction(rows):
    table = ordinary(rows)
    table = table[(table.colour != "red") | (table.label != "yes")]
    terms = by_term(linear(table, features=["colour", "label"], interactions=True))
    assert terms.p.isna().tolist() == [name == "colour[red]:label[yes]" for name in terms.index]


def test_more_columns_than_rows_is_explained():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 20))).add_prefix("x")
    result = workbench.run("linear-regression", table, target="x0")
    assert "passes through every row" in result.notes[0] and result.offers[0].method == "lasso"
    assert result.values["r2"] == 1 and "model_p" not in result.values and "p" not in by_term(result)


def test_an_exact_fit_has_no_p_values(table):
    result = linear(table.eval("amount = 2 * a - b"))
    assert "exact" in result.notes[0] and by_term(result).p.isna().all()
    assert by_term(result).estimate["a"] == pytest.approx(2)


def test_a_few_whole_numbers_are_regressed_on_and_classes_are_sent_on(table):
    assert linear(table.assign(amount=table.amount // 4)).values["task"] == "regression"
    with pytest.raises(workbench.InputError, match="not numeric") as refusal:
        linear(table, target="label")
    assert workbench.run(refusal.value.offer.method, table, **refusal.value.offer.settings).values["test_auc"] > 0.7


def exact_polynomial(x, y, degree):
    """The normal equations, solved in rational arithmetic."""
    x, y, size = [Fraction(value) for value in x], [Fraction(value) for value in y], degree + 1
    sums = [sum(value**power for value in x) for power in range(2 * size)]
    rows = [[*sums[i : i + size], sum(b * a**i for a, b in zip(x, y, strict=True))] for i in range(size)]
    for i in range(size):
        pivot = [cell / rows[i][i] for cell in rows[i]]
        rows = [
            pivot if k == i else [a - row[i] * b for a, b in zip(row, pivot, strict=True)] for k, row in enumerate(rows)
        ]
    return [float(row[-1]) for row in rows]


@pytest.mark.parametrize(("low", "high", "degree"), [(-9, -3, 10), (1950, 2020, 5), (1e5, 3e6, 3), (0, 1e-4, 7)])
def test_high_powers_far_from_zero_stay_accurate(low, high, degree):
    random = np.random.default_rng(degree)
    table = pd.DataFrame({"x": random.uniform(low, high, 60), "y": random.normal(size=60)})
    result = workbench.run("polynomial-regression", table, degree=degree)
    assert list(by_term(result).index[:3]) == ["intercept", "x", "x^2"]
    np.testing.assert_allclose(by_term(result).estimate, exact_polynomial(table.x, table.y, degree), rtol=1e-8)


def test_too_many_terms_are_refused(table):
    with pytest.raises(workbench.InputError, match="10,626 terms"):
        workbench.run(
            "polynomial-regression", table[["a", "b", "c", "amount"]].eval("d = a * b"), target="amount", degree=20
        )


def test_many_rows_are_as_accurate_as_few():
    random = np.random.default_rng(0)
    few = pd.DataFrame({"x": random.lognormal(0, 0.6, 100), "flat": 3.0, "y": random.normal(size=100)})
    many = workbench.run("polynomial-regression", pd.concat([few] * 300), degree=10, validation="none")
    np.testing.assert_allclose(by_term(many).estimate, exact_polynomial(few.x, few.y, 10), rtol=1e-6)


@pytest.mark.parametrize("rows", [120, 30_000])
def test_a_binary_column_has_no_square_and_an_exact_fit_is_seen(rows):
    table = ordinary(rows).eval("c = 1 * (c > 5)").eval("amount = a * c - b ** 2")
    notes = linear(table, "polynomial-regression").notes
    assert "exact" in notes[0] and "left out: c^2." in notes[1]


def test_by_default_a_dose_is_kept_and_a_mostly_empty_column_is_not(table):
    table = table[["b", "amount"]].assign(remark=table.colour.where(table.index < 20))
    table.insert(0, "dose", range(1, 121))
    result = workbench.run("linear-regression", table, target="amount")
    assert result.settings["features"] == ["dose", "b"] and result.values["n"] == 120
