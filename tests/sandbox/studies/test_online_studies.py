from pathlib import Path

import numpy as np
import pytest

import sandbox
from sandbox.reinforcement.trials import LearningRun
from sandbox.studies.hanoi import _with_new_disk
from sandbox.studies.hanoi.figures import _place
from sandbox.studies.run_groups import RunGroup
from worlds.hanoi import Puzzle

ONE, TWO, FAST = "actor-critic-one-layer", "actor-critic", "actor-critic-fast"


def by_key(rows):
    found = {(r["table"], r["world"], r["controller"], r["metric"]): r for r in rows}
    assert len(found) == len(rows)
    return found


@pytest.mark.parametrize(("study", "figures"), [("pole-balancing", 4), ("hanoi", 3)])
def test_a_short_study_reports_the_runs_that_learn_makes(animat, study, figures):
    short = ["--runs", 2, "--jobs", 1, "--json"]
    rows = by_key(animat("reproduce", study, "--set", "steps=1500", "-o", "out", *short).rows)
    assert {"unpublished", "transfer"} <= {table for table, *_ in rows}
    assert Path("out/report.html").read_text(encoding="utf-8").count("<img") == figures

    name = "hanoi" if study == "hanoi" else "cart-pole"
    world = name if study == "hanoi" else "cart-pole,engine=equations,start=random"
    alone = animat("learn", world, "-l", TWO, "--steps", 1500, *short)
    assert rows["unpublished", name, TWO, "trials"]["value"] == alone.value(TWO, "trials")


def test_a_study_takes_learners_with_settings(animat):
    label = "actor-critic,critic_units=1,actor_units=0"
    options = ["-l", label, "--runs", 1, "--set", "steps=300", "--json"]
    rows = animat("reproduce", "pole-balancing", *options).rows
    assert {(row["table"], row["controller"]) for row in rows} == {("beyond", label)}


def test_a_curve_extends_a_run_at_the_length_of_its_last_trial():
    runs = [
        LearningRun(np.array([2, 4, 6]), (), 0, True, None),
        LearningRun(np.array([10]), (), 30, True, None),
    ]
    assert RunGroup("", "", runs).curve(3)[1].tolist() == [6, 17, 18]


def test_a_new_disk_leaves_what_was_learned_intact():
    small, large = (sandbox.learn(f"hanoi,disks={n}", steps=300).model.policy for n in (3, 4))
    senses = Puzzle(4).senses
    before, after = small.assess(senses[:, 3:]), _with_new_disk(small, large).assess(senses)
    assert after.evaluations == pytest.approx(before.evaluations)


def test_the_state_graph_is_drawn_with_every_move_the_same_length():
    puzzle = Puzzle(4)
    places = np.array([_place(pegs) for pegs in puzzle.pegs])
    moves = places[puzzle.legal.nonzero()[0]] - places[puzzle.successors[puzzle.legal]]
    assert np.hypot(*moves.T) == pytest.approx(1)


@pytest.mark.slow
def test_pole_balancing_reproduces(animat):
    rows = by_key(animat("reproduce", "pole-balancing", "--json").rows)

    def value(table, learner, metric):
        return rows[table, "cart-pole", learner, metric]["value"]

    assert 28_000 <= value("6.2", ONE, "trials") <= 50_000
    assert value("beyond", ONE, "balanced") == 0
    assert value("6.3", TWO, "median_trials") <= 10_000
    assert rows["6.3", "cart-pole", TWO, "trials"]["published"] == 10_983
    assert rows["beyond", "cart-pole", FAST, "failures"]["n"] == 100
    assert value("beyond", FAST, "failures") <= 30
    assert value("beyond", FAST, "balanced") >= 0.99


@pytest.mark.slow
def test_hanoi_reproduces(animat):
    rows = by_key(animat("reproduce", "hanoi", "--json").rows)

    def value(table, learner, metric):
        return rows[table, "hanoi", learner, metric]["value"]

    assert 11_000 <= value("7.3", TWO, "trials") <= 12_500
    assert value("7.3", TWO, "optimal") >= 0.85
    assert 2_600 <= value("7.2", ONE, "trials") <= 4_000
    assert value("baselines", "random", "steps") == pytest.approx(141.56, abs=7)
