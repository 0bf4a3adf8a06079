"""Phototaxis and line following, with their hand rules and the example robots."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from worlds.errors import InputError
from worlds.loading import load_scene, make_world

EXAMPLES = Path(__file__).parents[4] / "examples"
LAMP = {"shape": "circle", "position": [2, 1.5], "radius": 0.05, "role": "light"}
SQUARE = [[1, 0.5], [2, 0.5], [2, 1.5], [1, 1.5], [1, 0.5]]


def totals(task, changes, moves):
    """The event totals of one episode, which may end before the `moves` do."""
    world, first = make_world(load_scene(task, changes), 1, 0), np.array([0])
    percept, sums = world.reset(first, first), {}
    for move in moves:
        percept, events, ended, _ = world.step(percept, np.array([move], dtype=float))
        for name, amounts in {**events, "cycle": [1]}.items():
            sums[name] = sums.get(name, 0) + float(amounts[0])
        if ended[0]:
            break
    return sums


def on_line(points, moves, position=(1.01, 0.5), heading=0):
    changes = {
        "objects": [{"shape": "path", "role": "marking", "points": points}],
        "animat.position": position,
        "animat.heading_degrees": heading,
        "animat.reverse": True,
        "animat.turn_degrees": 45,
    }
    return totals("line-following", changes, moves)


def scores(animat, world, *controllers, episodes=40):
    options = [word for each in controllers for word in ("-c", each)]
    return animat("evaluate", world, *options, "--episodes", episodes, "--jobs", 1, "--json")


@pytest.mark.parametrize(
    ("world", "metric"), [("phototaxis", "solved"), ("line-following", "on_line")]
)
def test_hand_succeeds_where_random_fails(animat, world, metric):
    run = scores(animat, world, "hand", "random")
    assert run.value("hand", metric) >= 0.9
    assert run.value("random", metric) <= 0.3


def test_light_is_reached_by_touching_it_but_not_through_a_wall():
    start = {"objects": [LAMP], "animat.position": [1.5, 1.5], "animat.heading_degrees": 0}
    sums = totals("phototaxis", start, [(1, 1)] * 20)  # 0.37 to go, at 0.04 a cycle
    assert (sums["solved"], sums["cycle"], sums["closer"]) == (1, 10, pytest.approx(0.36))
    wall = {"shape": "box", "position": [1.96, 1.5], "size": [0.002, 1]}
    behind = {**start, "objects": [{**LAMP, "position": [2.02, 1.5]}, wall]}
    assert totals("phototaxis", behind, [(1, 1)] * 20)["solved"] == 0


def test_progress_is_in_laps_either_way_round():
    lap = ([(1, 1)] * 50 + [(-1, 1)]) * 4
    assert on_line(SQUARE, lap * 2, position=(1, 0.5))["progress"] == pytest.approx(2)
    backwards = on_line(SQUARE, [(1, 1)] * 20, position=(1.9, 0.5), heading=180)
    assert (backwards["progress"], backwards["on_line"]) == (pytest.approx(0.1), 20)


@pytest.mark.parametrize("moves", [[(0, 0)], [(-1, 1)], [(0, 1)], [(0.7, 1)], [(1, 1), (-1, -1)]])
def test_staying_in_one_place_on_the_line_earns_next_to_nothing(moves):
    sums = on_line(SQUARE, moves * 200, position=(1.5, 0.5))
    assert sums["progress"] < 0.03
    assert sums["on_line"] < 10


def test_short_cut_earns_nothing_but_the_line_after_it_does():
    across = [(-1, 1)] + [(1, 1)] * 50 + [(-1, 1)] + [(1, 1)] * 20
    assert on_line(SQUARE, across, position=(1.7, 0.5))["progress"] == pytest.approx(0.1)


def test_no_episode_starts_inside_a_box_on_the_line():
    box = {"shape": "box", "position": [1.5, 0.5], "size": [0.8, 0.2]}
    line = {"shape": "path", "role": "marking", "points": SQUARE}
    world = make_world(load_scene("line-following", {"objects": [line, box]}), 100, 0)
    world.reset(np.arange(100), np.arange(100))
    x, y, _ = world.state.poses.T
    assert not ((abs(x - 1.5) < 0.45) & (y < 0.6)).any()


def test_crossing_does_not_lose_the_place_and_an_open_line_ends():
    crossed = [[1, 0.5], [2, 0.5], [2, 1], [1.51, 1], [1.51, 0.2]]
    moves = [(1, 1)] * 40
    assert on_line(crossed, moves, position=(1.01, 0.51))["on_line"] == 40
    sums = on_line(SQUARE[:2], moves * 2)
    assert (sums["cycle"], sums["progress"]) == (50, pytest.approx(0.99))


@pytest.mark.parametrize(
    ("world", "fix"), [("phototaxis", "role: light"), ("line-following", "role: marking")]
)
def test_world_says_what_its_scene_lacks(world, fix):
    with pytest.raises(InputError, match=fix):
        load_scene(world, {"objects": []})


def test_vehicles_behave_as_braitenberg_says():
    vehicles = runpy.run_path(str(EXAMPLES / "vehicles.py"))
    scene = load_scene(EXAMPLES / "scenes" / "lamp.yaml")

    def distances(name):
        world, first = make_world(scene, 1, 0), np.array([0])
        percept, trail = world.reset(first, first), []
        for _ in range(150):
            drives = vehicles[name](SimpleNamespace(light=percept.values[0]))
            percept, _, solved, _ = world.step(percept, np.array([drives], dtype=float))
            trail.append(0 if solved[0] else np.hypot(*(world.state.poses[0, :2] - (2, 1.5))))
        return np.array(trail)

    fear, aggression, love, explorer = (distances(f"vehicle_{n}") for n in ("2a", "2b", "3a", "3b"))
    assert fear.min() > 0.4 and fear[-1] > 1
    assert aggression[:50].min() == 0
    assert love.min() > 0 and love[-1] < 0.5 and np.ptp(love[-20:]) < 0.02
    assert explorer.min() > 0 and explorer[-1] > 1


def test_layered_robot_finds_a_light_that_the_hand_rule_cannot(animat):
    layered = f"{EXAMPLES}/subsumption.py:Layered"
    run = scores(animat, EXAMPLES / "scenes" / "rooms.yaml", layered, "hand", episodes=8)
    solved = {row["controller"]: row["value"] for row in run.rows if row["metric"] == "solved"}
    assert solved.pop("hand") < 0.3 < 0.6 < solved.popitem()[1]
