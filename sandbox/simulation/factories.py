"""A controller as something that any worker can build."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from controllers.controller import Controller
from sandbox.names.worlds import WorldSetup
from worlds.world import World

if TYPE_CHECKING:
    from sandbox.storage.models import Model


@dataclass(frozen=True)
class ControllerFactory:
    label: str  # as the user typed it
    build: Callable[[World[Any]], Controller]
    source: Any = None  # the user's script, file or object behind it, to notice a change
    model: "Model | None" = None


def model_factory(
    label: str, model: "Model", setup: WorldSetup, source: Any = None
) -> ControllerFactory:
    model.check_fits(setup, label)
    model.note_differences(setup.scene, label)
    return ControllerFactory(label, model.controller, source, model)
