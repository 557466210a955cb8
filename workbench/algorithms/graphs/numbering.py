"""Numbering the nodes of a graph a block of names at a time, which no library's hash table allows."""

import numpy as np

from workbench.algorithms.kernels import inner, kernel, plain
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Ints

NAMES_PER_CALL, BATCH = 100_000, 64


class Numbering:
    """Names are numbered as they first appear. They are held as Arrow holds them: bytes, and where each name starts."""

    def __init__(self) -> None:
        self.n = 0
        self.text, self.starts, self._slots = np.zeros(0, np.uint8), np.zeros(1, np.int64), np.zeros(0, np.int32)

    def numbers(self, text: Ints, starts: Ints) -> Ints:
        most = self.n + len(starts)
        self.text = _with_room(self.text, self.starts[self.n] + starts[-1] - starts[0] + 1)
        self.starts = _with_room(self.starts, most)
        if 2 * most > len(self._slots):
            self._slots, known, self.n = np.zeros(1 << (3 * most).bit_length(), np.int32), self.n, 0
            for part in blocks(known, 1, NAMES_PER_CALL):
                self._add(self.text, self.starts[part.start : part.stop + 1])
        return self._add(plain(text[starts[0] : starts[-1]], np.uint8), plain(starts - starts[0], np.int64))

    def absorb(self, other: "Numbering") -> Ints:
        """The numbers here of the other's names."""
        parts = blocks(other.n, 1, NAMES_PER_CALL)
        found = (self.numbers(other.text, other.starts[part.start : part.stop + 1]) for part in parts)
        return np.concatenate([np.empty(0, np.int32), *found])

    def _add(self, text: Ints, starts: Ints) -> Ints:
        numbers = np.empty(len(starts) - 1, np.int32)
        self.n = _look_up(text, starts, self._slots, self.text, self.starts, self.n, numbers)
        return numbers


def _with_room(array: Ints, size: int) -> Ints:
    if size <= len(array):
        return array
    larger = np.zeros(2 * size, array.dtype)
    larger[: len(array)] = array
    return larger


@kernel
def _look_up(text: Ints, starts: Ints, slots: Ints, known: Ints, known_starts: Ints, n: int, numbers: Ints) -> int:
    """A slot holds a name's number plus one, or 0 if it is free."""
    last_slot = len(slots) - 1
    for first in range(0, len(numbers), BATCH):
        batch = range(first, min(first + BATCH, len(numbers)))
        for name in batch:
            numbers[name] = _hash(text, starts[name], starts[name + 1]) & last_slot
        # A look-up waits for memory three times. Reading ahead, with no branches, lets a batch's waits overlap.
        fetched = 0
        for name in batch:
            fetched += known[known_starts[max(slots[numbers[name]] - 1, 0)]]
        known[-1] = fetched  # a spare byte; storing it keeps the compiler from dropping the reads
        for name in batch:
            start, length, slot = starts[name], starts[name + 1] - starts[name], np.int64(numbers[name])
            while slots[slot] and not _is_known_as(slots[slot] - 1, text, start, length, known, known_starts):
                slot = (slot + 1) & last_slot
            if not slots[slot]:
                for at in range(length):
                    known[known_starts[n] + at] = text[start + at]
                known_starts[n + 1] = known_starts[n] + length
                n += 1
                slots[slot] = n
            numbers[name] = slots[slot] - 1
    return n


@inner
def _hash(text: Ints, start: int, stop: int) -> int:
    """FNV-1a, stirred so that its good bits are the low ones."""
    mixed = np.uint64(0xCBF29CE484222325)
    for at in range(start, stop):
        mixed = (mixed ^ np.uint64(text[np.uint64(at)])) * np.uint64(0x100000001B3)
    return int(np.int64((mixed ^ mixed >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(33)))


@inner
def _is_known_as(number: int, text: Ints, start: int, length: int, known: Ints, known_starts: Ints) -> bool:
    other = known_starts[number]
    if known_starts[number + 1] - other != length:
        return False
    for at in range(length):  # noqa: SIM110
        if known[np.uint64(other + at)] != text[np.uint64(start + at)]:
            return False
    return True
