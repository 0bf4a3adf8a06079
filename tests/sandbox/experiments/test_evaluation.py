"""What `evaluate` may claim from its episodes, and from examples that it calls unseen."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import sandbox
from sandbox.imitation.unseen import error
from sandbox.names.worlds import find_world
from sandbox.storage.datasets import Dataset


def rows(world, controller, **options):
    return {row.metric: row for row in sandbox.evaluate(world, controller, jobs=1, **options)}


def test_no_crash_so_far_leaves_room_for_a_rare_one():
    crash = rows("obstacle-avoidance", "hand", changes={"cycles": 20})["crash"]
    assert crash.value == crash.low == 0
    assert (1 - crash.high) ** 100 == pytest.approx(0.025)


def test_copies_of_one_episode_are_one_sample():
    results = sandbox.evaluate("hard-maze", ["hand", "random"], episodes=3, jobs=1)
    steps, chance = (row for row in results if row.metric == "steps")
    assert (steps.value, steps.low, steps.high, steps.n, chance.n) == (293, None, None, 1, 3)
    assert "every episode is the same for hand." in results.notes[0]


def test_equal_scores_from_different_starts_are_not_copies():
    steps = rows("cart-pole,cycles=20", "hand", episodes=10)["steps"]
    assert (steps.value, steps.n) == (20, 10)
    assert steps.low < 20


def test_learn_says_when_it_is_scored_on_the_one_episode_that_there_is():
    learned = sandbox.learn("double-pole,cycles=20", "cma-es,population=6", steps=1, jobs=1)
    assert learned.rows[0].n == 1
    assert "every episode is the same" in learned.notes[0]


def spending(*metrics):
    class Spending(sandbox.Task):
        scene = "cycles: 100"

        def events(self, robots):
            return {"gain": -robots.random(1)[:, 0], "fee": np.ones(len(robots))}

    Spending.metrics = metrics
    return Spending


def test_metric_has_no_limit_that_it_does_not_declare():
    net = sandbox.Metric("net", event="gain", minus=sandbox.Metric("fee", low=0))
    task = spending(sandbox.Metric("gain", better=sandbox.HIGH), net)
    results = sandbox.evaluate(task, "random", episodes=30, jobs=1)
    for row in results:
        low, high = stats.ttest_1samp(results.episodes()[row.metric], 0).confidence_interval()
        assert (row.low, row.high) == pytest.approx((low, high), abs=0.2)


@pytest.mark.parametrize(
    "command",
    [
        sandbox.check,
        lambda task: sandbox.evaluate(task, "random", episodes=3, jobs=1),
        lambda task: sandbox.compare(task, "tree", teacher="random", runs=1, episodes=3, jobs=1),
    ],
)
def test_crossing_a_declared_limit_late_in_an_episode_is_an_error(command):
    with pytest.raises(sandbox.InputError, match="'fee' scored 100, but declares high=90"):
        command(spending(sandbox.Metric("fee", high=90, better=sandbox.LOW)))


def test_six_perfect_episodes_prove_little():
    found = rows("conditional-approach", "expert", episodes=6)
    assert found["discrimination"].value == 1
    assert max(found["discrimination"].low, found["meal"].low) < 0.6


def test_hanoi_has_no_error_when_every_example_was_trained_on():
    assert rows("hanoi", "tree", episodes=2)["error"].value is None


def test_error_leaves_out_the_states_that_a_saved_model_was_trained_on(tmp_path):
    data = sandbox.record("hanoi,start=random,disks=5", seed=3)
    sandbox.train("tree", data).save(tmp_path / "tree.npz")
    found = rows("hanoi,start=random,disks=5,cycles=50", str(tmp_path / "tree.npz"), episodes=2)
    assert 0 < found["error"].n < 2000
    assert found["error"].value > 0.4


def test_states_off_the_path_are_unseen_by_a_model_taught_only_the_path():
    model = sandbox.train("tree", sandbox.record("hanoi"))
    assert rows("hanoi,start=random", model, episodes=2)["error"].value > 0.3


def test_new_states_that_look_alike_all_count():
    assert rows("conditional-approach", "tree", episodes=2)["error"].n == 4000


def test_replayed_episodes_count_only_the_cycles_that_were_not_trained_on():
    spec = find_world("pursuit").spec
    model = SimpleNamespace(predict=lambda senses: np.zeros((len(senses), 2)))
    cycles = np.arange(12) % 4
    places = {"episode": np.arange(12) // 4, "cycle": cycles}
    senses, actions = np.c_[cycles / 4], np.c_[cycles == 3, cycles == 3].astype(float)
    fresh = Dataset(("v1",), spec.action_names, senses, actions, places)
    found = error(model, fresh, senses[:2], spec)
    assert (found.value, found.n) == (0.5, 6)


def test_error_allows_for_mistakes_that_come_an_episode_at_a_time():
    rng, spec = np.random.default_rng(0), find_world("pursuit").spec
    model = SimpleNamespace(predict=lambda senses: np.zeros((len(senses), 2)))
    episodes, covered = np.repeat(np.arange(20), 20), []
    for _ in range(100):
        wrong = rng.random(400) < rng.beta(1, 4, 20)[episodes]
        senses, actions = rng.random((400, 1)), np.c_[wrong, wrong].astype(float)
        places = {"episode": episodes, "cycle": np.arange(400) % 20}
        fresh = Dataset(("v1",), spec.action_names, senses, actions, places)
        _, low, high, _ = error(model, fresh, senses[:0], spec)
        covered.append(low <= 0.2 <= high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.05)


def test_a_file_that_a_controller_leaves_open_is_written_whole(tmp_path):
    code = "log = open('log.txt', 'a')\nlog.write('begun')\ndef steer(senses): return 1, 1\n"
    (tmp_path / "mine.py").write_text(code)
    job = ["evaluate", "pursuit,cycles=2", "-c", "mine.py:steer", "--episodes", "1", "--jobs", "1"]
    command = [sys.executable, "-c", "from sandbox.cli import main; main()", *job]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "log.txt").read_text().startswith("begun")


@pytest.mark.parametrize("job", [sandbox.evaluate, sandbox.compare])
def test_changes_written_as_on_the_command_line_are_refused_with_an_example(job):
    with pytest.raises(sandbox.InputError, match=r"must be a dict, like .*not 'cycles=10'"):
        job("pursuit", changes="cycles=10")
