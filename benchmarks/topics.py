"""Topic models through `workbench.run`, against tomotopy and scikit-learn on all cores.

`python -m benchmarks.topics FILE` uses the text of a file or folder in place of the generated documents.
"""

import sys
import warnings
from functools import partial

import numpy as np
import pandas as pd
from sklearn.decomposition import LatentDirichletAllocation, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import workbench
from benchmarks.tables import timed
from workbench.algorithms.parallel import THREADS

TOPICS, ALPHA, BETA = 20, 0.1, 0.01


def documents(rows: int, length: int, n_words: int = 20_000) -> pd.DataFrame:
    """Each has two topics, and a topic is Zipf's law over its own order of the words."""
    random = np.random.default_rng(0)
    orders = np.array([random.permutation(n_words) for _ in range(TOPICS)])
    topics = np.take_along_axis(random.integers(TOPICS, size=(rows, 2)), random.integers(2, size=(rows, length)), 1)
    words = np.array([f"word{number}" for number in range(n_words)], object)
    drawn = words[orders[topics, (n_words ** random.random((rows, length))).astype(int) - 1]]
    return pd.DataFrame({"text": list(map(" ".join, drawn))})


def report(name: str, ours: float, theirs: float, quality: str) -> None:
    print(f"{name}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f}×; {quality}", flush=True)


def vocabulary(table: pd.DataFrame) -> tuple[pd.Series, list[str]]:
    """The peers get the same words."""
    found = workbench.run("lsa", table, n_topics=1, n_top_words=10**6)
    texts = table[found.settings["text"]].fillna("").str.replace("&(lt|gt|amp|quot|nbsp);|_", " ", regex=True)
    return texts, found.tables["topics"]["word"].tolist()


def gibbs(table: pd.DataFrame, sweeps: int) -> None:
    """Our time includes splitting the text. tomotopy is handed the words, and gets its best number of workers."""
    import tomotopy

    texts, words = vocabulary(table)
    known, split = set(words), CountVectorizer().build_analyzer()
    lists = [found for text in texts if (found := [word for word in split(text) if word in known])]

    def peer(workers: int, optim_interval: int) -> tomotopy.LDAModel:
        model = tomotopy.LDAModel(k=TOPICS, alpha=ALPHA, eta=BETA, seed=0)
        model.optim_interval = optim_interval
        for one in lists:
            model.add_doc(one)
        with warnings.catch_warnings(action="ignore"):
            model.train(sweeps, workers=workers)
        return model

    ours, result = timed(lambda: workbench.run("lda", table, n_topics=TOPICS, max_iter=sweeps))
    for name, interval in ("learning α, its default", 10), ("with α fixed, like ours", 0):
        theirs, model = min((timed(partial(peer, n, interval), 2) for n in {1, THREADS}), key=lambda pair: pair[0])
        phi = np.array([model.get_topic_word_dist(topic) for topic in range(TOPICS)])
        logs = np.concatenate([np.log(one.get_topic_dist() @ phi[:, np.array(one.words)]) for one in model.docs])
        quality = f"perplexity {result.values['perplexity']:.0f} against {np.exp(-logs.mean()):.0f}"
        report(f"Gibbs LDA, {len(table):,} documents, {sweeps} sweeps, tomotopy {name}", ours, theirs, quality)


def others(table: pd.DataFrame) -> None:
    texts, words = vocabulary(table)
    peer = TruncatedSVD(TOPICS, algorithm="arpack")
    ours, result = timed(lambda: workbench.run("lsa", table, n_topics=TOPICS))
    theirs, _ = timed(lambda: peer.fit_transform(TfidfVectorizer(vocabulary=words).fit_transform(texts)))
    explained = f"explained {result.values['explained']:.4f} against {peer.explained_variance_ratio_.sum():.4f}"
    report(f"LSA, {len(table):,} documents", ours, theirs, explained)
    peer = LatentDirichletAllocation(TOPICS, doc_topic_prior=ALPHA, topic_word_prior=BETA, max_iter=5, n_jobs=-1)
    ours, result = timed(
        lambda: workbench.run("lda", table, n_topics=TOPICS, inference="variational", max_iter=5, start_sweeps=0)
    )
    theirs, _ = timed(lambda: peer.fit(CountVectorizer(vocabulary=words).transform(texts)))
    counts = CountVectorizer(vocabulary=words).transform(texts).tocoo()
    phi = peer.components_ / peer.components_.sum(axis=1, keepdims=True)
    chances = np.sum(peer.transform(counts)[counts.row] * phi.T[counts.col], axis=1)
    perplexity = np.exp(-np.average(np.log(chances), weights=counts.data))
    quality = f"perplexity {result.values['perplexity']:.0f} against {perplexity:.0f}"
    report(f"Variational LDA, {len(table):,} documents, 5 iterations", ours, theirs, quality)


def main() -> None:
    gibbs(small := documents(5000, 10), 200)
    others(small)
    gibbs(documents(100_000, 30), 20)


if __name__ == "__main__":
    gibbs(given := workbench.load(sys.argv[1]), 200)
    others(given)
