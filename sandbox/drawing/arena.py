"""Painting a `Frame`: floor, shapes by role, trail, robot and marks."""

import math
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from pygame import Rect, Vector2

from sandbox import style
from sandbox.drawing.canvas import Canvas, blank, hex_code, mix, pale
from sandbox.drawing.viewport import Viewport, extent, fitted
from sandbox.simulation.trails import TRAIL, Trail
from worlds.arrays import Floats, Ints
from worlds.frame import Disc, Frame, Line, Polygon, Pose, Shape

FLOOR = style.WHITE
GRID = pale(style.FAINT, 0.62)
HIGHLIGHT = pale(style.DISAGREEMENT, 0.3)
SMALLEST_ROBOT = 8.5  # its radius in units; a smaller one is drawn this large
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
    """`colour` is the robot's and its trail's; `held` is the handle of a thing to highlight."""
    with canvas.clipped(viewport.rect):
        with canvas.clipped(paint_floor(canvas, viewport, frame)):
            if trail is not None and frame.robot:
                paint_disagreements(canvas, viewport, trail, canvas.unit * 5)
                _paint_trail(canvas, viewport, trail, colour)
            paint_shapes(canvas, viewport, frame.shapes, held)
        if trail is not None:
            paint_marks(canvas, viewport, trail)
        disagrees = trail is not None and len(trail.rows) > 0 and trail.rows["disagreed"][-1]
        paint_robots(canvas, viewport, frame, colour, disagrees)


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
    least = 34 * canvas.unit / viewport.scale
    decade = 10.0 ** math.floor(math.log10(least))
    spacing = next(step * decade for step in (1, 2.5, 5, 10) if step * decade >= least)
    step, (x, y) = spacing * viewport.scale, viewport.pixel((0, 0))
    for column in np.arange(floor.left + (x - floor.left) % step, floor.right, step).tolist():
        canvas.surface.fill(GRID, (column, floor.top, 1, floor.height))
    for row in np.arange(floor.top + (y - floor.top) % step, floor.bottom, step).tolist():
        canvas.surface.fill(GRID, (floor.left, row, floor.width, 1))
    return floor.inflate(canvas.px(3), canvas.px(3))


def colour_of(shape: Shape) -> str:
    return hex_code(shape.colour) if shape.colour else style.ROLES[shape.role]


def paint_shapes(
    canvas: Canvas, viewport: Viewport, shapes: Iterable[Shape], held: int | None = None
) -> None:
    for shape in shapes:
        colour = colour_of(shape)
        if isinstance(shape, Line):
            _paint_line(canvas, viewport, shape, colour)
            continue
        chosen = held is not None and shape.handle == held
        fill = pale(colour, 0.1 if shape.role in ("wall", "agent", "pole", "force") else 0.4)
        edge = style.INK if chosen else mix(colour, style.INK, 0.2)
        width = canvas.px(3 if chosen else 1.6)
        if isinstance(shape, Polygon):
            canvas.polygon(viewport.outline(shape.points), fill, edge, width)
        else:
            _paint_disc(canvas, viewport, shape, fill, edge, width)


def paint_robots(
    canvas: Canvas, viewport: Viewport, frame: Frame, colour: str, haloed: bool = False
) -> None:
    """The robot in focus goes on top. `colour` is for those with none of their own."""
    for pose in frame.others:
        _paint_robot(canvas, viewport, pose, pale(colour, 0.35), haloed=False)
    if frame.robot:
        _paint_robot(canvas, viewport, frame.robot, colour, haloed)


