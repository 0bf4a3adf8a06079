"""The labs of the course, in order. Each has a folder in `starters/`, and a page in the manual."""

import re
from pathlib import Path

from worlds.errors import InputError, suggest

STARTERS = Path(__file__).with_name("starters")
INSTALLED_PAGES = Path(__file__).with_name("pages")  # where setup.py puts them in a wheel
CHECKOUT_PAGES = Path(__file__).parents[2] / "docs/labs"
PICTURE = re.compile(r"^!\[.*\n(<!--.*-->\n)?\n", re.MULTILINE)  # with the command that draws it
LINK = re.compile(r"\[([^][]+)\]\([^():]+\)")
LABS = {
    "braitenberg": "How much behaviour do four wires give?",
    "pid": "What does a delay do to feedback?",
    "subsumption": "Can a stack of reflexes find its way through three rooms?",
    "odometry": "Can a robot get home by counting the turns of its wheels?",
    "localisation": "How does a robot with a map find out where it is?",
    "mapping": "How do noisy rays add up to a map?",
    "planning": "What is the quickest safe way to another room?",
    "cloning": "Does a low error on examples make a good driver?",
    "approach": "Why is one simple rule so hard to learn?",
    "reward": "Does a robot learn what you want, or what you pay for?",
    "swarms": "Can robots gather with one bit of sense and no memory?",
    "football": "What makes two robots a team?",
}


def copy_starter(lab: str, folder: Path) -> dict[str, bool]:
    """Copy those of a lab's files that `folder` lacks. Returns whether each name was copied."""
    if lab not in LABS:
        raise InputError(f"There is no lab '{lab}'. {suggest(lab, LABS)}")
    starters = sorted(path for path in (STARTERS / lab).iterdir() if path.is_file())
    files = {path.name: path.read_bytes() for path in starters} | {f"{lab}.md": _page(lab).encode()}
    return {name: _write_if_new(folder / name, content) for name, content in files.items()}


def _page(lab: str) -> str:
    """Its instructions, without the pictures and links that need the rest of the manual."""
    folder = INSTALLED_PAGES if INSTALLED_PAGES.is_dir() else CHECKOUT_PAGES
    return LINK.sub(r"\1", PICTURE.sub("", (folder / f"{lab}.md").read_text("utf-8")))


def _write_if_new(path: Path, content: bytes) -> bool:
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True
