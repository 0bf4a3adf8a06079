"""Tasks that take robots and objects out of play, and bring them back."""

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test

import sandbox
from sandbox import HIGH, Metric, Task
from sandbox.gym.parallel import parallel_env
from sandbox.names.worlds import find_world
from worlds.animat.physics.dynamic_space import DynamicSpace
from worlds.frame import Disc

FIRST = np.array([0])
RAY = {"count": 1, "range": 2, "noise": 0}
ROBOT = {"length": 0.1, "speed": 0.2, "position": [0.5, 1], "heading_degrees": 0, "rays": RAY}
POST = {"name": "post", "shape": "circle", "radius": 0.05, "position": [1, 1]}
OTHER = {"other": {"position": [1, 1], "heading_degrees": 180, "controller": "random"}}


def task(rule, **given):
    """A task that calls `rule(robots)` after each move."""

    class Rule(Task):
        scene = {"cycles": 60, "animat": ROBOT, "objects": []} | given
        metrics = [Metric("playing", better=HIGH)]
        reward = {"cycle": 1}

        def events(self, robots):
            rule(robots)
            return {"playing": robots.in_play}

    return Rule


def drive(kind, cycles, actions=(1, 1)):
    """Drive every robot alike, and yield the world and the animats' outcome after each cycle."""
    world = find_world(kind).build(1, 0)
    batch = world.reset(FIRST, FIRST).batch
    given = {team: np.tile(actions, (spec.robots, 1)) * 1.0 for team, spec in world.specs.items()}
    for _ in range(cycles):
        outcome = world.step_teams(batch, given)["animat"]
        batch = outcome.percept.batch
        yield world, outcome


@pytest.mark.parametrize("engine", ["kinematic", "dynamic"])
@pytest.mark.parametrize("movable", [False, True])
def test_an_object_that_is_out_is_not_sensed_hit_or_drawn_until_it_is_put_back(engine, movable):
    def rule(robots):
        robots.take_out(robots.cycles[:, None] == 2, "post")
        if robots.cycles[0] == 40:
            robots.put("post", [1.6, 1])

    kind = task(rule, objects=[POST | {"movable": movable}], physics={"engine": engine})
    for cycle, (world, outcome) in enumerate(drive(kind, 58)):
        x, present = world.state.poses[0, 0], not 2 <= cycle < 40
        drawn = [each for each in world.frame(0).shapes if isinstance(each, Disc)]
        assert len(drawn) == present == world.robots(outcome.percept.batch).present("post")[0, 0]
        if not present:
            assert outcome.percept.values[0, 0] == pytest.approx(x / 2, abs=0.006)  # the far wall
            assert x == pytest.approx(0.5 + 0.02 * (cycle + 1), abs=0.02)
    assert world.robots(outcome.percept.batch).touching("post")[0, 0]


def test_a_robot_that_is_out_senses_nothing_stands_still_and_is_not_there_for_others():
    def rule(robots):
        robots.of("other").take_out(robots.cycles == 2)

    for cycle, (world, outcome) in enumerate(drive(task(rule, teams=OTHER), 50)):
        batch, (x, other) = outcome.percept.batch, world.state.poses[:, 0]
        assert len(world.frame(0).others) == (cycle < 2)
        if cycle == 2:
            last = other
        if cycle >= 2:
            assert other == last and not world.sense(batch, "other").values.any()
            assert outcome.percept.values[0, 0] == pytest.approx(x / 2, abs=0.006)
            assert not outcome.events["crash"][0]
            assert world.robots(batch).nearest("other").tolist() == [[0, 0]]
    assert x > last + 0.4


def test_a_robot_that_is_out_eats_nothing_and_the_next_episode_has_it_back():
    def rule(robots):
        robots.take_out(True)
        robots.put("post", robots.positions[:, None])

    rows = sandbox.evaluate(
        task(rule, objects=[POST | {"role": "food"}]), "random", episodes=3, batch=1
    )
    assert {row.metric: row.value for row in rows}["meal"] == 0
    rule = task(lambda robots: robots.take_out(robots.cycles == 7))
    assert [row.value for row in sandbox.evaluate(rule, "random", episodes=3, batch=1)] == [7]


