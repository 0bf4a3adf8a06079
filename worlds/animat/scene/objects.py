"""What a scene may say of the arena and the objects in it."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from worlds.animat.scene.colours import AUTO, Colour
from worlds.animat.scene.values import Angle, Length, Position
from worlds.settings import Settings, one_of

MAX_OBJECTS = 500

Boundary = Literal["walls", "open", "wrap"]
Outline = Literal["circle", "box", "oval"]
Purpose = Literal["obstacle", "food", "hazard", "goal"]


class Arena(Settings):
    width: Length = 2.0
    height: Length = 2.0
    boundary: Annotated[Boundary, BeforeValidator(one_of(Boundary))] = Field(
        "walls", description="walls, open or wrap; the origin is the lower left corner"
    )


class Object(Settings):
    shape: Annotated[Outline, BeforeValidator(one_of(Outline))]
    position: Position
    radius: Length | None = None
    size: tuple[Length, Length] | None = None
    angle_degrees: Angle = 0.0
    count: int = Field(1, ge=0, le=MAX_OBJECTS)
    movable: bool = False
    role: Annotated[Purpose, BeforeValidator(one_of(Purpose))] = "obstacle"
    colour: Colour = AUTO
    name: str = ""  # by which a task finds it

    @property
    def is_edible(self) -> bool:
        return self.role in ("food", "hazard")

    @property
    def half_size(self) -> tuple[float, float]:
        width, height = self.size or (2 * (self.radius or 0),) * 2
        return width / 2, height / 2

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.shape == "circle" and (self.size or not self.radius):
            raise ValueError("is a circle, so it needs a radius and no size")
        if self.shape != "circle" and (self.radius or not self.size):
            raise ValueError(f"({self.shape}) needs size: [width, height] and no radius")
        if self.count > 1 and self.position != "random":
            raise ValueError("has a count above 1, so its position must be random")
        if self.movable and self.role != "obstacle":
            raise ValueError(f"is {self.role}, which is not solid; remove 'movable'")
        return self
