"""Changing a session with the mouse. A change is made in every run or none, to keep them fair."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sandbox.viewer.session.run import Run
from sandbox.viewer.session.session import Session
from worlds.frame import Disc, Frame, Line, Point


class Grip(NamedTuple):
    handle: int
    offset: Point  # from the pointer to the thing's centre, so that it does not jump when taken


def grab(run: Run, point: Point, tolerance: float) -> Grip | None:
    handle = run.world.editor.grab(0, point, tolerance)
    if handle is None:
        return None
    x, y = _centre(run.snapshot().frame, handle, point) or point
    return Grip(handle, (x - point[0], y - point[1]))


def drag(session: Session, grip: Grip, point: Point) -> bool:
    goal = point[0] + grip.offset[0], point[1] + grip.offset[1]

    def back(run: Run) -> bool:  # The run's snapshot is still from before the change.
        place = _centre(run.snapshot().frame, grip.handle, goal)
        return place is not None and run.world.editor.drag(0, grip.handle, place)

    return _everywhere(session, lambda run: run.world.editor.drag(0, grip.handle, goal), back)


def resize(session: Session, grip: Grip, factor: float) -> bool:
    return _everywhere(
        session,
        lambda run: run.world.editor.resize(0, grip.handle, factor),
        lambda run: run.world.editor.resize(0, grip.handle, 1 / factor),
    )


def turn(session: Session, grip: Grip, angle: float) -> bool:
    return _everywhere(
        session,
        lambda run: run.world.editor.turn(0, grip.handle, angle),
        lambda run: run.world.editor.turn(0, grip.handle, -angle),
    )


def poke(session: Session, run: Run, point: Point) -> bool:
    """Every run is poked from where `point` lies in relation to this run's focus."""
    shift = np.subtract(point, run.snapshot().frame.focus or point)

    def shove(other: Run) -> bool:
        x, y = (shift + (other.snapshot().frame.focus or point)).tolist()
        return other.world.editor.poke(0, (x, y))

    return _everywhere(session, shove, lambda _: False)


def _everywhere(session: Session, do: Callable[[Run], bool], undo: Callable[[Run], bool]) -> bool:
    for index, run in enumerate(session.runs):
        run.snapshot()
        if not do(run):
            for changed in session.runs[:index]:
                undo(changed)
            return False
    for run in session.runs:
        run.look_again()
    session.interfered = True
    session.show_present()
    return True


def _centre(frame: Frame, handle: int, near: Point) -> Point | None:
    """Where a thing is; of its images in a wrapping arena, the one that is nearest."""
    for robot in (frame.robot, *frame.others):
        if robot and robot.handle == handle:
            return robot.position
    centres = [
        shape.centre if isinstance(shape, Disc) else tuple(np.mean(shape.points, axis=0).tolist())
        for shape in frame.shapes
        if not isinstance(shape, Line) and shape.handle == handle
    ]
    return min(centres, key=lambda centre: math.dist(centre, near), default=None)
