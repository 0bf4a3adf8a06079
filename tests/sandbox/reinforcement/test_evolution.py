import json
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import sandbox
from controllers.learned.catalogue import EVOLUTION, members_of
from sandbox.names.trainers import find_trainer
from sandbox.names.worlds import find_world
from sandbox.scoring.play import play
from sandbox.simulation.rollout import Rollout
from sandbox.simulation.setup import ControllerFactory
from worlds.catalogue import WORLDS

EXAMPLES = Path(__file__).parents[3] / "examples"
SHORT = "pursuit,cycles=40"
TINY = "population=6,episodes=2,validation=3"


@pytest.mark.parametrize("world", [*WORLDS, f"{EXAMPLES / 'own_task.py'}:Herding"])
def test_a_member_earns_in_the_batch_what_it_would_alone(world):
    setup = find_world(world, {"cycles": 12})
    run = find_trainer(f"cma-es,recurrent=true,{TINY}", setup).start([0])
    members, played = next(run.go_on()).generation
    alone = ControllerFactory("", members[4].controller)
    (totals,) = play(setup, [alone], played.episodes, run.arenas.seed, batch=1)
    assert played.rewards[4] == pytest.approx(setup.spec.rewards(totals).mean())
    assert len(played.behaviours) == 6


@pytest.mark.parametrize("world", WORLDS)
def test_every_recipe_suits_its_world(world):
    for name in members_of(EVOLUTION):
        assert find_trainer(name, find_world(world)).steps > 0
    assert sandbox.learn(world, steps=1, changes={"cycles": 2}, jobs=1).model.action_names


def test_each_generation_meets_new_episodes_and_cycles_are_counted():
    run = find_trainer(f"random-search,{TINY}", find_world(SHORT), steps=1500).start([0])
    assert [list(each.generation[1].episodes) for each in run.go_on()] == [[3, 4], [5, 6], [7, 8]]
    assert (run.arenas.evaluations, run.cycles) == (3 * 6 + 2, (3 * 6 * 2 + 2 * 3) * 40)


def test_an_evolved_pursuer_beats_the_hand_rule_and_can_teach(animat):
    world = "pursuit,cycles=150"
    learned = animat("learn", world, "-l", "cma-es", "--steps", 400_000, "-o", "m.npz", "--json")
    scores = animat("evaluate", world, "-c", "m.npz", "-c", "hand", "--json")
    distance = scores.value("m.npz", "distance")
    assert learned.value("cma-es", "distance") == distance < scores.value("hand", "distance")
    assert learned.value("cma-es", "reward") == pytest.approx(-150 * distance)

    animat("record", world, "-c", "m.npz", "--sampling", "consecutive", "-o", "taught.csv")
    data, model = sandbox.Dataset.load("taught.csv"), sandbox.Model.load("m.npz")
    assert data.actions == pytest.approx(model.predict(data.senses), abs=1e-4)

    again = ["--from", "m.npz", "-l", "cma-es,spread=0.001", "--steps", 1, "--json"]
    later = animat("learn", world, *again).value("cma-es,spread=0.001", "distance")
    assert later == pytest.approx(distance, rel=0.02)


def test_one_recurrent_unit_balances_two_poles_unseen_velocities_and_all():
    learned = sandbox.learn("double-pole,hide_velocities=true,cycles=500", seed=1000, jobs=1)
    (run,) = learned.runs["cma-es"]
    assert (
        run.merit == 500
        and run.measures["evaluations"].value < 1000
        and len(run.policy.weights) == 4
    )


@pytest.mark.parametrize("name", members_of(EVOLUTION))
def test_a_run_is_the_same_whatever_other_runs_there_are(name):
    def weights(runs):
        learned = sandbox.learn(SHORT, f"{name},{TINY}", steps=2500, runs=runs, jobs=1)
        return [run.policy.weights.tolist() for run in learned.runs[f"{name},{TINY}"]]

    (alone,) = weights(1)
    first, second = weights(2)
    assert first == alone != second


def test_asking_why_leaves_a_recurrent_network_as_it_was():
    model = sandbox.learn(SHORT, f"cma-es,recurrent=true,{TINY}", steps=1).model

    def drive(asks):
        world = find_world(SHORT).build(1, 0)
        rollout = Rollout(world, controller := model.controller(world.context()), [[0]])
        for cycle in islice(rollout, 10):
            if asks:
                why = controller.explain(cycle.outcome.percept)
                assert [len(layer) for layer in why.layers] == [4, 2] and "d1" in why.lines[0]
        return world.frame(0).robot

    assert drive(asks=True) == drive(asks=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-l cma-es,hiden=3", "Did you mean 'hidden'"),
        ("-l cma-es,hidden=1000", "10,002 weights"),
        ("-l cma-es,population=10000,episodes=100", "the limit is 200,000"),
        ("-l cma-es,ctrnn=true,hidden=0", "at least 1"),
        ("-l cma-es --archive a.png", "keeps none"),
        ("-l map-elites --archive a.txt", ".png"),
        ("-l cmaes", "Did you mean 'cma-es'"),
        ("-l cma-es,hidden=5 --from m.npz", "not the shape"),
        ("-l q-learning --from m.npz", "cannot go on"),
    ],
)
def test_mistakes_are_explained(animat, arguments, message):
    sandbox.learn(SHORT, f"random-search,{TINY}", steps=1).model.save("m.npz")
    assert message in animat("learn", SHORT, *arguments.split(), code=2).err


