"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import CLASSES, NUMBERS, Family, Method

LISTING: list[Method] = [
    Method(
        "gradient-descent",
        msg("Gradient descent"),
        "梯度下降",
        Family.REGRESSION,
        "descent.gradient_descent.GradientDescent",
        msg("Fits a line or a boundary by stepping downhill, and races the optimisers."),
        sample="diabetes",
        example={
            "target": "progression",
            "features": ["bmi"],
            "scaling": "min-max",
            "optimiser": ["batch", "stochastic", "momentum", "rmsprop", "adam"],
            "start": [510, -6],
        },
        aliases="sgd stochastic mini-batch momentum rmsprop nadam adadelta optimizer 随机梯度下降 优化器",
        tasks=CLASSES + NUMBERS,
    )
]
