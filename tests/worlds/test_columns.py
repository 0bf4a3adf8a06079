"""A table with no JSON file is read by its names, so those of every actuator must be known."""

import pytest

from worlds.catalogue import ACTUATORS, DRIVES
from worlds.columns import usual_columns
from worlds.loading import load_scene, make_world

ROBOTS = {
    **{name: {"animat.drive": {"type": name}} for name in DRIVES},
    **{name: {"animat.actuators": [{"type": name}]} for name in ACTUATORS},
    "two of a kind": {"animat.actuators": [{"type": "marker"}, {"type": "marker", "name": "b"}]},
}


@pytest.mark.parametrize("robot", ROBOTS)
def test_the_actions_are_told_from_the_names_alone(robot):
    def described(actions):
        return [(each.name, each.mirror, each.on_off) for each in actions]

    spec = make_world(load_scene("obstacle-avoidance", ROBOTS[robot]), 1, 0).spec
    found = usual_columns(spec.sense_names + spec.action_names)
    assert described(found.actions) == described(spec.actions), "Mend worlds/columns.py."
