"""The samplers' settings, and the densities that are built in."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from workbench.core.controls import Choice, Slider, Typed
from workbench.core.messages import msg
from workbench.core.settings import Positive, Seed, Settings, as_list

MOST_SAMPLES, MOST_BURN_IN = 100_000_000, 10_000_000
TARGETS = {
    "banana": (msg("Banana"), "exp(-x^2 / 2 - 2 * (y - x^2 / 2)^2)"),
    "normal": (msg("Correlated normal"), "exp(-(x^2 - 1.8 * x * y + y^2) / 0.38)"),
    "two-modes": (msg("Two modes"), "exp(-(x + 2)^2 - (y + 1)^2) + 2 * exp(-(x - 2)^2 - (y - 1)^2)"),
    "ring": (msg("Ring"), "exp(-8 * (sqrt(x^2 + y^2) - 2)^2)"),
    "skewed": (msg("Skewed (1-D)"), "(x > 0) * x^2 * exp(-x)"),
    "two-peaks": (msg("Two peaks (1-D)"), "exp(-2 * (x + 2)^2) + exp(-(x - 1.5)^2 / 2)"),
}
DENSITY = "target", "density"
Numbers = Annotated[list[Annotated[float, Field(ge=-1e12, le=1e12)]], BeforeValidator(as_list)]


class SamplerSettings(Settings):
    target: Annotated[
        str,
        Choice(
            msg("Target"),
            msg("A density that is built in."),
            {name: title for name, (title, _) in TARGETS.items()},
            when={"density": [None]},
        ),
    ] = "banana"
    density: Annotated[
        str | None,
        Typed(
            msg("Density"),
            msg("Your own, in x or in x and y, such as exp(-x^2 / 2) * (0 < y < 1). It need not be normalised."),
            blank=msg("or type your own, in x and y"),
            wide=True,
        ),
    ] = None
    n_samples: Annotated[
        int,
        Field(ge=1, le=MOST_SAMPLES),
        Slider(msg("Samples"), msg("How many to keep in all."), 100, 1_000_000, log=True),
    ] = 40_000
    seed: Annotated[Seed, Typed(msg("Seed"), msg("The same seed gives the same random choices."))] = 0

    @property
    def formula(self) -> str:
        return TARGETS[self.target][1] if self.density is None else self.density


class ChainSettings(SamplerSettings):
    chains: Annotated[
        int,
        Field(ge=1, le=64),
        Slider(msg("Chains"), msg("They start far apart, and should come to agree. They share the samples."), 1, 8),
    ] = 4
    burn_in: Annotated[
        int,
        Field(ge=0, le=MOST_BURN_IN),
        Slider(msg("Burn-in"), msg("How many draws each chain discards at first."), 0, 5000),
    ] = 500
    start: Annotated[
        Numbers | None,
        Typed(
            msg("Start at"),
            msg("Where the first chain begins, as x, y."),
            blank=msg("click the picture"),
            follows=DENSITY,
        ),
    ] = None


class MetropolisSettings(ChainSettings):
    proposal: Annotated[
        str,
        Choice(
            msg("Proposal"),
            msg("A normal step from the current point, or an asymmetric proposal: a draw from a fixed t distribution."),
            {"random-walk": msg("Random walk"), "independent": msg("Independent")},
        ),
    ] = "random-walk"
    step_size: Annotated[
        Positive | None,
        Slider(
            msg("Step size"),
            msg("The proposal's scale. If left open, it follows the target's spread and is tuned in the burn-in."),
            0.01,
            100,
            log=True,
        ),
    ] = None


class RejectionSettings(SamplerSettings):
    envelope: Annotated[
        str,
        Choice(
            msg("Envelope"),
            msg("The shape that proposals are drawn from. Steps are fitted closely to the density."),
            {"steps": msg("Fitted steps"), "box": msg("Box"), "normal": msg("Normal")},
        ),
    ] = "steps"
    box: Annotated[
        Numbers | None,
        Typed(
            msg("Box"),
            msg("Its sides: left, right, and with y also bottom, top."),
            when={"envelope": ["box"]},
            follows=DENSITY,
        ),
    ] = None
    spread: Annotated[
        Positive,
        Slider(
            msg("Spread"),
            msg("The envelope's spread, relative to the target's."),
            0.5,
            4,
            when={"envelope": ["normal"]},
        ),
    ] = 1.5
    height: Annotated[
        Annotated[float, Field(gt=0)] | None,
        Slider(
            msg("Height"),
            msg("The envelope's peak, in the density's own units. If left open, it is just enough."),
            0.1,
            100,
            log=True,
            when={"envelope": ["box", "normal"]},
            follows=DENSITY,
        ),
    ] = None
