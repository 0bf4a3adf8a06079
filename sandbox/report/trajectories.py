"""Whole episodes as still pictures, a column for each controller."""

import math
import textwrap
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from controllers.user.clipping import counting_clips
from sandbox import style
from sandbox.drawing.canvas import blank
from sandbox.drawing.colours import hex_code
from sandbox.drawing.journey import paint_route
from sandbox.drawing.viewport import bounds, extent, fitted
from sandbox.report.charts import chart, legend_below
from sandbox.simulation.rollout import scoring_seed
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from sandbox.simulation.trails import Tracer, marked_events
from worlds.arrays import Floats
from worlds.frame import Frame
from worlds.randomness import derive_seed
from worlds.spec import Spec

EPISODES = 2
MAX_CYCLES = 1000
PIXELS = 320  # an inch, which is twice the page's, so that lines come out smooth


class Episode(NamedTuple):
    frames: list[Frame]
    senses: list[Floats]
    tracer: Tracer


def trajectories(
    setup: WorldSetup, factories: Sequence[ControllerFactory], seed: int
) -> Figure | None:
    """A robot's path from above, or else the senses over time. A puzzle has neither."""
    seed = derive_seed(seed, "pictures")
    rows = list(
        zip(*(_play(setup, each, range(EPISODES), seed) for each in factories), strict=True)
    )
    opening = rows[0][0].frames[0]
    if not opening.focus:
        return None
    side = min(9.5 / len(factories), 2.6)
    size = side * len(factories), side * EPISODES + 0.5
    with chart(EPISODES, len(factories), size, sharex="row", sharey="row") as (figure, grid):
        for row, episodes in zip(grid, rows, strict=True):
            if opening.robot:
                _show_routes(row, episodes, round(side * PIXELS))
            else:
                _plot_senses(row, episodes, setup.spec)
        for axes, factory in zip(grid[0], factories, strict=True):
            axes.set_title(factory.label.replace(",", "\n"), fontsize=8.5, weight="normal")
        legend_below(figure)
    return figure


def scored_episodes(
    setup: WorldSetup, factory: ControllerFactory, seed: int, numbers: Sequence[int]
) -> list[Episode]:
    """These of the episodes that `evaluate` scores, if the world has anything to draw."""
    episodes = _play(setup, factory, numbers, scoring_seed(seed))
    return episodes if episodes[0].frames[0].focus else []


def gallery(
    titled: Sequence[tuple[str, Episode]], spec: Spec, columns: int = 5, side: float = 1.9
) -> Figure:
    """One episode under each title, in squares of `side` inches."""
    titles, episodes = zip(*titled, strict=True)
    rows = math.ceil(len(episodes) / columns)
    with chart(rows, columns, (side * columns, (side + 0.3) * rows + 0.3)) as (figure, grid):
        used, spare = grid.flat[: len(episodes)], grid.flat[len(episodes) :]
        if episodes[0].frames[0].robot:
            for axes, episode in zip(used, episodes, strict=True):  # One may stray far.
                _show_routes([axes], [episode], round(side * PIXELS))
        else:
            _plot_senses(used, episodes, spec)
        for axes, title in zip(used, titles, strict=True):
            axes.set_title(textwrap.fill(title, 26), fontsize=8)
        for axes in spare:
            axes.set_axis_off()
        legend_below(figure)
    return figure


@counting_clips()  # Only the scored episodes count.
def _play(
    setup: WorldSetup, factory: ControllerFactory, numbers: Sequence[int], seed: int
) -> list[Episode]:
    """One episode in each arena. Frames are costly, so a quiet stretch gets only some."""
    rollout = setup.rollout(factory, [[number] for number in numbers], seed)
    world, marks, robots = rollout.world, setup.spec.marks, setup.spec.robots
    episodes = []
    for arena in range(world.size):
        frame, senses = world.frame(arena), rollout.percept.values[arena * robots]
        episodes.append(Episode([frame], [senses], Tracer(marks, MAX_CYCLES + 1)))
        episodes[-1].tracer.add(frame)
    for number, cycle in enumerate(islice(rollout, MAX_CYCLES)):
        percept = cycle.outcome.percept
        for index, arena in enumerate(percept.batch.arenas):
            frames, readings, tracer = episodes[arena]
            readings.append(percept.values[index * robots])
            marked = marked_events(marks, cycle.outcome.events, index * robots)
            if marked or cycle.ended[index] or number % 3 == 0:
                frames.append(world.frame(arena))
                tracer.add(frames[-1], joined=True, marked=marked)
    return episodes


def _plot_senses(row: Sequence[Any], episodes: Sequence[Episode], spec: Spec) -> None:
    """Each sense that is not a rate, as a share of its limit."""
    for axes, episode in zip(row, episodes, strict=True):
        for channel, values in zip(spec.senses, np.transpose(episode.senses), strict=True):
            if not channel.is_rate:
                limit = max(abs(channel.low), abs(channel.high))
                axes.plot(values / limit, linewidth=1, label=channel.name)
        axes.set(xlabel="cycle", ylim=(-1.1, 1.1))
        axes.set_yticks([-1, 0, 1], ["limit", "0", "limit"])
        axes.grid(axis="y")


def _show_routes(row: Sequence[Any], episodes: Sequence[Episode], pixels: int) -> None:
    """Paint the same part of the world for every controller, with empty lines for the legend."""
    box = bounds(np.vstack([extent(each.frames[-1], each.tracer.trail) for each in episodes]))
    for axes, (frames, _, tracer) in zip(row, episodes, strict=True):
        canvas, trail = blank((pixels, pixels), unit=3.6), tracer.trail
        canvas.surface.fill(style.WHITE)
        paint_route(canvas, fitted(canvas.rect, box), frames, trail, style.BLUE)
        axes.imshow(canvas.pixels())
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set(visible=frames[0].boundless, color=style.FAINT)
        axes.plot([], [], color=style.BLUE, label="path")
        axes.plot([], [], "o", color=style.BLUE, markerfacecolor="none", label="start")
        if any(shape.role == "moving" for shape in frames[0].shapes):
            axes.plot([], [], ":", color=style.ROLES["moving"], label="moving")
        for (event, mark), shows in zip(trail.marks.items(), trail.rows["marked"].T, strict=True):
            if shows.any():
                axes.plot([], [], mark.symbol, color=hex_code(mark.colour), label=event)
