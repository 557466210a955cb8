"""What the tests of Mann and Whitney and of Wilcoxon share."""

import numpy as np
from scipy import stats

from workbench.algorithms.statistics.ranks import RankSum
from workbench.core import apa
from workbench.core.messages import Message, Text, msg
from workbench.core.numbers import format_number
from workbench.figures.inference import Exact, Null
from workbench.figures.view import Headline
from workbench.methods.hypothesis import wording

MOST_PAIRS_ON_AXIS = 10**6
HEADINGS: dict[str, Text] = {
    "estimate": msg("Hodges–Lehmann"),
    "rank_biserial": msg("Rank-biserial r"),
    "sign_p": msg("Sign test p"),
    "n_zeros": msg("Zeros"),
    "median": msg("Median"),
}


def rank_values(
    test: RankSum, alternative: str, confidence: float, mu: float = 0
) -> tuple[dict[str, float], list[Message]]:
    estimate, low, high, level = test.shift(alternative, confidence)
    values = {"statistic": test.statistic, "z": test.z, "p": test.p(alternative)}
    values |= {"estimate": estimate + mu, "ci_low": low + mu, "ci_high": high + mu, "rank_biserial": test.rank_biserial}
    note = msg("With so few rows, even the widest interval has only {level:.0f}% confidence.", level=100 * level)
    return values, [note] if level < confidence else []


def rank_sentences(
    claim: Message, apa_claim: Message, symbol: str, values: dict[str, float]
) -> tuple[Message, Message]:
    test, effect = (values["statistic"], values["p"]), "r = " + apa.fraction(values["rank_biserial"])
    return wording.sentence(claim, symbol, *test), wording.apa_sentence(
        apa_claim, wording.apa_statistic(symbol, *test), effect
    )


def rank_headlines(
    test: RankSum, symbol: str, name: Message, values: dict[str, float], confidence: float
) -> list[Headline]:
    statistic, p = wording.statistic_headlines(symbol, test.statistic, values["p"])
    return [
        statistic,
        p._replace(remark=msg("approximate") if test.exact is None else msg("exact")),
        wording.interval_headline(name, values["estimate"], values, confidence),
        Headline(HEADINGS["rank_biserial"], format_number(test.rank_biserial, 3)),
    ]


def rank_null(test: RankSum, symbol: str, alternative: str, confidence: float) -> Null:
    if (exact := test.exact) is not None:
        return Null(lambda: Exact(np.arange(len(exact)), exact), symbol, test.statistic, alternative, 1 - confidence)
    remark = msg("This is the normal approximation; p is corrected for ties and continuity.")
    if test.pairs.size > MOST_PAIRS_ON_AXIS:
        return Null(stats.norm, "z", test.z, alternative, 1 - confidence, remark)
    return Null(
        lambda: stats.norm(test.pairs.size / 2, test.sd), symbol, test.statistic, alternative, 1 - confidence, remark
    )
