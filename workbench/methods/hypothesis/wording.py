"""The headlines and phrases that tests share."""

from collections.abc import Mapping

from workbench.core import apa
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_number, format_p
from workbench.figures.view import Headline


def statistic_headlines(symbol: str, statistic: float, p: float, *df: float) -> list[Headline]:
    degrees = msg("df {df}", df=", ".join(map(format_number, df))) if df else ""
    return [Headline(symbol, format_number(statistic), degrees), Headline("p", format_p(p))]


def interval_headline(name: Text, estimate: float, values: Mapping[str, float], confidence: float) -> Headline:
    """The interval is `ci_low` to `ci_high`."""
    low, high = (format_number(values[end], 3) for end in ("ci_low", "ci_high"))
    label = msg("{name} · {level:g}% CI", name=name, level=100 * confidence)
    return Headline(label, format_number(estimate), f"[{low}, {high}]")


def apa_interval(values: Mapping[str, float], confidence: float) -> str:
    """
    >>> apa_interval({"ci_low": -0.5, "ci_high": 2}, 0.95)
    '95% CI [-0.50, 2.00]'
    """
    return f"{100 * confidence:g}% CI [{apa.number(values['ci_low'])}, {apa.number(values['ci_high'])}]"


def apa_statistic(symbol: str, statistic: float, p: float, *df: float) -> str:
    """
    >>> apa_statistic("F", 4.8461, 0.0159, 2, 17.128)
    'F(2, 17.13) = 4.85, p = .016'
    """
    degrees = ", ".join(f"{one:.2f}".removesuffix(".00") for one in df)
    return f"{symbol}{f'({degrees})' if df else ''} = {apa.number(statistic)}, {apa.p_value(p)}"


def comparison(is_significant: bool, direction: float, alternative: str, first: Text, second: Text) -> Message:
    """What is said of a quantity in two groups. `direction` is positive if it is higher in the first."""
    if is_significant and (alternative == "greater" or (alternative == "two-sided" and direction > 0)):
        verdict = msg("is significantly higher for {first} than for {second}")
    elif is_significant:
        verdict = msg("is significantly lower for {first} than for {second}")
    else:
        verdict = {
            "two-sided": msg("does not differ significantly between {first} and {second}"),
            "less": msg("is not significantly lower for {first} than for {second}"),
            "greater": msg("is not significantly higher for {first} than for {second}"),
        }[alternative]
    return Message(verdict.template, {"first": first, "second": second})
