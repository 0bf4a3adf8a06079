"""Write docs/reference from the docstrings and the scenes' settings: `make reference`."""

import inspect
import re
from collections import Counter
from pathlib import Path
from typing import get_args

import yaml
from pydantic_core import to_jsonable_python

import sandbox
from controllers.drawing import Pen
from learners.catalogue import SUPERVISED, make_estimator
from sandbox.analysis.findings import Analysis
from sandbox.experiments.compare.results import ComparisonResults
from sandbox.experiments.evaluate import EvaluationResults
from sandbox.experiments.learn.results import Learned
from sandbox.experiments.population import PopulationResults
from sandbox.experiments.rank.leaderboard import Leaderboard
from sandbox.experiments.tournament.league import League
from sandbox.experiments.tune import TuningResults
from sandbox.viewer import Film
from worlds.animat.robots import Robots
from worlds.animat.scene import AnimatScene
from worlds.animat.scene.objects import Object
from worlds.animat.scene.robots import ActuatorSettings, Animat, SensorSettings
from worlds.animat.scene.teams import OtherTeam
from worlds.animat.tasks.approach import ApproachScene
from worlds.animat.tasks.collecting import CollectingScene
from worlds.animat.tasks.pursuit import PursuitScene
from worlds.animat.team import Team
from worlds.cartpole.scene import CartPoleScene, DoublePoleScene
from worlds.catalogue import ACTUATORS, DRIVES, SENSORS
from worlds.hanoi import HanoiScene
from worlds.settings import Scene, Settings

FOLDER = Path(__file__).parent / "reference"
NOTE = "`make reference` writes this page from the code."

# The classes that functions return, with the methods that are meant for users.
RETURNED = {
    sandbox.Dataset: ["load", "save", "to_frame"],
    sandbox.Model: ["load", "save", "predict"],
    sandbox.Results: ["to_frame", "records"],
    EvaluationResults: ["episodes", "differences", "trajectories"],
    ComparisonResults: ["runs", "differences"],
    Learned: ["model"],
    TuningResults: [],
    PopulationResults: [],
    Leaderboard: ["rule"],
    League: ["rule", "matrix"],
    Analysis: [],
    Film: ["save"],
}
EXTENDED = {
    sandbox.Controller: ["reset", "act"],
    sandbox.Task: ["place", "events", "team_events", "ended", "situations", "shapes"],
    sandbox.Sensor: ["read", "shapes"],
    sandbox.Actuator: ["act", "after_move", "read", "shapes", "team_shapes"],
}
GIVEN = {
    Pen: ["points", "poses", "line", "circle", "ellipse", "grid", "text", "keep"],
    Robots: [
        *("poses", "previous_poses", "positions", "senses", "actions", "drives", "channel"),
        *("crashed", "places", "offsets", "distances", "bearings", "nearest", "touching", "inside"),
        *("holding", "held", "where", "of", "random", "drawn", "put", "move_to", "ask_for"),
        *("take_out", "bring_back", "in_play", "present"),
    ],
    Team: ["memory", "arena_memory"],
}


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def call(name, function):
    """How a function or a class is called, without the types."""
    signature = inspect.signature(function)
    given = (each for each in signature.parameters.values() if each.name != "self")
    return name + str(inspect.Signature([each.replace(annotation=each.empty) for each in given]))


def described(thing):
    """A docstring's prose, and what its `Args:` say of each argument."""
    prose, _, listed = inspect.getdoc(thing).partition("\n\nArgs:")
    entries = re.findall(r"^ {4}(\w+): (.*(?:\n {8}.*)*)", listed, re.MULTILINE)
    return prose, {name: " ".join(text.split()) for name, text in entries}


def summary(thing):
    return " ".join(described(thing)[0].split())


def arguments_table(entries):
    return table(["Argument", "Meaning"], [[f"`{name}`", text] for name, text in entries])


def function_section(function, shared):
    prose, arguments = described(function)
    returned = inspect.signature(function).return_annotation
    result = f" -> {returned.__name__}" if returned in RETURNED else ""
    yield f"### `{function.__name__}`\n\n`{call(function.__name__, function)}{result}`\n\n{prose}"
    if own := [entry for entry in arguments.items() if entry not in shared]:
        yield arguments_table(own)


def class_section(kind, names):
    public = (name for name in dir(sandbox) if getattr(sandbox, name) is kind)
    yield f"### `{next(public, kind.__name__)}`\n\n{described(kind)[0]}"
    members = {name: getattr(kind, name) for name in names}
    rows = [
        [f"`{call(name, member) if callable(member) else name}`", summary(member)]
        for name, member in members.items()
    ]
    if rows:
        yield table(["Member", "Meaning"], rows)


