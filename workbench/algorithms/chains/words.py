"""The attributes of a token that a CRF goes by: its word, its affixes, its shape and its neighbours."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from workbench.algorithms.chains.crf import Tokens
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Ints, Mask
from workbench.core.cancel import checkpoint

EDGE = "∅"
"""The neighbour of a sequence's first or last token."""
LONGEST_WORD = 12
_PIECES = re.compile(r"(?i)\d+(?:[.,:]\d+)+|[\u3400-\u9fff]+|[^\W\u3400-\u9fff]+?(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|[^\W\u3400-\u9fff]+|\.+|\S")  # fmt: skip  # noqa: E501


def shape(word: str) -> str:
    """
    >>> shape("McCoy"), shape("3.14")
    ('XxXx', '9.9')
    """
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word)
    return "".join(kind for kind, _ in groupby(kinds))


class Template(NamedTuple):
    name: str
    group: str
    read: Callable[[str], str]
    offset: int = 0


def _suffix(n: int) -> Callable[[str], str]:
    return lambda word: word[-n:].lower()


def _prefix(n: int) -> Callable[[str], str]:
    return lambda word: word[:n].lower()


TEMPLATES = [
    Template("bias", "", lambda _: ""),
    Template("word", "word", str.lower),
    *(Template(f"suffix{n}", "affixes", _suffix(n)) for n in (1, 2, 3, 4)),
    *(Template(f"prefix{n}", "affixes", _prefix(n)) for n in (1, 2, 3)),
    Template("shape", "shape", shape),
    Template("previous", "neighbours", str.lower, -1),
    Template("next", "neighbours", str.lower, 1),
]


class Lexicon:
    """Numbers the attributes of some words. A token is given as its word's place in a list of words."""

    def __init__(self, words: Sequence[str], groups: Collection[str]) -> None:
        self.templates = [template for template in TEMPLATES if template.group in ("", *groups)]
        self._numbers: list[dict[str, int]] = []
        self.size, self._columns = 0, list[Ints]()
        for texts in self._read(words):
            self._numbers.append({text: number for number, text in enumerate(dict.fromkeys(texts), self.size)})
            self._columns.append(np.fromiter(map(self._numbers[-1].get, texts), np.int32))
            self.size += len(self._numbers[-1])

    def tokens(self, codes: Ints, opens: Mask, words: Sequence[str] | None = None) -> Tokens:
        """Of its own words, unless others are given. An unknown attribute has the number `size`."""
        columns = self._columns
        if words is not None:
            known = zip(self._numbers, self._read(words), strict=True)
            columns = [np.array([own.get(text, self.size) for text in texts], np.int32) for own, texts in known]
        near = {
            0: codes,
            -1: np.where(opens, -1, np.roll(codes, 1)),
            1: np.where(np.roll(opens, -1), -1, np.roll(codes, -1)),
        }
        attributes = np.empty((len(codes), len(columns)), np.int32)
        for place, (template, column) in enumerate(zip(self.templates, columns, strict=True)):
            checkpoint()
            attributes[:, place] = column[near[template.offset]]
        return Tokens(attributes, opens)

    def names(self) -> list[str]:
        """Of every attribute, such as suffix3=ing."""
        known = zip(self.templates, self._numbers, strict=True)
        return [
            f"{template.name}={text}" if template.group else template.name for template, own in known for text in own
        ]

    def _read(self, words: Sequence[str]) -> list[list[str]]:
        """For each template, what it reads in each word, and last in the `EDGE`."""
        words, found = [*words, EDGE], {template.read: list[str]() for template in self.templates}
        for part in blocks(len(words), 1, 3000):
            checkpoint()
            for read, texts in found.items():
                texts += map(read, words[part])
        return [found[template.read] for template in self.templates]


def split_text(text: str, known: Collection[str]) -> list[str]:
    """Typed text as tokens. A known word stays whole, and Chinese is cut into the longest known words.

    >>> split_text("Mr. Li doesn't pay $3.50, 我喜欢茶.", {"Mr.", "喜欢"})
    ['Mr.', 'Li', 'does', "n't", 'pay', '$', '3.50', ',', '我', '喜欢', '茶', '.']
    """
    tokens = []
    for chunk in text.split():
        for piece in [chunk] if chunk in known else _PIECES.findall(chunk.replace("’", "'")):
            while "\u3400" <= piece[:1] <= "\u9fff":
                size = next((n for n in range(LONGEST_WORD, 1, -1) if piece[:n] in known), 1)
                tokens.append(piece[:size])
                piece = piece[size:]
            tokens += [piece] if piece else []
    return tokens
