"""Numbers and symbols as the APA's style has them."""

import html
import re

from workbench.core.numbers import format_number

_SYMBOLS = re.compile(r"(?<![\w-])(Mdn|SD|SE|[MNnptFUWVHDRrdgbzA])(?=²?(?:\([\d., =N]+\))? (?:=|&lt;|&gt;) )")


def number(value: float, decimals: int = 2) -> str:
    """
    >>> number(-2.5114), number(1234.5), number(0.000321), number(0)
    ('-2.51', '1,234.50', '0.00032', '0.00')
    """
    return f"{value + 0.0:,.{decimals}f}" if value == 0 or 0.005 <= abs(value) < 1e12 else format_number(value, 2)


def fraction(value: float, decimals: int = 2) -> str:
    """For what cannot exceed 1, such as r.

    >>> fraction(-0.426), fraction(-0.001), fraction(1)
    ('-.43', '.00', '1.00')
    """
    return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("0.", ".", 1)


def p_value(p: float) -> str:
    """
    >>> p_value(0.0591), p_value(1e-9), p_value(1)
    ('p = .059', 'p < .001', 'p > .999')
    """
    return "p < .001" if p < 0.001 else "p > .999" if p > 0.999 else f"p = {fraction(p, 3)}"


def italicised(sentence: str) -> str:
    """As HTML, for pasting into a word processor.

    >>> italicised("<b> differs, t(8) = 2.20, p < .001")
    '&lt;b&gt; differs, <i>t</i>(8) = 2.20, <i>p</i> &lt; .001'
    """
    return _SYMBOLS.sub(r"<i>\1</i>", html.escape(sentence))
