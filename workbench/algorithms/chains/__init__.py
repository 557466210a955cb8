"""Hidden Markov models and conditional random fields, on one set of kernels."""
