"""Turning a typed density into a program. Only the operations listed here are carried out; the text is never run."""

import ast
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from workbench.algorithms.sampling.program import BadDensity, Op, Program
from workbench.algorithms.sampling.survey import Survey, survey
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import Message, msg
from workbench.core.numbers import format_number
from workbench.data.formula import LONGEST, parse

VARIABLES = "x", "y"
_CONSTANTS = {"pi": np.pi, "e": np.e}
_ARITHMETIC = {ast.Add: Op.ADD, ast.Sub: Op.SUB, ast.Mult: Op.MUL, ast.Div: Op.DIV, ast.Pow: Op.POW}
_ORDERS = {ast.Lt: (Op.LESS, 1), ast.LtE: (Op.AT_MOST, 1), ast.Gt: (Op.LESS, -1), ast.GtE: (Op.AT_MOST, -1)}
_OF_ONE = {name: Op[name.upper()] for name in ("exp", "log", "sqrt", "abs", "sin", "cos", "floor")}
_OF_SEVERAL = {"min": Op.MIN, "max": Op.MAX}
_FUNCTIONS = [*_OF_ONE, *_OF_SEVERAL, "if"]


class Density(NamedTuple):
    formula: str
    survey: Survey
    is_settled: bool

    @property
    def is_resolved(self) -> bool:
        """Whether the survey's marginals and moments can be trusted."""
        return self.is_settled and self.survey.looseness < 1.25


@lru_cache(maxsize=2)
def surveyed(formula: str) -> Density:
    try:
        return Density(formula, *survey(compiled(formula)))
    except BadDensity as bad:
        raise explanation(bad, formula) from None


def compiled(formula: str) -> Program:
    """
    >>> compiled("(x > 0) * sqrt(x) * exp(-y^2)").log_density(np.array([-1, 1]), np.array(40))
    array([  -inf, -1600.])
    """
    if len(formula) > LONGEST:
        raise InputError(msg("A density may have up to {limit} characters. Shorten it.", limit=LONGEST), "density")
    try:
        tree, words = parse(formula)
        writer = _Writer([word.lower() for word in words])
        answer = writer.apply(Op.ADD, writer.log(tree), writer.constant(0))  # a register that nothing else reads
        outline = len(writer.code), answer, writer.apply(Op.LOG, writer.value(tree))
    except (SyntaxError, RecursionError, OverflowError, ValueError) as error:
        message = msg("This is not a density. Write one such as exp(-x^2 / 2) * (0 < y < 1), with * for every product.")
        raise error if isinstance(error, InputError) else InputError(message, "density") from None
    numbers = [float(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant)]  # type: ignore[arg-type]
    code, n_variables = np.array(writer.code, np.int64), 1 + ("y" in writer.words)
    return Program(code, np.array(writer.constants, float), outline, n_variables, np.array(numbers))


def place(*values: float) -> str:
    return ", ".join(f"{name} = {format_number(value, 3)}" for name, value in zip(VARIABLES, values, strict=False))


def explanation(bad: BadDensity, formula: str) -> InputError:
    at = place(*bad.at[: compiled(formula).n_variables])
    remedy = msg("Correct it, or multiply it by a condition such as (0 < x < 1).")
    problem: Message = {
        "undefined": msg("The density is undefined at {place}.", place=at),
        "pole": msg("The density cannot be normalised: it is infinite near {place}.", place=at),
        "endless": msg("The density cannot be normalised: it does not fall off fast enough in every direction."),
        "zero": msg("The density is zero everywhere that was searched."),
    }[bad.fault]
    if bad.fault == "zero":
        remedy = msg("Check its conditions, or move a very small region nearer to the origin.")
    if bad.fault == "undefined" and _is_negative(formula, *bad.at):
        problem = msg("The density is negative at {place}.", place=at)
    return InputError(msg("{problem} {remedy}", problem=problem, remedy=remedy), "density")


def _is_negative(formula: str, x: float, y: float) -> bool:
    return len(formula) < LONGEST - 2 and not np.isnan(compiled(f"-({formula})").log_density(np.array(x), np.array(y)))


