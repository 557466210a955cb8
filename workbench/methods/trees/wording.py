"""A tree's nodes, in the data's own words."""

from math import inf

import numpy as np
import pandas as pd

from workbench.algorithms.tree.structure import Tree
from workbench.core.messages import Text, chained, listed, msg
from workbench.core.numbers import format_number
from workbench.evaluation.training import Fitted

MOST_RULES = 500


class Wording:
    def __init__(self, fitted: Fitted) -> None:
        self.tree: Tree = fitted.model
        self.problem, self.classes = fitted.training.problem, fitted.training.classes
        self.sizes = self.tree.nodes["end"][: self.tree.n_nodes] - self.tree.nodes["start"][: self.tree.n_nodes]

    def test(self, index: int) -> Text:
        """The question that a node asks."""
        node = self.tree.nodes[index]
        name = self.problem.features[node["feature"]].name
        if node["n_routes"]:
            return name
        return (
            msg("{name} is known", name=name)
            if node["threshold"] == inf
            else f"{name} ≤ {format_number(node['threshold'])}"
        )

    def answer(self, index: int) -> Text:
        """The branch that leads to a node."""
        parent = self.tree.nodes[self.tree.nodes["parent"][index]]
        if not parent["n_routes"]:
            return msg("yes") if index == parent["first_child"] else msg("no")
        levels = self.problem.features[parent["feature"]].levels
        return msg("{items}", items=[levels[code] for code in self.tree.branch_categories(index)] or [msg("missing")])

    def conditions(self, index: int) -> Text:
        """Everything that is true of a node's rows, one condition per feature."""
        bounds: dict[int, tuple[float, float]] = {}
        categories: dict[int, set[int]] = {}
        takes_gaps: dict[int, bool] = {}
        for child in self.tree.path_to(index)[1:]:
            node = self.tree.nodes[self.tree.nodes["parent"][child]]
            feature, branch = int(node["feature"]), child - node["first_child"]
            takes_gaps[feature] = takes_gaps.get(feature, True) and branch == node["gap_branch"]
            if node["n_routes"]:
                codes = set(self.tree.branch_categories(child).tolist())
                categories[feature] = categories.get(feature, codes) & codes
            else:
                low, high = bounds.get(feature, (-inf, inf))
                bounds[feature] = (max(low, node["threshold"]), high) if branch else (low, min(high, node["threshold"]))
        parts = []
        for feature, gaps in takes_gaps.items():
            name, levels, _ = self.problem.features[feature]
            part = (
                _among(name, [levels[code] for code in sorted(categories[feature])])
                if levels
                else _between(name, *bounds[feature])
            )
            if part is None:
                part = msg("{name} is missing", name=name)
            elif gaps and self.problem.has_gaps[feature]:
                part = msg("({condition} or missing)", condition=part)
            parts.append(part)
        return chained(parts or [msg("all rows")], lambda a, b: msg("{first} and {second}", first=a, second=b))

    def rules(self) -> tuple[pd.DataFrame, Text]:
        leaves = np.flatnonzero(~self.tree.is_split)
        shown = leaves[np.argsort(-self.sizes[leaves], kind="stable")[:MOST_RULES]]
        table = self.nodes().loc[shown, ["prediction", "rows", *(["share"] if self.problem.n_classes else [])]]
        caption = (
            msg("The largest {shown} of {all}.", shown=len(shown), all=len(leaves)) if len(shown) < len(leaves) else ""
        )
        if self.problem.n_classes:
            table["prediction"] = table["prediction"].astype(str)
        return table.assign(rule=[str(self.conditions(leaf)) for leaf in shown]), caption

    def nodes(self) -> pd.DataFrame:
        tree, (values, shares, _) = self.tree, self.tree.node_predictions()
        nodes, is_split = tree.nodes[: tree.n_nodes], tree.is_split
        names = pd.array([feature.name for feature in self.problem.features], str)
        columns = {
            "node": np.arange(1, tree.n_nodes + 1),
            "parent": np.append(0, nodes["parent"][1:] + 1),
            "depth": nodes["depth"],
            "feature": names.take(np.where(is_split, nodes["feature"], -1), allow_fill=True),
            "threshold": np.where(is_split & (nodes["n_routes"] == 0), nodes["threshold"], np.nan),
            "gain": np.where(is_split, nodes["gain"], np.nan),
            "impurity": nodes["impurity"],
            "rows": self.sizes,
            "prediction": values
            if shares is None
            else pd.Series(self.problem.classes).array.take(self.classes[values]),
        }
        return pd.DataFrame(columns if shares is None else columns | {"share": shares.max(axis=1)})


def _among(name: str, labels: list[str]) -> Text | None:
    if len(labels) > 1:
        return msg("{name} is one of {labels}", name=name, labels=listed(labels))
    return f"{name} = {labels[0]}" if labels else None


def _between(name: str, low: float, high: float) -> Text | None:
    if low == inf:
        return None
    if high == inf:
        return msg("{name} is known", name=name) if low == -inf else f"{name} > {format_number(low)}"
    return (
        f"{name} ≤ {format_number(high)}" if low == -inf else f"{format_number(low)} < {name} ≤ {format_number(high)}"
    )
