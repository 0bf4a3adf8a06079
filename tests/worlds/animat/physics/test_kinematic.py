"""Rays, wheels and contact, against pymunk's own queries and hand geometry."""

import gc
import math

import numpy as np
import pymunk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from controllers.rules.adapting import make_controller
from sandbox.simulation.rollout import Rollout
from worlds.loading import load_scene, make_world

FIRST = np.zeros(1, dtype=np.int64)


class Robot:
    """One animat, 0.1 long, in a 2 × 2 arena, with exact rays."""

    def __init__(self, position, heading=0, objects=(), boundary="walls", **animat):
        changes = {
            "arena.boundary": boundary,
            "objects": list(objects),
            "animat.rays": {"count": 1, "noise": 0, "decimals": 12, "range": 2},
            "animat.position": position,
            "animat.heading_degrees": heading,
            **{
                f"animat.{key}": v
                for key, v in {"length": 0.1, "contact": "slide", **animat}.items()
            },
        }
        self.world = make_world(load_scene("obstacle-avoidance", changes), 1, 0)
        self.percept = self.world.reset(FIRST, FIRST)

    def drive(self, left=1.0, right=1.0, cycles=1):
        totals = {}
        for _ in range(cycles):
            outcome = self.world.step(self.percept, np.array([[left, right]], dtype=float))
            self.percept = outcome.percept
            totals = {key: totals.get(key, 0) + value[0] for key, value in outcome.events.items()}
        return totals

    @property
    def pose(self):
        return self.world.state.poses[0].copy()

    @property
    def distance_ahead(self):
        return 2 * (1 - self.percept.values[0, 0])


def box(x, y, width, height, **more):
    return {"shape": "box", "position": [x, y], "size": [width, height], **more}


def circle(x, y, radius, **more):
    return {"shape": "circle", "position": [x, y], "radius": radius, **more}


def test_swivel_turns_ten_degrees_right_and_full_drive_moves_one_length():
    robot = Robot([1, 1], heading=90)
    robot.drive()
    assert robot.pose == pytest.approx([1, 1.1, math.pi / 2])
    robot.drive(0.3, 0)
    assert math.degrees(robot.pose[2]) == pytest.approx(80)


