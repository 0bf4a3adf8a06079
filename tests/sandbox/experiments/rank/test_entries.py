"""Telling who handed in what, from folders, zips and exports."""

import os
from pathlib import Path

import pytest

from sandbox.experiments.rank import uploads
from sandbox.experiments.rank.entries import find_entries
from worlds.errors import InputError

STEER = "def steer(senses):\n    return 1, 1\n"


def find(*paths):
    entries, passed_over = find_entries(map(Path, paths), "steer")
    by_student = {entry.student: entry for entry in entries}
    assert len(by_student) == len(entries)
    return by_student, [Path(name).as_posix() for name in passed_over]


def files(entry):
    return sorted(map(str, entry.files))


def test_entries_are_told_from_helpers_and_clutter(hand_in):
    mains = {
        "ann/week1/robot.py": "import tools\ndef steer(senses)\n",
        "bo/robot.py": "def stear(senses): ...",
        "cy.ipynb": "{}",
        "di.py": "import shared, ed\n" + STEER,
        "ed.py": STEER,
        "flo.py": "",
    }
    clutter = ["__MACOSX/ann/._robot.py", "bo/__pycache__/x.py", "bo/env/pyvenv.cfg", "bo/env/x.py"]
    parts = ["ann/week1/tools.py", "ann/plot.py", "shared.py", "gus/essay.pdf", "._di.py"]
    hand_in(mains | dict.fromkeys(clutter + parts, ""))
    entries, passed_over = find(".", "ed.py")
    assert sorted(Path(each.label) for each in entries.values()) == sorted(
        map(Path, [*mains, "gus"])
    )
    assert "has no .py file" in entries["gus"].fault
    assert passed_over == ["ann/plot.py", "gus/essay.pdf"]


def test_in_a_flat_folder_nobody_vanishes_or_gets_anothers_files(hand_in):
    hand_in(
        {
            "class/ann.py": "import random, json\nimport numpy as np\nopen('w/1.txt')\n" + STEER,
            "class/w/1.txt": "",
            "class/random.py": STEER,
            "class/json.py": "def Steer(senses): ...",
            "class/np.py": "def Steer(senses): ...",
            "class/gus.rar": "x",
            "class/README.md": "Write a\n\n    def steer(senses):\n",
            **{f"class/{name}": STEER for name in ("fay.py (1)", "jo.pyw", "eve", "hal.py.txt")},
        }
    )
    entries, passed_over = find("class")
    assert set(entries) == {"ann", "random", "json", "np", "fay", "jo", "eve", "hal", "gus"}
    assert files(entries["ann"]) == files(find("class/ann.py")[0]["ann"]) == ["ann.py", "w/1.txt"]
    assert [name for name, entry in entries.items() if entry.fault] == ["gus"]
    assert passed_over == ["class/README.md"]


def test_moodle_export_has_one_entry_for_each_student(hand_in):
    export = {
        "Ann Li_11_assignsubmission_file/robot.py": STEER,
        "Ann Li_11_assignsubmission_onlinetext/onlinetext.html": "",
        "Ann Li_12_assignsubmission_file_/robot.py": STEER,
        "Bo_13_assignsubmission_file/work.zip": {"a.zip": {"lab\\robot.py": STEER}},
        "Cy_14_assignsubmission_file_main.py": "import gains\n" + STEER,
        "Cy_14_assignsubmission_file_gains.py": "",
        "Di_15_assignsubmission_file/work.zip": "cut short",
        "Ed_16_assignsubmission_file/": "",
    }
    hand_in({"export.zip": export, "wrapped.zip": {f"lab/{k}": v for k, v in export.items()}})
    hand_in({"downloads/export.zip": export, "downloads/rubric.pdf": ""})
    for name in ("export.zip", "wrapped.zip", "downloads"):
        entries, _ = find(name)
        assert sum("Ann Li" in student for student in entries) == 2
        assert Path(entries["Bo"].label).parts[-4:] == ("work.zip", "a.zip", "lab", "robot.py")
        assert files(entries["Cy"]) == ["gains.py", "main.py"]
        assert "work.zip: cannot be unzipped" in entries["Di"].fault
    assert "has no .py file" in find("export.zip")[0]["Ed"].fault


def test_canvas_files_get_their_names_back_and_the_last_upload_counts(hand_in):
    names = {
        "ann_101_9999_robot.py": STEER,
        "ann_101_10000_robot-1.py": "import gains\n" + STEER,
        "ann_101_9002_gains.py": "",
        "bo_LATE_102_9003_lab.zip": {"robot.py": STEER},
        "cy_103_text.html": "",
    }
    hand_in({f"class/{name}": text for name, text in names.items()})
    for paths in (["class"], Path("class").iterdir()):
        entries, passed_over = find(*paths)
        assert set(entries) == {"ann", "bo", "cy"}
        assert files(entries["ann"]) == ["gains.py", "robot.py"]
        assert entries["ann"].label.endswith("10000_robot-1.py")
        assert entries["ann"].notes == ["Repeated: the last upload of robot.py counts."]
        assert entries["bo"].notes == ["Late."]
        assert passed_over == ["class/ann_101_9999_robot.py"]
        assert "cy_103_text.html" in entries["cy"].fault


def test_of_several_files_the_newest_is_marked_and_the_rest_are_named(hand_in):
    run = "from robot import steer\n"
    hand_in({"ann/robot.py": STEER, "ann/v1.py": STEER, "ann/run.py": run, "bo/robot.py": STEER})
    os.utime("ann/v1.py", (1e9, 1e9))
    entries, passed_over = find(".")
    assert entries["ann"].main.as_posix() == "ann/robot.py"
    assert "v1.py" in entries["ann"].notes[0]
    assert passed_over == ["ann/run.py", "ann/v1.py"]


def test_unpacking_stays_inside_its_folder(hand_in, tmp_path):
    odd = {
        "../../up.txt": "",
        f"{tmp_path}/absolute.txt": "",
        "..\\back.txt": "",
        "C:/drive.txt": "",
    }
    hand_in({"class/ann.zip": {"robot.py": STEER, **odd}})
    before, copy = set(tmp_path.rglob("*")), tmp_path / "a/b/c"
    find("class")[0]["ann"].copy_to(copy)
    made = [file for file in set(tmp_path.rglob("*")) - before if file.is_file()]
    assert sum(file.suffix == ".txt" for file in made) == len(odd)
    assert all(file.is_relative_to(copy) for file in made)


def test_a_hand_in_past_a_limit_costs_only_its_author(hand_in, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_MEGABYTES", 1)
    monkeypatch.setattr(uploads, "MAX_FILES", 10)
    large = {"robot.py": STEER, "zeros": bytes(2 * 10**6)}
    many = {f"{number}.py": "" for number in range(11)}
    deep = {"a.zip": {"b.zip": {"c.zip": {"robot.py": STEER}}}}
    hand_in({"all.zip": {"ann.zip": large, "bo.zip": many, "cy.zip": deep, "di.py": STEER}})
    faults = {student: entry.fault for student, entry in find("all.zip")[0].items()}
    assert "limit of 1 MB" in faults["ann"] and "limit of 10 files" in faults["bo"]
    assert "no .py file" in faults["cy"] and not faults["di"]


@pytest.mark.parametrize(
    ("given", "fault"),
    [("none", "no such file"), ("bad.zip", "cannot be unzipped"), ("essays", "no .py files")],
)
def test_a_class_with_nothing_to_mark_is_refused(hand_in, given, fault):
    hand_in({"bad.zip": "text", "essays/ann.pdf": ""})
    with pytest.raises(InputError, match=fault):
        find(given)
