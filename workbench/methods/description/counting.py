"""What the two chi-square tests share: the statistic, where p comes from, and the doubts about it."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np
from pydantic import Field
from scipy import special, stats

from workbench.algorithms.statistics.counts import chi_square, noncentrality_interval, simulated, simulated_p
from workbench.core import apa
from workbench.core.arrays import Floats, Ints
from workbench.core.controls import Choice, ColumnChoice, Role, Section, Typed
from workbench.core.errors import InputError
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import p_clause
from workbench.core.request import Offer
from workbench.core.settings import Name, Seed, Settings
from workbench.data.column import Column
from workbench.figures.inference import Exact, Null
from workbench.figures.view import Headline
from workbench.methods.description.checks import expected_counts
from workbench.methods.description.tables import HEADINGS
from workbench.methods.description.tallies import cross_tabulated, likely_counts, likely_labels, weights_of
from workbench.methods.hypothesis import wording
from workbench.methods.hypothesis.groups import rows_left_out
from workbench.methods.hypothesis.runner import Check, HypothesisTest
from workbench.methods.hypothesis.settings import Confidence

MOST_CELLS_SIMULATED = 2 * 10**9
SIMULATED_BINS = 60

Counts = Annotated[
    Name | None,
    ColumnChoice(
        msg("Counts"),
        msg("How many cases each row stands for. Without it, each row is one."),
        Role.NUMBER,
        optional=True,
    ),
]
_SIMULATED: dict[str, Any] = {"section": Section.TEST, "when": {"p_from": ["simulation"]}}


class CountSettings(Settings):
    p_from: Annotated[
        str,
        Choice(
            msg("p from"),
            msg(
                "The χ² curve needs expected counts of about 5. The exact test is Fisher's for a 2 × 2 table, "
                "and the binomial for two labels. Simulation suits any size."
            ),
            {"chi-square": msg("χ² curve"), "exact": msg("Exact test"), "simulation": msg("Simulation")},
            section=Section.TEST,
        ),
    ] = "chi-square"
    simulations: Annotated[
        int, Field(ge=100, le=10**7), Typed(msg("Simulations"), msg("How many random tables to draw."), **_SIMULATED)
    ] = 10_000
    seed: Annotated[Seed, Typed(msg("Seed"), msg("The same seed gives the same random choices."), **_SIMULATED)] = 0
    confidence: Confidence = 0.95


OwnSettings = TypeVar("OwnSettings", bound=CountSettings)


class Tested(NamedTuple):
    values: dict[str, Any]
    """With the effect size, and its interval as `ci_low` and `ci_high`."""
    null: Null
    headlines: list[Headline]
    statistics: Message
    apa: list[Text]
    check: Check
    notes: list[Message]
    offers: list[Offer]

    def sentences(self, claim: Message, contrast: Message | None) -> tuple[Message, Message]:
        """The plain one, which may go on to say where the counts depart most; and the one for a paper."""
        plain = msg("{claim}: {statistics}.", claim=claim, statistics=self.statistics)
        if contrast:
            plain = msg(
                "{claim} ({statistics}): {contrast}.", claim=claim, statistics=self.statistics, contrast=contrast
            )
        return plain, msg("{claim}, {statistics}.", claim=claim, statistics=self.apa)


class Effect(NamedTuple):
    """√(χ² / (n × `scale`))."""

    name: str
    symbol: str
    scale: int


class CountTest(HypothesisTest[OwnSettings]):
    headings = HEADINGS
    exact_name: Message
    exact_offer: Message

    @abstractmethod
    def exact_p(self, observed: Ints, expected: Floats) -> float:
        """For one degree of freedom."""

    def choose(self, counts: str | None, named: Sequence[str | None]) -> tuple[str | None, list[Column]]:
        """The counts, which are guessed only along with every other column, and the likely columns of labels."""
        tally = likely_counts(self.table) if counts is None else None
        self.unused_counts = tally.name if tally and tally.name not in named else None
        if self.unused_counts and not any(named):
            counts, self.unused_counts = self.unused_counts, None
            self.notes.append(msg("“{name}” is taken as the number of cases in each row.", name=counts))
        return counts, likely_labels(self.table, named, counts) if None in named else []

    def count(self, columns: Sequence[Column], counts: str | None) -> Ints:
        weights = None if counts is None else weights_of(self.table.column(counts, "counts"), columns)
        found = cross_tabulated(columns, weights)
        rows = found if weights is None else cross_tabulated(columns, ~np.isnan(weights))
        self.notes += rows_left_out(len(self.table) - int(rows.sum()))
        if not found.any():
            raise InputError(
                msg("No cases are left to count in {names}. Choose other columns.", names=[one.name for one in columns])
            )
        return found

    def test(self, observed: Ints, expected: Floats, df: int, effect: Effect) -> Tested:
        settings, n = self.settings, int(observed.sum())
        statistic = float(chi_square(observed, expected)) if df else np.nan
        values = {"statistic": statistic, "df": df, "p": special.chdtrc(df, statistic)}
        null = Null(lambda: stats.chi2(df), "χ²", statistic, "greater", 1 - settings.confidence)
        source: Text = ""
        if settings.p_from != "chi-square" and df:
            values["asymptotic_p"] = values["p"]
            if settings.p_from == "exact":
                values["p"], source = self._exact(observed, expected, df), self.exact_name
                null = null._replace(remark=msg("The exact p does not come from this curve."))
            else:
                draws = self._simulated(observed, expected)
                values["p"], source = simulated_p(statistic, draws), msg("{count} simulations", count=len(draws))
                null = null._replace(distribution=lambda: _binned(draws), remark=msg("Simulated."))
        size, low, high = np.sqrt(
            np.append(statistic, noncentrality_interval(statistic, df, settings.confidence)) / (n * effect.scale)
        )
        most = 1 if observed.ndim == 2 else np.sqrt(n / expected.min() - 1)
        values |= {effect.name: size, "ci_low": low + 0 * size, "ci_high": min(high + 0 * size, most), "n": n}
        chi, p = wording.statistic_headlines("χ²", statistic, values["p"], df)
        sizes = brief_headline(HEADINGS[effect.name], (size, values["ci_low"], values["ci_high"]), settings.confidence)
        plain, cited = (
            msg("{p} ({source})", p=text, source=source) if source else text
            for text in (p_clause(values["p"]), apa.p_value(values["p"]))
        )
        check = expected_counts(expected, n)
        notes, offers = self._doubts(expected, df) if df and not check.holds and not source else ([], [])
        if tally := self.unused_counts:
            notes.insert(0, msg("Each row is counted once, but “{name}” looks like a column of counts.", name=tally))
            offers.insert(0, self.rerun(msg("Use the counts"), counts=tally))
        return Tested(
            values,
            null,
            [chi, p._replace(remark=source), sizes, Headline(msg("Cases"), f"{n:,}")],
            msg("χ²({df}) = {statistic:.2f}, {p}", df=df, statistic=statistic, p=plain),
            [
                f"χ²({df}, N = {n:,}) = {apa.number(statistic)}",
                cited,
                f"{effect.symbol} = {(apa.fraction if most == 1 else apa.number)(size)}",
            ],
            check._replace(holds=check.holds or bool(source)),
            notes,
            offers,
        )

    def _exact(self, observed: Ints, expected: Floats, df: int) -> float:
        if df > 1:
            message = msg("The exact test is for a 2 × 2 table or for two labels. Simulate p instead.")
            raise InputError(message, "p_from", self._simulation_offer())
        return self.exact_p(observed, expected)

    def _simulated(self, observed: Ints, expected: Floats) -> Floats:
        if observed.size * self.settings.simulations > MOST_CELLS_SIMULATED:
            message = msg(
                "A table this large can be simulated up to {limit} times. Ask for fewer.",
                limit=MOST_CELLS_SIMULATED // observed.size,
            )
            raise InputError(message, "simulations")
        return simulated(observed, expected, self.settings.simulations, self.settings.seed)

    def _simulation_offer(self) -> Offer:
        return self.rerun(msg("Simulate p"), p_from="simulation")

    def _doubts(self, expected: Floats, df: int) -> tuple[list[Message], list[Offer]]:
        note = msg(
            "{small} of {all} expected counts are below 5 (the least is {least:.2g}), so p may be off. {remedy}",
            small=np.count_nonzero(expected < 5),
            all=expected.size,
            least=expected.min(),
            remedy=msg("The exact test is safer.") if df == 1 else msg("A simulated p is safer."),
        )
        return [note], [self.rerun(self.exact_offer, p_from="exact") if df == 1 else self._simulation_offer()]


def brief_headline(name: Text, interval: Iterable[float], confidence: float) -> Headline:
    """An estimate and its bounds, in two digits so that they fit."""
    estimate, low, high = (value if value >= 100 else float(f"{value:.2g}") for value in interval)
    return wording.interval_headline(name, estimate, {"ci_low": low, "ci_high": high}, confidence)


def _binned(draws: Floats) -> Exact:
    counts, edges = np.histogram(draws, SIMULATED_BINS, (0, draws.max() + 0.1))
    return Exact((edges[:-1] + edges[1:]) / 2, counts / len(draws))
