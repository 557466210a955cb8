"""PLSA by EM, and LDA by variational EM.

Neither stores P(z | d, w) = θ(d, z) φ(w, z) / P(w | d). Its sums over words and over documents are sparse products.
"""

from collections import deque
from collections.abc import Iterator
from math import exp

import numpy as np
from scipy import sparse, special

from workbench.algorithms.blockwise import summed
from workbench.algorithms.kernels import REORDER, inner, kernel, plain
from workbench.algorithms.topics.documents import Documents, Topics, arrays, is_shown, ratios, shares
from workbench.algorithms.topics.gibbs import gibbs_steps
from workbench.core.arrays import Floats, Ints

MOST_ROUNDS, SETTLED = 100, 1e-3
"""A document's topic counts are updated until they move this little on average."""
WARMING = 8
"""A random start is a plateau, which must not be taken for the top."""
TINY = 1e-30


def plsa_steps(documents: Documents, max_iter: int, tol: float, seed: int) -> Iterator[Topics]:
    random, n_tokens = np.random.default_rng(seed), documents.lengths.sum()
    phi = shares(random.uniform(0.5, 1.5, (documents.n_topics, documents.n_words))).T.copy()
    theta = documents.by_document(lambda _: np.array(1 / documents.n_topics))
    likelihoods = [-np.inf]

    def expect(part: slice) -> Floats:
        """The E step for some documents, and the M step for their θ, which needs no others."""
        ratio, terms[part.start] = ratios(documents[part], theta[part], phi)
        by_word = ratio.T @ theta[part]
        theta[part] = shares(theta[part] * (ratio @ phi) + TINY)
        return by_word

    yield documents.snapshot(phi, theta, 0)
    for iteration in range(1, max_iter + 1):
        terms = dict[int, Floats]()
        phi = phi * summed(expect, documents.parts) + TINY
        phi /= phi.sum(axis=0)
        likelihoods.append(sum(terms[part.start] for part in documents.parts) / n_tokens)
        is_settled = iteration > WARMING and likelihoods[-1] - likelihoods[-2] < tol
        if is_settled or is_shown(iteration, max_iter):
            yield documents.snapshot(phi, theta, iteration)._replace(is_settled=is_settled)
        if is_settled:
            return


def variational_steps(
    documents: Documents, alpha: float, beta: float, max_iter: int, tol: float, seed: int, sweeps: int
) -> Iterator[Topics]:
    """Each topic's words have a Dirichlet posterior with parameters λ, and each document's topics one with γ.

    From a random start it often merges two topics for good, which some Gibbs `sweeps` beforehand prevent.
    """
    lam = np.random.default_rng(seed).gamma(100, 0.01, (documents.n_words, documents.n_topics))
    gamma = np.ones((documents.n_documents, documents.n_topics))
    if sweeps:
        start = deque(gibbs_steps(documents, alpha, beta, sweeps, seed), maxlen=1)[0]
        gamma[:] = start.mixes
        lam = beta + start.words * (documents.lengths @ gamma)

    def expect(part: slice) -> Floats:
        gamma[part] = topic_counts(documents[part], phi, alpha, is_variational=True)
        theta = np.exp(special.digamma(gamma[part]))
        return ratios(documents[part], theta, phi)[0].T @ theta

    yield (last := documents.snapshot(lam, gamma, 0))
    for iteration in range(1, max_iter + 1):
        phi = geometric_means(lam)
        lam = beta + phi * summed(expect, documents.parts)
        before, last = last, documents.snapshot(lam, gamma, iteration)
        if iteration > WARMING and abs(last.score - before.score) < tol:
            yield last._replace(is_settled=True)
            return
        yield last


def geometric_means(lam: Floats) -> Floats:
    """exp E[log φ], up to a factor for each word, which cancels and keeps a rare word from underflowing."""
    logs = special.digamma(lam) - special.digamma(lam.sum(axis=0))
    return np.exp(logs - logs.max(axis=1, keepdims=True))


def folded_in(matrix: sparse.csr_array, phi: Floats, alpha: float) -> Floats:
    """θ of new documents, by EM with the topics held fixed."""
    documents, phi = Documents(matrix, phi.shape[1]), plain(phi)
    return documents.by_document(lambda part: shares(topic_counts(documents[part], phi, alpha + TINY)))


def topic_counts(block: sparse.csr_array, phi: Floats, alpha: float, is_variational: bool = False) -> Floats:
    """α plus the number of each document's words that each topic is expected to have given."""
    found, entries, done = np.ones((block.shape[0], phi.shape[1])), arrays(block), 0
    while done < len(found):
        done = _settle(*entries, phi, float(alpha), is_variational, done, found, *np.empty((2, phi.shape[1])))
    return found


@inner
def _exp_digamma(x: float) -> float:
    """Six steps of the recurrence, and then the asymptotic series."""
    steps = (2 * x + 5) * (1 / (x * (x + 5)) + 1 / ((x + 1) * (x + 4)) + 1 / ((x + 2) * (x + 3)))
    y = x + 5.5
    return (y + 1 / (24 * y) - 37 / (5760 * y * y * y)) * exp(-steps)


@kernel(fastmath=REORDER)
def _settle(
    starts: Ints,
    words: Ints,
    counts: Floats,
    phi: Floats,
    alpha: float,
    is_variational: bool,
    first: int,
    found: Floats,
    theta: Floats,
    sums: Floats,
) -> int:
    """From the `first` document on, for about 10 ms. Returns where to go on."""
    n_topics, work = len(theta), 0
    for document in range(first, len(found)):
        if work > 10_000_000:
            return document
        for _ in range(MOST_ROUNDS):
            for topic in range(n_topics):
                theta[topic] = _exp_digamma(found[document, topic]) if is_variational else found[document, topic]
                sums[topic] = 0
            for entry in range(starts[document], starts[document + 1]):
                word, chance = words[entry], 1e-100
                for topic in range(n_topics):
                    chance += theta[topic] * phi[word, topic]
                ratio = counts[entry] / chance
                for topic in range(n_topics):
                    sums[topic] += ratio * phi[word, topic]
            moved = 0.0
            for topic in range(n_topics):
                count = alpha + theta[topic] * sums[topic]
                moved += abs(count - found[document, topic])
                found[document, topic] = count
            work += (n_topics + 8) * (starts[document + 1] - starts[document] + 10)
            if moved < SETTLED * n_topics:
                break
    return len(found)
