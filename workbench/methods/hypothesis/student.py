"""What the three t tests share."""

import numpy as np
from scipy import special, stats

from workbench.algorithms.statistics.multiple import sided_p
from workbench.core import apa
from workbench.core.messages import Message
from workbench.core.numbers import format_number
from workbench.figures.headings import HEADINGS
from workbench.figures.inference import Null
from workbench.figures.view import Headline
from workbench.methods.hypothesis import wording


def t_values(difference: float, error: float, df: float, alternative: str, confidence: float) -> dict[str, float]:
    """With no error to measure it by, the difference is all that is defined."""
    error, alpha = error or np.nan, 1 - confidence
    t = difference / error
    reach = -special.stdtrit(df, alpha / 2 if alternative == "two-sided" else alpha) * error
    return {
        "difference": difference,
        "std_error": error,
        "statistic": t,
        "df": df,
        "p": sided_p(alternative, special.stdtr(df, t), special.stdtr(df, -t)),
        "ci_low": difference - (np.inf * error if alternative == "less" else reach),
        "ci_high": difference + (np.inf * error if alternative == "greater" else reach),
    }


def effect_sizes(difference: float, sd: float, df: float) -> dict[str, float]:
    d, half = difference / (sd or np.nan), df / 2
    unbiasing = special.poch(half - 0.5, 0.5) / np.sqrt(half) if df > 1 else np.nan
    return {"cohens_d": d, "hedges_g": d * unbiasing}


def t_null(values: dict[str, float], alternative: str, confidence: float) -> Null:
    return Null(lambda: stats.t(values["df"]), "t", values["statistic"], alternative, 1 - confidence)


def t_sentences(
    claim: Message, apa_claim: Message, values: dict[str, float], confidence: float
) -> tuple[Message, Message]:
    test = values["statistic"], values["p"], values["df"]
    details = wording.apa_interval(values, confidence), "d = " + apa.number(values["cohens_d"])
    return wording.sentence(claim, "t", *test), wording.apa_sentence(
        apa_claim, wording.apa_statistic("t", *test), *details
    )


def t_headlines(name: Message, estimate: float, values: dict[str, float], confidence: float) -> list[Headline]:
    return [
        *wording.statistic_headlines("t", values["statistic"], values["p"], values["df"]),
        wording.interval_headline(name, estimate, values, confidence),
        Headline(HEADINGS["cohens_d"], format_number(values["cohens_d"], 3)),
    ]
