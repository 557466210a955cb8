"""Every method, listed without importing any, so that the window can show them at once."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from enum import Enum
from importlib import import_module
from typing import TYPE_CHECKING, Any

from workbench.core.errors import InputError, suggestion
from workbench.core.messages import Message, msg

if TYPE_CHECKING:
    from workbench.methods.analysis import Analysis


class Family(Enum):
    HYPOTHESIS = msg("Describe and test")
    CLASSIFICATION = msg("Classification")
    TUNING = msg("Evaluate and tune")
    CLUSTERING = msg("Clusters and components")


@dataclass(frozen=True)
class Method:
    id: str
    title: Message
    chinese: str
    family: Family
    location: str
    """`module.Class`, within the family's package."""
    summary: Message
    sample: str
    example: dict[str, Any] = field(default_factory=dict, hash=False)
    """Settings that show the method well on its sample."""
    aliases: str = ""
    is_model: bool = False
    """Whether other methods can take it as their `model`."""

    @property
    def is_loaded(self) -> bool:
        return hasattr(sys.modules.get(self._place[0]), self._place[1])

    def load(self) -> type[Analysis]:
        return getattr(import_module(self._place[0]), self._place[1])

    @property
    def _place(self) -> list[str]:
        return f"workbench.methods.{self.family.name.lower()}.{self.location}".rsplit(".", 1)

    def matches(self, query: str) -> bool:
        known = f"{self.id} {self.title} {self.title.template} {self.chinese} {self.aliases}".casefold()
        return all(word in known for word in query.casefold().split())


METHODS = {
    method.id: method
    for method in [
        Method(
            "t-test-independent",
            msg("Independent t test"),
            "独立样本 t 检验",
            Family.HYPOTHESIS,
            "t_test_independent.IndependentTTest",
            msg("Do two groups have the same mean?"),
            sample="breast-cancer",
            example={"value": "mean texture", "group": "diagnosis"},
            aliases="welch student two-sample ttest t检验",
        ),
        Method(
            "decision-tree",
            msg("Decision tree"),
            "决策树",
            Family.CLASSIFICATION,
            "decision_tree.DecisionTree",
            msg("Predicts by asking one question about a column at a time."),
            sample="iris",
            example={"target": "species"},
            aliases="cart id3 c4.5 dt regression 回归树",
            is_model=True,
        ),
        Method(
            "logistic-regression",
            msg("Logistic regression"),
            "逻辑斯谛回归",
            Family.CLASSIFICATION,
            "logistic_regression.Logistic",
            msg("Models the odds of each class, with coefficients you can read."),
            sample="moons",
            example={"target": "moon", "degree": 3},
            aliases="logit lr glm softmax multinomial 逻辑回归 对数几率回归",
            is_model=True,
        ),
        Method(
            "svm",
            msg("Support vector machine"),
            "支持向量机",
            Family.CLASSIFICATION,
            "svm.Svm",
            msg("Separates classes by the widest margin, straight or curved."),
            sample="moons",
            example={"target": "moon"},
            aliases="svc svr smo kernel regression",
            is_model=True,
        ),
        Method(
            "learning-curve",
            msg("Learning curve"),
            "学习曲线",
            Family.TUNING,
            "learning_curve.LearningCurve",
            msg("Would more rows help this model, or a different model?"),
            sample="wine",
            example={"target": "cultivar"},
            aliases="bias variance overfitting",
        ),
        Method(
            "k-means",
            msg("k-means"),
            "k 均值聚类",
            Family.CLUSTERING,
            "k_means.KMeans",
            msg("Finds k groups of rows that lie close together."),
            sample="blobs",
            example={"n_clusters": 4},
            aliases="kmeans cluster lloyd k均值",
        ),
    ]
}


def find(method: str) -> Method:
    if method not in METHODS:
        raise InputError(
            msg("There is no method “{name}”. {remedy}", name=method, remedy=suggestion(str(method), METHODS))
        )
    return METHODS[method]
