"""An animat's arena as a `Frame`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from worlds.animat.bounds import Bounds
from worlds.animat.objects import Objects
from worlds.animat.state import State
from worlds.frame import Disc, Frame, Line, Polygon, Pose, Reading, Role, Shape

ANIMAT = -1  # its handle; an object's handle is its index


def picture(
    state: State, arena: int, roles: Mapping[int, Role], extras: Sequence[Shape | Reading]
) -> Frame:
    """`roles` overrides those of some objects, and `extras` are drawn over them all."""
    objects, boundary = state.objects, state.scene.arena.boundary
    width, height = state.bounds.extent.tolist()
    border = ((0.0, 0.0), (width, 0.0), (width, height), (0.0, height), (0.0, 0.0))
    things = (
        _shape(objects, arena, index, roles.get(index, objects.types[index].role))
        for index in objects.present(arena)
        if objects.types[index].role != "wall"
    )
    shapes = (
        *_with_repeats(things, state.bounds),
        Line("wall" if boundary == "walls" else "guide", border),
        *_with_repeats((each for each in extras if isinstance(each, Shape)), state.bounds),
    )
    x, y, heading = state.by_arena(state.poses)[arena, 0].tolist()
    robot = Pose((x, y), heading, float(state.radii[0]), ANIMAT)
    return Frame(
        (0, 0, width, height),
        shapes,
        (x, y),
        robot,
        boundless=boundary == "open",
        readings=tuple(each for each in extras if isinstance(each, Reading)),
    )


def _shape(objects: Objects, arena: int, index: int, role: Role) -> Shape:
    if objects.types[index].settings.shape == "circle":
        x, y, _, radius, _ = objects.table[arena, index].tolist()
        return Disc(role, (x, y), radius, index)
    return Polygon(role, objects.corners(arena, index), index)


def _with_repeats(shapes: Iterable[Shape], bounds: Bounds) -> Iterable[Shape]:
    """Each shape, and its reappearances across the edges of a wrapping arena."""
    for shape in shapes:
        yield shape
        if not bounds.wraps:
            continue
        if isinstance(shape, Disc):
            points = np.add(shape.centre, [[-shape.radius], [shape.radius]])
        else:
            points = np.array(shape.points)
        offsets = bounds.wrap_offsets[1:]
        shows = (points.min(axis=0) + offsets < bounds.extent) & (points.max(axis=0) + offsets > 0)
        for dx, dy in offsets[shows.all(axis=1)].tolist():
            if isinstance(shape, Disc):
                yield replace(shape, centre=(shape.centre[0] + dx, shape.centre[1] + dy))
            else:
                yield replace(shape, points=tuple((x + dx, y + dy) for x, y in shape.points))
