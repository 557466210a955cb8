"""Hidden Markov models and conditional random fields, from a table to the window."""

import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from scipy.stats import norm

import workbench
from workbench.cli.words import settings_in
from workbench.core.request import Request
from workbench.data import generators
from workbench.data.samples import SAMPLES
from workbench.methods.analysis import start

BALLS, BOXES = SAMPLES["balls"].make(), dict(SAMPLES["balls"].first_run.settings)


def test_li_hangs_boxes_typed_as_text():
    words = ["initial=1/5,40%,0.4", "transition=.5,.2,.3;.3,.5,.2;.2,.3,.5", "emission=.5,.5;.6,.4;.3,.7"]
    result = workbench.run("hmm", BALLS, **settings_in("hmm", [*words, "symbols=white,red"]))
    assert result.settings["learning"] == "none" and not result.notes
    assert np.exp(result.values["log_likelihood"]) == pytest.approx(0.130218)
    assert result.tables["path"]["state"].tolist() == [3, 3, 3]
    last = result.tables["trellis"].query("position == 3")
    assert last["alpha"].tolist() == pytest.approx([0.04187, 0.035512, 0.052836])
    assert last["delta"].tolist() == pytest.approx([0.00756, 0.01008, 0.0147])


def test_the_trellis_shows_its_arithmetic_and_fills_cell_by_cell():
    analysis = start(Request("hmm", BOXES), SAMPLES["balls"].open())
    figures = [step.state.now.described.trellis.figure(step.state.cell, {}) for step in analysis.steps()]
    assert [sum(map(bool, figure.marks[-1].texts)) for figure in figures[:20]] == [*range(1, 10), 9] * 2
    assert figures[3].caption == "α₂(1) = (0.1 × 0.5 + 0.16 × 0.3 + 0.28 × 0.2) × 0.5 = 0.077"
    assert figures[13].caption == "β₂(1) = 0.5 × 0.5 × 1 + 0.2 × 0.4 × 1 + 0.3 × 0.7 × 1 = 0.54"
    assert figures[23].caption == "δ₂(1) = max(0.1 × 0.5, 0.16 × 0.3, 0.28 × 0.2) × 0.5 = 0.028"
    assert "3 → 3 → 3" in str(figures[-1].caption)


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({"initial": [0.5, 0.4, 0.4]}, "adds up to 1.3"),
        ({"initial": [-0.2, 0.6, 0.6]}, "at least 0"),
        ({"emission": [[1], [1], [1]]}, "3 rows of 2"),
        ({"emission": [[1, 0]] * 3}, "cannot produce"),
        ({"n_states": 2}, "2 rows of 2"),
        ({"symbols": ["red", "blue"]}, "also has white"),
        ({"kind": "gaussian"}, "not numeric"),
    ],
)
def test_a_wrong_model_is_explained(changes, text):
    with pytest.raises(workbench.InputError, match=text):
        workbench.run("hmm", BALLS, **BOXES | changes)


def test_a_typed_gaussian_model_with_a_gap_and_an_outlier():
    x, typed = np.array([0.3, np.nan, 4, 900]), {"transition": [[0.5, 0.5]] * 2, "means": [0, 5], "sds": [1, 2]}
    result = workbench.run("hmm", pd.DataFrame({"x": x}), **typed)
    expected = np.nansum(np.logaddexp(norm.logpdf(x[[0, 2, 3]]), norm.logpdf(x[[0, 2, 3]], 5, 2)) - np.log(2))
    assert result.values["log_likelihood"] == pytest.approx(expected, rel=1e-12)
    assert result.tables["path"]["p_1"][1] == pytest.approx(0.5) and "1 row has a missing" in result.notes[0]


def test_supervised_learning_counts_within_interleaved_sequences():
    table = pd.DataFrame(
        {"sequence": list("pqpqpq"), "x": list("uvuuvv"), "s": list("abaabb")}, index=[9, 7, 5, 3, 1, 0]
    )
    result = workbench.run("hmm", table, state="s")
    assert result.tables["transition"]["probability"].tolist() == pytest.approx([1 / 3, 2 / 3, 1, 0])
    assert result.tables["path"]["state"].equals(table["s"])
    assert result.tables["path"]["position"].tolist() == [1, 1, 2, 2, 3, 3]
    smoothed = workbench.run("hmm", table, state="s", alpha=1).tables["emission"]
    assert smoothed["probability"].tolist() == pytest.approx([0.8, 0.2, 0.2, 0.8])
    predicted = result.predict(pd.DataFrame({"x": ["v", "new", "v"]}))
    assert predicted["prediction"].tolist() == list("bab") and len(predicted.attrs["notes"]) == 2


