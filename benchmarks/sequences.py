"""python -m benchmarks.sequences [TRAIN.conll TEST.conll]

`workbench.run`, which also reads the table and decodes it, against a peer's bare training call."""

import logging
import sys
import tempfile
from itertools import pairwise

import numpy as np
import pandas as pd

import workbench
from benchmarks.fits import ratio
from benchmarks.tables import timed
from workbench.algorithms.chains.words import Lexicon
from workbench.algorithms.warm_up import PARTS

ROUNDS, ITERATIONS, C = 10, 100, 5


def baum_welch(rows: int, n_states: int, n_symbols: int = 0, length: int = 0, target: float | None = None) -> None:
    """From the same start. With no symbols, emissions are Gaussian; with no length, there is one sequence."""
    from hmmlearn.hmm import CategoricalHMM, GaussianHMM

    random, length = np.random.default_rng(0), length or rows
    states = np.cumsum((random.random(rows) < 0.1) * random.integers(n_states, size=rows)) % n_states
    start = {"initial": np.full(n_states, 1 / n_states), "transition": random.dirichlet([5] * n_states, n_states)}
    shared = {"n_iter": ROUNDS, "tol": -np.inf, "implementation": "scaling", "init_params": ""}
    if n_symbols:
        x = (states * 7 + random.geometric(min(0.5, 6 / n_symbols), rows)) % n_symbols
        start["emission"] = random.dirichlet([5] * n_symbols, n_states)
        peer, own = CategoricalHMM(n_states, **shared), {"emissionprob_": start["emission"]}
    else:
        x = random.normal(2 * states)
        start |= {"means": np.arange(n_states) * 1.8, "sds": np.ones(n_states)}
        peer = GaussianHMM(n_states, covars_prior=0, **shared)
        own = {"means_": start["means"][:, None], "covars_": np.ones((n_states, 1))}

    def fit_peer() -> None:
        for name, value in (own | {"startprob_": start["initial"], "transmat_": start["transition"]}).items():
            setattr(peer, name, value)
        peer.fit(x[:, None], lengths)

    table, lengths = pd.DataFrame({"sequence": np.arange(rows) // length, "x": x}), [length] * (rows // length)
    settings = start | {"learning": "baum-welch", "max_iter": ROUNDS, "tol": 0}
    (ours, result), (theirs, _) = timed(lambda: workbench.run("hmm", table, **settings), 1), timed(fit_peer, 1)
    work = f"Baum–Welch, {len(lengths):,} × {length:,}, {n_states} states, {n_symbols or 'no'} symbols"
    likelihoods = result.values["log_likelihood"], peer.score(x[:, None], lengths)
    ratio(work, ours, theirs, target, "; log-likelihood {:.2f}, {:.2f}".format(*likelihoods))


def tagged(rows: int, n_labels: int, length: int, seed: int) -> pd.DataFrame:
    """Words follow Zipf's law, and their endings hint at their labels."""
    random = np.random.default_rng(seed)
    labels = np.cumsum(random.geometric(0.4, rows)) % n_labels
    endings = (labels + random.geometric(0.7, rows)) % n_labels
    tokens = [f"{stem:x}-{ending}" for stem, ending in zip(random.zipf(1.4, rows) % 3000, endings, strict=True)]
    return pd.DataFrame({"sequence": np.arange(rows) // length, "token": tokens, "label": labels.astype(str)})


def random_field(train: pd.DataFrame, test: pd.DataFrame, target: float | None = None) -> None:
    """CRFsuite gets the same features, ready made, and the same penalty."""
    import pycrfsuite

    settings = {"validation": "none", "max_iter": ITERATIONS, "tol": 0, "C": C}
    ours, result = timed(lambda: workbench.run("crf", train, **settings), 2)
    lexicon = Lexicon(list(train["token"].unique()), result.settings["word_features"])

    def sequences(table: pd.DataFrame) -> list[tuple[list, list]]:
        (codes, words), opens = pd.factorize(table["token"]), np.diff(table["sequence"], prepend=-1) != 0
        items = lexicon.tokens(codes, opens, list(words)).attributes.astype(str).tolist()
        labels = table["label"].tolist()
        return [(items[low:high], labels[low:high]) for low, high in pairwise([*np.flatnonzero(opens), len(table)])]

    options = {"c2": 1 / (2 * C), "max_iterations": ITERATIONS, "feature.possible_transitions": True, "delta": 0}
    trainer, tagger = pycrfsuite.Trainer("lbfgs", options, verbose=False), pycrfsuite.Tagger()
    for items, labels in sequences(train):
        trainer.append(items, labels)
    with tempfile.TemporaryDirectory() as folder:
        theirs, _ = timed(lambda: trainer.train(f"{folder}/model"), 2)
        with tagger.open(f"{folder}/model"):
            tags = [tag for items, _ in sequences(test) for tag in tagger.tag(items)]
    accuracies = ((test["label"] == one).mean() for one in (result.predict(test)["prediction"], tags))
    losses = result.values["loss"], trainer.logparser.last_iteration["loss"]
    work = f"CRF, {len(train):,} tokens, {train['label'].nunique()} labels, {train['sequence'].nunique():,} sequences"
    ratio(work, ours, theirs, target, "; accuracy {:.2%}, {:.2%}; loss {:.1f}, {:.1f}".format(*accuracies, *losses))


def main() -> None:
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    PARTS["chains"]()
    baum_welch(200_000, 8, 20, target=4)
    baum_welch(1_000_000, 2, 4)
    baum_welch(50_000, 30, 500, length=25)
    baum_welch(200_000, 5)
    baum_welch(300, 3, 6)
    for rows, n_labels, length in (25_000, 17, 12), (100_000, 4, 200), (10_000, 45, 25), (1000, 5, 10):
        random_field(tagged(rows, n_labels, length, 0), tagged(5000, n_labels, length, 1))


if __name__ == "__main__":
    if sys.argv[1:]:
        PARTS["chains"]()
        random_field(*map(workbench.load, sys.argv[1:]), target=2)  # type: ignore[call-arg]
    else:
        main()
