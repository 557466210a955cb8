"""This package's entries in the catalogue."""

from workbench.methods.entry import Method

LISTING: list[Method] = []
