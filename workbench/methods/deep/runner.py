"""What the convolutional and the recurrent network share."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeVar

from workbench.algorithms.deep.designs import Design
from workbench.algorithms.deep.estimators import DeepNetwork
from workbench.algorithms.estimator import Examples, SteppedEstimator
from workbench.core.arrays import Ints
from workbench.core.caching import cached_property
from workbench.core.errors import InputError
from workbench.core.messages import msg
from workbench.core.steps import Moment
from workbench.data.table import Table
from workbench.evaluation.preparation import Preparation
from workbench.evaluation.training import Fitted, Recipe
from workbench.figures.view import Panel, Tab, View
from workbench.methods.deep.examples import Shown
from workbench.methods.deep.readings import Reading
from workbench.methods.deep.settings import DeepSettings
from workbench.methods.files import file_columns
from workbench.methods.networks.trained import Trained, require_few_weights
from workbench.methods.supervised.score_tabs import score_tabs
from workbench.methods.supervised.settings import SupervisedSettings

TRAINING = set(DeepSettings.model_fields) - set(SupervisedSettings.model_fields)
OwnSettings = TypeVar("OwnSettings", bound=DeepSettings)


class DeepModel(Trained[OwnSettings]):
    """The network scales its own inputs and takes their gaps, so the shared preparation leaves them as they are."""

    encoding = "codes"
    scales = False

    @staticmethod
    def estimator(settings: OwnSettings, preparation: Preparation, examples: Examples) -> SteppedEstimator:
        """Only an ensemble asks for this one, and it gives its members bare columns."""
        raise InputError(
            msg("It reads whole pictures or sequences, so it cannot be in an ensemble. Run it on its own.")
        )

    @staticmethod
    @abstractmethod
    def design(settings: OwnSettings, shape: tuple[int, ...], n_classes: int) -> Design: ...

    @abstractmethod
    def read(self) -> Reading:
        """Choose from the problem as it was first posed."""

    @abstractmethod
    def own_pictures(self, shown: Shown, loss: Panel) -> list[Tab]: ...

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        require_jax()
        super().__init__(method, table, settings)
        used = {
            *self.problem.inputs,
            self.problem.target,
            settings.fold_groups,
            *file_columns(table, self.problem.media),
        }
        offered = table.columns if settings.features is None else [*settings.features, *settings.text]
        if unused := [name for name in offered if name not in used]:
            self.notes.append(msg("Columns left out: {columns}.", columns=unused))

    @cached_property
    def reading(self) -> Reading:
        return self.read()

    def own_recipe(self, settings: OwnSettings) -> Recipe:
        estimator = partial(_estimator, self.design, settings, self.reading.order)
        return self.recipe_for(settings)._replace(inputs=self.reading.inputs, estimator=estimator)

    def view(self, moment: Moment) -> View:
        """A boundary over two pixels, or the importance of one, would say nothing."""
        assessment, fitted = self._assess(moment.state), moment.state.fitted
        shown = Shown(assessment, self.table, self.reading.picture)
        tabs = [
            *self.own_pictures(shown, self.loss_panel(fitted, moment)),
            Tab("mistakes", msg("Mistakes"), [Panel("mistakes", msg("Mistaken examples"), shown.mistakes)]),
            *score_tabs(assessment, self.table),
            self.on_request.tab(),
        ]
        return View(self.sentence(assessment), self.headlines(assessment), tabs, self.step_caption(moment.state))

    def layers(self, fitted: Fitted) -> dict[str, Any]:
        return fitted.model.plan.design.named(fitted.model.theta)

    def _text_offer(self) -> list[Any]:
        return []


def require_jax() -> None:
    if not (find_spec("jax") and find_spec("jaxlib")):
        raise InputError(
            msg(
                "This method needs JAX, which is an optional extra. In the program's folder, run one of these:\n"
                'python scripts/start.py --deep\npip install ".[deep]"'
            )
        )


def _estimator(
    design: Callable[..., Design], settings: DeepSettings, order: Ints | None, _: Preparation, examples: Examples
) -> DeepNetwork:
    chosen = design(settings, examples.X.shape[1:] if order is None else order.shape, examples.n_classes)
    require_few_weights(chosen.n_weights, "units" if "units" in type(settings).model_fields else "filters")
    return DeepNetwork(**settings.model_dump(include=TRAINING), random_state=settings.seed, design=chosen, order=order)
