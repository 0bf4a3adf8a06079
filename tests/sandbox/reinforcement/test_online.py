import json
import math
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest

import sandbox
from learners.online.catalogue import ONLINE
from sandbox.jobs.workers import Workers
from sandbox.names.worlds import find_world
from sandbox.reinforcement.learning import find_training
from sandbox.reinforcement.online import OnlineTraining
from sandbox.reinforcement.trials import LearningRun, Score
from sandbox.simulation.rollout import Rollout

THESIS = "cart-pole,engine=equations,start=random"
PAIRS = [(THESIS, name) for name in ONLINE] + [
    ("hanoi", "actor-critic"),
    ("obstacle-avoidance", "q-learning"),
]


def same_weights(first, second):
    return all(np.array_equal(first.weights[name], second.weights[name]) for name in first.weights)


@pytest.mark.parametrize(("world", "name"), [*PAIRS, ("cart-pole", "actor-critic")])
def test_a_run_is_the_same_in_any_batch(world, name, monkeypatch):
    together = sandbox.learn(world, name, steps=400, runs=3, jobs=1).runs[name]
    monkeypatch.setattr("sandbox.reinforcement.online.BATCH", 1)
    alone = sandbox.learn(world, name, steps=400, runs=3, jobs=1).runs[name]
    for first, second in zip(together, alone, strict=True):
        assert first.lengths.tolist() == second.lengths.tolist()
        assert same_weights(first.policy, second.policy)
    assert not same_weights(together[0].policy, together[1].policy)


@pytest.mark.parametrize(("world", "name"), PAIRS)
def test_watching_a_run_and_asking_why_changes_nothing(world, name):
    scene = find_world(world)
    arena = scene.build(1, 5)
    controller = find_training(name, scene, 5).factory.build(arena)
    for cycle in islice(Rollout(arena, controller, [count()]), 300):
        why = controller.explain(cycle.outcome.percept)
    assert "probability" in why.lines[0] and "evaluation" in why.lines[-1]
    assert sum(why.layers[-1]) == pytest.approx(1)
    unwatched = sandbox.learn(world, name, steps=300, seed=5).model
    assert same_weights(controller.model().policy, unwatched.policy)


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
    for module in ("learning", "online", "trials"):
        monkeypatch.setattr(f"sandbox.reinforcement.{module}.BALANCED", 4000)
    name = "actor-critic-fast"
    done = animat("learn", THESIS, "-l", name, "--runs", 9, "--jobs", 1, "--json")
    assert done.value(name, "balanced") == 1 and done.value(name, "steps") == 4000
    assert done.value(name, "failures") == done.value(name, "median_trials") - 1 < 40


def test_a_time_limit_of_the_users_is_kept_and_is_no_failure():
    (run,) = sandbox.learn("cart-pole,cycles=2", "ase-ace", steps=101).runs["ase-ace"]
    assert run.lengths.tolist() == [2] * 50 and len(run.timed_out) == 50
    assert not run.policy.weights["critic"].any()


@pytest.mark.parametrize(
    ("lengths", "timed_out", "unfinished", "endures", "score"),
    [
        ([5, 90], (), 3, True, Score(2, 90, math.inf)),
        ([5, 90], (), 100_000, True, Score(2, 100_000, 2)),
        ([5, 50, 9, 120_000, 4], (1,), 6, True, Score(5, 6, 2)),
        ([7, 9, 30], (), 2, False, Score(3, 9)),
        ([], (), 50, False, Score(0, math.inf)),
    ],
)
def test_scores_follow_the_thesis(lengths, timed_out, unfinished, endures, score):
    assert (
        LearningRun(np.array(lengths, dtype=int), timed_out, unfinished, endures, None).score()
        == score
    )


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
    start = find_training(name, find_world(swarm)).learner.policy(0, 1).weights
    assert any((start[key] != each).any() for key, each in second.policy.weights.items())
    assert first.returns == alone.returns and len(first.returns) == 3


def test_ctrl_c_keeps_the_best_of_online_runs_that_workers_had_not_finished(monkeypatch):
    def stream(workers, function, calls, *_, **__):
        for call in calls:
            with suppress(KeyboardInterrupt):
                function(*call)
        raise KeyboardInterrupt

    def stages(training, runs, budgets, usual=OnlineTraining.stages):
        yield next(usual(training, runs, budgets))
        raise KeyboardInterrupt

    wanted = sandbox.learn("pursuit,cycles=20", "q-learning", steps=100, runs=4, jobs=1).model
    monkeypatch.setattr("sandbox.reinforcement.online.KEEP_EVERY", 100)
    monkeypatch.setattr(Workers, "stream", stream)
    monkeypatch.setattr(OnlineTraining, "stages", stages)
    with pytest.raises(KeyboardInterrupt) as stopped:
        sandbox.learn("pursuit,cycles=20", "q-learning", steps=1000, runs=4, jobs=2)
    assert stopped.value.model.origin == wanted.origin
    np.testing.assert_equal(stopped.value.model.policy.weights, wanted.policy.weights)