def test_baum_welch_finds_the_regimes_and_its_model_can_be_typed_back():
    table = generators.regimes(2000)
    result = workbench.run("hmm", table, n_states=3)
    states = result.tables["states"].sort_values("mean")
    assert result.settings["observation"] == "level" and not result.notes
    np.testing.assert_allclose(states[["mean", "sd"]].T, [[0, 2, 4.5], [0.5, 0.75, 1]], atol=0.1)
    assert result.tables["history"]["log_likelihood"].is_monotonic_increasing
    again = workbench.run("hmm", table, **json.loads(json.dumps(result.offers[0].settings)))
    assert again.values["log_likelihood"] == pytest.approx(result.values["log_likelihood"]) and not again.notes


@pytest.mark.parametrize("x", [list("a" * 30), list("ab" * 30), [0.5, 7.5] * 20, generators.regimes(300)["level"]])
def test_more_states_than_the_data_uses(x):
    result = workbench.run("hmm", pd.DataFrame({"x": x}), n_states=6, n_init=1)
    assert any("Try fewer" in note for note in result.notes)
    np.testing.assert_allclose(result.tables["transition"].groupby("from")["probability"].sum(), 1)
    np.testing.assert_allclose(result.tables["path"].filter(like="p_").sum(axis=1), 1)


def test_the_crf_holds_out_whole_sequences_and_tags_by_context():
    result = workbench.run("crf", generators.sentences(noise=0))
    tags = result.tables["tags"]
    assert (tags.groupby("sequence")["held_out"].nunique() == 1).all() and 0.2 < tags["held_out"].mean() < 0.4
    assert result.values["test_accuracy"] == (tags["label"] == tags["prediction"])[tags["held_out"]].mean() > 0.97
    predicted = result.predict(pd.DataFrame({"sequence": 1, "token": ["we", "watch", "the", "watch", "."]}))
    assert predicted["prediction"].tolist() == ["PRON", "VERB", "DET", "NOUN", "PUNCT"]
    np.testing.assert_allclose(predicted.filter(like="p_").sum(axis=1), 1)


@pytest.mark.parametrize("validation", ["holdout", "k-fold"])
def test_random_labels_score_at_chance(validation):
    rows = np.arange(1200)
    labels = np.random.default_rng(0).choice(["a", "b"], 1200)
    table = pd.DataFrame({"sequence": rows // 6, "token": rows.astype(str), "label": labels})
    values = workbench.run("crf", table, validation=validation, folds=3).values
    assert values["train_accuracy"] > 0.95 and abs(values["test_accuracy"] - 0.5) < 0.08


def test_a_sequence_with_a_missing_label_is_tagged_but_not_learned_from():
    table = generators.sentences(200)
    gappy = workbench.run("crf", table.assign(label=table["label"].mask(table.index == 0)), validation="none", tol=1e-9)
    without = workbench.run("crf", table.query("sequence > 1"), validation="none", tol=1e-9)
    assert gappy.values["loss"] == pytest.approx(without.values["loss"]) and "1 sequence" in gappy.notes[0]


def test_a_conll_file_trains_and_typed_text_is_tagged_with_no_refit(user, tmp_path):
    sequences = generators.sentences().groupby("sequence")
    lines = (one.to_csv(sep="\t", columns=["token", "label"], header=False, index=False) for _, one in sequences)
    (path := tmp_path / "tagged.conll").write_text("\n".join(lines))
    user.open(workbench.load(path))
    user.fit("crf")
    job, box = user.controller.finished, user.cards["typed"].controls.texts["text"]
    box.setFocus()
    QTest.keyClicks(box, "We park the boat.")
    user.wait(lambda: user.cards["typed"].content.y.ticks == (".", "boat", "the", "park", "We"))
    assert user.cards["typed"].content.marks[0].texts == ["PRON", "VERB", "DET", "NOUN", "PUNCT"]
    assert user.controller.finished is job and box.text() == "We park the boat."


def test_a_model_is_typed_into_the_grids(user):
    user.open(BALLS)
    user.fit("hmm", learning="none")
    grid = user.editors["emission"].grid
    assert [grid.horizontalHeaderItem(place).text() for place in (0, 1)] == ["red", "white"]
    grid.item(0, 0).setText("0.9")
    user.wait(lambda: "row 1 adds up to 1.4" in user.editors["emission"].error.text())
    grid.item(0, 1).setText("10%")
    user.settle()
    assert np.exp(user.result.values["log_likelihood"]) == pytest.approx(0.7 * 0.3 * 0.7)
    QTest.mouseClick(user.editors["emission"].clear, Qt.MouseButton.LeftButton)
    user.settle()
    assert np.exp(user.result.values["log_likelihood"]) == pytest.approx(1 / 8)


def test_baum_welch_offers_to_learn_from_labels_that_it_did_not_use():
    table = SAMPLES["sentences"].make()
    offer = workbench.run("hmm", table, max_iter=2).offers[-1]
    assert workbench.run("hmm", table, **offer.settings).values["train_accuracy"] > 0.8


def test_whole_messages_are_not_taken_for_tokens():
    table = pd.DataFrame({"kind": ["ham", "spam"] * 6, "message": [f"call me at {hour} today" for hour in range(12)]})
    with pytest.raises(workbench.InputError, match="column of tokens"):
        workbench.run("crf", table)
