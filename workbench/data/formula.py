"""Formulas over columns. The text is parsed, and only the operations listed here are carried out; it is never run."""

import ast
import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.core.cancel import checkpoint
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import msg
from workbench.data.table import Table

LONGEST = 1000
_TOKEN = re.compile(r"""`([^`]*)`|"[^"]*"|'[^']*'|(?<![\w.])[^\W\d]\w*(\s*\()?|<>|[<>=!]=|[=^]""")
_SPELLINGS = {"=": "==", "<>": "!=", "^": "**"}
_WORDS = {"and": "and", "or": "or", "not": "not", "in": "in", "true": "True", "false": "False"}
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_COMPARISONS: dict[type, Callable[..., Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def _number(values: pd.Series) -> pd.Series:
    if values.dtype.kind not in "iufb":
        raise TypeError
    return values.astype(float)


def _truth(values: pd.Series) -> pd.Series:
    if values.dtype.kind != "b":
        raise TypeError
    return values.astype("boolean")


def _on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda values: function(_number(values))


def _rounded(values: pd.Series, digits: pd.Series | None = None) -> pd.Series:
    scale = 1 if digits is None else 10 ** _number(digits)
    return (
        np.sign(values) * np.floor(np.abs(_number(values)) * scale + 0.5) / scale
    )  # halves go up, as in a spreadsheet


def _either(condition: pd.Series, yes: pd.Series, no: pd.Series) -> pd.Series:
    return yes.where(_truth(condition).fillna(False), no).mask(condition.isna())


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: _on_numbers(getattr(np, name))
        for name in ("abs", "sqrt", "exp", "log", "log2", "log10", "sin", "cos", "floor", "ceil")
    },
    **{name: _on_numbers(operator.methodcaller(name)) for name in ("mean", "median", "sum")},
    "sd": _on_numbers(operator.methodcaller("std")),
    "min": lambda first, *rest: (
        reduce(np.minimum, map(_number, rest), _number(first)) if rest else _number(first).min()
    ),
    "max": lambda first, *rest: (
        reduce(np.maximum, map(_number, rest), _number(first)) if rest else _number(first).max()
    ),
    "round": _rounded,
    "if": _either,
    "missing": lambda values: values.isna(),
    "lower": lambda text: text.str.lower(),
    "upper": lambda text: text.str.upper(),
    "length": lambda text: text.str.len(),
    "contains": lambda text, part: text.str.contains(part.iloc[0], regex=False).astype("boolean").mask(text.isna()),
    "year": lambda dates: dates.dt.year,
    "month": lambda dates: dates.dt.month,
    "day": lambda dates: dates.dt.day,
    "weekday": lambda dates: dates.dt.weekday + 1,
}
_SUMMARIES = "mean", "median", "sum", "sd", "min", "max"


def quoted(name: str) -> str:
    """A column's name as a formula writes it."""
    return name if name.isidentifier() and name.lower() not in _WORDS else f"`{name}`"


def parse(formula: str) -> tuple[ast.expr, list[str]]:
    """Names and texts become n0, t1… by their places in the list, so that Python's parser never sees the user's own."""
    words: list[str] = []

    def translate(token: re.Match[str]) -> str:
        text, word = token[0], token[0].rstrip("( \t")
        if text in _SPELLINGS or text[0] in "<>=!":
            return _SPELLINGS.get(text, text)
        if word.lower() in _WORDS:
            return _WORDS[word.lower()] + (token[2] or "")
        is_text = text[0] in "\"'"
        words.append(text[1:-1] if is_text or text[0] == "`" else word)
        return f" {'t' if is_text else 'n'}{len(words) - 1}{token[2] or ''}"

    return ast.parse(_TOKEN.sub(translate, formula).strip(), mode="eval").body, words


def evaluate(formula: str, table: Table, known: Table | None = None) -> pd.Series:
    """A gap in, or a result that is no finite number, gives a gap out. Means and the like are of `known`, if given.

    >>> table = Table(pd.DataFrame({"body mass": [2.0, 8.0], "kind": ["a", "b"]}))
    >>> evaluate('if(kind = "a", -`body mass`^2, log2(`body mass`))', table).tolist()
    [-4.0, 3.0]
    """
    if len(formula) > LONGEST:
        raise InputError(
            msg("A formula may have up to {limit} characters. Compute it in parts.", limit=LONGEST), "formula"
        )
    try:
        tree, words = parse(formula)
        with np.errstate(all="ignore"):
            values = _Evaluator(table, table if known is None else known, words).value(tree)
    except (SyntaxError, RecursionError, OverflowError):
        message = msg(
            "This is not a formula. Write one such as (a + b) / 2, with `backticks` around a name that has spaces."
        )
        raise InputError(message, "formula") from None
    return values.mask(np.isinf(values)) if values.dtype.kind == "f" else values


