"""PageRank."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from workbench.algorithms.graphs.pagerank import Ranking, power_steps
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import format_number
from workbench.core.result import Result
from workbench.core.steps import Moment, Step
from workbench.data.table import Table
from workbench.figures.charts import ranking, trace
from workbench.figures.figure import Figure, Picker
from workbench.figures.view import Choices, Headline, Panel, Sheet, Tab, View
from workbench.methods.analysis import Analysis
from workbench.methods.graphs.drawing import COUNTS, USUAL_COUNT, Drawing, leaders
from workbench.methods.graphs.links import Links, choose_ends, doubts
from workbench.methods.graphs.settings import PageRankSettings

MOST_BARS, MOST_LISTED = 15, 10_000
HEADINGS = {
    "place": msg("Place"),
    "node": msg("Node"),
    "rank": msg("PageRank"),
    "links_in": msg("Links in"),
    "links_out": msg("Links out"),
}


class PageRank(Analysis[PageRankSettings]):
    Settings = PageRankSettings

    def __init__(self, method: str, table: Table, settings: PageRankSettings) -> None:
        super().__init__(method, table, settings)
        self.settings = settings.filled(**(ends := choose_ends(table, settings)))
        self.links = Links(table, self.settings)
        self.graph = self.links.graph
        self.notes = [*doubts(table, settings, ends, self.graph), *self.links.notes]
        self.jumps = self.links.jumps(settings.personalisation)
        self.n_dead_ends = int(np.count_nonzero(self.graph.out_weights == 0))
        self._guide = self.jumps
        """The ranks that the drawing is arranged by: those of the first iteration, and then the last."""
        self._drawn: tuple[Floats, int, Drawing] | None = None

    def steps(self) -> Iterator[Step]:
        settings = self.settings
        for now in power_steps(self.graph, self.jumps, settings.damping, settings.tol, settings.max_iter):
            if now.iteration in (1, settings.max_iter) or now.change <= settings.tol:
                self._guide = now.ranks
            change = np.log10(max(now.change, 1e-17))
            progress = max(now.iteration / settings.max_iter, change / np.log10(min(max(settings.tol, 1e-17), 0.1)))
            yield Step(now, min(progress, 1), {"iteration": now.iteration, "change": change}, now.ranks.nbytes)

    def result(self, state: Ranking) -> Result:
        top, notes = int(state.ranks.argmax()), []
        if state.iteration == self.settings.max_iter and state.change > self.settings.tol:
            notes.append(msg("The ranks were still changing. Allow more iterations, or lower the damping."))
        if self.graph.n > 1 and self.graph.shares_among(np.array([top])).item() > 1 - 1e-9:
            message = msg("“{name}” links only to itself, which inflates its rank.", name=self.links.name(top))
            notes.append(message)
        values = {
            "top_node": self.links.name(top),
            "top_rank": state.ranks[top],
            "nodes": self.graph.n,
            "links": self.links.n_links,
            "dead_ends": self.n_dead_ends,
            "iterations": state.iteration,
            "change": state.change,
        }
        return self._result(self._sentence(state), values, lambda: {"ranks": self._table(state, self.graph.n)}, notes)

    def view(self, moment: Moment) -> View:
        now: Ranking = moment.state
        dead_ends = counted("{n} dead end", "{n} dead ends", self.n_dead_ends)
        headlines = [
            Headline(msg("Nodes"), f"{self.graph.n:,}", dead_ends),
            Headline(msg("Links"), f"{self.links.n_links:,}"),
            Headline(msg("Iterations"), str(now.iteration)),
            Headline(msg("Change"), format_number(now.change, 2)),
        ]
        live = [
            Panel("graph", msg("Graph"), partial(self._graph, now)),
            Panel("leaders", msg("Highest ranks"), partial(self._leaders, now)),
        ]
        detail = [
            Panel("ranks", msg("Ranks"), partial(self._sheet, now)),
            Panel("convergence", msg("Convergence"), partial(_convergence, moment)),
        ]
        tabs = [Tab("live", msg("Live"), live, (2, 1)), Tab("ranks", msg("Ranks and convergence"), detail, (3, 2))]
        caption = msg("start where the jumps land")
        if now.iteration:
            caption = msg("pass rank along the links: {moved:.2g} of it moves", moved=now.change / 2)
        return View(self._sentence(now), headlines, tabs, caption)

    def _sentence(self, now: Ranking) -> Message:
        top = int(now.ranks.argmax())
        facts = {"name": self.links.name(top), "nodes": self.graph.n, "share": format_number(100 * now.ranks[top], 3)}
        if others := int(np.count_nonzero(now.ranks >= now.ranks[top] * (1 - 1e-9))) - 1:
            return counted(
                "“{name}” and {n} other rank first of {nodes} nodes, with {share}% of the rank each.",
                "“{name}” and {n} others rank first of {nodes} nodes, with {share}% of the rank each.",
                others,
                **facts,
            )
        return msg("“{name}” ranks first of {nodes} nodes, with {share}% of all the rank.", **facts)

    def _table(self, now: Ranking, count: int) -> pd.DataFrame:
        nodes: Ints = leaders(now.ranks, count)
        columns = {"node": self.links.names.take(nodes).to_pandas(), "rank": now.ranks[nodes]}
        degrees = {"links_in": self.graph.n_in[nodes], "links_out": self.graph.n_out[nodes]}
        return pd.DataFrame({"place": np.arange(1, len(nodes) + 1), **columns, **degrees})

    def _sheet(self, now: Ranking, _: Choices) -> Sheet:
        caption = msg("The largest {shown} of {all}.", shown=MOST_LISTED, all=self.graph.n)
        return Sheet(self._table(now, MOST_LISTED), caption if self.graph.n > MOST_LISTED else "", headings=HEADINGS)

    def _leaders(self, now: Ranking, _: Choices) -> Figure:
        nodes = leaders(now.ranks, MOST_BARS)
        return ranking(list(map(self.links.name, nodes)), 100 * now.ranks[nodes], msg("% of all rank"))

    def _graph(self, now: Ranking, choices: Choices) -> Figure:
        count = choices["nodes"] if choices.get("nodes") in COUNTS else USUAL_COUNT
        guide, drawn = self._guide, self._drawn
        if drawn is None or drawn[0] is not guide or drawn[1] != count:
            self._drawn = drawn = guide, count, Drawing(self.links, guide, count)
        offered = COUNTS[: max(bisect_left(COUNTS, self.graph.n), COUNTS.index(count)) + 1]
        picker = Picker("nodes", msg("nodes"), {one: str(min(one, self.graph.n)) for one in offered}, count)
        return drawn[2].figure(now.ranks, choices, [picker] if self.graph.n > COUNTS[0] else [])


def _convergence(moment: Moment, _: Choices) -> Figure:
    figure = trace(moment, "change", msg("total change in rank"))
    return replace(figure, y=figure.y._replace(log=True))
