"""The tutorial's files and commands, taken from the page and run in an empty folder."""

import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from PIL import Image

PAGE = Path(__file__).parents[1] / "docs" / "tutorial.md"
ANIMAT = Path(sysconfig.get_path("scripts"), "animat")


@pytest.mark.parametrize("robot", ["my_robot.py", "controllers.py"])
def test_tutorial_works_as_written(animat, scripted_reader, robot):
    page = PAGE.read_text(encoding="utf-8").replace("my_robot.py", robot)
    shutil.copy(PAGE.parent / "pictures" / "drawing.png", ".")
    table = ""
    for prose, language, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", page, re.DOTALL):
        if language != "sh":  # The prose before a block names the file that it goes in.
            with Path(re.findall(r"`(\w+\.(?:py|yaml))`", prose)[-1]).open("a") as file:
                file.write(block)
            continue
        for program, *arguments in map(shlex.split, block.splitlines()):
            assert program == "animat"
            if arguments[0] == "evaluate":  # A new process could mistake their file for ours.
                table += subprocess.check_output([ANIMAT, *arguments], text=True)
            else:
                animat(*arguments)

    meals = dict(re.findall(rf"{robot}:(\w+) +([\d.]+)", table))
    assert float(meals["Hunter"]) > float(meals["steer"]) > 0
    assert re.search(r"solver.py:steer +1\.000", table)
    assert Path("me.npz").exists() and Path("path.png").exists()
    with Image.open("race.gif") as gif:
        assert gif.n_frames == 90
