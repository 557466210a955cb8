"""The headlines and phrases that tests share."""

from collections.abc import Iterable, Mapping, Sequence
from math import isnan

from workbench.core import apa
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_apart, format_number, format_p, p_clause
from workbench.figures.view import Headline

WIDEST_HEADLINE = 21
"""In characters. Beyond it, an interval moves up beside the name."""


def statistic_headlines(symbol: str, statistic: float, p: float, *df: float) -> list[Headline]:
    """Two degrees of freedom would crowd the statistic, so they go with its name."""
    degrees, value = ", ".join(map(format_number, df)) if not isnan(sum(df)) else "", format_number(statistic)
    found = Headline(symbol, value, msg("df {df}", df=degrees) if degrees else "")
    return [Headline(f"{symbol}({degrees})", value) if degrees and df[1:] else found, Headline("p", format_p(p))]


def interval_headline(name: Text, estimate: float, values: Mapping[str, float], confidence: float) -> Headline:
    """The interval is `ci_low` to `ci_high`."""
    value = format_number(estimate, 3 if abs(estimate) < 1 else 4)
    level, low, high = 100 * confidence, values["ci_low"], values["ci_high"]
    if isnan(low):
        return Headline(name, value)
    interval = f"[{format_number(low, 3)}, {format_number(high, 3)}]"
    if len(value + interval) > WIDEST_HEADLINE:
        return Headline(
            msg("{name} · {interval}", name=name, interval=interval), value, msg("{level:g}% CI", level=level)
        )
    return Headline(msg("{name} · {level:g}% CI", name=name, level=level), value, interval)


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
    name, value = (
        (f"{symbol}({degrees})", apa.number(statistic)) if df else (symbol, apa.number(statistic).removesuffix(".00"))
    )
    return f"{name} = {value}, {apa.p_value(p)}"


def sentence(claim: Message, symbol: str, statistic: float, p: float, *df: float) -> Message:
    """
    >>> print(sentence(msg("They differ"), "F", 4.8461, 0.0159, 2, 27))
    They differ: F(2, 27) = 4.85, p = 0.016.
    """
    name = f"{symbol}({', '.join(map(format_number, df))})" if df else symbol
    value = apa.number(statistic) if df else format_number(statistic, 4 if abs(statistic) < 100 else 13)
    return msg("{claim}: {name} = {value}, {p}.", claim=claim, name=name, value=value, p=p_clause(p))


def apa_sentence(claim: Message, *statistics: str) -> Message:
    """A statistic that is undefined is left out."""
    return msg("{claim}, {statistics}.", claim=claim, statistics=[one for one in statistics if "–" not in one])


def detailed(labels: Sequence[str], details: Iterable[Text | float]) -> list[Message]:
    shown = list(details)
    if numbers := [one for one in shown if isinstance(one, float)]:
        shown = [*format_apart(numbers)]
    return [msg("{label} ({mean})", label=label, mean=one) for label, one in zip(labels, shown, strict=True)]


def comparison(is_significant: bool, direction: float, alternative: str, pair: Sequence[Text]) -> Message:
    """What is said of a quantity in two groups. `direction` is positive if it is higher in the first."""
    verdict = {
        "higher": msg("is significantly higher for {first} than for {second}"),
        "lower": msg("is significantly lower for {first} than for {second}"),
        "two-sided": msg("does not differ significantly between {first} and {second}"),
        "less": msg("is not significantly lower for {first} than for {second}"),
        "greater": msg("is not significantly higher for {first} than for {second}"),
    }[_finding(is_significant, direction, alternative)]
    return Message(verdict.template, {"first": pair[0], "second": pair[1]})


def against(is_significant: bool, direction: float, alternative: str, other: Text | float) -> Message:
    """What is said of one quantity beside another."""
    verdict = {
        "higher": msg("is significantly higher than {other}"),
        "lower": msg("is significantly lower than {other}"),
        "two-sided": msg("does not differ significantly from {other}"),
        "less": msg("is not significantly lower than {other}"),
        "greater": msg("is not significantly higher than {other}"),
    }[_finding(is_significant, direction, alternative)]
    return Message(verdict.template, {"other": other})


def among(is_significant: bool, groups: str) -> Message:
    if is_significant:
        return msg("differs significantly by {groups}", groups=groups)
    return msg("does not differ significantly by {groups}", groups=groups)


def all_tied(name: str) -> Message:
    return msg("Every value of “{name}” is the same, so there is nothing to rank.", name=name)


def _finding(is_significant: bool, direction: float, alternative: str) -> str:
    if not is_significant:
        return alternative
    return "higher" if alternative == "greater" or (alternative == "two-sided" and direction > 0) else "lower"
