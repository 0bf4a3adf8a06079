"""Whole episodes as still pictures, a column for each controller."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from matplotlib import patches
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from sandbox import style
from sandbox.names.worlds import WorldSetup
from sandbox.report.charts import chart
from sandbox.simulation.factories import ControllerFactory
from sandbox.simulation.rollout import Rollout, deal
from worlds.arrays import Floats
from worlds.frame import Disc, Frame, Line, Point, Polygon
from worlds.randomness import derive_seed
from worlds.spec import Spec
from worlds.world import World

EPISODES = 2
MAX_CYCLES = 1000


class Episode(NamedTuple):
    frames: list[Frame]
    senses: list[Floats]
    marks: list[tuple[str, Point | None]]


def trajectories(
    setup: WorldSetup, factories: Sequence[ControllerFactory], seed: int
) -> Figure | None:
    """A robot's path from above, or else the senses over time. A puzzle has neither."""
    world = setup.build(EPISODES, derive_seed(seed, "pictures"))
    rows = list(zip(*(_play(world, factory) for factory in factories), strict=True))
    opening = rows[0][0].frames[0]
    if not opening.focus:
        return None
    side = min(9.5 / len(factories), 2.6)
    size = side * len(factories), side * EPISODES + 0.5
    with chart(EPISODES, len(factories), size, sharex="row", sharey="row") as (figure, grid):
        for row, episodes in zip(grid, rows, strict=True):
            for axes, episode in zip(row, episodes, strict=True):
                if opening.robot:
                    _draw(axes, episode.frames, episode.marks)
                else:
                    _plot_senses(axes, episode.senses, world.spec)
            if opening.robot:
                _zoom(row, opening)
        for axes, factory in zip(grid[0], factories, strict=True):
            axes.set_title(factory.label.replace(",", "\n"), fontsize=8.5)
        keys = {line.get_label(): line for axes in grid.flat for line in axes.lines}
        figure.legend(handles=keys.values(), loc="outside lower center", ncols=6)
    return figure


def _play(world: World[Any], factory: ControllerFactory) -> list[Episode]:
    """Episode n in arena n. Frames are costly, so a quiet stretch gets only some."""
    rollout = Rollout(world, factory.build(world), deal(range(EPISODES), EPISODES))
    episodes = [Episode([world.frame(n)], [rollout.percept.values[n]], []) for n in range(EPISODES)]
    for number, (_, _, (percept, events, *_), ended) in enumerate(islice(rollout, MAX_CYCLES)):
        for row, arena in enumerate(percept.batch.arenas):
            frames, senses, marks = episodes[arena]
            senses.append(percept.values[row])
            happened = [name for name in style.MARKS if name in events and events[name][row]]
            if happened or ended[row] or number % 3 == 0:
                frames.append(world.frame(arena))
                marks.extend((name, frames[-1].focus) for name in happened)
    return episodes


def _plot_senses(axes: Any, senses: list[Floats], spec: Spec) -> None:
    """Positions only, as shares of their limits. Under full pushes, speeds are a blur."""
    for channel, values in zip(spec.senses, np.transpose(senses), strict=True):
        if not channel.is_rate:
            axes.plot(values / channel.high, linewidth=1, label=channel.name)
    axes.set(xlabel="cycle", ylim=(-1.1, 1.1))
    axes.set_yticks([-1, 0, 1], ["limit", "0", "limit"])
    axes.grid(axis="y")


def _draw(axes: Any, frames: list[Frame], marks: list[tuple[str, Point | None]]) -> None:
    for shape in frames[-1].shapes:
        colour = style.ROLES[shape.role]
        match shape:
            case _ if shape.role in ("ray", "hit", "reach"):
                pass
            case Disc(_, centre, radius):
                axes.add_patch(patches.Circle(centre, radius, color=colour, alpha=0.6, linewidth=0))
            case Polygon(_, points):
                axes.add_patch(patches.Polygon(points, color=colour, alpha=0.6, linewidth=0))
            case Line(role, points):
                line = patches.Polygon(
                    points, closed=False, fill=False, color=colour, linewidth=0.8
                )
                (axes.add_artist if role == "guide" else axes.add_patch)(line)  # zoom past guides
    shapes = (shape for frame in frames for shape in frame.shapes if shape.role == "moving")
    leaders = [np.mean(shape.points, axis=0) for shape in shapes if isinstance(shape, Polygon)]
    leaders = [place for place in leaders if _in_view(place, frames[0])]  # not its wrapped images
    _path(axes, leaders, frames[0], color=style.ROLES["moving"], label="moving")
    path = [frame.focus for frame in frames if frame.focus]
    _path(axes, path, frames[0], color=style.BLUE, label="path")
    if path:
        axes.plot(
            *path[0],
            "o",
            color=style.BLUE,
            markerfacecolor=style.WHITE,
            markersize=4,
            label="start",
        )
    for event, (colour, symbol) in style.MARKS.items():
        if places := [place for name, place in marks if name == event and place]:
            edge = colour if symbol == "x" else style.INK
            marker_style = {"color": colour, "markeredgecolor": edge, "markeredgewidth": 0.7}
            size = 9 if symbol == "*" else 5
            axes.plot(*np.transpose(places), symbol, markersize=size, label=event, **marker_style)
    axes.set(aspect=1, xticks=[], yticks=[], facecolor=style.PAPER)
    axes.spines[:].set_visible(False)


def _path(axes: Any, points: Sequence[Any], frame: Frame, **marker_style: Any) -> None:
    """A line through `points`, broken where it jumps across a wrapping arena."""
    if points:
        left, bottom, right, top = frame.view
        jumps = (abs(np.diff(points, axis=0)) > [(right - left) / 2, (top - bottom) / 2]).any(
            axis=1
        )
        axes.plot(
            *np.insert(points, np.flatnonzero(jumps) + 1, np.nan, axis=0).T,
            linewidth=1,
            **marker_style,
        )


def _zoom(row: Sequence[Any], frame: Frame) -> None:
    """Show the same part of the view in a whole row: as much as anything was drawn in."""
    view = Bbox.from_extents(*frame.view)
    used = Bbox.intersection(Bbox.union([axes.dataLim for axes in row]), view) or view
    share = max(used.width / view.width, used.height / view.height)
    centre, half = used.get_points().mean(axis=0), np.multiply(view.size, share * 0.6)
    if share > 0.7:
        centre, half = view.get_points().mean(axis=0), np.multiply(view.size, 0.52)
    xlim, ylim = np.transpose([centre - half, centre + half])
    row[0].set(xlim=xlim, ylim=ylim)


def _in_view(point: Any, frame: Frame) -> bool:
    left, bottom, right, top = frame.view
    return bool(left <= point[0] <= right and bottom <= point[1] <= top)
