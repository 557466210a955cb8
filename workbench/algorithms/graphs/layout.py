"""Where to draw the nodes of a small graph."""

import numpy as np

from workbench.core.arrays import Floats, Mask

ROUNDS, LONGEST_PATH = 150, 5


def lay_out(is_linked: Mask) -> Floats:
    """(nodes, 2), between 0 and 1. Distances on the page follow those along the links (stress majorisation)."""
    n = len(is_linked)
    steps = np.where(is_linked | is_linked.T, 1.0, LONGEST_PATH)
    for via in range(n):
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    pull = (1 - np.eye(n)) / steps
    places = np.exp(2.4j * np.arange(n)) * np.sqrt(np.arange(n) + 0.5)  # a sunflower, as complex numbers
    for _ in range(ROUNDS if n > 1 else 0):
        apart = places[:, None] - places
        wished = places + np.sqrt(steps) * apart / np.maximum(np.abs(apart), 1e-9)
        places = (places + (pull * wished).sum(axis=1) / pull.sum(axis=1)) / 2
    # Half-way to equal spacing along each side, which opens up the crowded middle.
    sides = np.column_stack([places.real, places.imag])
    spread = (sides - sides.min(axis=0)) / np.maximum(np.ptp(sides, axis=0), 1e-9)
    return _parted((spread + sides.argsort(axis=0).argsort(axis=0) / max(n - 1, 1)) / 2, 0.9 / np.sqrt(n))


def _parted(places: Floats, least: float) -> Floats:
    for _ in range(ROUNDS // 5):
        apart = places[:, None] - places
        distances = np.maximum(np.linalg.norm(apart, axis=2, keepdims=True), 1e-9)
        places = np.clip(places + 0.3 * (apart * np.maximum(least / distances - 1, 0)).sum(axis=1), 0, 1)
    return places
