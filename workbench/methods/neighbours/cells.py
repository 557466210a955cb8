"""Pictures of the kd-tree: its cells over the data, and its nodes."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.messages import Text, counted, msg
from workbench.figures.charts import segments
from workbench.figures.diagram import Card, Diagram, lay_out
from workbench.figures.figure import Key
from workbench.figures.marks import Boxes, Line, Mark
from workbench.figures.palette import ACCENT, DANGER, INK, MUTED
from workbench.figures.view import Choices
from workbench.methods.neighbours.tour import Stage, Tour
from workbench.methods.plane import Plane

_WAITING, _VISITED, _PRUNED = range(3)
_COLOURS = MUTED, ACCENT, DANGER
KEYS = [Key(msg("visited"), ACCENT, "box"), Key(msg("pruned"), DANGER, "box")]


class Shadow:
    """How the tree's space falls on a plane. Only an axis that is one of its columns can show its cuts."""

    def __init__(self, tour: Tour, plane: Plane) -> None:
        self.tour, self.plane, preparation = tour, plane, tour.preparation
        axes = [] if plane.is_components or tour.memory.metric.is_cosine else plane.axes
        self.columns = {
            int(preparation.starts[feature]): axis
            for axis, feature in enumerate(axes)
            if not preparation.features[feature].levels
        }
        self.is_whole = len(self.columns) == tour.memory.points.shape[1]

    @property
    def caption(self) -> Text:
        if self.is_whole:
            return msg("Each cell is split at its median. A side that the ball does not reach is pruned.")
        if self.tour.memory.metric.is_cosine:
            return msg("For cosine distance the tree splits the rows' directions, so its cells cannot be drawn here.")
        return msg(
            "The tree is in all {n} columns. Only its cuts on numeric axes are drawn, so cells overlap, and a row "
            "inside the ball's outline may be far off in the other columns.",
            n=self.tour.memory.points.shape[1],
        )

    def extents(self, cells: list[int]) -> Floats:
        """(cells, 4). An open side ends well out of view."""
        axes = self.plane.x_axis, self.plane.y_axis
        extents = np.tile([[50 * a.low - 49 * a.high, 50 * a.high - 49 * a.low] for a in axes], (len(cells), 1, 1))
        for column, axis in self.columns.items():
            ends = np.array(
                [[self.tour.tree.cells[i].low[column], self.tour.tree.cells[i].high[column]] for i in cells]
            )
            is_closed = np.isfinite(ends.reshape(-1, 2))
            extents[:, axis][is_closed] = self.tour.raw(column, ends.reshape(-1, 2)[is_closed])
        return extents.reshape(-1, 4)

    def cuts(self, key: str, splits: list[int], colour: str, width: float) -> Line:
        cells, children = self.tour.tree.cells, self.tour.tree.children
        splits = [number for number in splits if cells[number].column in self.columns]
        left, right, bottom, top = self.extents([children[number][0] or 0 for number in splits]).T
        is_upright = np.array([self.columns[cells[number].column] == 0 for number in splits], bool)
        x, y = segments(np.where(is_upright, right, left), right), segments(np.where(is_upright, bottom, top), top)
        return Line(key, x, y, colour, width=width)

    def marks(self, stage: Stage) -> list[Mark]:
        """Where cells overlap, only the latest step's is shaded."""
        tour, focus = self.tour, self.tour.focus(stage)
        if not self.columns:
            return []
        shown = stage if self.is_whole else stage._replace(moves=[] if stage.is_over else stage.moves[-1:])
        leaves = [number for number in sorted(shown.visited) if number not in tour.tree.children]
        shaded = [*shown.pruned, *leaves]
        colours = [DANGER] * len(shown.pruned) + [ACCENT] * len(leaves)

        def describe(box: int) -> Text:
            return _outcome(_PRUNED if box < len(shown.pruned) else _VISITED, tour.tree.cells[shaded[box]].size)

        marks: list[Mark] = [
            Boxes("cells", self.extents(shaded), colours, opacities=0.13, describe=describe),
            self.cuts("cuts", tour.splits[: stage.n_splits], MUTED, 1),
        ]
        if focus is not None:
            outline = self.extents([focus])[0]
            split = stage.moves[-1].cell if stage.moves else focus
            marks.append(Line("cell", outline[[0, 1, 1, 0, 0]], outline[[2, 2, 3, 3, 2]], ACCENT))
            marks.append(self.cuts("cut", [split], INK, 2.5))
        return marks

    def ball(self, centre: Floats, radius: float) -> list[Mark]:
        """Its outline as seen from above; with one axis, its two ends."""
        if not self.columns or not np.isfinite(radius):
            return []
        if len(self.columns) == 1:
            ((column, axis),) = self.columns.items()
            ends = self.tour.raw(column, centre[column] + np.array([-radius, radius]))
            across = self.extents([0]).reshape(2, 2)[1 - axis]
            lines = segments(ends, ends), segments(*np.tile(across, (2, 1)).T)
            return [Line("ball", lines[axis], lines[1 - axis], INK, width=1.5, dashed=True)]
        angles = np.linspace(0, 2 * np.pi, 121)
        around = np.column_stack([np.cos(angles), np.sin(angles)])
        around *= radius / self.tour.memory.metric.lengths(around)[:, None]
        x, y = (self.tour.raw(column, centre[column] + around[:, axis]) for column, axis in self.columns.items())
        return [Line("ball", x, y, INK, width=1.5, dashed=True)]


def diagram(tour: Tour, stage: Stage, choices: Choices) -> Diagram:
    made, visited = set(tour.splits[: stage.n_splits]), stage.visited
    cells = [cell for cell in tour.tree.cells if cell.depth == 0 or cell.parent in made]
    parents, depths, sizes = np.array([(cell.parent, cell.depth, cell.size) for cell in cells]).T
    states = np.array([_VISITED if number in visited else _WAITING for number in range(len(cells))])
    states[stage.pruned] = _PRUNED
    for number in range(1, len(cells)):
        if states[parents[number]] == _PRUNED:
            states[number] = _PRUNED
    focus, path = tour.focus(stage), list[int]()
    while focus is not None:
        path.insert(0, focus)
        focus = cells[focus].parent if focus else None

    def card(number: int) -> Card:
        rows = counted("{n} row", "{n} rows", cells[number].size)
        return Card(tour.cut(number), rows, "") if number in made else Card(rows, "", "")

    def describe(number: int) -> Text:
        outcome = _outcome(states[number], cells[number].size)
        return msg("{cut}\n{outcome}", cut=tour.cut(number), outcome=outcome) if number in made else outcome

    folded = frozenset(choices.get("folded", ()))
    return Diagram(
        parents=parents,
        depths=depths,
        layout=lay_out(parents, depths, folded),
        is_split=np.isin(np.arange(len(cells)), list(made)),
        weights=sizes,
        colours=_COLOURS,
        colour_index=states,
        shares=None,
        card=card,
        describe=describe,
        folded=folded,
        path=path,
        legend=KEYS,
        caption=msg(
            "{measured} of {rows} rows measured.",
            measured=stage.moves[-1].n_measured if stage.moves else 0,
            rows=cells[0].size,
        ),
    )


def _outcome(state: int, size: int) -> Text:
    if state == _PRUNED:
        return counted("{n} row, pruned", "{n} rows, pruned", size)
    if state == _VISITED:
        return counted("{n} row, visited", "{n} rows, visited", size)
    return counted("{n} row", "{n} rows", size)
