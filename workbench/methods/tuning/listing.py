"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

LISTING: list[Method] = [
    Method(
        "compare-models",
        msg("Compare models"),
        "模型比较",
        Family.TUNING,
        "tuning.comparison.compare_models.CompareModels",
        msg("Which model does best on the same folds, and is its lead more than chance?"),
        sample="moons",
        example={"models": ["logistic-regression", "decision-tree", "svm", "knn"]},
        aliases="test and score cross-validation benchmark model selection",
    ),
    Method(
        "learning-curve",
        msg("Learning curve"),
        "学习曲线",
        Family.TUNING,
        "tuning.learning_curve.LearningCurve",
        msg("Would more rows help this model, or a different model?"),
        sample="wine",
        example={"target": "cultivar"},
        aliases="bias variance overfitting",
    ),
]
