"""The manual's examples, run as written."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import sandbox
from controllers.learned.catalogue import REWARD_LEARNERS, Family, RewardEntry
from sandbox.experiments.compare.plans import make_plan
from sandbox.names.worlds import find_world
from worlds.catalogue import ACTUATORS, DRIVES, SENSORS, WORLDS, Entry
from worlds.loading import SCENES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PICTURES = runpy.run_path(str(ROOT / "docs/make_pictures.py"))
QUICKER = {  # The last of a repeated option counts.
    "watch": "--size 640x480 --cycles 3",
    "evaluate": "--episodes 3 --jobs 1 --json",
    "compare": "--runs 1 --episodes 2 --jobs 1",
    "learn": "--runs 1 --steps 2000 --jobs 1",
    "rank": "--episodes 1 --jobs 1",
    "tournament": "--episodes 1 --jobs 1 --set cycles=20",
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def run_quickly(animat, scripted_reader):
    """Run the `animat` commands in some text, with smaller options, and return how each ended."""
    shutil.copytree(ROOT / "examples", "examples")

    def run(text):
        lines = re.findall(r"^animat (.*)", text, re.MULTILINE)
        assert lines
        finished = []
        for command in (shlex.split(line, comments=True) for line in lines):
            finished.append(animat(*command, *QUICKER.get(command[0], "").split()))
            assert finished[-1].out or {"watch", "--watch"} & set(command)
            assert "-o" not in command or Path(command[command.index("-o") + 1]).exists()
        return finished

    return run


def test_readme_runs(run_quickly):
    run_quickly("".join(blocks("README.md", "sh")))


@pytest.mark.parametrize("name", [*PICTURES["GUIDES"], "viewer", "swarms"])
def test_guide_runs(run_quickly, name):
    page = (ROOT / f"docs/{name}.md").read_text("utf-8")
    for command in PICTURES["commands"](re.sub(r"--steps \d+", "--steps 2000", page)):
        run_quickly(shlex.join(["animat", *command]))


def test_evolution_page_runs(run_quickly, monkeypatch):
    page = (ROOT / "docs/evolution.md").read_text("utf-8")
    monkeypatch.setitem(QUICKER, "learn", f"{QUICKER['learn']} --set cycles=20")
    commands = "\n".join(re.findall(r"animat learn [^`\n]+", page))
    *_, tuned, hunt, football = run_quickly(re.sub("--of", "--rounds 2 --of", commands))
    assert "Use: -c examples/pid.py:PID,kp=" in tuned.out
    assert "played against itself" in football.out + football.err
    assert "played against itself" not in hunt.out + hunt.err
    assert all(Path(name).exists() for name in ("elites.png", "hunt/prey.npz", "hunt/report.html"))


def test_every_world_and_textbook_example_is_pictured_by_a_command_that_runs(run_quickly):
    commands = list(PICTURES["picture_commands"]())
    run_quickly("".join(f"animat {command}\n" for command in commands))
    made = {Path(command.split()[-1]) for command in commands}
    assert {path.stem for path in made} >= {*WORLDS, *PICTURES["MOMENTS"]}
    assert all(path.exists() for path in made)


def test_sensors_page_predicts_the_pose_and_the_rays():
    page = {}
    exec(blocks("docs/sensors.md", "python")[1], page)
    exact = [{"type": "encoders"}, {"type": "gps"}, {"type": "map"}]
    robot = sandbox.robot("localisation", changes={"animat.sensors": exact})
    start = np.array([robot.gps])
    poses = start.copy()
    robot.drive(0.2, 1)
    page["move"](poses, robot)
    assert poses[0, :2] == pytest.approx(robot.gps[:2])
    assert page["misfit"](poses, robot) < page["misfit"](start, robot) / 2


def test_python_page_runs(tmp_path):
    script = "\n".join(blocks("docs/python.md", "python"))
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert "nearest-neighbours" in run.stdout
    assert (tmp_path / "pursuit.npz").exists()


@pytest.fixture
def save_files(tmp_path, monkeypatch):
    """Save the files that a guide tells its reader to, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda page: list(PICTURES["commands"]((ROOT / "docs" / page).read_text("utf-8")))


