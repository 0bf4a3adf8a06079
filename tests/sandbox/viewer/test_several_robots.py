"""Swarms and teams in the window."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageColor

import sandbox
from sandbox.drawing.canvas import Canvas
from sandbox.drawing.colours import hex_code
from sandbox.names.worlds import find_world
from sandbox.viewer.session.config import SessionConfig

SCENE = """
task: obstacle-avoidance
objects: []
animat: {count: 3, length: 0.1, speed: 0.2, rays: {count: 2}}
teams:
  cat: {count: 1, colour: red, controller: random, rays: {count: 5, range: 3}}
  mice: {count: 2, controller: random}
"""


@pytest.fixture(autouse=True)
def scene(headless):
    Path("teams.yaml").write_text(SCENE)


def teller(senses):
    senses.why = str(list(senses.rays))
    return 0.5, 0.5


def robots(desk):
    """Each robot's pose in the first pane, by its number."""
    frame = desk.playback.session.runs[0].world.frame(0)
    return sorted([frame.robot, *frame.others], key=lambda pose: -pose.handle)


def click(desk, number):
    place = robots(desk)[number].position
    desk.mouse("press", place)
    desk.mouse("release", place)


def test_each_team_has_a_colour(desk):
    colours = [pose.colour for pose in robots(desk("teams.yaml", "hand"))]
    assert colours == ["blue"] * 3 + ["red"] + ["purple"] * 2


@pytest.mark.parametrize(("number", "rays", "who"), [(2, 2, "robot 3"), (3, 5, "cat 1")])
def test_a_click_shows_that_robots_senses_and_reasons(desk, number, rays, who):
    desk = desk("teams.yaml", teller, teams={"cat": teller})
    desk.type("right")
    click(desk, number)
    desk.type("right")
    (shot,) = desk.shots
    assert who in shot.who and shot.frame.robot.handle == -1 - number
    assert len(shot.senses) == rays and shot.senses.any()
    assert shot.decision.why.lines == (str(shot.senses.tolist()),)
    starts = {shape.points[0] for shape in shot.frame.shapes if shape.role in ("ray", "hit")}
    assert starts == {shot.frame.robot.position}


def test_picking_robots_leaves_a_run_unchanged():
    config = SessionConfig.read("teams.yaml", "random")
    plain, picked = config.session(), config.session()
    for cycle in range(30):
        plain.step()
        picked.select(cycle % 6)
        picked.step()
    assert np.array_equal(plain.runs[0].world.state.poses, picked.runs[0].world.state.poses)
    assert not picked.interfered


def test_any_robot_can_be_dragged_and_lone_ones_are_saved(desk):
    desk = desk("teams.yaml", "hand")
    for number, place in ((3, (0.2, 0.2)), (5, (1.8, 0.2))):
        desk.drag(robots(desk)[number].position, place)
        assert robots(desk)[number].position == pytest.approx(place, abs=0.01)
    desk.type("l")
    saved = find_world("layout-1.yaml").scene.robots
    assert saved["cat"].position == pytest.approx((0.2, 0.2), abs=0.01)
    assert (saved["mice"].count, saved["mice"].position) == (2, "random")


def test_the_keys_drive_one_robot_and_the_rule_the_rest(desk):
    desk = desk("teams.yaml", "keyboard")
    desk.type("left", ".")
    drives = desk.playback.session.runs[0].world.teams["animat"].actions
    assert drives[0].tolist() == [0, 0.4]
    assert drives[1:3, 0].all()


def test_a_rule_that_drives_beside_the_keys_still_draws(desk):
    class Talking(sandbox.Task):
        scene = {"animat": {"count": 2, "length": 0.1}}
        metrics = (sandbox.Metric("crash", better=sandbox.LOW),)

        def hand(senses):
            senses.draw.text((1, 1), "mate")
            return 0, 0

    desk = desk(Talking, "keyboard")
    click(desk, 1)
    desk.type("left", ".")
    assert [label.words for label in desk.shots[0].frame.drawn] == ["mate"]


def test_the_keys_drive_another_team_in_every_pane(desk):
    desk = desk("teams.yaml", ["hand", "random"], teams={"cat": "keyboard"})
    assert desk.playback.session.awaits_keys
    desk.type("left", ".")
    for run, shot in zip(desk.playback.session.runs, desk.shots, strict=True):
        assert run.world.teams["cat"].actions[0].tolist() == [0, 0.4]
        assert shot.decision.why.lines == ("you pressed left",)


def test_a_film_takes_teams(animat):
    for name in ("random", "hand"):
        words = ("--team", f"mice={name}", "--cycles", 20, "--size", "640x480")
        animat("watch", "teams.yaml", *words, "--save", f"{name}.png")
    assert Path("random.png").read_bytes() != Path("hand.png").read_bytes()
    with pytest.raises(sandbox.InputError, match="needs a window"):
        sandbox.film("teams.yaml", teams={"cat": "keyboard"})


@pytest.mark.parametrize(("team", "colour"), [("animat", "blue"), ("rival", "red")])
def test_a_picture_names_the_scored_team_in_its_colour(team, colour, monkeypatch):
    written, text = {}, Canvas.text

    def note(canvas, words, *rest, **options):
        written[words] = text(canvas, words, *rest, **options)
        return written[words]

    monkeypatch.setattr(Canvas, "text", note)
    sandbox.watch("football", of=team, cycles=2, save="match.png")
    assert f"team {team}" in written
    label = written["hand"]  # at twice the picture's size
    dot = Image.open("match.png").getpixel((label.left // 2 - 19, label.centery // 2))
    assert dot[:3] == pytest.approx(ImageColor.getrgb(hex_code(colour)), abs=4)


def test_a_lone_robot_of_another_team_is_named():
    session = SessionConfig.read("teams.yaml", "random", of="cat").session()
    assert session.runs[0].snapshot().who == "cat 1"
