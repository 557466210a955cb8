"""The base of every method's settings: checked, frozen, and described once."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Self, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from workbench.core.controls import Choice, Control, Section, Typed
from workbench.core.errors import InputError, suggestion
from workbench.core.messages import Message, msg
from workbench.core.typed import typed_items


def as_list(value: Any) -> Any:
    """One value stands for a list of one; arrays and pandas indexes are lists too."""
    if isinstance(value, str | int | float):
        return [value]
    return value.tolist() if hasattr(value, "tolist") else value


def as_label(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _as_shares(value: Any) -> Any:
    """
    >>> _as_shares('north:2, 10:30:1, "a, b":3')
    {'north': '2', '10:30': '1', 'a, b': '3'}
    """
    if not isinstance(value, str):
        return value.to_dict() if hasattr(value, "to_dict") else value
    items = [item.rpartition(":") for item in typed_items(value)]
    for _, colon, text in items:
        if not colon:
            raise InputError(
                msg("“{text}” has no share. Write LABEL:SHARE, and put a label with a comma in quotes.", text=text)
            )
    shares = {label.strip(): share for label, _, share in items}
    if len(shares) < len(items):
        raise InputError(msg("A label is given twice in “{text}”. Give each label one share.", text=value))
    return shares


def _as_share(value: Any) -> Any:
    """
    >>> _as_share("9/16"), _as_share("25%"), _as_share("many")
    (0.5625, 0.25, 'many')
    """
    if isinstance(value, str):
        above, _, below = value.replace("%", "/100").partition("/")
        with suppress(ValueError, ZeroDivisionError):
            return float(above) / float(below)
    return value


Name = Annotated[str, BeforeValidator(str)]
"""A column. In a DataFrame it may be a number."""
Names = Annotated[list[Name], BeforeValidator(as_list)]
Label = Annotated[str, BeforeValidator(as_label)]
Labels = Annotated[list[Label], BeforeValidator(as_list)]
Share = Annotated[float, Field(ge=0, le=1e15), BeforeValidator(_as_share)]
Shares = Annotated[dict[Label, Share], BeforeValidator(_as_shares)]
Positive = Annotated[float, Field(gt=0, le=1e12)]
Count = Annotated[int, Field(ge=1, le=10**9)]
Seed = Annotated[
    int,
    Field(ge=0, lt=2**32),
    Typed(msg("Seed"), msg("The same seed gives the same random choices."), section=Section.VALIDATION),
]


@dataclass(frozen=True)
class Setting:
    name: str
    control: Control
    default: Any
    types: frozenset[Any]

    def applies(self, values: Mapping[str, Any]) -> bool:
        """Whether it can matter, given the other settings. One that is still "auto" may turn out either way."""
        return all(values[name] in ("auto", *allowed) for name, allowed in self.control.when.items())

    @property
    def many(self) -> bool:
        return list in self.types

    @property
    def optional(self) -> bool:
        return type(None) in self.types

    @property
    def whole(self) -> bool:
        return int in self.types and float not in self.types


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as invalid:
            raise _explained(invalid.errors()[0], cls) from None

    @classmethod
    def described(cls) -> dict[str, Setting]:
        return _described(cls)

    def applicable(self) -> dict[str, Any]:
        """Without those that the others make idle."""
        values = self.model_dump()
        return {name: values[name] for name, one in self.described().items() if one.applies(values)}

    def filled(self, **chosen: Any) -> Self:
        return self.model_copy(update=chosen)

    @field_validator("*")
    @classmethod
    def _is_an_option(cls, value: Any, info: ValidationInfo) -> Any:
        control = cls.described()[str(info.field_name)].control
        for one in value if isinstance(value, list) else [value]:
            if isinstance(control, Choice) and one not in control.options:
                remedy = msg("Choose from: {names}.", names=list(control.options))
                raise InputError(
                    msg("{setting} cannot be “{value}”. {remedy}", setting=info.field_name, value=one, remedy=remedy)
                )
        return value


@cache
def _described(settings: type[Settings]) -> dict[str, Setting]:
    described = [
        Setting(
            name,
            next(item for item in reversed(field.metadata) if isinstance(item, Control)),
            field.default,
            frozenset(_types_in(field.annotation)),
        )
        for name, field in settings.model_fields.items()
    ]
    described.sort(key=lambda setting: list(Section).index(setting.control.section))
    return {setting.name: setting for setting in described}


def _types_in(annotation: Any) -> Iterator[Any]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    yield origin or annotation
    for argument in arguments[:1] if origin is Annotated else arguments:
        yield from _types_in(argument)


_REQUIREMENTS: dict[str, Message] = {
    "greater_than": msg("above {gt}"),
    "greater_than_equal": msg("at least {ge}"),
    "less_than": msg("below {lt}"),
    "less_than_equal": msg("at most {le}"),
    "finite": msg("a finite number"),
    "float": msg("a number"),
    "int": msg("a whole number"),
    "bool": msg("true or false"),
    "list": msg("a list"),
    "dict": msg("a set of names, each with its value"),
    "string": msg("a name"),
    "too_short": msg("a list of at least {min_length}"),
    "too_long": msg("a list of at most {max_length}"),
}


def _explained(error: Mapping[str, Any], settings: type[Settings]) -> InputError:
    name, kind, context = str(error["loc"][0]), error["type"], error.get("ctx", {})
    if isinstance(cause := context.get("error"), InputError):
        return InputError(cause.message, name)
    if kind == "extra_forbidden":
        remedy = suggestion(name, settings.model_fields)
        if "members" in settings.model_fields:
            remedy = msg("{remedy} A member's own settings go inside it, as in members.svm.C=2.", remedy=remedy)
        elif "models" in settings.model_fields:
            remedy = msg("{remedy} A model's own settings go inside it, as in models.svm.C=2.", remedy=remedy)
        elif "model" in settings.model_fields:
            remedy = msg("{remedy} A model's own settings go inside it, as in model.C=2.", remedy=remedy)
        return InputError(msg("There is no setting “{name}”. {remedy}", name=name, remedy=remedy))
    known = _REQUIREMENTS.get(kind) or _REQUIREMENTS.get(kind.partition("_")[0])
    requirement = Message(known.template, context) if known else error["msg"]
    return InputError(
        msg(
            "{setting} must be {requirement}, not “{value}”.",
            setting=name,
            requirement=requirement,
            value=str(error["input"]),
        ),
        name,
    )
