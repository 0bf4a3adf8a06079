"""Features that must work together: wrapping, engines, sensors, maps, goals and teams."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from sandbox import HIGH, Channel, InputError, Metric, Sensor, Task, evaluate
from worlds.animat.scene.maps import FLOOR, UNKNOWN, WALL
from worlds.documents import write_document
from worlds.loading import load_scene, make_world

WRAP = {"arena.boundary": "wrap", "arena.width": 2, "arena.height": 2}
FENCE = {"name": "fence", "shape": "path", "points": [[1.5, 0], [1.5, 2]]}
TRIANGLE = {"shape": "polygon", "points": [[1.25, 0], [1.25, 2], [1.9, 1]]}
ZONE = TRIANGLE | {"name": "zone", "role": "marking"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def eastward(x, stride=0.1):
    body = {"position": [x, 1], "heading_degrees": 0, "length": 0.1, "speed": stride / 0.1}
    return {f"animat.{key}": value for key, value in body.items()}


def disc(x, role, radius=0.05):
    return {"shape": "circle", "position": [x, 1], "radius": radius, "role": role}


def start(name, changes):
    world = make_world(load_scene(name, changes), 1, 0)
    return world, world.reset(np.array([0]), np.array([0]))


def total(world, percept, cycles, event):
    """An event's total while driving straight on."""
    amount = 0.0
    for _ in range(cycles):
        outcome = world.step(percept, np.ones((1, 2)))
        percept, amount = outcome.percept, amount + outcome.events[event][0]
    return amount


def test_a_lone_dynamic_robot_comes_back_in_at_the_other_edge():
    changes = WRAP | eastward(1.9) | {"objects": [], "physics.engine": "dynamic"}
    world, percept = start("obstacle-avoidance", changes)
    total(world, percept, 5, "crash")
    assert world.state.poses[0, 0] == pytest.approx(0.4, abs=0.06)


def test_a_camera_sees_equally_far_from_everywhere_in_a_wrapping_arena():
    camera = {"animat.rays.count": 0, "animat.sensors": [{"type": "camera", "pixels": 1}]}
    for x in (0.1, 1.7):
        post = {"shape": "circle", "position": [x + 0.2, 1.22], "radius": 0.05, "colour": "red"}
        changes = WRAP | eastward(x) | camera | {"animat.heading_degrees": 5.7, "objects": [post]}
        assert not start("obstacle-avoidance", changes)[1].values.any()  # It lies 2.2 m ahead.


def test_a_long_stride_does_not_jump_over_the_goal():
    changes = eastward(0.2, stride=0.4) | {"objects": [disc(0.8, "goal")]}
    assert total(*start("hard-maze", changes), 2, "solved") == 1


def test_progress_is_to_where_the_goal_has_been_dragged():
    changes = eastward(1) | {"arena.map": "none", "objects": [disc(0.2, "goal")]}
    world, percept = start("maze", changes)
    assert world.editor.drag(0, world.editor.grab(0, (0.2, 1), 0), (1.85, 1))
    assert total(world, percept, 4, "progress") == pytest.approx(0.5, abs=0.02)


def test_a_map_narrows_the_tasks_own_clearance_but_not_the_users():
    Path("m.txt").write_text("#####\n#   #\n#####")
    changes = {"arena.map": "m.txt", "physics.engine": "dynamic", "arena.width": 5}
    changes |= {"objects": [{"shape": "circle", "position": "random", "radius": 0.2}]}
    assert load_scene("foraging", changes).physics.clearance == 0.05
    assert load_scene("foraging", changes | {"physics.clearance": 0.1}).physics.clearance == 0.1


def test_a_saved_map_keeps_its_shape_at_another_width():
    Path("m.txt").write_text("####\n#  #")
    scene = load_scene("obstacle-avoidance", {"arena.map": "m.txt"})
    Path("s.yaml").write_text(write_document(scene), encoding="utf-8")
    assert load_scene("s.yaml", {"arena.width": 6}).arena.height == 3


def test_a_room_amid_much_unknown_ground_is_where_the_robot_starts():
    greys = np.pad(np.pad(np.full((4, 4), 254, dtype=np.uint8), 1), 12, constant_values=205)
    Image.fromarray(greys).save("m.pgm")
    Path("m.yaml").write_text("image: m.pgm\nresolution: 0.1")
    world, _ = start("obstacle-avoidance", {"arena.map": "m.yaml"})
    assert world.state.poses[0, :2] == pytest.approx([1.5, 1.5], abs=0.2)


def test_a_raw_ros_map_holds_percentages():
    Image.fromarray(np.array([[0, 100, 255]], dtype=np.uint8)).save("m.pgm")
    Path("m.yaml").write_text("image: m.pgm\nresolution: 1\nmode: raw")
    scene = load_scene("obstacle-avoidance", {"arena.map": "m.yaml"})
    assert scene.arena.map.levels().tolist() == [[FLOOR, WALL, UNKNOWN]]


@pytest.mark.parametrize(
    ("world", "changes", "message"),
    [
        ("predator-prey", {"teams.pray.count": 8}, "no team called 'pray'. Did you mean 'prey'"),
        ("phototaxis", {"objects": [TRIANGLE, disc(1.4, "light")]}, "a light, is inside objects.0"),
        ("foraging", {"objects.0.width": 1}, "has no width"),
        ("foraging", WRAP | {"animat.sensors": [{"type": "rays", "range": 3}]}, "right round"),
    ],
)
def test_a_slip_is_not_passed_over(world, changes, message):
    with pytest.raises(InputError, match=message):
        load_scene(world, changes)


def score(question, *own, engine="kinematic"):
    """For how many of ten cycles the answer is yes, on the way from x = 1 to the fence."""

    class Asking(Task):
        scene = {"cycles": 10, "objects": [FENCE, ZONE], "physics": {"engine": engine}}
        metrics = [Metric("yes", better=HIGH)]
        sensors = own

        def events(self, robots):
            return {"yes": question(robots).any(axis=1)}

    results = evaluate(Asking, [lambda senses: (1, 1)], episodes=1, changes=eastward(1), jobs=1)
    return results.rows[0].value


@pytest.mark.parametrize("engine", ["kinematic", "dynamic"])
def test_a_task_finds_polygons_and_paths_by_name_or_role(engine):
    assert score(lambda robots: robots.touching("fence"), engine=engine) in (5, 6)
    assert score(lambda robots: robots.touching("obstacle"), engine=engine) in (5, 6)
    assert score(lambda robots: robots.inside("animat", "zone"), engine=engine) in (7, 8)


def test_a_task_is_told_what_scenery_cannot_do():
    with pytest.raises(InputError, match="'fence' is fixed scenery, which has no centre"):
        score(lambda robots: robots.distances("fence"))
    with pytest.raises(InputError, match=r"paint on the floor. Use inside\("):
        score(lambda robots: robots.touching("zone"))


def test_an_own_sensor_takes_no_built_in_name():
    class Rays(Sensor):
        channels = [Channel("far")]

        def read(self, robots):
            return np.zeros((len(robots), 1))

    with pytest.raises(InputError, match=r"senses\.rays, which is taken.*Rename"):
        score(lambda robots: robots.touching("fence"), Rays)

    radar = type("Radar", (Rays,), {"channels": [Channel("robot")]})  # a column of swarms' datasets
    with pytest.raises(InputError, match=r"the channel.*robot"):
        score(lambda robots: robots.touching("fence"), radar)


def test_a_star_import_gives_the_public_names():
    exec("from sandbox import *", names := {})
    assert names["Task"] is Task
