"""Metropolis–Hastings and Gibbs sampling."""

from collections.abc import Iterator
from functools import partial
from typing import Any, TypeVar

import numpy as np

from workbench.algorithms.sampling.chains import GIBBS, INDEPENDENT, WALK, Chains, scattered_starts
from workbench.core.arrays import Floats
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, hinted, msg
from workbench.core.request import Offer
from workbench.data.table import Table
from workbench.figures.charts import segments
from workbench.figures.figure import Figure, Key
from workbench.figures.marks import Line, Mark, Points
from workbench.figures.palette import ACCENT, DANGER, INK, class_colours
from workbench.figures.view import Choices, Headline, Panel
from workbench.methods.sampling import advice, pictures
from workbench.methods.sampling.density import place
from workbench.methods.sampling.draws import Draws
from workbench.methods.sampling.runner import Sampler
from workbench.methods.sampling.settings import ChainSettings, MetropolisSettings

OwnSettings = TypeVar("OwnSettings", bound=ChainSettings)
MOST_FOLLOWED, MOST_SCATTERED = 300, 20_000


class MarkovSampler(Sampler[OwnSettings]):
    kind: int
    step_size: float | None = None

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        super().__init__(method, table, settings)
        n_draws = settings.n_samples + settings.chains * settings.burn_in
        require_memory(16 * n_draws + 24 * settings.n_samples, msg("Shorten the burn-in, or use fewer chains."))
        self.starts = scattered_starts(self.survey, settings.chains, np.random.default_rng(settings.seed))
        if settings.start is not None:
            n, offer = len(self.survey.axes), self.rerun(msg("Choose a start for me"), start=None)
            if len(settings.start) < n or len(settings.start) > 2:
                raise InputError(msg("Give the start as x, y; or as x, for a density of x alone."), "start", offer)
            self.starts[:n, 0] = settings.start[:n]
            if not np.isfinite(self.survey.program.log_density(*self.starts[:, 0])):
                problem = msg("There is no density at {place}. Start somewhere else.", place=place(*settings.start[:n]))
                raise InputError(problem, "start", offer)

    def snapshots(self) -> Iterator[tuple[Draws, float]]:
        settings, burn_in, is_open = self.settings, self.settings.burn_in, self.step_size is None
        length = burn_in + -(-settings.n_samples // settings.chains)
        scales = self.survey.bulk[1] * (1.7 if self.kind == WALK else 1) if is_open else np.full(2, self.step_size)
        n_tuned = burn_in if is_open and self.kind == WALK else 0
        chains = Chains(self.survey, self.kind, self.starts, length, scales, n_tuned, settings.seed)
        tried, n_accepted, counted_from = np.empty((0, 4)), 0.0, 0
        while (before := chains.n_done) < length:
            if before == burn_in:
                n_accepted, counted_from = 0.0, before
            n = min(self.stride(before, settings.chains), (burn_in if before < burn_in else length) - before)
            share, proposals = chains.advance(n)
            n_accepted, done = n_accepted + share * n, chains.n_done
            points = chains.points[:, :, : done + 1]
            if done <= MOST_FOLLOWED:
                chances, moved = np.exp(np.minimum(proposals[:, 2], 0)), points[0, 0, before + 1 :] == proposals[:, 0]
                tried = np.vstack([tried, np.column_stack([proposals[:, :2], chances, moved])])
            facts = settings.n_samples, n_accepted / (done - counted_from), done, tried, n == 1, done == length
            yield Draws(points, burn_in + 1, *facts, chains.step_size), done / length

    def findings(self, draws: Draws) -> tuple[dict[str, Any], list[Message], list[Offer]]:
        notes, changes = advice.on_chains(self.density, draws, self.settings)
        return {}, notes, [self.rerun(label, **change) for label, change in changes]

    def verdict(self, draws: Draws) -> Message:
        numbers = {"n": draws.n_kept, "size": draws.effective_size}
        if draws.r_hat > advice.UNTRUSTED_R_HAT:
            return msg("The chains do not agree yet, so these {n:,} samples should not be trusted.", **numbers)
        if advice.misses_mass(self.density, draws):
            return msg("These {n:,} samples miss part of the density, and should not be trusted.", **numbers)
        return msg("These {n:,} samples are worth about {size:,.0f} independent ones.", **numbers)

    def caption(self, draws: Draws) -> Message:
        if draws.is_single and draws.is_followed:
            return self.move(draws)
        if draws.n_rounds <= self.settings.burn_in:
            return msg("burn-in: {n:,} draws in each chain", n=draws.n_rounds)
        return msg("{n:,} draws kept in each chain", n=draws.kept.shape[2])

    def picture(self, draws: Draws, _: Choices) -> Figure:
        n, start = len(draws.points), self._placed(draws.points[:, 0, :1])
        if draws.is_followed and not draws.is_last:
            marks, legend = self.path(draws)
        else:
            shown = draws.thinned(MOST_SCATTERED if n == 2 else 2500) if draws.n_kept else draws.points[:, :, -600:]
            colours, index = class_colours(shown.shape[1]), np.repeat(np.arange(shown.shape[1]), shown.shape[2])
            order = np.random.default_rng(0).permutation(len(index))  # or the last chain would hide the others
            x, y = self._placed(shown.reshape(n, -1)[:, order])
            y = y if n == 2 else y * np.random.default_rng(0).random(len(y))
            marks = [Points("samples", x, y, colours, index[order], size=3)]
            legend = [Key(msg("chain {n}", n=number), one) for number, one in enumerate(colours[:8], 1)]
        return pictures.over_density(
            self.density,
            [*marks, Points("start", *start, [INK], symbol="ring", size=12)],
            *start,
            legend=[*legend, Key(msg("start"), INK, "ring")],
            caption=hinted(msg("{formula}.", formula=self.density.formula), msg("Click to choose a start.")),
            on_click=lambda *at: {"start": [float(f"{value:.6g}") for value in at[:n]]},
        )

    def path(self, draws: Draws) -> tuple[list[Mark], list[Key]]:
        """The first chain's."""
        x, y = self._placed(draws.points[:, 0])
        (to_x, to_y), is_accepted = self._placed(draws.tried.T[: len(draws.points)]), draws.tried[:, 3]
        no = is_accepted == 0
        marks = [
            Line(
                "refusals",
                segments(x[:-1][no], to_x[no])[-30:],
                segments(y[:-1][no], to_y[no])[-30:],
                DANGER,
                width=1,
                dashed=True,
            ),
            Line("path", x, y, ACCENT, width=1),
            *pictures.verdicts(to_x, to_y, is_accepted, 7),
            Points("now", x[-1:], y[-1:], [INK], symbol="halo", size=18),
        ]
        return marks, [pictures.ACCEPTED, pictures.REFUSED]

    def _placed(self, points: Floats) -> tuple[Floats, Floats]:
        """Values of x alone are drawn on the density's curve."""
        if len(points) == 2:
            return points[0], points[1]
        return points[0], pictures.heights(self.survey, self.survey.program.log_density(points[0], points[0]))


class MetropolisHastings(MarkovSampler[MetropolisSettings]):
    Settings = MetropolisSettings

    def __init__(self, method: str, table: Table, settings: MetropolisSettings) -> None:
        super().__init__(method, table, settings)
        self.kind, self.step_size = WALK if settings.proposal == "random-walk" else INDEPENDENT, settings.step_size

    def findings(self, draws: Draws) -> tuple[dict[str, Any], list[Message], list[Offer]]:
        _, notes, offers = super().findings(draws)
        remarks, changes = advice.on_proposal(draws, self.settings, is_poor=bool(notes))
        better = [self.rerun(label, **change) for label, change in changes]
        return {"step_size": draws.proposal}, [*notes, *remarks], [*better, *offers]

    def acceptance(self, draws: Draws) -> Headline:
        """While the picture and the caption follow the first chain, so does this."""
        if not draws.is_followed or draws.is_last:
            return super().acceptance(draws)
        return Headline(msg("Acceptance"), f"{draws.tried[:, 3].mean():.1%}", msg("chain {n}", n=1))


class Gibbs(MarkovSampler[ChainSettings]):
    Settings = ChainSettings
    kind = GIBBS

    def move(self, draws: Draws) -> Message:
        if len(draws.points) == 1:
            return super().move(draws)
        x, y = draws.points[:, 0, -1]
        return msg("draw x = {x:.3g} given y, then y = {y:.3g} given x", x=x, y=y)

    def path(self, draws: Draws) -> tuple[list[Mark], list[Key]]:
        if len(draws.points) == 1:
            return super().path(draws)
        x, y = draws.points[:, 0]
        stairs = np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]
        marks = [
            Line("path", *stairs, ACCENT, width=1),
            Line("sweep", stairs[0][-3:], stairs[1][-3:], INK, width=2.5),
            Points("accepted", x[1:], y[1:], size=7),
        ]
        return marks, [Key(msg("draw"), ACCENT), Key(msg("latest sweep"), INK, "line")]

    def side_panels(self, draws: Draws) -> list[Panel]:
        if len(draws.points) == 1:
            return super().side_panels(draws)
        (_, x), (earlier_y, y) = draws.points[:, 0, -2:]
        return [
            Panel("x given y", msg("x given y"), partial(pictures.conditional, self.survey, 0, earlier_y, x)),
            Panel("y given x", msg("y given x"), partial(pictures.conditional, self.survey, 1, x, y)),
        ]
