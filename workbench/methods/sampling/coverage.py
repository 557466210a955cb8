"""Making the envelope that the settings ask for, and refusing one that does not cover the density."""

from collections.abc import Callable

import numpy as np

from workbench.algorithms.sampling.envelopes import Bell, Box, Envelope, Shaped, Steps
from workbench.algorithms.sampling.survey import Survey
from workbench.core.arrays import Floats
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.numbers import format_number
from workbench.core.request import Offer
from workbench.methods.sampling.density import Density
from workbench.methods.sampling.settings import RejectionSettings

NEGLIGIBLE = 1e-9
"""The share of the mass that a box of our own leaves beyond each side."""
LEAST_ACCEPTANCE, MARGIN = 1e-4, np.log(1.01)
Rerun = Callable[..., Offer]


def covering(density: Density, settings: RejectionSettings, rerun: Rerun) -> Envelope:
    found = density.survey
    if not density.is_settled or found.highest(found.program.log_density)[1] > 3:
        raise uncoverable(settings)
    if settings.envelope == "steps":
        envelope: Envelope = Steps(found)
    else:
        n = len(found.axes)
        bell = Bell(found.bulk[0], found.bulk[1] * settings.spread, n)
        shape = _box(found, settings, rerun) if settings.envelope == "box" else bell
        needed = _needed_height(found, shape)
        envelope = shape.at_height(needed + MARGIN)
        if settings.height is not None and found.log_mass - envelope.log_mass > np.log(LEAST_ACCEPTANCE):
            if np.log(settings.height) < needed - 1e-9:
                raise too_low(needed, rerun)
            envelope = shape.at_height(np.log(settings.height))
    if found.log_mass - envelope.log_mass < np.log(LEAST_ACCEPTANCE):
        if settings.envelope == "steps":
            raise uncoverable(settings)
        problem = msg(
            "To cover the density, tails included, this envelope would refuse nearly every proposal. Use fitted steps."
        )
        raise InputError(problem, "envelope", fitted_steps(rerun))
    return envelope


def fitted_steps(rerun: Rerun) -> Offer:
    return rerun(msg("Use fitted steps"), envelope="steps", box=None, height=None, spread=RejectionSettings().spread)


def too_low(log_needed: float, rerun: Rerun) -> InputError:
    problem = msg(
        "The density rises above the envelope, which would bias the samples. Raise the height to {needed} or more.",
        needed=format_number(np.exp(min(log_needed, 700)) * 1.001),
    )
    return InputError(problem, "height", rerun(msg("Raise the envelope"), height=None))


def uncoverable(settings: RejectionSettings) -> InputError:
    problem = msg("No envelope was found that covers this density: it is unbounded, or too thin. Use a Markov chain.")
    same = {"target": settings.target, "density": settings.density, "n_samples": settings.n_samples}
    return InputError(problem, "density", Offer(msg("Use Metropolis–Hastings"), "metropolis-hastings", same))


def _needed_height(found: Survey, shape: Shaped) -> float:
    def excess(x: Floats, y: Floats) -> Floats:
        heights = shape.log_height(x, y)
        return found.program.log_density(x, y) - np.where(heights > -np.inf, heights, np.inf)

    return found.highest(excess)[0]


def _box(found: Survey, settings: RejectionSettings, rerun: Rerun) -> Box:
    n, sides = len(found.axes), np.array([[0.0, 1.0], [0.0, 1.0]])
    for axis in found.axes:  # one cell further, which may hold the edge of the density
        first, last = np.searchsorted(np.cumsum(found.marginals[axis]), [NEGLIGIBLE, 1 - NEGLIGIBLE])
        sides[axis] = found.edges[axis].take([first - 1, last + 2], mode="clip")
    if settings.box is not None:
        if len(settings.box) != 2 * n or min(np.diff(settings.box)[::2]) <= 0:
            form = msg("Give the box as left, right; with bottom, top as well if there is a y. The lower comes first.")
            raise InputError(form, "box")
        sides[:n] = np.reshape(settings.box, (n, 2))
        inside = [
            np.diff(np.clip(edges, *ends)) / np.diff(edges) for edges, ends in zip(found.edges, sides, strict=True)
        ]
        # Any less would not amount to one sample in the whole run.
        if (missed := 1 - inside[0] @ found.weighed[0] @ inside[1]) > min(1e-4, 0.1 / settings.n_samples):
            problem = msg(
                "The box misses {percent}% of the density, which would bias the samples. Widen it.",
                percent=format_number(100 * missed, 2),
            )
            raise InputError(problem, "box", rerun(msg("Widen the box"), box=None))
    return Box(sides[:, 0], sides[:, 1] - sides[:, 0], n)
