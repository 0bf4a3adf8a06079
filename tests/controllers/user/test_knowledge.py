"""What users' controllers know beside their channels, and what they are told when they lack it."""

import re
from pathlib import Path

import numpy as np
import pytest

import sandbox
from worlds.errors import InputError

SCATTERED = """\
task: navigation
cycles: 5
arena: {map: none, width: 4, height: 3, origin: [-2, -1]}
animat: {rays: {noise: 0, range: 3}, sensors: [{type: gps}, {type: map}, {type: beacon}]}
objects:
  - {shape: circle, position: random, radius: 0.1, role: goal}
  - {shape: box, position: random, size: [0.4, 0.3], count: 4}
"""
CHECKS = """\
import numpy as np
import sandbox

def check(senses):
    pose = np.asarray(senses.gps)
    assert np.allclose(senses.map.cast(pose), senses.ranges, atol=1e-5)
    assert np.all(senses.map.free(pose, senses.body.radius * 0.9))
    distance = np.linalg.norm(senses.map.goals[..., 0, :] - pose[..., :2], axis=-1)
    assert np.allclose(1 / (1 + distance), senses.beacon_near)
    assert senses.map.grid(0.5).shape == (*pose.shape[:-1], 6, 8)
    return {"d1": 1}

def steer(senses):
    return check(senses)

class Many(sandbox.Controller):
    def act(self, senses):
        return check(senses)
"""


@pytest.mark.parametrize("name", ["steer", "Many"])
@pytest.mark.parametrize("count", [1, 2])
def test_each_episode_brings_its_own_map(animat, name, count):
    checks = CHECKS if count == 1 else re.sub(".*map.cast.*\n", "", CHECKS)  # Rays meet robots.
    Path("me.py").write_text(checks)
    Path("scene.yaml").write_text(SCATTERED)
    options = "--episodes", 7, "--batch", 3 * count, "--jobs", 1, "--set", f"animat.count={count}"
    assert animat("evaluate", "scene.yaml", "-c", f"me.py:{name}", *options, "--json").rows


def test_map_reaches_a_hand_in_that_runs_in_its_own_process(animat):
    Path("class").mkdir()
    Path("class/me.py").write_text(CHECKS.partition("class Many")[0].replace("1}", '1, "d2": 1}'))
    Path("scene.yaml").write_text(SCATTERED)
    options = "--episodes", 4, "--jobs", 1, "--json"
    marked = animat("rank", "scene.yaml", "class", *options)
    assert "AssertionError" not in marked.out + marked.err
    assert any(
        r["value"] for r in marked.rows if "me" in r["controller"] and r["metric"] == "progress"
    )


def run(steer, world="localisation", **changes):
    return sandbox.evaluate(world, steer, episodes=1, changes={"cycles": 2, **changes}, jobs=1)


@pytest.mark.parametrize("name", ["gps", "gps_x", "bumper2", "red1"])
def test_missing_sense_names_a_line_that_grants_it(name, tmp_path):
    def steer(senses):
        assert getattr(senses, name) is not None and senses.map and senses.encoders
        return {}

    with pytest.raises(InputError, match="under animat, write") as error:
        run(steer)
    line = re.search(r"sensors: \[.*\]", str(error.value))[0]
    assert "noise: 0.05" in line
    (tmp_path / "mine.yaml").write_text(f"task: localisation\nanimat:\n  {line}")
    run(steer, tmp_path / "mine.yaml")


@pytest.mark.parametrize(
    ("steer", "world", "fix"),
    [
        (lambda senses: senses.map, "pursuit", r"sensors: \[{type: map}\]"),
        (lambda senses: senses.ranges, "line-following", "rays: {count: 7}"),
        (lambda senses: senses.gps, "cart-pole", "Choose from"),
        (lambda senses: senses.rays[16], "localisation", "rays has 16 entries.* 0 to 15"),
        (lambda senses: senses.ranges[16], "localisation", "ranges has 16 entries"),
        (lambda senses: senses.map.size, "localisation", "'size'. Choose from: .*height.*width"),
        (lambda senses: senses.body.raduis, "localisation", "Did you mean 'radius'"),
        (lambda senses: senses.draw.lines, "localisation", "Did you mean 'line'"),
        (lambda senses: senses.rays.size, "localisation", r"no attribute 'size' \("),
        (lambda senses: senses.v0, "localisation", "from v1 to v16"),
        (lambda senses: [][senses.cycle], "localisation", r"out of range \("),
    ],
)
def test_first_mistake_is_told_its_fix(steer, world, fix):
    with pytest.raises(InputError, match=fix):
        run(steer, world)


def test_negative_drive_is_told_of_reverse(animat, caplog):
    Path("me.py").write_text("def steer(senses):\n    return -1, 1\n")
    animat("evaluate", "maze", "-c", "me.py:steer", "--episodes", 1, "--set", "cycles=3")
    assert "set animat.reverse to true" in caplog.text


def test_printed_senses_name_what_there_is(capsys):
    def steer(senses):
        print(senses)
        return {}

    run(steer, "navigation", **{"animat.position": [1, 1], "animat.rays.count": 2000, "cycles": 1})
    lines = capsys.readouterr().err.splitlines()
    shown = dict(line.split(maxsplit=1) for line in lines if line[0] != " ")
    assert {"cycle", "rays", "ranges", "gps_heading", "body", "map"} < shown.keys()
    assert np.isclose(float(shown["gps_x"]), 1) and "radius 0.1" in shown["body"]
    assert len(lines) < 16
