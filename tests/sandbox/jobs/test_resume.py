"""A job that is cut short loses nothing, and is never finished with the wrong settings."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

RUN = Path(__file__).parents[3] / "run.py"
JOB = ("compare", "pursuit", "-l", "mine.py:Mine", "--runs", "6", "--episodes", "2", "--json")
JOB += ("--set", "cycles=30")
MINE = """\
import os, pathlib, signal
from sklearn.tree import DecisionTreeClassifier

class Mine(DecisionTreeClassifier):
    def fit(self, X, y):
        with open("fits", "a") as fits:
            fits.write("x")
        if "BLOW" in os.environ and len(pathlib.Path("fits").read_text()) == 5:
            os.kill(os.getpid(), getattr(signal, os.environ["BLOW"]))
        return super().fit(X, y)
"""


@pytest.fixture
def whole(animat):
    """The rows of the job when nothing goes wrong."""
    Path("mine.py").write_text(MINE)
    rows = animat(*JOB, "--jobs", 1, "-o", "whole").rows
    Path("fits").unlink()
    return rows


def heed_signals():
    """Under nohup or in the background, a child would inherit these as ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("blow", "jobs", "code"), [("SIGINT", "1", 130), ("SIGHUP", "1", 130), ("SIGKILL", "2", 2)]
)
def test_resume_completes_a_stopped_job_to_the_same_rows(animat, whole, blow, jobs, code):
    command = [sys.executable, RUN, *JOB, "--jobs", jobs]
    environment = {**os.environ, "BLOW": blow}
    stopped = subprocess.run(
        command, env=environment, capture_output=True, text=True, preexec_fn=heed_signals
    )
    assert stopped.returncode == code
    assert "--resume" in stopped.stderr
    assert "Traceback" not in stopped.stderr

    Path("fits").unlink()
    assert animat(*JOB, "--jobs", 1, "--resume").rows == whole
    assert len(Path("fits").read_text()) < 6
    assert Path("results/compare/runs.csv").read_text() == Path("whole/runs.csv").read_text()


def test_resume_after_a_full_disk_reruns_the_line_that_was_cut(animat, whole, monkeypatch):
    def fill_disk(descriptor):
        os.ftruncate(descriptor, os.fstat(descriptor).st_size - 9)
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_disk)
        assert "--resume" in animat(*JOB, "--jobs", 1, "-o", "cut", code=2).err
    assert animat(*JOB, "--jobs", 1, "-o", "cut", "--resume").rows == whole


def test_results_are_neither_reused_nor_replaced_unasked(animat, whole):
    assert "--resume" in animat(*JOB, "-o", "whole", code=2).err
    assert "settings changed" in animat(*JOB, "--seed", 1, "-o", "whole", "--resume", code=2).err
    Path("mine.py").write_text(MINE + "# edited\n")
    assert "code changed" in animat(*JOB, "-o", "whole", "--resume", code=2).err
    assert animat(*JOB, "--seed", 1, "--jobs", 1, "-o", "whole", "--force").rows != whole


def test_resume_refuses_an_edited_scene(animat):
    job = ("compare", "scene.yaml", "-l", "tree", "--runs", 1, "--episodes", 1, "-o", "out")
    Path("scene.yaml").write_text("task: pursuit\ncycles: 20\n")
    animat(*job)
    Path("scene.yaml").write_text("task: pursuit\ncycles: 21\n")
    assert "scenes changed" in animat(*job, "--resume", code=2).err


def test_job_that_fails_at_once_destroys_nothing_and_blocks_nothing(animat, whole):
    before = {file: file.read_bytes() for file in Path("whole").rglob("*.*")}
    animat("reproduce", "features", "-l", "perceptrn", "-o", "whole", "--force", code=2)
    assert {file: file.read_bytes() for file in Path("whole").rglob("*.*")} == before

    animat("reproduce", "features", "-l", "perceptrn", "-o", "new", code=2)
    assert animat(*JOB, "--jobs", 1, "-o", "new").rows == whole
