"""Animat Sandbox from Python. These are the functions that the commands call.

>>> import sandbox
>>> data = sandbox.record("pursuit", examples=80)
>>> model = sandbox.train("tree", data)
>>> sandbox.evaluate("pursuit", ["hand", model], episodes=20).to_frame().shape
(3, 8)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sandbox.installation import __version__ as __version__
from sandbox.installation import find_room_for_kernels, refuse_hidden_packages

if TYPE_CHECKING:
    from controllers.user.batched import BatchController
    from controllers.user.sequential import program as program
    from sandbox.analysis import analyse as analyse
    from sandbox.analysis.held_out import cross_validate as cross_validate
    from sandbox.experiments.check import check as check
    from sandbox.experiments.compare import compare as compare
    from sandbox.experiments.evaluate import evaluate as evaluate
    from sandbox.experiments.learn import learn as learn
    from sandbox.experiments.population import play_population as play_population
    from sandbox.experiments.population import score_population as score_population
    from sandbox.experiments.rank import rank as rank
    from sandbox.experiments.record import record as record
    from sandbox.experiments.tournament import tournament as tournament
    from sandbox.experiments.train import train as train
    from sandbox.experiments.tune import tune as tune
    from sandbox.results.results import Results as Results
    from sandbox.storage.datasets import Dataset as Dataset
    from sandbox.storage.models import Model as Model
    from sandbox.studies.reproduction import reproduce as reproduce
    from sandbox.viewer import film as film
    from sandbox.viewer import replay as replay
    from sandbox.viewer import watch as watch
    from sandbox.viewer.stepping import robot as robot
    from worlds.animat.actuators.actuator import Actuator as Actuator
    from worlds.animat.sensors.sensor import Sensor as Sensor
    from worlds.animat.tasks.task import Task as Task
    from worlds.errors import InputError as InputError
    from worlds.frame import Arc as Arc
    from worlds.frame import Disc as Disc
    from worlds.frame import Heatmap as Heatmap
    from worlds.frame import Line as Line
    from worlds.frame import Patch as Patch
    from worlds.frame import Polygon as Polygon
    from worlds.spec import BAD as BAD
    from worlds.spec import GOOD as GOOD
    from worlds.spec import HIGH as HIGH
    from worlds.spec import LOW as LOW
    from worlds.spec import Channel as Channel
    from worlds.spec import Mark as Mark
    from worlds.spec import Metric as Metric

    Controller = BatchController

refuse_hidden_packages()
find_room_for_kernels()

# Each is imported when first used, which keeps `animat --help` instant.
_HOMES = {
    "Controller": "controllers.user.batched:BatchController",
    "Dataset": "sandbox.storage.datasets",
    "InputError": "worlds.errors",
    "Model": "sandbox.storage.models",
    "Results": "sandbox.results.results",
    "analyse": "sandbox.analysis",
    "check": "sandbox.experiments.check",
    "compare": "sandbox.experiments.compare",
    "cross_validate": "sandbox.analysis.held_out",
    "evaluate": "sandbox.experiments.evaluate",
    "film": "sandbox.viewer",
    "learn": "sandbox.experiments.learn",
    "play_population": "sandbox.experiments.population",
    "program": "controllers.user.sequential",
    "rank": "sandbox.experiments.rank",
    "record": "sandbox.experiments.record",
    "replay": "sandbox.viewer",
    "reproduce": "sandbox.studies.reproduction",
    "robot": "sandbox.viewer.stepping",
    "score_population": "sandbox.experiments.population",
    "tournament": "sandbox.experiments.tournament",
    "train": "sandbox.experiments.train",
    "tune": "sandbox.experiments.tune",
    "watch": "sandbox.viewer",
    # For writing a task.
    "Actuator": "worlds.animat.actuators.actuator",
    "Sensor": "worlds.animat.sensors.sensor",
    "Task": "worlds.animat.tasks.task",
    **dict.fromkeys(["Arc", "Disc", "Heatmap", "Line", "Patch", "Polygon"], "worlds.frame"),
    **dict.fromkeys(["BAD", "GOOD", "HIGH", "LOW", "Channel", "Mark", "Metric"], "worlds.spec"),
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sandbox' has no attribute '{name}'")
    module, _, own_name = _HOMES[name].partition(":")
    return getattr(import_module(module), own_name or name)


def __dir__() -> list[str]:
    return list(_HOMES)
