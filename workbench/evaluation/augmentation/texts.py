"""A variant of a text, in English or Chinese."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.resources import RESOURCES
from workbench.data.column import HAN
from workbench.evaluation.augmentation.settings import Augmentation

Thesaurus = Mapping[str, list[str]]
"""The other words for each word in lower case."""

_WORD = re.compile(rf"([{HAN}]+|[^\W{HAN}]+(?:['’.,][^\W{HAN}]+)*)")
_IS_CHINESE = re.compile(f"[{HAN}]").match
_IS_NEGATION = re.compile(r"(?i)(?:no|not|never|none|nor|cannot|without|\w+n['’]t)$|[不没无别未非]").match


class Words(NamedTuple):
    opening: str
    words: list[str]
    gaps: list[str]
    """What follows each word: spaces and punctuation, or in Chinese often nothing."""

    @classmethod
    def of(cls, text: str) -> "Words":
        """
        >>> Words.of("I don't, 我喜欢猫。").words
        ['I', "don't", '我', '喜欢', '猫']
        """
        opening, *parts = _WORD.split(text)
        words, gaps = list[str](), list[str]()
        for run, gap in zip(parts[::2], parts[1::2], strict=True):
            pieces = _cut(run) if _IS_CHINESE(run) else [run]
            words += pieces
            gaps += [""] * (len(pieces) - 1) + [gap]
        return cls(opening, words, gaps)


def varied_text(
    text: Words, partner: Words | None, settings: Augmentation, thesaurus: Thesaurus, random: np.random.Generator
) -> str:
    """Every draw is made whether or not it is used, so that one slider moves only its own change."""
    (opening, words, gaps), (splice, cut) = text, random.random(2)
    if partner and splice < settings.splice and words and partner.words:
        end, start = (round((0.3 + 0.4 * cut) * len(one)) for one in (words, partner.words))
        words, gaps = words[:end] + partner.words[start:], gaps[:end] + partner.gaps[start:]
    replace, choice, swap, delete, insert, source = random.random((6, len(words))).tolist()

    def synonym(place: int, word: str) -> str:
        others = thesaurus.get(word.lower())
        return _in_the_case_of(word, others[int(choice[place] * len(others))]) if others else word

    varied = [synonym(place, word) if replace[place] < settings.synonyms else word for place, word in enumerate(words)]
    for place in range(len(words) - 1):
        if swap[place] < settings.swap and not any(map(_IS_NEGATION, varied[place : place + 2])):
            varied[place : place + 2] = varied[place + 1], varied[place]
    pieces, surest = [opening], max(delete, default=0)
    for place, word in enumerate(varied):
        if insert[place] < settings.insert and not _IS_NEGATION(other := words[int(source[place] * len(words))]):
            pieces += [synonym(place, other), "" if _IS_CHINESE(other) else " "]
        if delete[place] >= min(settings.delete, surest) or _IS_NEGATION(word):  # one word always stays
            pieces += [
                word,
                gaps[place] or ("" if _IS_CHINESE(word) else " " * (place < len(words) - 1 and word != words[place])),
            ]
        elif gaps[place].strip(" "):
            pieces[-1] = pieces[-1].rstrip(" ") + gaps[place]
    return "".join(pieces)


@lru_cache(2)
def thesaurus_of(groups: str | None) -> Thesaurus:
    """The user's, or else the built-in one.

    >>> thesaurus_of("Big, large; 高兴、开心")
    {'big': ['large'], 'large': ['Big'], '高兴': ['开心'], '开心': ['高兴']}
    """
    if groups is None:
        groups = "\n".join((RESOURCES / "synonyms" / name).read_text("utf-8") for name in ("en.txt", "zh_CN.txt"))
    found: dict[str, list[str]] = {}
    for group in re.split(r"[;；\r\n]", groups.removeprefix("\ufeff")):
        parts = re.split(r"[,，、\t]", group) if re.search(r"[,，、\t]", group) else group.split()
        words = list(dict.fromkeys(filter(None, (part.strip().strip('"') for part in parts))))
        for word in words if len(words) > 1 else ():
            found.setdefault(word.lower(), []).extend(other for other in words if other != word)
    if not found:
        raise InputError(
            msg("The list has no two words in a group. Write it as: big, large; small, little"), "thesaurus"
        )
    return found


def _in_the_case_of(word: str, other: str) -> str:
    return (
        other.upper() if word.isupper() and len(word) > 1 else other[0].upper() + other[1:] if word.istitle() else other
    )


def _cut(run: str) -> list[str]:
    import rjieba  # loads its dictionary

    return rjieba.cut(run)
