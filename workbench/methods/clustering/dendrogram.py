"""The pictures of a hierarchy: its tree, and its merges among the points."""

from typing import Any, NamedTuple

import numpy as np

from workbench.algorithms.clusters.hierarchy import Hierarchy
from workbench.core.arrays import Floats, Ints
from workbench.core.messages import Text, hinted, msg
from workbench.core.numbers import format_number
from workbench.figures.charts import segments
from workbench.figures.figure import Axis, Figure, Picker, axis_of
from workbench.figures.marks import Boxes, Line, Mark, Points, Rule
from workbench.figures.palette import INK, MUTED, class_colours
from workbench.figures.view import Choices, Sheet
from workbench.methods.clustering.leaves import Leaves
from workbench.methods.clustering.pictures import MOST_COLOURS, MOST_KEYS, cluster_keys

MOST_UNFOLDED, FOLDED_TIPS, MOST_LINKS = 500, 40, 500
MOST_LISTED, WHOLE = 1000, -1
HEADINGS = {"step": msg("Step"), "height": msg("Height")}


class Cut(NamedTuple):
    n_clusters: int
    height: float
    by_height: bool


def dendrogram(tree: Hierarchy, leaves: Leaves, cut: Cut, n_merges: int | None, choices: Choices) -> Figure:
    """On its side, so that the leaves' names can be read. A large branch shows its top, and a click opens a fold."""
    root = 2 * tree.n - 2
    branch = choices["branch"] if tree.n <= choices.get("branch", WHOLE) < root else root
    is_folded = tree.sizes[branch] > MOST_UNFOLDED
    forks = tree.top_merges(branch, FOLDED_TIPS - 1 if is_folded else MOST_UNFOLDED)
    children, count = tree.children[forks - tree.n], cut.n_clusters if n_merges is None else tree.n - n_merges
    tips = np.setdiff1d(children, forks)
    tips = tips[np.argsort(-tree.starts[tips])]
    place = dict(zip(tips.tolist(), map(float, range(len(tips))), strict=True))
    for fork, (first, second) in zip(forks.tolist(), children.tolist(), strict=True):
        place[fork] = (place[first] + place[second]) / 2
    y, x = np.vectorize(place.get)(children.T), tree.heights[children.T]
    labels, colours = tree.labels(count), (*class_colours(MOST_COLOURS), MUTED)

    def shades(nodes: Ints) -> Ints:
        is_made = nodes < 2 * tree.n - count
        return np.where(is_made, labels[tree.order[tree.starts[nodes]]] % MOST_COLOURS, MOST_COLOURS)

    def brackets(key: str, which: Ints, colour: str, width: float) -> Line:
        top, (first, second) = tree.heights[forks[which]], y[:, which]
        across = segments(x[0, which], top, top, x[1, which])
        return Line(key, across, segments(first, first, second, second), colour, width=width)

    def describe(tip: int) -> Text:
        return msg("{name}. Click to open.", name=names[tip]) if tips[tip] >= tree.n else names[tip]

    def cut_at(height: float) -> dict[str, Any]:
        if cut.by_height:
            return {"distance_threshold": float(f"{max(height, 0):.4g}")}
        return {"n_clusters": tree.count_at(max(height, tree.levels[0] + 1e-300))}

    reach, at = float(tree.heights[forks].max()) or 1.0, np.arange(len(tips))
    names, fork_shades = [leaves.name_of(tree, tip) for tip in tips], shades(forks)
    strip = np.column_stack([0 * at - 0.05 * reach, np.where(tips < tree.n, -0.01 * reach, tree.heights[tips])])
    half = 0.4 if len(tips) <= FOLDED_TIPS else 0.5
    marks: list[Mark] = [
        Boxes(
            "tips",
            np.column_stack([strip, at - half, at + half]),
            [colours[shade] for shade in np.where((tips < tree.n) & (n_merges is not None), -1, shades(tips))],
            opacities=0.6,
            describe=describe,
            choose=lambda tip: ("branch", int(tips[tip]) if tips[tip] >= tree.n else branch),
        ),
        *(
            brackets(f"branches {shade}", fork_shades == shade, colours[shade], 1 if len(tips) > 60 else 1.6)
            for shade in np.unique(fork_shades)
        ),
    ]
    if n_merges:
        marks.append(brackets("latest", forks == tree.n + n_merges - 1, INK, 2.5))
    marks.append(Rule("cut", cut.height, INK, dashed=False, label=format_number(cut.height), on_drag=cut_at))
    options = _branches(tree, leaves, cut, branch)
    return Figure(
        marks,
        Axis(msg("height") if branch == root else msg("height in the branch"), -0.06 * reach, 1.08 * reach),
        axis_of("", names),
        caption=hinted(
            "", msg("Drag the line to cut. Click a bar to open it.") if is_folded else msg("Drag the line to cut.")
        ),
        pickers=[Picker("branch", msg("show"), options, WHOLE if branch == root else branch)],
    )


