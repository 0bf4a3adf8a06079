"""A world as users name it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sandbox.names.choices import Choice
from worlds.loading import Changes as Changes
from worlds.loading import load_scene, make_world
from worlds.settings import Scene
from worlds.spec import Spec
from worlds.world import World


@dataclass(frozen=True)
class WorldSetup:
    """A scene with its rules: all that any worker needs to build the world."""

    scene: Scene

    def build(self, size: int, seed: int) -> World[Any]:
        return make_world(self.scene, size, seed)

    @cached_property
    def spec(self) -> Spec:
        return self.build(size=1, seed=0).spec


def find_world(world: str | Path, changes: Changes = None) -> WorldSetup:
    """Resolve a built-in name or a file, which may carry changes: `pursuit,cycles=100`."""
    choice = Choice.parse(str(world))
    return WorldSetup(load_scene(choice.name, {**(changes or {}), **choice.written}))
