"""How a world describes itself for drawing: a few shapes with roles, in world units, y up.

A `colour` is a name or a hex code. Without one, a shape has its role's and a robot its pane's.
"""

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]
Role = Literal[
    "wall",  # solid scenery: arena walls, a track, a peg
    "guide",  # a line that nothing collides with: an open boundary, a failure limit
    "obstacle",
    "movable",
    "food",
    "hazard",
    "goal",  # a place to reach
    "moving",  # what moves by itself, so that its path is traced
    "agent",  # what the controller moves: a cart, a disk
    "pole",
    "force",
    "ray",  # a ray that met nothing
    "hit",  # a ray that met something
    "reach",  # how near counts as arriving
]


@dataclass(frozen=True, slots=True)
class Disc:
    role: Role
    centre: Point
    radius: float
    handle: int | None = None  # what `Editor.grab` calls it, if the mouse can move it
    colour: str | None = None


@dataclass(frozen=True, slots=True)
class Polygon:
    role: Role
    points: tuple[Point, ...]
    handle: int | None = None
    colour: str | None = None


@dataclass(frozen=True, slots=True)
class Line:
    role: Role
    points: tuple[Point, ...]
    colour: str | None = None


Shape = Disc | Polygon | Line


@dataclass(frozen=True, slots=True)
class Pose:
    """A robot's place and true size. It may be too small to see, so painters may enlarge it."""

    position: Point
    heading: float
    radius: float
    handle: int | None = None
    colour: str | None = None


@dataclass(frozen=True, slots=True)
class Frame:
    """One arena at one moment. Shapes are listed back to front."""

    view: tuple[float, float, float, float]  # left, bottom, right, top
    shapes: tuple[Shape, ...]
    focus: Point | None = None  # what a trail traces, a camera follows and event marks sit on
    robot: Pose | None = None  # the one in focus
    boundless: bool = False  # things may leave the view, so a camera should frame them instead
    others: tuple[Pose, ...] = ()  # the rest of the robots
