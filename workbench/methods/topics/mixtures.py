"""PLSA and LDA, in which a document is a mixture of topics and a topic is a distribution over words."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from math import exp
from typing import TypeVar

from scipy import sparse

from workbench.algorithms.blockwise import summed
from workbench.algorithms.topics import em, gibbs
from workbench.algorithms.topics.documents import Topics
from workbench.core.arrays import Floats
from workbench.core.errors import require_memory
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number
from workbench.core.steps import Moment, Step
from workbench.figures.charts import trace
from workbench.figures.view import Headline, Panel
from workbench.methods.topics import pictures
from workbench.methods.topics.runner import TopicModel
from workbench.methods.topics.settings import LdaSettings, PlsaSettings

OwnSettings = TypeVar("OwnSettings", bound=PlsaSettings)


class Mixture(TopicModel[OwnSettings]):
    draw_map = pictures.wheel
    word_weight, document_weight = msg("probability within the topic"), msg("share of the document")

    @abstractmethod
    def snapshots(self) -> Iterator[Topics]: ...

    def steps(self) -> Iterator[Step]:
        for topics in self.snapshots():
            progress = 1 if topics.is_settled else topics.iteration / self.settings.max_iter
            scalars = {"iteration": topics.iteration, "perplexity": exp(-topics.score)}
            yield Step(topics, progress, scalars, topics.words.nbytes + topics.mixes.nbytes)

    def shares(self, topics: Topics) -> Floats:
        lengths = self.documents.lengths
        return summed(lambda part: lengths[part] @ topics.mixes[part], self.documents.parts) / lengths.sum()

    def values(self, topics: Topics) -> Mapping[str, float]:
        n_tokens = int(self.documents.lengths.sum())
        fit = {"log_likelihood": topics.score * n_tokens, "perplexity": exp(-topics.score)}
        return fit | {"n_tokens": n_tokens, "iterations": topics.iteration}

    def remarks(self, topics: Topics) -> list[Message]:
        return [] if topics.is_settled else [msg("The topics were still changing. Allow more iterations.")]

    def headline(self, topics: Topics) -> Headline:
        return Headline(msg("Perplexity · training"), format_number(exp(-topics.score)))

    def caption(self, topics: Topics) -> Message:
        if not topics.iteration:
            return msg("start: random topics")
        return msg("EM step {number}, perplexity {value}", number=topics.iteration, value=exp(-topics.score))

    def progress(self, moment: Moment) -> Panel:
        return Panel("progress", msg("Perplexity"), lambda _: trace(moment, "perplexity", msg("training perplexity")))


class Plsa(Mixture[PlsaSettings]):
    Settings = PlsaSettings

    def snapshots(self) -> Iterator[Topics]:
        return em.plsa_steps(self.documents, self.settings.max_iter, self.settings.tol, self.settings.seed)

    def mixes(self, topics: Topics, matrix: sparse.csr_array) -> Floats:
        return em.folded_in(matrix, topics.words, 0)


class Lda(Mixture[LdaSettings]):
    Settings = LdaSettings

    def snapshots(self) -> Iterator[Topics]:
        settings, n_tokens = self.settings, self.documents.lengths.sum()
        priors = settings.doc_topic_prior, settings.topic_word_prior
        require_memory(12 * n_tokens, msg("Use fewer documents."))
        if settings.inference == "gibbs":
            return gibbs.gibbs_steps(self.documents, *priors, settings.max_iter, settings.seed)
        limits = settings.max_iter, settings.tol
        return em.variational_steps(self.documents, *priors, *limits, settings.seed, settings.start_sweeps)

    def remarks(self, topics: Topics) -> list[Message]:
        return [] if self.settings.inference == "gibbs" else super().remarks(topics)

    def caption(self, topics: Topics) -> Message:
        if self.settings.inference != "gibbs":
            is_sampled = self.settings.start_sweeps and not topics.iteration
            return msg("start: topics from a short Gibbs run") if is_sampled else super().caption(topics)
        if not topics.iteration:
            return msg("start: each word has a random topic")
        return msg("Gibbs sweep {number}, perplexity {value}", number=topics.iteration, value=exp(-topics.score))

    def mixes(self, topics: Topics, matrix: sparse.csr_array) -> Floats:
        return em.folded_in(matrix, topics.words, self.settings.doc_topic_prior)
