"""A whole episode in one still picture.

A robot is drawn as in Thornton's figures, a series of small arrow-topped boxes. A world with no
robot becomes a strip of moments.
"""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import Rect, Vector2

from sandbox import style
from sandbox.viewer.display import Size
from sandbox.viewer.drawing import arena
from sandbox.viewer.drawing.camera import Camera, Viewport, extent, fitted
from sandbox.viewer.drawing.canvas import Canvas, blank, mix, pale
from sandbox.viewer.drawing.layout import arrange, split
from sandbox.viewer.drawing.panes import aspect_of, paint_card, paint_header, run_colour
from sandbox.viewer.session.run import Run, Snapshot
from sandbox.viewer.session.session import Session
from worlds.arrays import Floats
from worlds.frame import Line, Polygon, Shape

STILLS = 32  # the most that are kept of an episode
STRIP = 12  # and that a strip shows
BOX = 4.2  # half of a box's length, in units
FINENESS = 2  # The figure is painted this much too large, and then shrunk.


def figure(session: Session, cycles: int, size: Size) -> pygame.Surface:
    """The race's first episode, up to `cycles`. Its lanes must keep trails that long."""
    stories = [_play(run, cycles) for run in session.runs]
    lasts = [story[-1] for story in stories]
    canvas = blank((size[0] * FINENESS, size[1] * FINENESS), blank(size).unit * FINENESS)
    area = paint_header(canvas, session.title, f"episode {session.episode:,}")
    aspect = aspect_of(lasts[0].frame) if lasts[0].frame.robot else 2.5
    panes = arrange((*area.topleft, *area.size), len(stories), aspect, canvas.unit, need=0)
    camera = Camera()
    camera.aim([shot for story in stories for shot in story], 0)
    for index, (pane, run, story) in enumerate(zip(panes, session.runs, stories, strict=True)):
        colour, last = run_colour(index), story[-1]
        paint_card(canvas, pane, run, last, colour)
        caption = f"{last.cycle:,} cycles" + f", {last.ending}" * bool(last.ending)
        canvas.text(caption, pane.instruments.center, 13, style.GREY, anchor="center")
        with canvas.clipped(pane.arena):
            if last.frame.robot:
                _paint_journey(canvas, camera.viewport(pane.arena, last.frame), story, colour)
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
    return [*stills, run.look()]


def _paint_journey(
    canvas: Canvas, viewport: Viewport, story: Sequence[Snapshot], colour: str
) -> None:
    frame, trail = story[-1].frame, story[-1].trail
    with canvas.clipped(arena.paint_floor(canvas, viewport, frame)):
        earlier = dict.fromkeys(shape for shot in story for shape in shot.frame.shapes)
        for shape in earlier:
            _paint_ghost(canvas, viewport, shape)
        arena.paint_shapes(
            canvas, viewport, (s for s in frame.shapes if s.role not in ("ray", "hit"))
        )
        arena.paint_disagreements(canvas, viewport, trail, 1.9 * BOX * canvas.unit)
        places = viewport.pixels(trail[:, :2]).tolist()
        for rows in arena.stretches(trail):
            canvas.line(places[rows.start : rows.stop], pale(colour, 0.5), canvas.px(1))
        _paint_boxes(canvas, places, trail[:, 2], colour)
    canvas.ring(places[0], 2.6 * BOX * canvas.unit, style.INK, canvas.px(1))
    at = (places[0][0], places[0][1] + 2.8 * BOX * canvas.unit)
    canvas.text("start", at, 11, anchor="midtop")
    if frame.robot:
        arena.paint_robot(canvas, viewport, frame.robot, colour)
    arena.paint_marks(canvas, viewport, trail)


def _paint_ghost(canvas: Canvas, viewport: Viewport, shape: Shape) -> None:
    """The outline of where something was."""
    if isinstance(shape, Line) or shape.role not in ("moving", "movable"):
        return
    colour = pale(style.ROLES[shape.role], 0.45)
    if isinstance(shape, Polygon):
        canvas.line(viewport.outline([*shape.points, shape.points[0]]), colour, canvas.px(1))
    else:
        canvas.ring(
            viewport.pixel(shape.centre), shape.radius * viewport.scale, colour, canvas.px(1)
        )


def _paint_boxes(canvas: Canvas, places: list[list[float]], headings: Floats, colour: str) -> None:
    """A box wherever the robot has moved or turned enough for one to be made out."""
    half, edge = BOX * canvas.unit, mix(colour, style.INK, 0.25)
    last = ([math.inf, math.inf], 0.0)
    for place, heading in zip(places, headings.tolist(), strict=True):
        if math.dist(place, last[0]) < 4 * half and abs(heading - last[1]) < math.pi / 2:
            continue
        last = place, heading
        ahead = Vector2(half, 0).rotate_rad(-heading)
        aside = ahead.rotate(90) * 0.8
        box = [ahead * u + aside * v + place for u, v in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
        tip = [ahead * u + aside * v + place for u, v in ((2.3, 0), (1.2, 0.75), (1.2, -0.75))]
        canvas.polygon(box, pale(colour, 0.82), edge, canvas.px(1))
        canvas.polygon(tip, edge, edge, 1)


def _paint_strip(canvas: Canvas, rect: Rect, story: Sequence[Snapshot], colour: str) -> None:
    picks = np.linspace(0, len(story) - 1, min(len(story), STRIP)).round().astype(int).tolist()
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
        arena.paint_arena(canvas, viewport, shot.frame, colour, shot.trail[-1:])
        canvas.text(f"{shot.cycle:,}", (cell.left + gap, cell.top + 2 * gap), 11, style.GREY)
