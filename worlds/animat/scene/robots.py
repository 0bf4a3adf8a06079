"""What a scene may say of a robot. The defaults are Thornton's animat."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SerializeAsAny

from worlds.animat.scene.values import Angle, Length, Position
from worlds.catalogue import SENSORS
from worlds.errors import suggest
from worlds.settings import Settings, Share, one_of

MAX_RAYS = 360
MAX_ROBOTS = 2000

Contact = Literal["slide", "stop"]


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
    count: int = Field(1, ge=1, le=MAX_ROBOTS, description="robots of this kind in the arena")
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
