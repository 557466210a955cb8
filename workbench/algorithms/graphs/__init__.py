"""Directed graphs, held sparsely."""
