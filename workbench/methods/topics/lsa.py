"""Latent semantic analysis."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.algorithms.blockwise import moments
from workbench.algorithms.topics.documents import Documents, Topics
from workbench.algorithms.topics.lsa import lsa_steps
from workbench.core.arrays import Floats
from workbench.core.messages import Message, msg
from workbench.core.steps import Moment, Step
from workbench.figures.charts import trace
from workbench.figures.view import Headline, Panel
from workbench.methods.topics import pictures
from workbench.methods.topics.digest import Digest
from workbench.methods.topics.runner import TopicModel
from workbench.methods.topics.settings import LsaSettings


class Lsa(TopicModel[LsaSettings]):
    Settings = LsaSettings
    draw_map = pictures.plane
    word_weight, document_weight = msg("loading"), msg("score")

    def steps(self) -> Iterator[Step]:
        for topics in lsa_steps(self.documents):
            scalars = {"topics": topics.iteration, "explained": topics.score}
            yield Step(topics, topics.iteration / self.documents.n_topics, scalars)

    def shares(self, topics: Topics) -> Floats:
        variances = moments(topics.mixes)[1]
        return topics.score * variances / (variances.sum() or 1)

    def values(self, topics: Topics) -> Mapping[str, float]:
        return {"explained": topics.score}

    def summary(self, digest: Digest) -> pd.DataFrame:
        table = digest.summary()
        table.insert(1, "singular_value", np.linalg.norm(digest.topics.mixes, axis=0))
        return table

    def headline(self, topics: Topics) -> Headline:
        return Headline(msg("Variance explained"), f"{topics.score:.1%}")

    def caption(self, topics: Topics) -> Message:
        value = np.linalg.norm(topics.mixes[:, -1])
        return msg("add topic {number}, singular value {value}", number=topics.iteration, value=value)

    def progress(self, moment: Moment) -> Panel:
        label = msg("Variance explained")
        return Panel("progress", label, lambda _: trace(moment, "explained", msg("share"), "topics", msg("Topics")))

    def mixes(self, topics: Topics, matrix: sparse.csr_array) -> Floats:
        documents = Documents(matrix, topics.iteration)
        return documents.by_document(lambda part: documents[part] @ topics.words)