def test_task_page_rule_gets_home(save_files):
    save_files("tasks.md")
    assert sandbox.evaluate("home.py:GoHome", "hand", episodes=10, jobs=1).rows[0].value > 0.8


def test_actuator_page_jumps_once(save_files):
    save_files("actuators.md")
    reached = sandbox.evaluate("jump.py:LongJump", "hand", episodes=2, jobs=1).rows[0]
    assert reached.value == pytest.approx(0.5 + 0.2 + 10 * 0.015)


def test_debugging_page_robot_stops_until_it_can_reverse(save_files):
    save_files("debugging.md")
    last_moves = []
    for world in ("obstacle-avoidance", "obstacle-avoidance,animat.reverse=true"):
        run = sandbox.evaluate(world, "stuck.py:steer", episodes=1, trajectories=f"{world}.csv")
        last_moves.append(run.trajectories().x.diff().abs().iloc[-1])
    assert last_moves[0] == 0 < last_moves[1]


def test_example_plan_sweeps_the_noise():
    plan = make_plan(ROOT / "examples/plan.yaml", {})
    assert [find_world(world).scene.animat.rays.noise for world in plan.worlds] == [0.05, 0.1, 0.2]


def test_notebook_runs_and_shows_tables_and_a_film(tmp_path):
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    assert sum("<table" in data.get("text/html", "") for data in shown) == 5
    assert any("image/gif" in str(data) for data in shown)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), name


def test_index_or_gallery_lists_every_page():
    index = "".join(
        (ROOT / "docs" / page).read_text("utf-8") for page in ("index.md", "gallery.md")
    )
    names = {page.relative_to(ROOT / "docs").as_posix() for page in PAGES[1:]}
    unlisted = {name for name in names if f"]({name}" not in index}
    assert {name for name in unlisted if not name.startswith("labs/")} == {"index.md"}


def test_architecture_page_adds_what_it_says(tmp_path, monkeypatch):
    (tmp_path / "added.py").write_text("\n".join(blocks("docs/architecture.md", "python")))
    (tmp_path / "homing.yaml").write_text(blocks("docs/architecture.md", "yaml")[0])
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("worlds.loading.SCENES", tmp_path)
    monkeypatch.setitem(WORLDS, "homing", Entry("", "added:Homing"))
    monkeypatch.setitem(SENSORS, "tachometer", Entry("", "added:Tachometer"))
    changes = {"animat.sensors": [{"type": "tachometer"}]}
    data = sandbox.record("homing", "random", examples=5, sampling="consecutive", changes=changes)
    assert data.senses[1:, -2:].tolist() == data.actions[:-1].tolist()
    assert sandbox.evaluate("homing", "random", changes=changes).rows[0].value > 0

    monkeypatch.setitem(DRIVES, "unicycle", Entry("", "added:Unicycle"))
    monkeypatch.setitem(ACTUATORS, "brake", Entry("", "added:Brake"))
    climbing = RewardEntry(
        "", "learners.evolution.network:Topology", Family("", "added:HillClimbing")
    )
    monkeypatch.setitem(REWARD_LEARNERS, "climb", climbing)
    monkeypatch.setattr("worlds.loading.SCENES", SCENES)
    world = "pursuit,cycles=60,animat.drive.type=unicycle,animat.actuators=[{type: brake}]"
    model = sandbox.learn(world, "climb", steps=30_000, jobs=1).model
    hand, climbed, random = sandbox.evaluate(world, ["hand", model, "random"], episodes=20, jobs=1)
    assert model.action_names == ("pace", "lean", "brake")
    assert max(hand.value, climbed.value) < 0.7 * random.value
