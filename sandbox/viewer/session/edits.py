"""Changing a race by hand. A change is made in every lane or in none, so the race stays fair."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sandbox.viewer.session.run import Lane
from sandbox.viewer.session.session import Race
from worlds.frame import Disc, Frame, Line, Point


class Grip(NamedTuple):
    handle: int
    offset: Point  # from the pointer to the thing's centre, so that it does not jump when taken


def grab(lane: Lane, point: Point, tolerance: float) -> Grip | None:
    handle = lane.world.grab(0, point, tolerance)
    if handle is None:
        return None
    x, y = _centre(lane.look().frame, handle, point) or point
    return Grip(handle, (x - point[0], y - point[1]))


def drag(race: Race, grip: Grip, point: Point) -> bool:
    goal = point[0] + grip.offset[0], point[1] + grip.offset[1]

    def back(lane: Lane) -> bool:  # The lane's snapshot is still from before the change.
        place = _centre(lane.look().frame, grip.handle, goal)
        return place is not None and lane.world.drag(0, grip.handle, place)

    return _everywhere(race, lambda lane: lane.world.drag(0, grip.handle, goal), back)


def resize(race: Race, grip: Grip, factor: float) -> bool:
    return _everywhere(
        race,
        lambda lane: lane.world.resize(0, grip.handle, factor),
        lambda lane: lane.world.resize(0, grip.handle, 1 / factor),
    )


def turn(race: Race, grip: Grip, angle: float) -> bool:
    return _everywhere(
        race,
        lambda lane: lane.world.turn(0, grip.handle, angle),
        lambda lane: lane.world.turn(0, grip.handle, -angle),
    )


def poke(race: Race, lane: Lane, point: Point) -> bool:
    """Every lane is poked from where `point` lies in relation to this lane's focus."""
    shift = np.subtract(point, lane.look().frame.focus or point)

    def shove(other: Lane) -> bool:
        x, y = (shift + (other.look().frame.focus or point)).tolist()
        return other.world.poke(0, (x, y))

    return _everywhere(race, shove, lambda _: False)


def _everywhere(race: Race, do: Callable[[Lane], bool], undo: Callable[[Lane], bool]) -> bool:
    for index, lane in enumerate(race.lanes):
        lane.look()
        if not do(lane):
            for changed in race.lanes[:index]:
                undo(changed)
            return False
    for lane in race.lanes:
        lane.look_again()
    race.interfered = True
    race.show_present()
    return True


def _centre(frame: Frame, handle: int, near: Point) -> Point | None:
    """Where a thing is; of its images in a wrapping arena, the one that is nearest."""
    if frame.robot and frame.robot.handle == handle:
        return frame.robot.position
    centres = [
        shape.centre if isinstance(shape, Disc) else tuple(np.mean(shape.points, axis=0).tolist())
        for shape in frame.shapes
        if not isinstance(shape, Line) and shape.handle == handle
    ]
    return min(centres, key=lambda centre: math.dist(centre, near), default=None)
