"""Two entries in one world, each in a process of its own."""

from dataclasses import replace
from pathlib import Path

import pytest

from sandbox.experiments.rank.entries import find_entries
from sandbox.experiments.rank.players import Disqualified, Player, play_with
from sandbox.jobs.isolation import ProcessLimits
from sandbox.names.controllers import find_controller
from sandbox.names.worlds import find_world
from sandbox.scoring.play import play

WORLD = "predator-prey,cycles=300"
ROBOT = "import random, speed\ndef steer(senses):\n    return speed.LEFT, random.random()\n"


def meet(hunter, prey):
    setup = find_world(WORLD)
    return play(replace(setup, factories={"prey": prey}), [hunter], range(6), seed=0)[0]["caught"]


def players():
    return [
        Player(each, "steer", ProcessLimits(5)) for each in find_entries([Path()], "steer").entries
    ]


def test_two_entries_play_as_they_do_unisolated(hand_in):
    hand_in({"ann/robot.py": ROBOT, "ann/speed.py": "LEFT = 0.6"})
    hand_in({"bo/robot.py": ROBOT, "bo/speed.py": "LEFT = 0.3"})
    ann, bo = players()
    caught = play_with([ann, bo], lambda: meet(ann.factory, bo.factory))
    plain = [find_controller(f"{name}/robot.py:steer", find_world(WORLD)) for name in ("ann", "bo")]
    assert caught.any()
    assert caught.tolist() == meet(*plain).tolist() != meet(*plain[::-1]).tolist()


def test_a_fault_is_laid_at_the_right_door(hand_in):
    failing = "def steer(senses):\n    return 1, 1 / (senses.cycle != 9)\n"
    hand_in({"ann.py": "def steer(senses): return 1, 1", "bo.py": failing, "cy.py": "def steer("})
    ann, bo, cy = players()
    play_with([ann, bo], lambda: meet(ann.factory, bo.factory))
    assert not ann.faults
    assert [fault.cycle for fault in bo.faults.values()] == [9] * 6
    with pytest.raises(Disqualified) as disqualified:
        play_with([ann, cy], lambda: meet(ann.factory, cy.factory))
    assert disqualified.value.entry is cy.entry


def test_a_programs_tidying_up_cannot_spoil_the_next_episode_in_its_arena(hand_in):
    program = "def steer(robot):\n    try:\n        robot.wait(99)\n    finally:\n        1 / 0\n"
    hand_in({"ann.py": "import sandbox\n@sandbox.program\n" + program})
    (ann,), setup = players(), find_world("aggregation,cycles=3,animat.count=2")
    play_with([ann], lambda: play(setup, [ann.factory], range(6), seed=0, batch=4))
    assert not ann.faults


def test_memory_lasts_for_one_episode(hand_in):
    robot = "seen = []\ndef steer(senses):\n    seen.append(1)\n    return 1, 1 / len(seen)\n"
    hand_in({"ann.py": robot})
    (ann,), setup = players(), find_world("pursuit,cycles=5")
    (in_turn,) = play_with([ann], lambda: play(setup, [ann.factory], range(4), seed=0, batch=1))
    (apart,) = play(setup, [find_controller("ann.py:steer", setup)], range(4), seed=0)
    assert in_turn["distance"].tolist() == apart["distance"].tolist()
