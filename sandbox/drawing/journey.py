"""A robot's whole episode in one picture: a plain route, or Thornton's series of small boxes."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pygame import Vector2

from sandbox import style
from sandbox.drawing import arena
from sandbox.drawing.canvas import Canvas
from sandbox.drawing.colours import hex_code, mix, pale
from sandbox.drawing.drawn import paint_over_robots, paint_under_robots
from sandbox.drawing.robots import paint_robots
from sandbox.drawing.shapes import colour_of, paint_shapes
from sandbox.drawing.viewport import Viewport
from sandbox.simulation.trails import Trail
from worlds.arrays import Floats
from worlds.frame import Disc, Frame, Line, Polygon, Pose

BOX = 4.2  # half of a box's length, in units
MAX_PATHS = 8


def paint_route(
    canvas: Canvas, viewport: Viewport, frames: Sequence[Frame], trail: Trail, colour: str
) -> None:
    """The last frame's things, the trail as a line, and dots where other things have been."""
    last, places = without_senses(frames[-1]), viewport.pixels(trail.positions).tolist()
    with canvas.clipped(arena.paint_floor(canvas, viewport, last)):
        paint_shapes(canvas, viewport, (shape for shape in last.shapes if shape.role != "reach"))
        _paint_others_paths(canvas, viewport, frames, colour)
        for shape in _moved(frames):
            x, y = shape.centre if isinstance(shape, Disc) else np.mean(shape.points, axis=0)
            canvas.symbol("o", viewport.pixel((x, y)), canvas.unit, colour_of(shape))
        arena.paint_path(canvas, viewport, trail, colour, canvas.px(1.6))
    if last.others:
        paint_robots(canvas, viewport, last, colour, trail)
    canvas.disc(places[0], 4 * canvas.unit, style.WHITE, colour, canvas.px(1.4))
    arena.paint_marks(canvas, viewport, trail)


def paint_journey(
    canvas: Canvas, viewport: Viewport, frames: Sequence[Frame], trail: Trail, colour: str
) -> None:
    """The last of `frames`, over the trail and outlines of what moved in the earlier ones."""
    last, places = without_senses(frames[-1]), viewport.pixels(trail.positions).tolist()
    with canvas.clipped(arena.paint_floor(canvas, viewport, last)):
        for shape in _moved(frames):
            _paint_ghost(canvas, viewport, shape)
        paint_shapes(canvas, viewport, last.shapes)
        paint_under_robots(canvas, viewport, last.drawn)
        _paint_others_paths(canvas, viewport, frames, colour)
        arena.paint_disagreements(canvas, viewport, trail, 1.9 * BOX * canvas.unit)
        arena.paint_path(canvas, viewport, trail, pale(colour, 0.5), canvas.px(1))
        _paint_boxes(canvas, places, trail.rows["heading"], colour)
    x, y = places[0]
    canvas.ring((x, y), 2.6 * BOX * canvas.unit, style.INK, canvas.px(1))
    canvas.text("start", (x, y + 2.8 * BOX * canvas.unit), 11, anchor="midtop")
    paint_robots(canvas, viewport, last, colour)
    paint_over_robots(canvas, viewport, last.drawn)
    arena.paint_marks(canvas, viewport, trail)


def without_senses(frame: Frame) -> Frame:
    """The frame less its rays and readings, which would clutter a still picture."""
    shapes = tuple(shape for shape in frame.shapes if shape.role not in ("ray", "hit"))
    return replace(frame, shapes=shapes, readings=())


def _moved(frames: Sequence[Frame]) -> list[Disc | Polygon]:
    """Everywhere that things which can move have been."""
    shapes = (shape for frame in frames for shape in frame.shapes)
    mobile = dict.fromkeys(shape for shape in shapes if shape.role in ("moving", "movable"))
    return [shape for shape in mobile if not isinstance(shape, Line)]


def _paint_others_paths(
    canvas: Canvas, viewport: Viewport, frames: Sequence[Frame], colour: str
) -> None:
    """Dots where the other robots have been, unless they are so many that it would be a fog."""
    paths: dict[int | None, list[Pose]] = {}  # by handle, as one that is out of play is not listed
    for frame in frames:
        for pose in frame.others:
            paths.setdefault(pose.handle, []).append(pose)
    if len(paths) <= MAX_PATHS:
        for poses in paths.values():
            places = viewport.pixels(np.array([pose.position for pose in poses]))
            ink = pale(hex_code(poses[0].colour or colour), 0.45)
            canvas.symbols("o", places, 1.2 * canvas.unit, ink)


def _paint_ghost(canvas: Canvas, viewport: Viewport, shape: Disc | Polygon) -> None:
    """The outline of where something was."""
    colour = pale(colour_of(shape), 0.45)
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
