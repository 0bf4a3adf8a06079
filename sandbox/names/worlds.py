"""A world as users name it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sandbox.names.choices import Choice
from worlds.catalogue import load_scene, make_world
from worlds.settings import Scene
from worlds.world import Spec

Changes = Mapping[str, Any] | None  # by dotted key, as with --set


def find_scene(world: str | Path, changes: Changes = None) -> Scene:
    """The scene of a built-in name or a file, which may carry changes: `pursuit,cycles=100`."""
    choice = Choice.parse(str(world))
    return load_scene(choice.name, {**(changes or {}), **choice.written})


def spec_of(scene: Scene) -> Spec:
    return make_world(scene, size=1, seed=0).spec
