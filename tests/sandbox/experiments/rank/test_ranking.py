"""`animat rank`: a class's files, sound and broken."""

import csv
import html
import json
import re
import shlex
import sys
import time
from contextlib import chdir
from functools import partial
from pathlib import Path

import pytest

import sandbox
from sandbox.jobs.isolation import ProcessLimits

WORLD = "obstacle-avoidance,cycles=150"
AVOID = "def steer(senses):\n    return (1, 0) if max(senses.rays) > 0.75 else (1, 1)\n"
SOUND = {
    "class/ann/robot.py": "from helper import avoid as steer\n",
    "class/bo/robot.py": "import random, helper\ndef steer(senses):\n    print(senses.rays)\n"
    "    return helper.LEFT, random.random()\n",
    "class/Zoë 李 (1).py": AVOID,
    "=still.py": "def steer(senses):\n    return 0, 0\n",
}
BROKEN = {
    "syntax": ("return (", "line 3: is not valid Python"),
    "raises": ("1 / 0", "line 3: ZeroDivisionError"),
    "interrupts": ("raise KeyboardInterrupt", "line 3: KeyboardInterrupt"),
    "quits": ("sys.exit()", "line 3: SystemExit"),
    "exits": ("os._exit(0)", "line 3: ended Python"),
    "ségfault": ("ctypes.string_at(0)", "line 3: crashed Python (Segmentation fault"),
    "loops": ("sum(range(10**15))", "line 3: passed the time limit"),
    "dawdles": ("time.sleep(0.05); return 1, 1", "line 3: passed the time limit"),
    "hogs": (
        "hoard = mmap.mmap(-1, 10**8); hoard.write(b'x' * 10**8); time.sleep(9)",
        "line 3: took more than 50 MB",
    ),
    "floods": ("while True: print('x' * 1000)", "line 3: printed more than 1 MB"),
    "logs": ("while True: open('log', 'a').write('x' * 10**5)", "line 3: wrote more than 1 MB"),
    "scatters": (
        "while True: open(str(time.time()), 'w').write('x' * 10**5)",
        "line 3: wrote more than 1 MB",
    ),
    "asks": ("input()", "line 3: EOFError: nobody is there"),
    "answers": ("return 'left'", "line 2: returned 'left'"),
}


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere each process is slow")


def rank(files, world=WORLD, metric="coverage", **options):
    """Each student's row of one metric, or else the row with the fault."""
    board = sandbox.rank(world, files, **{"episodes": 4, "jobs": 1, **options})
    return {r.student: r for r in board if r.student and (r.metric == metric or not r.rank)}


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My robot"}, *code]})


def test_sound_files_score_as_they_do_alone(animat, hand_in):
    avoid = AVOID.replace("steer", "avoid")
    hand_in(SOUND | {"class/ann/helper.py": "from base import *\n", "class/ann/base.py": avoid})
    hand_in({"class/bo/helper.py": "LEFT = 1\n", "class/<b>.py": "raise Exception('<i>')"})
    options = ["--episodes", 4, "--seed", 3, "--jobs", 1, "--json"]
    rows = animat("rank", WORLD, "class", "=still.py", *options).rows
    for name in [*SOUND, "hand", "random"]:
        controller = f"{name}:steer" if name in SOUND else name
        alone = animat("evaluate", WORLD, "-c", controller, *options).rows
        ranked = [row for row in rows if row["controller"] == name]
        assert [(r["value"], r["low"]) for r in ranked] == [(r["value"], r["low"]) for r in alone]

    ranks = {row["controller"]: row["rank"] for row in rows}
    assert ranks["class/ann/robot.py"] == ranks["class/Zoë 李 (1).py"] == 1
    assert ranks["=still.py"] >= 3  # though it never crashes
    assert ranks["hand"] is ranks["class/<b>.py"] is None
    with Path("results/rank/leaderboard.csv").open(encoding="utf-8") as file:
        assert "'=still.py" in [line["controller"] for line in csv.DictReader(file)]
    report = Path("results/rank/report.html").read_text("utf-8")
    assert "<img" in report
    assert "&lt;i&gt;" in report
    assert "--force" in animat("rank", WORLD, "class", "-o", "results/rank", code=2).err


@on_linux
def test_a_fault_costs_only_its_author(hand_in, monkeypatch):
    monkeypatch.setattr("sandbox.experiments.rank.players.MAX_STOPS", 1)
    small = partial(ProcessLimits, memory_megabytes=50, output_megabytes=1)
    monkeypatch.setattr("sandbox.experiments.rank.contest.ProcessLimits", small)
    head = "import ctypes, mmap, os, sys, time\ndef steer(senses):\n"
    hand_in({f"{name}.py": f"{head}    {body}\n" for name, (body, _) in BROKEN.items()})
    hand_in({"sound.py": AVOID})
    rows = sandbox.rank(WORLD, ".", episodes=2, time_limit=0.8, jobs=1).rows
    for name, (_, fault) in BROKEN.items():
        (row,) = (row for row in rows if row.controller == f"{name}.py")
        assert row.fault.startswith(f"{name}.py, {fault}")
        assert row.value is row.rank is None
    assert {row.controller for row in rows if row.rank} == {"sound.py"}


