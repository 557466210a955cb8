"""Classifiers. Most of them do regression too."""
