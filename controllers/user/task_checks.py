"""The mistakes that a user's task or sensor can make, each reported with its place and its fix."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from numbers import Real
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from controllers.user.chance import borrowed_generators, position
from controllers.user.errors import definition, describe_error
from controllers.user.timing import Timer
from worlds.animat.robots import Robots
from worlds.animat.scene.robots import SensorSettings
from worlds.animat.sensors.sensor import Sensor
from worlds.animat.tasks.task import Task
from worlds.animat.world import AnimatWorld
from worlds.arrays import Floats
from worlds.errors import InputError, suggest
from worlds.frame import Reading, Shape
from worlds.spec import Channel, Mark, Metric, Symbol, ranges
from worlds.world import Events

COUNTS = ("cycle", "episode")  # totalled beside the events
# Names that `senses`, datasets or tables of results already use.
TAKEN_BY_SENSES = ("rays", "values", "legal", "random", "why", "robot", "d1", "d2", *COUNTS)
TAKEN_BY_RESULTS = ("world", "controller", "examples", "run", "episodes", "error")
CHECKED_ARENAS = 5  # With one, a wrong axis would go unnoticed.


def check_declarations(task: type[Task], place: str) -> None:
    """Check the class attributes, before anything is built from them."""
    sensors_are_right = _holds(task.sensors, type) and all(
        issubclass(each, Sensor) and not inspect.isabstract(each) for each in task.sensors
    )
    examples = {
        'metrics = [Metric("score", better=HIGH)]': _holds(task.metrics, Metric) and task.metrics,
        'reward = {"score": 1}': _maps_to(task.reward, Real),
        'team_rewards = {"prey": {"score": -1}}': _maps_to(task.team_rewards, Mapping)
        and all(_maps_to(each, Real) for each in task.team_rewards.values()),
        'marks = {"score": GOOD}': _maps_to(task.marks, Mark),
        "sensors = [MySensor], a subclass of Sensor with a method read": sensors_are_right,
        "def hand(senses), with no self": task.hand is None or _takes_senses(task.hand),
    }
    for example, is_right in examples.items():
        if not is_right:
            raise InputError(f"{place} needs a line like: {example}")
    symbols = get_args(Symbol)
    for event, mark in task.marks.items():
        if mark.symbol not in symbols:
            raise InputError(
                f"{place}.marks: '{event}' cannot have the symbol {mark.symbol!r:.20}. "
                f"Use one of: {' '.join(symbols)}"
            )
    if not any(metric.better for metric in task.metrics):
        raise InputError(f"{place}.metrics: give one of them better=HIGH or better=LOW.")
    _check_names((each.name for each in task.metrics), TAKEN_BY_RESULTS, f"{place}: the metric")


def try_out(task: type[Task], scene: Any, place: str) -> None:
    """Play one cycle, and check what it gives against what the task declares."""
    arenas = np.arange(CHECKED_ARENAS)
    with borrowed_generators():
        before = position()
        world = AnimatWorld(scene, CHECKED_ARENAS, 0, task)
        percept = world.reset(arenas, arenas)
        events = world.step(percept, np.ones((len(percept.values), 2))).events
        if position() != before:
            raise InputError(
                f"{place}: draws from random or numpy.random, so its episodes could not be "
                "repeated. Use robots.random(columns)."
            )
    sensors = [kind(world.team, SensorSettings(type="")) for kind in task.sensors]
    own = [channel.name for sensor in sensors for channel in sensor.channels]
    others = world.spec.sense_names[: len(world.spec.senses) - len(own)]
    _check_names(own, (*TAKEN_BY_SENSES, *others), f"{place}: the channel")

    metrics = [*task.metrics, *(each.minus for each in task.metrics if each.minus)]
    _check_events((each.event for each in metrics), [*events, *COUNTS], f"{place}.metrics")
    _check_events((each.per for each in metrics), [*events, *COUNTS, "end"], f"{place}.metrics")
    _check_events(task.reward, [*events, "cycle"], f"{place}.reward")
    for team, reward in task.team_rewards.items():
        if team not in scene.teams:
            raise InputError(f"{place}.team_rewards: its scene has no other team called '{team}'.")
        _check_events(reward, [*events, "cycle"], f"{place}.team_rewards")
    _check_events(task.marks, list(events), f"{place}.marks")


@lru_cache(maxsize=64)
def guarded(kind: Any, seconds: float) -> Any:
    """A subclass of a task or a sensor, whose methods are timed and whose answers are checked."""
    members: dict[str, Any] = {"__module__": __name__}
    for name, check in (TASK_METHODS if issubclass(kind, Task) else SENSOR_METHODS).items():
        if (method := getattr(kind, name)) is not getattr(Task, name, None):
            members[name] = _guard(method, check, f"{kind.__name__}.{name}", seconds)
    if issubclass(kind, Task):
        own_objects = _guard(kind.own_objects, None, f"{kind.__name__}.own_objects", seconds)
        members["own_objects"] = staticmethod(own_objects)
        members["sensors"] = [guarded(sensor, seconds) for sensor in kind.sensors]
    return type(kind.__name__, (kind,), members)


def _guard(method: Any, check: Any, label: str, seconds: float) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        with Timer(seconds, lambda: 0, label):
            try:
                answer = method(*arguments, **options)
            except InputError:
                raise
            except (Exception, SystemExit) as error:
                raise InputError(f"{describe_error(error, definition(method))} ({label})") from None
        try:
            return check(answer, *arguments, **options) if check else answer
        except ValueError as fault:
            raise InputError(f"{definition(method)}: {label} {fault}.") from None

    return call


def _events(answer: Any, task: Task, robots: Robots) -> Events:
    if not isinstance(answer, Mapping) or not all(isinstance(name, str) for name in answer):
        raise ValueError(f'must return a dict like {{"score": amounts}}, not {answer!r:.40}')
    first = vars(task).setdefault("_event_names", sorted(answer))
    if sorted(answer) != first:
        raise ValueError(
            f"returned {first} and later {sorted(answer)}. Always return the same names, "
            "with zeros where nothing happened"
        )
    if taken := answer.keys() & COUNTS:
        raise ValueError(f"returned '{min(taken)}', which is counted for you. Choose another name")
    return {name: _numbers(answer[name], (len(robots),), f"'{name}'") for name in first}


def _ended(answer: Any, task: Task, robots: Robots, events: Events) -> Any:
    if answer is None:
        return None
    ended = _numbers(answer, (len(robots),), "its answer")
    if ended.dtype != bool:
        raise ValueError("must return booleans. Compare the numbers, as in amounts > 0")
    return ended


def _channels(answer: None, sensor: Sensor, *_: Any) -> None:
    channels = getattr(sensor, "channels", ())
    if not (_holds(channels, Channel) and channels):
        raise ValueError('found no channels. Add a line like: channels = [Channel("smell", 0, 1)]')


def _readings(answer: Any, sensor: Sensor, robots: Robots) -> Floats:
    if len(sensor.channels) == 1 and getattr(answer, "ndim", 0) == 1:
        answer = np.asarray(answer)[:, None]
    readings = _numbers(answer, (len(robots), len(sensor.channels)), "the readings").astype(float)
    low, high = ranges(sensor.channels)
    for row, column in np.argwhere((readings < low - 1e-9) | (readings > high + 1e-9)):
        if (channel := sensor.channels[column]).bounded:
            raise ValueError(
                f"gave {readings[row, column]:g} for '{channel.name}', whose range is "
                f"{channel.low:g} to {channel.high:g}. Clip it, or widen the Channel"
            )
    return readings


def _shapes(answer: Any, *_: Any) -> Any:
    if not _holds(answer, Shape | Reading):
        raise ValueError(f"must return a list of Disc, Line or Polygon, not {answer!r:.40}")
    return answer


TASK_METHODS = {
    **dict.fromkeys(["__init__", "place", "situations", "roles", "layout"]),
    "events": _events,
    "ended": _ended,
    "shapes": _shapes,
}
SENSOR_METHODS = {"__init__": _channels, "read": _readings, "shapes": _shapes}


def _numbers(given: Any, shape: tuple[int, ...], what: str) -> NDArray[Any]:
    """A copy as booleans or floats, since the user's code may write to its array again."""
    array = np.array(given)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"must give numbers for {what}, not {given!r:.40}")
    if array.shape != shape:
        raise ValueError(
            f"must give {what} the shape {shape}, with a row for each robot, not {array.shape}"
        )
    if not np.isfinite(array).all():
        raise ValueError(f"gave NaN or infinity in {what}. Look for a division by zero")
    return array if array.dtype == bool else array.astype(float, copy=False)


def _holds(given: Any, kind: Any) -> bool:
    return isinstance(given, list | tuple) and all(isinstance(each, kind) for each in given)


def _maps_to(given: Any, kind: type) -> bool:
    return isinstance(given, Mapping) and _holds(list(given.values()), kind)


def _takes_senses(hand: Any) -> bool:
    try:
        return inspect.isclass(hand) or bool(inspect.signature(hand).bind(None))
    except TypeError:
        return False


def _check_names(names: Iterable[str], reserved: Iterable[str], what: str) -> None:
    taken = set(reserved)
    for name in names:
        if name in taken or not str(name).isidentifier():
            fault = "has a name that is taken" if name in taken else "must be named in one word"
            raise InputError(f"{what} '{name}' {fault}. Rename it.")
        taken.add(name)


def _check_events(names: Iterable[str], known: list[str], place: str) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{place}: '{name}' is not an event. {suggest(str(name), known)}")
