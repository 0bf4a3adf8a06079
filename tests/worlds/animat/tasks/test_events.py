"""Events happen when they should, and only then."""

import math

import numpy as np
import pytest

import sandbox
from worlds.loading import load_scene, make_world


def wall(x, y, width, height, **more):
    return {"shape": "box", "position": [x, y], "size": [width, height], **more}


def drive(task, changes, drives=(1, 1), episodes=1, cycles=100):
    """Event totals, and the places (cycles + 1, 2) of the first animat."""
    world, arenas = make_world(load_scene(task, changes), episodes, 0), np.arange(episodes)
    percept, totals = world.reset(arenas, arenas), {}
    places = [world.frame(0).focus]
    for _ in range(cycles):
        outcome = world.step(percept, np.tile(np.array(drives, dtype=float), (episodes, 1)))
        percept = outcome.percept
        places.append(world.frame(0).focus)
        totals = {key: totals.get(key, 0) + value.sum() for key, value in outcome.events.items()}
    return totals, np.array(places)


def facing_east(x, y, **more):
    return {"animat.position": [x, y], "animat.heading_degrees": 0, **more}


@pytest.mark.parametrize("thickness", [1e-4, 0.02])
@pytest.mark.parametrize(("side", "meals"), [(1, 0), (-1, 1)])
def test_food_is_eaten_only_on_the_near_side_of_a_wall(thickness, side, meals):
    place = [1 + side * (thickness / 2 + 0.0301), 1]
    food = {"shape": "circle", "position": place, "radius": 0.03, "role": "food"}
    changes = facing_east(0.315, 1, objects=[wall(1, 1.5, thickness, 3), food])
    assert drive("foraging", changes)[0]["meal"] == meals


def test_target_is_not_reached_through_a_wall():
    changes = facing_east(1, 1, target={"position": [1.5, 1], "radius": 0.1})
    assert drive("conditional-approach", changes)[0]["meal"] > 0
    changes["objects"] = [wall(1.38, 1, 0.01, 2)]
    assert drive("conditional-approach", changes)[0]["meal"] == 0


@pytest.mark.parametrize("contact", ["slide", "stop"])
@pytest.mark.parametrize("crates", [1, 2])
def test_ramming_jammed_crates_is_a_crash_as_with_fixed_ones(contact, crates):
    def crashes(movable):
        row = [wall(1.9 - 0.2 * n, 1, 0.2, 0.4, movable=movable) for n in range(crates)]
        changes = facing_east(1.3, 1, objects=row, **{"animat.contact": contact})
        return drive("obstacle-avoidance", changes)[0]["crash"]

    assert crashes(movable=False) > 60
    assert crashes(movable=True) == pytest.approx(crashes(movable=False), abs=1)


@pytest.mark.parametrize("width", [0.1, 0.135, 0.15, 0.157])
def test_animat_never_jumps_back_from_a_gap_that_is_too_narrow(width):
    posts = [wall(1, 1.5 + side * (0.5 + width / 2), 0.03, 1) for side in (1, -1)]
    _, places = drive("foraging", facing_east(0.5, 1.5, objects=posts), cycles=40)
    steps = np.diff(places, axis=0)
    assert np.linalg.norm(steps, axis=1).max() <= 0.04 + 0.002
    assert steps[:, 0].min() > -0.001
    assert places[-1, 0] < 1


@pytest.mark.parametrize(
    "changes",
    [
        {"arena.boundary": "walls", "animat.position": "random", "target.position": [1.6, 1.6]},
        {"arena": {"width": 1.1, "height": 1.1, "boundary": "wrap"}, "animat.position": [0.5, 0.5]},
    ],
)
def test_no_episode_starts_at_the_target(changes):
    totals, _ = drive("conditional-approach", changes, (0, 0), episodes=500, cycles=1)
    assert totals["meal"] == totals["nip"] == 0


def test_start_that_only_a_large_target_would_cover_is_refused():
    with pytest.raises(sandbox.InputError, match="the animat overlaps the target"):
        load_scene("conditional-approach", {"target.position": [1.9, 1.6]})


def test_thing_at_a_random_angle_never_starts_on_the_animat():
    plank = wall(1, 1, 1, 0.2, angle_degrees="random")
    changes = {"objects": [plank], "animat.position": [1.3, 1], "animat.rays.decimals": 6}
    world, arenas = make_world(load_scene("obstacle-avoidance", changes), 100, 0), np.arange(100)
    assert world.reset(arenas, arenas).values.max() < 1


def test_ray_at_contact_reads_what_the_tutorial_says():
    changes = facing_east(3.92, 1, objects=[])
    changes["animat.rays"] = {"count": 1, "range": 0.8, "noise": 0}
    first = np.arange(1)
    assert make_world(load_scene("foraging", changes), 1, 0).reset(first, first).values == 0.9


def test_rays_are_drawn_on_across_a_wrapping_edge():
    changes = facing_east(1.9, 1, leader={"position": [0.4, 1], "heading_degrees": 0})
    world = make_world(load_scene("pursuit", {**changes, "animat.rays.count": 1}), 1, 0)
    world.reset(np.arange(1), np.arange(1))
    tips = [shape.points[-1] for shape in world.frame(0).shapes if shape.role == "hit"]
    assert min(math.dist(tip, (0.29, 1)) for tip in tips) < 1e-9


def test_every_robot_of_several_gets_its_chance_to_reach_the_light():
    solved, *_ = sandbox.evaluate("phototaxis,animat.count=3", episodes=10, jobs=1)
    assert 0.6 < solved.value <= 1
