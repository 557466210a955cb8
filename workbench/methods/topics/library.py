"""From a table and settings to the documents that a topic model takes."""

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.algorithms.topics.coherence import Company
from workbench.core.caching import cached_property
from workbench.core.errors import InputError
from workbench.core.messages import Message, counted, msg
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.evaluation.corpus import corpus_of
from workbench.evaluation.features import require_columns
from workbench.evaluation.stop_words import STOP_WORDS
from workbench.evaluation.vocabulary import Vocabulary, among
from workbench.methods.columns import words_in
from workbench.methods.topics.settings import TopicSettings

FEW_DOCUMENTS = 20
LONGEST_EXCERPT = 200


class Library:
    """The rows that have a word of the vocabulary."""

    def __init__(self, table: Table, settings: TopicSettings, weighting: str) -> None:
        self.table, self.name = table, _likely_text(table) if settings.text is None else settings.text
        corpus, rows = words_in(table, self.name), np.arange(len(table))
        self.min_df = settings.min_df or (1 if len(table) < FEW_DOCUMENTS else 2)
        typed = corpus_of(Column("ignore", pd.Series(settings.ignore, dtype=str))).words
        dropped = [*typed.to_pylist(), *settings.ignore, *(STOP_WORDS if settings.stop_words else ())]
        banned = among(corpus, dropped, numbers=settings.stop_words)
        self.vocabulary = Vocabulary.fitted(corpus, rows, weighting, settings.max_words, self.min_df, banned)
        self.words, whole = self.vocabulary.words, self.vocabulary.matrix(corpus, rows)
        self.positions = np.flatnonzero(np.diff(whole.indptr))
        if len(self.positions) < 2 or len(self.words) < 2:
            message = msg(
                "“{name}” has too few documents or words for topics. Add documents, or leave out fewer words.",
                name=self.name,
            )
            raise InputError(message, "text")
        starts = np.append(whole.indptr[self.positions], whole.indptr[-1])
        self.matrix = sparse.csr_array((whole.data, whole.indices, starts), (len(self.positions), len(self.words)))
        self.notes: list[Message] = []
        if n := len(table) - len(self.positions):
            self.notes.append(
                counted("{n} row with no usable word was left out.", "{n} rows with no usable word were left out.", n)
            )
        if len(self.words) == settings.max_words:
            self.notes.append(msg("Only the {limit} words in the most documents are used.", limit=len(self.words)))

    @cached_property
    def company(self) -> Company:
        return Company(self.matrix)

    def read(self, new: pd.DataFrame) -> sparse.csr_array:
        require_columns(table := Table.of(new), [self.name])
        return self.vocabulary.matrix(corpus_of(table.columns[self.name]), np.arange(len(table)))

    def row_number(self, document: int) -> int:
        return self.table.row_number(int(self.positions[document]))

    def excerpt(self, document: int, length: int = LONGEST_EXCERPT) -> str:
        text = str(self.table.columns[self.name].series.iloc[self.positions[document]])
        return " ".join(text[:length].split()) + "…" * (len(text) > length)


def _likely_text(table: Table) -> str:
    """A column named text; else the one with the longest cells."""
    if not (prose := [column for column in table if column.is_prose]):
        raise InputError(msg("This method needs a column of text. Name one, or open a folder of text files."), "text")
    return max(prose, key=lambda c: (c.name.casefold() == "text", c.texts.iloc[:1000].str.len().sum())).name
