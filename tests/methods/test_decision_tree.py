"""Against the loan example in Li Hang's Statistical Learning Methods, chapter 5."""

import numpy as np
import pandas as pd
import pytest

import workbench

LOANS = pd.DataFrame(
    {
        "age": list("yyyyymmmmmooooo"),
        "job": list("nnyynnnynnnnyyn"),
        "house": list("nnnynnnyyyyynnn"),
        "credit": list("fggfffggeeeggef"),
        "approved": list("nnyynnnyyyyyyyn"),
    }
)


@pytest.mark.parametrize(
    ("algorithm", "scores"),
    [
        ("id3", [0.083, 0.324, 0.420, 0.363]),
        ("c4.5", [0.052, 0.352, 0.433, 0.232]),
        ("cart", [0.44, 0.32, 0.267, 0.32]),
    ],
)
def test_root_scores_and_shape(algorithm, scores):
    result = workbench.run("decision-tree", LOANS, target="approved", algorithm=algorithm, validation="none")
    assert list(result.tables["root_candidates"]["score"]) == pytest.approx(scores, abs=5e-4)
    assert list(result.tables["nodes"]["feature"].dropna()) == ["house", "job"]
    assert (result.values["leaves"], result.values["train_accuracy"]) == (3, 1)


def test_id3_gives_each_category_a_branch():
    result = workbench.run(
        "decision-tree", LOANS, target="approved", features=["credit"], algorithm="id3", validation="none"
    )
    assert list(result.tables["nodes"]["rows"]) == [15, 4, 5, 6]


def test_c45_passes_over_a_high_ratio_whose_gain_is_below_average():
    table = pd.DataFrame({"rare": list("aabbbbbbbbbb"), "broad": list("pqpqrrssttuu"), "y": list("111100000101")})
    result = workbench.run("decision-tree", table, target="y", algorithm="c4.5", validation="none")
    rare, broad = result.tables["root_candidates"].itertuples()
    assert rare.score > broad.score and rare.gain < broad.gain
    assert result.tables["nodes"]["feature"][0] == "broad"


def test_validation_pruning_stops_a_tree_from_learning_noise(table):
    settings = {"target": "label", "features": ["c"], "min_samples_leaf": 1}
    grown, pruned = (
        workbench.run("decision-tree", table, pruning=way, **settings).values["leaves"]
        for way in ("none", "validation")
    )
    assert pruned <= 4 and grown >= 25


def test_a_rule_of_hundreds_of_conditions_is_written_out():
    data = pd.DataFrame(np.eye(700, 350)).add_prefix("x").assign(y=np.arange(700) < 350)
    rules = workbench.run("decision-tree", data, min_samples_leaf=1, validation="none").tables["rules"]
    assert rules.iloc[0].astype(str).str.count(" and ").max() == 349
