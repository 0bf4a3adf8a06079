"""The labs, by the commands on their pages."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from sandbox.labs import LABS, STARTERS

ROOT = Path(__file__).parents[2]
ANSWERS = Path(__file__).with_name("answers")
TEXTBOOK = {  # The other labs have a file in `answers`.
    "pid": "pid.py",
    "subsumption": "subsumption.py",
    "localisation": "particle_filter.py",
    "planning": "a_star.py",
}
HELPERS = {"mapping": ROOT / "examples/occupancy_grid.py", "reward": ANSWERS / "training.py"}
QUICKER = {  # The last of a repeated option counts.
    "watch": "--size 640x480 --cycles 3",
    "record": "--examples 50",
    "evaluate": "--episodes 2 --jobs 1",
    "learn": "--steps 200 --set cycles=20 --jobs 1",
    "rank": "--episodes 1 --set cycles=20 --jobs 1 --json",
    "tournament": "--episodes 1 --set cycles=20 --jobs 1 --json",
}


def commands(text):
    """The arguments of each `animat` command that is on a line of its own, or in backticks."""
    return [shlex.split(line) for line in re.findall(r"(?:^|`)animat ([^`\n]+)", text, re.M)]


def page(lab):
    """The commands that start a lab, those of its steps, and the one that marks it."""
    text = (ROOT / f"docs/labs/{lab}.md").read_text("utf-8")
    start, steps, (marking,) = map(commands, re.split("## Steps|## Hand in", text))
    return start, steps, marking


def quickly(command):
    return [*command, *QUICKER.get(command[0], "").split()]


def rows_of(run, student):
    rows = {row["metric"]: row for row in run.rows if row["student"] == student}
    assert rows and not any(row["fault"] for row in rows.values())
    return rows


@pytest.mark.parametrize("lab", LABS)
def test_starter_runs_and_is_marked(animat, scripted_reader, lab):
    start, _, marking = page(lab)
    for command in start:
        animat(*quickly(command))
    rows = rows_of(animat(*quickly(marking)), lab)
    assert all(row["rank"] for row in rows.values())


@pytest.mark.slow
@pytest.mark.parametrize("lab", LABS)
def test_commands_of_the_steps_run(animat, scripted_reader, lab):
    start, steps, _ = page(lab)
    assert steps
    for command in start + steps:
        animat(*quickly(command))


@pytest.mark.slow
@pytest.mark.parametrize("lab", LABS)
def test_good_answer_beats_the_starter(animat, monkeypatch, lab):
    """They are marked as a class of two, in a folder that has the lecturer's own starter files."""
    start, _, marking = page(lab)
    lecturer, poor, good = Path.cwd(), Path("class/poor").absolute(), Path("class/good").absolute()
    answer = ROOT / "examples" / TEXTBOOK[lab] if lab in TEXTBOOK else ANSWERS / f"{lab}.py"
    for folder in (poor, good):
        folder.mkdir(parents=True)
        monkeypatch.chdir(folder)
        animat("new", lab)
        Path("sparring.py").unlink(missing_ok=True)
        if folder == good:
            shutil.copy(answer, f"{lab}.py")
            if lab in HELPERS:
                shutil.copy(HELPERS[lab], ".")
        for command in commands(answer.read_text("utf-8")) if folder == good else start:
            if command[0] in ("record", "train", "learn"):
                animat(*command)

    monkeypatch.chdir(lecturer)
    animat("new", lab)
    run = animat(*["class" if word == f"{lab}.py" else word for word in marking], "--json")
    worse, better = rows_of(run, "poor"), rows_of(run, "good")
    for metric in worse:
        print(
            metric,
            *([rows[metric][k] for k in ("value", "low", "high")] for rows in (worse, better)),
        )

    chief = next(iter(worse))
    assert better[chief]["rank"] < worse[chief]["rank"]
    if marking[0] == "rank":
        below, above = sorted([worse[chief], better[chief]], key=lambda row: row["value"])
        assert below["high"] < above["low"]


def test_model_that_is_handed_in_drives_as_its_own_file_does(animat):
    """PPO's policy remembers its last actions, so it takes more than `predict` to drive."""
    animat("new", "reward")
    animat(*quickly(page("reward")[0][1]))
    options = "--episodes", 3, "--set", "cycles=50", "--jobs", 1, "--json"
    marked = rows_of(animat("rank", "racing", "reward.py", *options), "reward")
    own = animat("evaluate", "racing", "-c", "driver.npz", *options)
    assert marked["laps"]["value"] == own.value("driver.npz", "laps") > 0

    refused = animat("evaluate", "pursuit", "-c", "reward.py:steer", code=2)
    assert "reward.py:steer: was trained on" in refused.err


def test_new_keeps_a_students_work_and_restores_what_is_missing(animat):
    Path("pid.py").write_text("my work")
    run = animat("new", "pid")
    assert Path("pid.py").read_text() == "my work"
    assert Path("pid.yaml").read_bytes() == (STARTERS / "pid/pid.yaml").read_bytes()
    assert "Kept pid.py" in run.out and "Wrote pid.yaml" in run.out


@pytest.mark.parametrize(("name", "advice"), [("odometri", "'odometry'"), ("..", "braitenberg")])
def test_new_refuses_an_unknown_lab(animat, name, advice):
    assert advice in animat("new", name, code=2).err
    assert not list(Path().iterdir())


def test_all_labs_can_share_a_folder(animat):
    assert not any("Kept" in animat("new", lab).out for lab in LABS)


def test_list_and_the_course_page_have_every_lab_in_order(animat):
    listed = [row["name"] for row in animat("list", "--json").rows if row["kind"] == "labs"]
    linked = re.findall(r"\(labs/(.*)\.md\)", (ROOT / "docs/labs.md").read_text("utf-8"))
    assert listed == linked
    assert sorted(listed) == sorted(folder.name for folder in STARTERS.iterdir())


@pytest.mark.parametrize("lab", LABS)
def test_new_gives_the_instructions_with_no_dead_links(animat, lab):
    assert f"steps are in {lab}.md" in animat("new", lab).out
    text = Path(f"{lab}.md").read_text("utf-8")
    start, steps, marking = page(lab)
    assert commands(text) == [*start, *steps, marking]
    assert "](" not in text


def test_new_by_itself_lists_the_labs_and_writes_nothing(animat):
    listed = [line.split()[2] for line in animat("new").out.splitlines()]
    assert listed == list(LABS)
    assert not list(Path().iterdir())
