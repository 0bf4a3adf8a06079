import json
import math
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest

import sandbox
from controllers.learned.catalogue import ONLINE, members_of
from controllers.learned.online import problem_of
from sandbox.names.trainers import find_trainer, setup_to_learn_in
from sandbox.names.worlds import find_world
from sandbox.simulation.rollout import Rollout
from sandbox.viewer.session.config import learning_factory
from worlds.spec import Channel, mirrored
from worlds.trials import Score, Trials

THESIS = "cart-pole,engine=equations,start=random"
PAIRS = [(THESIS, name) for name in members_of(ONLINE)] + [
    ("hanoi", "actor-critic"),
    ("obstacle-avoidance", "q-learning"),
]


def same_weights(first, second):
    return all(np.array_equal(first.weights[name], second.weights[name]) for name in first.weights)


@pytest.mark.parametrize(("world", "name"), [*PAIRS, ("cart-pole", "actor-critic")])
def test_a_run_is_the_same_in_any_batch(world, name, monkeypatch):
    together = sandbox.learn(world, name, steps=400, runs=3, jobs=1).runs[name]
    monkeypatch.setattr("controllers.learned.online_learning.BATCH", 1)
    alone = sandbox.learn(world, name, steps=400, runs=3, jobs=1).runs[name]
    for first, second in zip(together, alone, strict=True):
        assert first.lengths.tolist() == second.lengths.tolist()
        assert same_weights(first.policy, second.policy)
    assert not same_weights(together[0].policy, together[1].policy)


@pytest.mark.parametrize(("world", "name"), PAIRS)
def test_watching_a_run_and_asking_why_changes_nothing(world, name):
    scene = find_world(world)
    arena = scene.build(1, 5)
    controller = learning_factory(find_trainer(name, scene, 5)).build(arena)
    for cycle in islice(Rollout(arena, controller, [count()]), 300):
        why = controller.explain(cycle.outcome.percept)
    assert "probability" in why.lines[0] and "evaluation" in why.lines[-1]
    assert sum(why.layers[-1]) == pytest.approx(1)
    unwatched = sandbox.learn(world, name, steps=300, seed=5).model
    assert same_weights(controller.runs()[0].policy, unwatched.policy)


@pytest.mark.parametrize(("world", "name"), PAIRS)
def test_a_saved_model_reads_back_and_learns_on(animat, world, name):
    animat("learn", world, "-l", name, "--steps", 500, "-o", "first.npz")
    first = sandbox.Model.load("first.npz").policy
    assert same_weights(first, sandbox.learn(world, name, steps=500).model.policy)
    animat("evaluate", world, "-c", "first.npz", "--episodes", 2, "--set", "cycles=20")

    animat("learn", world, "--from", "first.npz", "--steps", 1, "-o", "second.npz")
    second = sandbox.Model.load("second.npz").policy
    fresh = sandbox.learn(world, name, steps=1).model.policy

    def distance(policy):
        return sum(abs(policy.weights[key] - each).sum() for key, each in first.weights.items())

    assert distance(second) < distance(fresh) / 2


@pytest.mark.parametrize("engine", ["equations", "pymunk"])
def test_a_learned_model_balances_the_pymunk_pole(animat, engine):
    world = f"cart-pole,engine={engine}"
    animat("learn", world, "-l", "actor-critic-fast", "--steps", 20_000, "-o", "pole.npz")
    test = ["--set", "cycles=10000", "--set", "start=rest", "--episodes", 1, "--json"]
    done = animat("evaluate", "cart-pole", "-c", "pole.npz", *test)
    assert done.value("pole.npz", "steps") == 10_000


def test_two_layers_learn_the_seven_moves(animat):
    animat("learn", "hanoi", "--steps", 30_000, "-o", "hanoi.npz")
    assert animat("evaluate", "hanoi", "-c", "hanoi.npz", "--json").value("hanoi.npz", "steps") == 7


