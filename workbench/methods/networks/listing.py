"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import CLASSES, NUMBERS, Family, Method

LISTING: list[Method] = [
    Method(
        "neural-network",
        msg("Neural network"),
        "神经网络",
        Family.CLASSIFICATION,
        "networks.neural_network.NeuralNetwork",
        msg("Builds any shape out of layers of simple units."),
        sample="moons",
        example={"target": "moon", "hidden_layer_sizes": [6, 4], "activation": "tanh"},
        aliases="mlp ann nn multilayer perceptron backpropagation bp regression 多层感知机 反向传播",
        tasks=CLASSES + NUMBERS,
    ),
]
