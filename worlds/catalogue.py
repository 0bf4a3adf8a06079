"""The built-in worlds by name, and how a name or a file becomes a scene and then a world."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from worlds.documents import Document, read_document
from worlds.errors import InputError, suggest
from worlds.settings import Scene, check
from worlds.world import World

SCENES = Path(__file__).parent / "scenes"


class Task(NamedTuple):
    summary: str
    scene: str  # import paths, so that only the world in use is loaded
    world: str


WORLDS = {
    "conditional-approach": Task(
        "Close in on small objects and stand clear of large ones.",
        "worlds.animat.approach:ApproachScene",
        "worlds.animat.approach:ConditionalApproach",
    ),
    "pursuit": Task(
        "Keep up with a faster animat that wanders at random.",
        "worlds.animat.pursuit:PursuitScene",
        "worlds.animat.pursuit:Pursuit",
    ),
    "obstacle-avoidance": Task(
        "Roam a walled arena without hitting anything.",
        "worlds.animat.scene:AnimatScene",
        "worlds.animat.roaming:ObstacleAvoidance",
    ),
    "foraging": Task(
        "Eat the small things, shun the large ones, and push crates aside.",
        "worlds.animat.scene:AnimatScene",
        "worlds.animat.roaming:Foraging",
    ),
    "cart-pole": Task(
        "Keep a pole upright by pushing the cart that it stands on.",
        "worlds.cartpole.scene:CartPoleScene",
        "worlds.cartpole.world:CartPole",
    ),
    "hanoi": Task(
        "Move a tower of disks to the third peg, never a larger onto a smaller.",
        "worlds.hanoi:HanoiScene",
        "worlds.hanoi:Hanoi",
    ),
}


def load_scene(name: str | Path, changes: Mapping[str, Any] | None = None) -> Scene:
    """The scene of a built-in world or a YAML file, with `changes` made by dotted key."""
    path = Path(name)
    if name in WORLDS:
        document = Document(str(name), {"task": name})
    elif path.suffix.lower() in (".yaml", ".yml") or path.is_file():
        document = read_document(path)
    else:
        raise InputError(f"'{name}' is not a world or a .yaml file. {suggest(str(name), WORLDS)}")

    task = str(document.content.get("task", ""))
    if task not in WORLDS:
        fault = f"task cannot be '{task}'" if task else "needs a line like 'task: pursuit'"
        raise InputError(f"{document.source(('task',))}: {fault}. {suggest(task, WORLDS)}")
    document.fill_in(read_document(SCENES / f"{task}.yaml").content)
    for key, value in (changes or {}).items():
        document.set(key, value)
    if document.content["task"] != task:
        raise InputError("--set task: the task cannot be changed. Name the other world instead.")

    scene: Scene = check(resolve_name(WORLDS[task].scene), document.content, document.source)
    try:
        make_world(scene, size=1, seed=0).check_start()
    except InputError as error:
        raise InputError(f"{document.name}: {error}") from None
    return scene


def make_world(scene: Scene, size: int, seed: int) -> World[Any]:
    world: World[Any] = resolve_name(WORLDS[scene.task].world)(scene, size, seed)
    return world
