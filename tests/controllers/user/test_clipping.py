"""Motors saturate, and the user is told once."""

from pathlib import Path

import numpy as np
import pytest

import sandbox

ROBOT = """\
def steer(senses):
    if senses.cycle % 2:
        return {0}, 1
    return 1, 0.5
"""
BATCHED = """\
import numpy as np, sandbox
class steer(sandbox.Controller):
    def act(self, senses): return dict(d1=np.where(senses.cycle % 2, {0}, 1),
                                       d2=np.where(senses.cycle % 2, 1, 0.5))
"""


@pytest.mark.parametrize("text", [ROBOT, BATCHED], ids=["one robot", "batched"])
def test_too_much_scores_as_the_limit_and_is_noted_once(animat, caplog, text):
    Path("over.py").write_text(text.format(1.02))
    Path("sound.py").write_text(text.format(1))
    both = ("-c", "over.py:steer", "-c", "sound.py:steer")
    run = animat("evaluate", "obstacle-avoidance,cycles=60", *both, "--episodes", 4, "--json")
    assert run.value("over.py:steer", "coverage") == run.value("sound.py:steer", "coverage") > 0.01
    assert caplog.messages == [
        "over.py, line 3: asked for d1 = 1.02, but its range is 0 to 1. "
        "Answers clipped: 120 (over.py:steer)."
    ]


def test_only_the_scored_episodes_are_counted(caplog):
    sandbox.evaluate("obstacle-avoidance,cycles=50", lambda senses: (-1, -1), episodes=3)
    (note,) = caplog.messages
    assert "Answers clipped: 150 " in note


def test_workers_counts_are_added_up(caplog):
    sandbox.evaluate("pursuit,cycles=2", lambda senses: (0, -1), episodes=1100, jobs=2)
    (note,) = caplog.messages
    assert "d2 = -1" in note
    assert "Answers clipped: 2,200" in note


def test_population_is_clipped_alike_and_told_once_in_a_search(caplog):
    def policy(senses):
        return np.full((*senses.shape[:2], 2), [[[1, 0]], [[7, -3]]])

    for _ in range(2):
        limit, beyond = sandbox.score_population("pursuit,cycles=50", policy, 2)
    assert limit == beyond
    (note,) = caplog.messages
    assert "asked for d1 = 7" in note
