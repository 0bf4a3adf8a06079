"""A world as users name it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from controllers.catalogue import CONTROLLERS, make_controller
from controllers.controller import Controller
from controllers.user.controller import user_controller
from controllers.user.scripts import Script, names_script
from controllers.user.tasks import UserTask
from controllers.user.timing import time_limit
from sandbox.names.choices import Choice
from sandbox.names.labels import digest_of
from worlds.animat.scene import AnimatScene
from worlds.animat.scene.teams import ANIMAT
from worlds.animat.tasks.task import Task
from worlds.animat.teams import TeamView
from worlds.errors import InputError, suggest
from worlds.loading import Changes, load_scene, make_world
from worlds.settings import Scene
from worlds.spec import Spec
from worlds.world import World

# A built-in name, a scene's file or `my_task.py:MyTask`; in Python, also the class.
WorldLike = str | Path | type[Task]


class Driver(NamedTuple):
    """What drives a team, in a form that any worker can build."""

    label: str
    build: Callable[[World[Any]], Controller]
    source: Any = None  # the user's script, file or object behind it, to notice a change


@dataclass(frozen=True)
class WorldSetup:
    """A scene with its rules and its teams' drivers: all that a worker needs to build the world."""

    scene: Scene
    rules: UserTask | None = None  # or else those of the built-in that the scene names
    drivers: Mapping[str, Driver] = field(default_factory=dict)  # by team, in place of the scene's

    @property
    def team(self) -> str:
        """The team that the loop drives."""
        return ANIMAT

    @property
    def teams(self) -> dict[str, str]:
        """The other teams, each with the name of the controller that the scene gives it."""
        return {name: team.controller for name, team in getattr(self.scene, "teams", {}).items()}

    def build(self, size: int, seed: int) -> World[Any]:
        return self.build_driven(size, seed, self.teams)

    def build_driven(self, size: int, seed: int, teams: Iterable[str] = ()) -> World[Any]:
        """The world, with controllers for only these of its other teams."""
        world = make_world(self.scene, size, seed, self.rules.rules if self.rules else None)
        for name in teams:
            view, driver = world.teams[name], self.driver(name)
            view.controller, view.label = driver.build(view), driver.label
        return world

    @cached_property
    def spec(self) -> Spec:
        return self.build_driven(size=1, seed=0).spec

    @property
    def origin(self) -> dict[str, Any]:
        """What a dataset or a model notes of the world that it came from."""
        drivers = {name: driver.label for name, driver in self.drivers.items()}
        teams = {"teams": drivers} if drivers else {}
        return {"scene": self.scene.model_dump(mode="json"), **teams}

    def seen_by(self, team: str) -> "TeamSetup":
        """The same world, as one of the other teams plays it."""
        if team not in self.teams:
            advice = suggest(team, self.teams) if self.teams else "Add it under the scene's teams."
            if team == ANIMAT:
                advice = "The animats are driven by -c."
            raise InputError(f"{self.scene.task} has no other team called '{team}'. {advice}")
        scene = cast(AnimatScene, self.scene).seen_by(team)
        return TeamSetup(scene, self.rules, whole=self, name=team)

    def driver(self, team: str) -> Driver:
        """What drives a team unless the loop does. For the animats, that is by default `hand`."""
        if team in self.drivers:
            return self.drivers[team]
        if team == ANIMAT:
            return self.built_in("hand")
        try:
            return self.seen_by(team).built_in(self.teams[team])
        except InputError as error:
            raise InputError(
                f"teams.{team}.controller: {error} Or use --team {team}=CONTROLLER."
            ) from None

    def has_built_in(self, name: str) -> bool:
        own_hand = name == "hand" and self.rules and self.rules.hand(self.team)
        return bool(own_hand or (name in CONTROLLERS and self._written_for(name)))

    def built_in(self, name: str) -> Driver:
        """A controller from the catalogue, or the `hand` rule of a user's task."""
        if name == "hand" and self.rules and (own := self.rules.hand(self.team)):
            return Driver(name, partial(user_controller, own, name, self.rules.seconds))
        if task := self._written_for(name):
            return Driver(name, partial(make_controller, name, task=task))
        if name == "hand":
            raise InputError(
                f"{self.scene.task} has no hand rule. Add `def hand(senses)` to the class, or name "
                "another controller or teacher."
            )
        tasks = " and ".join(CONTROLLERS[name].paths)
        raise InputError(f"'{name}' drives only in {tasks}, not in {self.scene.task}.")

    def _written_for(self, name: str) -> str | None:
        """The key under which the catalogue has this controller for this task and team.

        A subclass inherits its parent's controllers, unless it adds senses.
        """
        task, entry = self.scene.task, CONTROLLERS[name]
        if self.rules and self.rules.parent and not self.rules.kind.sensors:
            task = self.rules.parent
        if f"{task}/{self.team}" in entry.paths:
            return f"{task}/{self.team}"
        return task if entry.path(task) else None

    @property
    def digest(self) -> str | None:
        """A fingerprint of the user's code, if there is any."""
        if self.rules is None or isinstance(self.rules.source, Script):
            return digest_of(self.rules and self.rules.source)
        kind = self.rules.kind
        return "".join(str(digest_of(part)) for part in (*kind.__mro__, *kind.sensors, kind.hand))

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self.rules:  # Its scene's class may not exist until the user's file has been run.
            return _restore, (self.scene.model_dump(), self.rules, self.drivers)
        return super().__reduce_ex__(protocol)


@dataclass(frozen=True)
class TeamSetup(WorldSetup):
    """A world in which the loop drives one of the other teams, and the animats are left to act."""

    _: KW_ONLY
    whole: WorldSetup
    name: str

    @property
    def team(self) -> str:
        return self.name

    @property
    def origin(self) -> dict[str, Any]:
        return self.whole.origin | super().origin | {"team": self.name}

    @cached_property
    def spec(self) -> Spec:
        spec: Spec = self.whole.build_driven(size=1, seed=0).teams[self.name].spec
        return spec

    def build(self, size: int, seed: int) -> World[Any]:
        world = self.whole.build_driven(size, seed, self.teams.keys() - {self.name})
        view: TeamView = world.teams[self.name]
        view.animats = self.whole.driver(ANIMAT).build(world)
        return view

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.whole.seen_by, (self.name,)


def find_world(world: WorldLike, changes: Changes = None) -> WorldSetup:
    """Resolve a world as it is now. A name may carry changes: `pursuit,cycles=100`."""
    source: Script | type[Task]
    if isinstance(world, str | Path):
        choice = Choice.parse(str(world))
        changes = {**(changes or {}), **choice.written}
        if not names_script(choice.name):
            return _checked(WorldSetup(load_scene(choice.name, changes)))
        source = Script.read(choice.name)
    else:
        source = world
    rules = UserTask(source, time_limit())
    return _checked(WorldSetup(rules.load_scene(changes), rules))


def _checked(setup: WorldSetup) -> WorldSetup:
    """Refuse a scene that names a team's controller from outside the catalogue."""
    for team, name in setup.teams.items():
        if name not in CONTROLLERS:
            raise InputError(
                f"teams.{team}.controller cannot be '{name:.60}'. {suggest(name, CONTROLLERS)} "
                f"A scene names only built-in ones; give any other as --team {team}=CONTROLLER."
            )
    return setup


def _restore(scene: dict[str, Any], rules: UserTask, drivers: Mapping[str, Driver]) -> WorldSetup:
    return WorldSetup(rules.kind.scene_type.model_validate(scene), rules, drivers)
