"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import CLASSES, NUMBERS, Family, Method

LISTING: list[Method] = [
    Method(
        "knn",
        msg("k nearest neighbours"),
        "k近邻法",
        Family.CLASSIFICATION,
        "neighbours.knn.Knn",
        msg("Lets the most similar rows vote."),
        sample="moons",
        example={"target": "moon", "n_neighbors": 7, "point": ["x=0.3", "y=0.45"]},
        aliases="neighbors k-nn kd-tree regression 最近邻 k近邻 kd树",
        tasks=CLASSES + NUMBERS,
    ),
]
