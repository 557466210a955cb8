"""A tree as a diagram, and the link between its nodes and the data's picture."""

from collections.abc import Sequence

import numpy as np

from workbench.algorithms.tree.structure import Tree
from workbench.core.arrays import Floats
from workbench.core.messages import Text, counted, msg
from workbench.core.numbers import format_number
from workbench.evaluation.training import Fitted
from workbench.figures.diagram import Card, Diagram, lay_out
from workbench.figures.figure import Key
from workbench.figures.marks import Field, Mark, Surface
from workbench.figures.palette import ACCENT
from workbench.figures.view import Choices
from workbench.methods.plane import Plane
from workbench.methods.supervised.boundary import Boundary
from workbench.methods.trees.wording import Wording

_SHADOW, _DIMMED = "#6b7280", "edge"


def tree_diagram(fitted: Fitted, boundary: Boundary, choices: Choices, signs: Sequence[Key] = ()) -> Diagram:
    """A tree whose values are added to a score has `signs`: what negative and positive ones lead towards."""
    tree: Tree = fitted.model
    problem, classes, wording = fitted.training.problem, fitted.training.classes, Wording(fitted)
    nodes, is_split, (values, shares, _) = tree.nodes[: tree.n_nodes], tree.is_split, tree.node_predictions()

    def rows(node: int) -> Text:
        return counted("{n} row", "{n} rows", int(wording.sizes[node]))

    def outcome(node: int) -> str:
        if signs:
            return ("+" if values[node] > 0 else "") + format_number(values[node], 2)
        return format_number(values[node]) if shares is None else problem.labels[classes[values[node]]]

    def card(node: int) -> Card:
        return Card(
            wording.test(node) if is_split[node] else outcome(node), rows(node), wording.answer(node) if node else ""
        )

    def describe(node: int) -> Text:
        mix = [outcome(node)]
        if shares is not None:
            mix = [
                f"{problem.labels[classes[i]]} {shares[node, i]:.0%}"
                for i in np.argsort(-shares[node])
                if shares[node, i]
            ]
        return msg("{conditions}\n{rows}: {mix}", conditions=wording.conditions(node), rows=rows(node), mix=mix)

    if signs:
        colours, colour_index = [key.colour for key in signs], (values > 0).astype(int)
    elif shares is None:
        colours, colour_index = list(boundary.colours), np.round(boundary.level(values)).astype(int)
    else:
        colours, colour_index = [boundary.colours[code] for code in classes], values
    focus, folded = _focus(fitted, choices), frozenset(choices.get("folded", ()))
    return Diagram(
        parents=nodes["parent"],
        depths=nodes["depth"],
        layout=lay_out(nodes["parent"], nodes["depth"], folded),
        is_split=is_split,
        weights=nodes["weight"],
        colours=colours,
        colour_index=colour_index,
        shares=shares,
        card=card,
        describe=describe,
        folded=folded,
        path=[] if focus is None else tree.path_to(focus),
        legend=signs or boundary.legend,
        caption=counted("{n} leaf.", "{n} leaves.", tree.n_leaves),
    )


def selected_region(fitted: Fitted, boundary: Boundary, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
    """The selected node's rows, and a shadow over everything outside it."""
    tree, node, prepare = fitted.model, choices.get("node"), fitted.training.preparation.apply
    if node is None or node >= tree.n_nodes:
        return [], []

    def inside(x: Floats, y: Floats) -> Field:
        return Field(tree.passes_through(node, prepare(plane.lift(x, y))).astype(int), np.ones(len(x)))

    is_in = tree.passes_through(node, prepare(fitted.training.problem.X))
    marks = [
        Surface("region", inside, [_SHADOW, None], ACCENT, len(plane.base)),
        boundary.points(plane, "other rows", np.flatnonzero(~is_in), colour=_DIMMED),
        boundary.points(plane, "node rows", np.flatnonzero(is_in)),
    ]
    return marks, [Key(msg("outside the node"), _DIMMED)]


def _focus(fitted: Fitted, choices: Choices) -> int | None:
    tree, X, row, node = fitted.model, fitted.training.problem.X, choices.get("row"), choices.get("node")
    if row is not None and row < len(X):
        return int(tree.apply(fitted.training.preparation.apply(X[[row]]))[0])
    return node if node is not None and node < tree.n_nodes else None
