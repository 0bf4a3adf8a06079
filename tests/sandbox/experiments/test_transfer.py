"""Train here, test there."""

import csv
from pathlib import Path

import pytest
from sklearn.tree import DecisionTreeRegressor

import sandbox

SMALL = {"runs": 2, "episodes": 3, "changes": {"cycles": 30}, "jobs": 1}
HALF_BLIND = "pursuit,animat.rays.dead=[3, 4, 5]"


def scores(results, controller, scene=None):
    runs = [run for run in results.run_records if run["controller"] == controller]
    return [run["distance"] for run in runs if run.get("tested_in") == scene]


def test_the_model_of_home_drives_in_the_other_scenes():
    same = "pursuit,cycles=30"
    results = sandbox.compare("pursuit", ["tree"], test_in=[HALF_BLIND, same], **SMALL)
    home, there = (sandbox.compare(world, ["tree"], **SMALL) for world in ("pursuit", HALF_BLIND))

    for controller in ("hand", "random"):
        assert scores(results, controller, HALF_BLIND) == scores(there, controller)
    assert scores(results, "tree", "pursuit") == scores(results, "tree", same)
    assert scores(results, "tree", "pursuit") == scores(home, "tree")
    assert scores(results, "tree", HALF_BLIND) not in (scores(home, "tree"), scores(there, "tree"))
    assert set(results.differences().tested_in) == {"pursuit", HALF_BLIND, same}


def test_a_scene_that_no_model_fits_is_refused_before_any_training():
    class Untrainable(DecisionTreeRegressor):
        def fit(self, *_):
            raise AssertionError

    with pytest.raises(sandbox.InputError, match=r"count=3: has other senses.*rays\.dead"):
        sandbox.compare("pursuit", [Untrainable()], test_in="pursuit,animat.rays.count=3", **SMALL)


def test_each_world_is_tested_in_the_scenes_that_it_fits():
    results = sandbox.compare(["pursuit", "cart-pole"], [], test_in=HALF_BLIND, **SMALL)
    places = {(row.world, row.tested_in) for row in results}
    assert places == {("pursuit", "pursuit"), ("pursuit", HALF_BLIND), ("cart-pole", "cart-pole")}


def test_a_plan_sweeps_the_scenes_and_its_folder_resumes_with_vector_charts(animat):
    Path("plan.yaml").write_text(
        "worlds: pursuit\nlearners: tree\nruns: 2\nepisodes: 2\nset: {cycles: 20}\n"
        "test_in: [{name: pursuit, animat.rays.dead: [[3, 4, 5]]}]\n"
    )
    command = ("compare", "--plan", "plan.yaml", "-o", "out", "--jobs", 1, "--json")
    rows = animat(*command).rows
    assert {row["tested_in"] for row in rows} == {"pursuit", HALF_BLIND}
    summary = csv.DictReader(Path("out/summary.csv").read_text("utf-8").splitlines())
    assert [row["tested_in"] for row in summary] == [row["tested_in"] for row in rows]

    charts = {path.name: path.read_bytes() for path in Path("out/report-charts").iterdir()}
    assert len(charts) == Path("out/report.html").read_text("utf-8").count("<img")
    chart = "02-trained-in-pursuit-tested-elsewhere"
    assert charts[f"{chart}.pdf"].startswith(b"%PDF")
    assert b"/Subtype /Image" not in charts[f"{chart}.pdf"]

    assert "cannot be resumed" in animat(*command, "--resume", "--test-in", "pursuit", code=2).err
    assert animat(*command, "--resume").rows == rows
    assert {path.name: path.read_bytes() for path in Path("out/report-charts").iterdir()} == charts
