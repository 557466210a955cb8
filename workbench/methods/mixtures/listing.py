"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

_PIXELS = [f"pixel_{row}_{column}" for row in range(8) for column in range(8)]

LISTING: list[Method] = [
    Method(
        "gaussian-mixture",
        msg("Gaussian mixture"),
        "高斯混合模型",
        Family.CLUSTERING,
        "mixtures.gaussian.GaussianMixture",
        msg("Fits overlapping bell-shaped groups by EM, and gives each row's probability of each."),
        sample="blobs",
        example={"n_components": 4, "init": "k-means++", "n_init": 1},
        aliases="gmm em expectation maximisation maximization cluster density em算法",
    ),
    Method(
        "bernoulli-mixture",
        msg("Bernoulli mixture"),
        "伯努利混合模型",
        Family.CLUSTERING,
        "mixtures.bernoulli.BernoulliMixture",
        msg("Finds groups in yes-or-no columns by EM."),
        sample="digits",
        example={"features": _PIXELS, "n_components": 12, "binarize": 7, "n_init": 1, "tol": 1e-2},
        aliases="em three coins latent class binary cluster em算法 三硬币",
    ),
]
