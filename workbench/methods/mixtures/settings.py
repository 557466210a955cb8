"""The settings of the mixtures."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from workbench.core.controls import Choice, ColumnChoice, Role, Section, Slider, Toggle, Typed
from workbench.core.messages import msg
from workbench.core.settings import Count, Names, Seed, as_list
from workbench.methods.inputs import InputSettings

_SCIKIT_LEARN_NAMES = {"tied": "shared", "diag": "diagonal"}
_LIMIT = 1e150


def _our_name(value: Any) -> Any:
    return _SCIKIT_LEARN_NAMES.get(value, value) if isinstance(value, str) else value


_Listed = BeforeValidator(as_list)
Means = Annotated[list[Annotated[list[Annotated[float, Field(ge=-_LIMIT, le=_LIMIT)]], _Listed]], _Listed]
Deviations = Annotated[list[Annotated[list[Annotated[float, Field(gt=0, le=_LIMIT)]], _Listed]], _Listed]
Probabilities = Annotated[list[Annotated[list[Annotated[float, Field(ge=0, le=1)]], _Listed]], _Listed]


class MixtureSettings(InputSettings):
    n_components: Annotated[
        int, Field(ge=1, le=200), Slider(msg("Components"), msg("How many distributions are mixed."), 1, 12)
    ] = 2
    n_init: Annotated[
        int, Field(ge=1, le=1000), Slider(msg("Restarts"), msg("Run this many times and keep the best."), 1, 30)
    ] = 3
    max_iter: Annotated[Count, Typed(msg("Most iterations"), msg("Give up after this many."), rare=True)] = 500
    tol: Annotated[
        float,
        Field(ge=0),
        Typed(msg("Tolerance"), msg("Stop when a round raises the log-likelihood per row by no more."), rare=True),
    ] = 1e-6
    bic: Annotated[
        bool, Toggle(msg("BIC table"), msg("Add BIC by number of components to the result's tables."), rare=True)
    ] = False
    initial_weights: Annotated[
        Annotated[list[Annotated[float, Field(gt=0, le=1e15)]], _Listed] | None,
        Typed(msg("Starting weights"), msg("One per component, such as 0.4, 0.6."), rare=True),
    ] = None
    seed: Seed = 0


class GaussianSettings(MixtureSettings):
    covariance: Annotated[
        str,
        BeforeValidator(_our_name),
        Choice(
            msg("Covariance"),
            msg("Each component has any ellipse, the same ellipse, an upright one, or a circle."),
            {
                "auto": msg("Automatic"),
                "full": msg("Full"),
                "shared": msg("Shared"),
                "diagonal": msg("Diagonal"),
                "spherical": msg("Spherical"),
            },
        ),
    ] = "auto"
    init: Annotated[
        str,
        Choice(
            msg("Starts"),
            msg(
                "k-means starts close to the answer; the others start from single rows, and leave more to watch. "
                "Automatic is k-means, except that the first of several starts is k-means++."
            ),
            {
                "auto": msg("Automatic"),
                "k-means": msg("k-means"),
                "k-means++": "k-means++",
                "random": msg("Random rows"),
            },
        ),
    ] = "auto"
    initial_means: Annotated[
        Means | None,
        Typed(msg("Starting means"), msg("A row per component, in the data's units, such as 1, 2; 3, 4."), rare=True),
    ] = None
    initial_deviations: Annotated[
        Deviations | None,
        Typed(msg("Starting SDs"), msg("Standard deviations, laid out as the means are."), rare=True),
    ] = None
    min_variance: Annotated[
        float,
        Field(ge=1e-10, le=1),
        Typed(
            msg("Variance floor"), msg("No component gets narrower than this share of a feature's variance."), rare=True
        ),
    ] = 1e-6
    missing: Annotated[
        str,
        Choice(
            msg("Missing values"),
            msg("Automatic drops the rows, since filled-in values pile up and attract a component."),
            {"auto": msg("Automatic"), "impute": msg("Fill in"), "drop": msg("Drop rows")},
            section=Section.PREPARATION,
        ),
    ] = "auto"
    scaling: Annotated[
        str,
        Choice(
            msg("Scaling"),
            msg("It affects the starts, the silhouette and what counts as a circle. Results are in the data's units."),
            {"auto": msg("Automatic"), "none": msg("None"), "standard": msg("Standard")},
            section=Section.PREPARATION,
        ),
    ] = "auto"


class BernoulliSettings(MixtureSettings):
    features: Annotated[
        Names | None,
        ColumnChoice(msg("Features"), msg("By default every column that has two values."), Role.VARIABLE),
    ] = None
    binarize: Annotated[
        float | None,
        Typed(
            msg("Threshold"),
            msg("Lets numeric columns in: a number above this counts as 1."),
            blank=msg("none"),
            section=Section.PREPARATION,
        ),
    ] = None
    initial_probabilities: Annotated[
        Probabilities | None,
        Typed(msg("Starting probabilities"), msg("A row per component, such as 0.6, 0.2; 0.7, 0.5."), rare=True),
    ] = None
