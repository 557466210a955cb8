"""A density as a list of instructions, which one kernel carries out for many points at once."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal

import numpy as np

from workbench.algorithms.kernels import inner, kernel, plain
from workbench.algorithms.parallel import blocks
from workbench.core.arrays import Floats, Ints

Op = IntEnum("Op", "ADD SUB MUL DIV POW MIN MAX LESS AT_MOST LOG_MUL LOG_ADD EXP LOG SQRT ABS SIN COS FLOOR")
LANES = 256


class BadDensity(Exception):
    """`at` is a point that shows the fault."""

    def __init__(self, fault: Literal["undefined", "zero", "endless", "pole"], *at: float) -> None:
        self.fault, self.at = fault, at


@dataclass(frozen=True, eq=False)
class Program:
    code: Ints
    """(instructions, 4): the operation, the registers of its two operands, and that of its answer."""
    constants: Floats
    """What each register starts with. The first two hold x and y, and the third is the caller's."""
    outline: tuple[int, int, int]
    """How many instructions give the logarithm without underflow, and its register. Where they give NaN, as for a
    product of two negative factors, the others compute it as written, into the last of these."""
    n_variables: int
    landmarks: Floats
    """The numbers in the formula, near which a narrow peak or an edge is likely."""

    def registers(self, lanes: int) -> Floats:
        return np.repeat(self.constants[:, None], lanes, axis=1)

    def part(self, register: int) -> "Program":
        """Its `log_density` gives what this register holds."""
        n_needed = int(np.count_nonzero(self.code[:, 3] <= register))
        return replace(self, code=self.code[:n_needed], outline=(n_needed, register, register))

    def log_density(self, x: Floats, y: Floats) -> Floats:
        """NaN where the density is negative or undefined."""
        shape = np.broadcast_shapes(np.shape(x), np.shape(y))
        x, y = (plain(np.broadcast_to(one, shape).ravel()) for one in (x, y))
        logs, registers = np.empty(len(x)), self.registers(min(LANES, len(x)))
        for part in blocks(len(x), len(self.code)):
            _evaluate(self.code, self.outline, registers, x[part], y[part], logs[part])
        return logs.reshape(shape)

    def checked(self, x: Floats, y: Floats) -> Floats:
        logs = self.log_density(x, y)
        if not logs.max() < np.inf:
            place = np.argmin(np.where(logs < np.inf, np.inf, np.abs(np.log(0.01 + np.hypot(x, y)))))
            at = (float(np.broadcast_to(one, logs.shape).flat[place]) for one in (x, y))
            raise BadDensity("pole" if logs.flat[place] == np.inf else "undefined", *at)
        return logs


@inner
def _carry_out(code: Ints, first: int, last: int, r: Floats) -> None:
    """Zero times anything is zero, so that a condition such as (x > 0) masks what is undefined beyond it."""
    lanes = range(r.shape[1])
    for line in range(first, last):
        op, a, b, to = code[line, 0], np.uintp(code[line, 1]), np.uintp(code[line, 2]), np.uintp(code[line, 3])
        if op == Op.MUL:
            for i in lanes:
                r[to, i] = 0.0 if (r[a, i] == 0) | (r[b, i] == 0) else r[a, i] * r[b, i]
        elif op == Op.ADD:
            for i in lanes:
                r[to, i] = r[a, i] + r[b, i]
        elif op == Op.SUB:
            for i in lanes:
                r[to, i] = r[a, i] - r[b, i]
        elif op == Op.DIV:
            for i in lanes:
                r[to, i] = 0.0 if r[a, i] == 0 else r[a, i] / r[b, i]
        else:
            for i in lanes:
                r[to, i] = _rarer(op, r[a, i], r[b, i])


@inner
def _rarer(op: int, a: float, b: float) -> float:
    if op == Op.LOG_MUL:
        return -np.inf if a == -np.inf or b == -np.inf else a + b
    if op == Op.LOG_ADD:
        return np.logaddexp(a, b)
    if op == Op.LESS:
        return 1.0 if a < b else 0.0
    if op == Op.AT_MOST:
        return 1.0 if a <= b else 0.0
    if op == Op.LOG:
        return np.log(a) if a > 0 else -np.inf if a == 0 else np.nan
    if op == Op.EXP:
        return np.exp(a)
    if op == Op.SQRT:
        return np.sqrt(a)
    if op == Op.POW:
        return a**b
    if op == Op.MIN:
        return np.minimum(a, b)
    if op == Op.MAX:
        return np.maximum(a, b)
    if op == Op.ABS:
        return abs(a)
    if op == Op.SIN:
        return np.sin(a)
    return np.cos(a) if op == Op.COS else np.floor(a)


@inner
def run(code: Ints, outline: tuple[int, int, int], registers: Floats) -> int:
    """Gives the register that then holds the log density of the points in the first two."""
    n_first, answer, second_answer = outline
    _carry_out(code, 0, n_first, registers)
    is_repeated = False
    for i in range(registers.shape[1]):
        if np.isnan(registers[answer, i]):
            if not is_repeated:
                _carry_out(code, n_first, len(code), registers)
                is_repeated = True
            registers[answer, i] = registers[second_answer, i]
    return answer


@kernel
def _evaluate(code: Ints, outline: tuple[int, int, int], registers: Floats, x: Floats, y: Floats, logs: Floats) -> None:
    for first in range(0, len(x), registers.shape[1]):
        n = min(registers.shape[1], len(x) - first)
        for i in range(n):
            registers[0, i], registers[1, i] = x[first + i], y[first + i]
        answer = run(code, outline, registers)
        for i in range(n):
            logs[first + i] = registers[answer, i]
