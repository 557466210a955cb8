"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

LISTING: list[Method] = [
    Method(
        "augment",
        msg("Augment"),
        "数据增强",
        Family.TUNING,
        "augmentation.augment.Augment",
        msg("Makes variants of rows, pictures, texts or sounds, and measures whether they help."),
        sample="shapes",
        example={"target": "class", "rotate": 40, "flip": "horizontal", "colour": 0.3},
        aliases="augmentation smote noise rotate flip crop synonyms pitch 数据扩增 数据增广",
        always_refits=True,
    ),
]
