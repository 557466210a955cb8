"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

LISTING: list[Method] = [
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
