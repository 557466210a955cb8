"""A sort and a priority queue for kernels. A key is `code << 32 | position`."""

import numpy as np

from workbench.algorithms.kernels import inner
from workbench.core.arrays import Floats, Ints

POSITION = 0xFFFFFFFF
RADIX_BITS = 11


@inner
def sort_keys(keys: Ints, spare: Ints, counts: Ints, n: int, largest_code: int) -> None:
    """Sort the first n keys by code, stably."""
    if n <= 32:  # counting the keys below each takes more steps than inserting it, but none of them is a guess
        for i in range(n):
            key, below = keys[i], 0
            for j in range(n):
                below += keys[j] < key
            spare[np.uint64(below)] = key
        for i in range(n):
            keys[i] = spare[i]
        return
    n_bits = 1
    while largest_code >> n_bits:
        n_bits += 1
    passes = -(-n_bits // (RADIX_BITS if n > 1500 else 8 if n > 150 else 6))
    width = -(-n_bits // passes)
    mask = (1 << width) - 1
    for digit in range(passes):
        shift = 32 + digit * width
        for bucket in range(mask + 1):
            counts[bucket] = 0
        for i in range(n):
            counts[np.uint64(keys[i] >> shift & mask)] += 1
        total = 0
        for bucket in range(mask + 1):
            counts[bucket], total = total, total + counts[bucket]
        for i in range(n):
            place = np.uint64(keys[i] >> shift & mask)
            spare[np.uint64(counts[place])] = keys[i]
            counts[place] += 1
        keys, spare = spare, keys
    for i in range(n if passes % 2 else 0):
        spare[i] = keys[i]


@inner
def push(heap: Floats, size: int, priority: float, item: int) -> None:
    """`heap` is (capacity, 2): priority and item."""
    at = size
    while at > 0 and heap[(at - 1) // 2, 0] < priority:
        parent = (at - 1) // 2
        heap[at, 0], heap[at, 1] = heap[parent, 0], heap[parent, 1]
        at = parent
    heap[at, 0], heap[at, 1] = priority, item


@inner
def pop(heap: Floats, size: int) -> int:
    top, last, at = int(heap[0, 1]), size - 1, 0
    while 2 * at + 1 < last:
        child = 2 * at + 1
        if child + 1 < last and heap[child + 1, 0] > heap[child, 0]:
            child += 1
        if heap[child, 0] <= heap[last, 0]:
            break
        heap[at, 0], heap[at, 1] = heap[child, 0], heap[child, 1]
        at = child
    heap[at, 0], heap[at, 1] = heap[last, 0], heap[last, 1]
    return top
