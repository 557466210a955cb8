"""Distances between rows, and the clusterings and scores that need nothing else."""
