"""What an animat scene may say. The defaults are Thornton's animat; lengths are in metres."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from worlds.catalogue import SENSORS
from worlds.errors import suggest
from worlds.settings import Scene, Settings, Share, one_of, or_word

MAX_RAYS = 360
MAX_OBJECTS = 500

Boundary = Literal["walls", "open", "wrap"]
Contact = Literal["slide", "stop"]
Outline = Literal["circle", "box", "oval"]
Purpose = Literal["obstacle", "food", "hazard", "goal"]
Length = Annotated[float, Field(ge=1e-6, le=1000)]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Position = Annotated[tuple[Coordinate, Coordinate] | Literal["random"], or_word("random")]
Angle = Annotated[Coordinate | Literal["random"], or_word("random")]


class Arena(Settings):
    width: Length = 2.0
    height: Length = 2.0
    boundary: Annotated[Boundary, BeforeValidator(one_of(Boundary))] = Field(
        "walls", description="walls, open or wrap; the origin is the lower left corner"
    )


class SensorSettings(Settings):
    """What every sensor's entry in a scene has."""

    type: str


def _sensor(given: Any) -> Any:
    """Check an entry against the settings of its own type."""
    if not isinstance(given, dict):
        return given
    kind = str(given.get("type", ""))
    if kind not in SENSORS:
        fault = f"cannot have the type '{kind}'" if kind else "needs a type"
        raise ValueError(f"{fault}. {suggest(kind, SENSORS)}")
    return SENSORS[kind].load().settings_type.model_validate(given)


class Rays(SensorSettings):
    type: Literal["rays"] = "rays"
    count: int = Field(7, ge=1, le=MAX_RAYS, description="v1 is the leftmost")
    arc_degrees: float = Field(100, gt=0, le=360, description="from the first ray to the last")
    range: Length = Field(1.0, description="a hit reads 1 at the body's centre, near 0 out here")
    noise: Share = Field(0.1, description="a hit's distance is off by up to this share")
    decimals: int = Field(2, ge=1, le=12, description="readings are rounded to this many")


class Animat(Settings):
    length: float = Field(0.015, ge=0.001, le=100, description="the body is a disc this wide")
    speed: float = Field(1.0, gt=0, le=10, description="body lengths a cycle at full drive")
    turn_degrees: float = Field(
        100 / 3, gt=0, le=90, description="the turn in a cycle with one wheel at full drive"
    )
    reverse: bool = Field(False, description="drives go from 0 to 1, or with reverse from -1")
    position: Position = Field("random", description="[x, y] or random")
    heading_degrees: Angle = Field("random", description="anticlockwise from +x, or random")
    contact: Annotated[Contact, BeforeValidator(one_of(Contact))] = Field(
        "slide", description="slide along what it hits, or stop: the move is undone"
    )
    rays: Rays = Rays()
    sensors: tuple[Annotated[SerializeAsAny[SensorSettings], BeforeValidator(_sensor)], ...] = (
        Field((), description="more senses, each with a type")
    )

    @property
    def stride(self) -> float:
        """How far it goes in a cycle at full drive."""
        return self.speed * self.length


class Object(Settings):
    shape: Annotated[Outline, BeforeValidator(one_of(Outline))]
    position: Position
    radius: Length | None = None
    size: tuple[Length, Length] | None = None
    angle_degrees: Angle = 0.0
    count: int = Field(1, ge=0, le=MAX_OBJECTS)
    movable: bool = False
    role: Annotated[Purpose, BeforeValidator(one_of(Purpose))] = "obstacle"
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


class Physics(Settings):
    skip_free_motion: bool = Field(True, description="ask pymunk only when the outcome is in doubt")
    clearance: float = Field(0.05, ge=0, le=1000, description="room left around random places")


class AnimatScene(Scene):
    arena: Arena = Arena()
    animat: Animat = Animat()
    objects: tuple[Object, ...] = Field(
        (), description="also: angle_degrees, count, movable, role (food, hazard or goal), name"
    )
    physics: Physics = Physics()

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        arena, animat = self.arena, self.animat
        if (count := sum(each.count for each in self.objects)) > MAX_OBJECTS:
            raise ValueError(f"has {count} objects; the limit is {MAX_OBJECTS}")
        reach = max(animat.rays.range, animat.length * (animat.speed + 1))
        if arena.boundary == "wrap" and reach > min(arena.width, arena.height):
            raise ValueError(
                "the animat would see or step right round this wrapping arena; "
                "enlarge it, or cut animat.rays.range or animat.speed"
            )
        for index, each in enumerate(self.objects):
            if each.movable and min(each.half_size) < animat.length / 20:
                raise ValueError(
                    f"objects.{index} is too thin to push; the least is a tenth of animat.length"
                )
        return self


def rounded(*lengths: float) -> list[float]:
    """Lengths as a saved scene has them."""
    return [round(length, 6) for length in lengths]


def degrees(angle: float) -> float:
    """An angle as a saved scene has it."""
    return round(math.degrees(angle) % 360, 3)
