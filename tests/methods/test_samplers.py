"""The samplers against known distributions, and their diagnostics against ArviZ."""

import json
from itertools import islice

import numpy as np
import pytest
from scipy import stats
from scipy.signal import lfilter

import workbench
from workbench.algorithms.sampling.diagnostics import diagnose
from workbench.algorithms.sampling.envelopes import Steps
from workbench.cli import main
from workbench.core.request import Request
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.methods.analysis import start
from workbench.methods.sampling.density import compiled

REJECTION, METROPOLIS, GIBBS = "rejection-sampling", "metropolis-hastings", "gibbs-sampling"
SAMPLERS = [(REJECTION, {}), (METROPOLIS, {}), (METROPOLIS, {"proposal": "independent"}), (GIBBS, {})]
MOMENTS = {  # the means of x, x², y, y² and xy
    "banana": [0, 1, 0.5, 1, 0],
    "normal": [0, 1, 0, 1, 0.9],
    "two-modes": [2 / 3, 4.5, 1 / 3, 1.5, 2],
    "skewed": [3, 12],
}


def run(method, **settings):
    return workbench.run(method, None, **settings)


@pytest.mark.parametrize(("method", "settings"), SAMPLERS)
@pytest.mark.parametrize("target", MOMENTS)
def test_known_moments(target, method, settings):
    result = run(method, target=target, n_samples=200_000, **settings)
    samples = result.tables["samples"]
    x, y = samples["x"], samples.get("y", samples["x"])
    for values, truth in zip((x, x * x, y, y * y, x * y), MOMENTS[target], strict=False):
        batches = values.to_numpy().reshape(40, -1).mean(axis=1)
        assert batches.mean() == pytest.approx(truth, abs=min(4.5 * stats.sem(batches), 0.1 + truth / 50))
    first = result.tables["summary"].iloc[0]
    assert [first["true_mean"], first["true_sd"] ** 2 + first["true_mean"] ** 2] == pytest.approx(
        MOMENTS[target][:2], abs=0.01
    )
    assert not result.notes


@pytest.mark.parametrize("method", [REJECTION, GIBBS])
@pytest.mark.parametrize(
    ("density", "cdf"),
    [
        ("1 / (1 + x^2)", stats.cauchy.cdf),
        ("x^900 * (1 - x)^700 * (0 < x < 1)", stats.beta(901, 701).cdf),
        ("if(x > 0, exp(-log(x)^2 / 2) / x, 0)", stats.lognorm(1).cdf),
        ("exp(-x^2 / 2) + exp(-(x - 1000)^2 / 2)", lambda x: (stats.norm.cdf(x) + stats.norm.cdf(x - 1000)) / 2),
        ("(x - 50)^2 + (y - 30)^2 < 1", stats.semicircular(50).cdf),
    ],
)
def test_typed_densities(density, cdf, method):
    assert stats.kstest(run(method, density=density).tables["samples"]["x"], cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("density", "share"),
    [
        ("exp(-x^2) + 1000 / 7 * exp(-(1000 * (x / 7 - 123))^2)", 1 / 2),
        ("max(exp(-x^2), 3 * exp(-x^2 + 2470 * x - 1525225))", 3 / 4),
        ("(0 < x < 1) + 100 * (100 < x / 7 < 100 + 0.01 / 7)", 1 / 2),
        ("exp(-x^2 - y^2) + exp(-(x + y - 2000)^2 - (x - y - 400)^2)", 1 / 3),
        ("exp(-x^2 - y^2) + 2 * pi * (1230 < 2 * x < 1231) * (500 < 3 * y < 503)", 1 / 2),
    ],
)
def test_a_narrow_peak_is_found_far_from_every_number_in_the_formula(density, share):
    assert (run(REJECTION, density=density).tables["samples"]["x"] > 100).mean() == pytest.approx(share, abs=0.01)


def test_the_first_steps_give_the_acceptance_of_the_chain_that_they_follow():
    sampler = start(Request(METROPOLIS), Table.of(None))
    views = [sampler.view(Moment(step.state, 1, {})) for step in islice(sampler.steps(), 10)]
    shares = np.cumsum(["accepted" in str(view.caption) for view in views]) / np.arange(1, 11)
    assert [view.headlines[1].value for view in views] == [f"{share:.1%}" for share in shares]


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("(x - 5) * (y - 5) / PI", lambda x, y: (x - 5) * (y - 5) / np.pi),
        ("2 + sin(x) * cos(y)^3", lambda x, y: 2 + np.sin(x) * np.cos(y) ** 3),
        ("abs(x)^y + e^-x", lambda x, y: np.abs(x) ** y + np.exp(-x)),
        ("max(x, y, 0.5) - min(floor(x), 0)", lambda x, y: np.maximum(np.maximum(x, y), 0.5) - np.minimum(x // 1, 0)),
        ("x >= 1 or not y > 0 and x <= 0", lambda x, y: (x >= 1) | ((y <= 0) & (x <= 0))),
    ],
)
def test_formulas_mean_what_they_do_in_numpy(formula, function):
    x, y = np.random.default_rng(0).uniform(-3, 3, (2, 600))
    np.testing.assert_allclose(np.exp(compiled(formula).log_density(x, y)), function(x, y))


