"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

LISTING: list[Method] = [
    Method(
        "t-test-independent",
        msg("Independent t test"),
        "独立样本 t 检验",
        Family.HYPOTHESIS,
        "hypothesis.t_test_independent.IndependentTTest",
        msg("Do two groups have the same mean?"),
        sample="breast-cancer",
        example={"value": "mean texture", "group": "diagnosis"},
        aliases="welch student two-sample ttest t检验",
    ),
]
