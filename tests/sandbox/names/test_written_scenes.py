"""A scene that stands in Python code, as text or as a dict."""

from copy import deepcopy

import numpy as np
import pytest

import sandbox
from sandbox.names.worlds import find_world
from worlds.errors import InputError

TEXT = """
    # Commas, like these,a=1, are no settings here.
    task: obstacle-avoidance
    cycles: 20
    animat: {position: [0.2, 0.2]}
"""
DICT = {"task": "obstacle-avoidance", "cycles": 20, "animat": {"position": (0.2, 0.2)}}
LINE = "{task: obstacle-avoidance, cycles: 20, animat: {position: [0.2, 0.2]}}"
NAME = "obstacle-avoidance,cycles=20,animat.position=[0.2, 0.2]"


@pytest.mark.parametrize("scene", [TEXT, DICT, LINE])
def test_it_is_the_same_scene_and_is_left_unchanged(scene):
    before, changes = deepcopy(scene), {"animat.rays.count": 3}
    assert find_world(scene, changes).scene == find_world(NAME, changes).scene
    assert scene == before
    assert {row.world for row in sandbox.evaluate(scene, episodes=2, jobs=1).rows} == {"scene"}


def test_compare_numbers_several():
    worlds = [TEXT, DICT, NAME]
    rows = sandbox.compare(worlds, controllers="hand", runs=2, episodes=2, jobs=1).to_frame()
    rows = rows[(rows.metric == "coverage") & (rows.controller == "hand")]
    assert list(rows.world) == ["scene", "scene #2", NAME]
    assert rows.value.nunique() == 1


def test_a_comparisons_own_plan_holds_its_scenes(tmp_path):
    elsewhere = DICT | {"animat": {"position": np.array([1.0, 1.0])}}
    options = {"test_in": [elsewhere], "examples": 10, "runs": 2, "episodes": 2, "jobs": 1}
    changes = {"animat.rays.count": np.int64(3)}
    first = sandbox.compare([TEXT, DICT], "tree", changes=changes, output=tmp_path, **options)
    plan = tmp_path / "comparison.yaml"
    assert sandbox.compare(plan=plan, jobs=1).runs().equals(first.runs())


@pytest.mark.parametrize("name", ["corner", "tree", "random"])
def test_a_plans_scene_may_have_any_name_and_be_swept(tmp_path, name):
    plan = tmp_path / "plan.yaml"
    plan.write_text(f"scenes: {{{name}: {LINE}}}\nworlds: [{name}, {{name: {name}, cycles: [5]}}]")
    options = {"learners": "tree", "examples": 10, "runs": 2, "episodes": 2, "jobs": 1}
    found = sandbox.compare(plan=plan, **options).runs()
    wanted = sandbox.compare([NAME, NAME.replace("=20", "=5")], **options).runs()
    assert set(found.world) == {name, f"{name},cycles=5"}
    assert found.drop(columns="world").equals(wanted.drop(columns="world"))


def test_a_mistake_in_a_plans_scene_says_which(tmp_path):
    plan = tmp_path / "plan.yaml"
    plan.write_text(f"worlds: [a, b]\nscenes: {{a: {LINE}, b: {LINE.replace('20', 'many')}}}")
    with pytest.raises(InputError, match=r"scenes\.b: cycles"):
        sandbox.compare(plan=plan)


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        (TEXT.replace("20", "many"), "scene, line 4: cycles"),
        ("cycles: 5", "scene: needs a line like 'task: pursuit'"),
        ({"task": "pursuit", "cycle": 5}, "scene: .*Did you mean 'cycles'"),
        ("task: pursuit\n" + "#" * 10**6, "longer than the limit"),
    ],
    ids=["value", "task", "key", "size"],
)
def test_mistakes_name_their_place(scene, message):
    with pytest.raises(InputError, match=message):
        find_world(scene)
