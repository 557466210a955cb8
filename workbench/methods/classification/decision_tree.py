"""Decision tree."""

from functools import partial
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from workbench.algorithms.estimator import Examples
from workbench.algorithms.tree import estimators
from workbench.algorithms.tree.structure import NEVER, Tree
from workbench.core.arrays import Floats
from workbench.core.controls import Choice, Slider, Typed
from workbench.core.messages import Text, msg
from workbench.core.settings import Count
from workbench.core.steps import Moment
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted
from workbench.figures.figure import Key
from workbench.figures.marks import Mark
from workbench.figures.view import Choices, Panel, Sheet, Tab
from workbench.methods.plane import Plane
from workbench.methods.supervised.runner import Findings, Supervised
from workbench.methods.supervised.settings import SupervisedSettings
from workbench.methods.trees.candidates import SplitChoice
from workbench.methods.trees.pictures import selected_region, tree_diagram
from workbench.methods.trees.wording import Wording

Least = Annotated[float, Field(ge=0)]
AtLeastTwo = Annotated[Count, Field(ge=2)]


class TreeSettings(SupervisedSettings):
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
    pruning: Annotated[
        str,
        Choice(
            msg("Pruning"),
            msg("Validation sets a quarter of the training rows aside, and makes a split only if it helps on them."),
            {"none": msg("None"), "validation": msg("Validation")},
        ),
    ] = "none"
    max_leaf_nodes: Annotated[
        AtLeastTwo | None,
        Slider(
            msg("Leaves"),
            msg("The most leaves; the best splits come first."),
            2,
            500,
            log=True,
            blank=msg("no limit"),
            rare=True,
        ),
    ] = None
    min_samples_split: Annotated[
        AtLeastTwo,
        Slider(msg("Rows to split"), msg("A node with fewer rows stays a leaf."), 2, 500, log=True, rare=True),
    ] = 2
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

    def caption(self, fitted: Fitted) -> Text:
        node = fitted.model.newest_split
        if node is None:
            return msg("the root holds every training row")
        return msg(
            "split on {test}, gain {gain:.3g}", test=Wording(fitted).test(node), gain=fitted.model.nodes["gain"][node]
        )

    def findings(self, fitted: Fitted) -> Findings:
        tree: Tree = fitted.model
        root = self._split_choice(fitted, 0)
        values = {
            "leaves": tree.n_leaves,
            "depth": tree.depth,
            "nodes": tree.n_nodes,
            "min_samples_leaf": root.rules.min_samples_leaf,
        }
        return Findings(values)

    def tables(self, fitted: Fitted) -> dict[str, pd.DataFrame]:
        return {"root_candidates": self._split_choice(fitted, 0).table, "nodes": Wording(fitted).nodes()}

    def relevance(self, fitted: Fitted) -> Floats:
        nodes = fitted.model.nodes  # later splits too, so that the axes suit the tree that is about to grow
        splits = nodes[(nodes["first_child"] > 0) & (nodes["first_child"] < NEVER)]
        return np.bincount(splits["feature"], splits["gain"] * splits["weight"], len(self.problem.features))

    def live_panels(self, fitted: Fitted, moment: Moment, boundary: Panel) -> list[Panel]:
        return [Panel("tree", msg("Tree"), partial(tree_diagram, fitted, self.boundary)), boundary]

    def overlay(self, fitted: Fitted, plane: Plane, choices: Choices) -> tuple[list[Mark], list[Key]]:
        return selected_region(fitted, self.boundary, plane, choices)

    def own_tabs(self, fitted: Fitted) -> list[Tab]:
        def in_focus(choices: Choices) -> SplitChoice:
            node = choices.get("node")
            return self._split_choice(
                fitted, node if node is not None and node < fitted.model.n_nodes else fitted.model.newest_split or 0
            )

        splits = [
            Panel("candidates", msg("Best split on each feature"), lambda choices: in_focus(choices).by_feature()),
            Panel("thresholds", msg("Every threshold"), lambda choices: in_focus(choices).by_threshold(choices)),
        ]
        rules = Panel("rules", msg("One rule per leaf"), lambda _: Sheet(*Wording(fitted).rules()))
        return [Tab("splits", msg("Splits"), splits), Tab("rules", msg("Rules"), [rules])]

    def _split_choice(self, fitted: Fitted, node: int) -> SplitChoice:
        return SplitChoice(
            fitted, node, self.estimator(self.settings, fitted.training.preparation, fitted.training.examples)
        )
