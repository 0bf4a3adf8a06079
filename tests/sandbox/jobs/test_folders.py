"""One job to a folder, and no file or model lost."""

import hashlib
import json
import os
import sys
from pathlib import Path

import pytest

import sandbox
from sandbox import InputError
from sandbox.jobs.folders import default_folder, open_folder
from sandbox.storage.files import check_writable

SMALL = ("--runs", 2, "--episodes", 1, "--set", "cycles=10", "--jobs", 1)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("job", [("compare", "pursuit", *SMALL), ("reproduce", "features")])
@pytest.mark.parametrize("flags", [(), ("--force",), ("--resume",)])
def test_a_folder_in_use_is_refused(animat, job, flags):
    with open_folder("out", {}):
        assert "in use" in animat(*job, "-o", "out", *flags, code=2).err


def test_jobs_that_start_together_get_a_default_folder_each():
    names = default_folder("job"), default_folder("job")
    with open_folder(names[0], {}) as first, open_folder(names[1], {}) as second:
        assert (first.path.name, second.path.name) == ("job", "job-2")


def test_resume_finds_the_newest_default_folder_though_one_was_deleted():
    for name in ("job", "job-3", "job-old"):
        Path("results", name).mkdir(parents=True)
        Path("results", name, "notes.txt").touch()
    with open_folder(default_folder("job"), {}) as folder:
        folder.record("a", "1")
    with open_folder(default_folder("job", resume=True), {}, resume=True) as again:
        assert (again.path.name, again.finished) == ("job-4", {"a": 1})


def test_stopping_a_forced_rerun_keeps_its_plan(animat):
    rows = animat("compare", "pursuit", "-l", "tree", *SMALL, "-o", "out", "--json").rows

    def stop_at_the_second_run(label, done, total):
        if done == 2:
            raise KeyboardInterrupt

    job = {"plan": "out/comparison.yaml", "output": "out", "jobs": 1}
    with pytest.raises(KeyboardInterrupt):
        sandbox.compare(**job, force=True, progress=stop_at_the_second_run)
    assert sandbox.compare(**job, resume=True).records() == rows


def test_another_versions_folder_opens_only_if_it_is_finished(animat):
    job = ("compare", "pursuit", "-l", "tree", *SMALL, "-o", "out", "--json")
    rows = animat(*job).rows
    record, journal = Path("out/settings.json"), Path("out/journal.jsonl")
    settings = json.loads(record.read_text())
    settings["versions"]["animat-sandbox"] = "0.1.0"
    del settings["scenes"]["pursuit"]["animat"]["sensors"]  # That version had no such key.
    record.write_text(json.dumps(settings))
    assert animat(*job, "--resume").rows == rows
    journal.write_text(journal.read_text().rpartition("\n")[0])
    assert "versions changed" in animat(*job, "--resume", code=2).err


def test_journal_lines_of_format_1_are_read_unless_altered():
    entry = '["runs/0", [{"meal": 0.1, "nip": NaN, "controller": "caf\\u00e9", "run": 1e-07}]]'
    check = hashlib.sha256(entry.encode()).hexdigest()[:16]
    line = f'\n{{"check": "{check}", "entry": {entry}}}'
    with open_folder("out", {}) as folder:
        folder.record("first", "1")
    Path("out/journal.jsonl").write_text(line + line.replace("runs/0", "runs/1") + "\n[]")
    with open_folder("out", {}, resume=True) as folder:
        assert list(folder.finished) == ["runs/0"]


def test_resume_refuses_a_changed_data_file():
    Path("gain.txt").write_text("1")
    with open_folder("out", {}) as folder:
        folder.record("a", "1", {"gain.txt": hashlib.sha256(b"1").hexdigest()})
    with open_folder("out", {}, resume=True) as folder:
        assert folder.finished == {"a": 1}
    Path("gain.txt").write_text("2")
    with pytest.raises(InputError, match=r"gain\.txt"), open_folder("out", {}, resume=True):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_file_names_that_are_not_utf8(animat):
    scene, robot = os.fsdecode(b"caf\xe9.yaml"), os.fsdecode(b"r\xe9.py")
    Path(scene).write_text("task: pursuit\n")
    Path(robot).write_text("def steer(senses): return 1, 1\n")
    job = ("compare", scene, "-l", "tree", "-c", f"{robot}:steer", *SMALL, "--json")
    rows = animat(*job, "-o", "out").rows
    assert "caf" in Path("out/report.html").read_text(encoding="utf-8")
    assert animat("compare", "--plan", "out/comparison.yaml", "--jobs", 1, "--json").rows == rows
    animat("watch", scene, "-c", f"{robot}:steer", "--cycles", 2, "--save", "a.png")
    animat("record", scene, "-c", f"{robot}:steer", "-o", "a.csv")
    animat("train", "tree", "a.csv", "-o", "a.npz")
    assert sandbox.Model.load("a.npz").learner == "tree"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a folder in which nobody can write")
def test_a_folder_is_not_writable_just_because_os_access_says_so(monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_, **__: True)
    with pytest.raises(InputError, match="not a writable folder"):
        check_writable(Path("/proc/model.npz"))


def test_a_learned_model_is_kept_when_its_file_is_open_elsewhere(animat, monkeypatch):
    def replace(draft, path, replace=Path.replace):
        if path.name == "pole.npz":
            raise PermissionError(13, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr(Path, "replace", replace)
    job = ("learn", "cart-pole", "-l", "boxes", "--steps", 50, "-o", "pole.npz")
    assert "pole-1.npz" in animat(*job, code=2).err
    assert sandbox.Model.load("pole-1.npz").learner == "boxes"
