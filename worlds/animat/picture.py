"""An animat's arena as a `Frame`."""

import numpy as np

from worlds.animat.scene import AnimatScene
from worlds.animat.things import Things
from worlds.arrays import Floats
from worlds.frame import Disc, Frame, Line, Polygon, Pose, Role, Shape

ANIMAT = -1  # its handle; a thing's handle is its index


def picture(
    scene: AnimatScene,
    things: Things,
    arena: int,
    roles: dict[int, Role],
    pose: Floats,
    angles: Floats,
    lengths: Floats,
) -> Frame:
    x, y, heading = pose.tolist()
    width, height = things.extent.tolist()
    border = ((0.0, 0.0), (width, 0.0), (width, height), (0.0, height), (0.0, 0.0))
    shapes: list[Shape] = []
    for index, role in roles.items():
        if role != "wall":
            shapes += _images_of(things, arena, index, role)
    shapes.append(Line("wall" if scene.arena.boundary == "walls" else "guide", border))

    tips = np.column_stack([np.cos(heading + angles), np.sin(heading + angles)]) * lengths[:, None]
    for (dx, dy), hit in zip(tips.tolist(), lengths < scene.animat.rays.range, strict=True):
        for u, v in (things.images + pose[:2]).tolist():
            enters = min(u, u + dx) < width and min(v, v + dy) < height
            if (u, v) == (x, y) or (enters and max(u, u + dx) > 0 and max(v, v + dy) > 0):
                shapes.append(Line("hit" if hit else "ray", ((u, v), (u + dx, v + dy))))
    robot = Pose((x, y), heading, scene.animat.length / 2, ANIMAT)
    boundless = scene.arena.boundary == "open"
    return Frame((0, 0, width, height), tuple(shapes), (x, y), robot, boundless)


def _images_of(things: Things, arena: int, index: int, role: Role) -> list[Shape]:
    """A thing, and its reappearances across the edges of a wrapping arena."""
    x, y, _, a, b = things.table[arena, index].tolist()
    width, height = things.extent.tolist()
    shapes: list[Shape] = []
    for dx, dy in things.images.tolist():
        shows = -a - b < x + dx < width + a + b and -a - b < y + dy < height + a + b
        if (dx or dy) and not shows:
            continue
        if things.kinds[index].thing.shape == "circle":
            shapes.append(Disc(role, (x + dx, y + dy), a, index))
        else:
            corners = things.corners(arena, index)
            shapes.append(Polygon(role, tuple((u + dx, v + dy) for u, v in corners), index))
    return shapes
