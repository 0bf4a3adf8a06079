"""Polygons, paths and markings, and what rays and bodies make of them and of a map."""

import math

import numpy as np
import pymunk
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from worlds.animat.scenery.segments import Segments
from worlds.loading import load_scene, make_world

AHEAD = np.array([[1.0], [0.0]])
CUP = {"shape": "polygon", "points": [[1, 0.5], [1.8, 0.5], [1.8, 1.5], [1, 1.5], [1.5, 1]]}
WALL = {"shape": "path", "points": [[1, 0], [1, 1], [1, 2]], "width": 0}


def started(changes, arenas=1):
    changes = {"objects": [], "animat.length": 0.1, "animat.contact": "slide", **changes}
    world = make_world(load_scene("obstacle-avoidance", changes), arenas, 0)
    world.reset(np.arange(arenas), np.arange(arenas))
    return world


def drive(world, cycles, drives=(1, 1)):
    """The poses (cycles, bodies, 3)."""
    percept, poses = world.reset(np.arange(world.size), np.arange(world.size)), []
    for _ in range(cycles):
        actions = np.tile(np.array(drives, dtype=float), (len(world.state.poses), 1))
        percept = world.step(percept, actions).percept
        poses.append(world.state.poses.copy())
    return np.array(poses)


def ray(state, x, y, degrees):
    hits = state.cast(np.array([[x, y, math.radians(degrees)]]), np.array([0]), AHEAD, 5.0)
    return hits.lengths[0, 0], hits.things[0, 0]


def test_ray_enters_the_hollow_of_a_polygon_and_meets_a_path_at_its_surface():
    path = {"shape": "path", "points": [[0.2, 1.5], [0.6, 1.5]], "width": 0.1, "colour": "red"}
    paint = {**WALL, "role": "marking"}
    state = started({"objects": [CUP, paint, path]}).state
    assert ray(state, 0.5, 1.1, 0) == (pytest.approx(0.9), state.first_scenery)
    assert ray(state, 0.4, 1, 90) == (pytest.approx(0.45), state.first_scenery + 1)
    assert ray(state, 0.63, 1, 90)[0] == pytest.approx(0.46)  # its round end: 3, 4, 5
    assert state.colours[state.first_scenery + 1].tolist() == [1, 0, 0]


@pytest.mark.parametrize("radius", [0, 0.02])
def test_grid_agrees_with_pymunk_asked_about_every_segment(radius):
    rng = np.random.default_rng(0)
    starts = rng.random((40, 2))
    lines = np.column_stack([starts, starts + rng.normal(0, 0.15, (40, 2)), np.full(40, radius)])
    segments = Segments(lines, np.arange(40), np.zeros(40, dtype=bool))
    space = pymunk.Space()
    shapes = [pymunk.Segment(space.static_body, a[:2], a[2:4], radius) for a in lines.tolist()]
    space.add(*shapes)
    poses = rng.random((200, 3)) * (2, 2, 7) - 0.5  # Many are outside the grid.
    lengths, things = np.full((200, 1), 2.0), np.zeros((200, 1), dtype=np.int64)
    segments.cast(poses, AHEAD, lengths, things, 0)
    (rows, near), clear = segments.near(poses, 0.1), segments.are_clear(poses, 0.1)
    for row, (x, y, angle) in enumerate(poses.tolist()):
        gaps = np.array([shape.point_query((x, y)).distance for shape in shapes])
        assert sorted(near[rows == row]) == np.flatnonzero(gaps <= 0.1).tolist()
        assert clear[row] == (gaps.min() > 0.1)
        end = x + 2 * math.cos(angle), y + 2 * math.sin(angle)
        hits = [shape.segment_query((x, y), end) for shape in shapes]
        if gaps.min() > 0:
            expected = min((2 * hit.alpha for hit in hits if hit), default=2)
            assert lengths[row, 0] == pytest.approx(expected)


def test_markings_of_any_shape_darken_the_floor():
    shapes = [CUP, {**WALL, "points": [[0.5, 0], [0.5, 2]], "width": 0.1}]
    shapes.append({"shape": "circle", "position": [0.2, 0.2], "radius": 0.1, "colour": "#cccccc"})
    state = started({"objects": [{**each, "role": "marking"} for each in shapes]}).state
    points = np.array([[1.7, 1], [1.2, 1], [0.54, 1], [0.56, 1], [0.2, 0.25]])
    assert state.darkness(points, np.zeros(5, dtype=int)) == pytest.approx([1, 0, 1, 0, 0.2])


