"""Remake docs/pictures by running the manual's commands: `make pictures`."""

import base64
import re
import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

DOCS = Path(__file__).resolve().parent
GUIDES = [  # Each starts with an example, and a picture of what its last command gives.
    *("controllers", "debugging", "sensors", "actuators", "scenes"),
    *("tasks", "marking", "learners", "analyse", "comparing", "online-learning"),
]
MOMENTS = {  # for the pictures that are not of a whole first episode
    "phototaxis": "--episode 2",
    "aggregation": "--set animat.count=60 --cycles 400",
    "racing": "--cycles 300",
    "collecting": "--cycles 300",
    "football": "--team rival=random --cycles 80",
    "cart-pole": "-c random",
    "swing-up": "--cycles 176",
    "double-pole": "--cycles 88",
    "pid": "--cycles 175",
    "particle-filter": "--cycles 5",
    "kalman-filter": "--cycles 540",
    "occupancy-grid": "--cycles 700",
    "a-star": "--cycles 30",
}
FILMS = {
    "race.gif": "conditional-approach -c hand -c tree -c backprop --cycles 142 --size 854x480",
    "swarm.gif": "aggregation --set animat.count=60 --cycles 300 --speed 4 --size 640x480",
}


def animat(*arguments, folder):
    subprocess.run([sys.executable, DOCS.parent / "run.py", *arguments], cwd=folder, check=True)


def make_picture(command, folder):
    *arguments, name = shlex.split(command)  # Each ends with `--save FILE`.
    path = DOCS / "pictures" / name
    animat(*arguments, path, "--force", folder=folder)
    if path.suffix == ".png":
        shrink(path)


def shrink(path):
    """A palette takes a third of the room."""
    Image.open(path).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(path)


def picture_commands():
    """What makes the pictures of the gallery and of the textbook page, and the films."""
    gallery, textbook = ((DOCS / page).read_text("utf-8") for page in ("gallery.md", "textbook.md"))
    shown = [(world, world) for world in re.findall(r"pictures/(.*)\.png", gallery)]
    shown += re.findall(r"animat watch (.*)\n```\s+!.*pictures/(.*)\.png", textbook)
    for arguments, name in shown:
        yield f"watch {arguments} {MOMENTS.get(name, '')} --size 640x480 --save {name}.png"
    for name, arguments in FILMS.items():
        yield f"watch {arguments} --save {name}"


def make_lab_picture(page):
    """A lab's own picture has its command in a comment, and needs the lab's files and model."""
    for picture in re.findall(r"<!-- animat (watch .*) -->", page):
        with TemporaryDirectory() as folder:
            for command in re.findall(r"^animat ((?:new|record|train|learn) .*)", page, re.M):
                animat(*shlex.split(command), folder=folder)
            make_picture(picture, folder)


def commands(guide):
    """The arguments of each command, once the files above it are saved in the current folder."""
    for prose, language, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", guide, re.DOTALL):
        if language == "sh":
            yield from (shlex.split(line, comments=True)[1:] for line in block.splitlines())
        elif named := re.search(r"Save [\w ]+ as `([^`]+)`", prose):
            path = Path(named[1])
            path.parent.mkdir(exist_ok=True)
            path.write_text(block, encoding="utf-8")


def make_guide_picture(guide):
    """What the first example's `watch` shows, or else the first chart of its report."""
    example, name = re.match(r"(.*?)!\[.*?\]\(pictures/(.*?)\)", guide, re.DOTALL).groups()
    with TemporaryDirectory() as folder, chdir(folder):
        *earlier, last = commands(example)
        for command in earlier:
            animat(*command, folder=folder)
        if last[0] == "watch":
            make_picture(f"{shlex.join(last)} --size 854x480 --save {name}", folder)
        else:
            animat(*last, folder=folder)
            report = Path(last[-1], "report.html").read_text("utf-8")
            path = DOCS / "pictures" / name
            path.write_bytes(base64.b64decode(re.search(r'base64,([^"]+)', report)[1]))
            shrink(path)


if __name__ == "__main__":
    for command in picture_commands():
        make_picture(command, DOCS.parent)
    for lab in sorted(DOCS.glob("labs/*.md")):
        make_lab_picture(lab.read_text("utf-8"))
    for name in ["tutorial", *GUIDES]:
        make_guide_picture((DOCS / f"{name}.md").read_text("utf-8"))
