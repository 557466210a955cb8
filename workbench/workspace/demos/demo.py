"""What a demo's file holds."""

import tomllib
from functools import reduce
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from workbench.core.language import LANGUAGES
from workbench.core.messages import msg
from workbench.core.request import Request
from workbench.core.steps import SPEEDS
from workbench.data.samples import SAMPLES
from workbench.methods.catalogue import METHODS
from workbench.workspace.demos.listing import demos
from workbench.workspace.edits.edit import Edit
from workbench.workspace.edits.generate import Generate
from workbench.workspace.project.file import EDITS
from workbench.workspace.session import State, no_table


def _in_every_language(texts: dict[str, str]) -> dict[str, str]:
    if lacking := [code for code in LANGUAGES if not texts.get(code, "").strip()]:
        raise ValueError(f"there is no text in {', '.join(lacking)}")
    return texts


Wording = Annotated[dict[str, str], AfterValidator(_in_every_language)]


class DemoStage(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    caption: Wording
    sample: str | None = None
    generate: dict[str, float] = {}
    edits: list[dict[str, Any]] = []
    method: str
    settings: dict[str, Any] = {}
    tab: str = ""
    panel: str | None = None
    """The one to maximise."""
    step: int | None = Field(None, ge=1)
    play: bool = False
    speed: float = 1.0
    tool: Literal["move"] | None = None

    @property
    def request(self) -> Request:
        return Request(self.method, self.settings)

    def has_data_of(self, other: Self) -> bool:
        return (self.sample, self.generate, self.edits) == (other.sample, other.generate, other.edits)

    def data(self) -> State:
        """A generator's settings stay an edit, for its sliders to show. Other edits are not the user's work, so
        they become part of the table as opened."""
        if self.sample is None:
            return State(original=no_table(msg("No data")))
        table, edits = SAMPLES[self.sample].open(), self._edits()
        edited = reduce(lambda so_far, edit: edit.apply(so_far), edits, table)
        if self.edits:
            return State(original=edited.profiled())
        return State(edited.profiled(), self.sample, edits, original=table.profiled())

    def _edits(self) -> tuple[Edit, ...]:
        edits = [EDITS[one["edit"]].parse({key: one[key] for key in one if key != "edit"}) for one in self.edits]
        if self.sample and self.generate:
            edits.insert(0, Generate.parse({"sample": self.sample} | Generate.usual(self.sample) | self.generate))
        return tuple(edits)

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if self.method not in METHODS:
            raise ValueError(f"there is no method {self.method}")
        if self.sample not in SAMPLES and (self.sample or METHODS[self.method].needs_data):
            raise ValueError(f"there is no sample {self.sample}")
        if self.speed not in SPEEDS:
            raise ValueError(f"the speed must be one of {SPEEDS}")
        METHODS[self.method].load().Settings.parse(self.settings)
        self._edits()
        return self


class Demo(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: Wording
    summary: Wording
    cover: int = Field(1, ge=1)
    """The stage that its thumbnail shows."""
    stages: list[DemoStage] = Field(min_length=3, max_length=6)

    @model_validator(mode="before")
    @classmethod
    def _with_the_usual(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A stage's own keys replace the usual ones, and its settings add to them."""
        given = dict(given)
        usual = given.pop("usual", {})
        return given | {
            "stages": [
                usual | stage | {"settings": usual.get("settings", {}) | stage.get("settings", {})}
                for stage in given.get("stages", [])
            ]
        }


def read_demo(name: str) -> Demo:
    """This imports its methods too."""
    return Demo.model_validate(tomllib.loads(demos()[name].path.read_text(encoding="utf-8")))
