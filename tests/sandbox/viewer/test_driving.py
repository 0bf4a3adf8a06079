"""Scripted key presses stand in for a person."""

from pathlib import Path

import pytest

from sandbox import Dataset

CORRIDOR = """
task: foraging
cycles: 60
arena: {width: 4, height: 1}
animat: {position: [0.3, 0.5], heading_degrees: 0, rays: {count: 3, arc_degrees: 10, range: 4}}
objects: [{shape: circle, position: [1.5, 0.5], radius: 0.05, role: food}]
"""


def record(animat, world, *options, code=0):
    animat("record", world, "-c", "keyboard", "-o", "me.csv", *options, code=code)
    return Dataset.load("me.csv")


def test_scripted_driving_is_recorded_trained_on_and_driven_with(animat, script):
    Path("corridor.yaml").write_text(CORRIDOR)
    script("+up", *[""] * 24, "-up +down", *[""] * 10)  # Drive to the food, and then stand still.
    data = record(animat, "corridor.yaml")
    assert data.bookkeeping["cycle"] == list(range(len(data)))
    assert (data.origin["teacher"], data.origin["sampling"]) == ("keyboard", "consecutive")
    assert {tuple(action) for action in data.actions} == {(1, 1), (0, 0)}

    Path("far.yaml").write_text(CORRIDOR.replace("cycles: 60", "cycles: 300"))
    animat("train", "tree", "me.csv", "-o", "me.npz")
    scores = animat("evaluate", "far.yaml", "-c", "me.npz", "--episodes", 3, "--jobs", 1, "--json")
    assert scores.value("me.npz", "coverage") > 0.01
    assert scores.value("me.npz", "crash") == 0


def test_hesitation_is_not_recorded(animat, script):
    script(*[""] * 5, "+up -up", *[""] * 5, "+left -left", *[""] * 5)
    assert record(animat, "pursuit").actions.tolist() == [[1, 1], [0, 0.4]]


def test_recording_stops_at_the_examples_asked_for(animat, script):
    script("+up +right", *[""] * 50)
    assert record(animat, "pursuit", "--examples", 7).actions.tolist() == [[1, 0.6]] * 7


def test_ctrl_c_keeps_the_recording(animat, script):
    script("", "+left -left", "", "+right -right", "", KeyboardInterrupt())
    assert record(animat, "cart-pole").actions.tolist() == [[-10], [10]]


def test_a_crash_keeps_the_recording(animat, script):
    script("+up -up", RuntimeError("the display went away"))
    with pytest.raises(RuntimeError):
        record(animat, "pursuit")
    assert len(Dataset.load("me.csv")) == 1


def test_hanoi_is_played_peg_to_peg_and_illegal_moves_are_ignored(animat, script):
    script(" ".join(f"+{peg} -{peg}" for peg in "13" + "13" + "22" + "12" + "32"), *[""] * 10)
    assert record(animat, "hanoi").actions.tolist() == [[2], [1], [6]]


def test_nothing_driven_writes_nothing(animat, script):
    script("", "")
    assert "no key" in animat("record", "pursuit", "-c", "keyboard", "-o", "me.csv", code=2).err
    assert not list(Path().iterdir())


def test_driving_cannot_be_balanced(animat):
    arguments = ("-c", "keyboard", "-o", "me.csv", "--sampling", "balanced")
    assert "consecutively" in animat("record", "pursuit", *arguments, code=2).err


def test_a_session_starts_at_the_first_key_and_then_goes_on(desk):
    desk = desk("pursuit", ["keyboard", "hand"])
    desk.window.tick(0.1)
    assert desk.playback.session.cycles == 0
    desk.type("up")
    desk.window.tick(0.1)
    assert [shot.cycle for shot in desk.shots] == [2, 2]
    assert desk.shots[0].decision.actions.tolist() == [0, 0]


@pytest.mark.parametrize(("refused", "spare"), [("me.csv", "me-1.csv"), ("usb", "home/me-1.csv")])
def test_a_drive_that_cannot_be_saved_is_kept_elsewhere(
    animat, script, monkeypatch, refused, spare
):
    def replace(draft, path, replace=Path.replace):
        if refused in path.parts:
            raise PermissionError(13, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr(Path, "replace", replace)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, "home")
    script("+up -up")
    output = "usb/me.csv" if refused == "usb" else "me.csv"
    error = animat("record", "pursuit", "-c", "keyboard", "-o", output, code=2).err
    assert str(Path(spare)) in error
    assert Dataset.load(spare).actions.tolist() == [[1, 1]]
