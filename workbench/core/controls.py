"""How a setting is presented. Forms, command-line help and guides are generated from these."""

from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import Any

from workbench.core.messages import Message, Text, msg

AUTO = msg("auto")


class Section(Enum):
    FILE = msg("File")
    COLUMNS = msg("Columns")
    VARIANTS = msg("Variants")
    MODEL = msg("Model")
    TEST = msg("Test")
    STUDY = msg("What to try")
    CURVE = msg("Curve")
    PREPARATION = msg("Preparation")
    VALIDATION = msg("Validation")


class Role(Enum):
    """Which columns a picker lists."""

    NUMBER = "number"
    ORDINAL = "ordinal"
    """Numbers or ordered categories."""
    LABEL = "label"
    VARIABLE = "variable"
    """Numbers or categories."""
    TEXT = "text"
    MEDIA = "media"
    """Pictures or sounds. No other role lists them."""
    ANY = "any"


@dataclass(frozen=True)
class Control:
    label: Text
    help: Message
    _: KW_ONLY
    section: Section = Section.MODEL
    rare: bool = False
    """Folded away under "More settings"."""
    when: Mapping[str, Collection[Any]] = field(default_factory=dict, hash=False)
    """Shown only while these other settings have one of these values."""
    needs: Role | None = None
    """Shown only for a table that has such a column."""
    follows: Collection[str] = ()
    """The method chooses it anew when one of these other settings changes. A model changes with its method."""


@dataclass(frozen=True)
class Typed(Control):
    """A value typed as on the command line."""

    _: KW_ONLY
    blank: Message = AUTO
    """What leaving it empty means."""
    wide: bool = False
    """Under its label rather than beside it."""


@dataclass(frozen=True)
class Slider(Typed):
    """A number. The slider covers the usual range; a typed value may lie outside it."""

    low: float
    high: float
    log: bool = False


@dataclass(frozen=True)
class Toggle(Control):
    pass


@dataclass(frozen=True)
class Choice(Control):
    options: Mapping[Any, Text] = field(hash=False)


@dataclass(frozen=True)
class ColumnChoice(Control):
    role: Role
    _: KW_ONLY
    optional: bool = False
    """Whether the method can do without this column, rather than choosing one itself."""
    section: Section = Section.COLUMNS


@dataclass(frozen=True)
class LevelChoice(Control):
    """One or more labels from the column that the setting `of` names."""

    of: str
    _: KW_ONLY
    is_pair: bool = False
    section: Section = Section.COLUMNS


@dataclass(frozen=True)
class LevelShares(LevelChoice):
    """A number beside each label."""


@dataclass(frozen=True)
class LossMatrix(LevelChoice):
    """A number for each pair of labels: the actual one, and the one decided on."""


@dataclass(frozen=True)
class Probabilities(Control):
    """One row of them, or a row for each of `n_states` states. There is a column for each state, or else for each of
    the `symbols`, which by default are the labels in the column that the setting `of` names."""

    of: str | None = None
    by_state: bool = True


@dataclass(frozen=True)
class ModelChoice(Control):
    """Any supervised method, with its own settings; or a list of them."""

    _: KW_ONLY
    usual: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """By task, what leaving it out means."""
    blank: Message | None = None
    """What choosing none means, if the method can do without."""


@dataclass(frozen=True)
class SettingChoice(Control):
    """One of the settings of the model in the setting `model`."""


@dataclass(frozen=True)
class SearchSpace(Control):
    """Several of those settings, each with the values to try."""


@dataclass(frozen=True)
class Formula(Typed):
    """A formula over the table's columns."""


@dataclass(frozen=True)
class WordList(Typed):
    """Lines of words, typed or read from a file."""


@dataclass(frozen=True)
class Group(Control):
    """A switch with settings of its own: None while it is off, and otherwise those that are given."""

    settings: Any


@dataclass(frozen=True)
class Replacements(Control):
    """New values for the old ones of the column that the setting `column` names."""


@dataclass(frozen=True)
class Implied(Control):
    """Set by what the user selects or does, and so in no form."""

    label: Text = ""
    help: Message = AUTO
