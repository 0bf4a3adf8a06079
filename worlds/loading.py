"""From a name or a file to a scene, and from a scene to a world."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from worlds.animat.scene.presets import apply_presets
from worlds.animat.scenery.embedding import embed_map, refuse_as_scene
from worlds.animat.tasks.task import Task
from worlds.animat.world import AnimatWorld
from worlds.catalogue import WORLDS
from worlds.documents import Document, is_written_out, read_document, written_document
from worlds.errors import InputError, suggest
from worlds.settings import Scene, check
from worlds.world import ANIMAT, World

SCENES = Path(__file__).parent / "scenes"
WRITTEN_OUT = "scene"  # the label of one that has no file

Rules = type[Task] | type[World[Any]]
Changes = Mapping[str, Any] | None  # by dotted key, as with --set


def load_scene(name: Any, changes: Changes = None, label: str = WRITTEN_OUT) -> Scene:
    """The scene of a built-in world, a YAML file, YAML text or a dict, with `changes` made."""
    if is_written_out(name):
        document = written_document(name, label)
    elif name in WORLDS:
        document = Document(str(name), {"task": name})
    elif (path := Path(name)).suffix.lower() in (".yaml", ".yml") or path.is_file():
        refuse_as_scene(path)
        document = read_document(path)
    else:
        raise InputError(f"'{name}' is not a world or a .yaml file. {suggest(str(name), WORLDS)}")

    task = str(document.content.get("task", ""))
    if task not in WORLDS:
        fault = f"task cannot be '{task}'" if task else "needs a line like 'task: pursuit'"
        raise InputError(f"{document.source(('task',))}: {fault}. {suggest(task, WORLDS)}")
    document.fill_in(usual_settings(task))
    is_ours = str(name) in WORLDS and not changes  # Laying out a start would load the kernels.
    return check_scene(document, WORLDS[task].load(), changes, lay_out=not is_ours)


def check_changes(changes: Changes) -> None:
    if changes and not isinstance(changes, Mapping):
        raise InputError(f'changes must be a dict, like {{"cycles": 100}}, not {changes!r:.60}.')


def usual_settings(task: str) -> dict[str, Any]:
    """What a built-in world's own scene says."""
    content = read_document(SCENES / f"{task}.yaml").content
    if "map" in content.get("arena", {}):
        content["arena"]["map"] = str(SCENES / content["arena"]["map"])
    return content


def check_scene(
    document: Document, rules: Rules, changes: Changes = None, lay_out: bool = True
) -> Scene:
    """The scene in `document`, with `changes` made, once `rules` have laid out a start in it."""
    task = document.content["task"]
    for key, value in (changes or {}).items():
        _refuse_unknown_team(document, key)
        document.set(key, value)
    if document.content["task"] != task:
        raise InputError("--set task: the task cannot be changed. Name the other world instead.")
    if issubclass(rules, Task):
        apply_presets(document)
        embed_map(document)
    scene: Scene = check(rules.scene_type, document.content, document.source)
    try:
        if lay_out:
            make_world(scene, size=1, seed=0, rules=rules).check_start()
    except InputError as error:
        raise InputError(f"{document.name}: {error}") from None
    return scene


def _refuse_unknown_team(document: Document, key: str) -> None:
    """A slip in a team's name must not add a new team beside the one that was meant."""
    match key.split("."), document.content.get("teams"):
        case ["teams", name, _, *_], dict(teams) if teams and name not in (ANIMAT, *teams):
            raise InputError(
                f"--set {key}: {document.name} has no team called '{name}'. "
                f'{suggest(name, teams)} To add one, use --set "teams.{name}={{count: 1}}".'
            )


def make_world(scene: Any, size: int, seed: int, rules: Rules | None = None) -> World[Any]:
    """`size` arenas of `scene`, under `rules` or else under those of the built-in that it names."""
    kind: Rules = rules or WORLDS[scene.task].load()
    if issubclass(kind, Task):
        return AnimatWorld(scene, size, seed, kind)
    return kind(scene, size, seed)