def merging(tree: Hierarchy, leaves: Leaves, cut: Cut, n_merges: int | None, choices: Choices) -> Figure:
    """The rows by cluster. Before the cut, a line joins the centres of each pair that has merged."""
    plane, count = leaves.space.plane(choices), cut.n_clusters if n_merges is None else tree.n - n_merges
    labels = tree.labels(count)
    is_alone = (np.bincount(labels) == 1) & (n_merges is not None)
    shades = np.where(is_alone[labels], MOST_COLOURS, labels % MOST_COLOURS)[leaves.nearest]

    def describe(row: int) -> Text:
        return msg("{name}: cluster {cluster}", name=leaves.name(row), cluster=labels[leaves.nearest[row]] + 1)

    colours = (*class_colours(MOST_COLOURS), MUTED)
    marks: list[Mark] = [Points("rows", plane.x, plane.y, colours, shades, size=7, describe=describe)]
    if n_merges:
        pairs = tree.children[:n_merges][-MOST_LINKS:].T
        x, y = (tree.means(_without_gaps(values[leaves.chosen]), pairs) for values in (plane.x, plane.y))
        marks += [
            Line("links", segments(*x), segments(*y), MUTED, width=1),
            Line("latest", x[:, -1], y[:, -1], INK, width=2.5),
            Points("joined", x[:, -1], y[:, -1], [INK], symbol="halo", size=16),
        ]
    caption = msg("Rows are seen on the plane of the first two principal components.") if plane.is_components else ""
    if leaves.every.is_given:
        caption = msg("A map that keeps the distances as well as a plane can.")
    return plane.figure(marks, legend=cluster_keys(count), caption=caption, held=())


def merge_sheet(tree: Hierarchy, leaves: Leaves) -> Sheet:
    table = leaves.merges(tree).tail(MOST_LISTED)
    first, second = (
        [
            str(leaves.name_of(tree, node) if node < tree.n else msg("step {number}", number=node - tree.n + 1))
            for node in side
        ]
        for side in tree.children[-MOST_LISTED:].T.tolist()
    )
    caption = (
        msg("The last {shown} of {all} merges.", shown=len(table), all=tree.n - 1) if len(table) < tree.n - 1 else ""
    )
    return Sheet(table.assign(first=first, second=second), caption, headings=HEADINGS)


def _branches(tree: Hierarchy, leaves: Leaves, cut: Cut, shown: int) -> dict[int, Text]:
    options: dict[int, Text] = {WHOLE: msg("the whole tree")}
    for number, node in enumerate(tree.roots(cut.n_clusters)[:MOST_KEYS].tolist(), 1):
        if node >= tree.n:
            options[node] = msg("cluster {number}", number=number)
    options.setdefault(shown, msg("a branch of {rows}", rows=leaves.name_of(tree, shown)))
    options.pop(2 * tree.n - 2, None)
    return options


def _without_gaps(values: Floats) -> Floats:
    gaps = np.isnan(values)
    return np.where(gaps, 0 if gaps.all() else np.median(values[~gaps]), values) if gaps.any() else values
