"""Convolutional and recurrent networks, which need the extra `deep` to run."""
