"""A whole episode in one still picture: a robot's journey, or else a strip of moments."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pygame
from pygame import Rect

from sandbox import style
from sandbox.drawing.arena import paint_arena
from sandbox.drawing.canvas import Canvas, blank
from sandbox.drawing.journey import paint_journey, without_senses
from sandbox.drawing.viewport import extent, fitted
from sandbox.viewer.display import Size
from sandbox.viewer.panes.arrangement import CAPTION, arrange, split
from sandbox.viewer.panes.camera import PaneCamera
from sandbox.viewer.panes.cards import (
    aspect_of,
    paint_card,
    paint_header,
    run_colour,
    team_colour,
    unit_of,
)
from sandbox.viewer.panes.plots import paint_whole_plot
from sandbox.viewer.session.run import Run, Snapshot
from sandbox.viewer.session.session import Session

STILLS = 32  # the most that are kept of an episode
STRIP, SWARM_STRIP = 12, 6  # and that a strip shows
FINENESS = 2  # The figure is painted this much too large, and then shrunk.


def figure(session: Session, cycles: int, size: Size) -> pygame.Surface:
    """The session's first episode, up to `cycles`. Its runs must keep trails that long."""
    stories = [_play(run, cycles) for run in session.runs]
    lasts = [story[-1] for story in stories]
    canvas = blank((size[0] * FINENESS, size[1] * FINENESS), unit_of(size, session) * FINENESS)
    area, _ = paint_header(canvas, session.title, f"episode {session.episode:,}")
    travels = lasts[0].frame.robot and session.spec.robots == 1  # A swarm has no one journey.
    aspect = aspect_of(lasts[0].frame) if travels else 2.5
    plots = any(last.readings.plotted for last in lasts)
    panes = arrange((*area.topleft, *area.size), len(stories), aspect, canvas.unit, need=plots)
    camera = PaneCamera()
    camera.aim([shot for story in stories for shot in story], 0)
    for index, (pane, run, story) in enumerate(zip(panes, session.runs, stories, strict=True)):
        colour, last = run_colour(index), story[-1]
        who = f"team {run.team}" if len(run.controllers) > 1 else ""
        paint_card(canvas, pane, run, replace(last, who=who), team_colour(run, index))
        caption = ", ".join(filter(None, [f"{last.cycle:,} cycles", last.ending]))
        room, line = pane.instruments, canvas.px(CAPTION)
        at = room.centerx, room.bottom - min(line, room.height) / 2
        canvas.text(caption, at, 13, style.GREY, anchor="center")
        if last.readings.plotted:
            paint_whole_plot(canvas, Rect(room.topleft, (room.width, room.height - line)), last)
        with canvas.clipped(pane.arena):
            if travels:
                viewport = camera.viewport(pane.arena, last.frame)
                paint_journey(canvas, viewport, [shot.frame for shot in story], last.trail, colour)
            else:
                _paint_strip(canvas, pane.arena, story, colour)
    return pygame.transform.smoothscale(canvas.surface, size)


def _play(run: Run, cycles: int) -> list[Snapshot]:
    """Evenly spaced snapshots, and the last."""
    stills: list[Snapshot] = []
    spacing = 1
    while not run.ending and run.steps < cycles:
        shot = run.step()
        if shot.cycle % spacing == 0:
            stills.append(shot)
        if len(stills) > STILLS:
            stills, spacing = stills[::2], 2 * spacing
    return [*stills, run.snapshot()]


def _paint_strip(canvas: Canvas, rect: Rect, story: Sequence[Snapshot], colour: str) -> None:
    swarm = bool(story[0].frame.others)
    count = min(len(story), SWARM_STRIP if swarm else STRIP)
    picks = np.linspace(0, len(story) - 1, count).round().astype(int).tolist()
    aspect, gap = aspect_of(story[0].frame), canvas.px(6)

    def width_with(columns: int) -> float:
        return min(rect.width / columns, aspect * rect.height / math.ceil(len(picks) / columns))

    columns = max(range(1, len(picks) + 1), key=width_with)
    rows = split(rect, [1] * math.ceil(len(picks) / columns), gap, across=False)
    cells = [cell for row in rows for cell in split(row, [1] * columns, gap, across=True)]
    for cell, pick in zip(cells, picks, strict=False):
        shot = story[pick]
        canvas.box(cell, style.WHITE, 4, edge=style.FAINT)
        viewport = fitted(cell.inflate(-gap, -gap), extent(shot.frame))
        latest = None if swarm else shot.trail._replace(rows=shot.trail.rows[-1:])
        frame = without_senses(shot.frame)
        paint_arena(canvas, viewport, frame, colour, latest)
        label = f"{shot.cycle:,}"
        tag = Rect(cell.left + gap, cell.top + gap, canvas.width_of(label, 11) + gap, 3 * gap)
        canvas.box(tag, style.WHITE)  # A wall may lie under it.
        canvas.text(label, tag.center, 11, style.GREY, anchor="center")
