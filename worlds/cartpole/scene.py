"""What a pole world's scene may say. The defaults are Anderson's (1986, section 6.1)."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from worlds.errors import suggest
from worlds.settings import ORDERED, Scene, Settings, or_word

EngineName = Literal["pymunk", "equations"]
MethodName = Literal["euler", "runge-kutta"]
Amount = Annotated[float, Field(ge=0.001, le=1000)]
Drag = Annotated[float, Field(ge=0, le=1000)]
Signed = Annotated[float, Field(ge=-1000, le=1000)]
Lean = Annotated[float, Field(ge=0.001, le=math.pi)]
Swing = Annotated[float, Field(ge=0, le=0.9)]
Span = Annotated[tuple[Signed, Signed], ORDERED]

STARTS = ("near", "random", "rest")
SENSES = ("x", "x_dot", "theta", "theta_dot")
SECOND_POLE = ("theta2", "theta2_dot")
THESIS_RANGES = (2.4, 1.5, 0.21, 2.0)  # either side of zero


class Cart(Settings):
    mass: Amount = Field(1.0, description="kg")
    friction: Drag = Field(0.0005, description="newtons against its motion")
    damping: Drag = Field(0.0, description="and this many more for each metre a second")


class Pole(Settings):
    mass: Amount = Field(0.1, description="kg, spread evenly")
    length: float = Field(1.0, ge=0.05, le=100, description="metres from the hinge to the tip")
    friction: Drag = Field(0.000002, description="at the hinge, in N·m for each radian a second")


class Limits(Settings):
    x: Amount = Field(2.4, description="it is a failure to get this far from the centre")
    theta: Annotated[Lean | Literal["none"], or_word("none")] = Field(
        0.21, description="or to lean this many radians; with none, the pole may go full circle"
    )


class Wind(Settings):
    steady: Signed = Field(0.0, description="newtons on the middle of the pole, to the right")
    gusts: Drag = Field(0.0, description="each cycle adds up to this many, either way")


class Drift(Settings):
    mass: Swing = Field(0.0, description="each mass wanders by this share of itself, either way")
    length: Swing = Field(0.0, description="and each pole's length by this share")
    seconds: Amount = Field(20.0, description="there and back")


class Goal(Settings):
    range: Drag = Field(
        0.0, description="it lies within this many metres of the centre; 0 for none"
    )
    cycles: int = Field(500, ge=1, le=10**9, description="it moves after this many")


class Start(Settings):
    x: Span = Field((-0.24, 0.24), description="metres right of the centre")
    x_dot: Span = Field((-0.15, 0.15), description="metres a second")
    theta: Span = Field((-0.021, 0.021), description="radians clockwise from upright")
    theta_dot: Span = Field((-0.2, 0.2), description="radians a second")
    deviation: Drag = Field(0.0, description="of normal noise that is added to each")


class DoubleStart(Start):
    theta2: Span = Field((0.0, 0.0), description="the second pole's lean")
    theta2_dot: Span = Field((0.0, 0.0), description="and its rate")


def _named_start(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    if given not in STARTS:
        raise ValueError(f"cannot be {given!r:.60}. {suggest(given, STARTS)}")
    if given == "near":
        return {}
    reaches = THESIS_RANGES if given == "random" else (0, 0, 0, 0)
    return {name: (-reach, reach) for name, reach in zip(SENSES, reaches, strict=True)}


class CartPoleScene(Scene):
    engine: EngineName = Field("pymunk", description="pymunk bodies, or equations")
    method: MethodName = Field(
        "euler", description="of the equations: one euler step a cycle, or two of runge-kutta"
    )
    force: Amount = Field(10.0, description="newtons in a full push")
    least_force: Drag = Field(0.0, description="a weaker push is raised to this")
    continuous: bool = Field(False, description="offer learners any force, not just full pushes")
    hide_velocities: bool = Field(False, description="sense only places and angles")
    gravity: Drag = Field(9.8, description="m/s²")
    seconds: float = Field(0.02, ge=0.0001, le=0.1, description="the length of a cycle")
    cart: Cart = Field(Cart(), description="what is pushed")
    pole: Pole = Field(Pole(), description="hinged to the cart")
    limits: Limits = Field(Limits(), description="where failure lies")
    wind: Wind = Field(Wind(), description="on the first pole")
    drift: Drift = Field(Drift(), description="slow changes to the constants")
    goal: Goal = Field(Goal(), description="a place for the cart to be")
    start: Annotated[Start, BeforeValidator(_named_start)] = Field(
        Start(), description="ranges to draw from; or near, rest, or random as in the thesis"
    )
    lesson_cycles: int = Field(
        50, ge=1, le=10_000, description="examples come from this much of each episode"
    )

    @property
    def poles(self) -> tuple[Pole, ...]:
        return (self.pole,)

    @property
    def state_names(self) -> tuple[str, ...]:
        return SENSES + SECOND_POLE * (len(self.poles) - 1)

    @property
    def swings(self) -> bool:
        """Whether the pole may go full circle."""
        return self.limits.theta == "none"

    @property
    def max_lean(self) -> float:
        return math.inf if self.limits.theta == "none" else self.limits.theta

    @model_validator(mode="after")
    def _keeps_within_limits(self) -> Self:
        for name in self.state_names[::2]:
            key, limit = ("x", self.limits.x) if name == "x" else ("theta", self.max_lean)
            span = getattr(self.start, name)
            if max(map(abs, span)) > limit:
                raise ValueError(
                    f"start.{name} {list(span)} passes limits.{key} ({limit:g}); "
                    "narrow the start or widen the limit"
                )
        if self.goal.range >= self.limits.x:
            raise ValueError(f"goal.range must be less than limits.x ({self.limits.x:g})")
        if self.least_force > self.force:
            raise ValueError(f"least_force must be at most force ({self.force:g})")
        if self.swings and len(self.poles) > 1:
            raise ValueError("limits.theta cannot be none with two poles; give it in radians")
        return self


class DoublePoleScene(CartPoleScene):
    start: Annotated[DoubleStart, BeforeValidator(_named_start)] = Field(
        DoubleStart(), description="ranges to draw from; or near, rest or random"
    )
    second_pole: Pole = Field(Pole(), description="hinged to the same cart")

    @property
    def poles(self) -> tuple[Pole, ...]:
        return self.pole, self.second_pole
