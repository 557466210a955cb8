"""Typesetting the formulas in a guide."""

import re
from functools import cache

from workbench.core.language import HAN
from workbench.figures.view import Guide

FORMULA_INK = "#010203"
"""Stands for the theme's text colour."""
_SQUARE = re.compile(r'<path d="([^"]*)" fill="#ff([0-9a-f]{4})" />')
_BRACKETED_SUM = re.compile(r"(\\left(?:(?!\\right).)*?\\sum)(?=_)")
"""Unless told where its limit goes, ziamath makes the brackets 2,000 pixels tall."""


@cache
def typeset(markdown: str) -> Guide:
    formulas: dict[str, str] = {}

    def as_image(formula: re.Match[str]) -> str:
        name = f"formula-{len(formulas)}"
        formulas[name] = _drawn(formula[1].strip())
        return f"![formula]({name})"

    return Guide(re.sub(r"\$\$(.+?)\$\$", as_image, markdown, flags=re.DOTALL), formulas)


def _drawn(latex: str) -> str:
    """The formulas' font has no Chinese, so a square, coloured by the character's code, keeps each one's place."""
    import ziamath

    def as_squares(words: re.Match[str]) -> str:
        return "{" + "".join(rf"\textcolor{{#ff{ord(one):04x}}}{{\text{{■}}}}" for one in words[1]) + "}"

    def as_character(square: re.Match[str]) -> str:
        numbers = [float(number) for number in re.findall(r"-?[\d.]+", square[1])]
        left, side, bottom = min(numbers[::2]), max(numbers[::2]) - min(numbers[::2]), max(numbers[1::2])
        place = f'x="{left:.2f}" y="{bottom - side / 6:.2f}" font-size="{1.05 * side:.2f}"'
        return f'<text {place} fill="{FORMULA_INK}">{chr(int(square[2], 16))}</text>'

    ziamath.config.svg2 = False  # Qt does not draw <symbol>
    latex = _BRACKETED_SUM.sub(r"\1\\limits", latex)
    latex = re.sub(rf"\\text\{{({HAN}+)\}}", as_squares, latex)
    return _SQUARE.sub(as_character, ziamath.Latex(latex, size=18, color=FORMULA_INK).svg())
