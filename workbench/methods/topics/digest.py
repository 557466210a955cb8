"""One step of a topic model, as people read it."""

import numpy as np
import pandas as pd

from workbench.algorithms.topics.coherence import leading
from workbench.algorithms.topics.documents import Topics
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.figures.palette import class_colours
from workbench.methods.topics.library import Library

TOP_WORDS = 10


class Digest:
    def __init__(self, library: Library, topics: Topics, shares: Floats) -> None:
        self.library, self.topics, self.shares = library, topics, shares
        self.n_topics, self.colours = len(shares), class_colours(len(shares))
        self.top = leading(topics.words, TOP_WORDS)

    @cached_property
    def coherences(self) -> Floats:
        return self.library.company.coherences(self.top)

    @cached_property
    def main_topics(self) -> Ints:
        return main_topics(self.topics.mixes)

    def words_of(self, topic: int, count: int) -> list[str]:
        return [self.library.words[word] for word in self.top[topic, :count]]

    def label(self, topic: int, count: int = 3) -> str:
        return " ".join([str(topic + 1), *self.words_of(topic, count)])

    def words_table(self, count: int) -> pd.DataFrame:
        top = leading(self.topics.words, count)
        topics, words = np.repeat(np.arange(self.n_topics), top.shape[1]), top.ravel()
        weights = self.topics.words[words, topics].astype(float)
        return pd.DataFrame(
            {"topic": topics + 1, "word": np.array(self.library.words, object)[words], "weight": weights}
        )

    def summary(self) -> pd.DataFrame:
        numbers = np.arange(self.n_topics)
        words = [", ".join(self.words_of(topic, TOP_WORDS)) for topic in range(self.n_topics)]
        return pd.DataFrame({"topic": numbers + 1, "share": self.shares, "coherence": self.coherences, "words": words})

    def documents_table(self) -> pd.DataFrame:
        positions = self.library.positions
        table = mixes_table(self.topics.mixes, self.library.table.frame.index[positions], "topic")
        table.insert(0, "row", positions + 1)
        return table


def main_topics(mixes: Floats) -> Ints:
    return np.abs(mixes).argmax(axis=1)


def topic_columns(n_topics: int) -> list[str]:
    return [f"topic_{number}" for number in range(1, n_topics + 1)]


def mixes_table(mixes: Floats, index: pd.Index, main: str) -> pd.DataFrame:
    table = pd.DataFrame(mixes, index, topic_columns(mixes.shape[1]), float)
    table.insert(0, main, main_topics(mixes) + 1)
    return table