class _Evaluator(NamedTuple):
    table: Table
    known: Table
    words: list[str]

    def value(self, node: ast.expr) -> pd.Series:
        checkpoint()
        try:
            found = self._value(node)
        except (TypeError, AttributeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            part = re.sub(r"\b[nt](\d+)", lambda match: self.words[int(match[1])], ast.unparse(node))
            raise InputError(
                msg("“{part}” does not suit these values. Check that it mixes no numbers with text.", part=part),
                "formula",
            ) from None
        return found if isinstance(found, pd.Series) else pd.Series(found, self.table.frame.index)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(bool() as truth):
                return truth
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.Name(name):
                return self.words[int(name[1:])] if name[0] == "t" else self._column(self.words[int(name[1:])])
            case ast.UnaryOp(ast.Not(), operand):
                return ~_truth(self.value(operand))
            case ast.UnaryOp(sign, operand) if type(sign) in _ARITHMETIC:
                return _ARITHMETIC[type(sign)](_number(self.value(operand)))
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                return _arithmetic(self.value(left), sign, self.value(right))
            case ast.BoolOp(joint, parts):
                return reduce(
                    operator.and_ if isinstance(joint, ast.And) else operator.or_,
                    (_truth(self.value(part)) for part in parts),
                )
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [among]):
                items = among.elts if isinstance(among, ast.Tuple | ast.List) else [among]
                is_in = reduce(
                    operator.or_, (_compared(self.value(left), operator.eq, self.value(item)) for item in items)
                )
                return is_in if isinstance(sign, ast.In) else ~is_in
            case ast.Compare(first, signs, others) if all(type(sign) in _COMPARISONS for sign in signs):
                sides = [self.value(side) for side in (first, *others)]
                return reduce(
                    operator.and_, map(_compared, sides, (_COMPARISONS[type(sign)] for sign in signs), sides[1:])
                )
            case ast.Call(ast.Name(name), arguments, []):
                if (called := self.words[int(name[1:])].lower()) not in FUNCTIONS:
                    raise InputError(
                        msg(
                            "There is no function “{name}”. {remedy}", name=called, remedy=suggestion(called, FUNCTIONS)
                        ),
                        "formula",
                    )
                rows = self._replace(table=self.known) if called in _SUMMARIES and len(arguments) == 1 else self
                return FUNCTIONS[called](*map(rows.value, arguments))
        raise SyntaxError

    def _column(self, name: str) -> pd.Series:
        if (column := self.table.column(name, "formula")).is_media:
            raise InputError(msg("“{name}” holds files, which a formula cannot use.", name=name), "formula")
        values = column.series
        if isinstance(values.dtype, pd.CategoricalDtype):
            return values.astype(float if values.dtype.categories.dtype.kind in "iufb" else str)
        return values


def _arithmetic(left: pd.Series, sign: ast.operator, right: pd.Series) -> pd.Series:
    if isinstance(sign, ast.Add) and pd.api.types.is_string_dtype(left) and pd.api.types.is_string_dtype(right):
        return left + right
    if isinstance(sign, ast.Sub) and "M" in (left.dtype.kind, right.dtype.kind):
        return (_date(left) - _date(right)) / np.timedelta64(1, "D")
    return _ARITHMETIC[type(sign)](_number(left), _number(right))


def _compared(left: pd.Series, compare: Callable[..., Any], right: pd.Series) -> pd.Series:
    if "M" in (left.dtype.kind, right.dtype.kind):
        left, right = _date(left), _date(right)
    elif (left.dtype.kind in "iufb") != (right.dtype.kind in "iufb"):
        raise TypeError
    return compare(left, right).astype("boolean").mask(left.isna() | right.isna())


def _date(values: pd.Series) -> pd.Series:
    if values.dtype.kind in "iufb":
        raise TypeError
    return pd.to_datetime(values, format="ISO8601", utc=True)
