"""Threads inside one kernel share out small tasks, in far less time than it takes to wake one from Python.

The leader offers a range of them and takes them from the front; helpers take them from the back. The leader can do
without helpers, and nobody waits for long: they leave the kernel instead, so a busy machine loses little to spinning.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from workbench.algorithms.kernels import inner
from workbench.core.arrays import Ints

UNCLAIMED, UNFINISHED, SHARE_SIZE, IS_CLOSED = range(4)
"""Places on a board. The unclaimed range is `first << 32 | last`."""
_LOW_HALF = 2**32 - 1


def empty_board() -> Ints:
    return np.zeros(4, np.int64)


@inner
def offer(board: Ints, first: int, last: int, share_size: int) -> None:
    """The previous offer must be finished."""
    board[UNFINISHED], board[SHARE_SIZE] = last - first, share_size
    _add(board, UNCLAIMED, (first << 32 | last) - board[UNCLAIMED])


@inner
def claim(board: Ints, from_front: bool) -> tuple[int, int]:
    """A share of the range, which is empty if none is left."""
    while True:
        unclaimed = _read(board, UNCLAIMED)
        first, last = unclaimed >> 32, unclaimed & _LOW_HALF
        size = min(board[SHARE_SIZE], last - first)
        if not size or _replace(board, UNCLAIMED, unclaimed, unclaimed + (size << 32 if from_front else -size)):
            return (first, first + size) if from_front else (last - size, last)


@inner
def finish(board: Ints, size: int) -> None:
    _add(board, UNFINISHED, -size)


@inner
def close(board: Ints) -> None:
    _add(board, IS_CLOSED, 1)


@inner
def wait_for_offer(board: Ints, patience: int) -> bool:
    for _ in range(patience):
        if _read(board, IS_CLOSED):
            break
        if board[UNCLAIMED] >> 32 < board[UNCLAIMED] & _LOW_HALF:
            return True
    return False


@inner
def wait_until_finished(board: Ints, patience: int) -> bool:
    while patience and _read(board, UNFINISHED):
        patience -= 1
    return patience > 0


@intrinsic
def _read(_: Any, board: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.fence("seq_cst")  # also slows a wait down
        return builder.load_atomic(_address(context, builder, signature, values), "seq_cst", 8)

    return types.int64(board, types.intp), emit


@intrinsic
def _add(_: Any, board: Any, at: Any, amount: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.atomic_rmw("add", _address(context, builder, signature, values), values[2], "seq_cst")

    return types.void(board, types.intp, types.int64), emit


@intrinsic
def _replace(_: Any, board: Any, at: Any, old: Any, new: Any) -> Any:
    """Only if the old number is still there. Returns whether it was."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        return builder.extract_value(builder.cmpxchg(address, values[2], values[3], "seq_cst"), 1)

    return types.boolean(board, types.intp, types.int64, types.int64), emit


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, values[0]).data, [values[1]])
