"""Typesetting the formulas in a guide."""

import re
from functools import cache

from workbench.figures.view import Guide

FORMULA_INK = "#010203"
"""Stands for the theme's text colour."""


@cache
def typeset(markdown: str) -> Guide:
    import ziamath

    ziamath.config.svg2 = False  # Qt does not draw <symbol>
    formulas: dict[str, str] = {}

    def as_image(formula: re.Match[str]) -> str:
        name = f"formula-{len(formulas)}"
        formulas[name] = ziamath.Latex(formula[1].strip(), size=18, color=FORMULA_INK).svg()
        return f"![formula]({name})"

    return Guide(re.sub(r"\$\$(.+?)\$\$", as_image, markdown, flags=re.DOTALL), formulas)
