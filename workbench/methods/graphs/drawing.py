"""The graph with its ranks. Of a large one, the top nodes and the strongest flows between them."""

import numpy as np

from workbench.algorithms.graphs.layout import lay_out
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, hinted, msg
from workbench.figures.figure import Axis, Figure, Picker
from workbench.figures.marks import Arrows, Labels, Mark, Points
from workbench.figures.palette import ACCENT, MUTED, class_colours
from workbench.figures.view import Choices
from workbench.methods.graphs.links import Links

COUNTS, USUAL_COUNT, ARROWS_PER_NODE = (10, 25, 50, 100), 25, 2.4
SMALLEST_DOT, LARGEST_DOT = 5, 38


def leaders(ranks: Floats, count: int) -> Ints:
    """Highest first, and equals in the order of their nodes."""
    least = np.partition(ranks, -count)[-count] if count < len(ranks) else -np.inf
    nodes = np.append(np.flatnonzero(ranks > least), np.flatnonzero(ranks == least)[:count])[:count]
    return nodes[np.argsort(-ranks[nodes], kind="stable")]


class Drawing:
    """Nodes and arrows are chosen, placed and scaled by one set of `ranks`, so that they stay put from step to step."""

    def __init__(self, links: Links, ranks: Floats, count: int) -> None:
        self.links, self.nodes = links, leaders(ranks, count)
        shares = links.graph.shares_among(self.nodes)
        flows = ranks[self.nodes, None] * shares
        self.n_arrows = int(np.count_nonzero(shares))
        between = flows * (1 - np.eye(len(flows)))
        # Each node keeps its strongest inflow, so that none seems to be cut off.
        merits = np.where(shares > 0, flows + ((between == between.max(axis=0)) & (between > 0)), -1).ravel()
        shown = leaders(merits, round(ARROWS_PER_NODE * count))[: self.n_arrows]
        self.tails, self.heads = np.divmod(shown, len(flows))
        self.shares, is_linked = shares[self.tails, self.heads], np.zeros(flows.shape, bool)
        is_linked[self.tails, self.heads] = True
        self.places, self.largest_rank, self.largest_flow = lay_out(is_linked), ranks.max(), between.max() or 1
        self.names = list(map(links.name, self.nodes))

    def figure(self, all_ranks: Floats, choices: Choices, pickers: list[Picker]) -> Figure:
        ranks, (x, y) = all_ranks[self.nodes], self.places.T
        sizes = np.clip(LARGEST_DOT * np.sqrt(ranks / self.largest_rank), SMALLEST_DOT, 1.3 * LARGEST_DOT).round()
        widths = 0.5 + 2.2 * np.minimum(ranks[self.tails] * self.shares / self.largest_flow, 1.3)
        ends, is_chosen = (
            np.hstack([self.places[self.tails], self.places[self.heads]]),
            self.nodes == choices.get("row"),
        )
        kinds = np.select([is_chosen[self.heads], is_chosen[self.tails]], [1, 2])
        colours = MUTED, ACCENT, class_colours(2)[1]
        marks: list[Mark] = [
            Arrows(
                f"links {kind}",
                ends[own := kinds == kind],
                colour,
                widths=widths[own],
                opacity=0.9 if kind else 0.2 if is_chosen.any() else 0.65,
                gaps=sizes[self.heads[own]] / 2 + 1,
                bend=0.09,
            )
            for kind, colour in enumerate(colours)
        ]
        marks += [self._dots(np.flatnonzero(sizes == size), size, ranks) for size in np.unique(sizes)[::-1]]
        marks.append(Labels("names", x, y, self.names, sizes / 2 + 1))
        axes = Axis("", -0.1, 1.1, [""]), Axis("", -0.1, 1.16, [""])
        return Figure(marks, *axes, caption=self._caption(), pickers=pickers)

    def _dots(self, some: Ints, size: float, ranks: Floats) -> Points:
        def describe(dot: int) -> Text:
            return msg("{name}: {value}", name=self.names[some[dot]], value=ranks[some[dot]])

        x, y = self.places[some].T
        return Points(f"nodes {size}", x, y, size=float(size), rows=self.nodes[some], describe=describe)

    def _caption(self) -> Text:
        key = hinted(msg("Area is rank, and width is the rank that flows."), msg("Click a node for its links."))
        if len(self.nodes) == self.links.graph.n and len(self.tails) == self.n_arrows:
            return key
        return msg(
            "The top {shown} of {all} nodes, and their {arrows} strongest links. {key}",
            shown=len(self.nodes),
            all=self.links.graph.n,
            arrows=len(self.tails),
            key=key,
        )
