"""What each demo's captions claim. Each function gets what its stages ended on, in order."""

from itertools import pairwise, product

import numpy as np
from pytest import approx
from scipy import stats


def rounded(stages, name, digits):
    return [round(stage[name], digits) for stage in stages]


def never_falls(values):
    return all(later >= earlier - 1e-9 for earlier, later in pairwise(values))


def perceptron(first, reordered, xor, lifted):
    assert (first["updates"], first["train_accuracy"], reordered["train_accuracy"]) == (9, 1, 1)
    one, other = (stage.tables["coefficients"]["estimate"].to_numpy() for stage in (first, reordered))
    assert one / one[0] != approx(other / other[0], rel=0.1)
    assert xor["outcome"] == "inseparable" and min(xor.trace["error"]) > 0.2
    assert (lifted["outcome"], lifted["train_accuracy"]) == ("separated", 1)


def optimisers(batch, momentum, stochastic, everyone, standings):
    assert batch["epochs"] == 218
    assert momentum["optimiser"] == "momentum" and momentum["epochs"] < 218 / 2
    assert stochastic["updates"] == 309 * stochastic["epochs"] and stochastic["epochs"] < 218 / 4
    race = everyone.tables["race"].set_index("optimiser")
    assert set(race["status"]) == {"converged"} and np.ptp(race["cost"]) < 1e-4 * race["cost"].min()
    race = standings.tables["race"].set_index("optimiser")
    assert (race["epochs"].idxmin(), race["updates"].idxmin()) == ("stochastic", "momentum")
    assert set(race["epochs"].nlargest(2).index) == {"rmsprop", "adam"}


def scaling(raw, scaled, valley, bowl):
    assert raw.data["proline"].max() > 1000 and raw.data["hue"].max() < 2
    assert rounded([raw, scaled], "test_accuracy", 2) == [0.72, 0.89]
    assert valley["epochs"] == 1000 and valley["cost"] > 3 * bowl["cost"] and valley["condition_number"] > 1e4
    assert bowl["status"] == "converged" and bowl["epochs"] < 50 and bowl["condition_number"] == approx(1)


def overfitting(line, cubic, wiggly, plenty):
    assert cubic["train_rmse"] < line["train_rmse"] / 2 and cubic["test_rmse"] < line["test_rmse"] / 2
    assert wiggly["train_rmse"] < cubic["train_rmse"] and wiggly["test_rmse"] > line["test_rmse"]
    assert plenty["n"] == 400 and plenty["test_rmse"] == approx(plenty["train_rmse"], rel=0.1)


def ridge_lasso(ridge, lasso, survivors, chosen):
    assert (ridge["n_nonzero"], ridge.rerun(alpha=1e6)["n_nonzero"], lasso["n_nonzero"]) == (10, 10, 3)
    assert set(survivors.tables["coefficients"].query("estimate != 0")["term"]) == {"intercept", "bmi", "bp", "s5"}
    best_ridge = ridge.rerun(alpha=None)
    assert (chosen["n_nonzero"], best_ridge["n_nonzero"]) == (7, 10)
    assert chosen["test_rmse"] == approx(best_ridge["test_rmse"], rel=0.01)


def svm(hard, soft, line, ring, islands):
    assert (hard["n_support"], hard["train_accuracy"]) == (3, 1) and soft["n_support"] > 15
    assert line["train_accuracy"] < 2 / 3 and ring["train_accuracy"] > 0.95
    assert islands["train_accuracy"] == approx(159 / 160) and islands["n_support"] / 160 == approx(0.9, abs=0.03)


def tree(stump, grown, pruned, sizes):
    assert str(stump.shown["tree"].caption).startswith("2 leaves")
    assert (grown["leaves"], grown["train_accuracy"], pruned["leaves"]) == (33, 1, 4)
    assert rounded([grown, pruned], "test_accuracy", 3) == [0.825, 0.867]
    assert sizes["train_accuracy"] < grown["train_accuracy"] and sizes["test_accuracy"] > grown["test_accuracy"]


def bagging_boosting(*stages):
    assert stages[0]["train_accuracy"] == 1 and rounded(stages, "test_accuracy", 3) == [0.806, 0.856, 0.6, 0.839]
    assert [stage.result.settings["n_estimators"] for stage in stages[1:]] == [30, 50, 50]


