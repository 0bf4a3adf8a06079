"""A controller as users name it, resolved into something that any worker can build."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from controllers.catalogue import CONTROLLERS, KEYBOARD
from controllers.learned.catalogue import REWARD_LEARNERS
from controllers.parameters import UserParameters
from controllers.rules.adapting import make_controller
from controllers.running.scripts import Script, names_script
from controllers.running.timing import time_limit
from controllers.user.batched import BatchController, is_batched
from controllers.user.controller import user_controller
from learners.catalogue import SUPERVISED
from sandbox.names.choices import Choice, combinations, varied
from sandbox.names.labels import by_label, label_of, split_name
from sandbox.simulation.setup import ControllerFactory, WorldSetup, model_factory
from worlds.arrays import listed
from worlds.catalogue import WORLDS
from worlds.errors import InputError, suggest
from worlds.world import ANIMAT

if TYPE_CHECKING:
    from sandbox.storage.models import Model

# A built-in name, a model file, `file.py:name` or a learner's name; in Python, also the thing.
ControllerLike: TypeAlias = "str | Path | Model | BatchController | Callable[..., Any]"


def find_controllers(
    given: Any, setup: WorldSetup, seed: int = 0, sweep: Mapping[str, Any] | None = None
) -> list[ControllerFactory]:
    """One controller, a list or a dict by label, each with every combination of values in `sweep`.

    A built-in controller or a model takes no values, and so stands beside them once.
    """
    if not isinstance(sweep or {}, Mapping):
        raise InputError(f'sweep must be a dict like {{"kp": [0.2, 0.5]}}, not {sweep!r:.40}.')
    variants = combinations({key: listed(values) for key, values in (sweep or {}).items()})
    found, swept = [], False
    for label, each in by_label(listed(given)).items():
        if sweep and isinstance(each, str) and _takes_settings(Choice.parse(each).name):
            factories = [find_controller(varied(each, values), setup, seed) for values in variants]
        elif (factory := find_controller(each, setup, seed)).parameters and sweep:
            factories = [factory.varied(values) for values in variants]
        else:
            found.append(replace(factory, label=label))
            continue
        swept = True
        for factory, values in zip(factories, variants, strict=True):
            found.append(replace(factory, label=varied(label, values)))
    if sweep and not swept:
        raise InputError(
            f"--sweep {', '.join(sweep)}: needs a controller of your own, or a learner. "
            "Add one, like -c me.py:steer."
        )
    return found


def find_controller(given: ControllerLike, setup: WorldSetup, seed: int = 0) -> ControllerFactory:
    """Resolve a controller. A learner is trained here, from `seed`, on the hand rule's examples."""
    label = split_name(given)[1] if isinstance(given, str) else label_of(given)
    if _is_learner(given):
        raise InputError(f"{label}: is a learner. Pass the model that sandbox.train makes of it.")
    if callable(given) or isinstance(given, BatchController) or hasattr(given, "steer"):
        if label in CONTROLLERS:  # A dataset must not take it for the built-in.
            label += "()"
        return _own(given, label, time_limit(), UserParameters.of(given, label))
    if not isinstance(given, str | Path):
        return model_factory(label, given, setup, given)

    choice = Choice.parse(label)
    name = choice.name
    if label in CONTROLLERS:
        return built_in(label, setup)
    script = Script.read(name, choice.settings.get("time_limit")) if names_script(name) else None
    if _is_learner(script.load()) if script else _takes_settings(name):
        from sandbox.imitation.teaching import teach
        from sandbox.names.learners import find_learner

        model = teach(setup, find_learner(label), built_in("hand", setup), seed=seed)
        return model_factory(label, model, setup, script)
    if script:
        values = choice.settings
        if "time_limit" in values:
            name += f",time_limit={values.pop('time_limit')}"
        parameters = UserParameters.of(script.load(), name)
        texts = {key: choice.written[key] for key in values if parameters.kinds.get(key) is str}
        return _own(script, label, script.seconds, parameters.changed(values | texts))
    if name in CONTROLLERS:
        raise InputError(f"{label}: {name} has no parameters. Write just {name}.")
    if label.lower().endswith(".csv"):
        raise InputError(f"{label}: is a dataset. First: animat train tree {label} -o model.npz")
    if label.endswith(".npz") or Path(label).is_file():
        from sandbox.storage.models import Model

        return model_factory(label, Model.load(label), setup, Path(label))
    if label == KEYBOARD:
        raise InputError("'keyboard' needs a window: use it with watch, or as record's -c.")
    raise InputError(
        f"'{label}' is not a controller, a learner, a model (.npz) or file.py:function. "
        + suggest(label, [*CONTROLLERS, KEYBOARD, *SUPERVISED])
    )


def _own(source: Any, label: str, seconds: float, parameters: UserParameters) -> ControllerFactory:
    build = partial(user_controller, source, label, seconds, variants=[parameters])
    return ControllerFactory(label, build, source, parameters=parameters)


def _takes_settings(name: str) -> bool:
    """Whether this names a user's file or a learner. One from reward is refused later."""
    is_learner = name in SUPERVISED or name in REWARD_LEARNERS or name.startswith("sklearn:")
    return is_learner or names_script(name)


def _is_learner(code: Any) -> bool:
    return hasattr(code, "fit") and not is_batched(code)


def built_in(name: str, setup: WorldSetup) -> ControllerFactory:
    """A controller from the catalogue, or the `hand` rule of a user's task."""
    task, rules = setup.scene.task, setup.rules
    if name == "hand" and rules and (own := rules.hand(setup.team)):
        return ControllerFactory(name, partial(user_controller, own, name, rules.seconds))
    if has_built_in(name, setup):
        return ControllerFactory(name, partial(make_controller, name, task=_built_in_task(setup)))
    if name == "hand":
        raise InputError(
            f"{task} has no hand rule. Add `def hand(senses)` to the class, or name another "
            "controller or teacher."
        )
    tasks = " and ".join(CONTROLLERS[name].paths)
    raise InputError(f"'{name}' drives only in {tasks}, not in {task}.")


def has_built_in(name: str, setup: WorldSetup) -> bool:
    own_hand = name == "hand" and setup.rules and setup.rules.hand(setup.team)
    listed = name in CONTROLLERS and CONTROLLERS[name].path(_built_in_task(setup), setup.team)
    return bool(own_hand or listed)


def has_hand(setup: WorldSetup) -> bool:
    return has_built_in("hand", setup)


def _built_in_task(setup: WorldSetup) -> str:
    """A subclass inherits its parent's controllers, unless it adds senses."""
    rules = setup.rules
    if (
        rules
        and rules.parent
        and set(rules.kind.sensors) <= set(WORLDS[rules.parent].load().sensors)
    ):
        return rules.parent
    return setup.scene.task


def teacher_of(factory: ControllerFactory, setup: WorldSetup) -> ControllerFactory | None:
    """The teacher of a model, if that is built in: a model's file must not name code to run."""
    origin = factory.model.origin if factory.model else {}
    name, taught_in = str(origin.get("teacher")), origin.get("scene")
    same_task = isinstance(taught_in, dict) and taught_in.get("task") == setup.scene.task
    same_team = origin.get("team", ANIMAT) == setup.team
    known = same_task and same_team and has_built_in(name, setup)
    return built_in(name, setup) if known else None
