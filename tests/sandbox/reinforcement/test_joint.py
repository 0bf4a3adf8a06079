"""Teams that learn against each other."""

import csv
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import sandbox
from sandbox.experiments.learn.together import find_joint_trainer
from sandbox.names.worlds import find_world
from sandbox.reinforcement.opponents import OpponentPool, Opponents
from sandbox.simulation.rollout import deal

TINY = "cma-es,population=4,episodes=2,validation=2,hidden=0"
PPO = "ppo,robots=6,stretch=7,hidden=4,recurrent=true"
GAME = """
import numpy as np
from sandbox import HIGH, Metric, Task

class Pennies(Task):
    '''The animat wins by matching the other's left wheel, and the other by differing.'''

    scene = "{cycles: 3, teams: {odd: {}}}"
    metrics = [Metric("matched", per="cycle", better=HIGH)]
    reward = {"matched": 1}
    team_rewards = {"odd": {"matched": -1}}

    def events(self, robots):
        return {"matched": -abs(robots.actions[:, 0] - robots.of("odd").actions[:, 0])}

    def team_events(self, robots, events):
        return events
"""
JOB = ["learn", "game.py:Pennies", "--of", "animat", "--of", "odd", "--jobs", 1]
SMALL = [*JOB, "-l", TINY, "--steps", 400, "--rounds", 3]


@pytest.fixture(autouse=True)
def game(animat):
    Path("game.py").write_text(GAME)


def joint(world, teams, learners, steps):
    setups = [find_world(world, of=team) for team in teams]
    return find_joint_trainer(setups, learners, 3, 0, steps, None)


def test_half_of_the_episodes_meet_the_newest_and_an_unfinished_one_keeps_its_opponent():
    pool = OpponentPool(seed=0)
    for _ in range(3):
        pool.add("policy", unfinished=())
    before = [pool.draw(episode) for episode in range(4000)]
    shares = [Counter(before)[generation] / 4000 for generation in range(4)]
    assert shares == pytest.approx([1 / 8, 1 / 8, 1 / 8, 5 / 8], abs=0.02)
    pool.add("policy", unfinished=range(100))
    assert [pool.draw(episode) for episode in range(100)] == before[:100]
    assert 4 in map(pool.draw, range(100, 200))


