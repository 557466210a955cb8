"""How the race stands: its table, and the cost along the way."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.algorithms.descent.estimators import Race
from workbench.algorithms.descent.racer import Status
from workbench.core.messages import Message, msg
from workbench.figures.figure import Figure, Key, Picker, axis_over
from workbench.figures.marks import Line, Mark, Points, Rule
from workbench.figures.palette import class_colours
from workbench.figures.view import Choices, Sheet
from workbench.methods.descent.settings import TITLES

COLOURS = dict(zip(TITLES, (class_colours(8)[place] for place in (0, 1, 5, 2, 3, 4, 7, 6)), strict=True))
OUTCOMES = {
    Status.RUNNING: msg("on its way"),
    Status.CONVERGED: msg("converged"),
    Status.SEPARATED: msg("separated"),
    Status.UNFINISHED: msg("not converged"),
    Status.DIVERGED: msg("diverged"),
}
SHOWN_RISE = 1000


def cost(race: Race, loss: float) -> float:
    """The solver's loss as the score that users know: mean squared error in the target's units, or log loss."""
    return loss if race.bowl.n_classes else 2 * loss * race.bowl.scale**2


def cost_name(race: Race) -> Message:
    return msg("log loss") if race.bowl.n_classes else msg("MSE")


def keys(race: Race) -> list[Key]:
    return [Key(TITLES[racer.name], COLOURS[racer.name], "line") for racer in race.racers]


def race_table(race: Race) -> pd.DataFrame:
    standings = list(map(race.standing, race.ranking))
    return pd.DataFrame(
        {
            "optimiser": [racer.name for racer in race.ranking],
            "status": [one.status.value for one in standings],
            "epochs": [float(one.epochs) for one in standings],
            "updates": [one.updates for one in standings],
            "batch_size": [racer.size for racer in race.ranking],
            "learning_rate": [racer.path[0].rate for racer in race.ranking],
            "last_rate": [one.rate for one in standings],
            "cost": [cost(race, one.point.loss) for one in standings],
        }
    )


def race_sheet(race: Race) -> Sheet:
    table = race_table(race)
    table["optimiser"] = [TITLES[name] for name in table["optimiser"]]
    table["status"] = [OUTCOMES[Status(status)] for status in table["status"]]
    if race.clock[race.step] >= 1:
        table["epochs"] = table["epochs"].round().astype(int)
    headings = {
        "optimiser": msg("Optimiser"),
        "status": msg("Status"),
        "epochs": msg("Epochs"),
        "updates": msg("Updates"),
        "batch_size": msg("Batch size"),
        "learning_rate": msg("First rate"),
        "last_rate": msg("Last rate"),
        "cost": cost_name(race),
    }
    return Sheet(table, headings=headings)


def cost_chart_with_choice(race: Race, choices: Choices) -> Figure:
    above_lowest = bool(choices.get("cost"))
    options = {False: cost_name(race), True: msg("above the lowest")}
    picker = Picker("cost", "y", options, above_lowest)
    return replace(cost_chart(race, above_lowest), legend=keys(race), pickers=[picker])


def cost_chart(race: Race, above_lowest: bool = False) -> Figure:
    """The curves so far, on axes that fit the whole race."""
    whole = [np.array([cost(race, one.point.loss) for one in racer.path[:]]) for racer in race.racers]
    epochs, first = np.log10(race.clock[1:] or [1]), whole[0][0]
    floor = min(costs.min() for costs in whole) if above_lowest else 0
    least = 1e-9 * (floor if floor > 1e-9 * first else first) or 1e-30
    heights = [np.log10(np.maximum(costs - floor, least)) for costs in whole]
    marks: list[Mark] = [Rule("start", heights[0][0], vertical=False)]
    for racer, height in zip(race.racers, heights, strict=True):
        y = height[1 : race.step + 1]
        x, colour = epochs[: len(y)], COLOURS[racer.name]
        marks += [
            Line(racer.name, x, y, colour, width=1.6, name=TITLES[racer.name]),
            Points(f"{racer.name} now", x[-1:], y[-1:], [colour], size=7),
        ]
    label = msg("excess") if above_lowest else cost_name(race)
    shown = np.minimum(np.concatenate(heights), heights[0][0] + np.log10(SHOWN_RISE))
    return Figure(
        marks,
        axis_over(msg("epochs"), epochs, margin=0.04)._replace(log=True),
        axis_over(label, shown)._replace(log=True),
    )