@pytest.mark.parametrize(
    "forks", [sys.platform == "linux", pytest.param(False, marks=pytest.mark.slow)]
)
def test_a_class_stands_in_and_finds_its_data(hand_in, monkeypatch, forks):
    monkeypatch.setattr("sandbox.jobs.isolation.FORKS", forks)
    robot = "class Robot:\n    def steer(self, senses):\n        return PUSH\n"
    hand_in({"cy/r.py": f"PUSH = float(open('push.txt').read())\n{robot}", "cy/push.txt": "10"})
    scores = {row.controller: row for row in sandbox.rank("cart-pole,cycles=50", "cy", episodes=2)}
    assert scores[str(Path("cy/r.py"))].rank == 1


def test_hand_ins_are_left_untouched_and_do_not_meet(hand_in):
    caching = (
        "import os, random\nif not os.path.exists('near'): open('near', 'w').write('{}')\n"
        "NEAR = float(open('near').read())\n" + AVOID.replace("0.75", "NEAR + random.uniform(0, 0)")
    )
    hand_in({"class/amy.py": caching.format(0.75), "class/bob.py": caching.format(2)})
    hand_in({"class/random.py": AVOID})
    before = sorted(Path().rglob("*"))
    rows = rank("class")
    assert rows["amy"].value == rows["random"].value != rows["bob"].value
    assert rows["bob"].value == rank("class/bob.py")["bob"].value
    assert sorted(Path().rglob("*")) == before


def test_the_worlds_time_is_not_the_students(hand_in):
    class Slow(sandbox.Task):
        metrics = (sandbox.Metric("moved", better=sandbox.HIGH),)

        def events(self, robots):
            time.sleep(0.08)
            return {"moved": robots.drives[:, 0]}

    hand_in({"ann.py": AVOID})
    rows = rank("ann.py", Slow, "moved", changes={"cycles": 15}, time_limit=0.6)
    assert (rows["ann"].rank, rows["ann"].fault) == (1, None)


@on_linux
@pytest.mark.parametrize(
    ("slip", "fault"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("while True: pass", "passed the time limit"),
        ("import os; os._exit(3)", "ended Python"),
    ],
)
def test_a_fault_costs_only_its_episode(hand_in, slip, fault):
    # It counts for itself, so its other episodes go wrong if their memory is disturbed.
    robot = (
        "class Robot:\n    count = 0\n    def steer(self, senses):\n        self.count += 1\n"
        "        if self.count == 140 and senses.random.random() < 0.12:\n            {}\n"
        "        return (1, 0) if max(senses.rays) > 0.75 or self.count % 50 == 0 else (1, 1)\n"
    )
    hand_in({"class/ann.py": robot.format(slip), "sound.py": robot.format("pass")})
    row = rank("class", episodes=6, time_limit=0.8, output="marks")["ann"]
    assert (row.rank, row.failed) == (1, 1)
    assert row.fault.startswith(f"{Path('class/ann.py')}, line 6: {fault}")
    failed = int(re.search(r"cycle 139 of episode (\d)", row.fault)[1])
    alone = sandbox.evaluate(WORLD, "sound.py:Robot", episodes=6).episodes()["coverage"]
    assert row.value == pytest.approx(alone.drop(failed).sum() / 6)
    assert f"--episode {failed}" in Path("marks/feedback/ann.feedback.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("world", "metric", "way", "act"),
    [
        (WORLD, "crash", -1, "1, 1"),
        ("pursuit,cycles=60", "distance", -1, "0, 0"),
        ("cart-pole,cycles=60", "steps", 1, "10"),
        ("conditional-approach", "discrimination", 1, "1, 1"),
        ("maze,cycles=60", "steps", -1, "0, 0"),
    ],
)
def test_failing_on_purpose_does_not_pay(hand_in, world, metric, way, act):
    quitting = "    assert senses.cycle != 2 or senses.random.random() < 0.5\n"
    robot = f"def steer(senses):\n{{}}    return {act}\n"
    hand_in({"honest.py": robot.format(""), "quits.py": robot.format(quitting)})
    rows = rank(".", world, metric, episodes=12)
    assert 0 < rows["quits"].failed < 12
    assert way * rows["quits"].value <= way * rows["honest"].value
    assert rows["quits"].rank >= rows["honest"].rank


