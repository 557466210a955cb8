"""The settings of PageRank."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from workbench.core.controls import ColumnChoice, Role, Slider, Toggle, Typed
from workbench.core.messages import msg
from workbench.core.settings import Count, Name, Settings, Shares, as_label, as_list
from workbench.core.typed import to_text, typed_items

_has_share = re.compile(r".*:\s*-?[\d.]+(e[-+]?\d+|/\d+|%)?").fullmatch


def _with_shares(value: Any) -> Any:
    """A node that is only named gets a share of 1.

    >>> _with_shares("a, b:2, http://c"), _with_shares([7, 8])
    ('a:1, b:2, http://c:1', {'7': 1, '8': 1})
    """
    if isinstance(value, str):
        return to_text([item if _has_share(item) else f"{item}:1" for item in typed_items(value) if item])
    if (
        hasattr(value, "items")
        or isinstance(value, float)
        or not isinstance(nodes := as_list(value), list | tuple | set)
    ):
        return value
    return dict.fromkeys(map(as_label, nodes), 1)


class PageRankSettings(Settings):
    source: Annotated[
        Name | None, ColumnChoice(msg("Source"), msg("The node that each link starts from."), Role.ANY)
    ] = None
    destination: Annotated[
        Name | None, ColumnChoice(msg("Destination"), msg("The node that each link leads to."), Role.ANY)
    ] = None
    weight: Annotated[
        Name | None,
        ColumnChoice(msg("Weight"), msg("Each link's strength; by default 1."), Role.NUMBER, optional=True),
    ] = None
    damping: Annotated[
        float,
        Field(ge=0, le=1),
        Slider(msg("Damping"), msg("The chance of following a link rather than jumping."), 0, 0.99),
    ] = 0.85
    personalisation: Annotated[
        Annotated[Shares, BeforeValidator(_with_shares)] | None,
        Typed(
            msg("Jump to"),
            msg("The nodes where jumps land, such as A, B; or with shares, A:2, B:1."),
            blank=msg("any node"),
        ),
    ] = None
    directed: Annotated[bool, Toggle(msg("Directed"), msg("Without this, each link leads both ways."))] = True
    max_iter: Annotated[Count, Typed(msg("Most iterations"), msg("Give up after this many."), rare=True)] = 3000
    tol: Annotated[
        float,
        Field(ge=0),
        Typed(msg("Tolerance"), msg("Stop when all the ranks together change by no more than this."), rare=True),
    ] = 1e-10
