"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

LISTING: list[Method] = [
    Method(
        "hmm",
        msg("Hidden Markov model"),
        "隐马尔可夫模型",
        Family.SEQUENCES,
        "sequences.hmm.HiddenMarkov",
        msg("Finds the hidden states behind a sequence of symbols or numbers."),
        sample="regimes",
        example={"n_states": 3},
        aliases="viterbi baum-welch forward backward trellis regime 隐马尔科夫 维特比",
    ),
    Method(
        "crf",
        msg("Conditional random field"),
        "条件随机场",
        Family.SEQUENCES,
        "sequences.crf.RandomField",
        msg("Learns to label each token of a sentence."),
        sample="sentences",
        aliases="tagger tagging pos ner conll 序列标注",
    ),
]
