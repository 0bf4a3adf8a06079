"""A world as users name it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from controllers.user.scripts import Script, names_script
from controllers.user.tasks import UserTask
from controllers.user.timing import time_limit
from sandbox.names.choices import Choice
from sandbox.names.labels import digest_of
from worlds.animat.tasks.task import Task
from worlds.loading import Changes as Changes
from worlds.loading import load_scene, make_world
from worlds.settings import Scene
from worlds.spec import Spec
from worlds.world import World

# A built-in name, a scene's file or `my_task.py:MyTask`; in Python, also the class.
WorldLike = str | Path | type[Task]


@dataclass(frozen=True)
class WorldSetup:
    """A scene with its rules: all that any worker needs to build the world."""

    scene: Scene
    rules: UserTask | None = None  # or else those of the built-in that the scene names

    def build(self, size: int, seed: int) -> World[Any]:
        return make_world(self.scene, size, seed, self.rules.rules if self.rules else None)

    @cached_property
    def spec(self) -> Spec:
        return self.build(size=1, seed=0).spec

    @property
    def digest(self) -> str | None:
        """A fingerprint of the user's code, if there is any."""
        if self.rules is None or isinstance(self.rules.source, Script):
            return digest_of(self.rules and self.rules.source)
        kind = self.rules.kind
        return "".join(str(digest_of(part)) for part in (*kind.__mro__, *kind.sensors, kind.hand))

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self.rules:  # Its scene's class may not exist until the user's file has been run.
            return _restore, (self.scene.model_dump(), self.rules)
        return super().__reduce_ex__(protocol)


def find_world(world: WorldLike, changes: Changes = None) -> WorldSetup:
    """Resolve a world as it is now. A name may carry changes: `pursuit,cycles=100`."""
    source: Script | type[Task]
    if isinstance(world, str | Path):
        choice = Choice.parse(str(world))
        changes = {**(changes or {}), **choice.written}
        if not names_script(choice.name):
            return WorldSetup(load_scene(choice.name, changes))
        source = Script.read(choice.name)
    else:
        source = world
    rules = UserTask(source, time_limit())
    return WorldSetup(rules.load_scene(changes), rules)


def _restore(scene: dict[str, Any], rules: UserTask) -> WorldSetup:
    return WorldSetup(rules.kind.scene_type.model_validate(scene), rules)
