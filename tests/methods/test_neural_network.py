import numpy as np
import pytest

import workbench
from workbench.core.request import Request
from workbench.data.samples import SAMPLES
from workbench.engine.job import Job

MOONS, WAVE = SAMPLES["moons"].make(), SAMPLES["wave"].make()


def fit(frame, **settings):
    return workbench.run("neural-network", frame, **settings)


@pytest.mark.parametrize(("sample", "least"), [("moons", 0.92), ("spirals", 0.95), ("xor", 0.9)])
def test_the_defaults_learn_the_samples(sample, least):
    assert fit(SAMPLES[sample].make()).values["test_accuracy"] > least


@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e9, 1e13)])
def test_the_targets_units_do_not_matter(scale, shift):
    settings = {"target": "y", "hidden_layer_sizes": 8, "activation": "tanh", "max_iter": 40}
    usual, moved = (fit(frame, **settings).predict(WAVE) for frame in (WAVE, WAVE.assign(y=WAVE.y * scale + shift)))
    np.testing.assert_allclose((moved["prediction"] - shift) / scale, usual["prediction"], atol=1e-3)


@pytest.mark.parametrize("rate", [30, 1e12])
def test_divergence_is_explained_and_its_offer_mends_it(rate):
    result = fit(WAVE, target="y", solver="sgd", learning_rate_init=rate, early_stopping=False, max_iter=100)
    assert "diverged in epoch 1" in result.notes[0]
    assert np.isfinite(result.predict(WAVE)["prediction"]).all() and np.isfinite(result.values["test_mse"])
    assert fit(WAVE, **result.offers[0].settings).values["test_r2"] > 0.5


def test_a_rate_that_only_wrecks_the_units_is_noticed():
    result = fit(MOONS, target="moon", activation="logistic", learning_rate_init=5, early_stopping=False)
    assert "no better than a guess" in result.notes[0]


@pytest.mark.parametrize(("n", "words"), [(1, "1 epoch."), (2, "2 epochs"), (3, "3 epochs")])
def test_it_offers_more_epochs_when_still_learning(n, words):
    result = fit(MOONS, target="moon", max_iter=n)
    assert f"still learning after {words}" in result.notes[0] and result.offers[0].settings["max_iter"] == 4 * n


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (SAMPLES["wine"].make(), {"max_iter": 100}),  # the loss is tiny
        (WAVE, {"target": "y", "hidden_layer_sizes": [], "early_stopping": False, "max_iter": 90}),  # it is level
    ],
)
def test_it_offers_no_more_epochs_when_they_would_gain_nothing(frame, settings):
    result = fit(frame, **settings)
    assert result.values["kept_epoch"] > 0.9 * settings["max_iter"] and "still learning" not in " ".join(result.notes)


def test_few_rows_go_without_early_stopping():
    result = fit(MOONS[:40], target="moon", max_iter=5)
    assert result.values["n_set_aside"] == 0 and any("no early stopping" in note for note in result.notes)


def test_the_table_of_weights_is_the_model():
    result = fit(WAVE.assign(y=(WAVE.y > 1) * 1), target="y", hidden_layer_sizes=[3], scaling="none", max_iter=9)
    hidden, output = (part["weight"].to_numpy() for _, part in result.tables["weights"].groupby("layer"))
    odds = np.exp(np.maximum(np.outer(WAVE.x, hidden[::2]) + hidden[1::2], 0) @ output[:-1] + output[-1])
    np.testing.assert_allclose(result.predict(WAVE)["p_1"], odds / (1 + odds), atol=1e-5)


def test_too_large_a_network_is_refused():
    with pytest.raises(workbench.InputError, match="Use fewer units"):
        fit(MOONS, hidden_layer_sizes=[4000, 4000])


@pytest.mark.parametrize("stops_early", [False, True])
def test_each_epoch_is_a_step_with_its_held_out_loss(stops_early):
    settings = {"target": "moon", "max_iter": 20, "early_stopping": stops_early}
    (job := Job(Request("neural-network", settings), SAMPLES["moons"].open(), lambda _: None)).run()
    values, trace = job.result.values, job.timeline.trace
    assert len(job.timeline) == 21 + stops_early and {len(losses) for losses in trace.values()} == {21}
    assert trace["held out"][values["kept_epoch"]] == pytest.approx(values["test_log_loss"])


def test_the_window_shows_each_unit_and_takes_typed_layers(user):
    user.controller.open_example("neural-network")
    user.settle()
    user.open_tab("units")
    assert len(user.cards["units"].content.marks[0].extents) == 10
    user.editors["hidden_layer_sizes"].emit_text("3, 2, 2")
    user.settle()
    assert len(user.cards["units"].content.marks[0].extents) == 7 and user.result.values["n_weights"] == 26
    user.editors["hidden_layer_sizes"].emit_text("")
    user.settle()
    assert user.result.values["n_weights"] == 3
