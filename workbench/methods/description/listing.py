"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

PEAS = {"round yellow": 9, "round green": 3, "wrinkled yellow": 3, "wrinkled green": 1}

LISTING: list[Method] = [
    Method(
        "which-test",
        msg("Which test?"),
        "选择检验方法",
        Family.HYPOTHESIS,
        "description.which_test.WhichTest",
        msg("Which test suits these columns?"),
        sample="plant-growth",
        example={"columns": ["weight", "group"]},
        aliases="choose chooser help advice wizard guide",
    ),
    Method(
        "describe",
        msg("Describe"),
        "描述统计",
        Family.HYPOTHESIS,
        "description.describe.Describe",
        msg("What does each column hold?"),
        sample="iris",
        example={"group": "species"},
        aliases="descriptive statistics summary frequencies histogram box plot scatter matrix explore",
    ),
    Method(
        "normality",
        msg("Normality tests"),
        "正态性检验",
        Family.HYPOTHESIS,
        "description.normality.Normality",
        msg("Could these values come from a normal distribution?"),
        sample="iris",
        example={"value": "sepal width (cm)"},
        aliases="shapiro wilk kolmogorov smirnov lilliefors anderson darling qq q-q pp p-p gaussian",
    ),
    Method(
        "correlation",
        msg("Correlation"),
        "相关分析",
        Family.HYPOTHESIS,
        "description.correlation.Correlation",
        msg("Which columns rise and fall together?"),
        sample="wine",
        aliases="pearson spearman kendall tau rho heat map heatmap matrix 相关系数",
    ),
    Method(
        "chi-square-independence",
        msg("χ² independence"),
        "卡方独立性检验",
        Family.HYPOTHESIS,
        "description.chi_square_independence.Independence",
        msg("Are two categories related?"),
        sample="hair-eye",
        example={"rows": "hair", "columns": "eye", "counts": "count"},
        aliases="chi2 χ² chi-squared test crosstab contingency table fisher exact odds ratio cramer 列联表 卡方检验",
    ),
    Method(
        "chi-square-fit",
        msg("χ² goodness of fit"),
        "卡方拟合优度检验",
        Family.HYPOTHESIS,
        "description.chi_square_fit.GoodnessOfFit",
        msg("Do labels occur in the expected shares?"),
        sample="peas",
        example={"value": "kind", "counts": "count", "expected": PEAS},
        aliases="chi2 χ² chi-squared test goodness of fit proportions binomial multinomial 卡方检验",
    ),
]
