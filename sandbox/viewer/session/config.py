"""From the names that a user gives to a race that is ready to run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

from controllers.catalogue import KEYBOARD
from controllers.keyboard import keyboard_for
from learners.online.catalogue import ONLINE
from sandbox.experiments.controllers import ControllerLike, Driver, find_driver, teacher_of
from sandbox.names.choices import Choice
from sandbox.names.labels import by_label, listed
from sandbox.names.worlds import Changes, find_scene
from sandbox.reinforcement.learning import learning_driver
from sandbox.viewer.session.run import TRAIL, Lane
from sandbox.viewer.session.session import Race
from worlds.catalogue import make_world
from worlds.errors import InputError
from worlds.randomness import derive
from worlds.settings import Scene

MAX_LANES = 9

Controllers: TypeAlias = "ControllerLike | Sequence[ControllerLike] | Mapping[str, ControllerLike]"


@dataclass(frozen=True)
class Lineup:
    """Everything for a race, which is the same however often it is run."""

    title: str
    scene: Scene
    drivers: Sequence[Driver]
    seed: int  # of the worlds

    @classmethod
    def read(
        cls,
        world: str | Path,
        controllers: Controllers,
        seed: int = 0,
        changes: Changes = None,
    ) -> Self:
        """Read the scene and the users' files as they are now, and train any learners."""
        named = by_label(listed(controllers))
        if not 1 <= len(named) <= MAX_LANES:
            raise InputError(f"Give from 1 to {MAX_LANES} controllers to watch, not {len(named)}.")
        scene = find_scene(world, changes)
        drivers = [
            replace(_driver(given, scene, seed), label=name) for name, given in named.items()
        ]
        return cls(str(world), scene, drivers, derive(seed, "testing"))  # as `evaluate` does

    def race(self, episode: int = 0, trail: int = TRAIL) -> Race:
        lanes = [
            Lane(
                make_world(self.scene, 1, self.seed), driver, teacher_of(driver, self.scene), trail
            )
            for driver in self.drivers
        ]
        return Race(self.title, lanes, episode)


def has_keyboard(controllers: Controllers) -> bool:
    return KEYBOARD in by_label(listed(controllers)).values()


def _driver(given: ControllerLike, scene: Scene, seed: int) -> Driver:
    if given == KEYBOARD:
        return Driver(KEYBOARD, keyboard_for)
    if isinstance(given, str) and Choice.parse(given).name in ONLINE:
        return learning_driver(given, scene, seed)
    return find_driver(given, scene, seed)
