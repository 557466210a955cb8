import itertools
import sys
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, special
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import LatentDirichletAllocation, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import workbench
from tests.tables import SHELF
from workbench.algorithms import parallel
from workbench.algorithms.topics import documents, em, gibbs
from workbench.algorithms.topics.documents import Documents
from workbench.core.request import Request
from workbench.data.column import Column
from workbench.data.table import Table
from workbench.engine.job import Job
from workbench.engine.renderer import Renderer
from workbench.engine.scene import Scene
from workbench.evaluation import corpus
from workbench.figures.view import Notice

FITS = [("plsa", {}), ("lda", {}), ("lda", {"inference": "variational"})]
WORDS = np.array([f"w{number:03}" for number in range(150)])


def planted(rows=300, n_topics=5, seed=0):
    random = np.random.default_rng(seed)
    phi, theta = random.dirichlet(np.full(len(WORDS), 0.08), n_topics), random.dirichlet(np.full(n_topics, 0.2), rows)
    return pd.DataFrame({"text": [" ".join(random.choice(WORDS, 60, p=mix @ phi)) for mix in theta]}), phi, theta


def weights(result, words):
    table = result.tables["topics"].pivot(index="topic", columns="word", values="weight")
    return table.reindex(columns=words, fill_value=0).to_numpy()


def mixes(frame):
    return frame.filter(like="topic_").to_numpy()


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(documents, "WORK_PER_BLOCK", 20_000)
    monkeypatch.setattr(gibbs, "WORK_PER_CELL", 40_000)
    monkeypatch.setattr(gibbs, "TOKENS_PER_CALL", 700)
    monkeypatch.setattr(corpus, "BLOCK_BYTES", 9000)


@pytest.mark.parametrize(("method", "settings"), FITS)
def test_planted_topics_are_recovered(method, settings, small_blocks):
    table, phi, theta = planted()
    result = workbench.run(method, table, n_topics=5, n_top_words=150, max_iter=80, **settings)
    distances = np.abs(phi[:, None] - weights(result, WORDS)).sum(axis=2) / 2
    true, found = linear_sum_assignment(distances)
    assert distances[true, found].max() < 0.1
    for estimate in result.tables["documents"], result.predict(table):
        assert np.abs(mixes(estimate)[:, found] - theta).mean() < 0.035
    counts = CountVectorizer(vocabulary=WORDS).transform(table.text).toarray()
    chances = mixes(result.tables["documents"]) @ weights(result, WORDS)
    assert result.values["log_likelihood"] == pytest.approx(special.xlogy(counts, chances + (chances == 0)).sum(), 1e-5)


@pytest.mark.parametrize(("method", "settings"), [*FITS, ("lsa", {})])
def test_blocks_give_the_same_result_on_any_number_of_threads(method, settings, small_blocks, monkeypatch):
    table, results = planted(150)[0], set()
    for threads in 1, 2, 4:
        monkeypatch.setattr(parallel, "THREADS", threads)
        results.add(workbench.run(method, table, **settings, **{} if method == "lsa" else {"max_iter": 5}).to_json())
    assert len(results) == 1


@pytest.mark.parametrize("seed", range(4))
def test_plsa_is_the_textbook_em_and_its_likelihood_never_falls(seed):
    counts = np.random.default_rng(seed).poisson(0.6, (30, 20)) + np.eye(30, 20)
    steps = list(em.plsa_steps(Documents(sparse.csr_array(counts), 2 + seed), 60, 0, seed))
    assert len(steps) > 15 and np.diff([step.score for step in steps]).min() > -1e-7
    joint = steps[3].mixes[:, None] * steps[3].words
    expected = counts[..., None] * joint / joint.sum(axis=2, keepdims=True)
    np.testing.assert_allclose(steps[4].words, expected.sum(axis=0) / expected.sum(axis=(0, 1)), 1e-4)
    np.testing.assert_allclose(steps[4].mixes, expected.sum(axis=1) / counts.sum(axis=1)[:, None], 1e-4)


