"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import CLASSES, NUMBERS, Family, Method

LISTING: list[Method] = [
    Method(
        "decision-tree",
        msg("Decision tree"),
        "决策树",
        Family.CLASSIFICATION,
        "classification.decision_tree.DecisionTree",
        msg("Predicts by asking one question about a column at a time."),
        sample="iris",
        example={"target": "species"},
        aliases="cart id3 c4.5 dt regression 回归树",
        tasks=CLASSES + NUMBERS,
    ),
    Method(
        "logistic-regression",
        msg("Logistic regression"),
        "逻辑斯谛回归",
        Family.CLASSIFICATION,
        "classification.logistic_regression.Logistic",
        msg("Models the odds of each class, with coefficients you can read."),
        sample="moons",
        example={"target": "moon", "degree": 3},
        aliases="logit lr glm softmax multinomial 逻辑回归 对数几率回归",
        tasks=CLASSES,
    ),
    Method(
        "naive-bayes",
        msg("Naive Bayes"),
        "朴素贝叶斯",
        Family.CLASSIFICATION,
        "classification.bayes.naive.NaiveBayes",
        msg("Adds up the evidence of each feature on its own."),
        sample="iris",
        example={"target": "species"},
        aliases="nb gnb gaussian multinomial categorical laplace",
        tasks=CLASSES,
    ),
    Method(
        "svm",
        msg("Support vector machine"),
        "支持向量机",
        Family.CLASSIFICATION,
        "classification.svm.Svm",
        msg("Separates classes by the widest margin, straight or curved."),
        sample="moons",
        example={"target": "moon"},
        aliases="svc svr smo kernel regression",
        tasks=CLASSES + NUMBERS,
    ),
]
