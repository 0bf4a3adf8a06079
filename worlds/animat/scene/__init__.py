"""What an animat scene may say."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from worlds.animat.scene.objects import MAX_OBJECTS, Arena, Object
from worlds.animat.scene.robots import MAX_ROBOTS, Animat
from worlds.animat.scene.teams import MAX_TEAMS, OtherTeam, check_names, inherit
from worlds.catalogue import ACTUATORS
from worlds.settings import Scene, Settings
from worlds.world import ANIMAT

MAX_COVER = 0.45  # of the floor. Discs that are set down at random jam at 0.55.

Engine = Literal["auto", "kinematic", "dynamic"]


class Physics(Settings):
    engine: Engine = Field(
        "auto", description="kinematic, or dynamic, which several robots, masses and loads need"
    )
    skip_free_motion: bool = Field(True, description="ask pymunk only when the outcome is in doubt")
    clearance: float = Field(0.05, ge=0, le=1000, description="room left around random places")


class AnimatScene(Scene):
    arena: Arena = Field(Arena(), description="the floor")
    animat: Animat = Field(Animat(), description="the robots that the controller drives")
    teams: Annotated[dict[str, OtherTeam], AfterValidator(check_names)] = Field(
        {}, max_length=MAX_TEAMS, description="other robots, by name, with any key of animat"
    )
    objects: tuple[Object, ...] = Field(
        (), description="each may have an angle_degrees, count, movable, mass, role, colour, name"
    )
    physics: Physics = Field(Physics(), description="how bodies move")

    @property
    def robots(self) -> dict[str, Animat]:
        """Each team's settings, by name. The animats come first."""
        return {ANIMAT: self.animat, **self.teams}

    @property
    def each_robot(self) -> list[Animat]:
        """The settings of each robot of an arena, team by team."""
        return [team for team in self.robots.values() for _ in range(team.count)]

    def first_of(self, team: str) -> int:
        """The number of a team's first robot among those of an arena."""
        counts = [each.count for each in self.robots.values()]
        return sum(counts[: list(self.robots).index(team)])

    @property
    def engine(self) -> Engine:
        """The one that is named, or else the simpler of those that can run the scene."""
        if self.physics.engine != "auto":
            return self.physics.engine
        return "dynamic" if self._beyond_kinematic() else "kinematic"

    def _beyond_kinematic(self) -> str | None:
        """What the kinematic engine would have to ignore, if anything."""
        if self.teams or self.animat.count > 1:
            return "more than one robot"
        for key in ("mass", "strength"):
            if getattr(self.animat, key) != Animat.model_fields[key].default:
                return f"animat.{key}"
        for actuator in self.animat.actuators:
            if ACTUATORS[actuator.type].load().needs_dynamic:
                return f"a {actuator.type}"
        for index, each in enumerate(self.objects):
            if keys := each.dynamic_keys:
                return f"objects.{index}.{keys[0]}"
        return None

    def seen_by(self, team: str) -> Self:
        """The scene as a team's controller is shown it, with that team's settings as `animat`."""
        if team == ANIMAT:
            return self
        settings = self.teams[team].model_dump(exclude={"controller"})
        return self.model_copy(update={ANIMAT: Animat.model_validate(settings)})

    @model_validator(mode="before")
    @classmethod
    def _teams_inherit(cls, given: Any) -> Any:
        return inherit(given)

    @model_validator(mode="after")
    def _teams_fit(self) -> Self:
        if (count := sum(team.count for team in self.robots.values())) > MAX_ROBOTS:
            raise ValueError(f"has {count} robots in all; the limit is {MAX_ROBOTS}")
        for each in self.objects:
            if taken := self.teams.keys() & {each.name, each.role}:
                raise ValueError(f"has a team and an object called '{min(taken)}'; rename one")
        return self

    @model_validator(mode="after")
    def _engine_suits(self) -> Self:
        if self.engine == "kinematic" and (beyond := self._beyond_kinematic()):
            raise ValueError(
                f"has {beyond}, which the kinematic engine cannot simulate; "
                "set physics.engine to dynamic"
            )
        return self

    @model_validator(mode="after")
    def _crowd_fits(self) -> Self:
        crowds = [team for team in self.robots.values() if team.count > 1]
        area = sum(team.count * math.pi * team.length**2 / 4 for team in crowds)
        if (cover := area / (self.arena.width * self.arena.height)) > MAX_COVER:
            raise ValueError(
                f"has more robots than fit: they would cover {cover:.0%} of the floor, and the "
                f"limit is {MAX_COVER:.0%}. Use fewer or smaller robots, or a larger arena"
            )
        return self

    @model_validator(mode="after")
    def _sizes_suit(self) -> Self:
        arena, animat = self.arena, self.animat
        if (count := sum(each.count for each in self.objects)) > MAX_OBJECTS:
            raise ValueError(f"has {count} objects; the limit is {MAX_OBJECTS}")
        for name, team in self.robots.items():
            reach = max([team.length + team.longest_stride, *(fan.range for fan in team.fans)])
            if arena.boundary == "wrap" and reach > min(arena.width, arena.height):
                key = name if name == ANIMAT else f"teams.{name}"
                raise ValueError(
                    f"the {name} would see or step right round this wrapping arena; "
                    f"enlarge it, or cut {key}.speed, or {key}.rays.range and that of other rays"
                )
        for index, each in enumerate(self.objects):
            if each.movable and min(each.half_size) < animat.length / 20:
                raise ValueError(
                    f"objects.{index} is too thin to push; the least is a tenth of animat.length"
                )
        return self
