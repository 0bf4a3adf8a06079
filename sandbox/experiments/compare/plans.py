"""What a comparison is to do, from options or from a YAML file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from sandbox.imitation.sampler import EXAMPLES, Sampling
from sandbox.imitation.training import Method
from sandbox.names.choices import sweep
from sandbox.reinforcement.trainer import MAX_STEPS
from sandbox.storage.tables.layouts import MAX_ROWS
from worlds.arrays import listed
from worlds.documents import Document, read_document
from worlds.settings import check
from worlds.world import ANIMAT

WORLDS = ("conditional-approach", "pursuit", "obstacle-avoidance")
LEARNERS = ("tree", "nearest-neighbours", "backprop", "classifier-system")


def _swept(entries: Any) -> list[Any]:
    """Turn `{name: backprop, hidden: [2, 9]}` into a label for each combination."""
    labels = []
    for entry in listed(entries):
        if not isinstance(entry, Mapping):
            labels.append(str(entry) if isinstance(entry, Path) else entry)
            continue
        if "name" not in entry:
            raise ValueError(f"has an entry without a name: {entry!r:.60}")
        values = {key: listed(value) for key, value in entry.items() if key != "name"}
        labels += sweep([str(entry["name"])], values)
    return labels


UNIQUE = AfterValidator(lambda given: tuple(dict.fromkeys(given)))
Labels = Annotated[tuple[str, ...], BeforeValidator(_swept), UNIQUE]
Size = Annotated[int, Field(ge=1, le=MAX_ROWS)]


class Plan(Method):
    worlds: Labels = Field(WORLDS, min_length=1)
    learners: Labels = LEARNERS
    controllers: Labels = Field((), description="scored as they are, beside hand and random")
    test_in: Labels = Field((), description="other scenes in which the trained models are scored")
    examples: Annotated[tuple[Size, ...], BeforeValidator(listed), UNIQUE] = Field(
        (EXAMPLES,), min_length=1
    )
    steps: int = Field(
        0, ge=0, le=MAX_STEPS, description="cycles for a learner from reward; 0 is its default"
    )
    runs: int = Field(30, ge=1, le=10**6)
    episodes: int = Field(0, ge=0, le=10**6, description="for each run; 0 is the world's default")
    teacher: str = "hand"
    sampling: Sampling = "balanced"
    seed: int = 0
    set: dict[str, Any] = Field(default_factory=dict, description="changes to every scene")
    teams: dict[str, str] = Field(default_factory=dict, description="other teams' controllers")
    of: str = Field(ANIMAT, description="the team that is driven and scored")
    scenes: dict[str, dict[str, Any]] = Field({}, description="written out, by name")


def make_plan(path: Path | None, options: Mapping[str, Any]) -> Plan:
    """The plan in `path`, if there is one, with each of `options` that was given laid over it."""
    document = read_document(path) if path else Document("compare")
    for key, value in options.items():
        if (
            key in ("set", "teams", "scenes")
            and value
            and isinstance(document.content.get(key), dict)
        ):
            value = {**document.content[key], **value}
        if value is not None:
            document.set(key, value)
            document.origins[(key,)] = "compare"
    if document.content.get("controllers") and "learners" not in document.content:
        document.set("learners", [])  # Whoever names only controllers has asked for no training.
    return check(Plan, document.content, document.source)
