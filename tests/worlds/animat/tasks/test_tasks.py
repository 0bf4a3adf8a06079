import math

import numpy as np
import pytest

from worlds.loading import load_scene, make_world


def play(task, drives, changes=None, episode=0):
    """The world, its event totals and the episode's length, under constant drives."""
    world = make_world(load_scene(task, changes), 1, 0)
    percept, totals = world.reset(np.array([0]), np.array([episode])), {}
    while True:
        outcome = world.step(percept, np.array([drives], dtype=float))
        percept = outcome.percept
        totals = {key: totals.get(key, 0) + value[0] for key, value in outcome.events.items()}
        if outcome.terminated[0] or outcome.truncated[0]:
            return world, totals, int(percept.batch.cycles[0])


@pytest.mark.parametrize(("radius", "event", "other"), [(0.1, "meal", "nip"), (0.3, "nip", "meal")])
def test_reaching_the_target_is_a_meal_or_a_nip_by_its_size(radius, event, other):
    changes = {"animat.heading_degrees": 0, "target": {"position": [2.507, 1.6], "radius": radius}}
    _, totals, cycles = play("conditional-approach", (1, 1), changes)
    assert (
        totals[event],
        totals["small_target" if event == "meal" else "large_target"],
        totals[other],
    ) == (1, 1, 0)
    assert cycles == math.ceil((0.907 - radius - 0.1) / 0.015)


def test_episode_ends_after_more_than_twenty_still_cycles():
    assert play("conditional-approach", (0.05, 0.05))[2] == 21
    assert play("conditional-approach", (0.3, 0))[2] == 100


def test_targets_alternate_in_size_and_start_within_the_stated_gap():
    world, arenas = make_world(load_scene("conditional-approach"), 400, 0), np.arange(400)
    world.reset(arenas, arenas)
    x, y, _, radii, _ = world.state.objects.table[:, 0].T
    gaps = np.hypot(x - 1.6, y - 1.6) - radii
    assert (radii[::2].min(), radii[::2].max()) == pytest.approx((0.08, 0.16), abs=0.005)
    assert (radii[1::2].min(), radii[1::2].max()) == pytest.approx((0.2, 0.4), abs=0.005)
    assert (gaps.min(), gaps.max()) == pytest.approx((0.6, 0.8), abs=0.005)


def test_leader_goes_straight_left_and_right_at_the_papers_odds_and_speed():
    world, arenas = make_world(load_scene("pursuit"), 20_000, 0), np.arange(20_000)
    percept = world.reset(arenas, arenas)
    before = world.state.objects.table[:, 0, :3].copy()
    world.step(percept, np.zeros((20_000, 2)))
    moves = world.state.objects.table[:, 0, :3] - before
    shares = [np.mean(np.sign(moves[:, 2]) == sign) for sign in (0, 1, -1)]
    assert shares == pytest.approx([0.3, 0.35, 0.35], abs=0.01)
    assert np.median(np.hypot(*moves[moves[:, 2] == 0, :2].T)) == pytest.approx(1.25 * 0.015)


def test_pursuit_distance_goes_the_short_way_round_as_a_share_of_the_diagonal():
    changes = {"animat.position": [0.1, 1], "leader": {"position": [1.8, 1], "speed": 0}}
    _, totals, cycles = play("pursuit", (0, 0), changes)
    assert totals["distance"] / cycles == pytest.approx(0.3 / math.sqrt(8))


def test_coverage_counts_each_cell_of_the_grid_once():
    start = {"animat.position": [0.05, 1.9], "animat.heading_degrees": 0}
    assert play("obstacle-avoidance", (1, 1), start)[1]["new_ground"] == pytest.approx(0.1)
    assert play("obstacle-avoidance", (0, 0), start)[1]["new_ground"] == pytest.approx(0.01)


def test_random_things_keep_clear_of_each_other_and_of_the_animat():
    objects = [{"shape": "circle", "position": "random", "radius": 0.1, "count": 15}]
    world = make_world(load_scene("obstacle-avoidance", {"objects": objects}), 50, 0)
    world.reset(np.arange(50), np.arange(50))
    centres = world.state.objects.table[:, :15, :2]
    apart = np.linalg.norm(centres[:, :, None] - centres[:, None], axis=3) + np.eye(15)
    assert apart.min() > 0.25
    assert np.linalg.norm(centres - world.state.poses[:, None, :2], axis=2).min() > 0.15
    assert 0.15 < centres.min() < centres.max() < 1.85


def test_target_is_placed_inside_any_walls():
    scene = load_scene(
        "conditional-approach", {"arena.boundary": "walls", "animat.position": "random"}
    )
    world, arenas = make_world(scene, 200, 0), np.arange(200)
    world.reset(arenas, arenas)
    circles = world.state.objects.table[:, 0]
    assert (abs(circles[:, :2] - 1.6) + circles[:, 3:] < 1.6).all()
