"""What a scene may say of the arena and the objects in it."""

import math
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from worlds.animat.scene.colours import AUTO, Colour
from worlds.animat.scene.maps import Map
from worlds.animat.scene.values import Angle, Coordinate, Length, Mass, Position
from worlds.arrays import Floats
from worlds.settings import Settings, Share

MAX_OBJECTS = 500
MAX_POINTS = 2000
PATH_WIDTH = 0.02
FIGURES = ("polygon", "path")  # the shapes that are given by their points

Boundary = Literal["walls", "open", "wrap"]
Outline = Literal["circle", "box", "oval", "polygon", "path"]
Purpose = Literal["obstacle", "food", "hazard", "goal", "light", "landmark", "marking"]


class Arena(Settings):
    width: Length = Field(2.0, description="metres, like every length")
    height: Length = Field(2.0, description="with a map, it follows from the width")
    origin: tuple[Coordinate, Coordinate] = Field(
        (0.0, 0.0), description="the lower left corner; leave it out to take a ROS map's own"
    )
    boundary: Boundary = Field("walls", description="walls, open or wrap")
    map: Map | None = Field(None, description="a picture, a ROS map's .yaml, or a maze's file")


class Object(Settings):
    shape: Outline = Field(description="circle, box, oval, polygon or path")
    position: Position = Field(description="its centre [x, y], or random: new in each episode")
    radius: Length | None = Field(None, description="of a circle")
    size: tuple[Length, Length] | None = Field(
        None, description="[width, height] of a box or an oval"
    )
    points: tuple[tuple[Coordinate, Coordinate], ...] = Field(
        (), max_length=MAX_POINTS, description="[[x, y], …] of a polygon or a path"
    )
    width: float = Field(PATH_WIDTH, ge=0, le=1000, description="of a path")
    angle_degrees: Angle = Field(0.0, description="anticlockwise, or random")
    count: int = Field(1, ge=0, le=MAX_OBJECTS, description="how many, if the position is random")
    movable: bool = Field(False, description="whether a robot can push it")
    mass: Mass | None = Field(None, description="in animats; by default it follows from the size")
    friction: float = Field(1.0, ge=0, le=100, description="with the floor; a ball has less than 1")
    bounce: Share = Field(0.0, description="the share of its speed that it keeps off a wall")
    role: Purpose = Field(
        "obstacle", description="obstacle, food, hazard, goal, light, landmark or marking"
    )
    colour: Colour = Field(AUTO, description="a name such as red, or a hex code in quotes")
    name: str = Field("", description="by which a task finds it")

    @property
    def is_edible(self) -> bool:
        return self.role in ("food", "hazard")

    @property
    def dynamic_keys(self) -> list[str]:
        """The keys that it has set which mean something only to the dynamic engine."""
        keys = ("mass", "friction", "bounce")
        return [key for key in keys if getattr(self, key) != Object.model_fields[key].default]

    @property
    def is_figure(self) -> bool:
        return self.shape in FIGURES

    @property
    def placed_points(self) -> Floats:
        """A figure's points (n, 2), turned by its angle and moved by its position."""
        angle = math.radians(float(self.angle_degrees))
        cos, sin = math.cos(angle), math.sin(angle)
        return np.asarray(np.array(self.points) @ [[cos, sin], [-sin, cos]] + self.position)

    @property
    def half_size(self) -> tuple[float, float]:
        width, height = self.size or (2 * (self.radius or 0),) * 2
        return width / 2, height / 2

    @model_validator(mode="before")
    @classmethod
    def _figure_needs_no_position(cls, given: Any) -> Any:
        is_figure = isinstance(given, dict) and given.get("shape") in FIGURES
        return {"position": (0, 0), **given} if is_figure else given

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not self.movable and (keys := self.dynamic_keys):
            raise ValueError(
                f"has a {keys[0]} but is fixed; add 'movable: true', or remove '{keys[0]}'"
            )
        if self.shape != "path" and self.width != PATH_WIDTH:
            raise ValueError(f"({self.shape}) has no width; only a path does")
        if self.is_figure:
            return self._checked_figure()
        if self.points:
            raise ValueError(f"({self.shape}) has no points; only a polygon or a path does")
        if self.shape == "circle" and (self.size or not self.radius):
            raise ValueError("is a circle, so it needs a radius and no size")
        if self.shape != "circle" and (self.radius or not self.size):
            raise ValueError(f"({self.shape}) needs size: [width, height] and no radius")
        if self.count > 1 and self.position != "random":
            raise ValueError("has a count above 1, so its position must be random")
        if self.movable and self.role != "obstacle":
            raise ValueError(f"is {self.role}, which is not solid; remove 'movable'")
        return self

    def _checked_figure(self) -> Self:
        least = 3 if self.shape == "polygon" else 2
        if self.radius or self.size or len(set(self.points)) < least:
            raise ValueError(
                f"({self.shape}) needs points: [[x, y], …], at least {least} different ones, "
                "and no radius or size"
            )
        varies = "random" in (self.position, self.angle_degrees) or self.movable or self.count > 1
        if varies or self.role not in ("obstacle", "marking"):
            raise ValueError(
                f"is a {self.shape}, which can only be one fixed obstacle or marking. "
                "For anything else, use a circle, a box or an oval"
            )
        if self.shape == "polygon" and (sides := _crossing(np.array(self.points))):
            raise ValueError(
                "is a polygon that crosses itself: the sides from {} and from {} cross. "
                "List its corners in order round the edge".format(
                    *(list(self.points[side]) for side in sides)
                )
            )
        return self


def _crossing(corners: Floats) -> list[int]:
    """The first two sides of a polygon that cross, if any do."""
    x, y = corners.T
    dx, dy = (np.roll(corners, -1, axis=0) - corners).T
    leftward = dx[:, None] * (y - y[:, None]) - dy[:, None] * (x - x[:, None])  # (sides, corners)
    leftward[np.abs(leftward) < 1e-12 * np.ptp(corners) ** 2] = 0
    straddles = leftward * np.roll(leftward, -1, axis=1) < 0
    return [int(side) for side in np.argwhere(straddles & straddles.T)[:1].ravel()]
