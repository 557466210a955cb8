import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import workbench
from tests.tables import FEATURES


def fit(table, **settings):
    result = workbench.run("logistic-regression", table, **{"target": "label", "features": FEATURES} | settings)
    return result, result.tables["coefficients"].set_index("term")


def renamed(values):
    names = values.index.str.replace("T.", "").str.replace("Intercept", "intercept")
    return values.set_axis(names.str.replace(r"I\((\w) \*\* 2\)", r"\1^2", regex=True))


@pytest.mark.parametrize("scaling", ["auto", "none", "min-max", "robust"])
@pytest.mark.parametrize(("degree", "formula"), [(1, "a + b + colour"), (2, "a * b + I(a**2) + I(b**2) + colour")])
def test_inference_matches_statsmodels_in_the_datas_own_units(table, scaling, degree, formula):
    table.loc[3, "a"] = np.nan
    peer = smf.logit(f"y ~ {formula}", table.assign(y=1 * (table.label == "yes"))).fit(disp=0)
    result, ours = fit(table, features=["a", "b", "colour"], scaling=scaling, degree=degree)
    expected = {"estimate": peer.params, "std_error": peer.bse, "p": peer.pvalues, "ci_low": peer.conf_int()[0]}
    for column, values in expected.items():
        np.testing.assert_allclose(ours[column], renamed(values)[ours.index], rtol=1e-5)
    assert (result.values["aic"], result.values["model_p"]) == pytest.approx((peer.aic, peer.llr_pvalue))
    assert "1 row with a gap in a was left out." in result.notes


def test_multinomial_matches_statsmodels(table):
    peer = smf.mnlogit("y ~ a + b", table.assign(y=pd.factorize(table.kind, sort=True)[0])).fit(disp=0)
    _, ours = fit(table, target="kind", features=["a", "b"])
    assert list(ours["class"]) == list("qqqrrr")
    np.testing.assert_allclose(ours["estimate"], peer.params.T.to_numpy().ravel(), rtol=1e-5)
    np.testing.assert_allclose(ours["std_error"], peer.bse.T.to_numpy().ravel(), rtol=1e-5)


def test_changing_the_positive_class_changes_every_sign(table):
    np.testing.assert_allclose(fit(table, positive="no")[1]["estimate"], -fit(table)[1]["estimate"])


def test_a_redundant_term_is_named_and_the_rest_are_fitted(table):
    result, ours = fit(table.assign(both=table.a - 2 * table.b), features=["a", "b", "both"])
    assert any("left out: both." in note for note in result.notes)
    pd.testing.assert_frame_equal(ours.drop("both"), fit(table, features=["a", "b"])[1], rtol=1e-6)


def test_complete_separation_gives_finite_coefficients_and_says_so(table):
    result, ours = fit(table.assign(label=table.a > 50))
    assert any("separated perfectly" in note for note in result.notes)
    assert "p" not in ours and 0 < ours.loc["a", "estimate"] < 2 and result.values["test_accuracy"] > 0.9


def test_partial_separation_withholds_only_the_runaway_term(table):
    table.loc[table.colour == "red", "label"] = "yes"
    result, ours = fit(table)
    assert any("no p-values: colour[red]." in note for note in result.notes)
    others = fit(table[table.colour != "red"])[1]
    pd.testing.assert_frame_equal(ours.drop("colour[red]"), others, rtol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_powers_of_a_year_are_neither_separated_nor_redundant(seed):
    year = (random := np.random.default_rng(seed)).integers(2000, 2021, 400)
    table = pd.DataFrame({"year": year, "square": year**2, "label": random.random(400) < 0.5})
    assert fit(table, features=["year", "square"])[1]["p"].notna().all()
    unscaled, scaled = (fit(table, features=["year"], degree=3, scaling=way)[1] for way in ("none", "standard"))
    pd.testing.assert_frame_equal(unscaled, scaled, rtol=1e-5)
