"""The one runner of every test. A test picks its columns in its constructor, and gives an `Outcome` from `compute`."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from workbench.core.messages import Message, Text, msg
from workbench.core.request import Offer
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.figures.inference import Null, null_distribution
from workbench.figures.view import Content, Headline, Notice, Panel, Sheet, Tab, View
from workbench.methods.analysis import Analysis, OwnSettings
from workbench.methods.catalogue import find
from workbench.methods.hypothesis.ordinal import numbered
from workbench.methods.hypothesis.originals import originals

LEVEL = 0.05
"""Of the checks of assumptions."""


class Check(NamedTuple):
    """A row of the table `assumptions`."""

    check: str
    title: Message
    group: str
    n: int
    statistic: float
    p: float
    holds: bool
    """Whether the test can be trusted on this count. In a large sample it may be, however small `p` is."""


class Report(NamedTuple):
    """A table of the result."""

    title: Text
    sheet: Sheet
    is_placed: bool = False
    """Whether one of the test's own tabs shows it, in place of the Tables tab."""
    shown: Sheet | None = None
    """What the window shows of it, if that differs: names in place of ids, or another order."""


@dataclass(frozen=True, eq=False)
class Outcome:
    title: Text
    """The name of the test that was run."""
    values: Mapping[str, Any]
    """They also make the table `test`. One that is NaN is left out of both."""
    sentence: Message
    apa: Message | None
    headlines: Sequence[Headline]
    picture: Panel
    """Of the data."""
    null: Null | Panel | None
    """What stands beside the picture."""
    _: KW_ONLY
    undefined: Message | None = None
    """Why this data has no statistic, if it has none. It takes the place of the sentences and of the null."""
    tables: Mapping[str, Report] = field(default_factory=dict)
    """Those that are not placed share a tab with `test`, which has room for two. One named `test` replaces it."""
    tabs: Sequence[Tab] = ()
    checks: Sequence[Check] | None = None
    diagnostics: Sequence[Panel] = ()
    """Pictures beside the checks."""
    notes: Sequence[Message] = ()
    offers: Sequence[Offer] = ()
    """The best first: two are shown."""


class HypothesisTest(Analysis[OwnSettings]):
    headings: ClassVar[Mapping[str, Text]] = {}
    """What this test's values are called on screen, where `HEADINGS` does not say."""
    compares_columns: ClassVar[bool] = True
    """Whether its columns, if it has several, must be on one scale."""

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        """Subclasses take their columns from `self.table`, which may differ from the table given."""
        table, left_out = originals(table, settings)
        table, notes = numbered(table, settings, self.compares_columns)
        super().__init__(method, table, settings)
        self.notes += left_out + notes

    @abstractmethod
    def compute(self) -> Outcome:
        """Dividing NumPy numbers by zero is silent here, so whatever is undefined can simply be NaN."""

    def steps(self) -> Iterator[Step]:
        with np.errstate(all="ignore"):
            outcome = self.compute()
        yield Step(outcome, 1.0)

    def result(self, state: Outcome) -> Result:
        def tables() -> dict[str, pd.DataFrame]:
            frames = {name: report.sheet.frame for name, report in self._reports(state).items()}
            return frames if state.checks is None else frames | {"assumptions": _frame(state).drop(columns="title")}

        if state.undefined:
            sentence, values, notes = state.undefined, state.values, [state.undefined, *state.notes]
        else:
            sentence, notes = state.sentence, list(state.notes)
            apa, is_one_sided = state.apa, getattr(self.settings, "alternative", "") in ("less", "greater")
            apa = msg("{sentence} The test was one-tailed.", sentence=apa) if apa and is_one_sided else apa
            values = {**state.values, "apa": str(apa)} if apa else state.values
        offers = list({offer.label: offer for offer in state.offers}.values())
        return self._result(sentence, values, tables, notes, offers=offers[:2])

    def view(self, moment: Moment) -> View:
        state: Outcome = moment.state
        tables = [panel(name, report) for name, report in self._reports(state).items() if not report.is_placed]
        heights = (1, 1) if "test" in state.tables else (1, 3)
        tabs = [
            Tab("live", msg("Result"), [state.picture, *_beside(state)]),
            *state.tabs,
            Tab("tables", msg("Tables"), tables, heights, "stacked"),
        ]
        if state.checks is not None:
            checks = Panel("checks", msg("Checks"), lambda _: _checklist(state))
            tabs.append(Tab("assumptions", msg("Assumptions"), [checks, *state.diagnostics], (2, 1)))
        return View(state.undefined or state.sentence, state.headlines, tabs)

    def switch(self, label: Message, method: str, **changes: Any) -> Offer:
        """The offer of another test, with the columns, the direction and the level that it shares with this one."""
        fields = find(method).load().Settings.model_fields
        shared = {name: value for name, value in self.settings.model_dump().items() if name in fields}
        return Offer(label, method, shared | changes)

    def _reports(self, state: Outcome) -> dict[str, Report]:
        sheet = Sheet(pd.DataFrame([state.values]).dropna(axis=1), headings=self.headings)
        return {"test": Report(state.title, sheet), **state.tables}


def panel(key: str, report: Report) -> Panel:
    return Panel(key, report.title, lambda _: report.shown or report.sheet)


def _beside(state: Outcome) -> list[Panel]:
    null = state.null
    if isinstance(null, Null):
        return [] if state.undefined else [Panel("null", msg("Null distribution"), lambda _: null_distribution(null))]
    return [null] if null else []


def _frame(state: Outcome) -> pd.DataFrame:
    return pd.DataFrame(state.checks, columns=Check._fields)


def _checklist(state: Outcome) -> Content:
    if not state.checks:
        return Notice(msg("There are too few different values to check."))
    frame = _frame(state).assign(check=[check.title for check in state.checks], holds=list(map(_verdict, state.checks)))
    frame = frame.iloc[np.argsort([check.holds for check in state.checks], kind="stable")]
    has_p = frame["p"].notna().any()
    columns = ["check", *["group"] * (frame["group"].nunique() > 1), "holds", "p" if has_p else "n", "statistic"]
    caption = msg(
        "A small p speaks against an assumption. It is doubtful only if the departure could mislead this test."
    )
    return Sheet(frame[columns].dropna(axis=1, how="all"), caption if has_p else "", headings={"holds": msg("Verdict")})


def _verdict(check: Check) -> Message:
    return msg("doubtful") if not check.holds else msg("harmless") if check.p < LEVEL else msg("fine")