def python_page():
    public = {name: getattr(sandbox, name) for name in dir(sandbox)}
    functions = list(filter(inspect.isfunction, public.values()))
    uses = Counter(entry for function in functions for entry in described(function)[1].items())
    shared = sorted(entry for entry, count in uses.items() if count > 2)
    yield "# Python reference"
    yield f"The names in `sandbox`, which [a guide](../python.md) introduces. {NOTE}"
    yield f"## Functions\n\nSeveral share these arguments.\n\n{arguments_table(shared)}"
    for function in functions:
        yield from function_section(function, shared)
    parts = {
        "What they return": RETURNED,
        "Classes to extend": EXTENDED,
        "What you are given": GIVEN,
    }
    for title, classes in parts.items():
        yield f"## {title}"
        for kind, names in classes.items():
            yield from class_section(kind, names)
    rows = []
    for name, value in public.items():
        if not callable(value):
            rows.append([f"`{name}`", f"`{value!r}`"])
        elif value not in (*functions, *RETURNED, *EXTENDED):
            shown = name if issubclass(value, Exception) else call(name, value)
            rows.append([f"`{shown}`", summary(value)])
    yield "## Other names\n\n[Your own task](../tasks.md) shows most of them in use."
    yield table(["Name", "Meaning"], rows)


def default_of(field):
    if field.is_required():
        return "required"
    if field.default is None:
        return ""
    text = yaml.safe_dump([to_jsonable_python(field.default)], default_flow_style=True)
    return f"`{text.strip()[1:-1]}`"


def group_of(field):
    """The settings that a key holds, if it holds one group of them."""
    kinds = get_args(field.annotation) if field.default is None else [field.annotation]
    return next((k for k in kinds if inspect.isclass(k) and issubclass(k, Settings)), None)


def keys(kind, prefix=""):
    """The default and the meaning of each key, by its dotted name."""
    found = {}
    for name, field in kind.model_fields.items():
        if not field.description:
            raise ValueError(f"{kind.__name__}.{name} needs a description")
        group = group_of(field)
        found[prefix + name] = ["" if group else default_of(field), field.description]
        if group:
            found |= keys(group, f"{prefix}{name}.")
    return found


def keys_table(kind, base=Settings):
    """The keys that `kind` adds to those of `base`."""
    known = keys(base)
    rows = [[f"`{key}`", *cells] for key, cells in keys(kind).items() if key not in known]
    return table(["Key", "Default", "Meaning"], rows) if rows else "No keys of its own."


def scene_page():
    yield (
        f"# Scene keys\n\nEvery key of [a scene](../scenes.md), as `--set` takes it. {NOTE}\n"
        "A world may have other defaults than these, and `animat show WORLD` prints its own."
    )
    sensors = {
        f"### `type: {name}`": (entry.load().settings_type, SensorSettings)
        for name, entry in SENSORS.items()
        if name != "rays"
    }
    drives, actuators = (
        {
            f"### `type: {name}`": (entry.load().settings_type, ActuatorSettings)
            for name, entry in catalogue.items()
        }
        for catalogue in (DRIVES, ACTUATORS)
    )
    sections = {
        "## Every world": (Scene,),
        "## The animat's worlds": (AnimatScene, Scene),
        "### Each entry of `objects`": (Object,),
        "### Each entry of `teams`, besides the keys of `animat`": (OtherTeam, Animat),
        "### `conditional-approach` adds": (ApproachScene, AnimatScene),
        "### `pursuit` adds": (PursuitScene, AnimatScene),
        "### `collecting` adds": (CollectingScene, AnimatScene),
        "## Each entry of `animat.sensors`\n\n`type: rays` has the keys of `animat.rays`.": (
            SensorSettings,
        ),
        **sensors,
        "## `animat.drive`, and each entry of `animat.actuators`": (ActuatorSettings,),
        **drives,
        **actuators,
        "## The pole worlds": (CartPoleScene, Scene),
        "### `double-pole` adds": (DoublePoleScene, CartPoleScene),
        "## `hanoi`": (HanoiScene, Scene),
    }
    for heading, kinds in sections.items():
        yield f"{heading}\n\n{keys_table(*kinds)}"


def learners_page():
    yield "# Learners' settings"
    yield f"Give these after [a learner's](../learners.md) name, as in `c45,prune=true`. {NOTE}"
    yield "Where a default is `None`, the learner [chooses for itself](learners.md)."
    for name in SUPERVISED:
        learner = make_estimator(name)
        settings = (f"`{key}={value}`" for key, value in learner.get_params().items())
        yield f"## `{name}`\n\n{inspect.getdoc(learner)}\n\nDefaults: {', '.join(settings)}."


def pages():
    """The text of each file."""
    parts = {
        "python.md": python_page(),
        "scene-keys.md": scene_page(),
        "learner-settings.md": learners_page(),
    }
    return {FOLDER / name: "\n\n".join(page) + "\n" for name, page in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
