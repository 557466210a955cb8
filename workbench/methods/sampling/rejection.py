"""Rejection sampling."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

import numpy as np

from workbench.algorithms.parallel import each
from workbench.algorithms.sampling.envelopes import Bell, Box, Envelope, Shaped
from workbench.core.arrays import Floats
from workbench.core.messages import Message, counted, msg
from workbench.core.request import Offer
from workbench.data.table import Table
from workbench.figures.figure import Figure, Key
from workbench.figures.marks import Curve, Line, Mark, Points
from workbench.figures.palette import INK, class_colours
from workbench.figures.view import Choices
from workbench.methods.sampling import coverage, pictures
from workbench.methods.sampling.draws import Draws
from workbench.methods.sampling.runner import Sampler
from workbench.methods.sampling.settings import RejectionSettings

MOST_SHOWN, MOST_ATTEMPTS, BLOCK = 2000, 16, 2**14
OUTLINE = class_colours(2)[1]


class Rejection(Sampler[RejectionSettings]):
    Settings = RejectionSettings

    def __init__(self, method: str, table: Table, settings: RejectionSettings) -> None:
        super().__init__(method, table, settings)
        self.envelope = coverage.covering(self.density, settings, self.rerun)

    def snapshots(self) -> Iterator[tuple[Draws, float]]:
        """Every proposal tests the envelope. If it fails, the samples so far are biased, and are thrown away."""
        envelope, random = self.envelope, np.random.default_rng(self.settings.seed)
        for _ in range(MOST_ATTEMPTS):
            if (breach := (yield from self._attempt(envelope, random))) is None:
                return
            envelope = envelope.raised(*breach)
            if isinstance(envelope, Shaped) and self.settings.height is not None:
                raise coverage.too_low(envelope.log_peak, self.rerun)
        raise coverage.uncoverable(self.settings)

    def findings(self, draws: Draws) -> tuple[dict[str, Any], list[Message], list[Offer]]:
        values, notes, offers = {"proposals": draws.n_rounds}, [], []
        if isinstance(draws.proposal, Shaped) and abs(draws.proposal.log_peak) < 700:
            values["height"] = np.exp(draws.proposal.log_peak)
        if draws.proposal is not self.envelope:
            notes.append(msg("The density rose above the first envelope, so it was raised and sampling began again."))
        if draws.is_last and draws.acceptance < 0.05 and self.settings.envelope != "steps":
            notes.append(msg("Few proposals are accepted. The samples are sound, but a closer envelope is quicker."))
            offers.append(coverage.fitted_steps(self.rerun))
        return values, notes, offers

    def verdict(self, draws: Draws) -> Message:
        numbers = {"n": draws.n_kept, "tried": draws.n_rounds}
        return msg("{n:,} of {tried:,} proposals were accepted, as independent samples.", **numbers)

    def caption(self, draws: Draws) -> Message:
        if not (draws.is_single and draws.is_followed):
            return counted("{n} proposal", "{n} proposals", draws.n_rounds)
        return self.move(draws)

    def picture(self, draws: Draws, _: Choices) -> Figure:
        envelope, (x, y, _chance, is_accepted), top = draws.proposal, draws.tried.T, 0.0
        marks: list[Mark] = []
        if len(draws.points) == 1:

            def height(x: Floats) -> Floats:
                return pictures.heights(self.survey, envelope.log_height(x, np.full_like(x, 0.5)))

            marks, top = [Curve("envelope", height, OUTLINE)], float(height(x).max())
        elif isinstance(envelope, Box):
            corners = envelope.origin[:, None] + envelope.width[:, None] * np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]])
            marks = [Line("envelope", corners[0], corners[1], OUTLINE)]
        elif isinstance(envelope, Bell):
            turn = np.linspace(0, 2 * np.pi, 100)
            ring = envelope.origin[:, None] + 2 * envelope.width[:, None] * np.array([np.cos(turn), np.sin(turn)])
            marks = [Line("envelope", ring[0], ring[1], OUTLINE)]
        legend = [pictures.ACCEPTED, pictures.REFUSED, *[Key(msg("envelope"), OUTLINE, "line")] * len(marks)]
        marks += pictures.verdicts(x, y, is_accepted, 7 if len(x) < 300 else 4)
        if draws.is_single:
            marks.append(Points("now", x[-1:], y[-1:], [INK], symbol="halo", size=18))
        caption = counted(
            "{formula}. The first proposal.",
            "{formula}. The first {n:,} proposals.",
            len(x),
            formula=self.density.formula,
        )
        reach = np.array([envelope.origin, envelope.origin + envelope.width]).T if isinstance(envelope, Box) else ()
        return pictures.over_density(self.density, marks, *reach, top=top, legend=legend, caption=caption)

    def _attempt(
        self, envelope: Envelope, random: np.random.Generator
    ) -> Generator[tuple[Draws, float], None, tuple[Floats, Floats] | None]:
        """Ends early with any points at which the density is above the envelope, and by how much."""
        wanted, n_variables = self.settings.n_samples, len(self.survey.axes)
        points, tried = np.empty((n_variables, 1, wanted)), np.empty((0, 4))
        n_kept = n_tried = 0
        while n_kept < wanted:
            n = self.stride(n_tried)
            sizes = [min(BLOCK, n - first) for first in range(0, n, BLOCK)]
            streams = random.spawn(len(sizes)) if n > BLOCK else [random]
            for batch in each(partial(self._propose, envelope), list(zip(sizes, streams, strict=True))):
                at, log_heights, excess, slack, accepted = batch
                if excess.max() > 1e-9:
                    return at[:, excess > 0], excess[excess > 0]
                accepted = accepted[: wanted - n_kept]
                points[:, 0, n_kept : n_kept + len(accepted)] = at[:n_variables].take(accepted, axis=1)
                n_kept += len(accepted)
                n_used = int(accepted[-1]) + 1 if n_kept == wanted else len(excess)
                if (room := min(MOST_SHOWN - len(tried), n_used)) > 0:
                    y = at[1] if n_variables == 2 else pictures.heights(self.survey, log_heights - slack)
                    tried = np.vstack([tried, np.column_stack([at[0], y, np.exp(excess), excess > -slack])[:room]])
                n_tried += n_used
                if n_kept == wanted:
                    break
            facts = wanted, n_kept / n_tried, n_tried, tried, n == 1, n_kept == wanted
            yield Draws(points[:, :, :n_kept], 0, *facts, envelope), n_kept / wanted
        return None

    def _propose(self, envelope: Envelope, batch: tuple[int, np.random.Generator]) -> tuple[Floats, ...]:
        n, random = batch
        at, log_heights = envelope.draw(n, random)
        excess, slack = self.survey.program.checked(*at) - log_heights, random.standard_exponential(n)
        return at, log_heights, excess, slack, np.flatnonzero(excess > -slack)
