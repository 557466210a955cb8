"""Decision tree."""

from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.algorithms.estimator import Examples
from workbench.algorithms.tree import estimators
from workbench.algorithms.tree.pruning_path import Pruned, cost_complexity
from workbench.algorithms.tree.structure import NEVER
from workbench.core.arrays import Floats
from workbench.core.controls import Choice, Slider, Typed
from workbench.core.errors import InputError
from workbench.core.messages import Text, msg
from workbench.core.settings import Count
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.diagram import Diagram
from workbench.figures.figure import Figure, Key
from workbench.figures.headings import HEADINGS
from workbench.figures.marks import Mark
from workbench.figures.view import Choices, Panel, Sheet, Tab
from workbench.methods.plane import Plane
from workbench.methods.supervised.runner import Findings, Supervised
from workbench.methods.supervised.settings import SupervisedSettings
from workbench.methods.trees.candidates import SplitChoice
from workbench.methods.trees.pictures import selected_region, tree_diagram
from workbench.methods.trees.pruning import PruningSettings, error_by_size, path_table, pruning_caption
from workbench.methods.trees.settings import Leaves, RowsToSplit
from workbench.methods.trees.wording import Wording

Least = Annotated[float, Field(ge=0)]


class GrowthSettings(SupervisedSettings):
    algorithm: Annotated[
        str,
        Choice(
            msg("Algorithm"),
            msg(
                "CART splits in two by Gini or squared error. "
                "ID3 uses information gain and C4.5 the gain ratio, with a branch per category."
            ),
            {"cart": "CART", "id3": "ID3", "c4.5": "C4.5"},
        ),
    ] = "cart"
    max_depth: Annotated[
        Count | None, Slider(msg("Depth"), msg("The most questions on any path."), 1, 20, blank=msg("no limit"))
    ] = None
    min_samples_leaf: Annotated[
        Count | None,
        Slider(
            msg("Rows per leaf"),
            msg("The fewest rows in a leaf. By default 1% of the training rows, from 1 to 20."),
            1,
            200,
            log=True,
        ),
    ] = None
    max_leaf_nodes: Leaves = None
    min_samples_split: RowsToSplit = 2
    min_impurity: Annotated[
        Least, Slider(msg("Least impurity"), msg("A node this pure stays a leaf."), 0, 0.5, rare=True)
    ] = 0.0
    min_gain: Annotated[
        Least, Slider(msg("Least gain"), msg("A split must lower its node's impurity by this much."), 0, 0.3, rare=True)
    ] = 0.0
    min_impurity_decrease: Annotated[
        Least,
        Slider(
            msg("Least weighted gain"),
            msg("The same, with the gain multiplied by the node's share of the rows."),
            0,
            0.05,
            rare=True,
        ),
    ] = 0.0
    max_features: Annotated[
        Count | Annotated[float, Field(gt=0, le=1)] | Literal["sqrt", "log2"] | None,
        Typed(
            msg("Features tried"),
            msg("How many features, drawn at random, each node tries: a count, a share, sqrt or log2."),
            blank=msg("all"),
            rare=True,
        ),
    ] = None


class TreeSettings(PruningSettings, GrowthSettings):
    pass


