import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench
from workbench.cli import main
from workbench.data.samples import SAMPLES

SMALL = [[7, 2], [1, 6]]
SPARSE = [[4, 1, 0], [1, 3, 1], [0, 2, 3]]


def crossed(cells, **settings):
    rows = [(f"r{i}", f"c{j}", count) for (i, j), count in np.ndenumerate(cells)]
    frame = pd.DataFrame(rows, columns=["r", "c", "w"])
    return workbench.run("chi-square-independence", frame, **{"rows": "r", "columns": "c", "counts": "w"} | settings)


def fitted(counts, **settings):
    frame = pd.DataFrame({"v": list(counts), "w": counts.values()})
    return workbench.run("chi-square-fit", frame, value="v", counts="w", **settings)


def test_independence_agrees_with_r():
    """chisq.test of HairEyeColor; V's bounds by uniroot on pchisq's ncp."""
    result = workbench.run("chi-square-independence", SAMPLES["hair-eye"].make())
    found = [result.values[name] for name in ("statistic", "df", "n", "ci_low", "ci_high")]
    assert found == pytest.approx([138.2898416, 9, 592, 0.2235270164, 0.3179881029])
    assert result.values["p"] == pytest.approx(2.325286787e-25, rel=1e-6, abs=0)
    cell = result.tables["cells"].query("row == 'blond' and column == 'blue'").iloc[0]
    assert [cell.adjusted_residual, cell.expected] == pytest.approx([9.967550121, 46.12331081])
    assert result.values["apa"].endswith("χ²(9, N = 592) = 138.29, p < .001, V = .28.")


def test_a_small_two_by_two_table_leads_to_fisher():
    """chisq.test(correct = FALSE), fisher.test, and confint.default of a binomial glm."""
    result = crossed(SMALL)
    found = [result.values[name] for name in ("p", "fisher_p", "odds_ratio", "odds_ratio_low", "odds_ratio_high")]
    assert found == pytest.approx([0.0117433823, 0.04055944056, 21, 1.503818432, 293.2534876])
    assert "4 of 4 expected counts are below 5" in result.notes[0]
    exact = crossed(SMALL, **result.offers[0].settings)
    assert exact.values["p"] == result.values["fisher_p"] and not exact.notes and "Fisher" in exact.values["apa"]


def test_swapping_the_rows_inverts_the_odds_ratio():
    assert crossed(SMALL[::-1]).values["odds_ratio"] == pytest.approx(1 / 21)


def test_a_larger_sparse_table_leads_to_a_seeded_simulation():
    """chisq.test(simulate.p.value = TRUE, B = 1e6)."""
    settings = crossed(SPARSE).offers[0].settings
    first, again, other = (crossed(SPARSE, **settings | {"seed": seed}).values["p"] for seed in (0, 0, 1))
    assert first == again != other and first == pytest.approx(0.0464, abs=0.006)
    with pytest.raises(workbench.InputError, match="2 × 2") as error:
        crossed(SPARSE, p_from="exact")
    assert error.value.offer.settings["p_from"] == "simulation"


def test_rows_with_gaps_agree_with_scipy(table):
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.1)
    result = workbench.run("chi-square-independence", table, rows="colour", columns="kind")
    observed = pd.crosstab(table.colour, table.kind)
    peer = stats.chi2_contingency(observed)
    found = [result.values[name] for name in ("statistic", "p", "cramers_v")]
    assert found == pytest.approx([peer.statistic, peer.pvalue, stats.contingency.association(observed)])
    assert result.tables["expected"].set_index("colour").to_numpy() == pytest.approx(peer.expected_freq)
    assert result.notes[0] == f"{120 - observed.sum(axis=None)} rows with missing values were left out."


