"""A flat picture of many features: a slice along two of them, or the plane of their principal components."""

from collections.abc import Sequence
from copy import copy
from itertools import combinations
from typing import Any

import numpy as np

from workbench.algorithms.blockwise import filled
from workbench.core.arrays import Floats, Ints
from workbench.core.caching import cached_property
from workbench.core.messages import Message, Text, counted, msg
from workbench.evaluation.features import Band, Feature, Pixel
from workbench.figures.charts import jitter
from workbench.figures.figure import Axis, Dial, Figure, Picker, axis_of, axis_over
from workbench.figures.marks import Mark
from workbench.figures.view import Choices

COMPONENTS, TARGET = "\0components", "\0target"
"""Axis choices that no column can be named."""
SAMPLE_ROWS = 5000
MOST_HELD = 40
_MIXED = -1


class Space:
    """The rows' raw features, and the plane through them that the viewer last chose."""

    def __init__(
        self,
        features: Sequence[Feature],
        X: Floats,
        response: Floats | Ints | None,
        target: str = "",
        mixes: bool = False,
        shows_effects: bool = False,
    ) -> None:
        """The first axes are those that best explain `response`: class codes, or the numbers of a `target`.
        A model that `mixes` can hold a category at the average of its levels.
        One that `shows_effects` is first drawn as the target against one feature."""
        self.shows_effects = shows_effects
        self.features, self.X, self.response, self.target, self.mixes = features, X, response, target, mixes
        self.every = -(-len(X) // SAMPLE_ROWS)
        self.numeric = [index for index, feature in enumerate(features) if not feature.levels]
        self.index = {feature.name: index for index, feature in enumerate(features)}
        self.relevance: Floats | None = None
        self.held_at: Floats | None = None
        """Where a slice starts, if not at the typical values."""
        self._last: tuple[Any, Plane] | None = None

    def plane(self, choices: Choices) -> "Plane":
        chosen = {key: value for key, value in choices.items() if key in ("x", "y") or key.startswith("hold ")}
        if self._last is None or self._last[0] != chosen:
            self._last = chosen, Plane(self, chosen)
        return self._last[1]

    def hold_at(self, values: Floats) -> None:
        self.held_at, self._last = values, self._last if values is self.typical else None

    @cached_property
    def typical(self) -> Floats:
        """Medians, and commonest codes."""
        values = np.zeros(len(self.features))
        for index, column in enumerate(self.X[:: self.every].T):
            if len(column := column[~np.isnan(column)]):
                values[index] = (
                    np.bincount(column.astype(int)).argmax() if self.features[index].levels else np.median(column)
                )
        return values

    @cached_property
    def standardised(self) -> tuple[Floats, Floats, Floats]:
        """A sample of the rows, and the centre and scale that standardised it."""
        sample = self.X[:: self.every]
        sample = np.where(np.isnan(sample), self.typical, sample)
        centre, scale = sample.mean(axis=0), sample.std(axis=0)
        scale[(scale == 0) | [isinstance(one, Pixel) for one in self.features]] = 1  # pixels share a unit
        return (sample - centre) / scale, centre, scale

    @cached_property
    def components(self) -> tuple[Floats, Floats]:
        """(2, numeric features), and the share of the variance along each."""
        sample = self.standardised[0][:, self.numeric]
        axes = np.random.default_rng(0).normal(size=(sample.shape[1], min(10, sample.shape[1])))
        for _ in range(8):  # subspace iteration, which unlike a full decomposition stays quick for thousands of columns
            axes = np.linalg.qr(sample.T @ (sample @ axes))[0]
        scores = sample @ axes
        variances, turn = np.linalg.eigh(scores.T @ scores)
        leading = (axes @ turn[:, :-3:-1]).T
        return leading * np.where(leading.sum(axis=1) < 0, -1, 1)[:, None], variances[:-3:-1] / (
            np.square(sample).sum() or 1
        )

    @cached_property
    def opens_on_components(self) -> bool:
        """Two pixels of a picture, or two bands of a sound, tell little of its class."""
        return not self.target and sum(isinstance(feature, Pixel | Band) for feature in self.features) > 2

    @cached_property
    def first_axes(self) -> tuple[str, str]:
        names = [feature.name for feature in self.features]
        if len(names) <= 2:
            return names[0], names[1] if len(names) == 2 else TARGET
        if self.response is None:
            return COMPONENTS, COMPONENTS
        sample, response = self.standardised[0], self.response[:: self.every]
        response = (response - response.mean())[:, None] if self.target else response[:, None] == np.unique(response)
        explained = (response / np.maximum(np.linalg.norm(response, axis=0), 1e-300)).T @ sample
        relevance = self.relevance if self.relevance is not None and np.count_nonzero(self.relevance) > 1 else None
        best = np.argsort(-np.square(explained).sum(axis=0) if relevance is None else -relevance)[:8]
        # Few values stack the points up, and a long tail squeezes them into a corner.
        is_smooth = {i: len(np.unique(sample[:, i])) > 10 and np.abs(sample[:, i]).max() < 6 for i in best}

        def merit(pair: tuple[int, int]) -> float:  # the model's own view, or Pillai's trace
            between, total = explained[:, pair].T @ explained[:, pair], sample[:, pair].T @ sample[:, pair]
            worth = (
                np.trace(np.linalg.solve(total + np.eye(2), between)) if relevance is None else relevance[[*pair]].sum()
            )
            return worth * (0.5, 0.85, 1)[sum(is_smooth[i] for i in pair)]

        x, y = sorted(max(combinations(best.tolist(), 2), key=merit), key=lambda index: (not is_smooth[index], index))
        return names[x], names[y]


class Plane:
    def __init__(self, space: Space, choices: Choices) -> None:
        self.space = space
        options: dict[str, Text] = {feature.name: feature.name for feature in space.features}
        x_options = options | ({COMPONENTS: msg("Principal components")} if len(space.numeric) > 2 else {})
        y_options = options | ({TARGET: space.target} if space.target else {})
        usual = COMPONENTS if space.opens_on_components else space.first_axes[0]
        x = choices["x"] if choices.get("x") in x_options else usual
        y = next(
            name
            for name in (choices.get("y"), space.shows_effects and TARGET, *space.first_axes[::-1], *y_options, TARGET)
            if name != x and (name in y_options or name == TARGET)
        )
        self.is_components = x == COMPONENTS
        self.shows_target = y == TARGET and bool(space.target) and not self.is_components
        self.axes = space.numeric if self.is_components else [space.index[name] for name in (x, y) if name != TARGET]
        self.is_effect = self.shows_target and space.shows_effects and len(space.features) > 1
        self.pickers = (
            [Picker("x", msg("axes") if self.is_components else "x", x_options, x)]
            if len(x_options) > 2 or len(y_options) > 2
            else []
        )
        if self.pickers and not self.is_components:
            self.pickers.append(Picker("y", "y", {key: label for key, label in y_options.items() if key != x}, y))
        self.base, self.held = self._hold(choices)
        self.x, self.y = self.project(space.X)
        if self.shows_target and space.response is not None:
            self.y = space.response
        self.x_axis, self.y_axis = self._axis(0, self.x), self._axis(1, self.y)
        self.caption = self._caption(int(np.isnan(self.x + self.y).sum()))

    def project(self, X: Floats) -> tuple[Floats, Floats]:
        """Where rows are drawn. Categories are jittered, so that their points do not hide each other."""
        if self.is_components:
            centre, scale = (values[self.axes] for values in self.space.standardised[1:])
            directions = (self.space.components[0] / scale).T
            scores = filled(
                lambda part: np.nan_to_num(X[part, self.axes] - centre) @ directions, (len(X), 2), width=X.shape[1]
            )
            return scores[:, 0], scores[:, 1]
        places = [X[:, i] + (jitter(len(X), 0.33, i) if self.space.features[i].is_discrete else 0) for i in self.axes]
        return places[0], places[1] if len(places) == 2 else jitter(len(X), 0.33)

    def lift(self, x: Floats, y: Floats) -> Floats:
        """The raw features at points of the plane."""
        X = np.empty((len(x), len(self.base)))
        X[:] = self.base
        if self.is_components:
            _, centre, scale = self.space.standardised
            X[:, self.axes] = (
                np.column_stack([x, y]) @ (self.space.components[0] * scale[self.axes]) + centre[self.axes]
            )
            return X
        for index, values in zip(self.axes, (x, y), strict=False):
            levels = self.space.features[index].levels
            X[:, index] = np.clip(np.round(values), 0, len(levels) - 1) if levels else values
        return X

    def with_heights(self, y: Floats) -> "Plane":
        moved = copy(self)
        moved.y, moved.y_axis = y, axis_over(self.y_axis.label, y, self.y)
        return moved

    def figure(self, marks: Sequence[Mark], **parts: Any) -> Figure:
        parts = {"caption": self.caption, "pickers": self.pickers, "held": self.held, **parts}
        return Figure(marks, self.x_axis, self.y_axis, **parts)

    def _hold(self, choices: Choices) -> tuple[Floats, list[Picker | Dial]]:
        space, controls = self.space, list[Picker | Dial]()
        base = (space.typical if space.held_at is None else space.held_at).copy()
        for index in sorted(set(range(len(base))) - set(self.axes)):
            name, levels, _ = space.features[index]
            key = f"hold {name}"
            if levels:
                options: dict[int, Text] = {_MIXED: msg("mixed")} if space.mixes else {}
                options |= dict(enumerate(levels))
                code = choices[key] if choices.get(key) in options else _MIXED if space.mixes else int(base[index])
                base[index] = np.nan if code == _MIXED else code
                controls.append(Picker(key, name, options, code))
            elif len(controls) < MOST_HELD:
                base[index], reach = (
                    choices.get(key, base[index]),
                    axis_over(name, space.X[:: space.every, index], margin=0),
                )
                controls.append(Dial(key, name, reach.low, reach.high, base[index]))
        return base, controls[:MOST_HELD]

    def _axis(self, which: int, values: Floats) -> Axis:
        if self.is_components:
            share = self.space.components[1][which]
            return axis_over(msg("component {number} ({share:.0%} of variance)", number=which + 1, share=share), values)
        if which >= len(self.axes):
            return axis_over(self.space.target, values) if self.shows_target else axis_of("", [""])
        name, levels, _ = self.space.features[self.axes[which]]
        return axis_of(name, levels) if levels else axis_over(name, values)

    def _caption(self, n_hidden: int) -> Text:
        settings = [
            msg(
                "{name} = {value}",
                name=one.label,
                value=one.options[one.value] if isinstance(one, Picker) else one.value,
            )
            for one in self.held[:3]
        ]
        held: Message | list[Message] = settings
        if (rest := len(self.base) - len(self.axes) - len(settings)) > 0:
            held = msg("{items} and {count} more", items=settings, count=rest)
        caption: Text = msg("A slice of the model at {held}.", held=held) if settings else ""
        if self.is_effect:
            caption = msg("Rows are moved to where they would be at {held}.", held=held)
        if self.is_components:
            caption = msg("The model on the plane of the first two principal components.")
        if n_hidden:
            caption = counted(
                "{caption} {n} row with a gap is not drawn.",
                "{caption} {n} rows with gaps are not drawn.",
                n_hidden,
                caption=caption,
            )
        return caption
