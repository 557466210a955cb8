"""What went wrong with a descent, why, and what would mend it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from workbench.algorithms.descent.bowl import Bowl
from workbench.algorithms.descent.estimators import Race
from workbench.algorithms.descent.racer import Racer, Status, safe_rate
from workbench.core.messages import Message, msg
from workbench.methods.descent.settings import TITLES, DescentSettings

NARROW = 100
"""The condition number from which a valley is worth a remark."""


class Remark(NamedTuple):
    note: Message
    remedy: Message | None = None
    changes: dict[str, Any] = {}  # noqa: RUF012


def needs_scaling(bowl: Bowl) -> bool:
    return (bowl.condition or 0) >= max(NARROW, 10 * bowl.scaled_condition)


def remarks(race: Race, settings: DescentSettings) -> Iterator[Remark]:
    """The gravest first."""
    bowl, statuses = race.bowl, {racer: race.standing(racer).status for racer in race.racers}
    unfinished = [racer for racer in race.racers if statuses[racer] in (Status.UNFINISHED, Status.RUNNING)]
    for racer in race.racers:
        if statuses[racer] is Status.DIVERGED or (racer in unfinished and _is_too_fast(racer)):
            yield _overshoot(race, racer, settings)
    if _is_unscaled(bowl, settings):
        note = msg(
            "The loss is a narrow valley, {condition} times as curved across as along (its condition number). "
            "A rate small enough for the steep sides crawls along the floor. Standardising the features widens it.",
            condition=_rough(bowl),
        )
        yield Remark(note, msg("Scale the features"), {"scaling": "standard", "learning_rate": None})
    if slow := [racer for racer in unfinished if not _is_too_fast(racer)]:
        yield _unfinished(race, slow, settings)
    if race.leader.status is Status.SEPARATED:
        yield Remark(
            msg(
                "The classes can be separated perfectly, so the loss has no minimum and the coefficients would grow "
                "for ever. Descent stopped once every training row was right and the loss was small."
            )
        )
    if bowl.is_collinear:
        yield Remark(
            msg("Some terms are combinations of others, so many sets of coefficients fit equally well. These are one.")
        )


def _is_unscaled(bowl: Bowl, settings: DescentSettings) -> bool:
    return needs_scaling(bowl) and settings.scaling not in ("auto", "standard")


def _rough(bowl: Bowl) -> float:
    return float(f"{bowl.condition:.2g}")


def _is_too_fast(racer: Racer) -> bool:
    return racer.stable_rate is not None and not racer.slows and racer.path[0].rate >= racer.stable_rate


def _overshoot(race: Race, racer: Racer, settings: DescentSettings) -> Remark:
    facts: dict[str, Any] = {"name": TITLES[racer.name], "rate": racer.path[0].rate}
    if racer.stable_rate is None:
        limit = msg("A rate of {safe:.3g} suits it.", safe=safe_rate(racer.optimiser, race.bowl, racer.size))
    elif race.bowl.n_classes:
        limit = msg("The loss's curvature allows for rates up to {limit:.3g}.", limit=racer.stable_rate)
    else:
        limit = msg("It is stable only at rates below {limit:.3g}.", limit=racer.stable_rate)
    if race.standing(racer).status is Status.DIVERGED:
        note = msg(
            "{name} diverged: at a rate of {rate}, its steps overshoot the valley and land higher up the "
            "other side. {limit}",
            limit=limit,
            **facts,
        )
    else:
        note = msg("{name} has not converged: at a rate of {rate} it keeps overshooting. {limit}", limit=limit, **facts)
    return Remark(note, msg("Use a safe rate") if settings.learning_rate else None, {"learning_rate": None})


def _unfinished(race: Race, racers: list[Racer], settings: DescentSettings) -> Remark:
    """Why the first of them is slow, unless it was stopped or the lack of scaling has been blamed already."""
    racer, bowl = racers[0], race.bowl
    standing, names = race.standing(racer), [TITLES[one.name] for one in racers]
    fact = msg("Not converged by epoch {epochs}: {names}.", epochs=standing.epochs, names=names)
    if standing.status is Status.RUNNING or _is_unscaled(bowl, settings):
        return Remark(fact)
    if racer.jitters and not racer.slows:
        note = msg("{fact} At a constant rate its steps keep circling the minimum.", fact=fact)
        return Remark(note, msg("Let the rate fall"), {"schedule": "auto"})
    if standing.rate == settings.learning_rate and standing.rate < safe_rate(racer.optimiser, bowl, racer.size) / 3:
        note = msg("{fact} The learning rate is smaller than it need be.", fact=fact)
        return Remark(note, msg("Use the automatic rate"), {"learning_rate": None})
    if (bowl.condition or 0) >= 10 * NARROW:
        fact = msg(
            "{fact} Correlated features or rare categories narrow the valley: its condition number is {condition}.",
            fact=fact,
            condition=_rough(bowl),
        )
    elif bowl.n_classes and not settings.max_iter:
        fact = msg("{fact} If a class can be separated from the rest, the loss has no minimum to reach.", fact=fact)
    return Remark(fact, msg("Allow more epochs"), {"max_iter": min(10 * racer.max_iter, 10**9)})