@pytest.mark.parametrize("n_topics", [3, 11, 20])
def test_gibbs_draws_from_the_exact_posterior(n_topics, monkeypatch):
    """Three tokens: the first document has both words, and the second has the second."""
    alpha, beta, exact = 0.3, 0.2, Counter()
    for z in itertools.product(range(n_topics), repeat=3):
        by_document, by_word = np.zeros((2, 2, n_topics))
        np.add.at(by_document, ([0, 0, 1], z), 1)
        np.add.at(by_word, ([0, 1, 1], z), 1)
        logs = special.gammaln(by_document + alpha).sum() + special.gammaln(by_word + beta).sum()
        exact[z[0] == z[1], z[1] == z[2], z[0] == z[2]] += np.exp(
            logs - special.gammaln(by_word.sum(0) + 2 * beta).sum()
        )
    monkeypatch.setattr(gibbs, "is_shown", lambda *_: True)
    steps = gibbs.gibbs_steps(Documents(sparse.csr_array([[1.0, 1], [0, 1]]), n_topics), alpha, beta, 8000, 0)
    drawn = []
    for step in steps:
        first, second = np.rint(step.mixes * (np.array([[2], [1]]) + n_topics * alpha) - alpha)
        one = np.argmax(np.where(first > 0, step.words[0], 0))
        first[one] -= 1
        drawn.append((one, first.argmax(), second.argmax()))
    seen = Counter((a == b, b == c, a == c) for a, b, c in drawn)
    assert all(abs(seen[key] / len(drawn) - exact[key] / exact.total()) < 0.025 for key in exact)
    assert np.abs(np.bincount(np.ravel(drawn)) / 3 / len(drawn) - 1 / n_topics).max() < 0.025


def test_the_variational_e_step_is_scikit_learns():
    counts = CountVectorizer().fit_transform(planted(40)[0].text).astype(float)
    peer = LatentDirichletAllocation(5, doc_topic_prior=0.1, max_iter=5, random_state=0).fit(counts)
    gamma = em.topic_counts(sparse.csr_array(counts), em.geometric_means(peer.components_.T.copy()), 0.1, True)
    np.testing.assert_allclose(documents.shares(gamma), peer.transform(counts), atol=1e-5)


@pytest.mark.parametrize(("weighting", "kind"), [("tf-idf", TfidfVectorizer), ("counts", CountVectorizer)])
@pytest.mark.parametrize("rows", [6, 200])
def test_lsa_agrees_with_scikit_learn(weighting, kind, rows, small_blocks):
    table, new = planted(rows)[0], planted(9, seed=1)[0]
    result = workbench.run("lsa", table, n_topics=4, weighting=weighting, min_df=1, n_top_words=150)
    vectoriser, peer = kind(), TruncatedSVD(4, algorithm="arpack")
    scores = peer.fit_transform(vectoriser.fit_transform(table.text).astype(float))
    np.testing.assert_allclose(weights(result, vectoriser.get_feature_names_out()), peer.components_, atol=1e-7)
    np.testing.assert_allclose(mixes(result.tables["documents"]), scores, atol=1e-6)
    np.testing.assert_allclose(mixes(result.predict(new)), peer.transform(vectoriser.transform(new.text)), atol=1e-6)
    np.testing.assert_allclose(result.tables["summary"]["singular_value"], peer.singular_values_)
    np.testing.assert_allclose(result.tables["summary"]["share"], peer.explained_variance_ratio_)


def test_coherence_is_the_mean_npmi():
    result = workbench.run("lda", pd.DataFrame({"text": ["aa bb", "aa bb", "aa", "cc"]}), text="text", n_topics=1)
    assert result.values["coherence"] == pytest.approx((np.log(0.5 / (0.75 * 0.5)) / np.log(2) - 1 - 1) / 3)


