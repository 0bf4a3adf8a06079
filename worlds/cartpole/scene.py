"""What a cart-pole scene may say. The defaults are Anderson's (1986, section 6.1)."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from worlds.settings import ORDERED, Scene, Settings, one_of

EngineName = Literal["pymunk", "equations"]
StartName = Literal["near", "random", "rest"]
Amount = Annotated[float, Field(ge=0.001, le=1000)]
Drag = Annotated[float, Field(ge=0, le=1000)]
Signed = Annotated[float, Field(ge=-1000, le=1000)]
Span = Annotated[tuple[Signed, Signed], ORDERED]

SENSES = ("x", "x_dot", "theta", "theta_dot")
THESIS_RANGES = (2.4, 1.5, 0.21, 2.0)  # either side of zero


class Cart(Settings):
    mass: Amount = Field(1.0, description="kg")
    friction: Drag = Field(0.0005, description="newtons against its motion")


class Pole(Settings):
    mass: Amount = Field(0.1, description="kg, spread evenly")
    length: float = Field(1.0, ge=0.05, le=100, description="metres from the hinge to the tip")
    friction: Drag = Field(0.000002, description="at the hinge, in N·m for each radian a second")


class Limits(Settings):
    x: Amount = Field(2.4, description="it is a failure to get this far from the centre")
    theta: float = Field(0.21, ge=0.001, le=math.pi, description="or to lean this many radians")


class Wind(Settings):
    steady: Signed = Field(0.0, description="newtons on the middle of the pole, to the right")
    gusts: Drag = Field(0.0, description="each cycle adds up to this many, either way")


class Start(Settings):
    x: Span = (-0.24, 0.24)
    x_dot: Span = (-0.15, 0.15)
    theta: Span = Field((-0.021, 0.021), description="radians clockwise from upright")
    theta_dot: Span = (-0.2, 0.2)


def _named_start(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    if one_of(StartName)(given) == "near":
        return Start()
    reaches = THESIS_RANGES if given == "random" else (0, 0, 0, 0)
    return {name: (-reach, reach) for name, reach in zip(SENSES, reaches, strict=True)}


class CartPoleScene(Scene):
    engine: Annotated[EngineName, BeforeValidator(one_of(EngineName))] = Field(
        "pymunk", description="pymunk bodies, or equations: the thesis's Euler steps"
    )
    force: Amount = Field(10.0, description="newtons in a full push")
    gravity: Drag = 9.8
    seconds: float = Field(0.02, ge=0.0001, le=0.1, description="the length of a cycle")
    cart: Cart = Cart()
    pole: Pole = Pole()
    limits: Limits = Limits()
    wind: Wind = Wind()
    start: Annotated[Start, BeforeValidator(_named_start)] = Field(
        Start(), description="ranges to draw from; or near, rest, or random as in the thesis"
    )
    lesson_cycles: int = Field(
        50, ge=1, le=10_000, description="examples come from this much of each episode"
    )

    @model_validator(mode="after")
    def _starts_within_limits(self) -> Self:
        for name in ("x", "theta"):
            span, limit = getattr(self.start, name), getattr(self.limits, name)
            if max(map(abs, span)) > limit:
                raise ValueError(
                    f"start.{name} {list(span)} passes limits.{name} ({limit:g}); "
                    "narrow the start or widen the limit"
                )
        return self
