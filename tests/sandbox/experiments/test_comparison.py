"""The main job."""

import csv
import json
import re
from pathlib import Path

import pytest
from sklearn.neighbors import KNeighborsClassifier

import sandbox
from sandbox.experiments.compare.plans import LEARNERS

SMALL = ("--runs", 3, "--episodes", 4, "--set", "cycles=40", "--json")
KEYS = ["world", "controller", "metric", "value", "low", "high", "n", "examples", "team"]


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def test_learners_manage_pursuit_and_avoidance_but_not_conditional_approach():
    results = sandbox.compare(learners=["tree"], runs=8, jobs=1)
    gaps = {row.world: row.value for row in results if row.metric == "gap_closed"}
    assert gaps["conditional-approach"] < 0.6
    assert min(gaps["pursuit"], gaps["obstacle-avoidance"]) > 0.85


def test_compare_writes_rows_that_add_up_and_a_self_contained_report(animat):
    sizes = ("--examples", 20, "--examples", 40)
    run = animat(
        "compare", "conditional-approach", "-l", "tree", "-l", "id3", *sizes, *SMALL, "--jobs", 1
    )
    assert all(list(row) == KEYS for row in run.rows)
    assert len({(row["controller"], row["metric"], row["examples"]) for row in run.rows}) == len(
        run.rows
    )

    runs = read_rows("results/compare/runs.csv")
    assert len(runs) == 3 * (2 + 2 * 2)
    errors = [
        float(row["error"]) for row in runs if (row["controller"], row["examples"]) == ("id3", "40")
    ]
    (summary,) = (
        r for r in run.rows if (r["controller"], r["metric"], r["examples"]) == ("id3", "error", 40)
    )
    assert summary["value"] == pytest.approx(sum(errors) / 3)

    report = Path("results/compare/report.html").read_text(encoding="utf-8")
    assert set(re.findall(r'(?:src|href)="(.{10})', report)) == {"data:image"}
    for title in ("one scale", "Learning curves", "Meal against nip", "trajectories", "Paired"):
        assert title in report


def test_rows_are_the_same_with_any_jobs_and_from_the_folders_own_plan(animat):
    command = ("compare", "obstacle-avoidance", "-l", "backprop,epochs=50", "--seed", 5, *SMALL)
    alone = animat(*command, "--jobs", 1).rows
    assert animat(*command, "--jobs", 2).rows == alone
    assert read_rows("results/compare/runs.csv") == read_rows("results/compare-2/runs.csv")
    reports = [
        Path(f"results/{name}/report.html").read_bytes() for name in ("compare", "compare-2")
    ]
    assert reports[0] == reports[1]
    assert (
        animat("compare", "--plan", "results/compare/comparison.yaml", "--json", "--jobs", 1).rows
        == alone
    )
    assert "pymunk" in json.loads(Path("results/compare/settings.json").read_text())["versions"]


def test_evaluation_is_the_same_with_any_batch_or_jobs(animat):
    command = ("evaluate", "conditional-approach", "-c", "tree", "--episodes", 1100, "--json")
    assert animat(*command, "--jobs", 1).rows == animat(*command, "--jobs", 2, "--batch", 97).rows


def test_plan_sweeps_worlds_and_learners(tmp_path):
    (tmp_path / "plan.yaml").write_text(
        "worlds: {name: pursuit, animat.rays.count: [3, 5]}\n"
        "learners:\n  - tree\n  - {name: backprop, hidden: [1, 2], epochs: 20, rate: 1e-1}\n"
        "runs: 9\nepisodes: 2\nset: {cycles: 20}\n"
    )
    runs = sandbox.compare(plan=tmp_path / "plan.yaml", runs=1, jobs=1).runs()
    assert set(runs.world) == {"pursuit,animat.rays.count=3", "pursuit,animat.rays.count=5"}
    swept = {f"backprop,hidden={hidden},epochs=20,rate=1e-1" for hidden in (1, 2)}
    assert set(runs.controller) == {"hand", "random", "tree", *swept}
    assert set(runs.run) == {0}


def test_users_estimator_and_teacher_work_in_workers_from_a_file_called_controllers(animat):
    Path("controllers.py").write_text(
        "from sklearn.tree import DecisionTreeClassifier\n"
        "class Mine(DecisionTreeClassifier): pass\n"
        "def steer(senses): return (1, 0) if senses.v1 > 0.5 else (1, 1)\n"
    )
    learners = ("-l", "controllers.py:Mine", "-l", "sklearn:Ridge")
    run = animat(
        "compare",
        "pursuit",
        *learners,
        "--teacher",
        "controllers.py:steer",
        "--dagger",
        *SMALL,
        "--jobs",
        2,
    )
    assert run.value("controllers.py:Mine", "error") < 0.1 < run.value("sklearn:Ridge", "error")


def test_python_callers_may_pass_estimators_and_functions():
    def idle(senses):
        return 0, 0

    learners = [KNeighborsClassifier(1), KNeighborsClassifier(3)]
    options = {"runs": 2, "episodes": 2, "changes": {"cycles": 30}, "jobs": 1}
    model = sandbox.train("tree", sandbox.record("pursuit"))
    results = sandbox.compare("pursuit", learners, controllers=[idle, model], **options)
    assert set(results.to_frame().controller) == {
        "hand",
        "idle",
        "tree",
        "random",
        *map(repr, learners),
    }


