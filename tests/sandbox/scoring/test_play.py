from dataclasses import replace

import numpy as np
import pytest

import sandbox
from sandbox.imitation.sampler import sample, samples
from sandbox.names.controllers import find_controller
from sandbox.names.worlds import find_world
from sandbox.scoring.play import play
from worlds.catalogue import WORLDS
from worlds.spec import REWARD


@pytest.mark.parametrize(
    ("world", "episodes"),
    [("conditional-approach", 400), ("predator-prey", 3), ("cart-pole", 3), ("hanoi", 3)],
)
def test_sharing_a_batch_changes_no_total(world, episodes):
    setup, numbers = find_world(world, {"cycles": 40}), range(2, 2 + episodes)
    factories = [find_controller(name, setup, 0) for name in ("random", "hand", "random")]
    alone = [play(setup, [factory], numbers, 5)[0] for factory in factories]
    np.testing.assert_equal(play(setup, factories, numbers, 5), alone)
    assert any((alone[0][event] != alone[1][event]).any() for event in alone[0])


def test_a_shared_batch_shrinks_for_a_controller_that_needs_much_memory():
    setup, sizes = find_world("pursuit,cycles=3"), []
    hand = find_controller("hand", setup)

    def build(context):
        controller = hand.build(context)
        controller.max_robots, act = 2, controller.act
        controller.act = lambda percept: sizes.append(len(percept.values)) or act(percept)
        return controller

    found = play(setup, [replace(hand, build=build), hand], range(5), 0)
    np.testing.assert_equal(*found)
    assert max(sizes) == 2


@pytest.mark.parametrize("world", WORLDS)
def test_seeds_that_share_a_batch_give_what_they_would_alone(world):
    setup = find_world(world, {"cycles": 8})
    hand, chance = (find_controller(name, setup) for name in ("hand", "random"))
    factories, seeds = [hand, hand, chance, chance], [7, 3, 3, 9]
    pairs = zip(factories, seeds, strict=True)
    alone = [play(setup, [factory], range(1, 3), seed)[0] for factory, seed in pairs]
    np.testing.assert_equal(play(setup, factories, range(1, 3), seeds), alone)


@pytest.mark.parametrize(
    ("world", "examples"), [("conditional-approach", 2500), ("pursuit,animat.rays.noise=0.2", 30)]
)
def test_so_do_samples(world, examples):
    job = (setup := find_world(world)), find_controller("hand", setup), examples, "balanced"
    for seed, together in zip((4, 1), samples(*job, (4, 1), history=2), strict=True):
        alone = sample(*job, seed, history=2)
        np.testing.assert_equal(together.senses, alone.senses)
        assert (together.bookkeeping, together.origin) == (alone.bookkeeping, alone.origin)


def test_a_users_task_sees_the_true_numbers_of_its_episodes():
    class Counting(sandbox.Task):
        scene = "cycles: 1"
        metrics = (sandbox.Metric("number", better=sandbox.HIGH),)

        def events(self, robots):
            return {"number": robots.episodes}

    setup = find_world(Counting)
    played = play(setup, [find_controller("random", setup)] * 2, range(3), [0, 1])
    assert [totals["number"].tolist() for totals in played] == [[0, 1, 2]] * 2


def test_an_event_that_is_called_reward_is_not_taken_for_the_worlds():
    class Paid(sandbox.Task):
        scene = {"cycles": 10, "teams": {"other": {"controller": "random"}}}
        metrics = [sandbox.Metric("reward", better=sandbox.HIGH)]
        reward = {"reward": 2, "cycle": -1}
        team_rewards = {"other": {"reward": -5}}

        def events(self, robots):
            return {"reward": np.full(len(robots), 3)}

    setup = find_world(Paid)
    (totals,) = play(setup, [find_controller("random", setup)], range(1), 0)
    assert (totals["reward"], totals[REWARD.event]) == (30, 50)
    (row,) = sandbox.evaluate(Paid, "random", of="other", teams={"animat": "random"}, jobs=1).rows
    assert (row.metric, row.value) == ("reward", -150)
