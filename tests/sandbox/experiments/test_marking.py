"""`animat rank`: a class's files, sound and broken."""

import csv
import sys
from functools import partial
from pathlib import Path

import pytest

import sandbox
from sandbox.experiments.marking.entries import find_hand_ins
from sandbox.jobs.isolation import Limits

WORLD = "obstacle-avoidance,cycles=150"
AVOID = "def steer(senses):\n    return (1, 0) if max(senses.rays) > 0.75 else (1, 1)\n"
SOUND = {
    "class/ann/robot.py": "from helper import steer\n",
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
    "asks": ("input()", "line 3: EOFError: nobody is there"),
    "answers": ("return 'left'", "line 2: returned 'left'"),
}


def hand_in(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def test_sound_files_score_as_they_do_alone(animat):
    hand_in(SOUND | {"class/ann/helper.py": "from base import *\n", "class/ann/base.py": AVOID})
    hand_in({"class/bo/helper.py": "LEFT = 1\n", "class/<b>.py": "raise Exception('<i>')"})
    options = ["--episodes", 4, "--seed", 3, "--json"]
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


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere each file pays for the imports")
def test_a_fault_costs_only_its_author(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small = partial(Limits, memory_megabytes=50, output_megabytes=1)
    monkeypatch.setattr("sandbox.experiments.marking.ranking.Limits", small)
    head = "import ctypes, mmap, os, sys, time\ndef steer(senses):\n"
    hand_in({f"{name}.py": f"{head}    {body}\n" for name, (body, _) in BROKEN.items()})
    hand_in({"sound.py": AVOID})
    rows = sandbox.rank(WORLD, ".", episodes=2, time_limit=1, jobs=2).rows
    for name, (_, fault) in BROKEN.items():
        (row,) = (row for row in rows if row.controller == f"{name}.py")
        assert row.fault.startswith(f"{name}.py, {fault}")
        assert row.value is row.rank is None
    assert {row.controller for row in rows if row.rank} == {"sound.py"}


@pytest.mark.parametrize(
    "forks", [sys.platform == "linux", pytest.param(False, marks=pytest.mark.slow)]
)
def test_a_class_stands_in_and_finds_its_data(tmp_path, monkeypatch, forks):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sandbox.jobs.isolation.FORKS", forks)
    robot = "class Robot:\n    def steer(self, senses):\n        return PUSH\n"
    hand_in({"cy/r.py": f"PUSH = float(open('push.txt').read())\n{robot}", "cy/push.txt": "10"})
    scores = {row.controller: row for row in sandbox.rank("cart-pole,cycles=50", "cy", episodes=2)}
    assert scores[str(Path("cy/r.py"))].rank == 1


def test_entries_are_told_from_helpers_and_clutter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    entries = {
        "ann/week1/robot.py": "import tools\ndef steer(senses)\n",
        "bo/robot.py": "def stear(senses): ...",
        "cy.ipynb": "{}",
        "di.py": "import shared, ed\n" + AVOID,
        "ed.py": AVOID,
        "flo.py": "",
    }
    clutter = ["__MACOSX/ann/._robot.py", "bo/__pycache__/x.py", "bo/env/pyvenv.cfg", "bo/env/x.py"]
    parts = ["ann/week1/tools.py", "ann/plot.py", "shared.py", "gus/essay.pdf", "._di.py"]
    hand_in(entries | dict.fromkeys(clutter + parts, ""))
    found = find_hand_ins([Path(), Path("ed.py")], "steer")
    assert sorted(found.entries) == sorted(map(Path, [*entries, "gus"]))
    assert found.others == [Path("ann/plot.py")]