class DecisionTree(Supervised[TreeSettings]):
    Settings = TreeSettings
    encoding = "codes"
    live_widths = (6, 5)

    @staticmethod
    def estimator(settings: TreeSettings, preparation: Preparation, examples: Examples) -> estimators.DecisionTree:
        own = settings.model_dump(exclude=set(SupervisedSettings.model_fields))
        own["min_samples_leaf"] = own["min_samples_leaf"] or int(np.clip(len(examples.y) // 100, 1, 20))
        return estimators.DecisionTree(
            **own, categorical_features=preparation.category_columns, random_state=settings.seed
        )

    def __init__(self, method: str, table: Table, settings: TreeSettings) -> None:
        super().__init__(method, table, settings)
        if settings.pruning == "pessimistic" and not self.problem.n_classes:
            message = msg("Pessimistic pruning counts mistaken classes. For a number, choose another kind.")
            raise InputError(message, "pruning", self.rerun(msg("Use cost-complexity"), pruning="cost-complexity"))
        self._sizes: tuple[object, pd.DataFrame] | None = None

    def caption(self, fitted: Fitted) -> Text:
        if isinstance(fitted.model, Pruned):
            return pruning_caption(fitted, self.settings.pruning)
        node = fitted.model.newest_split
        if node is None:
            return msg("the root holds every training row")
        return msg(
            "split on {test}, gain {gain:.3g}", test=Wording(fitted).test(node), gain=fitted.model.nodes["gain"][node]
        )

    def findings(self, fitted: Fitted) -> Findings:
        model, tree = fitted.model, _as_tree(fitted).model
        values = {"leaves": tree.n_leaves, "depth": tree.depth, "nodes": tree.n_nodes}
        values["min_samples_leaf"] = self._estimator(fitted).min_samples_leaf
        if isinstance(model, Pruned):
            values |= {"grown_leaves": model.path.grown.n_leaves, "pruned_leaves": tree.n_leaves}
            values |= {"ccp_alpha": model.limit} if self.settings.pruning == "cost-complexity" else {}
        return Findings(values)

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        wording = Wording(_as_tree(fitted))
        tables = {"root_candidates": self._split_choice(_as_tree(fitted), 0).table, "nodes": wording.nodes()}
        tables |= {"pruning_path": self._path_table(fitted)} if isinstance(fitted.model, Pruned) else {}
        return tables | {"rules": wording.rules()[0].reset_index(drop=True)}

    def relevance(self, fitted: Fitted) -> Floats:
        nodes = _as_tree(fitted).model.nodes  # later splits too, so that the axes suit the tree that is about to grow
        splits = nodes[(nodes["first_child"] > 0) & (nodes["first_child"] < NEVER)]
        return np.bincount(splits["feature"], splits["gain"] * splits["weight"], len(self.problem.features))

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        return [self._diagram(fitted), boundary]

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        return selected_region(_as_tree(fitted), self.boundary, plane, choices)

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        def in_focus(choices: Choices) -> SplitChoice:
            """The selected node; else the one just split, or the root once the tree is whole."""
            node, tree = choices.get("node"), _as_tree(fitted).model
            if node is None or node >= tree.n_nodes:
                is_growing = tree.progress < 1 or tree.n_nodes in tree.nodes["first_child"]
                node = (is_growing and tree.newest_split) or 0
            return self._split_choice(_as_tree(fitted), node)

        def sizes(_: Choices) -> Figure:
            label = msg("share wrong") if self.problem.n_classes else HEADINGS["mse"]
            return error_by_size(
                self._path_table(fitted), _as_tree(fitted).model.n_leaves, self.settings.pruning, label
            )

        splits = [
            Panel("candidates", msg("Best split on each feature"), lambda choices: in_focus(choices).by_feature()),
            Panel("thresholds", msg("Every threshold"), lambda choices: in_focus(choices).by_threshold(choices)),
        ]
        rules = Panel("rules", msg("One rule per leaf"), lambda _: Sheet(*Wording(_as_tree(fitted)).rules()))
        pruning = [self._diagram(fitted), Panel("sizes", msg("Error by size"), sizes)]
        return [
            Tab("splits", msg("Splits"), splits),
            Tab("pruning", msg("Pruning"), pruning, self.live_widths),
            Tab("rules", msg("Rules"), [rules]),
        ]

    def _diagram(self, fitted: Fitted) -> Panel:
        def draw(choices: Choices) -> Diagram:
            model = fitted.model
            if isinstance(model, Pruned) and model.place and model.progress < 1:
                choices = {"node": model.newest_leaf, **choices}
            return tree_diagram(_as_tree(fitted), self.boundary, choices)

        return Panel("tree", msg("Tree"), draw)

    def _path_table(self, fitted: Fitted) -> pd.DataFrame:
        """A tree that is not being pruned shows what cost-complexity pruning would make of it."""
        model = fitted.model
        path = model.path if isinstance(model, Pruned) else None
        if self._sizes is None or self._sizes[0] is not (path or model):
            grown_on = self._estimator(fitted).divide(fitted.training.examples)[0]
            self._sizes = path or model, path_table(fitted, path or cost_complexity(model), grown_on, self.plan.test)
        return self._sizes[1]

    def _estimator(self, fitted: Fitted) -> estimators.DecisionTree:
        return self.estimator(self.settings, fitted.training.preparation, fitted.training.examples)

    def _split_choice(self, fitted: Fitted, node: int) -> SplitChoice:
        return SplitChoice(fitted, node, self._estimator(fitted))


def _as_tree(fitted: Fitted) -> Fitted:
    return fitted._replace(model=fitted.model.tree) if isinstance(fitted.model, Pruned) else fitted