class _Writer:
    """Its methods give the register that will hold their answer. What is asked for twice is computed once."""

    def __init__(self, words: list[str]) -> None:
        self.words, self.constants = words, [0.0, 0.0, 0.0]
        self.code: list[tuple[int, int, int, int]] = []
        self._known: dict[object, int] = {}

    def constant(self, number: float) -> int:
        if number not in self._known:
            self._known[number] = len(self.constants)
            self.constants.append(number)
        return self._known[number]

    def apply(self, op: Op, first: int, second: int = 0) -> int:
        if (key := (op, first, second)) not in self._known:
            self._known[key] = len(self.constants)
            self.code.append((*key, len(self.constants)))
            self.constants.append(0.0)
        return self._known[key]

    def log(self, node: ast.expr) -> int:
        """Taken factor by factor, since a density far from its peak is too small for a float."""
        match node:
            case ast.Call(ast.Name(name), [power], []) if self._word(name) == "exp":
                return self.value(power)
            case ast.Call(ast.Name(name), [_, _, *_] as parts, []) if self._word(name) == "max":
                return self._joined(Op.MAX, list(map(self.log, parts)))
            case ast.Constant(int() | float() as number) if number > 0:
                return self.constant(np.log(float(number)))
            case ast.BinOp(left, ast.Mult() | ast.Add() as sign, right):
                op = Op.LOG_MUL if isinstance(sign, ast.Mult) else Op.LOG_ADD
                return self.apply(op, self.log(left), self.log(right))
            case ast.BinOp(left, ast.Div(), right):
                return self.apply(Op.LOG_MUL, self.log(left), self.apply(Op.SUB, self.constant(0), self.log(right)))
            case ast.BinOp(base, ast.Pow(), power) if not (isinstance(power, ast.Constant) and power.value == 2):
                return self.apply(Op.MUL, self.log(base), self.value(power))
        return self.apply(Op.LOG, self.value(node))

    def value(self, node: ast.expr) -> int:
        match node:
            case ast.Constant(int() | float() as number):
                return self.constant(float(number))
            case ast.Name(name):
                return self._named(self._word(name))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.value(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return self.apply(Op.SUB, self.constant(0), self.value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return self._not(self.value(operand))
            case ast.BinOp(base, ast.Pow(), ast.Constant(int() as power)) if 2 <= power <= 4:
                return self._joined(Op.MUL, [self.value(base)] * power)
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                return self.apply(_ARITHMETIC[type(sign)], self.value(left), self.value(right))
            case ast.BoolOp(joint, parts):
                falsehoods = [self._not(self.value(part)) for part in parts]
                return self._not(self._joined(Op.MAX if isinstance(joint, ast.And) else Op.MIN, falsehoods))
            case ast.Compare(first, signs, others) if all(type(sign) in _ORDERS for sign in signs):
                sides, orders = [self.value(side) for side in (first, *others)], [_ORDERS[type(one)] for one in signs]
                truths = [self.apply(op, *sides[i : i + 2][::way]) for i, (op, way) in enumerate(orders)]
                return self._joined(Op.MUL, truths)
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(self._word(name), list(map(self.value, arguments)))
        raise SyntaxError

    def _word(self, placeholder: str) -> str:
        return self.words[int(placeholder[1:])]

    def _named(self, name: str) -> int:
        if name not in (*VARIABLES, *_CONSTANTS):
            raise InputError(msg("A density knows no “{name}”. Write it in x, or in x and y.", name=name), "density")
        return VARIABLES.index(name) if name in VARIABLES else self.constant(_CONSTANTS[name])

    def _call(self, name: str, arguments: list[int]) -> int:
        if name not in _FUNCTIONS:
            remedy = suggestion(name, _FUNCTIONS)
            raise InputError(msg("There is no function “{name}”. {remedy}", name=name, remedy=remedy), "density")
        if name in _OF_ONE and len(arguments) == 1:
            return self.apply(_OF_ONE[name], *arguments)
        if name in _OF_SEVERAL and len(arguments) > 1:
            return self._joined(_OF_SEVERAL[name], arguments)
        if name == "if" and len(arguments) == 3:
            is_false, yes, no = self._not(arguments[0]), *arguments[1:]
            return self.apply(Op.ADD, self.apply(Op.MUL, self._not(is_false), yes), self.apply(Op.MUL, is_false, no))
        raise SyntaxError

    def _not(self, register: int) -> int:
        return self.apply(Op.AT_MOST, self.apply(Op.ABS, register), self.constant(0))

    def _joined(self, op: Op, registers: list[int]) -> int:
        return reduce(lambda first, second: self.apply(op, first, second), registers)
