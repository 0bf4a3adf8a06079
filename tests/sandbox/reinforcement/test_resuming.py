import csv
import os
import pickle
import signal
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np
import psutil
import pytest

import sandbox
from controllers.learned.catalogue import EVOLUTION, REWARD_LEARNERS, members_of
from sandbox.names.trainers import find_trainer
from sandbox.names.worlds import find_world
from sandbox.reinforcement.trainer import Trainer

SHORT = "pursuit,cycles=30"
TINY = "cma-es,population=6,episodes=2,validation=3"
JOB = ["learn", SHORT, "-l", TINY, "--steps", 4000, "--runs", 2, "--jobs", 1]


def arrays(path):
    with np.load(path) as file:
        return dict(file)


@pytest.mark.parametrize(
    ("world", "name", "of"),
    [
        *(("cart-pole,start=random", name, "animat") for name in REWARD_LEARNERS),
        ("hanoi", "actor-critic", "animat"),
        ("hanoi", "ppo,robots=4", "animat"),
        ("predator-prey,cycles=50", "ppo,recurrent=true,robots=6,stretch=13", "prey"),
        ("foraging,cycles=50,animat.rays.noise=0.1", "q-learning", "animat"),
        ("predator-prey,cycles=50", "actor-critic", "prey"),
    ],
)
def test_a_copy_made_between_any_updates_learns_the_same(world, name, of, monkeypatch):
    monkeypatch.setattr("controllers.learned.online_learning.UPDATE", 17)
    setup = find_world(world, {"cycles": 60}, of=of)
    is_small = name in members_of(EVOLUTION)
    trainer = find_trainer(f"{name},population=4,episodes=1" if is_small else name, setup)
    runs = range(min(3, trainer.together))
    whole, broken = trainer.start(runs), trainer.start(runs)
    for _ in islice(whole.go_on(), 8):
        broken = pickle.loads(pickle.dumps(broken))
        next(broken.go_on())
    for first, second in zip(whole.runs(), broken.runs(), strict=True):
        np.testing.assert_equal(first.policy.to_arrays(), second.policy.to_arrays())
        assert (first.curve, first.log) == (second.curve, second.log)


def test_runs_that_have_balanced_stay_stopped_in_a_copy(monkeypatch):
    monkeypatch.setattr("worlds.cartpole.balancing.BALANCED", 300)
    monkeypatch.setattr("controllers.learned.online_learning.UPDATE", 70)
    setup = find_world("cart-pole,engine=equations,start=random,cycles=300")
    trainer = find_trainer("actor-critic-fast", setup)
    whole, broken = trainer.start(range(4)), trainer.start(range(4))
    for _ in whole.go_on():
        broken = pickle.loads(pickle.dumps(broken))
        next(broken.go_on())
    assert broken.is_done and len({run.cycles // 70 for run in whole.runs()}) > 1
    assert [run.curve for run in whole.runs()] == [run.curve for run in broken.runs()]


def test_ctrl_c_saves_the_best_so_far_and_resuming_repeats_no_finished_run(
    animat, monkeypatch, interrupt_after
):
    whole = animat(*JOB, "-o", "whole.npz", "--log", "whole.csv", "--json")
    updates = len(Path("whole.csv").read_text().splitlines()) - 1
    interrupt_after(updates - 3)
    job = [*JOB, "-o", "m.npz", "--log", "m.csv", "--json"]
    stopped = animat(*job, code=130)
    assert "--resume" in stopped.err and sandbox.Model.load("m.npz").policy.weights.any()
    assert len(Path("m.csv").read_text().splitlines()) - 1 == updates - 3

    assert "Add --resume" in animat(*job, code=2).err
    assert "other options" in animat(*job, "--resume", "--seed", 1, code=2).err
    monkeypatch.delattr(Trainer, "start")
    assert animat(*job, "--resume").rows == whole.rows
    np.testing.assert_equal(arrays("m.npz"), arrays("whole.npz"))
    assert Path("m.csv").read_text() == Path("whole.csv").read_text()
    assert sorted(map(str, Path().iterdir())) == ["m.csv", "m.npz", "whole.csv", "whole.npz"]


def test_resuming_replaces_no_model_but_its_own_and_refuses_damage(animat, interrupt_after):
    interrupt_after(2)
    animat(*JOB, "-o", "m.npz", code=130)
    Path("m.npz").write_text("something else")
    assert "already exists" in animat(*JOB, "-o", "m.npz", "--resume", code=2).err
    (saved,) = Path("m.npz.checkpoint").glob("*-runs-0")
    saved.write_bytes(saved.read_bytes()[:100])
    assert "is damaged" in animat(*JOB, "-o", "m.npz", "--resume", "--force", code=2).err
    animat(*JOB, "-o", "m.npz", "--force")
    assert list(Path().iterdir()) == [Path("m.npz")]


def test_the_log_has_a_row_for_each_generation_or_update(animat):
    animat("learn", SHORT, "-l", TINY, "-l", "q-learning", "--steps", 2500, "--log", "log.csv")
    rows = list(csv.DictReader(Path("log.csv").read_text().splitlines()))
    cycles = {
        name: [int(row["cycles"]) for row in rows if row["learner"] == name]
        for name in (TINY, "q-learning")
    }
    # A generation is 6 × 2 × 30 cycles. The first and the last add a validation of 2 × 3 × 30.
    assert cycles[TINY] == [540, 900, 1260, 1620, 1980, 2340, 2880]
    assert cycles["q-learning"] == [1000, 2000, 2500]
    assert all(float(row["reward"]) < 0 for row in rows)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="It sends signals.")
@pytest.mark.parametrize("ending", ["Ctrl-C", "killed worker", "SIGKILL"])
@pytest.mark.parametrize(("learner", "steps"), [("cma-es", 1_500_000), ("q-learning", 20_000)])
def test_resuming_gives_the_model_of_an_unbroken_run(animat, learner, steps, ending):
    job = ["learn", "pursuit,cycles=333", "-l", learner, "--steps", str(steps), "--runs", "2"]
    # A shell starts its background jobs deaf to Ctrl-C.
    hear = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", f"{hear}; from sandbox.cli import main; main()", *job]
    with subprocess.Popen(
        [*command, "--jobs", "2", "-o", "m.npz"], stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        while process.poll() is None and len(list(Path().glob("*.checkpoint/*-runs-*"))) < 2:
            time.sleep(0.01)
        if ending == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)
        elif ending == "SIGKILL":
            process.kill()
        else:
            children = psutil.Process(process.pid).children()
            max(children, key=lambda child: child.cpu_times().user).kill()
        said = process.communicate()[1].decode()
    assert process.returncode == {"Ctrl-C": 130, "killed worker": 2, "SIGKILL": -9}[ending]
    assert ending == "SIGKILL" or "--resume" in said
    assert Path("m.npz").exists() == (ending == "Ctrl-C")

    animat(*job, "--jobs", 1, "-o", "m.npz", "--resume")
    animat(*job, "--jobs", 1, "-o", "whole.npz")
    np.testing.assert_equal(arrays("m.npz"), arrays("whole.npz"))
    assert not Path("m.npz.checkpoint").exists()
