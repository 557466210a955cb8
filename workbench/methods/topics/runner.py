"""What every topic model shares."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from math import isqrt
from typing import ClassVar, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.algorithms.topics.documents import Documents, Topics
from workbench.core.arrays import Floats
from workbench.core.errors import InputError, require_memory
from workbench.core.messages import Message, counted, msg
from workbench.core.numbers import format_score
from workbench.core.result import Additions, Result
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.evaluation.texts import wordless
from workbench.figures.figure import Figure
from workbench.figures.view import Choices, Headline, Panel, Sheet, Tab, View
from workbench.methods.analysis import Analysis
from workbench.methods.topics import pictures
from workbench.methods.topics.digest import Digest, mixes_table, topic_columns
from workbench.methods.topics.library import Library
from workbench.methods.topics.settings import TopicSettings

OwnSettings = TypeVar("OwnSettings", bound=TopicSettings)
USUAL_TOPICS = 10


class TopicModel(Analysis[OwnSettings]):
    draw_map: ClassVar[Callable[[Digest, Choices], Figure]]
    word_weight: ClassVar[Message]
    document_weight: ClassVar[Message]

    @abstractmethod
    def shares(self, topics: Topics) -> Floats:
        """How much of the documents each topic accounts for."""

    @abstractmethod
    def values(self, topics: Topics) -> Mapping[str, float]: ...

    @abstractmethod
    def headline(self, topics: Topics) -> Headline: ...

    @abstractmethod
    def caption(self, topics: Topics) -> Message: ...

    @abstractmethod
    def progress(self, moment: Moment) -> Panel: ...

    @abstractmethod
    def mixes(self, topics: Topics, matrix: sparse.csr_array) -> Floats:
        """Of new documents."""

    def remarks(self, topics: Topics) -> list[Message]:
        return []

    def summary(self, digest: Digest) -> pd.DataFrame:
        return digest.summary()

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        super().__init__(method, table, settings)
        self.library = library = Library(table, settings, getattr(settings, "weighting", "counts"))
        n_documents, n_words = library.matrix.shape
        most = min(n_documents, n_words)
        n_topics = settings.n_topics or min(max(isqrt(n_documents // 2), 2), USUAL_TOPICS, most)
        if n_topics > most:
            message = msg(
                "There are only {documents} documents and {words} words. Ask for at most {most} topics.",
                documents=n_documents,
                words=n_words,
                most=most,
            )
            raise InputError(message, "n_topics")
        needed = 40 * library.matrix.nnz + 8 * n_topics * (4 * n_documents + 20 * n_words)
        require_memory(needed, msg("Ask for fewer topics, or use fewer documents."))
        self.settings = settings.filled(text=library.name, n_topics=n_topics, min_df=library.min_df)
        self.documents, self.notes = Documents(library.matrix, n_topics), library.notes
        self._digested: Digest | None = None

    def result(self, topics: Topics) -> Result:
        digest = self._digest(topics)
        values = {"n": self.documents.n_documents, "n_words": self.documents.n_words, "n_topics": digest.n_topics}
        values |= {"min_df": self.library.min_df, "coherence": digest.coherences.mean(), **self.values(topics)}

        def tables() -> dict[str, pd.DataFrame]:
            words = digest.words_table(self.settings.n_top_words)
            return {"topics": words, "summary": self.summary(digest), "documents": digest.documents_table()}

        additions = Additions("documents", ["topic", *topic_columns(digest.n_topics)])
        predictor = partial(self._predict, topics)
        return self._result(_sentence(digest), values, tables, self.remarks(topics), predictor, additions=additions)

    def view(self, moment: Moment) -> View:
        digest = self._digest(moment.state)
        headlines = [
            Headline(msg("Topics"), str(digest.n_topics)),
            Headline(msg("Vocabulary"), f"{self.documents.n_words:,}"),
            self.headline(moment.state),
            Headline(msg("Coherence"), format_score(digest.coherences.mean())),
        ]
        headings = {"coherence": msg("Coherence"), "words": msg("Top words"), "singular_value": msg("Singular value")}
        top = Panel("words", msg("Top words"), partial(pictures.top_words, digest))
        chart = Panel("map", msg("Document map"), partial(type(self).draw_map, digest))
        summary = Panel("summary", msg("Topics"), lambda _: Sheet(self.summary(digest), headings=headings))
        topic = Panel("topic", msg("Its words"), partial(pictures.one_topic, digest, self.word_weight))
        typical = Panel("typical", msg("Its documents"), partial(pictures.typical_documents, digest))
        document = Panel("document", msg("Its topics"), partial(pictures.one_document, digest, self.document_weight))
        tabs = [
            Tab("live", msg("Live"), [top, chart], (3, 2)),
            Tab("topics", msg("All topics"), [summary]),
            Tab("topic", msg("One topic"), [topic, typical], (2, 3)),
            Tab("document", msg("One document"), [chart, document]),
            Tab(
                "fit",
                msg("Fit"),
                [self.progress(moment), Panel("coherence", msg("Coherence"), partial(pictures.coherences, digest))],
            ),
        ]
        return View(_sentence(digest), headlines, tabs, self.caption(moment.state))

    def _digest(self, topics: Topics) -> Digest:
        digest = self._digested
        if digest is None or digest.topics is not topics:
            self._digested = digest = Digest(self.library, topics, self.shares(topics))
        return digest

    def _predict(self, topics: Topics, new: pd.DataFrame) -> pd.DataFrame:
        matrix = self.library.read(new)
        mixes = self.mixes(topics, matrix) if len(new) else topics.mixes[:0]
        frame = mixes_table(mixes, new.index, "prediction")
        frame.attrs["notes"] = list(map(str, wordless(self.library.name, int((np.diff(matrix.indptr) == 0).sum()))))
        return frame


def _sentence(digest: Digest) -> Message:
    return counted(
        "The one topic of {documents} documents is about {words}.",
        "Of {n} topics in {documents} documents, the largest is about {words}.",
        digest.n_topics,
        documents=len(digest.topics.mixes),
        words=digest.words_of(int(digest.shares.argmax()), 4),
    )
