"""`--of`, through each command that scores."""

from pathlib import Path

import pytest

import sandbox

WORLD = "predator-prey,cycles=150"
PREY = (WORLD, "--of", "prey", "--episodes", 6, "--jobs", 1)
TITLE = f"{WORLD}, team prey"


class Unscored(sandbox.Task):
    scene = "teams: {crowd: {count: 2}}"
    metrics = (sandbox.Metric("crash", better=sandbox.LOW),)

    def events(self, robots):
        return {}


def test_evaluate_scores_the_prey_and_says_so(animat):
    job = ("evaluate", *PREY, "-c", "hand", "-c", "random")
    done = animat(*job, "--json", "--differences")
    assert {row["team"] for row in done.rows} == {"prey"}
    assert done.value("hand", "caught") < done.value("random", "caught")
    assert TITLE in animat(*job).out
    frame = sandbox.evaluate(WORLD, episodes=1, jobs=1).to_frame()
    assert set(frame.team) == {"animat"}


def test_compare_teaches_the_prey_and_its_report_says_so(animat):
    done = animat("compare", *PREY, "-l", "tree", "--runs", 3, "-o", "out", "--json")
    assert {row["team"] for row in done.rows} == {"prey"}
    assert done.value("tree", "caught") < done.value("random", "caught")
    report = Path("out/report.html").read_text("utf-8")
    assert TITLE in report
    assert "Sample trajectories" in report


def test_rank_marks_entries_as_prey(animat):
    Path("still.py").write_text("def steer(senses): return 0, 0\n")
    done = animat("rank", PREY[0], "still.py", *PREY[1:], "-o", "out", "--json")
    alone = animat("evaluate", *PREY, "-c", "still.py:steer", "--json")
    assert {row["team"] for row in done.rows} == {"prey"}
    assert done.value("still.py", "caught") == alone.value("still.py:steer", "caught")
    for page in (Path("out/report.html"), *Path("out/feedback").iterdir()):
        assert TITLE in page.read_text("utf-8")


@pytest.mark.parametrize(
    "command",
    [
        lambda **options: sandbox.evaluate(Unscored, "random", **options),
        lambda **options: sandbox.compare(Unscored, [], output="out", **options),
        lambda **options: sandbox.rank(Unscored, "still.py", output="out", **options),
    ],
)
def test_a_team_without_metrics_is_refused(animat, command):
    Path("still.py").write_text("def steer(senses): return 0, 0\n")
    with pytest.raises(sandbox.InputError, match=r"no metrics for the team 'crowd'.*team_metrics"):
        command(of="crowd", teams={"animat": "random"})
    assert not Path("out").exists()


def test_record_says_what_drove_the_team_that_it_kept(animat):
    options = "--of", "prey", "--sampling", "consecutive", "-o", "prey.csv"
    assert "prey was driven by hand" in animat("record", WORLD, "-c", "random", *options).out


def test_a_team_is_scored_on_its_own_crashes():
    class Crowded(Unscored):
        team_metrics = {"crowd": [sandbox.Metric("crash", per="cycle", better=sandbox.LOW)]}

    def crashes(crowd, animat):
        options = {"of": "crowd", "teams": {"animat": lambda senses: animat}, "episodes": 3}
        (row,) = sandbox.evaluate(Crowded, lambda senses: crowd, jobs=1, **options)
        return row.value

    assert crashes(crowd=(1, 1), animat=(0, 0)) > 0.5
    assert crashes(crowd=(0, 0), animat=(1, 1)) == 0
