"""Texts as counts of their words."""

import re
from array import array
from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from workbench.core.cancel import checkpoint
from workbench.data.column import Column

_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"(?=([{_HAN}]{{2}}|(?<![{_HAN}])[{_HAN}]))[{_HAN}]|([^\W_{_HAN}]+)")


def words_of(text: str) -> list[str]:
    """Runs of letters and digits, in lower case. Chinese has no spaces, so each pair of characters stands for a word.

    >>> words_of("Win £900 NOW! 好 统计学")
    ['win', '900', 'now', '好', '统计', '计学']
    """
    return [pair or run for pair, run in _WORD.findall(text.casefold())]


def count_words(column: Column, known: Mapping[str, int] | None = None) -> tuple[csr_array, Mapping[str, int]]:
    """(rows, words), and each word's place. A gap has no words. If some are `known`, others are skipped."""
    vocabulary, places, ends = dict[str, int](), array("i"), array("q", [0])
    for text, is_gap in zip(column.series, column.series.isna(), strict=True):
        checkpoint()
        words = [] if is_gap else words_of(str(text))
        if known is None:
            places.extend([vocabulary.setdefault(word, len(vocabulary)) for word in words])
        else:
            places.extend([known[word] for word in words if word in known])
        ends.append(len(places))
    found = vocabulary if known is None else known
    return csr_array((np.ones(len(places)), np.array(places), np.array(ends)), (len(ends) - 1, len(found))), found
