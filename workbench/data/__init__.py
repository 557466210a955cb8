"""Readers, column kinds and samples."""
