"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import Family, Method

LISTING: list[Method] = [
    Method(
        "pagerank",
        msg("PageRank"),
        "网页排名",
        Family.GRAPHS,
        "graphs.pagerank.PageRank",
        msg("Ranks the nodes of a network by the links that lead to them."),
        sample="links",
        aliases="network graph centrality random walk surfer markov PageRank算法",
    ),
]
