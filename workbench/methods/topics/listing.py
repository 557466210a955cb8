"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

LISTING: list[Method] = [
    Method(
        "lsa",
        msg("Latent semantic analysis"),
        "潜在语义分析",
        Family.TOPICS,
        "topics.lsa.Lsa",
        msg("Finds the directions along which documents' words differ most."),
        sample="articles",
        example={"n_topics": 4},
        aliases="lsi indexing topics text documents 话题 主题模型",
    ),
    Method(
        "plsa",
        msg("Probabilistic LSA"),
        "概率潜在语义分析",
        Family.TOPICS,
        "topics.mixtures.Plsa",
        msg("Explains each document as a mix of topics, by maximum likelihood."),
        sample="articles",
        example={"n_topics": 4},
        aliases="plsi latent semantic aspect em topics text documents 话题 主题模型",
    ),
    Method(
        "lda",
        msg("Latent Dirichlet allocation"),
        "潜在狄利克雷分配",
        Family.TOPICS,
        "topics.mixtures.Lda",
        msg("Finds topics in texts, and the few that each text is about."),
        sample="articles",
        example={"n_topics": 4},
        aliases="topic model gibbs variational topics text documents 话题 主题模型",
    ),
]
