"""Aggregation: its measure, Gauci's rule, and its study."""

import csv

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import sandbox
from worlds.animat.bounds import Bounds
from worlds.animat.scene.objects import Arena
from worlds.animat.tasks.aggregation import largest_clusters


@pytest.mark.parametrize("boundary", ["walls", "wrap"])
def test_the_largest_cluster_is_scipys_largest_component(boundary):
    bounds = Bounds(Arena(boundary=boundary))
    poses = np.random.default_rng(0).uniform(0, 2, (20, 60, 3))
    gaps = np.linalg.norm(bounds.shortest(poses[:, None, :, :2] - poses[:, :, None, :2]), axis=3)
    wanted = [np.bincount(connected_components(each <= 0.25)[1]).max() for each in gaps]
    assert largest_clusters(poses, 0.25, bounds.wrap_offsets).tolist() == wanted


def test_the_rule_gathers_a_swarm_but_not_a_blind_one():
    def cluster(world, controller):
        (row,) = sandbox.evaluate(world, controller, episodes=4, jobs=1)
        return row.value

    assert cluster("aggregation", "hand") >= 0.9
    assert cluster("aggregation", "random") <= 0.5
    assert cluster("aggregation,animat.rays.range=0.001", "hand") <= 0.5


def test_rows_are_the_same_for_any_batch(animat):
    command = "evaluate", "aggregation,cycles=150", "-c", "hand", "-c", "random", "--json"
    rows = [animat(*command, "--episodes", 4, "--batch", batch).rows for batch in (1, 60)]
    assert rows[0] == rows[1]


def test_the_study_times_each_run_and_counts_those_that_never_gather(animat, tmp_path):
    changes = "--set", "sizes=[4, 8]", "--set", "seconds=60"
    found = animat(
        "reproduce", "aggregation", "--runs", 3, "--jobs", 1, "-o", "out", "--json", *changes
    )
    values = {(r["world"], r["controller"], r["metric"]): r["value"] for r in found.rows}
    with (tmp_path / "out" / "runs.csv").open(encoding="utf-8-sig") as file:
        times = [float(run["seconds"]) for run in csv.DictReader(file) if run["robots"] == "8"]
    assert values["8 robots", "hand", "seconds"] == sorted(times)[1]
    assert values["4 robots", "random", "seconds"] is None


def test_the_study_reports_even_if_nothing_gathers(animat):
    changes = "--set", "sizes=[30]", "--set", "seconds=1"
    found = animat("reproduce", "aggregation", "--jobs", 1, "-o", "out", "--json", *changes)
    assert found.value("hand", "gathered") == 0
