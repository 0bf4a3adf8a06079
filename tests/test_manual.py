"""The manual's examples, run as written."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import sandbox
from sandbox.experiments.plans import make_plan
from sandbox.names.worlds import find_world
from worlds.catalogue import SENSORS, WORLDS, Entry

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/comparing.md"])
def test_commands_run(animat, page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("animat ")
    ]
    quicker = {
        "watch": ["--save", "watch.png", "--cycles", 20, "--force"],
        "compare": ["--runs", 1, "--episodes", 2, "--jobs", 1],
        "reproduce": ["--runs", 1, "--jobs", 1],
    }
    assert len(commands) >= 4
    for command in commands:
        assert animat(*command, *quicker.get(command[0], [])).out
        assert "-o" not in command or Path(command[command.index("-o") + 1]).exists()


def test_trajectories_page_runs(animat):
    for line in blocks("docs/trajectories.md", "sh")[0].splitlines():
        animat(*shlex.split(line)[1:])
    exec(blocks("docs/trajectories.md", "python")[0], {})
    assert Path("run.png").exists()
    assert Path("paths.csv").read_bytes() == Path("out.csv").read_bytes()


def test_python_page_runs(tmp_path):
    script = "\n".join(blocks("docs/python.md", "python"))
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert "nearest-neighbours" in run.stdout
    assert (tmp_path / "pursuit.npz").exists()


def test_example_scene_and_controller_work_together(animat):
    Path("scene.yaml").write_text(blocks("docs/scenes.md", "yaml")[0], encoding="utf-8")
    Path("robot.py").write_text(blocks("docs/controllers.md", "python")[0], encoding="utf-8")
    run = animat(
        "evaluate", "scene.yaml", "-c", "robot.py:steer", "-c", "hand", "--episodes", 2, "--json"
    )
    assert run.value("hand", "meal") > run.value("robot.py:steer", "meal")


def test_task_page_runs(animat):
    Path("home.py").write_text(blocks("docs/tasks.md", "python")[0], encoding="utf-8")
    check, watch, evaluate = (
        line.split()[1:] for line in blocks("docs/tasks.md", "sh")[0].splitlines()
    )
    animat(*check)
    animat(*watch, "--save", "watch.png")
    assert animat(*evaluate, "--episodes", 10, "--jobs", 1, "--json").value("hand", "arrived") > 0.8


def test_example_plan_sweeps_the_noise():
    plan = make_plan(ROOT / "examples/plan.yaml", {})
    assert [find_world(world).scene.animat.rays.noise for world in plan.worlds] == [0.05, 0.1, 0.2]


def test_notebook_runs_and_shows_tables_and_a_film(tmp_path):
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    assert sum("<table" in data.get("text/html", "") for data in shown) == 5
    assert any("image/gif" in str(data) for data in shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_architecture_page_adds_a_task_and_a_sensor(tmp_path, monkeypatch):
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