def accuracy(lazy, missed, weighted, found):
    assert rounded([lazy, weighted], "test_accuracy", 3) == [0.938, 0.657]
    assert lazy["test_accuracy"] == lazy["baseline_accuracy"]
    rare = [stage.tables["confusion"].query("actual == 'rare'")["count"].tolist() for stage in (missed, found)]
    assert rare == [[13, 0], [3, 10]] and rounded([missed, found], "test_balanced_accuracy", 2) == [0.5, 0.71]


def bayes_rules(*stages):
    areas = [[round(float(str(key.label).split("%")[0])) for key in one.shown["densities"].legend] for one in stages]
    assert areas == [[8, 17], [23, 5], [37, 2]]
    assert never_falls([stage["train_accuracy"] for stage in reversed(stages)])


def p_value(first, area, one_sided, second):
    assert (first["n"], first["mean"]) == (10, approx(0.75)) and rounded([first, second], "statistic", 2) == [
        1.33,
        3.68,
    ]
    assert rounded([area, one_sided, second], "p", 3) == [0.218, 0.109, 0.005]
    for stage in area, one_sided:
        tails = [mark for mark in stage.shown["null"].marks if mark.key.startswith("as extreme")]
        off_the_scale = len(tails) * stats.t.sf(tails[-1].x[-1], 9)
        assert sum(np.trapezoid(tail.high, tail.x) for tail in tails) + off_the_scale == approx(stage["p"], abs=1e-3)


def k_means(good, placed, stuck, restarted):
    assert rounded([good, restarted], "inertia", 0) == [413, 413] and never_falls(good.trace["inertia"][::-1])
    blobs = placed.data.groupby("blob")[["x", "y"]].mean().to_numpy()
    nearest = [np.hypot(*(blobs - start).T).argmin() for start in placed.result.settings["starts"]]
    assert len(set(nearest)) == 3
    sizes = sorted(stuck.tables["clusters"]["size"])
    assert stuck["inertia"] > 3 * good["inertia"] and sizes[1] < 70 and sizes[3] > 190


def em(guess, expectation, maximisation, end):
    assert expectation.caption.startswith("E step 1") and maximisation.caption.startswith("M step 1")
    before, shared, after = (
        float(stage.headlines["Log-likelihood"].replace(",", "")) for stage in (guess, expectation, maximisation)
    )
    assert before == shared < after < end["log_likelihood"] and never_falls(end.trace["likelihood"])
    assert sorted(end.tables["components"]["weight"]) == approx([1 / 3, 2 / 3], abs=0.01)


def viterbi(model, first, second, end):
    start, move, emit = (np.array(model.result.settings[name]) for name in ("initial", "transition", "emission"))
    chances = {
        (a, b, c): start[a] * emit[a, 0] * move[a, b] * emit[b, 1] * move[b, c] * emit[c, 0]
        for a, b, c in product(range(3), repeat=3)
    }
    assert max(chances, key=chances.get) == (2, 2, 2) and chances[2, 2, 2] == approx(0.0147)
    assert first.caption.endswith("δ₁(3) = 0.28") and second.caption.endswith("δ₂(1) = 0.028")
    delta = end.tables["trellis"]["delta"].to_numpy().reshape(3, 3)
    assert delta[0] == approx([0.1, 0.16, 0.28]) and delta[1].argmax() == 1 and delta[2].max() == approx(0.0147)
    assert list(map(str, end.tables["path"]["state"])) == ["3", "3", "3"]


def metropolis_hastings(walk, good, tiny, huge):
    def repeats(stage):
        return stage.tables["samples"]["x"].diff().eq(0)

    assert repeats(walk).mean() == approx(1 - walk["acceptance"], abs=0.001)
    summary = good.tables["summary"]
    assert round(good["acceptance"], 1) == 0.3 and list(summary["sd"]) == approx(list(summary["true_sd"]), rel=0.1)
    assert tiny["acceptance"] > 0.9 and tiny["sd_x"] < 0.7 * good["sd_x"]
    assert huge["acceptance"] < 0.01 and huge["effective_size"] < 50
    assert (~repeats(huge)).cumsum().value_counts().max() > 200


def pagerank(start, settled, table, damped):
    assert start["nodes"] == 17 and "16 others rank first" in start.sentence
    assert {settled["top_node"], damped["top_node"]} == {"page 1"}
    assert rounded([settled, damped], "top_rank", 3) == [0.228, 0.111]
    ranks = table.tables["ranks"].set_index("node")
    assert table.data.query("to == 'page 13'")["from"].tolist() == ["page 1"] and ranks.loc["page 8", "links_in"] == 4
    assert ranks.loc["page 13", "rank"] > ranks.loc["page 8", "rank"]
