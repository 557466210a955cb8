"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

LISTING: list[Method] = [
    Method(
        "pca",
        msg("Principal components"),
        "主成分分析",
        Family.CLUSTERING,
        "components.pca.Pca",
        msg("Finds the few directions along which the rows vary most."),
        sample="wine",
        example={"n_components": 3},
        aliases="principal component analysis prcomp biplot scree dimension reduction 降维",
    ),
    Method(
        "svd",
        msg("Singular values (SVD)"),
        "奇异值分解",
        Family.CLUSTERING,
        "components.svd.Svd",
        msg("Rebuilds a table or a picture from a few simple layers."),
        sample="photograph",
        aliases="truncated singular value decomposition low rank image picture compression 图像压缩",
    ),
]
