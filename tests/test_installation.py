"""The program as it is started and installed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import sandbox
from worlds.errors import InputError

ROOT = Path(__file__).parents[1]


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def test_help_imports_nothing_heavy():
    run = python("-X", "importtime", ROOT / "run.py", "--help")
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "compare" in run.stdout
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "sklearn", "pygame", "matplotlib", "pydantic"}


def test_the_version_is_printed(animat):
    assert animat("--version").out == f"animat {sandbox.__version__}\n"


def test_driving_a_rule_does_not_wait_for_scikit_learn():
    run = python("-X", "importtime", ROOT / "run.py", "evaluate", "pursuit", "--episodes", "1")
    assert "distance" in run.stdout
    assert "sklearn" not in run.stderr


def test_users_file_that_hides_a_package_is_named(tmp_path):
    (tmp_path / "controllers.py").write_text("")
    assert "controllers.py hides" in python("-c", "import sandbox", cwd=tmp_path).stderr


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions")
@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("version", ["3.11", "3.13"])
def test_read_only_install_runs_the_main_job_outside_the_checkout(tmp_path, version, source):
    interpreter, venv, work = shutil.which(f"python{version}"), tmp_path / "venv", tmp_path / "work"
    if not interpreter or subprocess.run([interpreter, "-m", "venv", venv]).returncode:
        pytest.skip(f"needs python{version}")
    pip, package = [venv / "bin/python", "-m", "pip", "-q"], f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, package], check=True)
        (package,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", package], check=True)

    work.mkdir()
    (work / "controllers.py").write_text("def steer(senses): return 1, 1\n")
    subprocess.run(["chmod", "-R", "a-w", venv], check=True)
    # Permissions bind root only once it has given up the right to override them.
    humble = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    job = ["compare", "--runs", "2", "--jobs", "2", "-c", "controllers.py:steer", "--json"]
    run = subprocess.run(
        [*humble, venv / "bin/animat", *job],
        cwd=work,
        env={"HOME": str(venv), "PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    )
    subprocess.run(["chmod", "-R", "u+w", venv], check=True)
    assert run.returncode == 0, run.stderr
    assert len({row["world"] for row in json.loads(run.stdout)}) == 3
    assert (work / "results/compare/report.html").exists()
    subprocess.run([venv / "bin/animat", "new", "pid"], cwd=work, check=True)
    assert "## Steps" in (work / "pid.md").read_text("utf-8")
    assert not list(venv.rglob("*.nbi"))
    shutil.rmtree(venv)


@pytest.mark.parametrize("command", ["analyse", "watch", "replay", "check"])
@pytest.mark.parametrize("at_terminal", [True, False])
def test_someone_at_a_terminal_is_told_of_compiling(animat, monkeypatch, command, at_terminal):
    def compile_twice(*_, **__):
        raise InputError(numba.njit(lambda: 1)() + numba.njit(lambda: 2)())

    monkeypatch.setitem(vars(sandbox), command, compile_twice)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: at_terminal)
    assert animat(command, "anything", code=2).err.count("Compiling") == at_terminal


def test_training_on_a_table_loads_no_world(tmp_path):
    (table := tmp_path / "table.csv").write_text("a,class\n1,x\n2,y\n3,x\n5,y\n")
    run = python("-X", "importtime", ROOT / "run.py", "train", "tree", table)
    assert "Trained tree" in run.stdout
    assert "worlds.loading" not in run.stderr and "pymunk" not in run.stderr
