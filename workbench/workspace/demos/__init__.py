"""Guided demos, which are kept as data in resources/demos."""