@pytest.mark.parametrize(
    ("density", "cause"),
    [
        ("x * exp(-x^2)", "negative at x = -"),
        ("sqrt(x) * exp(-x)", "undefined at x = -"),
        ("0 * x", "zero everywhere"),
        ("1 / (1 + abs(x))", "cannot be normalised"),
        ("exp(-y^2)", "cannot be normalised"),
        ("exp(-(x - 3 * y)^2)", "cannot be normalised"),
        ("exp(-x^2) / abs(x - 1.3)", "infinite near x = 1.3"),
        ("exp(-z^2)", "knows no “z”"),
        ("open(x)", "no function “open”"),
        ("x.real", "not a density"),
        ("2x", "not a density"),
        ("", "not a density"),
        ("-" * 900 + "x", "not a density|negative"),
        ("x + " * 300, "up to 1,?000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_densities_are_explained(density, cause):
    with pytest.raises(workbench.InputError, match=cause) as caught:
        run(METROPOLIS, density=density)
    assert caught.value.setting == "density"


@pytest.mark.parametrize(
    ("rho", "shift", "shape", "effective_size", "r_hat"),
    [  # from arviz-stats 0.8: ess(method="mean") and rhat(method="split")
        (0.9, 0, (4, 1000), 184.115929, 1.02631745),
        (0.5, 0.4, (3, 501), 45.6890946, 1.06808363),
        (-0.3, 0, (2, 300), 1337.28145, 0.99892345),
        (0.9995, 0, (2, 300_000), 186.089854, 1.00655927),
    ],
)
def test_diagnostics_match_arviz(rho, shift, shape, effective_size, r_hat):
    draws = lfilter([1], [1, -rho], np.random.default_rng(0).normal(size=shape)) + shift * np.arange(shape[0])[:, None]
    found = diagnose(draws)
    assert (found.effective_size, found.r_hat) == pytest.approx((effective_size, r_hat))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"target": "skewed", "envelope": "box", "height": 0.54}, "Raise the height to 0.5419"),
        ({"target": "skewed", "envelope": "box", "box": [0, 5]}, "misses 12% of"),
        ({"target": "normal", "envelope": "normal", "spread": 0.8}, "tails included"),
        ({"density": "1 / (1 + x^2)", "envelope": "normal", "height": 5}, "tails included"),
        ({"density": "(x > 0) * exp(-x) / sqrt(x)"}, "unbounded"),
    ],
)
def test_an_envelope_that_does_not_cover_is_refused_with_an_offer_that_works(settings, cause):
    with pytest.raises(workbench.InputError, match=cause) as caught:
        run(REJECTION, **settings)
    offer = caught.value.offer
    assert run(offer.method, **offer.settings).values["n_samples"] == 40_000


def test_a_box_accepts_the_share_of_it_that_is_under_the_density():
    values = run(REJECTION, target="skewed", envelope="box", box=[0, 30], height=1).values
    assert values["acceptance"] == pytest.approx(2 / 30, rel=0.02)


def test_an_envelope_found_too_low_during_the_run_is_raised_and_the_run_begins_again():
    sampler = start(Request(REJECTION, {"target": "skewed"}), Table.of(None))
    logs = sampler.envelope.logs
    sampler.envelope = Steps(sampler.survey, np.minimum(logs, logs[sampler.survey.weighed[0] > 1e-6].max() - 0.4))
    result = sampler.drain()
    assert "began again" in result.notes[0]
    assert stats.kstest(result.tables["samples"]["x"], stats.gamma(3).cdf).pvalue > 0.001


@pytest.mark.parametrize(("step_size", "cause"), [(0.01, "too short"), (60, "too long")])
def test_a_poor_step_size_gets_advice_that_works(step_size, cause):
    result = run(METROPOLIS, step_size=step_size)
    assert cause in result.notes[-1] and "not be trusted" in str(result.sentence)
    assert not run(METROPOLIS, **result.offers[0].settings).notes


def test_a_missed_mode_is_noticed_though_r_hat_is_good():
    result = run(METROPOLIS, density="exp(-x^2) + exp(-(x - 40)^2)", chains=1, step_size=1.5)
    assert result.values["r_hat"] < 1.01 and "missed a mode" in result.notes[0]


@pytest.mark.parametrize("n", [1, 7, 1001])
@pytest.mark.parametrize(("method", "settings"), SAMPLERS)
def test_exactly_the_samples_asked_for(method, settings, n):
    assert len(run(method, n_samples=n, **settings).tables["samples"]) == n


def test_the_command_needs_no_file(capsys, tmp_path):
    main(
        ["run", GIBBS, "density=exp(-x^2) * (0 <= y <= 1)", "start=0,0.5", "--json", "--save", str(tmp_path / "a.wbp")]
    )
    values = json.loads(capsys.readouterr().out)["values"]
    assert values["mean_y"] == pytest.approx(0.5, abs=0.01)
    assert [result.values for result in workbench.open_project(tmp_path / "a.wbp").values()] == [values]