@pytest.mark.parametrize("parting", ["robot out", "load out", "load back", "robot moved"])
def test_a_robot_lets_go_of_a_load_that_it_is_parted_from(parting):
    def rule(robots):
        if robots.cycles[0] == 30:
            {
                "robot out": lambda: robots.take_out(True),
                "load out": lambda: robots.take_out(True, "post"),
                "load back": lambda: robots.bring_back(True, "post"),
                "robot moved": lambda: robots.move_to([0.5, 0.5, 0]),
            }[parting]()

    animat = ROBOT | {"actuators": [{"type": "gripper"}]}
    kind = task(rule, objects=[POST | {"movable": True}], animat=animat)
    held, places = [], []
    for world, outcome in drive(kind, 40, (1, 1, 1)):
        held.append(world.robots(outcome.percept.batch).held("post")[0, 0])
        places.append(world.state.objects.positions[0, 0].tolist())
    assert held[25:] == [True] * 5 + [False] * 10
    assert places[-1] == pytest.approx(places[-4], abs=1e-9)


def shuffle(robots):
    draws = robots.random(5)
    robots.take_out(draws[:, 0] < 0.05)
    robots.bring_back(draws[:, 1] < 0.05)
    robots.take_out(draws[:, 2:] < 0.01, "post")
    robots.bring_back(draws[:, 2:] > 0.99, "post")


CROWD = {"count": 12, "position": "random", "heading_degrees": "random"}
BUSY = {
    "animat": ROBOT | CROWD | {"rays": RAY | {"range": 0.5}, "actuators": [{"type": "gripper"}]},
    "arena": {"width": 1, "height": 1},
    "objects": [POST | {"position": "random", "count": 3, "movable": True}],
}


def test_comings_and_goings_repeat_in_any_batch():
    assert sandbox.check(task(shuffle, **BUSY))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"arena": BUSY["arena"] | {"boundary": "wrap"}},
        {"objects": [*BUSY["objects"], {"shape": "path", "points": [[0.2, 0.5], [0.8, 0.5]]}]},
    ],
)
def test_a_space_whose_bodies_are_moved_behaves_as_a_new_one(changes, monkeypatch):
    def path():
        cycles = drive(task(shuffle, **BUSY | changes), 60, (0.9, 1, 0))
        return [world.state.poses.copy() for world, _ in cycles]

    moved = path()
    monkeypatch.setattr(DynamicSpace, "follow", lambda _: False)
    np.testing.assert_allclose(moved, path(), rtol=0, atol=1e-9)


def test_an_episode_in_which_a_robot_leaves_can_be_pictured(tmp_path):
    def rule(robots):
        robots.of("other").take_out(robots.cycles == 3)

    sandbox.film(task(rule, teams=OTHER), "random", cycles=8).save(tmp_path / "journey.png")
    assert (tmp_path / "journey.png").stat().st_size


@pytest.mark.filterwarnings("error")
def test_a_pettingzoo_agent_that_is_out_of_play_stays_an_agent():
    def rule(robots):
        robots.take_out(robots.cycles == 1 + 2 * robots.numbers)
        robots.bring_back((robots.cycles == 4) & (robots.numbers == 0))

    env = parallel_env(task(rule, animat=ROBOT | CROWD | {"count": 2}, cycles=6))
    parallel_api_test(env, num_cycles=10)
    env.reset(seed=0)
    playing = []
    while env.agents:
        _, rewards, terminated, truncated, infos = env.step(dict.fromkeys(env.agents, (0, 0)))
        assert rewards == {"animat_0": 1, "animat_1": 1} and not any(terminated.values())
        playing.append([int(name[-1]) for name, info in infos.items() if info["in_play"]])
    assert playing == [[0, 1], [1], [1], [], [0], [0]]
    assert truncated == {"animat_0": True, "animat_1": True}


def test_a_robot_that_is_out_does_not_make_those_of_other_arenas_pass_through_things():
    def rule(robots):
        robots.take_out(robots.episodes == 0)

    kind = task(rule, objects=[POST], physics={"skip_free_motion": False})
    world = find_world(kind).build(2, 0)
    percept = world.reset(np.arange(2), np.arange(2))
    for cycle in range(40):
        percept = world.step(percept, np.ones((2, 2))).percept
        if cycle == 0:
            world.state.rearranged(np.arange(2))  # as when a task moves a door
    assert world.state.poses[1, 0] == pytest.approx(0.9, abs=0.01)
