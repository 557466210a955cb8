"""Convolutional and recurrent networks. Only `passes` imports JAX, and only `compiler` imports `passes`."""