def _paint_robot(canvas: Canvas, viewport: Viewport, pose: Pose, colour: str, haloed: bool) -> None:
    """A disc with two wheels, and a dart that points ahead."""
    colour = hex_code(pose.colour) if pose.colour else colour
    x, y = viewport.pixel(pose.position)
    centre = Vector2(int(x), int(y))
    least = min(SMALLEST_ROBOT * canvas.unit, min(viewport.rect.size) / 26)
    radius = min(max(pose.radius * viewport.scale, least), 5000)
    ahead = Vector2(radius, 0).rotate_rad(-pose.heading)
    aside = ahead.rotate(90)
    if haloed:  # It would hide the highlighter where it stands still.
        canvas.disc(centre, radius + canvas.px(6), HIGHLIGHT, HIGHLIGHT, 1)
    canvas.disc(centre, radius, colour, mix(colour, style.INK, 0.45), canvas.px(1.2))
    for side in (aside, -aside):
        corners = ((-0.45, 0.8), (0.45, 0.8), (0.45, 1.02), (-0.45, 1.02))
        wheel = [centre + ahead * along + side * out for along, out in corners]
        canvas.polygon(wheel, style.INK, style.INK, 1)
    canvas.symbol("dart", centre + ahead * 0.06, min(radius * 0.58, 40), style.WHITE, pose.heading)


def paint_marks(canvas: Canvas, viewport: Viewport, trail: Trail) -> None:
    for mark, happened in zip(trail.marks.values(), trail.rows["marked"].T, strict=True):
        if happened.any():
            places = _spaced(viewport, trail.positions[happened], 6 * canvas.unit)
            canvas.symbols(mark.symbol, places, 5 * canvas.unit, hex_code(mark.colour), style.WHITE)


def paint_disagreements(canvas: Canvas, viewport: Viewport, trail: Trail, radius: float) -> None:
    if len(positions := trail.positions[trail.rows["disagreed"]]):
        canvas.symbols("o", _spaced(viewport, positions, radius / 2), radius, HIGHLIGHT)


def _paint_trail(canvas: Canvas, viewport: Viewport, trail: Trail, colour: str) -> None:
    """A line that fades with age, with a dart for the pose now and then."""
    places, ink = viewport.pixels(trail.positions), mix(colour, style.INK, 0.12)
    shades = [pale(ink, 0.1 + 0.5 * age / FADES) for age in range(FADES + 1)]
    ages = np.minimum(np.arange(len(places))[::-1] * FADES // TRAIL, FADES)
    corners = _crossings(
        viewport, trail.positions, 7 * canvas.unit
    )  # Shorter segments look ragged.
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


def _paint_line(canvas: Canvas, viewport: Viewport, line: Line, colour: str) -> None:
    points = viewport.outline(line.points)
    if line.role == "guide":
        for start, end in pairwise(points):
            _paint_dashes(canvas, viewport.rect.clipline(start, end), pale(colour, 0.3))
    elif line.role == "hit":
        canvas.line(points, colour, canvas.px(1.4))
        canvas.symbol("o", points[-1], 2.4 * canvas.unit, mix(colour, style.BLUE, 0.7))
    elif line.role == "ray":
        canvas.line(points, mix(colour, style.GREY, 0.12))
    else:
        canvas.line(points, colour, canvas.px(3))


def _paint_dashes(canvas: Canvas, ends: tuple[tuple[int, int], ...], colour: str) -> None:
    if ends:
        count = 2 * round(math.dist(*ends) / (12 * canvas.unit)) + 2
        for dash in np.linspace(ends[0], ends[1], count).reshape(-1, 2, 2).tolist():
            canvas.line(dash, colour)


def _paint_disc(
    canvas: Canvas, viewport: Viewport, disc: Disc, fill: str, edge: str, width: int
) -> None:
    centre, radius = viewport.pixel(disc.centre), min(disc.radius * viewport.scale, 20_000)
    if disc.role == "reach":
        canvas.ring(centre, radius, pale(colour_of(disc), 0.35), canvas.px(1.2))
        return
    canvas.disc(centre, radius, fill, edge, width)
    if disc.role == "hazard" and radius > 7 * canvas.unit:  # Colour is never the only cue.
        size = min(radius * 0.34, 13 * canvas.unit)
        canvas.symbol("^", centre, size, pale(fill, 0.6))


def _spaced(viewport: Viewport, positions: Floats, gap: float) -> Floats:
    """The `positions` on the canvas, less those that the next would all but hide."""
    return viewport.pixels(positions[[*_crossings(viewport, positions, gap), -1]])
