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
    Method(
        "hierarchical",
        msg("Hierarchical clustering"),
        "层次聚类",
        Family.CLUSTERING,
        "clustering.hierarchical.Hierarchical",
        msg("Joins the closest groups one by one into a tree, to be cut at any height."),
        sample="blobs",
        aliases="agglomerative dendrogram hclust linkage ward cluster 聚合聚类",
    ),
]
