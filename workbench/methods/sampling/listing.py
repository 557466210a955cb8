"""This package's entries in the catalogue."""

from workbench.core.messages import msg
from workbench.methods.entry import NO_DATA, Family, Method

LISTING: list[Method] = [
    Method(
        "rejection-sampling",
        msg("Rejection sampling"),
        "接受-拒绝抽样",
        Family.SAMPLING,
        "sampling.rejection.Rejection",
        msg("Draws from under an envelope, and keeps the points that fall under the density."),
        sample=NO_DATA,
        example={"target": "two-peaks", "envelope": "normal"},
        aliases="accept reject monte carlo 拒绝采样 蒙特卡罗",
    ),
    Method(
        "metropolis-hastings",
        msg("Metropolis–Hastings"),
        "Metropolis-Hastings 算法",
        Family.SAMPLING,
        "sampling.markov.MetropolisHastings",
        msg("Samples a density by a walk that accepts or refuses each proposed move."),
        sample=NO_DATA,
        aliases="mh mcmc markov chain monte carlo 马尔可夫链蒙特卡罗",
    ),
    Method(
        "gibbs-sampling",
        msg("Gibbs sampling"),
        "吉布斯抽样",
        Family.SAMPLING,
        "sampling.markov.Gibbs",
        msg("Samples a density one variable at a time, each given the other."),
        sample=NO_DATA,
        example={"target": "normal"},
        aliases="mcmc markov chain monte carlo 吉布斯采样 马尔可夫链蒙特卡罗",
    ),
]
