"""What a scene may say of a robot. The defaults are Thornton's animat."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from worlds.animat.scene.colours import AUTO, Colour
from worlds.animat.scene.values import Angle, Length, Mass, OrRange, Position, ends
from worlds.catalogue import ACTUATORS, DRIVES, SENSORS, Entry
from worlds.errors import suggest
from worlds.settings import Settings, Share

MAX_RAYS = 2000
MAX_DELAY = 100
MAX_ROBOTS = 2000

Contact = Literal["slide", "stop", "pivot"]
Preset = Literal["none", "e-puck", "thymio", "turtlebot3"]
Sight = Literal["all", "robots"]
Angles = Annotated[tuple[Annotated[float, Field(ge=-360, le=360)], ...], Field(max_length=MAX_RAYS)]
Delay = Annotated[int, Field(ge=0, le=MAX_DELAY)]
Speed = Annotated[float, Field(gt=0, le=10)]
Turn = Annotated[float, Field(gt=0, le=90)]


class SensorSettings(Settings):
    """What every sensor's entry in a scene has."""

    shown_in_full = True

    type: str = Field(description="the kind of sensor")
    noise: OrRange[Share] = Field(
        0.0, description="a reading is off by up to this share of its range"
    )
    delay: Delay = Field(0, description="readings are this many cycles old")

    @property
    def is_noisy(self) -> bool:
        return self.noise > 0


class ActuatorSettings(Settings):
    """What the drive's entry in a scene has, and every other actuator's."""

    shown_in_full = True

    type: str = Field(description="the kind; `animat list` has them")


def _of_its_type(catalogue: Mapping[str, Entry], given: Any) -> Any:
    """Check an entry against the settings of its own type."""
    if isinstance(given, str):
        kind = given if given in catalogue else "…"
        hint = "" if given in catalogue else f". {suggest(given, catalogue)}"
        raise ValueError(f"needs braces and a type. Write {{type: {kind}}} for {given!r:.40}{hint}")
    if not isinstance(given, dict):
        return given
    kind = str(given.get("type", ""))
    if kind not in catalogue:
        fault = f"cannot have the type '{kind}'" if kind else "needs a type"
        raise ValueError(f"{fault}. {suggest(kind, catalogue)}")
    return catalogue[kind].load().settings_type.model_validate(given)


AnySensor = Annotated[
    SerializeAsAny[SensorSettings], BeforeValidator(partial(_of_its_type, SENSORS))
]
AnyDrive = Annotated[
    SerializeAsAny[ActuatorSettings], BeforeValidator(partial(_of_its_type, DRIVES))
]
AnyActuator = Annotated[
    SerializeAsAny[ActuatorSettings], BeforeValidator(partial(_of_its_type, ACTUATORS))
]


class Rays(SensorSettings):
    type: Literal["rays"] = Field(description="may be left out, except under sensors")
    count: int = Field(7, ge=0, le=MAX_RAYS, description="v1 is the leftmost; 0 for none")
    arc_degrees: float = Field(100, gt=0, le=360, description="from the first ray to the last")
    angles_degrees: Angles = Field((), description="or each ray's own angle, to the left of ahead")
    range: Length = Field(1.0, description="a hit reads 1 at the body's centre, near 0 out here")
    noise: OrRange[Share] = Field(0.1, description="a hit's distance is off by up to this share")
    decimals: int = Field(2, ge=1, le=12, description="readings are rounded to this many")
    dead: tuple[int, ...] = Field((), description="rays that always read 0; [2] is v2")
    sees: Sight = Field("all", description="all, or robots: whatever else a ray meets reads 0")

    @model_validator(mode="before")
    @classmethod
    def _with_implied_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        angles = given.get("angles_degrees")
        count = {"count": len(angles)} if angles and isinstance(angles, list | tuple) else {}
        return {"type": "rays", **count, **given}

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        listed = len(self.angles_degrees)
        if listed and self.count not in (0, listed):
            raise ValueError(
                f"has a count of {self.count} but {listed} angles_degrees. "
                f"Set count to {listed}, or angles_degrees to [] for an even fan"
            )
        if not all(1 <= ray <= self.count for ray in self.dead):
            raise ValueError(
                f"has {self.count} rays, numbered from 1, so dead cannot be {list(self.dead)}"
            )
        return self


class Motors(Settings):
    noise: OrRange[Share] = Field(
        0.0, description="each drive is off by up to this share of itself"
    )
    bias: Share = Field(0.0, description="the same, but by one share for a whole episode")
    delay: OrRange[Delay] = Field(0, description="drives reach the wheels this many cycles late")


class Animat(Settings):
    preset: Preset = Field(
        "none", description="e-puck, thymio or turtlebot3 sets the keys that you leave out"
    )
    count: int = Field(1, ge=1, le=MAX_ROBOTS, description="robots of this kind in the arena")
    length: float = Field(0.015, ge=0.001, le=100, description="the body is a disc this wide")
    speed: OrRange[Speed] = Field(1.0, description="body lengths a cycle at full drive")
    turn_degrees: OrRange[Turn] = Field(
        100 / 3, description="its turn in a cycle, with one wheel or `turn` at 1"
    )
    mass: OrRange[Mass] = Field(
        1.0, description="in animats; any mass or strength needs the dynamic engine"
    )
    strength: Mass = Field(10.0, description="it stalls against an object of this mass")
    reverse: bool = Field(False, description="drives go from 0 to 1, or with reverse from -1")
    position: Position = Field("random", description="[x, y] or random")
    heading_degrees: Angle = Field("random", description="anticlockwise from +x, or random")
    contact: Contact = Field(
        "slide", description="slide along what it hits, stop (the move is undone) or only pivot"
    )
    colour: Colour = Field(AUTO, description="a name such as red, or a hex code in quotes")
    drive: AnyDrive = Field(ActuatorSettings(type="differential"), description="how it gets about")
    motors: Motors = Field(Motors(), description="their imperfections")
    rays: Rays = Field(Rays(type="rays"), description="range finders in a fan")
    sensors: tuple[AnySensor, ...] = Field(
        (), description="like [{type: light}]; `animat list` has the types"
    )
    actuators: tuple[AnyActuator, ...] = Field(
        (), description="whose actions follow the drive's; `animat list` has the types"
    )

    @model_validator(mode="after")
    def _each_has_a_place(self) -> Self:
        if self.count > 1 and self.position != "random":
            raise ValueError("has a count above 1, so its position must be random")
        return self

    @property
    def stride(self) -> float:
        """How far it goes in a cycle at full drive."""
        return self.speed * self.length

    @property
    def longest_stride(self) -> float:
        """The same in the episode that favours it most."""
        return ends(self.speed)[1] * self.length * (1 + self.motors.bias)

    @property
    def axle(self) -> float:
        """How far apart two wheels must be to turn it as it does."""
        return self.stride / math.radians(self.turn_degrees)

    @property
    def has_map(self) -> bool:
        return any(each.type == "map" for each in self.sensors)

    @property
    def fans(self) -> list[Rays]:
        """All its rays, in the order of their channels."""
        listed = (self.rays, *self.sensors)
        return [each for each in listed if isinstance(each, Rays) and each.count]