@pytest.mark.filterwarnings("ignore:Glyph")
def test_users_names_stay_text_everywhere(animat):
    name = "=<img src=x>[bold]$\\bad$\x1b[2J.py"
    Path(name).write_text("def steer(senses): return 1, 1\n")
    run = animat(
        "compare",
        "pursuit",
        "-l",
        "tree",
        "-c",
        f"{name}:steer",
        *SMALL[:-1],
        "--jobs",
        1,
        "-o",
        "out",
    )
    assert "[bold]" in run.out
    assert "\x1b" not in run.out + run.err
    assert "<img src=x>" not in Path("out/report.html").read_text(encoding="utf-8")
    for file in ("runs.csv", "summary.csv", "differences.csv"):
        cells = [cell for row in read_rows(f"out/{file}") for cell in row.values()]
        assert f"'{name}:steer" in cells
        assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["persuit"], "Did you mean 'pursuit'"),
        (["-l", "tre"], "Did you mean 'tree'"),
        (["-l", "backprop,epoch=5"], "Did you mean 'epochs'"),
        (["-l", "backprop,rate=-1"], "rate"),
        (["-l", "sklearn:KMeans"], "KMeans"),
        (["--teacher", "expert"], "drives only in conditional-approach"),
        (["--sampling", "balance"], "Did you mean 'balanced'"),
        (["--recode", "yes"], "recode cannot be 'yes'"),
        (["--examples", 0], "at least 1"),
        (["--set", "cycles"], "key=value"),
        (["--plan", "absent.yaml"], "absent.yaml: no such file"),
        (["pursuit", "-c", "id3"], "Give a learner as -l id3"),
        (["-l", "ase-ace"], "cannot learn conditional-approach"),
        (["-l", "tree", "--sweep", "max_depth=1", "--sweep", "max_depth=2"], "given twice"),
    ],
)
def test_mistake_is_explained_before_any_folder_is_made(animat, arguments, message):
    assert message in animat("compare", *arguments, "--jobs", 1, code=2).err
    assert not list(Path().iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
def test_default_comparison_gives_the_papers_contrast(seed):
    scores = {(row.controller, row.metric): row.value for row in sandbox.compare(seed=seed)}
    assert 0.82 <= scores["hand", "meal"] <= 0.90
    assert 0.06 <= scores["hand", "nip"] <= 0.12
    assert scores["hand", "crash"] <= 0.01
    assert scores["hand", "distance"] <= 0.07
    assert max(scores["random", "meal"], scores["random", "nip"]) <= 0.06
    assert 0.70 <= scores["random", "crash"] <= 0.85
    assert 0.22 <= scores["random", "distance"] <= 0.28
    for learner in LEARNERS:
        assert scores[learner, "discrimination"] <= 0.40
        assert scores[learner, "crash"] <= 0.15
        assert scores[learner, "coverage"] >= 0.8 * scores["hand", "coverage"]
        # General rules steer less finely than copied examples: 0.10 is 80% of the gap.
        assert scores[learner, "distance"] <= (0.10 if learner == "classifier-system" else 0.09)


@pytest.mark.slow
def test_enough_examples_teach_conditional_approach():
    results = sandbox.compare("conditional-approach", ["tree", "nearest-neighbours"], examples=1280)
    learned = [row.value for row in results if row.examples and row.metric == "discrimination"]
    assert min(learned) >= 0.70


def test_backprop_learns_to_turn_from_seven_nearly_equal_rays():
    for seed in range(6):
        data = sandbox.record("obstacle-avoidance,animat.rays.count=7", seed=seed)
        model = sandbox.train("backprop,epochs=2000", data, seed=seed)
        (_, clear), (_, blocked) = model.predict([[0.4] * 7, [0.95] * 7])
        assert clear > 0.9 > 0.1 > blocked


def test_intervals_of_few_episodes_stay_possible():
    for row in sandbox.evaluate("conditional-approach", ["hand", "random"], episodes=6):
        assert (-1 if row.metric == "discrimination" else 0) <= row.low <= row.high <= 1


def test_estimator_that_exits_is_an_error(animat):
    Path("mine.py").write_text(
        "class Quitter:\n    def fit(self, X, y): raise SystemExit\n    predict = fit\n"
    )
    error = animat("compare", "pursuit", "-l", "mine.py:Quitter", *SMALL, "--jobs", 1, code=2).err
    assert "mine.py, line 2: SystemExit" in error


def test_no_error_is_given_where_every_example_was_trained_on():
    rows = sandbox.compare("hanoi", ["tree"], runs=2, episodes=1, jobs=1).rows
    assert [row.value for row in rows if row.metric == "error"] == [None]


def test_controllers_alone_train_nothing(animat):
    sandbox.train("tree", sandbox.record("pursuit")).save("model.npz")
    done = animat("compare", "pursuit", "-c", "model.npz", *SMALL, "--jobs", 1)
    assert {row["controller"] for row in done.rows} == {"hand", "model.npz", "random"}
    again = animat("compare", "--plan", "results/compare/comparison.yaml", "--json", "--jobs", 1)
    assert again.rows == done.rows


def test_runs_that_are_made_together_score_as_they_do_alone(monkeypatch):
    job = ("pursuit,cycles=15", ["tree", "tree,history=2"])
    options = {"runs": 5, "episodes": 2, "test_in": "pursuit,cycles=9", "jobs": 1}
    together = sandbox.compare(*job, sampling="consecutive", **options).run_records
    monkeypatch.setattr("sandbox.experiments.compare.runs.MOST_TOGETHER", 1)
    assert sandbox.compare(*job, sampling="consecutive", **options).run_records == together