def test_words_are_split_as_in_scikit_learn_even_in_a_long_text(small_blocks):
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(list("abÉж9  ,'\n-"), size)) for size in (0, 50, 50_000, 3, 20_000, 1, 400)]
    found, peer = corpus.corpus_of(Column("text", pd.Series([*texts, None]))), CountVectorizer().fit(texts)
    assert sorted(words := found.words.to_pylist()) == sorted(peer.vocabulary_)
    assert not (found.counts != CountVectorizer(vocabulary=words).transform([*texts, ""])).nnz


def test_chinese_is_cut_into_words_and_stop_words_go():
    texts = [
        "我们的球队在比赛中赢得了冠军",
        "球队和教练都参加了比赛",
        "银行提高了贷款的利率",
        "The ＢＡＮＫ 银行的利率是 2024 年",
    ] * 3
    result = workbench.run("lda", pd.DataFrame({"内容": texts}), n_topics=2, ignore=["教练", "Bank"])
    words, topics = set(result.tables["topics"]["word"]), result.tables["documents"]["topic"]
    assert {"球队", "比赛", "银行", "利率"} <= words and not words & {"的", "我们", "the", "2024", "教练", "bank"}
    assert topics[0] == topics[1] != topics[2] == topics[3]


def test_english_needs_no_chinese_dictionary(monkeypatch):
    monkeypatch.setitem(sys.modules, "rjieba", None)
    assert corpus.corpus_of(Column("text", pd.Series(["café &lt;ok&gt;"]))).words.to_pylist() == ["café", "ok"]


@pytest.mark.parametrize("method", ["lsa", "plsa", "lda"])
def test_rows_without_words_keep_the_others_in_place(method):
    table = planted(30)[0].set_axis(range(100, 130))
    table.loc[[100, 107], "text"] = None, "the of 12"
    result = workbench.run(method, table)
    assert result.tables["documents"].index.equals(table.index.drop([100, 107]))
    assert result.notes[0] == "2 rows with no usable word were left out."
    assert "no word that the model knows in 2 rows" in result.predict(table).attrs["notes"][0]
    assert result.predict(table).notna().all(axis=None) and result.predict(table[:0]).empty


@pytest.mark.parametrize("method", ["lsa", "plsa", "lda"])
@pytest.mark.parametrize(
    ("texts", "n_topics"), [(["aa bb cc"] * 5, 3), (["aa bb", "cc dd"], 1), ([" ".join(WORDS)] * 30, 12)]
)
def test_degenerate_texts_fit_and_draw(method, texts, n_topics):
    job = Job(Request(method, {"text": "t", "n_topics": n_topics}), Table(pd.DataFrame({"t": texts})), lambda _: None)
    job.run()
    assert all(table.notna().all(axis=None) for table in job.result.tables.values())
    for tab in job.analysis.view(moment := job.timeline.at(len(job.timeline))).tabs:
        for drawn in Renderer().frames(Scene(job.analysis, moment, tab.key, {}, {})):
            assert not any(isinstance(content, Notice) for content in drawn.contents.values())


def test_unsuitable_input_says_why():
    for table, settings, reason in [
        (planted(5)[0], {"n_topics": 6}, "at most 5 topics"),
        (pd.DataFrame({"text": ["of the and"] * 4}), {}, "too few documents or words"),
        (SHELF["only numbers"], {}, "needs a column of text"),
        (SHELF["only numbers"], {"text": "a"}, "holds no words"),
    ]:
        with pytest.raises(workbench.InputError, match=reason):
            workbench.run("lda", table, **settings)


@pytest.mark.parametrize(("method", "settings"), [("lsa", {}), ("plsa", {"max_iter": 2}), ("lda", {"max_iter": 2})])
def test_no_dense_matrix_is_made(method, settings):
    words = np.random.default_rng(0).integers(5000, size=(8000, 5))
    table = pd.DataFrame({"text": [" ".join(f"w{word}" for word in row) for row in words]})
    workbench.run(method, table[:500], text="text", n_topics=2, **settings)
    tracemalloc.start()
    try:
        workbench.run(method, table, text="text", n_topics=2, **settings).predict(table)
        assert tracemalloc.get_traced_memory()[1] < 8000 * 5000 / 3
    finally:
        tracemalloc.stop()