def test_rays_agree_with_the_picture_within_two_pixels(tmp_path):
    rng = np.random.default_rng(1)
    heights = ndimage.gaussian_filter(rng.random((300, 400)), 10)
    picture = Image.fromarray(heights < np.quantile(heights, 0.8))
    for ends in rng.integers(0, 300, (8, 4)).tolist():
        ImageDraw.Draw(picture).line(ends, fill=0)
    picture.save(tmp_path / "cave.png")
    arena = {"map": str(tmp_path / "cave.png"), "width": 400, "boundary": "open"}
    state = started({"arena": arena, "animat.length": 4}, 300).state
    lengths = state.cast(state.poses, np.arange(300), AHEAD, 200.0).lengths[:, 0]

    floor = np.asarray(picture)[::-1].T
    steps = np.arange(0, 200, 0.1)

    def first_wall(sideways):
        x, y, heading = state.poses.T[..., None]
        x = x + steps * np.cos(heading) - sideways * np.sin(heading)
        y = y + steps * np.sin(heading) + sideways * np.cos(heading)
        free = ndimage.map_coordinates(
            floor, [x - 0.5, y - 0.5], order=0, mode="grid-constant", cval=1
        )
        return np.where(free.all(axis=1), 200, steps[free.argmin(axis=1)])

    # A ray that grazes a wall has no sharp answer, so it may match any within a pixel and a half.
    beside = np.array([first_wall(offset) for offset in (0, -1.5, -0.7, 0.7, 1.5)])
    assert ((beside.min(axis=0) - 2 <= lengths) & (lengths <= beside.max(axis=0) + 2)).all()
    assert (abs(beside[0] - lengths) <= 2).mean() > 0.9
    assert len(state.scenery.walls) < np.count_nonzero(np.diff(floor)) / 4


@pytest.mark.parametrize("speed", [0.3, 10])
@pytest.mark.parametrize(
    "settings",
    [{}, {"animat.contact": "stop"}, {"physics.skip_free_motion": False}, {"animat.count": 2}],
)
def test_nothing_passes_a_wall_one_pixel_thick(tmp_path, settings, speed):
    picture = Image.new("L", (200, 200), "white")
    ImageDraw.Draw(picture).polygon([(10, 100), (100, 10), (190, 10), (190, 190)], outline=0)
    picture.save(tmp_path / "pen.png")
    arena = {"map": str(tmp_path / "pen.png"), "width": 2}
    world = started({"arena": arena, "animat.speed": speed, **settings}, 8)
    poses = drive(world, 60, (1, 0.97)).reshape(-1, 3)
    pen = ndimage.label(np.asarray(picture))[0]
    columns, rows = (poses[:, :2] * 100).astype(int).T
    assert (pen[199 - rows, columns] == pen[80, 130]).all()
    assert not world.state.scenery.walls.are_clear(poses, 0.05 + 0.1 * speed).all()


@pytest.mark.parametrize("skip", [True, False])
def test_animat_slides_along_a_path_and_past_its_joints(skip):
    start = {"animat.position": [0.9, 0.6], "animat.heading_degrees": 45, "animat.speed": 0.2}
    world = started({"objects": [WALL], "physics.skip_free_motion": skip, **start})
    x, y, _ = drive(world, 50)[-1, 0]
    assert (x, y) == pytest.approx((0.95, 0.6 + math.sqrt(0.5)), abs=0.001 if skip else 0.03)
    assert world.state.crashed[0] and world.state.contacts.things[0, 0] == world.state.first_scenery


def test_animat_comes_to_rest_in_a_hollow_with_a_contact_on_each_side():
    world = started({"objects": [CUP], "animat.position": [0.5, 1.1], "animat.heading_degrees": 0})
    assert drive(world, 20)[-1, 0, :2] == pytest.approx((1.5 - 0.05 * math.sqrt(2), 1), abs=0.002)
    assert sorted(np.degrees(world.state.contacts.angles[0, :2])) == pytest.approx([-45, 45])


def test_pivot_drops_the_step_and_keeps_the_turn():
    start = {"animat.position": [0.94, 1], "animat.heading_degrees": 0, "animat.turn_degrees": 20}
    world = started({"objects": [WALL], "animat.contact": "pivot", **start})
    assert drive(world, 1, (0.5, 1))[0, 0] == pytest.approx((0.94, 1, math.radians(10)))


def test_crate_cannot_be_pushed_through_a_path():
    crate = {"shape": "box", "position": [0.7, 1], "size": [0.2, 0.2], "movable": True}
    start = {"animat.position": [0.3, 1], "animat.heading_degrees": 0}
    world = started({"objects": [WALL, crate], **start})
    drive(world, 20)
    assert world.state.objects.positions[0, 0] == pytest.approx((0.9, 1), abs=0.01)


def test_random_places_avoid_solids_and_pockets_cut_off_from_the_goal():
    food = {"shape": "circle", "position": "random", "radius": 0.01, "role": "food"}
    goal = {"shape": "circle", "position": [1.9, 0.2], "radius": 0.05, "role": "goal"}
    state = started({"objects": [WALL, CUP, food, goal], "physics.clearance": 0}, 200).state
    for x, y in (state.poses[:, :2].T, state.objects.positions[:, 0].T):
        assert (x > 1).all() and ((abs(y - 1) > 0.5) | (x > 1.8)).all()
        assert y.min() < 0.5 and y.max() > 1.5
