"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import CLASSES, NUMBERS, Family, Method

LISTING: list[Method] = [
    Method(
        "cnn",
        msg("Convolutional network"),
        "卷积神经网络",
        Family.CLASSIFICATION,
        "deep.cnn.ConvolutionalNetwork",
        msg("Learns small filters that find shapes anywhere in a picture or a sound."),
        sample="digits",
        example={"target": "digit", "filters": [8, 16], "learning_rate_init": 0.01, "n_iter_no_change": 3},
        aliases="convnet deep learning neural image picture audio spectrogram 深度学习 图像",
        tasks=CLASSES + NUMBERS,
        extra="deep",
    ),
    Method(
        "rnn",
        msg("Recurrent network"),
        "循环神经网络",
        Family.SEQUENCES,
        "deep.rnn.RecurrentNetwork",
        msg("Reads a text or a series step by step, and gives it one label."),
        sample="articles",
        example={"target": "subject", "learning_rate_init": 0.02, "n_iter_no_change": 4},
        aliases="gru lstm deep learning neural text sequence classification time series 深度学习 长短期记忆",
        tasks=CLASSES + NUMBERS,
        extra="deep",
    ),
]
