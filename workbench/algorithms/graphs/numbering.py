"""Numbering the nodes of a graph a block of names at a time, which no library's hash table allows."""

import numpy as np

from workbench.algorithms.kernels import kernel, plain
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Ints

NAMES_PER_CALL = 100_000


class Numbering:
    """Names are numbered as they first appear. They are held as Arrow holds them: bytes, and where each name starts."""

    def __init__(self) -> None:
        self.n = 0
        self.text, self.starts, self._slots = np.zeros(0, np.uint8), np.zeros(1, np.int64), np.zeros(0, np.int32)

    def numbers(self, text: Ints, starts: Ints) -> Ints:
        most = self.n + len(starts)
        self.text = _with_room(self.text, self.starts[self.n] + starts[-1] - starts[0])
        self.starts = _with_room(self.starts, most)
        if 2 * most > len(self._slots):
            self._slots, known, self.n = np.zeros(1 << (3 * most).bit_length(), np.int32), self.n, 0
            for part in blocks(known, 1, NAMES_PER_CALL):
                self._add(self.text, self.starts[part.start : part.stop + 1])
        return self._add(plain(text, np.uint8), plain(starts, np.int64))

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
    for name in range(len(numbers)):  # hashing first lets the processor fetch several slots at once below
        mixed = np.uint64(0xCBF29CE484222325)
        for at in range(starts[name], starts[name + 1]):
            mixed = (mixed ^ np.uint64(text[at])) * np.uint64(0x100000001B3)
        numbers[name] = np.int64(mixed * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(33)) & last_slot
    for name in range(len(numbers)):
        start, length, slot = starts[name], starts[name + 1] - starts[name], np.int64(numbers[name])
        while slots[slot]:
            other, same = known_starts[slots[slot] - 1], 0
            if known_starts[slots[slot]] - other == length:
                while same < length and known[other + same] == text[start + same]:
                    same += 1
                if same == length:
                    break
            slot = (slot + 1) & last_slot
        if not slots[slot]:
            for at in range(length):
                known[known_starts[n] + at] = text[start + at]
            known_starts[n + 1] = known_starts[n] + length
            n += 1
            slots[slot] = n
        numbers[name] = slots[slot] - 1
    return n
