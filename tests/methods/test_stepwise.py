import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import workbench


def overlapping(seed, rows=60):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(rows, 4)) + random.normal(size=(rows, 1)), columns=list("abcd"))
    table = table.assign(e=table.a + table.b + random.normal(0, 0.7, rows), g=random.choice(list("pqr"), rows))
    return table.assign(y=table.a + table.b + 0.2 * table.c + (table.g == "q") + random.normal(size=rows))


def by_refitting(table, direction, criterion):
    """The moves of a search that fits every candidate from scratch."""
    names, moves = list("abcdeg"), []
    chosen = set(names) if direction == "backward" else set()

    def fit(terms):
        return smf.ols("y ~ " + " + ".join(["1", *terms]), table).fit()

    while True:
        now = fit(chosen)
        tries = {n: fit(chosen ^ {n}) for n in names if direction != ("forward" if n in chosen else "backward")}
        if criterion == "f-test":
            leaving = {n: -now.compare_f_test(tries[n])[1] + 0.1 for n in tries if n in chosen}
            entering = {n: tries[n].compare_f_test(now)[1] - 0.05 for n in tries if n not in chosen}
            scores = leaving if min(leaving.values(), default=0) < 0 else entering
        else:
            scores = {n: getattr(other, criterion) - getattr(now, criterion) for n, other in tries.items()}
        if min(scores.values(), default=0) >= 0:
            return moves, now
        moves.append(min(scores, key=scores.get))
        chosen ^= {moves[-1]}


@pytest.mark.parametrize("criterion", ["aic", "bic", "f-test"])
@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
@pytest.mark.parametrize("seed", [1, 2])
def test_it_makes_the_moves_of_a_search_by_refitting(seed, direction, criterion):
    result = workbench.run("stepwise", overlapping(seed), direction=direction, criterion=criterion, validation="none")
    moves, peer = by_refitting(overlapping(seed), direction, criterion)
    assert list(result.tables["steps"].term[1:]) == moves
    assert sorted(result.tables["coefficients"].std_error) == pytest.approx(sorted(peer.bse))


def test_a_feature_that_others_explain_leaves_again():
    steps = workbench.run("stepwise", overlapping(0, 400), criterion="bic").tables["steps"]
    assert list(steps[steps.term == "e"].action) == ["add", "remove"]


def test_on_noise_the_search_flatters_itself_but_not_its_cross_validated_score():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 100))).add_prefix("x")
    result = workbench.run("stepwise", table, target="x0")
    assert result.values["r2"] > 0.9 and result.values["test_r2"] < 0 and result.offers[0].method == "lasso"
    assert (
        workbench.run("stepwise", table, target="x0", direction="backward").offers[0].settings["direction"] == "forward"
    )


def test_a_redundant_feature_is_named_or_never_enters():
    table = overlapping(0).eval("twice = 2 * a")
    assert "left out: twice" in " ".join(workbench.run("stepwise", table, direction="backward").notes)
    assert len({"a", "twice"} & set(workbench.run("stepwise", table).tables["coefficients"].term)) == 1