def test_rays_agree_with_pymunk_segment_queries():
    anywhere = {"position": "random", "angle_degrees": "random", "count": 2}
    objects = [
        {"shape": "box", "size": [0.4, 0.1], **anywhere},
        {"shape": "oval", "size": [0.4, 0.2], **anywhere},
        {"shape": "circle", "radius": 0.12, **anywhere},
    ]
    rays = {"count": 36, "arc_degrees": 350, "range": 1.5, "noise": 0, "decimals": 12}
    world = make_world(
        load_scene("obstacle-avoidance", {"objects": objects, "animat.rays": rays}), 40, 0
    )
    arenas = np.arange(40)
    readings = world.reset(arenas, arenas).values
    turns = np.linspace(0, math.tau, 2000, endpoint=False)
    outlines = {
        "box": [(1, 1), (-1, 1), (-1, -1), (1, -1)],
        "oval": np.c_[np.cos(turns), np.sin(turns)],
    }
    errors = []
    for arena, lengths in enumerate(1.5 * (1 - readings)):
        space = pymunk.Space()
        corners = [(0, 0), (2, 0), (2, 2), (0, 2)]
        space.add(
            *(pymunk.Segment(space.static_body, corners[i - 1], corners[i], 0) for i in range(4))
        )
        for index, (x, y, angle, a, b) in enumerate(world.state.objects.table[arena, :6].tolist()):
            body = pymunk.Body(body_type=pymunk.Body.STATIC)
            body.position, body.angle = (x, y), angle
            outline = outlines.get(objects[index // 2]["shape"])
            if outline is None:
                space.add(body, pymunk.Circle(body, a))
            else:
                space.add(body, pymunk.Poly(body, np.multiply(outline, (a, b)).tolist()))
        x, y, heading = world.state.poses[arena]
        for length, offset in zip(lengths, np.radians(np.linspace(175, -175, 36)), strict=True):
            end = x + 1.5 * math.cos(heading + offset), y + 1.5 * math.sin(heading + offset)
            hit = space.segment_query_first((x, y), end, 0, pymunk.ShapeFilter())
            errors.append(abs(length - 1.5 * (hit.alpha if hit else 1)))
    assert max(errors) < 1e-4


@pytest.mark.parametrize("order", [1, -1])
def test_ray_reports_the_nearer_of_two_objects(order):
    robot = Robot([0.2, 1], objects=[circle(1, 1, 0.1), box(1.5, 1, 0.2, 0.5)][::order])
    assert robot.distance_ahead == pytest.approx(0.7)


def test_rays_pass_open_boundaries_and_go_round_wrapping_ones():
    objects = [box(0.3, 1, 0.2, 0.2)]
    assert Robot([1.8, 1], objects=objects, boundary="open").percept.values[0, 0] == 0
    assert Robot([1.8, 1], objects=objects, boundary="wrap").distance_ahead == pytest.approx(0.4)


def test_noise_scales_the_distance_of_hits_and_leaves_misses_at_zero():
    changes = {"objects": [box(0.6, 1, 0.2, 0.05)], "arena.boundary": "open"}
    changes |= {"animat.position": [0, 1], "animat.heading_degrees": 0, "animat.rays": {"count": 3}}
    arenas = np.arange(2000)
    values = (
        make_world(load_scene("obstacle-avoidance", changes), 2000, 0).reset(arenas, arenas).values
    )
    assert not values[:, [0, 2]].any()
    assert sorted(set(values[:, 1])) == [n / 100 for n in range(45, 56)]


@pytest.mark.parametrize(
    "thing",
    [circle(1.4, 1, 0.2), box(1.4, 1, 0.3, 0.3), {**box(1.4, 1, 0.5, 0.3), "shape": "oval"}],
    ids=lambda thing: thing["shape"],
)
def test_driving_along_a_ray_meets_contact_where_it_said(thing):
    robot = Robot([0.23, 1], objects=[thing])
    promised, cycles = robot.distance_ahead - 0.05, 1
    while not robot.drive()["crash"]:
        cycles += 1
    assert cycles == math.ceil(promised / 0.1)
    assert robot.pose[0] - 0.23 == pytest.approx(promised, abs=0.001)


def test_animat_slides_along_a_wall_met_at_an_angle():
    robot = Robot([0.3, 1.9], heading=30)
    robot.drive(cycles=2)
    before = robot.pose
    assert robot.drive(cycles=5)["crash"] == 5
    assert robot.pose[0] - before[0] == pytest.approx(5 * 0.1 * math.cos(math.radians(30)))
    assert robot.pose[1] == pytest.approx(1.95, abs=0.001)


def test_contact_stop_undoes_the_move_and_its_turn():
    robot = Robot([0.3, 1.93], heading=60, contact="stop")
    before = robot.pose
    assert robot.drive(1, 0.8)["crash"]
    assert robot.pose.tolist() == before.tolist()


@given(
    speed=st.floats(0.1, 10),
    heading=st.floats(-80, 80),
    start=st.floats(0.1, 0.9),
    contact=st.sampled_from(["slide", "stop"]),
)
def test_no_wall_is_too_thin_at_any_speed(speed, heading, start, contact):
    robot = Robot([start, 1], heading, [box(1, 1, 1e-6, 3)], speed=speed, contact=contact)
    for _ in range(25):
        robot.drive()
        assert robot.pose[0] < 1


@pytest.mark.parametrize("degrees", [2, 5, 10, 25])
def test_animat_cannot_squeeze_out_of_a_narrow_wedge(degrees):
    slope = math.tan(math.radians(degrees))
    sides = [box(2, 1, 10, 1e-6, angle_degrees=sign * degrees) for sign in (1, -1)]
    robot = Robot([2 - 0.1 / slope, 1], objects=sides, boundary="open", speed=3)
    robot.drive(cycles=200)
    x, y, _ = robot.pose
    assert abs(y - 1) < (2 - x) * slope


@pytest.mark.parametrize("thing", [circle(1, 1, 0.1), box(1, 1, 0.2, 0.2), circle(1, 1, 0.006)])
@pytest.mark.parametrize("speed", [0.5, 6])
def test_pushed_object_moves_and_stays_inside_the_walls(thing, speed):
    robot = Robot([0.6, 1], objects=[{**thing, "movable": True}], speed=speed)
    for _ in range(150):
        robot.drive()
        x, y, _, a, _ = robot.world.state.objects.table[0, 0]
        assert a - 0.01 < min(x, y) <= max(x, y) < 2 - a + 0.01
    assert x > 1.3


def test_pushing_is_not_a_crash_and_rays_follow_the_object():
    robot = Robot([0.6, 1], objects=[box(0.9, 1, 0.2, 0.2, movable=True)], speed=0.5)
    assert robot.drive(cycles=12)["crash"] == 0
    assert robot.distance_ahead == pytest.approx(0.05, abs=0.005)


def test_solid_things_block_across_the_edge_of_a_wrapping_arena():
    robot = Robot([1.7, 1], objects=[box(0.1, 1, 0.2, 0.5)], boundary="wrap")
    robot.drive(cycles=10)
    assert robot.pose[0] == pytest.approx(1.95, abs=0.001)


def test_food_and_hazards_are_eaten_on_contact_even_at_speed():
    objects = [circle(0.7, 1, 0.01, role="food"), circle(1.2, 1, 0.01, role="hazard")]
    robot = Robot([0.2, 1], objects=objects, speed=7)
    assert (robot.drive()["meal"], robot.drive()["nip"]) == (1, 1)
    assert robot.pose[0] == pytest.approx(1.6)
    assert robot.distance_ahead == pytest.approx(0.4)


def test_a_used_space_is_freed_without_waiting_for_the_cycle_collector():
    def spaces():
        return sum(type(thing) is pymunk.Space for thing in gc.get_objects())

    robot = Robot([1.75, 1], objects=[box(1.9, 1, 0.2, 0.2, movable=True)])
    gc.disable()
    try:
        assert robot.drive(cycles=3)["crash"]
        before = spaces()
        robot.world.reset(FIRST, FIRST)
        assert spaces() == before - 1
    finally:
        gc.enable()


def test_randomly_placed_food_grows_back():
    world = make_world(load_scene("foraging"), 1, 0)
    cycles = Rollout(world, make_controller("hand", world.context()), [[0]])
    assert sum(cycle.outcome.events["meal"][0] for cycle in cycles) > 5
    assert sum(shape.role == "food" for shape in world.frame(0).shapes) == 12


@pytest.mark.parametrize("controller", ["hand", "random"])
@pytest.mark.parametrize(
    ("task", "changes"),
    [
        ("conditional-approach", {}),
        ("obstacle-avoidance", {}),
        ("obstacle-avoidance", {"animat": {"length": 0.1, "speed": 2, "contact": "slide"}}),
        ("obstacle-avoidance", {"animat.length": 0.2, "arena.boundary": "wrap"}),
        ("foraging", {}),
    ],
)
def test_shortcuts_agree_with_stepping_pymunk_every_cycle(task, changes, controller):
    changes = {**changes, "cycles": 120}
    quick, thorough = (
        make_world(load_scene(task, {"physics.skip_free_motion": skip, **changes}), 6, 3)
        for skip in (True, False)
    )
    rollout = Rollout(quick, make_controller(controller, quick.context()), [[n] for n in range(6)])
    thorough.reset(np.arange(6), np.arange(6))
    for cycle in rollout:
        outcome = thorough.step(cycle.percept, cycle.actions)
        np.testing.assert_allclose(thorough.state.poses, quick.state.poses, atol=1e-6)
        for event, amounts in cycle.outcome.events.items():
            np.testing.assert_allclose(outcome.events[event], amounts, atol=1e-6)
        thorough.state.poses[:] = quick.state.poses


@pytest.mark.parametrize("pillar", [[1, 1], "random"])
def test_pushing_is_the_same_alone_as_among_other_arenas(pillar):
    crates = {**box(0, 0, 0.25, 0.25, movable=True, count=6), "position": "random"}
    objects = [{**circle(0, 0, 0.1), "position": pillar}, crates]
    scene = load_scene("obstacle-avoidance", {"objects": objects, "animat.contact": "slide"})

    def pushed(episodes):
        world = make_world(scene, len(episodes), 0)
        percept = world.reset(np.arange(len(episodes)), np.array(episodes))
        before = world.state.objects.table.copy()
        for _ in range(150):
            percept = world.step(percept, np.tile([0.97, 1.0], (len(episodes), 1))).percept
        return world.state.objects.table - before

    together = pushed(range(12))
    assert (np.abs(together).max(axis=(1, 2)) > 0.1).sum() >= 3
    for episode in range(12):
        assert np.array_equal(pushed([episode])[0], together[episode])