def test_a_run_stops_once_it_has_balanced(animat, monkeypatch):
    monkeypatch.setattr("worlds.cartpole.balancing.BALANCED", 4000)
    name = "actor-critic-fast"
    done = animat("learn", THESIS, "-l", name, "--runs", 9, "--jobs", 1, "--json")
    assert done.value(name, "balanced") == 1 and done.value(name, "steps") == 4000
    assert done.value(name, "failures") == done.value(name, "median_trials") - 1 < 40


def test_a_time_limit_of_the_users_is_kept_and_is_no_failure():
    (run,) = sandbox.learn("cart-pole,cycles=2", "ase-ace", steps=101).runs["ase-ace"]
    assert run.lengths.tolist() == [2] * 50 and len(run.trials.timed_out) == 50
    assert not run.policy.weights["critic"].any()


@pytest.mark.parametrize(
    ("lengths", "timed_out", "unfinished", "world", "score"),
    [
        ([5, 90], (), 3, "cart-pole", Score(2, 90, math.inf)),
        ([5, 90], (), 100_000, "cart-pole", Score(2, 100_000, 2)),
        ([5, 50, 9, 120_000, 4], (1,), 6, "cart-pole", Score(5, 6, 2)),
        ([7, 9, 30], (), 2, "hanoi", Score(3, 9)),
        ([], (), 50, "hanoi", Score(0, math.inf)),
    ],
)
def test_scores_follow_the_thesis(lengths, timed_out, unfinished, world, score):
    trials = Trials(np.array(lengths, dtype=int), timed_out, unfinished)
    assert find_world(world).spec.trials.score(trials) == score


@pytest.mark.parametrize("world", ["cart-pole", "double-pole", "hanoi"])
def test_learning_lifts_the_built_in_time_limit(world):
    assert setup_to_learn_in(find_world(world)).scene.cycles == 100_000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cart-pole -l actor-critic,critic_rate=-1", "critic_rate must be at least 0"),
        ("cart-pole -l actor-critic,discont=0.5", "Did you mean 'discount'"),
        ("cart-pole -l tree", "not an online learner"),
        ("cart-pole -l actor-critic,critic_rate=50", "weights blew up"),
        ("cart-pole -l ase-ace,critic_rate=1000", "weights blew up"),
        ("cart-pole -l boxes -l ase-ace", "-o takes one learner"),
        ("hanoi -l boxes", "cannot learn hanoi"),
        ("hanoi -l actor-critic-fast", "two opposite choices"),
        ("pursuit -l boxes", "cannot learn pursuit"),
    ],
)
def test_mistakes_are_explained_and_nothing_is_saved(animat, arguments, message):
    assert message in animat("learn", *arguments.split(), "-o", "model.npz", code=2).err
    assert not Path("model.npz").exists()


def test_only_a_fitting_model_can_be_learned_on_from(animat):
    animat("learn", "cart-pole", "-l", "actor-critic", "--steps", 5, "-o", "m.npz")
    for arguments, message in [
        (["cart-pole", "-l", "boxes"], "cannot go on"),
        (["cart-pole", "-l", "actor-critic,critic_units=6"], "not the size"),
        (["hanoi"], "was trained on the senses"),
    ]:
        assert message in animat("learn", *arguments, "--from", "m.npz", code=2).err


def test_an_online_learner_given_as_a_controller_points_to_learn(animat):
    assert "animat learn" in animat("evaluate", "cart-pole", "-c", "ase-ace", code=2).err


