"""What to say of chains that mix poorly, and which changes of settings to offer."""

from typing import Any

import numpy as np

from workbench.core.messages import Message, msg
from workbench.methods.sampling.density import Density
from workbench.methods.sampling.draws import Draws
from workbench.methods.sampling.settings import MOST_BURN_IN, ChainSettings, MetropolisSettings

HIGHEST_R_HAT, UNTRUSTED_R_HAT = 1.01, 1.05
FEWEST_EFFECTIVE, MOST_OFFERED = 400, 10_000_000
Advice = tuple[list[Message], list[tuple[Message, dict[str, Any]]]]


def misses_mass(density: Density, draws: Draws) -> bool:
    """Chains that all sit in one mode agree with each other, but not with the true marginals."""
    if not density.is_resolved:
        return False
    for axis, values in enumerate(draws.thinned(5000)):
        shares = density.survey.below(axis, np.sort(values, axis=None))
        gap = np.abs(shares - np.linspace(0, 1, len(shares))).max()
        if gap > 0.02 + 2.5 / np.sqrt(min(draws.effective_size, len(shares))):
            return True
    return False


def on_chains(density: Density, draws: Draws, settings: ChainSettings) -> Advice:
    longer = {"n_samples": max(10 * settings.n_samples, 1000)}
    if np.isnan(draws.r_hat):
        note = msg("There are too few samples to judge the chains by.")
    elif draws.r_hat > HIGHEST_R_HAT:
        note = msg(
            "R-hat is above {limit}: the chains have not settled, or sit in different modes. Run them for longer.",
            limit=HIGHEST_R_HAT,
        )
        longer["burn_in"] = min(max(4 * settings.burn_in, 500), MOST_BURN_IN)
    elif misses_mass(density, draws):
        note = msg("The samples differ from the true marginals, so the chains have probably missed a mode.")
        other = msg("Rejection sampling needs no chain, and reaches every mode.")
        return [note, other], [(msg("Use 16 chains"), {"chains": 16})] * (settings.chains < 16)
    elif draws.effective_size < FEWEST_EFFECTIVE:
        note = msg("An effective size under {limit} gives rough estimates. Draw more samples.", limit=FEWEST_EFFECTIVE)
    else:
        return [], []
    return [note], [(msg("Run for longer"), longer)] * (longer["n_samples"] <= MOST_OFFERED)


def on_proposal(draws: Draws, settings: MetropolisSettings, is_poor: bool) -> Advice:
    is_walk, share = settings.proposal == "random-walk", draws.acceptance
    if not draws.n_kept:
        return [], []
    if is_walk and not 0.1 < share < 0.7:
        note = (
            msg("Only {share:.1%} of proposals are accepted: the steps are too long.", share=share)
            if share < 0.5
            else msg("{share:.1%} of proposals are accepted: the steps are too short to get far.", share=share)
        )
        tuned = {"step_size": None, "burn_in": max(settings.burn_in, 500)}
        return [note], [(msg("Tune the step size"), tuned)] * (settings.step_size is not None or settings.burn_in < 500)
    if not is_walk and share < 0.1:
        note = msg("Only {share:.1%} of proposals are accepted: the proposal fits the target badly.", share=share)
        return [note], [(msg("Use a random walk"), {"proposal": "random-walk", "step_size": None})]
    return [], [(msg("Propose independently"), {"proposal": "independent", "step_size": None})] * (is_poor and is_walk)