@pytest.mark.parametrize(
    "damage",
    [
        lambda arrays, _: arrays.update(weights=arrays["weights"][:-1]),
        lambda arrays, _: arrays["scales"].fill(0),
        lambda _, policy: policy["layers"].update(hidden=-1),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage):
    path = tmp_path / "m.npz"
    sandbox.learn(SHORT, f"random-search,{TINY}", steps=1).model.save(path)
    with np.load(path) as file:
        arrays = dict(file)
    header = json.loads(str(arrays["metadata"]))
    damage(arrays, header["policy"])
    np.savez(path, **{**arrays, "metadata": np.array(json.dumps(header))})
    with pytest.raises(sandbox.InputError, match="not a usable model"):
        sandbox.Model.load(path)


def test_a_ctrnn_is_saved_whole_and_starts_each_episode_afresh(animat):
    learner = f"cma-es,ctrnn=true,{TINY}"
    learned = animat("learn", SHORT, "-l", learner, "--steps", 1, "-o", "m.npz", "--json")
    reused = sandbox.evaluate(SHORT, "m.npz", batch=30, jobs=1).rows[0]
    assert learned.value(learner, reused.metric) == pytest.approx(reused.value)
    assert sandbox.learn(SHORT, f"cma-es,{TINY}", steps=1, start_from="m.npz", jobs=1).rows


class Cue(sandbox.Sensor):
    channels = [sandbox.Channel("cue", -1, 1)]

    def read(self, robots):
        return (1.0 - robots.episodes[:, None] % 2 * 2) * (robots.cycles[:, None] < 3)


class Recall(sandbox.Task):
    """In the last cycle, the left wheel must tell the cue. The rays see nothing to remember by."""

    scene = "{cycles: 30, arena: {boundary: open}}"
    sensors = [Cue]
    metrics = [sandbox.Metric("right", low=0, high=1, better=sandbox.HIGH, suffices=True)]
    reward = {"right": 1}

    def events(self, robots):
        is_right = (robots.actions[:, 0] > 0.5) == (robots.episodes % 2 == 0)
        return {"right": is_right & (robots.cycles == 29)}


def test_a_ctrnn_remembers_a_cue_that_a_plain_network_cannot():
    def right(learner):
        return sandbox.learn(Recall, learner, steps=100_000, jobs=1).rows[0].value

    assert right("cma-es,ctrnn=true") == 1 and right("cma-es") < 0.6


def test_each_elite_ends_where_the_archive_says_and_is_drawn(tmp_path):
    world, picture = "hard-maze,cycles=40", tmp_path / "elites.png"
    learner = "map-elites,population=30"
    archive = sandbox.learn(world, learner, steps=3000, archive=picture, jobs=1).archive
    assert archive.edges[:, [0, -1]].tolist() == [[0, 1.95], [0, 1.95]]
    assert len(archive.members) == np.isfinite(archive.grid()[2]).sum() > 5

    def drive(senses):
        return [model.predict(own) for model, own in zip(archive.members, senses, strict=True)]

    played = sandbox.play_population(world, drive, len(archive.members), episodes=1)
    assert played.poses[:, 0, 0, :2] == pytest.approx(archive.behaviours)
    assert played.rewards[:, 0] == pytest.approx(archive.rewards)
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_an_archive_of_senses_is_drawn_too(animat):
    learner = f"map-elites,symmetric=true,{TINY}"
    animat("learn", "cart-pole,cycles=20", "-l", learner, "--steps", 1, "--archive", "a.svg")
    assert "elites" in Path("a.svg").read_text()


def test_a_lone_runs_counts_are_printed_whole():
    learner = "random-search,population=4,episodes=1,validation=1"
    learned = sandbox.learn("pursuit,cycles=5", learner, steps=1, jobs=1)
    (table,) = learned.tables()
    assert table.rows[0][table.header.index("evaluations")] == "5"


def test_learning_cannot_go_on_from_a_model_of_examples():
    model = sandbox.train("tree", sandbox.record("pursuit", examples=12, sampling="random"))
    with pytest.raises(sandbox.InputError, match="was trained on examples"):
        sandbox.learn("pursuit", start_from=model)
