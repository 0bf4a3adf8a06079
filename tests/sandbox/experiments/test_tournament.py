"""A round robin, against `evaluate` and against results that can be worked out by hand."""

import csv
import shlex
from pathlib import Path

import pytest

import sandbox

# The side that ends further east wins, and a file's speed decides that.
RACE = (
    """
from sandbox import HIGH, Metric, Task
class Race(Task):
    scene = """
    + repr(
        "{cycles: 10, animat: {length: 0.1, speed: 0.2, position: [0.5, 0.5], heading_degrees: 0}, "
        "teams: {other: {position: [0.5, 1.5]}}}"
    )
    + """
    metrics = [Metric("lead", per="end", better=HIGH)]
    def events(self, robots):
        return {"lead": robots.positions[:, 0] - robots.places("other")[:, 0, 0]}
"""
)
AT = "def steer(senses):\n    return {0}, {0}\n".format
RUN = ["tournament", "race.py:Race", "class", "--episodes", 2, "--jobs", 1, "-o", "out"]


def hand_in(**files):
    Path("race.py").write_text(RACE)
    Path("class").mkdir(exist_ok=True)
    for name, code in files.items():
        Path(f"class/{name}.py").write_text(code)


def standings(finished):
    table = {}
    for row in finished.rows:
        table.setdefault(row["student"], [row["rank"]]).append(row["value"])
    return {Path(name).stem: line[:5] for name, line in table.items()}


def test_points_follow_the_results_and_any_match_can_be_watched(animat):
    hand_in(slow=AT(0.2), fast=AT(1), twin=AT(0.5), other_twin=AT(0.5))
    assert standings(animat(*RUN, "--json")) == {
        "fast": [1, 9, 3, 0, 0],
        "other_twin": [2, 4, 1, 1, 1],
        "twin": [2, 4, 1, 1, 1],
        "slow": [4, 0, 0, 0, 3],
    }
    legs = list(csv.DictReader(Path("out/matches.csv").read_text("utf-8-sig").splitlines()))
    assert len(legs) == 4 * 3
    for leg in legs[:2]:
        _, _, *options = shlex.split(leg["watch"])
        (row,) = animat("evaluate", *options, "--episodes", 2, "--jobs", 1, "--json").rows
        assert row["value"] == pytest.approx(float(leg["lead"]))
    animat(*shlex.split(legs[0]["watch"])[1:], "--save", "match.png")


def test_a_failure_forfeits_only_its_own_matches(animat):
    # It fails only when it sees another robot fall well behind, which is to say against `slow`.
    sensed = ["--set", "animat.rays={angles_degrees: [98], range: 2, noise: 0, sees: robots}"]
    picky = "def steer(s):\n    assert s.cycle < 9 or not s.rays[0]\n    return 0.9, 0.9\n"
    hangs = "def steer(senses):\n    while True: pass\n"
    hand_in(fast=AT(1), slow=AT(0.1), picky=picky, hangs=hangs, broken="def steer(:")
    finished = animat(*RUN, *sensed, "--time-limit", 1, "--json")
    assert standings(finished) == {
        "fast": [1, 12, 4, 0, 0],
        "slow": [2, 9, 3, 0, 1],
        "picky": [3, 6, 2, 0, 2],
        "broken": [4, 0, 0, 0, 4],
        "hangs": [4, 0, 0, 0, 4],
    }
    faults = {Path(row["student"]).stem: (row["failed"], row["fault"]) for row in finished.rows}
    assert faults["picky"][0] == 1 and "picky.py, line 2" in faults["picky"][1]
    assert faults["hangs"][0] == 4 and "time limit" in faults["hangs"][1]


def test_it_resumes_only_with_the_same_entries(animat):
    hand_in(a=AT(1), b=AT(0.5), c=AT(0.2))
    whole = animat(*RUN, "--json").rows
    journal = Path("out/journal.jsonl")
    journal.write_text("\n".join(journal.read_text().splitlines()[:-2]))
    assert animat(*RUN, "--resume", "--json").rows == whole
    hand_in(c=AT(0.9))
    assert "entries changed" in animat(*RUN, "--resume", code=2).err


def test_each_side_may_have_its_own_function_and_a_world_needs_two(animat):
    hand_in(a=AT(0.5) + AT(1).replace("steer", "other_steer"), b=AT(0.6))
    league = sandbox.tournament("race.py:Race", "class", episodes=1, jobs=1)
    # It loses 0.1 of full speed on one side, and gains 0.4 on the other, over about nine strides.
    assert league.matrix().iloc[0, 1] == pytest.approx(0.3 * 9 * 0.02, rel=0.1)
    assert Path(league.rows[0].student).stem == "a"
    assert "one team beside the animats" in animat("tournament", "pursuit", "class", code=2).err


@pytest.mark.parametrize("contest", [sandbox.rank, sandbox.tournament])
def test_it_takes_what_rank_takes_and_reports_what_is_passed_over(animat, contest):
    hand_in(a=AT(1), b=AT(0.5))
    Path("class/notes.txt").write_text("")
    world = "predator-prey,cycles=5"
    contest(world, Path().glob("class"), episodes=1, jobs=1, output="out")
    assert "notes.txt" in Path("out/report.html").read_text("utf-8")