def test_empty_rows_and_cells_are_explained():
    result = crossed([[20, 0], [0, 0], [10, 30]])
    assert result.values["df"] == 1 and result.values["odds_ratio"] == np.inf and "odds_ratio_low" not in result.values
    assert "with no cases were left out: r1" in result.notes[0] and "empty cell" in result.notes[1]
    lone = crossed([[3, 4], [0, 0]])
    assert lone.values == {"df": 0, "n": 7} and "two labels or more" in str(lone.sentence)


@pytest.mark.parametrize("count", [-1, 0.5, 1e10])
def test_counts_must_be_counts(count):
    with pytest.raises(workbench.InputError) as error:
        crossed([[count, 1], [2, 3]])
    assert error.value.setting == "counts"


def test_a_column_of_counts_is_offered_but_not_imposed():
    result = workbench.run("chi-square-fit", SAMPLES["peas"].make(), value="kind")
    assert result.values["n"] == 4 and result.offers[0].settings["counts"] == "count"


def test_fit_agrees_with_r():
    """chisq.test of Mendel's peas, binom.test(7, 8, 0.4), and chisq.test(c(6, 1, 1)) simulated a million times."""
    peas = fitted(
        {"a": 315, "b": 108, "c": 101, "d": 32}, expected={"d": "1/16", "a": "56.25%", "b": 3 / 16, "c": 3 / 16}
    )
    assert [peas.values["statistic"], peas.values["p"]] == pytest.approx([0.4700239808, 0.9254258951])
    assert fitted({0: 7, 1: 1}, expected={0: 2, 1: 3}, p_from="exact").values["p"] == pytest.approx(0.00851968)
    assert fitted({"a": 6, "b": 1, "c": 1}, p_from="simulation").values["p"] == pytest.approx(0.0586, abs=0.007)


def test_a_label_that_never_occurs_still_counts():
    counts = dict(zip("abcdefghij", [9, 0, 8, 7, 9, 5, 6, 7, 8, 9], strict=True))
    assert fitted(counts).values["p"] == pytest.approx(stats.chisquare(list(counts.values())).pvalue)


@pytest.mark.parametrize(
    ("expected", "words"),
    [
        ({"north": 1, "wset": 1}, "Did you mean “west”"),
        ({"north": 1}, "No share is given for west"),
        ({"north": 0, "west": 1}, "cannot have a share of 0"),
        ({"north": -1, "west": 1}, "at least 0"),
        ("north:a lot,west:1", "must be a number"),
        ("north,west", "LABEL:SHARE"),
        ("north:1,north:2", "given twice"),
    ],
)
def test_bad_shares_are_explained(expected, words):
    with pytest.raises(workbench.InputError, match=words) as error:
        fitted({"north": 5, "west": 3}, expected=expected)
    assert error.value.setting == "expected"


def test_shares_on_the_command_line(tmp_path, capsys):
    pd.DataFrame({"v": ["a:b", "c - d", "e, f"] * 8}).to_csv(path := tmp_path / "labels.csv", index=False)
    assert main(["run", "chi-square-fit", str(path), 'expected=a:b:2,c - d:1,"e, f":1', "--json"]) == 0
    cells = json.loads(capsys.readouterr().out)["tables"]["cells"]
    assert {cell["label"]: cell["expected"] for cell in cells} == {"a:b": 12, "c - d": 6, "e, f": 6}


def test_shares_are_typed_beside_their_labels_and_let_go_with_the_column(user, table):
    user.open(table.assign(w=2))
    user.fit("chi-square-fit")
    grid = user.editors["expected"].grid
    grid.item(1, 1).setText("3")
    user.settle()
    assert user.result.settings["expected"] == {"no": 1, "yes": 3}
    for name, column in ("counts", "w"), ("value", "colour"):
        assert user.result.settings["expected"]
        user.editors[name].box.activated.emit(user.editors[name].box.findText(column))
        user.settle()
    assert user.result.settings["expected"] is None
    assert [grid.item(2, side).text() for side in (0, 1)] == ["red", "1"]