@pytest.mark.parametrize(
    "damage",
    [
        lambda arrays, _: arrays.update(actor_output=arrays["actor_output"][:, :-1]),
        lambda arrays, _: arrays["critic_hidden"].fill(np.nan),
        lambda arrays, _: arrays.pop("actor_hidden"),
        lambda arrays, _: arrays.update(high=arrays["low"]),
        lambda _, policy: policy.update(learner="os.system"),
        lambda _, policy: policy["settings"].update(critic_units=10**9),
    ],
)
def test_a_damaged_model_is_refused(animat, damage):
    animat("learn", "cart-pole", "-l", "actor-critic", "--steps", 5, "-o", "m.npz")
    with np.load("m.npz") as file:
        arrays = dict(file)
    header = json.loads(str(arrays["metadata"]))
    damage(arrays, header["policy"])
    np.savez("m.npz", **{**arrays, "metadata": np.array(json.dumps(header))})
    assert "not a usable model" in animat("evaluate", "cart-pole", "-c", "m.npz", code=2).err


def test_weights_that_are_not_finite_are_never_saved(tmp_path):
    model = sandbox.learn("cart-pole", "actor-critic", steps=5).model
    model.policy.weights["actor_output"][0, 0] = np.inf
    with pytest.raises(sandbox.InputError, match="actor_output"):
        model.save(tmp_path / "m.npz")


@pytest.mark.parametrize("name", ["q-learning", "actor-critic"])
def test_each_robot_of_a_swarm_learns_and_one_model_drives_them_all(name):
    swarm = "aggregation,cycles=15,animat.count=3"
    alone = sandbox.learn(swarm, name, steps=45, jobs=1).runs[name][0]
    first, second = sandbox.learn(swarm, name, steps=45, runs=2, jobs=1).runs[name]
    np.testing.assert_equal(first.policy.weights, alone.policy.weights)
    start = find_trainer(name, find_world(swarm)).start([1]).runs()[0].policy.weights
    assert any((start[key] != each).any() for key, each in second.policy.weights.items())
    assert first.curve == alone.curve and len(first.curve) == 3


@pytest.mark.parametrize(("drive", "count"), [("differential", 3), ("car", 5), ("omni", 24)])
def test_any_drive_can_go_straight_and_turn_either_way_but_never_stands(drive, count):
    world = f"obstacle-avoidance,cycles=10,animat.drive.type={drive}"
    spec = find_world(world).spec
    moves = sandbox.learn(world, "q-learning", steps=20, jobs=1).model.policy.problem.moves
    assert len(moves) == count and moves.any(axis=1).all()
    assert [spec.steering[1, 0].get(name, 0) for name in spec.action_names] in moves.tolist()
    assert sorted(mirrored(moves, spec.actions).tolist()) == sorted(moves.tolist())


def test_switches_multiply_the_moves_up_to_a_limit():
    spec = find_world("pursuit").spec
    switches = [Channel(f"lamp{n}", on_off=True) for n in range(40)]
    moves = problem_of(replace(spec, actions=(*spec.actions, switches[0]))).moves
    assert moves.tolist() == [[*way, on] for way in ([0, 1], [1, 0], [1, 1]) for on in (0, 1)]
    with pytest.raises(sandbox.InputError, match="at most 100"):
        problem_of(replace(spec, actions=(*spec.actions, *switches)))


@pytest.mark.parametrize(
    ("world", "reward"),
    [(THESIS, lambda steps: steps - 1), ("hanoi", lambda steps: 1 - steps / 10)],
)
def test_a_curve_has_the_worlds_own_reward_for_each_trial(world, reward):
    (run,) = sandbox.learn(world, "actor-critic", steps=1000).runs["actor-critic"]
    assert len(run.lengths) > 3
    assert np.array(run.curve) == pytest.approx(np.c_[run.lengths.cumsum(), reward(run.lengths)])


@pytest.mark.parametrize("name", members_of(ONLINE))
def test_runs_go_on_after_others_in_their_batch_have_balanced(name, monkeypatch):
    monkeypatch.setattr("worlds.cartpole.balancing.BALANCED", 40)
    runs = sandbox.learn("cart-pole,engine=equations", name, steps=3000, runs=8, jobs=1).runs[name]
    assert len({run.cycles for run in runs}) > 2
