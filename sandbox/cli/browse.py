"""Commands that say what there is, and whether it is sound."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

import sandbox
from sandbox.cli import options
from sandbox.cli.terminal import output_aside, say
from sandbox.labs import LABS, copy_starter

# What else may stand where a catalogue's name does.
UNLISTED = {
    "worlds": {
        "my_scene.yaml": "Your own layout. Start from `animat show WORLD`.",
        "my_task.py:MyTask": "Your own rules. Test them with `animat check`.",
    },
    "controllers": {
        "keyboard": "You, with the arrow keys.",
        "model.npz": "A model saved by `train` or `learn`.",
        "my_robot.py:steer": "Your own function, or a class for memory.",
    },
    "learners": {
        "sklearn:NAME": "Any scikit-learn classifier or regressor.",
        "my_file.py:MyEstimator": "Your own class with fit and predict.",
    },
}


def list_names(as_json: options.Json = False) -> None:
    """List the worlds, sensors, drives, actuators, controllers, learners, studies and labs."""
    from controllers.catalogue import CONTROLLERS
    from controllers.learned.catalogue import REWARD_LEARNERS, members_of
    from learners.catalogue import SUPERVISED
    from learners.hidden_units.catalogue import RULES
    from sandbox.studies.catalogue import STUDIES
    from worlds.catalogue import ACTUATORS, DRIVES, SENSORS, WORLDS

    catalogues: dict[str, Mapping[str, Any]] = {
        "worlds": WORLDS,
        "sensors": SENSORS,
        "drives": DRIVES,
        "actuators": ACTUATORS,
        "controllers": CONTROLLERS,
        "learners": SUPERVISED,
        **{each.family.title: members_of(each.family) for each in REWARD_LEARNERS.values()},
        "hidden-unit rules": RULES,
        "studies": STUDIES,
    }
    kinds = {
        kind: {name: entry.summary for name, entry in entries.items()} | UNLISTED.get(kind, {})
        for kind, entries in catalogues.items()
    } | {"labs": LABS}
    if as_json:
        rows = [
            {"kind": kind, "name": name, "summary": summary}
            for kind, entries in kinds.items()
            for name, summary in entries.items()
        ]
        print(json.dumps(rows, indent=1))
        return
    width = max(len(name) for entries in kinds.values() for name in entries)
    for kind, entries in kinds.items():
        lines = (f"  {name:<{width}}  {summary}" for name, summary in entries.items())
        say("\n".join([kind.capitalize(), *lines, ""]))


def new(
    lab: Annotated[str, typer.Argument(metavar="LAB", help=f"One of {', '.join(LABS)}.")] = "",
) -> None:
    """Copy a lab's instructions and starter files into this folder. No file is ever replaced."""
    if not lab:
        say("\n".join(f"animat new {name:14} {question}" for name, question in LABS.items()))
        return
    for name, is_new in copy_starter(lab, Path()).items():
        say(f"Wrote {name}." if is_new else f"Kept {name}, which was already here.")
    say(f"The steps are in {lab}.md, and the top of {lab}.py says how to run it.")


def show(world: options.World, assignments: options.Set = None) -> None:
    """Print a world's scene as commented YAML, to copy and edit."""
    from sandbox.names.worlds import find_world
    from worlds.documents import write_document

    with output_aside():
        setup = find_world(world, options.changes(assignments))
    print(write_document(setup.scene), end="")


def check(world: options.World, assignments: options.Set = None) -> None:
    """Test that a world, such as your own task, gives results that can be repeated."""
    say("\n".join(sandbox.check(world, options.changes(assignments))))
