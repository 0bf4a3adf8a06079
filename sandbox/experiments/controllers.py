"""A controller as users name it, resolved into something that any worker can build."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from controllers.catalogue import CONTROLLERS, KEYBOARD
from controllers.user.batched import Controller, is_batched
from controllers.user.controller import user_controller
from controllers.user.scripts import Script, names_script
from controllers.user.timing import time_limit
from learners.catalogue import SUPERVISED
from learners.evolution.catalogue import EVOLUTION
from learners.online.catalogue import ONLINE
from sandbox.names.choices import Choice
from sandbox.names.labels import label_of, split_name
from sandbox.names.worlds import Driver, WorldSetup
from sandbox.simulation.factories import ControllerFactory, model_factory
from worlds.animat.scene.teams import ANIMAT
from worlds.errors import InputError, suggest

if TYPE_CHECKING:
    from sandbox.storage.models import Model

# A built-in name, a model file, `file.py:name` or a learner's name; in Python, also the thing.
ControllerLike: TypeAlias = "str | Path | Model | Controller | Callable[..., Any]"
Teams: TypeAlias = "Mapping[str, ControllerLike] | None"  # by team, as with --team


def find_controller(given: ControllerLike, setup: WorldSetup, seed: int = 0) -> ControllerFactory:
    """Resolve a controller. A learner is trained here, from `seed`, on the hand rule's examples."""
    label = split_name(given)[1] if isinstance(given, str) else label_of(given)
    if _is_learner(given):
        raise InputError(f"{label}: is a learner. Pass the model that sandbox.train makes of it.")
    if callable(given) or isinstance(given, Controller):
        if label in CONTROLLERS:  # A dataset must not take it for the built-in.
            label += "()"
        return ControllerFactory(label, partial(user_controller, given, label, time_limit()), given)
    if not isinstance(given, str | Path):
        return model_factory(label, given, setup, given)

    choice = Choice.parse(label)
    name = choice.name
    if label in CONTROLLERS:
        return ControllerFactory(*setup.built_in(label))
    script = Script.read(name, choice.settings.get("time_limit")) if names_script(name) else None
    if (
        name in SUPERVISED
        or name in ONLINE | EVOLUTION  # which find_learner refuses, with advice
        or name.startswith("sklearn:")
        or (script and _is_learner(script.load()))
    ):
        from sandbox.imitation.teaching import teach
        from sandbox.imitation.training import find_learner

        model = teach(setup, find_learner(label), find_controller("hand", setup), seed=seed)
        return model_factory(label, model, setup, script)
    if script:
        if unknown := choice.settings.keys() - {"time_limit"}:
            raise InputError(f"{label}: has no setting {min(unknown)}, only time_limit.")
        return ControllerFactory(
            label, partial(user_controller, script, label, script.seconds), script
        )
    if label.lower().endswith(".csv"):
        raise InputError(f"{label}: is a dataset. First: animat train tree {label} -o model.npz")
    if label.endswith(".npz") or Path(label).is_file():
        from sandbox.storage.models import Model

        return model_factory(label, Model.load(label), setup, Path(label))
    if label == KEYBOARD:
        commands = "watch or record" if setup.team == ANIMAT else "watch"
        raise InputError(f"'keyboard' needs a window: use it with {commands}.")
    raise InputError(
        f"'{label}' is not a controller, a learner, a model (.npz) or file.py:function. "
        + suggest(label, [*CONTROLLERS, KEYBOARD, *SUPERVISED])
    )


def _is_learner(code: Any) -> bool:
    return hasattr(code, "fit") and not is_batched(code)


def with_teams(
    setup: WorldSetup,
    teams: Teams,
    seed: int = 0,
    find: Callable[[Any, WorldSetup, int], ControllerFactory] = find_controller,
) -> WorldSetup:
    """The world with `teams` driven as they say, and any other teams as the scene says."""
    if not isinstance(teams or {}, Mapping):
        raise InputError(f'teams must be a dict like {{"prey": "random"}}, not {teams!r:.40}.')
    views = {name: setup.seen_by(name) for name in teams or {}}
    drivers = dict(setup.drivers)
    for name, given in (teams or {}).items():
        factory = find(given, views[name], seed)
        drivers[name] = Driver(factory.label, factory.build, factory.source)
    return replace(setup, drivers=drivers) if teams else setup


def has_hand(setup: WorldSetup) -> bool:
    """Whether the world has a hand-written rule. If not, `find_controller` refuses "hand"."""
    return setup.has_built_in("hand")


def teacher_of(factory: ControllerFactory, setup: WorldSetup) -> ControllerFactory | None:
    """The teacher of a model, if that is built in: a model's file must not name code to run."""
    origin = factory.model.origin if factory.model else {}
    name, taught_in = str(origin.get("teacher")), origin.get("scene")
    same_task = isinstance(taught_in, dict) and taught_in.get("task") == setup.scene.task
    same_team = origin.get("team", ANIMAT) == setup.team
    known = same_task and same_team and setup.has_built_in(name)
    return find_controller(name, setup) if known else None
