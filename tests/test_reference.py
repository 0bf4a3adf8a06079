"""The generated reference is current, and leaves nothing out."""

import inspect
import runpy
from pathlib import Path

import pytest

import sandbox
from worlds.catalogue import SENSORS, WORLDS
from worlds.loading import load_scene

DOCS = Path(__file__).parents[1] / "docs"
SCRIPT = runpy.run_path(str(DOCS / "make_reference.py"))
FUNCTIONS = [name for name in dir(sandbox) if inspect.isfunction(getattr(sandbox, name))]


def test_pages_are_current():
    for path, text in SCRIPT["pages"]().items():
        assert path.read_text("utf-8") == text, "Run `make reference`."


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function_documents_its_arguments(name):
    function = getattr(sandbox, name)
    assert list(SCRIPT["described"](function)[1]) == list(inspect.signature(function).parameters)


def test_every_key_of_every_world_and_sensor_is_listed():
    page = (DOCS / "reference/scene-keys.md").read_text("utf-8")
    kinds = [type(load_scene(world)) for world in WORLDS]
    kinds += [entry.load().settings_type for entry in SENSORS.values()]
    keys = {key for kind in kinds for key in SCRIPT["keys"](kind)}
    assert {"animat.rays.count", "arena.map.smooth", "start.theta2", "half_distance"} <= keys
    assert [key for key in keys if f"{key}` |" not in page] == []
