"""A controller as users name it, resolved into something that any worker can build."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from controllers.catalogue import CONTROLLERS, KEYBOARD, make_controller
from controllers.controller import Controller
from controllers.user.controller import UserController
from controllers.user.scripts import Script, names_script
from controllers.user.timing import time_limit
from learners.catalogue import SUPERVISED
from learners.online.catalogue import ONLINE
from sandbox.names.choices import Choice
from sandbox.names.labels import label_of
from sandbox.names.worlds import spec_of
from worlds.errors import InputError, suggest
from worlds.settings import Scene
from worlds.world import World

if TYPE_CHECKING:
    from sandbox.storage.models import Model

# A built-in name, a model file, `file.py:name` or a learner's name; in Python, also the thing.
ControllerLike: TypeAlias = "str | Path | Model | Callable[..., Any]"


@dataclass(frozen=True)
class ControllerFactory:
    label: str  # as the user typed it
    build: Callable[[World[Any]], Controller]
    source: Any = None  # the user's script, file or object behind it, to notice a change
    model: "Model | None" = None


def find_controller(given: ControllerLike, scene: Scene, seed: int = 0) -> ControllerFactory:
    """A learner is trained on the spot, from `seed`, on examples of the hand rule."""
    label = label_of(given)
    if hasattr(given, "fit") and not isinstance(given, str | Path):
        raise InputError(f"{label}: is a learner. Pass the model that sandbox.train makes of it.")
    if callable(given):
        label += "()" * (label in CONTROLLERS)  # A dataset must not take it for the built-in.
        return ControllerFactory(label, partial(UserController, given, label, time_limit()), given)
    if not isinstance(given, str | Path):
        return model_factory(label, given, scene, given)

    choice = Choice.parse(label)
    name = choice.name
    if label in CONTROLLERS:
        if not CONTROLLERS[label].path(scene.task):
            tasks = " and ".join(CONTROLLERS[label].paths)
            raise InputError(f"'{label}' drives only in {tasks}, not in {scene.task}.")
        return ControllerFactory(label, partial(make_controller, label))
    refuse_online(label)
    script = Script.read(name, choice.settings.get("time_limit")) if names_script(name) else None
    if (
        name in SUPERVISED
        or name.startswith("sklearn:")
        or (script and hasattr(script.load(), "fit"))
    ):
        from sandbox.imitation.teaching import teach
        from sandbox.imitation.training import find_learner

        model = teach(scene, find_learner(label), find_controller("hand", scene), seed=seed)
        return model_factory(label, model, scene, script)
    if script:
        if unknown := choice.settings.keys() - {"time_limit"}:
            raise InputError(f"{label}: has no setting {min(unknown)}, only time_limit.")
        return ControllerFactory(
            label, partial(UserController, script, label, script.seconds), script
        )
    if label.lower().endswith(".csv"):
        raise InputError(f"{label}: is a dataset. First: animat train tree {label} -o model.npz")
    if label.endswith(".npz") or Path(label).is_file():
        from sandbox.storage.models import Model

        return model_factory(label, Model.load(label), scene, Path(label))
    if label == KEYBOARD:
        raise InputError("'keyboard' needs a window: use it with watch or record.")
    raise InputError(
        f"'{label}' is not a controller, a learner, a model (.npz) or file.py:function. "
        + suggest(label, [*CONTROLLERS, KEYBOARD, *SUPERVISED])
    )


def refuse_online(label: str) -> None:
    """For commands that take a finished controller, or a learner from examples."""
    if Choice.parse(label).name in ONLINE:
        raise InputError(
            f"'{label}' learns by trial and error, not from examples. Run: animat learn WORLD "
            f"-l {label} -o model.npz (add --watch to see it), and then use -c model.npz."
        )


def model_factory(
    label: str, model: "Model", scene: Scene, source: Any = None
) -> ControllerFactory:
    model.check_fits(spec_of(scene), label)
    model.note_differences(scene, label)
    return ControllerFactory(label, model.controller, source, model)


def teacher_of(factory: ControllerFactory, scene: Scene) -> ControllerFactory | None:
    """Only a built-in teacher is looked up: a model file must not name code to run."""
    origin = factory.model.origin if factory.model else {}
    name, taught_in = str(origin.get("teacher")), origin.get("scene")
    same_task = isinstance(taught_in, dict) and taught_in.get("task") == scene.task
    known = name in CONTROLLERS and CONTROLLERS[name].path(scene.task)
    return find_controller(name, scene) if known and same_task else None
