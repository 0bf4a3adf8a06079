"""The loop that a user would write by hand: one `Space`, one robot, seven segment queries.

Lengths are in body lengths. Every 30 cycles brings one to three new objects and a new start.
"""

import math
import random

import pymunk

SIDE, RANGE, SUBSTEPS, EPISODE = 16, 12, 4, 30
RAYS = [math.radians(degrees) for degrees in range(-45, 46, 15)]
OUTLINES = [
    None,
    [(1, 1), (-1, 1), (-1, -1), (1, -1)],
    [(math.cos(n * math.tau / 24), math.sin(n * math.tau / 24)) for n in range(24)],
]
ITSELF = pymunk.ShapeFilter(group=1)


def run(cycles: int) -> int:
    """Drive for `cycles`, and count those that end in contact."""
    rng = random.Random(0)
    space, robot = _arena()
    objects: list[pymunk.Shape] = []
    contacts = 0
    for cycle in range(cycles):
        if cycle % EPISODE == 0:
            space.remove(*objects)
            objects = [_object(space, rng, column) for column in range(rng.randint(1, 3))]
            space.add(*objects)
            pymunk.Body.update_position(robot, 0)
            robot.position = rng.uniform(2, 14), rng.uniform(1.5, 3)
            robot.angle = rng.uniform(0.5, 2.6)

        (x, y), heading = robot.position, robot.angle
        distances = []
        for ray in RAYS:
            tip = x + RANGE * math.cos(heading + ray), y + RANGE * math.sin(heading + ray)
            hit = space.segment_query_first((x, y), tip, 0, ITSELF)
            distances.append(RANGE * hit.alpha if hit else RANGE)

        if distances[3] < 0.9:
            robot.angular_velocity = 0.35
        elif rng.random() < 0.2:
            robot.angular_velocity = math.copysign(0.35, distances[6] - distances[0])
        else:
            robot.velocity = math.cos(heading), math.sin(heading)
        for _ in range(SUBSTEPS):
            space.step(1 / SUBSTEPS)
        arbiters: list[pymunk.Arbiter] = []
        robot.each_arbiter(arbiters.append)
        contacts += bool(arbiters)
        robot.velocity, robot.angular_velocity = (0, 0), 0
        space.step(1 / SUBSTEPS)  # lets the solver undo any overlap
    return contacts


def _arena() -> tuple[pymunk.Space, pymunk.Body]:
    space, robot = pymunk.Space(), pymunk.Body(1, 0.125)
    space.collision_slop, space.collision_bias = 0.005, 0
    disc = pymunk.Circle(robot, 0.5)
    disc.filter = ITSELF
    corners = [(-1, -1), (SIDE + 1, -1), (SIDE + 1, SIDE + 1), (-1, SIDE + 1)]
    walls = [pymunk.Segment(space.static_body, corners[n - 1], corners[n], 1) for n in range(4)]
    space.add(robot, disc, *walls)
    return space, robot


def _object(space: pymunk.Space, rng: random.Random, column: int) -> pymunk.Shape:
    x, y = 3.2 + 4.8 * column + rng.uniform(-0.5, 0.5), rng.uniform(6, 13)
    a, b = rng.uniform(0.4, 1.2), rng.uniform(0.4, 1.2)
    if (outline := rng.choice(OUTLINES)) is None:
        return pymunk.Circle(space.static_body, a, (x, y))
    place = pymunk.Transform.translation(x, y).rotated(rng.uniform(0, math.tau))
    return pymunk.Poly(space.static_body, outline, place @ pymunk.Transform(a, 0, 0, b, 0, 0))
