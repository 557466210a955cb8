"""Preparation, splits, scores and curves."""
