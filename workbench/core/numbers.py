"""How numbers are written for people."""

import math
from collections.abc import Sequence


def format_number(value: float, digits: int = 4) -> str:
    """Round to significant digits, keeping every digit before the point.

    >>> [format_number(value) for value in (0.123456, 9.5, 12345.678, -2e-7, float("nan"))]
    ['0.1235', '9.5', '12,346', '-2e-07', '–']
    """
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"


def format_apart(values: Sequence[float]) -> list[str]:
    """With as many digits as it takes to tell them apart.

    >>> format_apart([1000.1875, 1000.45]), format_apart([1 / 3, 2])
    (['1000.2', '1000.5'], ['0.3333', '2'])
    """
    attempts = [[format_number(value, digits) for value in values] for digits in range(4, 13)]
    return max(attempts, key=lambda texts: len(set(texts)))


def format_score(value: float) -> str:
    """Three decimals for the usual scores, so that they line up; significant digits otherwise."""
    return f"{value:.3f}" if value == 0 or 0.01 <= abs(value) < 10 else format_number(value)


def format_p(p: float) -> str:
    """
    >>> format_p(0.0004), format_p(0.0591)
    ('< 0.001', '0.059')
    """
    if math.isnan(p):
        return "–"
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_clause(p: float) -> str:
    return f"p {format_p(p)}" if p < 0.001 else f"p = {format_p(p)}"