def test_an_export_is_marked_as_it_arrives(hand_in):
    tuned = "import tuning\n" + AVOID.replace("0.75", "tuning.NEAR")
    watching = f"import sandbox\n{AVOID}sandbox.watch('pursuit', steer)\n"
    cells = ["%matplotlib inline\n!pip install numpy", "%%bash\nls -l /", AVOID, "display(steer)"]
    export = {
        "ann_101_901_robot.py": tuned,
        "ann_101_902_tuning.py": "NEAR = 0.75",
        "bo_LATE_102_903_robot-1.py": tuned,
        "bo_LATE_102_904_tuning.py": "NEAR = 2",
        "cy_103_905_lab.zip": {"lab/robot.py": watching},
        "di_104_906_lab.ipynb": notebook(*cells),
        "ed_105_907_lab.ipynb": notebook(AVOID, "x = 1\nx / 0"),
        "flo_106_908_robot.py": "steer = 1, 1",
        "gus_107_909_robot.py": "import sandbox\nsandbox.evaluate('nowhere')",
        "ida_109_912_lab.zip": {
            "robot.py": "from parts.drive import steer",
            "parts/drive.py": tuned.replace("import", "from . import"),
            "parts/tuning.py": "NEAR = 0.75",
        },
        "jo_110_913_robot.py": AVOID.replace("(1, 1)", "(1.02, 1)"),
        "hal_108_910_robot.py": tuned.replace("0)", "0.1)"),
        "hal_108_911_tuning.py": "\nNEAR = (",
    }
    hand_in({"export.zip": export, "plain.py": AVOID})
    rows = rank(["export.zip", "plain.py"])
    assert {rows[name].value for name in ("ann", "cy", "di", "ida", "jo")} == {rows["plain"].value}
    assert rows["jo"].notes.startswith(f"{rows['jo'].controller}, line 2: asked for d1 = 1.02")
    assert rows["bo"].value < rows["ann"].value
    assert rows["bo"].notes.startswith("Late. Repeated")
    assert rows["bo"].notes.endswith("robot.py is identical to the file of ann.")
    assert rows["ed"].fault.startswith(f"{rows['ed'].controller}, code cell 2, line 2: ZeroDiv")
    assert all(rows[name].fault.startswith(rows[name].controller) for name in ("flo", "gus"))
    assert rows["hal"].fault.startswith(f"{Path('export.zip/hal_108_911_tuning.py')}, line 2")


def test_the_deciding_column_tells_the_ranks_apart(hand_in):
    hand_in({f"near_{n}.py": AVOID.replace("0.75", f"0.{n}") for n in range(5, 10)})
    board = sandbox.rank(WORLD, ".", episodes=4, jobs=1)
    table = board.tables()[0]
    column = table.header.index(re.match(r"Ranked by (\w+)", board.rule)[1])
    shown = {int(line[0]): float(line[column]) for line in table.rows if line[0]}
    assert len(shown) == 5
    assert list(shown.values()) == sorted(set(shown.values()), reverse=True)


def test_feedback_is_private_and_its_command_shows_the_worst_episode(animat, hand_in):
    students = ["anneka", "bogdan", "cyrille", "dimitra", "eduardo"]
    hand_in({f"class/{name}/robot.py": AVOID for name in students})
    hand_in({"class/florian/robot.py": "def steer("})
    world = ["obstacle-avoidance", "--set", "cycles=90", "--seed", 5, "--episodes", 4, "--jobs", 1]
    animat("rank", *world, "class", "-o", "marks")
    pages = {file.name: file.read_text("utf-8") for file in Path("marks/feedback").iterdir()}
    assert len(pages) == 6
    assert "is not valid Python" in pages["florian.feedback.html"]
    page = pages["anneka.feedback.html"]
    assert "<img" in page and "median" in page
    assert not any(name in page for name in [*students[1:], "florian"])

    command = shlex.split(html.unescape(re.search("<pre>animat (.*)</pre>", page)[1]))
    episodes = sandbox.evaluate(
        "obstacle-avoidance,cycles=90", "class/anneka/robot.py:steer", episodes=4, seed=5
    ).episodes()
    assert not episodes["crash"].any()
    assert command[-2:] == ["--episode", str(episodes["coverage"].idxmin())]
    assert {"cycles=90", "5"} < set(command)
    with chdir("class/anneka"):
        animat(*command, "--save", "worst.png")


@pytest.mark.parametrize("name", ["report-charts/01-mine.pdf", "feedback/ann.feedback.html"])
def test_nothing_in_the_result_folder_is_lost_without_force(animat, hand_in, name):
    hand_in({"ann.py": AVOID, f"marks/{name}": "mine"})
    assert "--force" in animat("rank", WORLD, "ann.py", "-o", "marks", code=2).err
    assert Path("marks", name).read_text("utf-8") == "mine"
