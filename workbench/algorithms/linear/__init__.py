"""Linear models of a number."""
