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
    Method(
        "validation-curve",
        msg("Validation curve"),
        "验证曲线",
        Family.TUNING,
        "tuning.validation_curve.ValidationCurve",
        msg("Where does one setting turn from underfitting to overfitting?"),
        sample="wave",
        example={"target": "y", "model": {"method": "knn"}},
        aliases="overfitting underfitting complexity hyperparameter",
    ),
    Method(
        "bias-variance",
        msg("Bias and variance"),
        "偏差-方差分解",
        Family.TUNING,
        "tuning.bias_variance.BiasVariance",
        msg("How much of the error is the model's shape, and how much the luck of the sample?"),
        sample="cubic",
        example={
            "target": "y",
            "model": {"method": "polynomial-regression"},
            "values": [1, 2, 3, 6, 9, 12],
            "n_refits": 30,
        },
        aliases="bootstrap decomposition trade-off",
    ),
    Method(
        "tune",
        msg("Tune"),
        "超参数调优",
        Family.TUNING,
        "tuning.tune.Tune",
        msg("Searches for a model's best settings, and scores them on rows that the search never saw."),
        sample="wave",
        example={"target": "y", "model": {"method": "decision-tree"}},
        aliases="grid search random successive halving hyperparameter nested cross-validation 网格搜索 调参",
    ),
]
