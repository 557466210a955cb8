"""Why a node split as it did: every feature's best score, and every threshold's."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.algorithms.estimator import Examples
from workbench.algorithms.tree import candidates
from workbench.algorithms.tree.estimators import DecisionTree
from workbench.core.caching import cached_property
from workbench.core.messages import hinted, msg
from workbench.evaluation.training import Fitted
from workbench.figures.charts import Series, curves, ranking
from workbench.figures.figure import Picker
from workbench.figures.marks import Rule
from workbench.figures.palette import INK
from workbench.figures.view import Choices, Content, Notice
from workbench.methods.trees.wording import Wording

_NO_SPLIT = Notice(msg("This node cannot be split."))


class SplitChoice:
    def __init__(self, fitted: Fitted, node: int, estimator: DecisionTree) -> None:
        self.fitted, self.node, self.tree, self.features = fitted, node, fitted.model, fitted.training.problem.features
        self.rules, self.is_category = (
            estimator.rules(fitted.training.examples),
            estimator.is_category(len(self.features)),
        )
        self.estimator = estimator
        self.chosen = int(self.tree.nodes["feature"][node]) if self.tree.is_split[node] else None

    @cached_property
    def examples(self) -> Examples:
        grown_on = self.estimator.divide(self.fitted.training.examples)[0]
        return grown_on.subset(self.tree.passes_through(self.node, grown_on.X))

    @cached_property
    def table(self) -> pd.DataFrame:
        """`score` is what the algorithm goes by: ID3's gain, C4.5's gain ratio, or the impurity that CART leaves."""
        found = (
            candidates.of_rows(self.examples, self.is_category, self.rules)
            if self.node
            else candidates.at_root(self.tree, self.rules)
        )
        scores = found.gains if self.rules.multiway else found.impurity - found.gains
        return pd.DataFrame(
            {
                "feature": [feature.name for feature in self.features],
                "score": scores / np.maximum(found.split_information, 1e-300) if self.rules.gain_ratio else scores,
                "gain": found.gains,
                "threshold": np.where(self.is_category | np.isnan(found.gains), np.nan, found.thresholds),
            }
        )

    def by_feature(self) -> Content:
        column, label = ("score", msg("gain ratio")) if self.rules.gain_ratio else ("gain", msg("gain"))
        if self.table[column].isna().all():
            return _NO_SPLIT
        figure = ranking(list(self.table["feature"]), self.table[column].to_numpy(), label, marked=self.chosen)
        caption = hinted(
            msg("At the node for {conditions}.", conditions=Wording(self.fitted).conditions(self.node)),
            msg("Select a node on the Live tab to see another."),
        )
        return replace(figure, caption=caption)

    def by_threshold(self, choices: Choices) -> Content:
        numeric = {feature.name: index for index, feature in enumerate(self.features) if not feature.levels}
        if not numeric:
            return Notice(msg("Categories have no thresholds."))
        usual = self.chosen if self.chosen in numeric.values() else min(numeric.values())
        index = numeric.get(choices.get("split feature", ""), usual or 0)
        name, (thresholds, gains) = (
            self.features[index].name,
            candidates.gains_by_threshold(self.examples, index, self.rules),
        )
        every = len(thresholds) // 2000 + 1
        figure = curves(
            thresholds[::every], [Series(msg("gain"), gains[::every])], name, msg("gain"), dotted=len(thresholds) <= 40
        )
        made = [Rule("chosen", self.tree.nodes["threshold"][self.node], INK)] if index == self.chosen else []
        picker = Picker("split feature", msg("Feature"), {option: option for option in numeric}, name)
        return replace(
            figure, marks=[*figure.marks, *(rule for rule in made if np.isfinite(rule.at))], pickers=[picker]
        )
