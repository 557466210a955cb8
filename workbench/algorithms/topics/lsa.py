"""Latent semantic analysis: the leading singular vectors of the matrix, by Lanczos's method."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from workbench.algorithms.blockwise import moments, summed
from workbench.algorithms.topics.documents import Documents, Topics
from workbench.core.arrays import Floats

FEW_WORDS = 100


def lsa_steps(documents: Documents) -> Iterator[Topics]:
    """One more component with each step."""
    loadings = _loadings(documents)
    scores = documents.by_document(lambda part: documents[part] @ loadings)
    mean = summed(lambda part: documents[part].sum(axis=0), documents.parts) / documents.n_documents
    squares = summed(lambda part: documents[part].data @ documents[part].data, documents.parts) / documents.n_documents
    variance = squares - mean @ mean
    explained = np.cumsum(moments(scores)[1]) / variance if variance > 1e-12 * squares else np.ones(documents.n_topics)
    for count in range(1, documents.n_topics + 1):
        yield Topics(loadings[:, :count], scores[:, :count], count, min(explained[count - 1], 1), True)


def _loadings(documents: Documents) -> Floats:
    """The eigenvectors of XᵀX, which is never formed for many words. Each one's largest entry is positive."""
    n_words, n_topics = documents.n_words, documents.n_topics

    def times(vectors: Floats) -> Floats:
        return summed(lambda part: documents[part].T @ (documents[part] @ vectors), documents.parts)

    if n_words <= max(FEW_WORDS, n_topics + 1):
        values, vectors = np.linalg.eigh(times(np.eye(n_words)))
    else:
        gram, start = LinearOperator((n_words, n_words), times, dtype=float), np.random.default_rng(0).random(n_words)
        values, vectors = eigsh(gram, n_topics, v0=start, tol=1e-10)
    vectors = vectors[:, np.argsort(-values)[:n_topics]]
    return np.ascontiguousarray(vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(n_topics)]))
