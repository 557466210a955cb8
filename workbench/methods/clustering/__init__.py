"""Clusters and components."""
