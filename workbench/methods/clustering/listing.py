"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

LISTING: list[Method] = [
    Method(
        "k-means",
        msg("k-means"),
        "k 均值聚类",
        Family.CLUSTERING,
        "clustering.k_means.KMeans",
        msg("Finds k groups of rows that lie close together."),
        sample="blobs",
        example={"n_clusters": 4},
        aliases="kmeans cluster lloyd k均值",
    ),
]
