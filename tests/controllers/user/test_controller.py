"""Users' own functions, classes and files, through the real commands."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import sandbox
from worlds.errors import InputError

RUN = Path(__file__).parents[3] / "run.py"
SHORT = ("--episodes", 4, "--set", "cycles=60", "--json")
AVOID = "def steer(senses):\n    return (0.3, 0) if max(senses.rays) > 0.8 else (1, 1)\n"


@pytest.mark.parametrize("file", ["robot.py", "controllers.py", "my robots/sandbox.py"])
def test_users_copy_of_the_hand_rule_scores_the_same(animat, file):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(AVOID)
    run = animat("evaluate", "obstacle-avoidance", "-c", f"{file}:steer", "-c", "hand", *SHORT)
    assert run.value(f"{file}:steer", "coverage") == run.value("hand", "coverage") > 0.01


def test_memory_and_chance_belong_to_one_episode_whatever_the_batch(animat):
    Path("robot.py").write_text(
        "from dataclasses import dataclass\n"
        "@dataclass\n"
        "class Wanderer:\n"
        "    age: int = 0\n"
        "    def steer(self, senses):\n"
        "        assert self.age == senses.cycle\n"
        "        self.age += 1\n"
        "        return senses.random.random(), senses.v1\n"
    )
    command = ("evaluate", "pursuit", "-c", "robot.py:Wanderer", *SHORT)
    assert animat(*command, "--batch", 1).rows == animat(*command, "--batch", 3).rows


def test_file_may_import_its_neighbours_and_sees_their_edits(animat):
    Path("robot.py").write_text("from gains import SPEED\nsteer = lambda senses: (SPEED, SPEED)\n")
    scores = []
    for speed in (0, 1):
        Path("gains.py").write_text(f"SPEED = {speed}\n")
        run = animat("evaluate", "obstacle-avoidance", "-c", "robot.py:steer", *SHORT)
        scores.append(run.value("robot.py:steer", "coverage"))
    assert scores[0] == pytest.approx(0.01)
    assert scores[1] > 0.02


def test_file_may_import_packages_beside_it_which_also_start_afresh(animat):
    Path("lib/deep").mkdir(parents=True)
    Path("lib/__init__.py").write_text("from .deep import memory\n")
    Path("lib/deep/memory.py").write_text("from ..gains import SPEED\nseen = []\n")
    Path("lib/gains.py").write_text("SPEED = 1\n")
    Path("robot.py").write_text(
        "import lib.deep.memory\nfrom lib import memory\n"
        "def steer(senses):\n    assert len(memory.seen) == senses.cycle\n"
        "    lib.deep.memory.seen.append(0)\n    return memory.SPEED, 1\n"
    )
    assert animat("evaluate", "pursuit", "-c", "robot.py:steer", *SHORT).rows


def scores(controller, world="obstacle-avoidance"):
    results = sandbox.evaluate(world, controller, episodes=3, changes={"cycles": 60}, jobs=1)
    return [row.value for row in results]


def test_object_with_steer_scores_as_its_class_and_is_left_unchanged():
    class Weaver:
        def __init__(self, gain=0.5):
            self.gain, self.age = gain, 0

        def steer(self, senses):
            self.age += 1
            return 1, self.gain + self.age % 7 / 20

    weaver = Weaver()
    assert scores(weaver) == scores(Weaver) != scores(Weaver(0.1))
    assert weaver.age == 0


def test_dict_names_the_actions_and_the_rest_are_at_rest():
    def named(senses):
        return {"d1": 0.3} if max(senses.rays) > 0.8 else {"d2": 1, "d1": 1}

    assert scores(named) == scores("hand")
    assert scores(lambda senses: {}, "swing-up") == scores(lambda senses: 0, "swing-up")


@pytest.mark.parametrize("shortest", [2, 3])
def test_tuple_may_leave_out_the_last_actuators_but_no_part_of_the_drive(shortest):
    def actions(steer):
        changes = {"animat.actuators": [{"type": "lamp"}, {"type": "marker"}], "animat.count": 2}
        options = {"examples": 8, "sampling": "consecutive", "changes": changes}
        return set(map(tuple, sandbox.record("obstacle-avoidance", steer, **options).actions))

    def steer(senses):  # With 2, the robots of one cycle give answers of different lengths.
        return (1, 0.5, 1)[: senses.random.randint(shortest, 3)]

    assert actions(steer) == {(1, 0.5, lamp, 0) for lamp in range(shortest - 2, 2)}
    with pytest.raises(InputError, match="must return 4 numbers"):
        actions(lambda senses: 1)


def test_printing_does_not_spoil_json(animat):
    Path("robot.py").write_text(
        "import os\nos.system('echo loaded')\nprint('loaded')\n"
        "def steer(senses):\n    print('hello')\n    return 1, 1\n"
    )
    job = [
        "evaluate",
        "pursuit,cycles=1",
        "-c",
        "robot.py:steer",
        "--episodes",
        "1100",
        "--jobs",
        "2",
    ]
    run = subprocess.run([sys.executable, RUN, *job, "--json"], capture_output=True, text=True)
    assert json.loads(run.stdout)[0]["n"] == run.stderr.count("hello") == 1100


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "robot.py, line 4: ZeroDivisionError"),
        (
            "return senses.ray[0], 1",
            "line 4: AttributeError: senses has no 'ray'. Did you mean 'rays'",
        ),
        ("raise SystemExit", "line 4: SystemExit"),
        (
            "return float('nan'), 1",
            "line 1: returned (nan, 1), but d1 must be a number",
        ),
        ("senses.Why = ''", "line 4: AttributeError: senses.Why cannot be set. Did you mean 'why'"),
        ("return {'D1': 1}", "but 'D1' is not an action. Did you mean 'd1'?"),
        ("return {'left': 1, 'right': 1}", "'left' is only the viewer's label. Write 'd1'"),
        ("return {'d2': 'fast'}", "must return 2 numbers"),
        ("return 1", "line 1: returned 1, but must return 2 numbers"),
        ("return '11'", "must return 2 numbers"),
        ("return {0: 1, 1: 0}", "'0' is not an action"),
        ("pass", "returned None"),
    ],
)
def test_faulty_controller_is_named_with_its_line_and_the_cycle(animat, body, message):
    Path("robot.py").write_text(
        f"def steer(senses):\n    if senses.cycle < 3:\n        return 1, 1\n    {body}\n"
    )
    error = animat("evaluate", "pursuit", "-c", "robot.py:steer", *SHORT, code=2).err
    assert message in error
    assert "robot.py:steer, cycle 3" in error


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (AVOID, "robot.py:ster", "Did you mean 'steer'"),
        (AVOID, "robot.py", "needs ':name'"),
        (AVOID, "absent.py:steer", "absent.py: no such file"),
        ("def steer(:\n", "robot.py:steer", "robot.py, line 1: is not valid Python"),
        ("\nimport absent_module\n", "robot.py:steer", "robot.py, line 2: ModuleNotFoundError"),
        ("steer = 3\n", "robot.py:steer", "must be a function or a class"),
        ("class Idle: pass\n", "robot.py:Idle", "needs a method steer"),
    ],
)
def test_faulty_file_is_explained(animat, text, name, message):
    Path("robot.py").write_text(text)
    assert message in animat("evaluate", "pursuit", "-c", name, *SHORT, code=2).err


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("def steer(senses):\n    while True: pass\n", 2),
        ("import time\ndef steer(senses):\n    time.sleep(60)\n", 3),
        ("\nwhile True: pass\n", 2),
        (
            "import time\ndef steer(senses):\n    while True:\n"
            "        try: time.sleep(60)\n        except: pass\n",
            4,
        ),
        (
            "import time\ndef wait():\n    while True:\n"
            "        try: time.sleep(60)\n        except: pass\n"
            "def steer(senses):\n    while True:\n        try: wait()\n        except: pass\n",
            4,
        ),
    ],
)
def test_call_that_never_returns_is_stopped_at_its_line(animat, text, line):
    Path("robot.py").write_text(text)
    error = animat("evaluate", "pursuit", "-c", "robot.py:steer,time_limit=0.2", code=2).err
    assert f"robot.py, line {line}: was still running after 0.2 s" in error


def test_endless_function_is_stopped_in_any_thread(monkeypatch):
    def endless(senses):
        while True:
            pass

    monkeypatch.setenv("ANIMAT_TIME_LIMIT", "0.2")
    with (
        ThreadPoolExecutor(1) as pool,
        pytest.raises(InputError, match=r"test_controller.py, line \d+"),
    ):
        pool.submit(sandbox.evaluate, "pursuit", endless, jobs=1).result()


def test_time_limit_is_for_each_call_and_not_for_the_batch(animat):
    Path("robot.py").write_text("import time\nsteer = lambda senses: time.sleep(0.03) or (1, 1)")
    name = "robot.py:steer,time_limit=0.3"
    assert animat("evaluate", "pursuit,cycles=1", "-c", name, "--episodes", 20, "--json").rows


@pytest.mark.parametrize(
    "text",
    [
        "speed = float(open('speed.txt').read())\nsteer = lambda senses: (speed, 1)",
        "def steer(senses):\n    open('log.txt', 'a').write('.')\n    open('log.txt').read()\n"
        "    return float(open('speed.txt').read()), 1",
    ],
)
def test_resume_refuses_once_a_data_file_has_changed(animat, text):
    Path("robot.py").write_text(text)
    Path("speed.txt").write_text("1")
    job = ("compare", "pursuit,cycles=2", "-c", "robot.py:steer", "-l", "tree", "--runs", 2)
    job += ("--episodes", 1, "--jobs", 1, "-o", "out")
    animat(*job)
    Path("speed.txt").write_text("0.5")
    assert "speed.txt, which your code read, has" in animat(*job, "--resume", code=2).err
    Path("speed.txt").write_text("1")
    animat(*job, "--resume")


def test_workers_end_with_a_killed_parent():
    job = (
        "import time; from sandbox.jobs.workers import Workers\n"
        "for _ in Workers(2).stream(time.sleep, [(0,), (60,), (60,)], ''): print(flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", job], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.kill()
    psutil.wait_procs(children, timeout=10)
    alive = [c for c in children if c.is_running() and c.status() != psutil.STATUS_ZOMBIE]
    for child in alive:
        child.kill()
    assert len(children) >= 2
    assert not alive