def test_a_learner_meets_the_generation_that_its_episode_draws():
    together = joint("game.py:Pennies", ["animat", "odd"], [TINY], 400)._begin(range(1))
    for _ in together.go_on():
        pass
    (run,), arenas = together.runs(), together._trainings[0].arenas
    own, pool = run.generations[-1][0], arenas.pools["odd"]
    assert pool.policies == [odd for _, odd in run.generations[:-1]]
    for generation, policy in enumerate(pool.policies, start=1):
        policy.weights[:] = 0
        policy.weights[len(policy.weights) // 2 - 1] = generation - 1  # the left wheel's bias
    own.weights[:] = 0
    matched = arenas.play([own], range(40)).totals["matched"][0] / 3
    draws = np.array([pool.draw(episode) for episode in range(40)])
    assert {*matched[draws == 1]} == {0} and {*matched[draws == 2]} == {-0.5}
    assert len({*matched[draws == 0]}) > 1  # which acts at random


@pytest.mark.parametrize(
    ("world", "other", "learners", "steps"),
    [
        ("football,cycles=20", "rival", [PPO], 150),
        ("predator-prey,cycles=20", "prey", [PPO, "q-learning"], 90),
    ],
)
def test_a_copy_made_between_any_updates_learns_the_same(world, other, learners, steps):
    trainer = joint(world, ["animat", other], learners, steps)
    whole, broken = trainer._begin(range(1)), trainer._begin(range(1))
    for _ in whole.go_on():
        pass
    while not broken.is_done:
        broken = pickle.loads(pickle.dumps(broken))
        next(broken.go_on(), None)
    first, second = (
        [policy.to_arrays() for policies in each.runs()[0].generations for policy in policies]
        for each in (whole, broken)
    )
    np.testing.assert_equal(first, second)
    assert len(first) == 3 * len(learners)


def test_only_teams_that_are_alike_share_a_learner():
    def sides(world, other, *learners):
        return list(joint(world, ["animat", other], learners, 1).sides.values())

    assert sides("football", "rival", TINY) == [0, 0]
    assert sides("football", "rival", TINY, TINY) == [0, 1]
    assert sides("game.py:Pennies", "odd", TINY) == [0, 1]  # Their rewards differ.


def test_the_folder_has_models_and_a_matrix_that_evaluate_confirms(animat):
    run = animat(*SMALL, "-o", "out", "--json")
    files = ["animat.npz", "generations.csv", "odd.npz", "report.html"]
    assert sorted(path.name for path in Path("out").iterdir()) == files
    assert {row["team"] for row in run.rows} == {"animat", "odd"}
    cells = list(csv.DictReader(Path("out/generations.csv").read_text().splitlines()))
    assert len(cells) == 9 and "Each generation against" in Path("out/report.html").read_text()

    teams, world = ["animat", "odd"], "game.py:Pennies"
    made = sandbox.learn(world, TINY, of=teams, steps=400, rounds=3, jobs=1).generations
    for cell, own, other in (
        (2, made["animat"][0], "out/odd.npz"),
        (6, "out/animat.npz", made["odd"][0]),
    ):
        (row,) = sandbox.evaluate(world, own, teams={"odd": other}, episodes=20, jobs=1)
        assert float(cells[cell]["value"]) == pytest.approx(row.value)
    assert cells[2]["value"] != cells[6]["value"]
    assert "already exists" in animat(*SMALL, "-o", "out", code=2).err


def test_ctrl_c_keeps_both_models_and_resuming_gives_those_of_an_unbroken_run(
    animat, interrupt_after
):
    whole = animat(*SMALL, "-o", "whole", "--log", "whole.csv", "--json")
    interrupt_after(15)
    job = [*SMALL, "-o", "out", "--log", "out.csv", "--json"]
    assert "--resume" in animat(*job, code=130).err
    assert sandbox.Model.load("out/odd.npz").origin["team"] == "odd"
    assert "other options" in animat(*job, "--resume", "--rounds", 4, code=2).err
    assert animat(*job, "--resume").rows == whole.rows
    for name in ("out.csv", "out/generations.csv", "out/report.html"):
        assert Path(name).read_text() == Path(name.replace("out", "whole")).read_text()
    assert not Path("out/learn.checkpoint").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--of odd", "given twice"),
        ("--of od", "no team called"),
        ("-l ppo -l ppo -l ppo", "one for each --of"),
        ("--runs 2", "another --seed"),
        ("-o m.npz", "name a folder"),
        ("-o out --log out/generations.csv", "another name"),
        ("--watch", "Drop the second --of"),
    ],
)
def test_mistakes_are_explained(animat, arguments, message):
    assert message in animat(*JOB, *arguments.split(), code=2).err


def test_an_opponents_memory_does_not_outlast_its_episode():
    world = "predator-prey,cycles=6"
    policy = sandbox.learn(world, PPO, of="prey", steps=42, jobs=1).model.policy
    setup, pool = find_world(world, teams={"prey": "random"}), OpponentPool(seed=0)
    pool.add(policy, unfinished=())

    def actions(arenas):
        rollout = setup.rollout(setup.factories["animat"], deal(range(8), arenas), seed=0)
        first, context = rollout.controllers["prey"], rollout.world.context("prey")
        rollout.controllers["prey"] = Opponents(pool, first, context)
        found = {}
        for cycle in rollout:
            batch, prey = cycle.percept.batch, rollout.cycles["prey"].actions
            moments = zip(batch.episodes, batch.cycles, strict=True)
            found |= zip(moments, np.split(prey, len(batch.arenas)), strict=True)
        return np.array([found[moment] for moment in sorted(found)])

    assert actions(arenas=2) == pytest.approx(actions(arenas=8), abs=1e-6)
