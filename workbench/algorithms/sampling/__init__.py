"""Monte Carlo sampling from a density of one or two variables."""
