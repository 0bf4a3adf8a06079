"""Painting a `Frame`: floor, shapes by role, trail, robot and marks."""

import math

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from sandbox import style
from sandbox.drawing.canvas import Canvas, blank
from sandbox.drawing.colours import hex_code, mix, pale
from sandbox.drawing.drawn import paint_over_robots, paint_under_robots
from sandbox.drawing.robots import HIGHLIGHT, paint_robots
from sandbox.drawing.scenery import paint_scenery
from sandbox.drawing.shapes import paint_glows, paint_heatmap, paint_shapes
from sandbox.drawing.viewport import Viewport, extent, fitted, round_up
from sandbox.simulation.trails import TRAIL, Trail
from worlds.arrays import Floats, Ints
from worlds.frame import Frame

FLOOR = style.WHITE
GRID = pale(style.FAINT, 0.62)
MARK = 4.5  # a mark's radius in units
FADES = 5


def paint(frame: Frame, size: tuple[int, int] = (600, 600)) -> NDArray[np.uint8]:
    """One frame as an RGB array (height, width, 3), for a `size` of (width, height)."""
    canvas = blank(size, unit=max(min(size) / 500, 0.5))
    paint_arena(canvas, fitted(canvas.rect, extent(frame)), frame, style.BLUE)
    return canvas.pixels()


def paint_arena(
    canvas: Canvas,
    viewport: Viewport,
    frame: Frame,
    colour: str,
    trail: Trail | None = None,
    held: int | None = None,
) -> None:
    """Paint a whole frame.

    `colour` is the robot's and its trail's; `held` is the handle of a thing to highlight.
    """
    with canvas.clipped(viewport.rect):
        with canvas.clipped(paint_floor(canvas, viewport, frame)):
            if trail is not None and frame.robot:
                paint_disagreements(canvas, viewport, trail, canvas.unit * 5)
                _paint_trail(canvas, viewport, trail, colour_in_focus(frame, colour))
            paint_shapes(canvas, viewport, frame.shapes, held)
        paint_under_robots(canvas, viewport, frame.drawn)
        if trail is not None:
            paint_marks(canvas, viewport, trail)
        paint_robots(canvas, viewport, frame, colour, trail)
        paint_over_robots(canvas, viewport, frame.drawn)


def paint_floor(canvas: Canvas, viewport: Viewport, frame: Frame) -> Rect:
    """Paint what lies under the shapes, and return the part of it where they may show."""
    if not frame.robot:  # A side view has no floor.
        canvas.box(viewport.rect, FLOOR)
        return viewport.rect
    floor = viewport.rect
    if not frame.boundless:
        (left, bottom), (right, top) = viewport.outline([frame.view[:2], frame.view[2:]])
        floor = Rect(left, top, right - left + 1, bottom - top + 1).clip(viewport.rect)
    canvas.box(floor, FLOOR)
    spacing = round_up(34 * canvas.unit / viewport.scale, (1, 2.5, 5))
    step, (x, y) = spacing * viewport.scale, viewport.pixel((0, 0))
    for column in np.arange(floor.left + (x - floor.left) % step, floor.right, step).tolist():
        canvas.surface.fill(GRID, (column, floor.top, 1, floor.height))
    for row in np.arange(floor.top + (y - floor.top) % step, floor.bottom, step).tolist():
        canvas.surface.fill(GRID, (floor.left, row, floor.width, 1))
    with canvas.clipped(floor):
        paint_glows(canvas, viewport, frame.shapes)
        for heatmap in frame.heatmaps:
            paint_heatmap(canvas, viewport, heatmap)
        if frame.scenery:
            paint_scenery(canvas, viewport, frame.scenery)
    return floor.inflate(canvas.px(3), canvas.px(3))


def colour_in_focus(frame: Frame, colour: str) -> str:
    """The own colour of the robot in focus, or else `colour`."""
    return hex_code(frame.robot.colour) if frame.robot and frame.robot.colour else colour


def paint_marks(canvas: Canvas, viewport: Viewport, trail: Trail) -> None:
    """Each kind of mark, less those that would touch an earlier one of the kind."""
    radius = MARK * canvas.unit
    for mark, happened in zip(trail.marks.values(), trail.rows["marked"].T, strict=True):
        places, kept = viewport.pixels(trail.positions[happened]), []
        while len(places):
            kept.append(places[0])
            places = places[np.hypot(*(places - places[0]).T) > 4 * radius]
        if kept:
            canvas.symbols(mark.symbol, np.array(kept), radius, hex_code(mark.colour), style.WHITE)


def paint_path(canvas: Canvas, viewport: Viewport, trail: Trail, colour: str, width: int) -> None:
    """A trail as a plain line, broken where the robot jumped."""
    places = viewport.pixels(trail.positions).tolist()
    for rows in trail.stretches():
        canvas.line(places[rows.start : rows.stop], colour, width)


def paint_disagreements(canvas: Canvas, viewport: Viewport, trail: Trail, radius: float) -> None:
    if len(positions := trail.positions[trail.rows["disagreed"]]):
        canvas.symbols("o", _spaced(viewport, positions, radius / 2), radius, HIGHLIGHT)


def _paint_trail(canvas: Canvas, viewport: Viewport, trail: Trail, colour: str) -> None:
    """A line that fades with age, with a dart for the pose now and then."""
    places, ink = viewport.pixels(trail.positions), mix(colour, style.INK, 0.12)
    shades = [pale(ink, 0.1 + 0.5 * age / FADES) for age in range(FADES + 1)]
    ages = np.minimum(np.arange(len(places))[::-1] * FADES // TRAIL, FADES)
    # Shorter segments look ragged.
    corners = _crossings(viewport, trail.positions, 7 * canvas.unit)
    for rows in trail.stretches():
        inner = corners[(corners > rows[0]) & (corners < rows[-1])].tolist()
        kept = [rows[0], *inner, rows[-1]]
        points = places[kept].tolist()
        for first in range(0, len(kept), 12):
            canvas.line(points[first : first + 13], shades[ages[kept[first]]], canvas.px(2))
    last = [-math.inf, -math.inf]
    darts = _crossings(viewport, trail.positions, 56 * canvas.unit)
    joined, headings = trail.rows["joined"], trail.rows["heading"]
    darts = darts[joined[darts] & joined[darts + 1]]
    for row, place in zip(darts.tolist(), places[darts].tolist(), strict=True):
        if math.dist(place, last) > 28 * canvas.unit:
            canvas.symbol("dart", place, 4.8 * canvas.unit, shades[ages[row]], headings[row])
            last = place


def _crossings(viewport: Viewport, positions: Floats, pixels: float) -> Ints:
    """Rows about `pixels` apart. A grid on the floor picks them, so they don't flicker."""
    cells = np.floor(positions * 2.0 ** round(math.log2(viewport.scale / pixels)))
    return np.flatnonzero((cells[1:] != cells[:-1]).any(axis=1))


def _spaced(viewport: Viewport, positions: Floats, gap: float) -> Floats:
    """The `positions` on the canvas, less those that the next would all but hide."""
    return viewport.pixels(positions[[*_crossings(viewport, positions, gap), -1]])
