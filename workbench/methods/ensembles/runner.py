"""What every ensemble shares."""

from workbench.data.table import Table
from workbench.evaluation.training import Recipe
from workbench.methods.ensembles.models import places, spelled_out
from workbench.methods.supervised.runner import OwnSettings, Supervised


class Ensemble(Supervised[OwnSettings]):
    """It takes the raw features, and each model that it holds prepares them for itself."""

    encoding = "codes"

    @classmethod
    def recipe_for(cls, settings: OwnSettings) -> Recipe:
        recipe = super().recipe_for(settings)
        return recipe._replace(impute=settings.balance == "smote") if places(settings) else recipe

    def __init__(self, method: str, table: Table, settings: OwnSettings) -> None:
        super().__init__(method, table, settings)
        self.settings = spelled_out(self.settings, self.problem.n_classes)
