"""The numerics of statistical tests."""
