"""What `rank` and `tournament` begin with: a class's hand-ins, and a world that can order them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from controllers.running import timing
from sandbox.experiments.rank.entries import HandIns, find_entries
from sandbox.jobs.isolation import ProcessLimits
from sandbox.names.labels import label_of, readable
from sandbox.names.worlds import Teams, WorldLike, find_world
from sandbox.scoring.scores import require_metrics
from sandbox.simulation.setup import WorldSetup
from worlds.errors import InputError
from worlds.loading import Changes
from worlds.world import ANIMAT

Files = str | Path | Iterable[str | Path]


@dataclass(frozen=True)
class Contest:
    world: str  # as the user named it
    setup: WorldSetup
    changes: Changes
    seed: int
    hand_ins: HandIns
    function: str
    limits: ProcessLimits

    def settings(self, episodes: int) -> dict[str, Any]:
        """What a result folder notes of it."""
        return {
            "settings": {"function": self.function, "episodes": episodes, "seed": self.seed},
            "scenes": {self.world: self.setup.scene.model_dump(mode="json")},
        }

    def watch_command(self, teams: Iterable[str]) -> list[str]:
        """The command that shows the scored episodes, with the controllers of these `teams`."""
        words, setup = ["animat", "watch", self.world, "--seed", str(self.seed)], self.setup
        for key, value in (self.changes or {}).items():
            words += ["--set", f"{key}={value if isinstance(value, str) else _as_yaml(value)}"]
        for team in teams:
            words += ["--team", f"{team}={setup.others[team].label}"]
        return words if setup.team == ANIMAT else [*words, "--of", setup.team]


def find_contest(
    world: WorldLike,
    files: Files,
    function: str,
    time_limit: float,
    seed: int,
    changes: Changes,
    teams: Teams,
    of: str = ANIMAT,
) -> Contest:
    limits = ProcessLimits(timing.time_limit(time_limit))
    paths = [files] if isinstance(files, str | Path) else files
    hand_ins = find_entries(map(Path, paths), function)
    setup, name = find_world(world, changes, teams, of, seed), readable(label_of(world))
    require_metrics(setup)
    if not setup.spec.goals:
        raise InputError(f"{name}: has nothing to rank by. Give a Metric better=HIGH or LOW.")
    return Contest(name, setup, changes, seed, hand_ins, function, limits)


def _as_yaml(value: object) -> str:
    return json.dumps(value, default=lambda other: np.asarray(other).tolist())
