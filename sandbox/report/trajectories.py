"""Whole episodes as still pictures, a column for each controller."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from matplotlib import patches
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from sandbox import look
from sandbox.drivers import Driver
from sandbox.report.charts import chart
from sandbox.rollout import Rollout
from worlds.catalogue import make_world
from worlds.dice import derive
from worlds.frame import Disc, Frame, Line, Polygon
from worlds.settings import Scene

EPISODES = 2
MAX_CYCLES = 1000


def trajectories(scene: Scene, drivers: Sequence[Driver], seed: int) -> Figure:
    world = make_world(scene, 1, derive(seed, "pictures"))
    side = min(9.5 / len(drivers), 2.6)
    with chart(EPISODES, len(drivers), (side * len(drivers), side * EPISODES + 0.4)) as (
        figure,
        grid,
    ):
        for episode, row in enumerate(grid):
            for driver, axes in zip(drivers, row, strict=True):
                rollout = Rollout(world, driver.build(world), [[episode]])
                frames, marks = [world.frame(0)], []
                for cycle in islice(rollout, MAX_CYCLES):
                    frames.append(world.frame(0))
                    events = cycle.outcome.events
                    marks += [(e, frames[-1].focus) for e in look.MARKS if np.any(events.get(e, 0))]
                _draw(axes, frames, marks)
                if episode == 0:
                    axes.set_title(driver.label.replace(",", "\n"), fontsize=8.5)
            _zoom(row, frames[0])
        keys = {line.get_label(): line for axes in grid.flat for line in axes.lines}
        figure.legend(handles=keys.values(), loc="outside lower center", ncols=6)
    return figure


def _draw(axes: Any, frames: list[Frame], marks: list[tuple[str, Any]]) -> None:
    for shape in frames[-1].shapes:
        colour = look.ROLES[shape.role]
        match shape:
            case _ if shape.role in ("ray", "hit", "reach", "force"):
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
    shapes = (shape for frame in frames for shape in frame.shapes if shape.role == "leader")
    leaders = [np.mean(shape.points, axis=0) for shape in shapes if isinstance(shape, Polygon)]
    leaders = [place for place in leaders if _in_view(place, frames[0])]  # not its wrapped images
    _path(axes, leaders, frames[0], color=look.ROLES["leader"], label="leader")
    path = [frame.focus for frame in frames if frame.focus]
    _path(axes, path, frames[0], color=look.BLUE, label="path")
    if path:
        axes.plot(
            *path[0], "o", color=look.BLUE, markerfacecolor=look.WHITE, markersize=4, label="start"
        )
    for event, (colour, symbol) in look.MARKS.items():
        if places := [place for name, place in marks if name == event and place]:
            edge = colour if symbol == "x" else look.INK
            style = {"color": colour, "markeredgecolor": edge, "markeredgewidth": 0.7}
            axes.plot(*np.transpose(places), symbol, markersize=5, label=event, **style)
    axes.set(aspect=1, xticks=[], yticks=[], facecolor=look.PAPER)
    axes.spines[:].set_visible(False)


def _path(axes: Any, points: Sequence[Any], frame: Frame, **style: Any) -> None:
    """A line through `points`, broken where it jumps across a wrapping arena."""
    if points:
        left, bottom, right, top = frame.view
        jumps = (abs(np.diff(points, axis=0)) > [(right - left) / 2, (top - bottom) / 2]).any(
            axis=1
        )
        axes.plot(
            *np.insert(points, np.flatnonzero(jumps) + 1, np.nan, axis=0).T, linewidth=1, **style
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
    for axes in row:
        axes.set(xlim=xlim, ylim=ylim)


def _in_view(point: Any, frame: Frame) -> bool:
    left, bottom, right, top = frame.view
    return bool(left <= point[0] <= right and bottom <= point[1] <= top)
